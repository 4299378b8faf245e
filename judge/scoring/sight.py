"""What the judge sees in one picture. It depends on no word and on no other card."""

from dataclasses import dataclass

import numpy as np

from cards import Card
from embeddings.encoder import Vectors
from judge.language import get_language
from judge.scoring.concepts import Concept, knowledge
from judge.scoring.vectors import VectorSource

CONCEPTS_KEPT = 40
CLEARLY_SEEN = 0.5
# How hard the best-matching concept wins within a view, for each way of weighing.
_LOOSE, _PEAK, _SHARP = 1.3, 2.2, 2.8
_WHOLE_VIEW_WEIGHT = 0.25
# How much of the judge's attention goes to what it is told is there.
_TRUST_IN_THINGS, _TRUST_IN_LABELS = 0.8, 0.4


@dataclass(frozen=True)
class Sight:
    """The likeliest concepts, likeliest first, with one number for each in `loose`, `sharp` and `peak`."""

    concepts: tuple[Concept, ...]
    loose: Vectors
    """Shares of the picture, spread generously over look-alikes."""
    sharp: Vectors
    """Shares of the picture, mostly given to each view's best match."""
    peak: Vectors
    """From 0 to 1: how clearly the concept shows in its best view."""
    standing: Vectors
    """For every concept of the table: standard deviations behind the best match."""
    views: Vectors

    def clearest(self, most: int) -> list[int]:
        """The places of the things that the judge would say it sees; its best guess if none is clear."""
        order = np.argsort(-self.sharp * self.peak, kind="stable")[:most].tolist()
        return [place for place in order if self.peak[place] >= CLEARLY_SEEN] or order[:1]


def look_at(card: Card, vectors: VectorSource) -> Sight:
    views = vectors.views(card)
    match = views @ vectors.concept_looks.T
    match = (match - match.mean(axis=1, keepdims=True)) / match.std(axis=1, keepdims=True)
    match[:, _denied(card)] = match.min(axis=1, keepdims=True)
    loose, sharp = _shares(match, _LOOSE), _shares(match, _SHARP)
    peak = _softmax(match, _PEAK).max(axis=0)
    standing = match.max(axis=0) - match.max()

    concepts = list(knowledge().concepts)
    if told := _told(card, concepts):
        trust = _TRUST_IN_THINGS if card.things else _TRUST_IN_LABELS
        extra = len(concepts) - len(peak)
        loose, sharp, peak, standing = (np.pad(row, (0, extra)) for row in (loose, sharp, peak, standing))
        for shares in (loose, sharp):
            shares *= 1 - trust
            shares[told] += trust / len(told)
        if card.things:
            # The list is complete, so whatever else the model sees is probably a mistake.
            peak *= 1 - trust
        peak[told], standing[told] = 1, 0
    kept = np.argsort(-loose, kind="stable")[:CONCEPTS_KEPT]
    return Sight(
        concepts=tuple(concepts[index] for index in kept),
        loose=loose[kept] / loose[kept].sum(),
        sharp=sharp[kept] / sharp[kept].sum(),
        peak=peak[kept],
        standing=standing,
        views=views,
    )


def _told(card: Card, concepts: list[Concept]) -> list[int]:
    """The concepts that the card's maker named. A name that the table lacks is added to `concepts`."""
    names = [(thing, "en") for thing in card.things]
    names += [(label.lower(), code) for code, labels in card.labels.items() for label in labels]
    told: list[int] = []
    for name, code in names[: CONCEPTS_KEPT // 2]:
        found = knowledge().named(name, code) or knowledge().named(get_language(code).lemma(name), code)
        if not found:
            found = [Concept.of_label(len(concepts), get_language(code).lemma(name))]
            concepts += found
        told.append(found[0].index)
    return list(dict.fromkeys(told))


def _denied(card: Card) -> list[int]:
    """The concepts that a maker who said what the picture shows has also refused by name: it is no cat."""
    if not card.labels:
        return []
    refused = [(word, code) for code, words in card.refuse.items() for word in words]
    return [concept.index for word, code in refused for concept in knowledge().named(word, code)]


def _softmax(match: Vectors, sharpness: float) -> Vectors:
    weights: Vectors = np.exp((match - match.max(axis=1, keepdims=True)) * sharpness)
    return weights / weights.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]


def _shares(match: Vectors, sharpness: float) -> Vectors:
    shares = _softmax(match, sharpness)
    # A power mean, so that a small thing in one window is not drowned by a backdrop in all the others.
    windows = (shares[1:] ** 1.5).mean(axis=0) ** (1 / 1.5)
    mixed: Vectors = _WHOLE_VIEW_WEIGHT * shares[0] + (1 - _WHOLE_VIEW_WEIGHT) * windows / windows.sum()
    return mixed
