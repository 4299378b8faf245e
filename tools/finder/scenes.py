"""Made-up photographs to train on. `evaluation/scenes.py` draws the ones to test on, by other code."""

import math
import random
from dataclasses import dataclass

import cv2
import numpy as np

from tools.finder.painter import Painter, blend, filled

SIDE = 288
# Drawn larger and then shrunk, so that edges and fine patterns are as soft as a camera's.
_DRAWN = 432
_FACE = 72
_SQUARE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])


@dataclass(frozen=True)
class Scene:
    """`outlines` are clockwise, in pixels. A card is `hidden` if another lies on much of it."""

    pixels: np.ndarray
    outlines: np.ndarray
    face_down: np.ndarray
    hidden: np.ndarray


def _box(x: float, y: float, width: float, height: float, degrees: float) -> np.ndarray:
    turned = ((_SQUARE * (width, height)) @ (1, 1j)) * np.exp(1j * math.radians(degrees)) + complex(x, y)
    return np.column_stack([turned.real, turned.imag]).astype(np.float32)


def _shared(first: np.ndarray, second: np.ndarray) -> float:
    return cv2.intersectConvexConvex(first, second)[0] / cv2.contourArea(first)


class Stage:
    """A table, measured in widths of a card, and the camera above it."""

    def __init__(self, paint: Painter) -> None:
        self.paint = paint
        self.tall = paint.choice([1, 1.4, 1.55, paint.uniform(1, 1.8)])
        # Some cards are too large to be found, which teaches that their panels are no cards.
        pixels = paint.uniform(90, 220) if paint.random() < 0.07 else 22 * 3.6 ** paint.random()
        self.unit = pixels * _DRAWN / SIDE
        self.reach = _DRAWN / self.unit / 2
        tilt = paint.choice([5, 20, 35, 45])
        spin = paint.choice([paint.gauss(0, 3), paint.gauss(0, 8), paint.uniform(0, 90)])
        turn = cv2.Rodrigues(np.radians([paint.uniform(0, tilt), paint.gauss(0, tilt / 4), 0]))[0]
        turn = turn @ cv2.Rodrigues(np.radians([0, 0, spin + paint.choice([0, 90])]))[0]
        focal = paint.uniform(1.2, 2.2) * _DRAWN
        lens = np.array([[focal, 0, _DRAWN / 2], [0, focal, _DRAWN / 2], [0, 0, 1]])
        self.camera = lens @ np.column_stack([turn[:, 0], turn[:, 1], (0, 0, focal / self.unit)])
        self.shadow = paint.choice([0, 0.15, 0.3, 0.5, 0.7]) * paint.random() ** 0.5
        self.fall = np.array([paint.gauss(0, 0.8), paint.gauss(0, 0.8)])
        self.ground = paint.choices([paint.paper(), paint.near((22, 22, 24), 10), paint.colour()], [6, 2, 2])[
            0
        ]
        cloth = paint.near(self.ground, 18) if paint.random() < 0.25 else paint.colour()
        self.pixels = paint.table((_DRAWN, _DRAWN), cloth)

    def seen(self, place: np.ndarray) -> np.ndarray:
        return cv2.perspectiveTransform(place[None], self.camera)[0]

    def put(self, face: np.ndarray, place: np.ndarray, radius: int = 0) -> None:
        outline = self.seen(place)
        left, top = np.maximum(outline.min(axis=0).astype(int) - 5, 0)
        right, bottom = np.clip(outline.max(axis=0).astype(int) + 6, 0, _DRAWN)
        if right - left < 3 or bottom - top < 3:
            return
        patch = self.pixels[top:bottom, left:right]
        size = patch.shape[1::-1]
        height, width = face.shape[:2]
        mask = np.ones((height, width), np.float32)
        for row in range(radius):
            cut = round(radius - math.sqrt(radius**2 - (radius - row - 0.5) ** 2))
            mask[[row, -1 - row], :cut] = mask[[row, -1 - row], width - cut :] = 0
        source = np.float32((_SQUARE + 0.5) * (width, height) - 0.5)
        warp = cv2.getPerspectiveTransform(source, np.float32(outline - (left, top)))
        cover = cv2.warpPerspective(mask, warp, size)
        shade = cv2.blur(cv2.warpAffine(cover, np.column_stack([np.eye(2), self.fall]), size), (3, 3))
        blend(patch, np.zeros_like(patch), shade * self.shadow)
        blend(patch, cv2.warpPerspective(face, warp, size, borderMode=cv2.BORDER_REPLICATE), cover)

    def anywhere(self, width: float, height: float) -> np.ndarray:
        x, y = (self.paint.uniform(-self.reach, self.reach) for _ in range(2))
        return _box(x, y, width, height, self.paint.uniform(0, 360))

    def grid(self) -> list[np.ndarray]:
        paint = self.paint
        gap = paint.choice([0, 0.02, 0.05, 0.1, 0.2, paint.uniform(0, 0.7)])
        columns = paint.randint(2, min(int(self.reach * 2) + 2, 7))
        rows = paint.randint(1, min(int(self.reach * 2 / self.tall) + 2, 6))
        loose = 0.004 + gap * paint.uniform(0.05, 0.3)
        return [
            _box(
                (column - (columns - 1) / 2) * (1 + gap) + paint.gauss(0, loose),
                (row - (rows - 1) / 2) * (self.tall + gap) + paint.gauss(0, loose),
                1,
                self.tall,
                paint.choice([0, 0, 180]) + paint.gauss(0, loose * 60),
            )
            for column, row in np.ndindex(columns, rows)
            if paint.random() < 0.95
        ]

    def scattered(self) -> list[np.ndarray]:
        places: list[np.ndarray] = []
        most = self.paint.choice([0, 0, 0.02, 0.15])
        for _ in range(self.paint.choice([1, 2, 4, 10, 30, 50])):
            place = self.anywhere(1, self.tall)
            place -= place.mean(axis=0) * 0.25
            if all(_shared(place, other) <= most for other in places):
                places.append(place)
        return places

    def round_a_board(self) -> tuple[list[np.ndarray], np.ndarray]:
        """The cards' places, and the pile's. The board is drawn at once."""
        paint = self.paint
        gap = paint.choice([0, 0.01, 0.04, 0.1, 0.25])
        along, out = (1, self.tall) if paint.random() < 0.8 else (self.tall, 1)
        counts = paint.choice([(4, 4), (4, 4), (3, 5), (3, 3)])
        spare = paint.choice([0, 0.1, 0.5, 1])
        size = [count * (along + gap) + spare for count in counts]
        shift = np.float32([paint.gauss(0, 1), paint.gauss(0, 1)]) * max(size[0] / 2 + out - self.reach, 0.3)
        self.put(paint.board((int(size[0] * 45), int(size[1] * 45))), _box(0, 0, *size, 0) + shift)
        away = paint.choice([-out - 0.05, -0.05, 0, 0, 0, 0.03, 0.1, 0.3])
        places = []
        for side in range(4):
            for index in range(counts[side % 2]):
                across = (index - (counts[side % 2] - 1) / 2) * (along + gap) + paint.gauss(0, gap / 5)
                centre = (
                    complex(across, size[1 - side % 2] / 2 + out / 2 + away + paint.gauss(0, 0.02)) * 1j**side
                )
                degrees = 90 * side + (0 if along == 1 else 90) + paint.gauss(0, 0.5 + gap * 12)
                place = _box(centre.real, centre.imag, 1, self.tall, degrees) + shift
                if all(_shared(place, other) < 0.1 for other in places):
                    places.append(place)
        spin = paint.choice([0, 90, paint.uniform(0, 180)])
        return places, _box(paint.gauss(0, 0.4), paint.gauss(0, 0.4), 1, self.tall, spin) + shift

    def clutter(self, places: list[np.ndarray]) -> None:
        """The table's edge, things of all shapes, and boxes and papers that are of no card's size."""
        paint = self.paint
        if paint.random() < 0.3:
            edge = complex(self.reach * paint.uniform(1.6, 2), 0) * 1j ** paint.randrange(4)
            place = _box(edge.real, edge.imag, self.reach * 2.2, self.reach * 2.2, paint.gauss(0, 6))
            self.put(paint.table((200, 200), paint.colour()), place)
        for _ in range(paint.choice([0, 0, 1, 3, 6])):
            paint.stamp(self.pixels, paint.random(), paint.random(), paint.uniform(20, 150))
        for _ in range(paint.choice([0, 1, 2]) * (len(places) > 3)):
            width = paint.choice([paint.uniform(0.2, 0.55), paint.uniform(1.6, 3), 1])
            place = self.anywhere(width, width * paint.uniform(2.3 if width == 1 else 1, 2.6))
            if all(_shared(other, place) == 0 for other in places):
                self.put(paint.face((_FACE, 100), paint.getrandbits(32), paint.colour()), place)

    def pieces(self, places: list[np.ndarray]) -> None:
        """Pawns, dice and tiles, on the cards and beside them."""
        paint = self.paint
        for _ in range(paint.choice([0, 0, 2, 4])):
            near = paint.choice(places or [self.anywhere(1, 1)]).mean(axis=0)
            side = paint.uniform(0.15, 0.35)
            place = _box(
                paint.gauss(near[0], 0.5), paint.gauss(near[1], 0.6), side, side, paint.uniform(0, 90)
            )
            if paint.random() < 0.5:
                paint.stamp(self.pixels, *self.seen(place).mean(axis=0) / _DRAWN, self.unit * side * 1.5)
            else:
                tile = filled((24, 24), paint.paper())
                paint.write(tile, 0.2, 0.8, 1, 18, paint.colour())
                self.put(tile, place)

    def expose(self) -> np.ndarray:
        """A shadow, glare, soft focus and compression."""
        paint = self.paint
        size = (SIDE, SIDE)
        seen = cv2.resize(cv2.GaussianBlur(self.pixels, (0, 0), paint.uniform(0.45, 1.1)), size)
        light = np.exp(paint.noise(size, 2, 2) * paint.uniform(0, 0.22)) * paint.uniform(0.7, 1.05)
        if paint.random() < 0.4:
            light *= 1 - paint.uniform(0.15, 0.6) * np.clip(
                paint.noise(size, 4, 4) * paint.uniform(2, 25), 0, 1
            )
        seen = cv2.multiply(seen, cv2.merge([light] * 3), dtype=cv2.CV_8U)
        if paint.random() < 0.45:
            spots = paint.randint(3, 8)
            glare = np.clip(paint.noise(size, spots, spots) - 0.7, 0, 1) * paint.uniform(0.2, 0.8)
            blend(seen, filled(size, (255, 252, 245)), glare)
        return cv2.imdecode(
            cv2.imencode(".jpg", seen, [cv2.IMWRITE_JPEG_QUALITY, paint.randint(70, 98)])[1], 1
        )


