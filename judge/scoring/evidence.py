"""The signals that a word fits a picture, as numbers for the calibrated model."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from embeddings.encoder import Vectors, unit
from judge.scoring.concepts import NAMING, PIVOT, Concept
from judge.scoring.sense import Sense
from judge.scoring.sight import Sight
from judge.scoring.vectors import VectorSource, likeness

Signals = dict[str, float]

# Every signal, by the kind of evidence that it is. A reason names the kind that counted most.
KINDS = {
    "link": {
        "linked_share": "How much of the picture is taken by concepts that list the word.",
        "linked_lift": "That share, against what a word with so many links gets by chance.",
        "essential": "How clearly a concept shows of which the word is one of the first facts.",
        "in_theme": "The card's theme, such as a bakery, lists the word.",
        "name_seen": "How clearly the thing shows that the word names.",
        "name_told": "The card's list or its maker names that thing.",
    },
    "near": {
        "near_word": "The word is close in meaning to one that a seen concept lists.",
        "near_topic": "It is close to the seen concepts' words on the whole.",
        "company": "The picture looks like the concepts that list the word, more than its style does.",
        "company_anywhere": "The average window does, which is mere background, and counts against.",
    },
    "look": {
        "looks_like": "The picture and its best window look like the word, more than their style does.",
        "looks_like_alone": "The same where no concept that lists the word is seen.",
        "looks_like_rare": "The same for a rare word on a listed card: a name or term that the table lacks.",
        "stands_out": "One window is much more like the word than the rest: a small thing.",
        "behind_best": "How the word compares with the best concept as a caption for the picture.",
    },
    "prior": {
        "picturable": "The word is like some concept, so it would show plainly if it were there.",
        "distinctive": "It is much more like some concepts than others, so its likenesses run high.",
        "in_table": "The table has the word, so the lack of a link tells more.",
        "english_unlinked": "An English word has no link; its other evidence lost nothing in translation.",
        "crowded": "Many things are seen, so any word has more chances.",
        "many_uses_off_list": "The table has the word for many things, and none is on the card's list.",
        "another_on_list": "The list has another thing of the kind that the word names.",
    },
    "near_miss": {
        "sibling": "Another thing of the word's kind is seen, and its own is not: a dog, for `cat`.",
        "outshone": "How much more of the picture that other thing takes than the word's own.",
        "name_unlinked": "The word heads a concept, and nothing that is seen lists it.",
        "plain_picture": "One concept describes the whole picture well, so a mistake is unlikely.",
    },
}
SIGNALS = tuple(name for kind, names in KINDS.items() if kind != "near_miss" for name in names)
NEAR_MISS_SIGNALS = (*KINDS["near_miss"], "linked_share", "essential", "name_seen", "near_word", "stands_out")
_FAINT = 0.002
_GLIMPSED = 0.05
_NO_LINK = -5


@dataclass(frozen=True)
class Evidence:
    signals: Signals
    link: tuple[int, str] | None
    """The place in the sight of the clearest concept that lists the word, and the relation."""


@dataclass(frozen=True)
class _Field:
    """The meanings of a concept's English words, and the mean of those, its topic."""

    meanings: Vectors
    topic: Vectors


