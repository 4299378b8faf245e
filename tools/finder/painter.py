"""Made-up card faces, backs, boards and tables, of as many designs as possible."""

import random
import string
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from cards import builtin_deck

Colour = tuple[float, ...]
Size = tuple[int, int]
_CHECKS = 2


def collect(folders: Sequence[Path]) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """The folders' whole pictures, with every second built-in card; and their cut-outs, which are RGBA."""
    pictures = [np.asarray(card.image(256).convert("RGB")) for card in builtin_deck().cards[::2]]
    cutouts = []
    for folder in folders:
        files = sorted(file for file in folder.rglob("*.*g") if file.suffix in (".jpg", ".png"))
        files = [file for file in files if 12_000 < file.stat().st_size < 3_000_000]
        for file in random.Random(0).sample(files, min(len(files), 700)):
            try:
                image = Image.open(file)
            except Image.DecompressionBombError:
                continue
            if min(image.size) < 100 or max(image.size) > 3 * min(image.size) or max(image.size) > 6000:
                continue
            image.draft("RGB", (512, 512))
            image = image.convert("RGBA")
            image.thumbnail((512, 512), Image.Resampling.BOX)
            cover = np.asarray(image)[..., 3].mean() / 255
            if cover > 0.99:
                pictures.append(np.asarray(image.convert("RGB")))
            elif 0.15 < cover < 0.85:
                image.thumbnail((128, 128), Image.Resampling.BOX)
                cutouts.append(np.asarray(image))
    return pictures, cutouts


def blend(under: np.ndarray, over: np.ndarray, cover: np.ndarray) -> None:
    under[:] = cv2.blendLinear(over, under, cover, 1 - cover)


def filled(size: Size, colour: Colour) -> np.ndarray:
    return cv2.rectangle(np.empty((size[1], size[0], 3), np.uint8), (0, 0), size, colour, -1)


