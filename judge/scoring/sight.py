"""What the judge sees in one picture. It depends on no word and on no other card."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cards import Card
from cards.deck import WordsByLanguage
from embeddings.encoder import Vectors
from judge.language import get_language
from judge.scoring.concepts import PIVOT, Concept, knowledge
from judge.scoring.styles import usual_views
from judge.scoring.vectors import VectorSource, likeness

CLEARLY_SEEN = 0.5
_LIKELIEST = 12
_MOST_LABELS = 20
# How hard the best-matching concept wins within a view, for each way of weighing.
_LOOSE = 1.3
_PEAK = 2.2
_SHARP = 2.8
_WHOLE_VIEW_WEIGHT = 0.25
# How much of the judge's attention goes to what it is told is there.
_TO_THINGS = 0.5
_TO_THEMES = 0.1
_TO_DETAILS = 0.15
_TO_LABELS = 0.4
_DETAIL_PEAK = 0.6
_UNLISTED_PEAK = 0.3


@dataclass(frozen=True)
class Sight:
    """`loose`, `sharp` and `peak` have one number for each of `concepts`."""

    concepts: list[Concept]
    """The table's concepts, then the deck maker's labels that it lacks."""
    loose: Vectors
    """Shares of the picture, spread generously over look-alikes."""
    sharp: Vectors
    """Shares of the picture, mostly given to each view's best match."""
    peak: Vectors
    """From 0 to 1: how clearly the concept shows in its best view."""
    told: frozenset[int]
    """The concepts that the card's maker named."""
    themes: list[int]
    is_listed: bool
    """Whether the card says what is on it, as the built-in ones do."""
    labels: dict[str, int]
    views: Vectors
    """The whole picture, then its windows."""
    best_match: float
    """How like the whole picture its best concept is."""
    usual: Vectors
    """The whole picture and the window that are usual in this style."""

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


def look_at(card: Card, vectors: VectorSource, styles: Vectors) -> Sight:
    views = vectors.views(card)
    match = views @ vectors.concept_looks.T
    match = (match - match.mean(axis=1, keepdims=True)) / match.std(axis=1, keepdims=True)
    match[:, _denied(card)] = match.min(axis=1, keepdims=True)

    concepts = list(knowledge().concepts)
    themes = _places(_written(card.themes), concepts)
    things = _places([*((name, PIVOT) for name in card.things), *_written(card.themes)], concepts)
    details = [p for p in _places(_written(card.details), concepts) if p not in things]
    written = [(label.lower(), code) for code, labels in card.labels.items() for label in labels]
    labels = _places(written[:_MOST_LABELS], concepts)

    unknown = (0, len(concepts) - match.shape[1])
    loose = np.pad(_shares(match, _LOOSE), unknown)
    sharp = np.pad(_shares(match, _SHARP), unknown)
    peak = np.pad(_softmax(match, _PEAK).max(axis=0), unknown)
    for shares in (loose, sharp):
        _attend(shares, [(things, _TO_THINGS), (themes, _TO_THEMES), (details, _TO_DETAILS)])
        _attend(shares, [(labels, _TO_LABELS)])
    if things:
        # What the model sees beyond the card's list is more often a mistake than a find.
        peak *= _UNLISTED_PEAK
    peak[details] = _DETAIL_PEAK
    peak[things + labels] = 1
    return Sight(
        concepts=concepts,
        loose=loose,
        sharp=sharp,
        peak=peak,
        told=frozenset(things + details + labels),
        themes=themes,
        is_listed=bool(things),
        labels={each.label: each.index for each in concepts[match.shape[1] :] if each.label},
        views=views,
        best_match=float(vectors.likeness_to_concepts(views[0]).max()),
        usual=usual_views(views, styles),
    )


def _written(words: WordsByLanguage) -> list[tuple[str, str]]:
    return [(word.lower(), code) for code, listed in words.items() for word in listed]


def _places(names: Iterable[tuple[str, str]], concepts: list[Concept]) -> list[int]:
    """The concepts with these names. One that the table lacks is added to `concepts`."""
    places = []
    for name, code in names:
        found = knowledge().named(name, code) or knowledge().named(get_language(code).lemma(name), code)
        if not found:
            found = [Concept.of_label(len(concepts), get_language(code).lemma(name))]
            concepts += found
        places.append(found[0].index)
    return list(dict.fromkeys(places))


def _denied(card: Card) -> list[int]:
    """The concepts that a maker who said what the picture shows has also refused by name: it is no cat."""
    if not card.labels:
        return []
    refused = [(word, code) for code, words in card.refuse.items() for word in words]
    return [concept.index for word, code in refused for concept in knowledge().named(word, code)]


def _attend(shares: Vectors, groups: list[tuple[list[int], float]]) -> None:
    """Give each group of concepts its share of the picture, taken from all the others."""
    shares *= 1 - sum(share for places, share in groups if places)
    for places, share in groups:
        shares[places] += share / max(len(places), 1)


def _softmax(match: Vectors, sharpness: float) -> Vectors:
    weights: Vectors = np.exp((match - match.max(axis=1, keepdims=True)) * sharpness)
    return weights / weights.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]


def _shares(match: Vectors, sharpness: float) -> Vectors:
    shares = _softmax(match, sharpness)
    # A power mean, so that a small thing in one window is not drowned by a backdrop in all the others.
    windows = (shares[1:] ** 1.5).mean(axis=0) ** (1 / 1.5)
    mixed: Vectors = _WHOLE_VIEW_WEIGHT * shares[0] + (1 - _WHOLE_VIEW_WEIGHT) * windows / windows.sum()
    return mixed
