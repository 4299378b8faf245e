"""The signals that a word fits a picture, as numbers for the calibrated model."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from embeddings.encoder import Vectors, unit
from judge.scoring.concepts import FACTS, NAMING, PIVOT, Concept
from judge.scoring.sense import Sense
from judge.scoring.sight import CLEARLY_SEEN, Sight
from judge.scoring.vectors import VectorSource, likeness

Signals = dict[str, float]

# Every signal, by the kind of evidence that it is. A reason names the kind that counted most.
KINDS = {
    "link": {
        "linked_share": "How much of the picture is taken by concepts that list the word.",
        "linked_lift": "That share, against what a word with so many links gets by chance.",
        "essential": "How clearly a concept shows of which the word is one of the first facts.",
        "in_theme": "One of the card's themes lists the word.",
        "kind_seen": "How clearly a thing shows that comes under the word.",
        "linked_on_list": "Something on a whole list has the word.",
        "name_seen": "How clearly the thing shows that the word names.",
        "name_told": "The card's list or its maker names that thing.",
    },
    "near": {
        "near_word": "The word is close in meaning to one that a seen concept lists.",
        "near_topic": "It is close to the seen concepts' words on the whole.",
        "near_own": "It is close, in meaning and in look, to one of the card's own words.",
        "near_described": "The same on a card that is described in full, where being far from all tells too.",
        "company": "The picture looks like the concepts that list the word, more than its style does.",
        "company_anywhere": "The average window does, which is mere background, and counts against.",
    },
    "look": {
        "looks_like": "The picture and its best window look like the word, more than their style does.",
        "looks_like_alone": "The same where no concept that lists the word is seen.",
        "looks_like_rare": "The same for a rare word on a listed card: a name or term that the table lacks.",
        "stands_out": "One window is much more like the word than the rest: a small thing.",
        "looks_described": "`looks_like` on a fully described card, where a likeness is more often false.",
        "stands_out_described": "`stands_out` on such a card.",
        "behind_best": "How the word compares with the best concept as a caption for the picture.",
    },
    "prior": {
        "picturable": "The word is like some concept, so it would show plainly if it were there.",
        "distinctive": "It is much more like some concepts than others, so its likenesses run high.",
        "abstract": "It names no thing, so it can fit without showing.",
        "in_table": "The table has the word, so the lack of a link tells more.",
        "english_unlinked": "An English word has no link; its other evidence lost nothing in translation.",
        "crowded": "Many things are seen, so any word has more chances.",
        "many_uses_off_list": "The table has the word for many things, and none is on the card's list.",
        "thing_off_list": "The word names a thing that the list lacks, and is no fact about one that it has.",
        "described": "The card is described in full, though not so surely as a built-in one is listed.",
        "picturable_described": "`picturable` on such a card, whose description would have had the thing.",
        "another_on_list": "The list has another thing of the kind that the word names.",
    },
    "near_miss": {
        "sibling": "Another thing of the word's kind is seen, and its own is not: a dog, for `cat`.",
        "outshone": "How much more of the picture that other thing takes than the word's own.",
        "name_unlinked": "The word heads a concept, and nothing that is seen lists it.",
        "plain_picture": "One concept describes the whole picture well, so a mistake is unlikely.",
    },
    "rule": {
        "usual_colour": "The word is the usual colour of one of the card's main things.",
        "part_told": "The word is a part of one of the card's main things.",
        "name_crossed_out": "It names a thing that the card's maker has crossed out, and no other.",
    },
}
SIGNALS = tuple(name for kind in ("link", "near", "look", "prior") for name in KINDS[kind])
NEAR_MISS_SIGNALS = (*KINDS["near_miss"], "linked_share", "essential", "name_seen", "near_word", "stands_out")
_FAINT = 0.002
_GLIMPSED = 0.05
_NO_LINK = -5
# Any two words are this near by chance.
_LOOSELY_NEAR = 0.4
_PLAINLY_NEAR = 0.55


@dataclass(frozen=True)
class Evidence:
    signals: Signals
    link: tuple[int, str] | None
    """The place in the sight of the clearest concept that lists the word, and the relation."""
    nearest: int | None
    """The place of the surely seen concept that is nearest to the word in meaning, if any is near."""
    window: int
    """The view that is most like the word."""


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
        sense = _with_own_word(sense, sight)
        listing = sense.linked[: len(sense.relations)]
        peaks = sight.peak[listing]
        clear = float(peaks.max(initial=0))
        name_peak = float(sight.peak[sense.named].max(initial=0))
        unlinked = 1 - clear
        unnamed = 1 - math.sqrt(name_peak)
        is_head = "is" in sense.relations.values()
        of_its_kind = kinship(sight, sense, sight.likeliest)
        rivals = sight.sharp[sight.likeliest] * of_its_kind
        outshone = max(log_share(rivals.max()) - log_share(sight.sharp[sense.named].sum()), 0)
        linked_share = log_share(float(sight.sharp[sense.linked] @ sense.closeness))
        to_views = likeness(sight.views, sense.look)
        unusual = sight.unusual_likeness(sense.own_look)
        looks_like = float(unusual[0] + unusual.max())
        stands_out = (to_views.max() - to_views.mean()) / sense.likeness_spread
        near_word, near_topic, nearest = self._nearness(sight, sense)
        near_own, nearest_own = _nearness_to_own_words(sight, sense)
        fullness = 0 if sight.is_listed else sight.description.fullness
        seen = {place: sense.relations[place] for place in listing[peaks > _GLIMPSED].tolist()}
        # A whole list would have the saw, if this workbench had one; it does not have every dog's ears.
        if sight.is_listed and _is_a_thing_apart(sight, sense):
            seen = {place: relation for place, relation in seen.items() if relation not in ("part", "place")}
        fact = max((sight.peak[place] for place, relation in seen.items() if relation in FACTS), default=0)
        signals = {
            "linked_share": linked_share,
            "linked_lift": log_share(sight.loose[listing].sum()) - log_share(len(listing) / len(sight.peak)),
            "essential": _essential(sight, sense, list(seen)),
            "in_theme": any(theme in sense.relations for theme in sight.description.themes),
            "kind_seen": max((sight.peak[place] for place in seen if seen[place] == "kind"), default=0),
            "linked_on_list": sight.is_listed and not sight.sure.isdisjoint(seen),
            "name_seen": log_share(name_peak) - log_share(0),
            "name_told": not sight.told.isdisjoint(sense.named),
            "near_word": near_word,
            "near_topic": near_topic,
            "near_own": max(near_own - _LOOSELY_NEAR, 0),
            "near_described": near_own * fullness,
            "company": sight.unusual_likeness(sense.company)[0],
            "company_anywhere": sight.average_view @ sense.company,
            "looks_like": looks_like,
            "looks_like_alone": looks_like * unlinked,
            "looks_like_rare": looks_like * unlinked * sight.is_listed * sense.rarity,
            "stands_out": stands_out,
            "looks_described": looks_like * fullness,
            "stands_out_described": stands_out * fullness,
            "behind_best": to_views[0] - sight.best_match,
            "picturable": sense.picturable,
            "distinctive": sense.likeness_spread,
            "abstract": sense.abstractness,
            "in_table": bool(sense.relations),
            "english_unlinked": sense.language == PIVOT and linked_share < _NO_LINK,
            "crowded": sight.crowding,
            "many_uses_off_list": sight.is_listed * math.log1p(len(listing)) * unlinked,
            "thing_off_list": sight.is_listed * is_head * (1 - fact) * unnamed,
            "described": fullness,
            "picturable_described": sense.picturable * fullness,
            "another_on_list": sight.is_listed * outshone,
            "sibling": (sight.peak[sight.likeliest] * of_its_kind).max() * unnamed,
            "outshone": outshone,
            "name_unlinked": is_head * unlinked,
            "plain_picture": sight.best_match,
            "usual_colour": any(seen.get(place) == "colour" for place in sight.description.main),
            "part_told": any(seen.get(place) == "part" for place in sight.description.main),
            "name_crossed_out": name_peak < CLEARLY_SEEN
            and not sight.description.crossed_out.isdisjoint(sense.named),
        }
        return Evidence(
            signals={name: float(value) for name, value in signals.items()},
            link=_clearest_link(sight, sense) if clear > _GLIMPSED else None,
            nearest=nearest_own if near_own >= _PLAINLY_NEAR else nearest,
            window=1 + int(unusual[1:].argmax()),
        )

    def _nearness(self, sight: Sight, sense: Sense) -> tuple[float, float, int | None]:
        places = sight.likeliest
        fields = [self._field(sight.concepts[place]) for place in places]
        to_words = np.array([(field.meanings @ sense.meaning).max() for field in fields])
        to_topics = np.array([field.topic @ sense.meaning for field in fields])
        shares = sight.loose[places] / sight.loose[places].sum()
        merits = zip(to_words + to_topics, to_words, places, strict=True)
        near = [
            (merit, place) for merit, word, place in merits if word > _LOOSELY_NEAR and place in sight.sure
        ]
        return (
            (np.sqrt(sight.peak[places]) * to_words).max(),
            shares @ to_topics,
            max(near)[1] if near else None,
        )

    def _build_field(self, concept: Concept) -> _Field:
        meanings = self._vectors.meanings(list(concept.words(PIVOT)))
        return _Field(meanings, unit(meanings.sum(axis=0)))


def _nearness_to_own_words(sight: Sight, sense: Sense) -> tuple[float, int | None]:
    if not sight.told:
        return 0, None
    near = (likeness(sight.own_meanings, sense.meaning) + likeness(sight.own_looks, sense.look)) / 2
    return float(near.max()), list(sight.description.words)[near.argmax()]


def _with_own_word(sense: Sense, sight: Sight) -> Sense:
    """The word, where the card has it or its translation, and the table has no such thing."""
    own = sight.description.own_words
    place = next((own[text] for text in (sense.text, *sense.in_english) if text in own), None)
    if place is None:
        return sense
    return replace(
        sense,
        relations={place: "is"} | sense.relations,
        linked=np.insert(sense.linked, 0, place),
        closeness=np.insert(sense.closeness, 0, 1),
        named=[place, *sense.named],
    )


def _is_a_thing_apart(sight: Sight, sense: Sense) -> bool:
    """Whether the word names a concept that belongs to some kind of its own, and to no body."""
    kinds = [sight.concepts[place].kinds for place, relation in sense.relations.items() if relation == "is"]
    return any(kinds) and not any("body" in each for each in kinds)


def _clearest_link(sight: Sight, sense: Sense) -> tuple[int, str]:
    listing = sense.linked[: len(sense.relations)]
    # Among equally clear concepts the closer link makes the better reason, and a name the best.
    merit = sight.peak[listing] * (2 + sense.closeness[: len(listing)]) + sight.sharp[listing] / 10
    merit += [relation in NAMING and place in sight.told for place, relation in sense.relations.items()]
    place = int(listing[merit.argmax()])
    return place, sense.relations[place]


def _essential(sight: Sight, sense: Sense, seen: list[int]) -> float:
    for place in sorted(seen, key=lambda place: -sight.peak[place]):
        concept = sight.concepts[place]
        if concept.label or concept.is_essential(sense.text, sense.language):
            return math.sqrt(sight.peak[place])
    return 0


def kinship(sight: Sight, sense: Sense, places: list[int]) -> Vectors:
    """For each of these concepts, from 0 to 1, whether it is of the kind that the word names."""
    kinds = frozenset().union(*(sight.concepts[place].kinds for place in sense.named))
    return np.array([min(len(kinds & sight.concepts[place].kinds), 2) / 2 for place in places])


def log_share(share: float) -> float:
    return math.log(share + _FAINT)
