"""Measure finding and recognising cards on simulated photographs, and the time against decoding.

    python -m evaluation.cutting FOLDER... [--scenes 60] [--tuning]

Each folder holds pictures of one kind. Every second picture, and the seeds below 1000, served for tuning;
the report uses the others.
"""

import argparse
import io
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from cards import builtin_deck
from cards.folder import PICTURE_ENDINGS
from cards.photo.cutting import Photo, jpeg
from cards.photo.recognising import KnownCards, thumbnail
from evaluation.scenes import CARD_SHAPES, TABLES, Scene, photograph, true_cards

CARDS_IN_SCENE = (12, 12, 12, 9, 6, 12, 1, 12, 16, 3, 0)


def pictures_in(folder: Path, tuning: bool) -> list[Image.Image]:
    files = sorted(file for file in folder.iterdir() if file.suffix.lower() in PICTURE_ENDINGS)
    pictures = [Image.open(file).convert("RGB") for file in files[0 if tuning else 1 :: 2]]
    # Scans of cards show their own edges.
    return [each.crop((12, 12, each.width - 12, each.height - 12)) for each in pictures]


def measure(pictures: list[Image.Image], seeds: range, counts: dict[str, Counter[str]], kind: str) -> None:
    """One deck, photographed again and again; each card is known from the first time that it was found."""
    known = KnownCards()
    first_way_up: dict[int, int] = {}
    shape = CARD_SHAPES[seeds.start // 100 % len(CARD_SHAPES)]
    for seed in seeds:
        board = seed % 3 == 0
        size = 16 if board else CARDS_IN_SCENE[seed % len(CARDS_IN_SCENE)]
        chosen = np.random.default_rng(seed).choice(len(pictures), size, replace=False)
        table = TABLES[seed % len(TABLES)]
        scene = photograph([pictures[i] for i in chosen], seed, table=table, shape=shape, board=board)
        photo = Photo(scene.jpeg, "scene")
        places = photo.find()
        truths = true_cards(scene, places)
        order = [truth[0] for truth in truths if truth]
        tally = Counter(photographs=1, cards=size, found=len(order), false=len(places) - len(order))
        tally["out of order"] = not board and order != sorted(order)
        cut = photo.cut(places)
        for truth, picture, match in zip(truths, cut, known.recognise(cut), strict=True):
            if truth is None:
                continue
            card, way_up = int(chosen[truth[0]]), truth[1]
            tally["seen before" if card in first_way_up else "new"] += 1
            tally["mistaken"] += bool(match and match.key != str(card))
            if card not in first_way_up:
                first_way_up[card] = way_up
                known.add(str(card), thumbnail(picture))
            elif match and match.key == str(card):
                tally["recognised"] += (way_up - match.turns) % 4 == first_way_up[card]
        for row in ("all", kind, scene.table, "round a board" if board else "in rows"):
            counts[row].update(tally)


def against_decoding(scene: Scene) -> None:
    def cut() -> None:
        photo = Photo(scene.jpeg, "scene")
        for picture in photo.cut(photo.find()):
            jpeg(picture)

    def seconds(work: Callable[[], object]) -> float:
        started = time.process_time()
        work()
        return time.process_time() - started

    pairs = [(seconds(cut), seconds(lambda: Image.open(io.BytesIO(scene.jpeg)).load())) for _ in range(5)]
    cutting, decoding = map(statistics.median, zip(*pairs, strict=True))
    print(
        f"{scene.table}, {len(scene.jpeg) / 1e6:.1f} MB: {cutting:.2f} s, {cutting / decoding:.1f} decodings"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--scenes", type=int, default=33, help="for each folder, and for the built-in cards")
    parser.add_argument("--tuning", action="store_true")
    given = parser.parse_args()
    cv2.setNumThreads(1)
    decks = {folder.name: pictures_in(folder, given.tuning) for folder in given.folders}
    decks["built-in"] = [card.image(320) for card in builtin_deck().cards[0 if given.tuning else 1 :: 2]]
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for index, (kind, pictures) in enumerate(decks.items()):
        first = index * 100 + (0 if given.tuning else 4000)
        measure(pictures, range(first, first + given.scenes), counts, kind)
    for row, tally in counts.items():
        print(f"{row}: {dict(tally)}")
    twelve = next(iter(decks.values()))[:12]
    for seed, table in enumerate(TABLES[:3], 3000):
        against_decoding(photograph(twelve, seed, table=table, width=4000))


if __name__ == "__main__":
    main()