class EvidenceFinder:
    def __init__(self, vectors: VectorSource) -> None:
        self._vectors = vectors
        self._field = lru_cache(maxsize=1024)(self._build_field)

    def find(self, sight: Sight, sense: Sense) -> Evidence:
        if sense.text in sight.labels:
            sense = _as_label(sense, sight.labels[sense.text])
        listing = sense.linked[: len(sense.relations)]
        peaks = sight.peak[listing]
        clear = float(peaks.max(initial=0))
        name_peak = float(sight.peak[sense.named].max(initial=0))
        unlinked = 1 - clear
        unnamed = 1 - math.sqrt(name_peak)
        is_head = "is" in sense.relations.values()
        kinship = _kinship(sight, sense)
        rivals = sight.sharp[sight.likeliest] * kinship
        outshone = max(_log(rivals.max()) - _log(sight.sharp[sense.named].sum()), 0)
        linked_share = _log(float(sight.sharp[sense.linked] @ sense.closeness))
        to_views = likeness(sight.views, sense.look)
        unusual = sight.unusual_likeness(sense.own_look)
        looks_like = float(unusual[0] + unusual.max())
        near_word, near_topic = self._nearness(sight, sense)
        signals = {
            "linked_share": linked_share,
            "linked_lift": _log(sight.loose[listing].sum()) - _log(len(listing) / len(sight.peak)),
            "essential": _essential(sight, sense, listing[peaks > _GLIMPSED].tolist()),
            "in_theme": any(theme in sense.relations for theme in sight.themes),
            "name_seen": _log(name_peak) - _log(0),
            "name_told": not sight.told.isdisjoint(sense.named),
            "near_word": near_word,
            "near_topic": near_topic,
            "company": sight.unusual_likeness(sense.company)[0],
            "company_anywhere": sight.average_view @ sense.company,
            "looks_like": looks_like,
            "looks_like_alone": looks_like * unlinked,
            "looks_like_rare": looks_like * unlinked * sight.is_listed * sense.rarity,
            "stands_out": (to_views.max() - to_views.mean()) / sense.likeness_spread,
            "behind_best": to_views[0] - sight.best_match,
            "picturable": sense.picturable,
            "distinctive": sense.likeness_spread,
            "in_table": bool(sense.relations),
            "english_unlinked": sense.language == PIVOT and linked_share < _NO_LINK,
            "crowded": sight.crowding,
            "many_uses_off_list": sight.is_listed * math.log1p(len(listing)) * unlinked,
            "another_on_list": sight.is_listed * outshone,
            "sibling": (sight.peak[sight.likeliest] * kinship).max() * unnamed,
            "outshone": outshone,
            "name_unlinked": is_head * unlinked,
            "plain_picture": sight.best_match,
        }
        link = _clearest_link(sight, sense) if clear > _GLIMPSED else None
        return Evidence({name: float(value) for name, value in signals.items()}, link)

    def _nearness(self, sight: Sight, sense: Sense) -> tuple[float, float]:
        places = sight.likeliest
        fields = [self._field(sight.concepts[place]) for place in places]
        to_words = [field.meanings @ sense.meaning for field in fields]
        nearest = np.sqrt(sight.peak[places]) * [row.max() for row in to_words]
        shares = sight.loose[places] / sight.loose[places].sum()
        topic = shares @ [field.topic @ sense.meaning for field in fields]
        return nearest.max(), topic

    def _build_field(self, concept: Concept) -> _Field:
        meanings = self._vectors.meanings(list(concept.words(PIVOT)))
        return _Field(meanings, unit(meanings.sum(axis=0)))


def _as_label(sense: Sense, place: int) -> Sense:
    """The word, where a deck's maker wrote it on the card and the table has no such thing."""
    return replace(
        sense,
        relations={place: "is"} | sense.relations,
        linked=np.insert(sense.linked, 0, place),
        closeness=np.insert(sense.closeness, 0, 1),
        named=[place, *sense.named],
    )


def _clearest_link(sight: Sight, sense: Sense) -> tuple[int, str]:
    listing = sense.linked[: len(sense.relations)]
    # Among equally clear concepts the closer link makes the better reason, and a name the best.
    merit = sight.peak[listing] * (2 + sense.closeness[: len(listing)]) + sight.sharp[listing] / 10
    merit += [relation in NAMING and place in sight.told for place, relation in sense.relations.items()]
    place = int(listing[merit.argmax()])
    return place, sense.relations[place]


def _essential(sight: Sight, sense: Sense, seen: list[int]) -> float:
    for place in sorted(seen, key=lambda place: -sight.peak[place]):
        if sight.concepts[place].is_essential(sense.text, sense.language):
            return math.sqrt(sight.peak[place])
    return 0


def _kinship(sight: Sight, sense: Sense) -> Vectors:
    """For each of the likeliest concepts, from 0 to 1, whether it is of the kind that the word names."""
    kinds = frozenset().union(*(sight.concepts[place].kinds for place in sense.named))
    return np.array([min(len(kinds & sight.concepts[place].kinds), 2) / 2 for place in sight.likeliest])


def _log(share: float) -> float:
    return math.log(share + _FAINT)
