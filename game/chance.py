"""Shuffling, drawing and rolling.

Chance comes from a hash rather than `random`, so a seed means the same game on every Python, and a
round's letter and roll do not depend on what was said in earlier rounds.
"""

import hashlib
from collections.abc import Sequence
from typing import TypeVar

from game.events import Roll, Rolled, Started
from game.settings import Settings
from game.state import State

DIE: tuple[Roll, ...] = (2, 3, 4, 5, "special", "special")

T = TypeVar("T")


def fraction(seed: int, *purpose: object) -> float:
    """A number in [0, 1), always the same for this seed and purpose."""
    digest = hashlib.sha256("/".join(map(str, (seed, *purpose))).encode()).digest()
    return int.from_bytes(digest[:6], "big") / 2**48


def pick(options: Sequence[T], seed: int, *purpose: object) -> T:
    return options[int(fraction(seed, *purpose) * len(options))]


def shuffled(items: Sequence[T], seed: int, *purpose: object) -> tuple[T, ...]:
    order = sorted(range(len(items)), key=lambda place: fraction(seed, *purpose, place))
    return tuple(items[place] for place in order)


def start(settings: Settings, at: float) -> Started:
    """R4, D6: the letter nearest the start of the alphabet begins, and those who tie draw again."""
    if settings.referee:  # People have settled that, and name the one who begins first.
        return Started((), (), 0, at=at)
    tiles, seed = settings.tiles, settings.seed
    rivals = list(range(len(settings.pawns)))
    draws: list[tuple[tuple[int, str], ...]] = []
    while len(rivals) > 1 and len(tiles) > 1:
        draw = tuple((pawn, pick(tiles, seed, "first", len(draws), pawn)) for pawn in rivals)
        draws.append(draw)
        best = min((tile for _, tile in draw), key=tiles.index)
        rivals = [pawn for pawn, tile in draw if tile == best]
    return Started(shuffled(settings.cards, seed, "deck"), tuple(draws), pick(rivals, seed, "first"), at=at)


def roll(state: State, at: float) -> Rolled:
    """R5. A letter still in hand (the narrow reading of R16) is kept."""
    seed = state.settings.seed
    letter = state.letter or pick(state.bag, seed, "letter", state.rounds)
    return Rolled(letter, pick(DIE, seed, "die", state.rounds), at=at)