def _close_up(pixels: np.ndarray, outlines: np.ndarray, paint: Painter) -> np.ndarray:
    """As if the photograph ended just round the card, and were padded as the finder pads it."""
    corners = outlines.reshape(-1, 2)
    margin = np.ptp(corners, axis=0).min() * paint.uniform(0.05, 0.7)
    left, top = np.clip(corners.min(axis=0) - margin, 0, SIDE // 2 - 1).astype(int)
    right, bottom = np.clip(corners.max(axis=0) + margin, SIDE // 2, SIDE).astype(int)
    kept = pixels[top:bottom, left:right]
    return cv2.copyMakeBorder(kept, top, SIDE - bottom, left, SIDE - right, cv2.BORDER_REPLICATE)


def scene(paint: Painter) -> Scene:
    stage = Stage(paint)
    odds = {"grid": 4, "scattered": 2.5, "board": 4 * (stage.reach > 2.8), "lone": 3, "empty": 0.4}
    layout = paint.choices(list(odds), list(odds.values()))[0]
    pile = None
    places = []
    if layout == "board":
        places, pile = stage.round_a_board()
    elif layout == "lone":
        places = [_box(0, 0, 1, stage.tall, paint.gauss(0, 10))]
    elif layout != "empty":
        places = stage.grid() if layout == "grid" else stage.scattered()
        pile = stage.anywhere(1, stage.tall) if paint.random() < 0.2 else None
    if layout != "board":
        stage.clutter(places)
    size = (_FACE, int(_FACE * stage.tall))
    design = paint.getrandbits(32)
    radius = random.Random(design).choice([0, 2, 4, 6, 8])
    down_share = paint.choice([0, 0, 0, 0, 0, 0.2, 0.7]) * (layout != "board")
    face_down = [paint.random() < down_share for _ in places]
    back = paint.back(size, emblem=False)
    for place, is_down in zip(places, face_down, strict=True):
        face = back if is_down else paint.face(size, design, stage.ground)
        if paint.random() < 0.08:
            face = cv2.addWeighted(face, 0.45, face, 0, 135)
        stage.put(face, place, radius)
    if pile is not None and all(_shared(pile, other) == 0 for other in places):
        lean = np.float32([paint.gauss(0, 0.012), paint.gauss(0, 0.012)])
        for _ in range(paint.randint(1, 6)):
            stage.put(filled(size, paint.near((200, 198, 190), 15)), pile, radius)
            pile = pile + lean
        stage.put(paint.back(size, emblem=layout == "board" and paint.random() < 0.7), pile, radius)
        places.append(pile)
        face_down.append(True)
    stage.pieces(places)
    hidden = [sum(_shared(place, over) for over in places[at + 1 :]) > 0.2 for at, place in enumerate(places)]
    outlines = (
        np.float32([stage.seen(place) for place in places]).reshape(-1, 4, 2) + 0.5
    ) * SIDE / _DRAWN - 0.5
    pixels = stage.expose()
    if layout == "lone":
        pixels = _close_up(pixels, outlines, paint)
    return Scene(pixels, outlines, np.array(face_down, bool), np.array(hidden, bool))
