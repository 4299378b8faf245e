"""A picture in coloured block characters: each cell gets the shape and two colours that fit it best."""

import numpy as np
from PIL import Image, ImageEnhance
from rich.color import Color
from rich.segment import Segment
from rich.style import Style

GRID = 8


def _shapes() -> dict[str, np.ndarray]:
    """Only Unicode's Block Elements, which every terminal font has. Swapping colours gives the rest."""
    y, x = np.mgrid[:GRID, :GRID]
    top, left = y < GRID // 2, x < GRID // 2
    shapes = {"▄": ~top, "▘": top & left, "▝": top & ~left, "▖": ~top & left, "▗": ~top & ~left}
    shapes["▚"] = top == left
    shapes |= {glyph: y >= GRID - eighths for eighths, glyph in enumerate("▁▂▃▄▅▆▇", 1)}
    return shapes | {glyph: x < eighths for eighths, glyph in ((2, "▎"), (4, "▌"), (6, "▊"))}


_GLYPHS = list(_shapes())
_MASKS = np.array([mask.ravel() for mask in _shapes().values()], dtype=np.float32)


def block_rows(picture: Image.Image, columns: int, rows: int) -> list[list[Segment]]:
    # Averaging with black outlines dulls the colours.
    picture = ImageEnhance.Color(picture).enhance(1.15)
    pixels = np.asarray(picture.resize((columns * GRID, rows * GRID), Image.Resampling.LANCZOS), np.float32)
    cells = pixels.reshape(rows, GRID, columns, GRID, 3).swapaxes(1, 2).reshape(-1, GRID * GRID, 3)
    ink_area = _MASKS.sum(axis=1)[:, None]
    paper_area = GRID * GRID - ink_area
    ink = _MASKS @ cells / ink_area
    paper = (1 - _MASKS) @ cells / paper_area
    # The shape that separates the most variance leaves the least error.
    best = ((ink - paper) ** 2 * ink_area * paper_area).sum(axis=2).argmax(axis=1)
    segments = [
        Segment(_GLYPHS[shape], Style.from_color(_colour(ink[cell, shape]), _colour(paper[cell, shape])))
        for cell, shape in enumerate(best)
    ]
    return [segments[row * columns : (row + 1) * columns] for row in range(rows)]


def _colour(rgb: np.ndarray) -> Color:
    return Color.from_rgb(*rgb.round().tolist())
