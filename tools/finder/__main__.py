"""Train the network that finds cards, from nothing, on made-up photographs.

    python -m tools.finder FOLDER... [--steps 11000]

The folders hold pictures to paint cards and tables with. What the network gives is told in
`cards/photo/network.py`.
"""

import argparse
import random
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import nn
from torch.nn import functional

from cards.photo.network import CELL, DIRECTIONS, EDGE_CELL, FILE, LARGEST, MIDDLE, RAY_UNIT
from tools.finder.painter import Painter, collect
from tools.finder.scenes import SIDE, Scene, scene

_CROP = 224
_RATE = 4e-3
_BATCH = 12
_NEW_IN_BATCH = 3
# A card with a longer short side counts as table. Just below it, nothing is taught.
_TOO_LARGE = 115


class Layer(nn.Module):
    """A convolution whose weights are kept as a matrix, which the Muon optimiser needs."""

    def __init__(self, given: int, made: int, side: int = 3, stride: int = 1) -> None:
        super().__init__()
        self.matrix = nn.Parameter(torch.randn(made, side * side * given) * (2 / side**2 / given) ** 0.5)
        self.norm = nn.BatchNorm2d(made)
        self.shape = (made, side, side, given)
        self.stride = stride

    def forward(self, value: torch.Tensor) -> torch.Tensor:
        weights = self.matrix.view(self.shape).permute(0, 3, 1, 2)
        return self.norm(
            functional.conv2d(value, weights, None, self.stride, (self.shape[1] - 1) // 2)
        ).relu()


class Residual(nn.Sequential):
    def __init__(self, width: int) -> None:
        super().__init__(Layer(width, width), Layer(width, width))

    def forward(self, value: torch.Tensor) -> torch.Tensor:
        return value + super().forward(value)


class Finder(nn.Module):
    """A small U-Net."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                nn.Sequential(Layer(3, 16, 4, 2), Layer(16, 32, 4, 2), Layer(32, 32)),
                nn.Sequential(Layer(32, 64, 4, 2), Residual(64)),
                nn.Sequential(Layer(64, 96, 2, 2), Residual(96), Residual(96)),
                nn.Sequential(Layer(96, 96, 2, 2), Residual(96), Residual(96)),
            ]
        )
        self.up = nn.ModuleList(
            [
                nn.Sequential(Residual(96), Layer(96, 64, 1)),
                nn.Sequential(Residual(64), Layer(64, 32, 1)),
                nn.Sequential(Layer(32, 32), Layer(32, 48)),
            ]
        )
        self.head = nn.Conv2d(48, 2 + len(DIRECTIONS) + (CELL // EDGE_CELL) ** 2, 1)

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        value = pixels / 64 - 2
        skipped = []
        for stage in self.down:
            value = stage(value)
            skipped.append(value)
        for stage, skip in zip(self.up, skipped[-2::-1], strict=True):
            value = stage(skip + functional.interpolate(value, scale_factor=2))
        return self.head(value)


def varied(seen: Scene, chance: random.Random) -> tuple[np.ndarray, np.ndarray]:
    """A part of the scene, turned, mirrored and tinted; and its outlines."""
    zoom = chance.uniform(0.8, 1.2)
    turn = np.linalg.matrix_power([[0, -1], [1, 0]], chance.randrange(4)) * (chance.choice([-1, 1]), 1) * zoom
    slack = (SIDE - _CROP / zoom) / 2 - 1
    centre = [SIDE / 2 + chance.uniform(-slack, slack) for _ in range(2)]
    warp = np.column_stack([turn, _CROP / 2 - turn @ centre])
    pixels = cv2.warpAffine(seen.pixels, warp, (_CROP, _CROP), flags=cv2.INTER_CUBIC)
    mix = np.eye(3)[chance.sample(range(3), 3)] * [chance.lognormvariate(0, 0.1) for _ in range(3)]
    grey = chance.uniform(0, 0.7) * chance.randrange(2)
    mix = (mix * (1 - grey) + grey / 3) * chance.uniform(0.55, 1.15)
    pixels = cv2.transform(pixels, np.column_stack([mix, np.full(3, chance.uniform(-10, 35))]))
    outlines = seen.outlines @ turn.T + warp[:, 2]
    return pixels, np.float32(outlines if np.linalg.det(turn) > 0 else outlines[:, ::-1])


def targets(seen: Scene, outlines: np.ndarray) -> list[np.ndarray]:
    """By cell: is it a card's middle, does it count, is the card face down, its rays; and the edges."""
    cells = _CROP // CELL
    middle, face_down = np.zeros((2, cells, cells), np.float32)
    counts = np.ones((cells, cells), np.float32)
    rays = np.zeros((cells, cells, len(DIRECTIONS)), np.float32)
    edges = np.zeros((_CROP, _CROP), np.uint8)
    points = (np.dstack(np.mgrid[:cells, :cells][::-1]) * CELL + (CELL - 1) / 2).astype(np.float32)
    frame = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]]) * _CROP
    for outline, is_down, is_hidden in zip(outlines, seen.face_down, seen.hidden, strict=True):
        sides = np.roll(outline, -1, axis=0) - outline
        lengths = np.linalg.norm(sides, axis=1)
        in_view = cv2.intersectConvexConvex(outline, frame)[0] / cv2.contourArea(outline)
        if lengths.min() > _TOO_LARGE or not in_view:
            continue
        exact = np.int32(outline * 16)
        cv2.fillConvexPoly(edges, exact, 0, shift=4)
        cv2.polylines(edges, [exact], True, 255, 2, cv2.LINE_AA, 4)
        outward = sides[:, ::-1] * np.float32([1, -1]) / lengths[:, None]
        low, high = np.clip([outline.min(axis=0) // CELL, outline.max(axis=0) // CELL + 1], 0, cells).astype(
            int
        )
        box = np.s_[low[1] : high[1], low[0] : high[0]]
        gaps = (outline * outward).sum(axis=1) - points[box] @ outward.T
        depth = (gaps / ((outline - outline.mean(axis=0)) * outward).sum(axis=1)).min(axis=2)
        if is_hidden or in_view < 0.75 or lengths.min() > LARGEST:
            counts[box][depth > 0] = 0
            continue
        inside = depth > 1 - MIDDLE
        middle[box][inside] = 1
        face_down[box][inside] = is_down
        reach = gaps[inside][:, :, None] / np.maximum(outward @ DIRECTIONS.T, 1e-4)
        rays[box][inside] = np.log(reach.min(axis=1) / RAY_UNIT)
    thin = cv2.resize(edges, None, fx=1 / EDGE_CELL, fy=1 / EDGE_CELL, interpolation=cv2.INTER_AREA)
    return [middle, counts, face_down, rays, thin / np.float32(255)]


def losses(given: torch.Tensor, wanted: list[torch.Tensor]) -> torch.Tensor:
    middle, counts, face_down, rays, edges = wanted
    surprise = functional.binary_cross_entropy_with_logits
    by_cell = given.permute(0, 2, 3, 1)
    in_middles = by_cell[middle > 0]
    rays_end = 2 + len(DIRECTIONS)
    return torch.stack(
        [
            6 * surprise(by_cell[..., 0], middle, counts),
            0.5 * surprise(in_middles[:, 1], face_down[middle > 0]),
            3 * functional.l1_loss(in_middles[:, 2:rays_end], rays[middle > 0]),
            4 * surprise(functional.pixel_shuffle(given[:, rays_end:], CELL // EDGE_CELL)[:, 0], edges),
        ]
    )


def train(finder: Finder, paint: Painter, steps: int) -> None:
    matrices = [each for each in finder.parameters() if each.ndim == 2]
    others = [each for each in finder.parameters() if each.ndim != 2]
    optimisers = [
        torch.optim.Muon(matrices, _RATE, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, _RATE, weight_decay=0),
    ]
    scenes = [scene(paint) for _ in range(500)]
    usual = torch.zeros(4)
    for step in range(steps):
        scenes += [scene(paint) for _ in range(_NEW_IN_BATCH)]
        batch = [
            (seen, *varied(seen, paint)) for seen in scenes[-1:] + paint.sample(scenes[-8000:], _BATCH - 1)
        ]
        pixels = torch.from_numpy(np.stack([each for _, each, _ in batch])).permute(0, 3, 1, 2).float()
        wanted = zip(*(targets(seen, outlines) for seen, _, outlines in batch), strict=True)
        with torch.autocast("cpu", torch.bfloat16):
            given = finder(pixels)
        parts = losses(given.float(), [torch.from_numpy(np.stack(each)) for each in wanted])
        parts.sum().backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = _RATE * min((step + 1) / 50, 1, 1.5 * (1 - step / steps))
            optimiser.step()
            optimiser.zero_grad()
        usual += 0.01 * (parts.detach() - usual)
        if step % 100 == 0:
            print(step, usual.numpy().round(3), flush=True)


def save(finder: Finder, path: Path) -> None:
    """As ONNX, with its weights rounded to half precision, which halves the file once it is compressed."""
    sizes = {"pixels": {2: "height", 3: "width"}}
    example = (torch.zeros(1, 3, 64, 64),)
    torch.onnx.export(finder.eval(), example, path, input_names=["pixels"], dynamic_axes=sizes, dynamo=False)
    model = onnx.load(path)
    for weights in model.graph.initializer:
        rounded = numpy_helper.to_array(weights).astype(np.float16).astype(np.float32)
        weights.CopyFrom(numpy_helper.from_array(rounded, weights.name))
    onnx.save(model, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--steps", type=int, default=11_000)
    given = parser.parse_args()
    torch.manual_seed(0)
    paint = Painter(0)
    paint.pictures, paint.cutouts = collect(given.folders)
    finder = Finder()
    train(finder, paint, given.steps)
    save(finder, FILE)


if __name__ == "__main__":
    main()
