"""Vectors for parts of a picture."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from PIL.Image import Image

from embeddings.encoder import Box, Vectors, scaled, unit


def encode_regions(
    encode: Callable[[Sequence[Image]], Vectors], pooling: Any | None, image: Image, boxes: Sequence[Box]
) -> Vectors:
    """`pooling` is the network's attention-pooling layer, if it has one.

    Pooling only a box's patches costs one run of the network for all boxes, and finds small things
    better than crops do. Other networks are shown crops.
    """
    if pooling is None:
        width, height = image.size
        return encode([image.crop(scaled(box, width, height)) for box in boxes])
    inputs: list[Any] = []
    with pooling.register_forward_pre_hook(lambda _, arguments: inputs.append(arguments[0])):
        encode([image])
    patches = inputs[0][0]
    side = round(len(patches) ** 0.5)
    grid = patches.reshape(side, side, -1)
    rows = []
    with torch.inference_mode():
        for left, top, right, bottom in (scaled(box, side, side) for box in boxes):
            rows.append(pooling(grid[top:bottom, left:right].flatten(0, 1)[None]).float().cpu().numpy()[0])
    return unit(np.stack(rows))
