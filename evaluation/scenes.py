"""Simulated photographs of cards on a table, with the true corners of every card."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

TABLES = ("wood", "pale cloth", "dark cloth", "checked cloth")
CARD_SHAPES = ((80, 120), (63, 88), (70, 70), (100, 75))
PIXELS_PER_MM = 2.6
_SQUARE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])


@dataclass(frozen=True)
class Scene:
    """`corners` has, for each picture, its card's corners clockwise from the picture's top left.

    They are in fractions of the photograph's width and height, and cards in rows are in reading order.
    """

    jpeg: bytes
    corners: np.ndarray
    table: str
    border: bool


def photograph(
    pictures: Sequence[Image.Image],
    seed: int,
    *,
    table: str | None = None,
    shape: tuple[int, int] | None = None,
    border: bool | None = None,
    turned: bool = True,
    pieces: bool = True,
    board: bool = False,
    width: int = 2000,
) -> Scene:
    """The pictures as cards in loose rows, or up to 16 round a `board` with a face-down pile on it.

    Whatever is not given is chosen by the seed.
    """
    random = np.random.default_rng(seed)
    table = table or TABLES[random.integers(len(TABLES))]
    border = bool(random.integers(2)) if border is None else border
    size = np.array(shape or CARD_SHAPES[random.integers(len(CARD_SHAPES))]) * PIXELS_PER_MM
    if board:
        places, board_side = _lay_round(random, len(pictures), size)
    else:
        places = _lay_out(random, len(pictures), size, turned)
    extent = np.ptp(places.reshape(-1, 2), axis=0) if len(pictures) else size * 4
    side = int(extent.max() * 1.9)
    places += side / 2
    top = _tabletop(random, table, side)
    radius = int(random.choice([0, 3, 5]) * PIXELS_PER_MM)
    if board:
        _put_board(random, top, board_side, size, radius)
    for picture, place in zip(pictures, places, strict=True):
        _put(top, *_card(random, picture, size, border, radius), place)
    for _ in range(random.integers(1, 5) * pieces):
        _put_piece(random, top, side / 2 + random.uniform(-0.55, 0.55, 2) * extent)
    camera, frame = _camera(random, side, extent * 1.04, width)
    floor = tuple(random.uniform(30, 150) * random.uniform(0.8, 1.2, 3))
    seen = cv2.warpPerspective(top, camera, frame, borderValue=floor)
    file = io.BytesIO()
    Image.fromarray(_exposed(random, seen)).save(file, "JPEG", quality=90)
    corners = cv2.perspectiveTransform(places, camera) / frame if len(pictures) else places
    return Scene(file.getvalue(), corners, table, border)


def true_cards(scene: Scene, places: Sequence[Sequence[tuple[float, float]]]) -> list[tuple[int, int] | None]:
    """For each place, the card that lies there and the corner of it that comes first; None for a false one.

    A place counts if it shares 72% of its and the card's joint area, which the picture inside a border does.
    """

    def card_at(place: np.ndarray) -> tuple[int, int] | None:
        for index, corners in enumerate(np.float32(scene.corners * 1000)):
            common = cv2.intersectConvexConvex(corners, place)[0]
            if common > 0.72 * (cv2.contourArea(corners) + cv2.contourArea(place) - common):
                return index, int(np.linalg.norm(corners - place[0], axis=1).argmin())
        return None

    return [card_at(np.float32(place) * 1000) for place in places]


def _rotation(degrees: float) -> np.ndarray:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, sin], [-sin, cos]])


def _lay_out(random: np.random.Generator, count: int, size: np.ndarray, turned: bool) -> np.ndarray:
    """Tidy tables have gaps of a few millimetres; on untidy ones the cards lie any way round."""
    untidy = turned and random.random() < 0.4
    slant = 25 if untidy else 4
    outline = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * size / 2
    cell = np.full(2, np.hypot(*size) * 0.97) if untidy else size + size[::-1] * 0.06
    cell += random.uniform(3, 14) * PIXELS_PER_MM
    columns = int(np.ceil(np.sqrt(count * 1.2)))
    places = np.zeros((count, 4, 2))
    for index in range(count):
        quarter = random.integers(4) if untidy else 2 * (turned and random.random() < 0.25)
        centre = np.array([index % columns, index // columns]) * cell + random.uniform(-4, 4, 2)
        places[index] = outline @ _rotation(90 * quarter + random.uniform(-slant, slant)) + centre
    if count:
        places -= (places.min(axis=(0, 1)) + places.max(axis=(0, 1))) / 2
    return places


def _lay_round(random: np.random.Generator, count: int, size: np.ndarray) -> tuple[np.ndarray, int]:
    """Four cards stand on each edge of a board, often touching it and each other. Also the board's side."""
    gap = random.choice([0, 1, 3, 8]) * PIXELS_PER_MM
    away = random.choice([0, 0, 2, 6]) * PIXELS_PER_MM
    board_side = int(4 * (size[0] + gap) + random.uniform(0, 40) * PIXELS_PER_MM)
    places = np.zeros((count, 4, 2))
    for index in range(count):
        edge, along = divmod(index, 4)
        card = (_SQUARE * size) @ _rotation(random.uniform(-1, 1) * (0.5 + gap / 8))
        card += ((along - 1.5) * (size[0] + gap), (board_side + size[1]) / 2 + away + random.uniform(0, 3))
        places[index] = card @ _rotation(90 * edge)
    return places, board_side


