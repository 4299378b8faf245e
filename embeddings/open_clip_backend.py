"""Models in open_clip's format: a folder with `open_clip_config.json` and weights."""

import json
from collections.abc import Sequence
from pathlib import Path

import open_clip
import torch
from PIL.Image import Image

from embeddings import faults
from embeddings.encoder import Box, Vectors, unit
from embeddings.regions import encode_regions


class OpenClipEncoder:
    def __init__(self, folder: Path, device: str, text_config: Path | None) -> None:
        """`text_config` is the folder that stands in for the repository which the text tower names."""
        name = f"local-dir:{folder}"
        changes = {}
        if text_config:
            tower = json.loads((folder / "open_clip_config.json").read_text("utf-8"))["model_cfg"]["text_cfg"]
            changes["text_cfg"] = tower | {"hf_model_name": str(text_config), "hf_model_pretrained": False}
        self.device = device
        self._model, _, self._prepare_image = open_clip.create_model_and_transforms(name, **changes)
        with faults.running(device):
            self._model.to(device).eval()
        self._tokenize = open_clip.get_tokenizer(name)

    def encode_texts(self, texts: Sequence[str]) -> Vectors:
        tokens = self._tokenize([text.lower() for text in texts]).to(self.device)
        with torch.inference_mode():
            rows = torch.cat([self._model.encode_text(batch) for batch in tokens.split(32)])
        return unit(rows.float().cpu().numpy())

    def encode_regions(self, image: Image, boxes: Sequence[Box]) -> Vectors:
        pooling = getattr(getattr(self._model.visual, "trunk", None), "attn_pool", None)
        return encode_regions(self._encode_images, pooling, image, boxes)

    def _encode_images(self, images: Sequence[Image]) -> Vectors:
        pixels = torch.stack([self._prepare_image(image) for image in images]).to(self.device)
        with torch.inference_mode():
            rows = torch.cat([self._model.encode_image(batch) for batch in pixels.split(8)])
        return unit(rows.float().cpu().numpy())