class Painter(random.Random):
    """Draws by chance. `design` is a seed that the cards of one deck share."""

    pictures: list[np.ndarray]
    cutouts: list[np.ndarray]

    def colour(self) -> Colour:
        light = self.uniform(10, 245)
        spread = self.choice([6, 25, 70, 110])
        return tuple(min(max(self.gauss(light, spread), 0), 255) for _ in range(3))

    def near(self, colour: Colour, by: float) -> Colour:
        shift = self.gauss(0, by)
        return tuple(min(max(part + shift + self.gauss(0, by / 2), 0), 255) for part in colour)

    def paper(self) -> Colour:
        return self.near((232, 229, 222), 12)

    def noise(self, size: Size, across: int, down: int) -> np.ndarray:
        coarse = np.random.default_rng(self.getrandbits(32)).standard_normal((down, across), np.float32)
        return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)

    def picture(self, size: Size) -> np.ndarray:
        whole = self.choice(self.pictures)
        height, width = whole.shape[:2]
        zoom = min(width / size[0], height / size[1]) * self.uniform(0.45, 1)
        across, down = (max(int(side * zoom), 2) for side in size)
        x = self.randint(0, width - across)
        y = self.randint(0, height - down)
        part = cv2.resize(whole[y : y + down, x : x + across], size)
        return part if self.random() < 0.6 else np.ascontiguousarray(part[..., self.sample(range(3), 3)])

    def stamp(self, onto: np.ndarray, x: float, y: float, side: float, which: int | None = None) -> None:
        """A cut-out, with its middle at these shares of the width and height."""
        cutout = self.choice(self.cutouts) if which is None else self.cutouts[which % len(self.cutouts)]
        zoom = max(side, 6) / max(cutout.shape)
        cutout = cv2.resize(cutout, None, fx=zoom, fy=zoom)
        left = int(x * onto.shape[1] - cutout.shape[1] / 2)
        top = int(y * onto.shape[0] - cutout.shape[0] / 2)
        cutout = cutout[max(-top, 0) :, max(-left, 0) :]
        place = onto[max(top, 0) :, max(left, 0) :][: cutout.shape[0], : cutout.shape[1]]
        cutout = cutout[: place.shape[0], : place.shape[1]]
        if place.size:
            blend(place, cutout[..., :3].copy(), cutout[..., 3] / np.float32(255))

    def illustration(self, size: Size) -> np.ndarray:
        art = self.picture(size)
        if self.random() < 0.3:
            art = cv2.resize(np.uint8([[self.colour()], [self.colour()]]), size)
        for _ in range(self.choice([0, 0, 1, 1, 2, 4]) if art[::8, ::8].std(axis=(0, 1)).max() > 35 else 2):
            self.stamp(
                art, self.uniform(0.2, 0.8), self.uniform(0.2, 0.8), min(size) * self.uniform(0.4, 1.1)
            )
        if self.random() < 0.15:
            for _ in range(self.randint(1, 5)):
                corners = [(self.randrange(size[0]), self.randrange(size[1])) for _ in range(2)]
                cv2.rectangle(art, *corners, self.colour(), self.choice([-1, 1, 2]))
        return art

    def write(self, onto: np.ndarray, x: float, y: float, letters: int, tall: float, ink: Colour) -> None:
        text = "".join(self.choices(string.ascii_letters, k=letters))
        place = (int(x * onto.shape[1]), int(y * onto.shape[0]))
        cv2.putText(onto, text, place, cv2.FONT_HERSHEY_DUPLEX, tall / 24, ink, 1, cv2.LINE_AA)

    def symbol(self, onto: np.ndarray, x: float, y: float, reach: Sequence[float], look: int) -> None:
        like = random.Random(look)
        angles = np.linspace(0, 2 * np.pi, like.choice([3, 4, 4, 6, 12, 12]), endpoint=False)
        radii = np.array([like.uniform(0.8, 1) for _ in angles])
        points = np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None] * reach
        outline = np.int32(points + np.array([x, y]) * onto.shape[1::-1])
        ink = tuple(like.uniform(0, 190) for _ in range(3))
        if like.random() < 0.5:
            cv2.fillPoly(onto, [outline], ink, cv2.LINE_AA)
        cv2.polylines(onto, [outline], True, ink, like.choice([1, 1, 2]), cv2.LINE_AA)

    def face(self, size: Size, design: int, ground: Colour) -> np.ndarray:
        deck = random.Random(design)
        kind = deck.choices(
            ["art", "framed", "trading", "symbols", "word", "figure"], [5, 4, 2.5, 2, 2.5, 1.5]
        )[0]
        if kind == "art":
            return self.illustration(size)
        if kind in ("symbols", "word") and max(ground) < 130:
            ground = tuple(255 - part / 2 for part in ground)
        width, height = size
        face = filled(size, ground)
        rim = int(min(size) * deck.uniform(0.03, 0.08))
        if kind == "framed" and deck.random() < 0.3:
            rim = int(min(size) * deck.uniform(0.1, 0.18))
            for x, y in ((0.02, 0.15), (0.86, 0.96)):
                self.write(face, x, y, 1, rim * 0.9, self.colour())
        inside = face[rim:-rim, rim:-rim]
        inner = inside.shape[1::-1]
        if kind == "framed":
            inside[:] = self.illustration(inner)
            if deck.random() < 0.25:
                caption = inside[int(inner[1] * deck.uniform(0.7, 0.88)) :]
                caption[:] = ground
                self.write(caption, 0.2, 0.8, 5, 9, self.colour())
        elif kind == "trading":
            inside[:] = cv2.addWeighted(self.picture(inner), 0.3, filled(inner, self.colour()), 0.7, 0)
            split = deck.uniform(0.45, 0.62)
            panel = inside[int(inner[1] * 0.1) : int(inner[1] * split), 3:-3]
            panel[:] = self.illustration(panel.shape[1::-1])
            for top, bottom in ((0.02, 0.09), (split + 0.01, split + 0.07), (split + 0.09, 0.94)):
                box = inside[int(inner[1] * top) : int(inner[1] * bottom), 3:-3]
                box[:] = self.near((205, 200, 195), 20)
                for line in range(5, len(box) + 1, 7):
                    self.write(box, 0.04, line / len(box), self.randint(6, 20), 5, (30, 30, 30))
        elif kind == "symbols":
            look = self.getrandbits(32)
            rows = self.randint(1, 4)
            columns = deck.choice([1, 1, 2])
            reach = (width * deck.uniform(0.12, 0.36) / columns, height * deck.uniform(0.07, 0.12))
            for row, column in np.ndindex(rows, columns):
                self.symbol(face, (column + 0.5) / columns, 0.5 + (row - (rows - 1) / 2) * 0.22, reach, look)
        elif kind == "word":
            inside[:] = np.clip(np.array(ground) - [deck.uniform(0, 40) for _ in range(3)], 0, 255)
            if deck.random() < 0.6:
                cv2.rectangle(
                    inside, (0, 0), (inner[0] - 1, inner[1] - 1), np.multiply(ground, 0.7).tolist(), 1
                )
            # A word runs along the card's length.
            lying = np.ascontiguousarray(np.rot90(inside))
            label = lying[int(inner[0] * deck.uniform(0.4, 0.6)) : -3, 3:-3]
            label[:] = np.minimum(np.add(ground, deck.uniform(0, 35)), 255)
            letters = self.randint(3, 9)
            self.write(label, 0.45 - 0.04 * letters, 0.75, letters, deck.uniform(9, 14), (25, 25, 25))
            self.write(lying, 0.15, 0.35, letters, 7, np.multiply(ground, 0.6).tolist())
            inside[:] = np.rot90(lying, -1)
        else:
            self.stamp(face, 0.5, 0.5, min(size) * self.uniform(0.45, 0.95))
        return face

    def pattern(
        self, size: Size, pitch: int, ground: Colour, ink: Colour, kind: int | None = None
    ) -> np.ndarray:
        """One small motif, repeated."""
        tile = filled((32, 32), ground)
        kind = self.randrange(6) if kind is None else kind
        if kind == 0:
            cv2.circle(tile, (16, 16), self.randint(5, 13), ink, -1)
            cv2.circle(tile, (16, 16), self.randint(0, 6), self.near(ground, 30), -1)
        elif kind == 1:
            tile[: self.randint(2, 16)] = ink
        elif kind == _CHECKS:
            tile[:16] = tile[:, :16] = np.add(ground, ink) / 2
            tile[:16, :16] = ink
        elif kind == 3:
            self.stamp(tile, 0.5, 0.5, self.uniform(16, 32))
        else:
            cv2.polylines(tile, [np.int32(self.choices(range(32), k=8)).reshape(4, 2)], True, ink, 4)
        tile = cv2.resize(tile, (pitch, pitch), interpolation=cv2.INTER_AREA)
        turn = cv2.getRotationMatrix2D((0, 0), self.choice([0, 0, 45, 90, self.uniform(0, 90)]), 1)
        return cv2.warpAffine(tile, turn, size, borderMode=cv2.BORDER_WRAP)

    def back(self, size: Size, emblem: bool) -> np.ndarray:
        """A back with an emblem could be a face, so only its place in a pile tells that it is none."""
        ground = self.colour()
        back = self.pattern(size, self.choice([2, 3, 3, 4, 5, 6, 8, 11]), ground, self.near(ground, 70))
        if emblem:
            if self.random() < 0.5:
                back = filled(size, ground)
            self.stamp(back, 0.5, 0.5, min(size) * self.uniform(0.3, 0.8))
        if self.random() < 0.5:
            cv2.rectangle(back, (0, 0), size, self.paper(), self.randint(4, 12))
        return back

    def board(self, size: Size) -> np.ndarray:
        board = self.picture(size) if self.random() < 0.4 else filled(size, self.colour())
        if self.random() < 0.5:
            cv2.rectangle(board, (0, 0), size, self.colour(), self.randint(2, 16))
        step = min(size) / self.uniform(6, 13)
        discs = self.random() < 0.5
        colours = [self.colour() for _ in range(self.randint(1, 5))]
        inset = self.uniform(0.5, 1.3) * step
        for side, along in np.ndindex(4, int(max(size) / step)):
            x, y = (inset + along * step, inset) if side % 2 else (inset, inset + along * step)
            x, y = (size[0] - x, size[1] - y) if side > 1 else (x, y)
            reach = int(step * 0.42)
            if discs:
                cv2.circle(board, (int(x), int(y)), reach, self.choice(colours), -1, cv2.LINE_AA)
            else:
                corners = (int(x) - reach, int(y) - reach), (int(x) + reach, int(y) + reach)
                cv2.rectangle(board, *corners, self.choice(colours), -1)
        for _ in range(self.randint(0, 4)):
            self.stamp(board, self.random(), self.random(), step * self.uniform(1, 3))
        return board

    def table(self, size: Size, ground: Colour) -> np.ndarray:
        kind = self.choices(["picture", "pattern", "checks", "motifs", "grain", "plain"], [3, 2, 2, 1, 3, 1])[
            0
        ]
        table = filled(size, ground)
        if kind == "picture":
            share = self.choice([1, 1, 0.6, 0.3])
            table = cv2.addWeighted(self.picture(size), share, table, 1 - share, 0)
        elif kind == "pattern":
            table = self.pattern(
                size, self.randint(5, 70), ground, self.near(ground, self.choice([15, 50, 100]))
            )
        elif kind == "checks":
            table = self.pattern(size, self.randint(12, 130), self.paper(), ground, _CHECKS)
        elif kind == "motifs":
            which = self.choice([None, self.getrandbits(16)])
            for _ in range(50):
                self.stamp(table, self.random(), self.random(), self.uniform(20, 70), which)
            table = cv2.addWeighted(table, 0.5, filled(size, ground), 0.5, 0)
        grain = self.noise(size, self.choice([3, 8, 150, 300]), self.choice([40, 150, 300]))
        tone = 1 + grain * self.uniform(0, 0.16 if kind == "grain" else 0.03) + 0.04 * self.noise(size, 9, 9)
        if kind == "grain" and self.random() < 0.4:
            tone[:: self.randint(30, 200)] *= self.uniform(0.2, 0.8)
        return cv2.multiply(table, cv2.merge([tone] * 3), dtype=cv2.CV_8U)
