"""A close look at the spot where a player points (rule D21)."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np

from cards import Card
from cards.spots import Point, box_around
from embeddings.encoder import Box, Vectors
from judge.protocol import CLOSE_UPS
from judge.scoring.evidence import Signals, kinship, log_share
from judge.scoring.sense import Sense
from judge.scoring.sight import Sight, concept_matches, shares_of
from judge.scoring.vectors import VectorSource, likeness

if TYPE_CHECKING:
    from PIL.Image import Image

# The smaller square then has most of the pixels that the network takes.
_SIDE = 1024
# A whole square, and the six patches by six under the finger.
_VIEWS: list[Box] = [(0, 0, 1, 1), (0.286, 0.286, 0.714, 0.714)]
_SHARPNESS = 1.8
_RIVALS = 5


@dataclass(frozen=True)
class CloseUp:
    """Each array has a row for each square."""

    wholes: Vectors
    middles: Vectors
    shares: Vectors
    """How much of the square's middle each of the table's concepts takes."""
    best_matches: Vectors

    def signals(self, sight: Sight, sense: Sense) -> Signals:
        shares = self._shares_on(sight)
        in_middles = likeness(self.middles, sense.look)
        return {
            "linked_there": sum(log_share(float(row[sense.linked] @ sense.closeness)) for row in shares),
            "behind_best_there": float((in_middles - self.best_matches).sum()),
            "in_the_middle": float((in_middles - likeness(self.wholes, sense.look)).sum()),
            "picturable": sense.picturable,
        }

    def outshone(self, sight: Sight, sense: Sense) -> float:
        """How much more of the spot another thing of the word's kind takes: a dog, for `cat`."""
        shares = self._shares_on(sight).mean(axis=0)
        rivals = np.argsort(-shares)[:_RIVALS].tolist()
        rival = (shares[rivals] * kinship(sight, sense, rivals)).max()
        return log_share(rival) - log_share(shares[sense.named].sum())

    def _shares_on(self, sight: Sight) -> Vectors:
        shares = np.pad(self.shares, ((0, 0), (0, len(sight.concepts) - self.shares.shape[1])))
        shares[:, list(sight.description.crossed_out)] = 0
        return shares


def look_closely(card: Card, point: Point, vectors: VectorSource) -> CloseUp:
    """Costs one run of the network for each square."""
    x, y = (round(share, 3) for share in point)
    picture = cache(lambda: card.image(_SIDE))

    def draw(share: float) -> Image:
        return picture().crop(box_around((x, y), share, picture().size))

    parts = {share: f"{share}@{x},{y}" for share in CLOSE_UPS}
    views = np.stack(
        [vectors.regions(card.look, partial(draw, share), _VIEWS, parts[share]) for share in parts]
    )
    middles = views[:, 1]
    return CloseUp(
        wholes=views[:, 0],
        middles=middles,
        shares=shares_of(concept_matches(middles, vectors), _SHARPNESS),
        best_matches=np.array([vectors.likeness_to_concepts(middle).max() for middle in middles]),
    )
