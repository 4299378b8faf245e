"""A folder of pictures as a deck, and a lone picture as a card."""

from __future__ import annotations

import io
from pathlib import Path
from typing import TYPE_CHECKING

from cards.deck import Card, Deck, digest

if TYPE_CHECKING:
    from PIL.Image import Image


def picture_card(source: Path | bytes, name: str | None = None) -> Card:
    content = source if isinstance(source, bytes) else source.read_bytes()

    def draw(side: int) -> Image:
        import PIL.Image

        image = PIL.Image.open(io.BytesIO(content)).convert("RGB")
        image.thumbnail((side, side))
        return image

    return Card(name or ("picture" if isinstance(source, bytes) else source.stem), "", digest(content), draw)


def folder_deck(path: Path | str, name: str | None = None) -> Deck:
    from dataclasses import replace

    name = name or Path(path).name
    return Deck(name, tuple(replace(picture_card(file), deck=name) for file in sorted(Path(path).iterdir())))
