"""Texts and pictures as the networks take them. Of a token table, only the rows of the text are read."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from embeddings.encoder import Box, Vectors, scaled
from embeddings.fast.pieces import UnigramPieces
from embeddings.weights import Weights

if TYPE_CHECKING:
    from PIL.Image import Image

CAPTION_LENGTH = 64
PATCH = 16
GRID = 14
_LONGEST_MEANING = 128


def model_weights(folder: Path) -> Weights:
    return Weights(folder / "model.safetensors")


class CaptionReader:
    """For SigLIP, which gives right vectors only for lower case padded to 64 tokens."""

    def __init__(self, folder: Path) -> None:
        self._pieces = SentencePieceProcessor(model_proto=(folder / "tokenizer.model").read_bytes())
        self._weights = model_weights(folder)
        self._positions = self._weights["text_model.embeddings.position_embedding.weight"]

    def length(self, text: str) -> int:
        """In tokens."""
        return len(self._pieces.encode(text.lower()))

    def read(self, texts: Sequence[str]) -> Vectors:
        numbers = np.full((len(texts), CAPTION_LENGTH), self._pieces.pad_id())
        for row, text in zip(numbers, texts, strict=True):
            tokens = [*self._pieces.encode(text.lower())[: CAPTION_LENGTH - 1], self._pieces.eos_id()]
            row[: len(tokens)] = tokens
        rows = self._weights.rows("text_model.embeddings.token_embedding.weight", numbers.ravel().tolist())
        return rows.reshape(*numbers.shape, -1) + self._positions


class MeaningReader:
    """For MiniLM, whose table is XLM-R's: these four tokens come first, and each other piece a row later."""

    _START, _PADDING, _END, _UNKNOWN = range(4)

    def __init__(self, folder: Path) -> None:
        self._pieces = UnigramPieces(folder / "sentencepiece.bpe.model")
        self._weights = model_weights(folder)
        first_sentence = self._weights["embeddings.token_type_embeddings.weight"][0]
        self._positions = self._weights["embeddings.position_embeddings.weight"] + first_sentence

    def read(self, texts: Sequence[str]) -> tuple[Vectors, NDArray[np.int32]]:
        """The tokens, and a mask that is 0 where they are padding."""
        encoded = [self._pieces.encode(text.lower())[: _LONGEST_MEANING - 2] for text in texts]
        numbers = np.full((len(texts), max(map(len, encoded)) + 2), self._PADDING)
        for row, pieces in zip(numbers, encoded, strict=True):
            tokens = [self._UNKNOWN if piece == self._pieces.unknown else piece + 1 for piece in pieces]
            row[: len(tokens) + 2] = [self._START, *tokens, self._END]
        rows = self._weights.rows("embeddings.word_embeddings.weight", numbers.ravel().tolist())
        rows = rows.reshape(*numbers.shape, -1) + self._positions[: numbers.shape[1]]
        return rows, (numbers != self._PADDING).astype(np.int32)


def patches_of(image: Image) -> Vectors:
    """The picture squashed to a square, as a row of numbers from -1 to 1 for each patch."""
    from PIL.Image import Resampling

    square = image.convert("RGB").resize((GRID * PATCH, GRID * PATCH), Resampling.BILINEAR)
    pixels = np.asarray(square, np.float32) / np.float32(127.5) - 1
    return pixels.reshape(GRID, PATCH, GRID, PATCH, 3).transpose(0, 2, 4, 1, 3).reshape(1, GRID**2, -1)


def masks_of(boxes: Sequence[Box]) -> NDArray[np.int32]:
    masks = np.zeros((len(boxes), GRID, GRID), np.int32)
    for mask, box in zip(masks, boxes, strict=True):
        left, top, right, bottom = scaled(box, GRID, GRID)
        mask[top:bottom, left:right] = 1
    return masks.reshape(1, len(boxes), -1)