def _put_board(
    random: np.random.Generator, top: np.ndarray, side: int, size: np.ndarray, radius: int
) -> None:
    """A coloured board with a spiral track, and on it a pile of cards with an emblem on their backs."""

    def colour() -> list[int]:
        return random.permutation([210, random.integers(60, 200), 60]).tolist()

    wash = cv2.merge([_bytes(part + 18 * _noise(random, (side, side), 5, 5)) for part in colour()])
    for step in range(36):
        spot = side / 2 + np.array([side * (0.43 - step / 300), 0]) @ _rotation(step * (14 + step / 12))
        cv2.circle(wash, spot.astype(int), side // 24, colour(), -1, cv2.LINE_AA)
        cv2.circle(wash, spot.astype(int), side // 24, (250, 250, 245), 4, cv2.LINE_AA)
    middle = len(top) / 2
    _put(top, wash, np.full((side, side), 255, np.uint8), _SQUARE * side + middle, lift=3)
    back = np.full((240, 160, 3), colour(), np.uint8)
    cv2.circle(back, (80, 120), 52, colour(), -1, cv2.LINE_AA)
    cv2.putText(back, "?", (58, 145), cv2.FONT_HERSHEY_SIMPLEX, 2.4, (250, 250, 245), 6)
    face, mask = _card(random, Image.fromarray(back), size, bool(random.integers(2)), radius)
    pile = (_SQUARE * size) @ _rotation(random.uniform(0, 180)) + middle + random.uniform(-40, 40, 2)
    for _ in range(5):
        pile += random.uniform(-1, 3, 2)
        _put(top, face, mask, pile)


def _noise(random: np.random.Generator, size: tuple[int, int], across: int, down: int) -> np.ndarray:
    coarse = random.standard_normal((down, across), dtype=np.float32)
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)


def _tabletop(random: np.random.Generator, table: str, side: int) -> np.ndarray:
    size = (side, side)
    y = np.arange(side, dtype=np.float32)[:, None]
    if table == "wood":
        colour = np.array([(196, 150, 98), (140, 88, 50), (92, 58, 38), (218, 188, 140)][random.integers(4)])
        rings = np.sin(y / random.uniform(4, 12) + 5 * _noise(random, size, 4, 14))
        plank = int(random.uniform(90, 200) * PIXELS_PER_MM)
        planks = random.normal(0, 0.06, side // plank + 1).astype(np.float32).repeat(plank)[:side, None]
        grain = 0.06 * rings + 0.06 * _noise(random, size, 12, side // 4) + planks - 0.4 * (y % plank < 3)
        tone = 1 + np.rot90(grain, random.integers(2))
        return cv2.merge(
            [_bytes(part * tone**power) for part, power in zip(colour, (0.85, 1, 1.2), strict=True)]
        )
    creases = np.exp(-np.abs(_noise(random, size, 4, 4)) * 40)
    tone = 1 + 0.04 * _noise(random, size, side // 3, side // 3) + 0.025 * _noise(random, size, 14, 14)
    tone -= 0.1 * creases
    if table == "dark cloth":
        colour = np.array([(28, 32, 58), (24, 66, 44), (34, 32, 34), (84, 24, 34)][random.integers(4)])
    else:
        colour = np.array([(236, 234, 228), (228, 216, 192), (204, 216, 228)][random.integers(3)])
    dye = np.zeros(3)
    stripes = y // int(random.uniform(8, 25) * PIXELS_PER_MM) % 2
    if table == "checked cloth":
        dye = np.array([(10, 80, 80), (75, 50, 15), (70, 30, 70)][random.integers(3)])
    checks = stripes + stripes.T
    return cv2.merge([_bytes((colour[each] - checks * float(dye[each])) * tone) for each in range(3)])


def _bytes(values: np.ndarray) -> np.ndarray:
    return values.clip(0, 255).astype(np.uint8)


def _card(
    random: np.random.Generator, picture: Image.Image, size: np.ndarray, border: bool, radius: int
) -> tuple[np.ndarray, np.ndarray]:
    """The card's face and its mask. Ink is paler than a screen."""
    width, height = size.astype(int)
    margin = int(4 * PIXELS_PER_MM) * border
    face = np.full((height, width, 3), 255, np.uint8)
    face[margin : height - margin, margin : width - margin] = picture.convert("RGB").resize(
        (width - 2 * margin, height - 2 * margin), Image.Resampling.LANCZOS
    )
    mask = np.zeros((height, width), np.uint8)
    mask[radius : height - radius, radius : width - radius] = 255
    mask = cv2.dilate(mask, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1)))
    return _bytes(16 + face * random.uniform(0.86, 0.9)), mask


def _put(top: np.ndarray, face: np.ndarray, mask: np.ndarray, place: np.ndarray, lift: float = 1) -> None:
    x, y, width, height = cv2.boundingRect(place.astype(np.float32))
    x, y = x - 12, y - 12
    patch = top[y : y + height + 24, x : x + width + 24]
    source = np.float32([[0, 0], [face.shape[1], 0], [face.shape[1], face.shape[0]]])
    move = cv2.getAffineTransform(source, (place[:3] - (x, y)).astype(np.float32))
    size = patch.shape[1::-1]
    cover = cv2.warpAffine(mask, move, size)[..., None] / np.float32(255)
    shadow = cv2.GaussianBlur(np.roll(cover, (int(lift), int(lift)), (0, 1)), (0, 0), lift)[..., None]
    laid = cv2.warpAffine(face, move, size, borderMode=cv2.BORDER_REPLICATE)
    patch[:] = patch * (1 - 0.3 * shadow) * (1 - cover) + laid * cover


def _put_piece(random: np.random.Generator, top: np.ndarray, centre: np.ndarray) -> None:
    """A die, a letter tile or a pawn on its side, which may lie on a card."""
    face = np.full((60, 60, 3), 235, np.uint8)
    mask = np.full((60, 60), 255, np.uint8)
    kind = random.integers(3)
    if kind == 0:
        for spot in ((15, 15), (30, 30), (45, 45)):
            cv2.circle(face, spot, 6, (20, 20, 20), -1)
    elif kind == 1:
        cv2.putText(face, "K", (12, 48), cv2.FONT_HERSHEY_SIMPLEX, 1.7, (30, 30, 30), 4)
    else:
        face[:] = random.permutation([200, 60, 30])
        mask[:] = 0
        cv2.circle(mask, (30, 12), 11, 255, -1)
        cv2.fillConvexPoly(mask, np.array([[30, 8], [48, 59], [12, 59]]), 255)
    outline = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (8, 11, 14)[kind] * PIXELS_PER_MM
    _put(top, face, mask, outline @ _rotation(random.uniform(0, 360)) + centre, lift=4)


def _camera(
    random: np.random.Generator, side: int, extent: np.ndarray, width: int
) -> tuple[np.ndarray, tuple[int, int]]:
    """A phone tilted by up to 35 degrees, and moved back until it sees every card."""
    frame = (width, width * 3 // 4) if extent[0] >= extent[1] else (width * 3 // 4, width)
    tilt = np.radians([-random.uniform(0, 35), random.uniform(-10, 10), random.uniform(-7, 7)])
    turn = cv2.Rodrigues(tilt)[0]
    focal = random.uniform(0.7, 1.0) * width
    lens = np.array([[focal, 0, frame[0] / 2], [0, focal, frame[1] / 2], [0, 0, 1]])
    centred = np.array([[1, 0, -side / 2], [0, 1, -side / 2], [0, 0, 1]])
    box = np.array([[[-1, -1], [1, -1], [1, 1], [-1, 1]]]) * extent / 2 + side / 2
    room = random.uniform(0.8, 0.98)
    distance = extent.max() * 0.6
    while True:
        camera = lens @ np.column_stack([turn[:, 0], turn[:, 1], (0, 0, distance)]) @ centred
        if np.abs(cv2.perspectiveTransform(box, camera) / frame * 2 - 1).max() < room:
            return camera, frame
        distance *= 1.03


def _exposed(random: np.random.Generator, seen: np.ndarray) -> np.ndarray:
    """A tinted lamp to one side, the photographer's shadow, a sheen, soft focus and the sensor's noise."""
    size = seen.shape[1::-1]
    y, x = np.mgrid[0:1:90j, 0:1:120j].astype(np.float32)

    def distance() -> np.ndarray:
        return np.hypot(x - random.random(), y - random.random())

    light = random.uniform(0.8, 1.1) * (1 - random.uniform(0.15, 0.55) * distance())
    light *= 1 - random.uniform(0, 0.4) / (1 + np.exp(np.minimum((distance() - 0.25) * 60, 50)))
    sheen = cv2.resize(random.uniform(0, 45) * np.exp(-((distance() / 0.15) ** 2)), size)
    light = cv2.resize(light, size)
    warmth = random.uniform(-0.05, 0.14)
    soft = cv2.GaussianBlur(seen, (0, 0), random.uniform(0.5, 1.4) * max(size) / 2000)
    grain = random.uniform(1.5, 5) * random.standard_normal(light.shape, dtype=np.float32) + sheen
    tints = (1 + warmth / 2, 1, 1 - warmth)
    return cv2.merge([_bytes(soft[..., each] * light * tints[each] + grain) for each in range(3)])
