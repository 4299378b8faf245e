"""What the judge sees in one picture. It depends on no word and on no other card."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cards import Card
from embeddings.encoder import Vectors
from judge.scoring.concepts import Concept
from judge.scoring.description import Description, description_of
from judge.scoring.sense import Senses
from judge.scoring.styles import usual_views
from judge.scoring.vectors import VectorSource, likeness

CLEARLY_SEEN = 0.5
_LIKELIEST = 12
# How hard the best-matching concept wins within a view, for each way of weighing.
_LOOSE = 1.3
_PEAK = 2.2
_SHARP = 2.8
_WHOLE_VIEW_WEIGHT = 0.25
# How much of the judge's attention goes to what it is told is there.
_TO_THINGS = 0.5
_TO_THEMES = 0.03
_TO_DETAILS = 0.1
_DETAIL_PEAK = CLEARLY_SEEN
_THEME_PEAK = 0.15
_UNLISTED_PEAK = 0.49
# Some concept wins every window, however poorly it fits. A thing is sure if its matches to the whole picture
# and to its best view come to this many standard deviations together.
_SURE_MATCH = 9.5


@dataclass(frozen=True)
class Sight:
    """`loose`, `sharp` and `peak` have one number for each of `concepts`."""

    description: Description
    loose: Vectors
    """Shares of the picture, spread generously over look-alikes."""
    sharp: Vectors
    """Shares of the picture, mostly given to each view's best match."""
    peak: Vectors
    """From 0 to 1: how clearly the concept shows in its best view."""
    sure: frozenset[int]
    """The concepts that the card lists as drawn, and those that the model leaves little doubt of."""
    is_listed: bool
    """Whether the card says all that is on it, as the built-in ones do."""
    own_meanings: Vectors
    own_looks: Vectors
    """A row for each of the card's own words."""
    views: Vectors
    """The whole picture, then its windows."""
    best_match: float
    """How like the whole picture its best concept is."""
    usual: Vectors
    """The whole picture and the window that are usual in this style."""

    @property
    def concepts(self) -> list[Concept]:
        return self.description.concepts

    @cached_property
    def told(self) -> frozenset[int]:
        """The concepts that the card lists."""
        return frozenset(self.description.words)

    @cached_property
    def likeliest(self) -> list[int]:
        return np.argsort(-self.loose, kind="stable")[:_LIKELIEST].tolist()  # type: ignore[no-any-return]

    @cached_property
    def crowding(self) -> float:
        return float(np.log1p(np.count_nonzero(self.peak > CLEARLY_SEEN)))

    @cached_property
    def average_view(self) -> Vectors:
        return self.views.mean(axis=0)  # type: ignore[no-any-return]

    def clearest(self, most: int) -> list[int]:
        """The places of the things that the judge would say it sees; its best guess if none is clear."""
        order = self._by_clearness[:most]
        return [place for place in order if self.peak[place] >= CLEARLY_SEEN] or order[:1]

    def unusual_likeness(self, look: Vectors) -> Vectors:
        """Each view's likeness to a word, once what is usual in the picture's style is taken away."""
        whole, window = self.usual @ look
        found = likeness(self.views, look) - window
        found[0] += window - whole
        return found / self._distances_from_usual  # type: ignore[no-any-return]

    @cached_property
    def _by_clearness(self) -> list[int]:
        return np.argsort(-self.sharp * self.peak, kind="stable")[:40].tolist()  # type: ignore[no-any-return]

    @cached_property
    def _distances_from_usual(self) -> Vectors:
        differences = np.vstack([self.views[:1] - self.usual[0], self.views[1:] - self.usual[1]])
        return np.linalg.norm(differences, axis=1) + 1e-6  # type: ignore[no-any-return]


def look_at(card: Card, vectors: VectorSource, senses: Senses, styles: Vectors) -> Sight:
    description = description_of(card)
    main, details, themes = description.main, description.details, description.themes
    views = vectors.views(card)
    match = concept_matches(views, vectors)

    unknown = (0, len(description.concepts) - match.shape[1])
    loose = np.pad(_picture_shares(match, _LOOSE), unknown)
    sharp = np.pad(_picture_shares(match, _SHARP), unknown)
    peak = np.pad(shares_of(match, _PEAK).max(axis=0), unknown)
    for shares in (loose, sharp):
        _attend(shares, [(main, _TO_THINGS), (themes, _TO_THEMES), (details, _TO_DETAILS)])
    if card.things:
        # What the model sees beyond a whole list is more often a mistake than a find.
        peak *= _UNLISTED_PEAK
    # Its share goes to no other concept, or crossing out one wrong guess would bring in the next.
    for shares in (loose, sharp, peak):
        shares[list(description.crossed_out)] = 0
    matches_well = np.pad(match[0] + match.max(axis=0) >= _SURE_MATCH, unknown)
    sure = np.flatnonzero(matches_well & (peak >= CLEARLY_SEEN)).tolist()
    peak[themes] = np.maximum(peak[themes], _THEME_PEAK)
    peak[details] = np.maximum(peak[details], _DETAIL_PEAK)
    peak[main] = 1
    own_meanings, own_looks = senses.vectors_of(list(description.words.values()))
    return Sight(
        description=description,
        loose=loose,
        sharp=sharp,
        peak=peak,
        sure=frozenset(sure + main + details),
        is_listed=bool(card.things),
        own_meanings=own_meanings,
        own_looks=own_looks,
        views=views,
        best_match=float(vectors.likeness_to_concepts(views[0]).max()),
        usual=usual_views(views, styles),
    )


def concept_matches(views: Vectors, vectors: VectorSource) -> Vectors:
    """How well each view matches each concept, in standard deviations from the view's mean."""
    match = views @ vectors.concept_looks.T
    return (match - match.mean(axis=1, keepdims=True)) / match.std(axis=1, keepdims=True)  # type: ignore[no-any-return]


def _attend(shares: Vectors, groups: list[tuple[list[int], float]]) -> None:
    """Give each group of concepts its share of the picture, taken from all the others."""
    shares *= 1 - sum(share for places, share in groups if places)
    for places, share in groups:
        shares[places] += share / max(len(places), 1)


def shares_of(match: Vectors, sharpness: float) -> Vectors:
    """Each view shared out among the concepts."""
    weights: Vectors = np.exp((match - match.max(axis=1, keepdims=True)) * sharpness)
    return weights / weights.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]


def _picture_shares(match: Vectors, sharpness: float) -> Vectors:
    shares = shares_of(match, sharpness)
    # A power mean, so that a small thing in one window is not drowned by a backdrop in all the others.
    windows = (shares[1:] ** 1.5).mean(axis=0) ** (1 / 1.5)
    mixed: Vectors = _WHOLE_VIEW_WEIGHT * shares[0] + (1 - _WHOLE_VIEW_WEIGHT) * windows / windows.sum()
    return mixed
