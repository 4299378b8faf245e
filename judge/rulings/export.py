"""Rulings as they travel between households and services: a JSON document with a version."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from judge.errors import BadInputError
from judge.rulings.book import Ruling

if TYPE_CHECKING:
    from cards import Card
    from judge.referee.local import LocalJudge

FORMAT = "wordjudge-rulings"
VERSION = 1
_LONGEST = 255


def to_export(rulings: Iterable[Ruling]) -> dict[str, Any]:
    return {"format": FORMAT, "version": VERSION, "rulings": [asdict(ruling) for ruling in rulings]}


def from_export(document: object) -> list[Ruling]:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise _faulty("This is not an export of rulings; make one with 'wordjudge rulings export'.")
    check_version(document.get("version"))
    if not isinstance(document.get("rulings"), list):
        raise _faulty("The export has no list called 'rulings'; export it again.")
    rulings = []
    for number, values in enumerate(document["rulings"], 1):
        try:
            rulings.append(read_ruling(values if isinstance(values, dict) else {}))
        except BadInputError as error:
            raise _faulty(f"Ruling {number}: {error}") from None
    return rulings


def check_version(version: object) -> None:
    if str(version).removesuffix(".0") not in (str(known) for known in range(1, VERSION + 1)):
        raise _faulty(
            f"These rulings have the version {str(version)[:20]}, not {VERSION}; upgrade wordjudge."
        )


def read_ruling(values: dict[str, Any]) -> Ruling:
    """Fields that a later release added are ignored."""
    from judge.language import get_language

    texts = {}
    for name in ("fingerprint", "language", "lemma", "deck", "card"):
        text = values.get(name, "")
        if not isinstance(text, str) or len(text) > _LONGEST or re.search("[\x00\ud800-\udfff]", text):
            raise _faulty(f"'{name}' must be text of up to {_LONGEST} characters.")
        texts[name] = unicodedata.normalize("NFC", text).strip()
    fingerprint, lemma = texts["fingerprint"].lower(), " ".join(texts["lemma"].lower().split())
    if not re.fullmatch("[0-9a-f]{8,64}", fingerprint):
        raise _faulty("'fingerprint' must be the card's, as it was exported.")
    if not lemma or not lemma.isprintable():
        raise _faulty("'lemma' must be a word.")
    if not isinstance(values.get("accept"), bool):
        raise _faulty("'accept' must be true or false.")
    language = get_language(texts["language"]).code
    return Ruling(fingerprint, language, lemma, values["accept"], texts["deck"], texts["card"])


def rulings_on(judge: LocalJudge, card: Card, word: str, language: str, *, accept: bool) -> list[Ruling]:
    """What the judge would store for a human's decision; only it knows which lemma it will look for."""
    notes = _Notes()
    judge.with_rulings(notes).remember(card, word, language, accept=accept)
    return notes.rulings


class _Notes:
    def __init__(self) -> None:
        self.rulings: list[Ruling] = []

    def find(self, card: Card, language: str, lemma: str) -> bool | None:
        return None

    def record(self, card: Card, language: str, lemma: str, *, accept: bool) -> None:
        self.rulings.append(Ruling(card.fingerprint, language, lemma, accept, card.deck, card.id))


def _faulty(message: str) -> BadInputError:
    return BadInputError(message, code="bad_rulings")
