"""Fit and measure the direction that tells which way up a card is.

    python -m evaluation.upright FOLDER... [--fit]

Each folder holds upright pictures of one kind; every second built-in card is added. The figures are from
four folds of pictures.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
from PIL.Image import Image

from cards import builtin_deck
from cards.deck import digest
from embeddings.spec import DEFAULT_MODEL
from evaluation.cutting import pictures_in
from judge.scoring.calibration import as_text
from judge.scoring.upright import UPRIGHT, Upright
from judge.scoring.vectors import VectorSource

_FOLDS = 4
_SHRINKAGE = 10


def four_turns(picture: Image, vectors: VectorSource) -> np.ndarray:
    key = digest(picture.tobytes())
    turned = {turns: partial(picture.rotate, 90 * turns, expand=True) for turns in range(4)}
    return np.array(
        [vectors.regions(f"{key}/{turns}", draw, [(0, 0, 1, 1)])[0] for turns, draw in turned.items()]
    )


def direction_of(turns: np.ndarray) -> np.ndarray:
    """The mean difference between upright and turned, less the ways in which that difference varies."""
    differences = (turns[:, :1] - turns[:, 1:]).reshape(-1, turns.shape[-1])
    spread = np.cov(differences.T)
    direction = np.linalg.solve(
        spread + np.eye(len(spread)) * spread.diagonal().mean() * _SHRINKAGE, differences.mean(0)
    )
    return direction / np.linalg.norm(direction)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--fit", action="store_true", help="write the direction into the package")
    given = parser.parse_args()
    decks = {folder.name: pictures_in(folder, True) + pictures_in(folder, False) for folder in given.folders}
    decks["built-in"] = [card.image(256).convert("RGB") for card in builtin_deck().cards[::2]]
    vectors = VectorSource(DEFAULT_MODEL, print)
    turns = np.array([four_turns(picture, vectors) for pictures in decks.values() for picture in pictures])
    kinds = np.repeat(list(decks), [len(pictures) for pictures in decks.values()])
    folds = np.arange(len(turns)) % _FOLDS
    scores = np.zeros((len(turns), 4))
    for fold in range(_FOLDS):
        scores[folds == fold] = turns[folds == fold] @ direction_of(turns[folds != fold])
    for kind in decks:
        own = scores[kinds == kind]
        of_four = (own.argmax(axis=1) == 0).sum()
        print(f"{kind}: of {len(own)}, right of four turns {of_four}, of two {(own[:, 0] > own[:, 2]).sum()}")
    if given.fit:
        UPRIGHT.write_text(as_text(Upright(DEFAULT_MODEL.key, direction_of(turns).round(4).tolist())))


if __name__ == "__main__":
    main()
