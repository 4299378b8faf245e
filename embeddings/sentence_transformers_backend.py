"""Models that sentence-transformers loads: CLIP, SigLIP, and text-only models."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from PIL.Image import Image
from sentence_transformers import SentenceTransformer

from embeddings import faults
from embeddings.encoder import Box, Vectors, unit
from embeddings.errors import ModelError
from embeddings.hardware import computing_in, text_precision
from embeddings.regions import encode_regions


class SentenceTransformersEncoder:
    def __init__(self, folder: Path, device: str) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.device = device
        self._folder = folder
        self._model = SentenceTransformer(
            str(folder), device="cpu", local_files_only=True, model_kwargs={"dtype": torch.float32}
        )
        with faults.running(device):
            self._model.to(device).eval()
        # The word model is too small to gain from bfloat16.
        self._text_precision = text_precision(device) if self._model.supports("image") else torch.float32
        config = self._model[0].config
        self._text_options: dict[str, Any] = {}
        if config.model_type.startswith("siglip"):
            # SigLIP reads its last position, so any shorter padding silently gives wrong vectors.
            length = config.text_config.max_position_embeddings
            self._text_options = {"text": {"padding": "max_length", "max_length": length}}

    def encode_texts(self, texts: Sequence[str]) -> Vectors:
        # A bare string that looks like a path or a URL would be opened as a picture.
        inputs = [{"text": text.lower()} for text in texts]
        with computing_in(self._text_precision, self.device):
            return self._encode(inputs, batch_size=32, processing_kwargs=self._text_options)

    def encode_regions(self, image: Image, boxes: Sequence[Box]) -> Vectors:
        if not self._model.supports("image"):
            raise ModelError("only_text", folder=self._folder)
        pooling = getattr(getattr(self._model[0].model, "vision_model", None), "head", None)
        return encode_regions(lambda images: self._encode(list(images), batch_size=8), pooling, image, boxes)

    def _encode(self, inputs: list[Any], batch_size: int, **options: Any) -> Vectors:
        return unit(self._model.encode(inputs, batch_size=batch_size, show_progress_bar=False, **options))
