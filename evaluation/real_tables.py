"""Measure finding and recognising cards on photographs of real tables.

    python -m evaluation.real_tables table-photos.csv FOLDER [--sheets OUT]

The file gives each card's centre, and the folder holds each photograph as REPOSITORY/PATH.
`sets/table-cards.csv` says which card each one is, in the file's order; it is model-labelled.
"""

import argparse
import csv
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path

import numpy as np

from cards.photo.cutting import Corners, Photo, contact_sheet
from cards.photo.geometry import lengths
from cards.photo.recognising import KnownCards, thumbnail

NAMES = Path(__file__).parent / "sets" / "table-cards.csv"
# How far a cut's centre may be from the card's, as a share of its width.
_NEAR = 0.2
# A card that is partly out of view or covered may be cut or not.
_NEAR_A_PART = 0.6

Row = dict[str, str]


def read(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def card_at(place: Corners, rows: list[Row], size: tuple[int, int]) -> int | None:
    """The row of the face-up or partial card that lies there."""
    outline = np.array(place) * size
    centres = np.array([(float(row["x"]), float(row["y"])) for row in rows]) * size
    distances = np.linalg.norm(centres - outline.mean(axis=0), axis=1) / lengths(outline).min()
    nearest = int(distances.argmin())
    return (
        nearest
        if distances[nearest] < {"up": _NEAR, "partial": _NEAR_A_PART}.get(rows[nearest]["side"], 0)
        else None
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("centres", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sheets", type=Path, help="a folder for contact sheets, to check the cuts by eye")
    given = parser.parse_args()
    names = {row["path"]: row["cards"].split() for row in read(NAMES)}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    known = KnownCards()
    met: set[str] = set()
    photographs = groupby(read(given.centres), lambda row: (row["repository"], row["path"]))
    for number, ((repository, path), group) in enumerate(photographs):
        rows = list(group)
        photo = Photo((given.folder / repository / path).read_bytes(), path)
        places = photo.find()
        pictures = photo.cut(places)
        size = photo.preview(500).size
        cards = [card_at(place, rows, size) for place in places]
        face_up = {index for index, row in enumerate(rows) if row["side"] == "up"}
        tally = Counter(
            photographs=1, cards=len(face_up), found=len(face_up & {*cards}), false=cards.count(None)
        )
        for card, picture, match in zip(cards, pictures, known.recognise(pictures), strict=True):
            if card not in face_up:
                continue
            name = names[path][card]
            tally["mistaken"] += bool(match and match.key != name)
            if name not in met:
                met.add(name)
                known.add(name, thumbnail(picture))
            elif names[path].count(name) == 1:
                tally["seen before"] += 1
                tally["recognised"] += bool(match and match.key == name)
        for row in ("all", "kept back" if number % 2 else "for tuning", repository):
            counts[row].update(tally)
        if given.sheets and pictures:
            sheet = contact_sheet(
                [(str(card), picture) for card, picture in zip(cards, pictures, strict=True)]
            )
            sheet.save(given.sheets / f"{number}.jpg")
    for row, tally in counts.items():
        print(f"{row}: {dict(tally)}")


if __name__ == "__main__":
    main()
