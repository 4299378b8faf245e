"""Models in open_clip's format: a folder with `open_clip_config.json` and weights."""

from collections.abc import Sequence
from pathlib import Path

import open_clip
import torch
from PIL.Image import Image

from embeddings.encoder import Box, Vectors, unit
from embeddings.errors import ModelError
from embeddings.hardware import best_device, use_onednn
from embeddings.regions import encode_regions


class OpenClipEncoder:
    def __init__(self, folder: Path) -> None:
        # Given no weights, open_clip only logs a warning and goes on with random ones.
        if not any(path.suffix in (".safetensors", ".bin", ".pth") for path in folder.iterdir()):
            raise ModelError("folder_without_weights", folder=folder)
        name = f"local-dir:{folder}"
        self._device = best_device()
        self._model, _, self._prepare_image = open_clip.create_model_and_transforms(name, device=self._device)
        self._model.eval()
        self._tokenize = open_clip.get_tokenizer(name)
        use_onednn(self._model)

    def encode_texts(self, texts: Sequence[str]) -> Vectors:
        tokens = self._tokenize([text.lower() for text in texts]).to(self._device)
        with torch.inference_mode():
            rows = torch.cat([self._model.encode_text(batch) for batch in tokens.split(32)])
        return unit(rows.float().cpu().numpy())

    def encode_regions(self, image: Image, boxes: Sequence[Box]) -> Vectors:
        pooling = getattr(getattr(self._model.visual, "trunk", None), "attn_pool", None)
        return encode_regions(self._encode_images, pooling, image, boxes)

    def _encode_images(self, images: Sequence[Image]) -> Vectors:
        pixels = torch.stack([self._prepare_image(image) for image in images]).to(self._device)
        with torch.inference_mode():
            rows = torch.cat([self._model.encode_image(batch) for batch in pixels.split(8)])
        return unit(rows.float().cpu().numpy())
