"""The two default models behind the `Encoder` interface. Each network is loaded when it is first needed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from embeddings import faults
from embeddings.encoder import Box, Vectors, unit
from embeddings.errors import ModelError
from embeddings.fast.files import NetworkFiles
from embeddings.fast.inputs import CaptionReader, MeaningReader, masks_of, model_weights, patches_of
from embeddings.fast.runtime import Network
from embeddings.spec import DEFAULT_MODEL, MEANING_MODEL

if TYPE_CHECKING:
    from PIL.Image import Image

# More captions at once no longer fit the processor's cache, and take longer each.
_CAPTIONS_AT_ONCE = 8
# In tokens. A longer text reaches positions that the rounded network takes for padding.
_LONGEST_ROUNDED = 10


class SiglipEncoder:
    device = "cpu"

    def __init__(self, folder: Path, files: NetworkFiles) -> None:
        self._folder = folder
        self._files = files

    def encode_texts(self, texts: Sequence[str]) -> Vectors:
        reader, network = self._captions
        vectors: dict[str, Vectors] = {}
        if long := [text for text in texts if reader.length(text) > _LONGEST_ROUNDED]:
            # So seldom needed that it is not kept in memory.
            with faults.reading(DEFAULT_MODEL, self._folder):
                exact = _load("long_captions", self._folder, self._files)
            vectors.update((text, exact.run(tokens=reader.read([text]))[0][0]) for text in long)
        short = [text for text in texts if text not in vectors]
        for start in range(0, len(short), _CAPTIONS_AT_ONCE):
            batch = short[start : start + _CAPTIONS_AT_ONCE]
            vectors.update(zip(batch, network.run(tokens=reader.read(batch))[0], strict=True))
        return unit(np.stack([vectors[text] for text in texts]))

    def encode_regions(self, image: Image, boxes: Sequence[Box]) -> Vectors:
        return unit(self._pictures.run(patches=patches_of(image), boxes=masks_of(boxes))[0][0])

    @cached_property
    def _captions(self) -> tuple[CaptionReader, Network]:
        with faults.reading(DEFAULT_MODEL, self._folder):
            return CaptionReader(self._folder), _load("captions", self._folder, self._files)

    @cached_property
    def _pictures(self) -> Network:
        with faults.reading(DEFAULT_MODEL, self._folder):
            return _load("pictures", self._folder, self._files)


class MiniLmEncoder:
    device = "cpu"

    def __init__(self, folder: Path, files: NetworkFiles) -> None:
        self._folder = folder
        with faults.reading(MEANING_MODEL, folder):
            self._reader = MeaningReader(folder)
            self._network = _load("meanings", folder, files)

    def encode_texts(self, texts: Sequence[str]) -> Vectors:
        tokens, mask = self._reader.read(texts)
        return unit((self._network.run(tokens=tokens, mask=mask)[0] * mask[..., None]).sum(axis=1))

    def encode_regions(self, image: Image, boxes: Sequence[Box]) -> Vectors:
        raise ModelError("only_text", folder=self._folder)


def _load(name: str, folder: Path, files: NetworkFiles) -> Network:
    source = files.get(name)
    try:
        return Network(source, model_weights(folder))
    except MemoryError:
        raise
    except Exception:  # ONNX Runtime's errors share no other base.
        if isinstance(source, bytes):
            raise
    return Network(files.replace(name, source), model_weights(folder))
