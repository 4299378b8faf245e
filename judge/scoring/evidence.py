"""The signals that a word fits a picture, as numbers for the calibrated model."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from embeddings.encoder import Vectors, unit
from judge.scoring.concepts import NAMING, Concept, knowledge
from judge.scoring.sense import Sense
from judge.scoring.sight import CLEARLY_SEEN, Sight
from judge.scoring.vectors import VectorSource

# Signals by the kind of evidence that they are; a reason names the kind that counted most.
KINDS = {
    "link": (
        *("link_loose", "link_sharp", "link_peak", "link_standing"),
        *("name_peak", "with_loose", "translated", "link_clear"),
    ),
    "near": (
        *("meaning_near", "meaning_near_peak", "look_near", "look_near_peak"),
        *("meaning_name", "meaning_name_peak", "look_name", "look_name_peak"),
        *("meaning_theme", "meaning_theme_peak", "look_theme", "look_theme_peak"),
        *("two_steps", "company_whole", "company_best", "company_mean"),
    ),
    "look": tuple(
        f"look_{view}{how}" for how in ("", "_standard", "_english") for view in ("whole", "best", "mean")
    ),
    "word": ("is_english", "is_listed", "is_name", "is_head", "links", "picturable", "everyday"),
    "context": ("name_standing", "sibling", "sureness", "spread", "things", "clear_things"),
    "unmet": ("links_unmet", "everyday_unmet", "name_unmet"),
}
SIGNALS = tuple(name for names in KINDS.values() for name in names)
_COMPARED = 12
_EVERYDAY_FROM = 4.0
_FAR_BEHIND = -6.0


@dataclass(frozen=True)
class Evidence:
    signals: Vectors
    link: tuple[int, str] | None
    """The place in the sight of the clearest concept that lists the word, and the relation."""
    near: tuple[int, str, float]
    """A concept's place, its English word that is closest in meaning, and how close."""


@dataclass(frozen=True)
class _Field:
    """A concept's words as vectors. The first row is its name; the last is their mean, its theme."""

    words: list[str]
    meanings: Vectors
    looks: Vectors
    neighbours: frozenset[str]


class EvidenceFinder:
    def __init__(self, vectors: VectorSource) -> None:
        self._vectors = vectors
        self._field = lru_cache(maxsize=512)(self._build_field)
        self._names = lru_cache(maxsize=4096)(_names_linked_to)

    def find(self, sight: Sight, sense: Sense) -> Evidence:
        relations = ["is" if c.label == sense.text else sense.relations.get(c.index) for c in sight.concepts]
        linked = np.array([relation is not None for relation in relations])
        naming = np.array([relation in NAMING for relation in relations])
        translated = np.maximum(linked, [sense.translated.get(c.index, 0) for c in sight.concepts])
        signals = {
            "link_loose": _log(sight.loose @ linked),
            "link_sharp": _log(sight.sharp @ linked),
            "link_peak": math.sqrt((sight.peak * linked).max()),
            "name_peak": math.sqrt((sight.peak * naming).max()),
            "with_loose": _log(sight.loose @ np.array([relation == "with" for relation in relations])),
            "translated": _log(sight.loose @ translated),
            "link_standing": sight.standing[list(sense.relations)].max(initial=_FAR_BEHIND),
            "is_english": sense.language == "en",
            "is_listed": bool(sense.relations),
            "picturable": sense.picturable,
            "everyday": max(sense.zipf - _EVERYDAY_FROM, 0),
            "links": math.log1p(len(sense.relations)),
            "is_name": bool(sense.named),
            "is_head": "is" in sense.relations.values(),
            "name_standing": sight.standing[sense.named].max(initial=_FAR_BEHIND),
            "sibling": 0.0 if linked[:_COMPARED] @ (sight.peak[:_COMPARED] > 0.3) else _sibling(sight, sense),
            "sureness": sight.sharp.max(),
            "spread": -sight.loose @ np.log(sight.loose + 1e-9),
            # Any word has more chances in a crowded picture.
            "things": _log(sight.peak.sum()),
            "clear_things": math.log1p(np.count_nonzero(sight.peak > CLEARLY_SEEN)),
        }
        # A word with many uses is suspect only while none of them is plainly in the picture.
        clear = signals["link_clear"] = float((sight.peak * linked).max())
        signals["links_unmet"] = signals["links"] * (1 - clear)
        signals["everyday_unmet"] = signals["everyday"] * (1 - clear)
        signals["name_unmet"] = signals["is_head"] * (1 - clear)
        for name, vector in (("look", sense.look), ("company", sense.company)):
            row = (sight.views @ vector).tolist()
            signals |= {
                f"{name}_whole": row[0],
                f"{name}_best": max(row),
                f"{name}_mean": sum(row) / len(row),
            }
        for name in ("look_whole", "look_best", "look_mean"):
            signals[f"{name}_standard"] = signals[name] / sense.likeness_spread
            signals[f"{name}_english"] = signals[name] * signals["is_english"]
        near = self._add_nearness(sight, sense, signals)
        place = int(np.argmax(sight.peak * linked * (1 + 0.2 * naming)))
        link = (place, relation) if (relation := relations[place]) else None
        return Evidence(np.array([signals[name] for name in SIGNALS], np.float32), link, near)

    def _add_nearness(self, sight: Sight, sense: Sense, signals: dict[str, float]) -> tuple[int, str, float]:
        fields = [self._field(concept) for concept in sight.concepts[:_COMPARED]]
        shares = sight.loose[:_COMPARED] / sight.loose[:_COMPARED].sum()
        clearness = np.sqrt(sight.peak[:_COMPARED])
        by_meaning = [field.meanings @ sense.meaning for field in fields]
        by_look = [field.looks @ sense.look for field in fields]
        closeness = {
            "meaning_near": np.array([row[:-1].max() for row in by_meaning]),
            "look_near": np.array([row[:-1].max() for row in by_look]),
            "meaning_name": np.array([row[0] for row in by_meaning]),
            "look_name": np.array([row[0] for row in by_look]),
            "meaning_theme": np.array([row[-1] for row in by_meaning]),
            "look_theme": np.array([row[-1] for row in by_look]),
        }
        for name, row in closeness.items():
            signals[name], signals[f"{name}_peak"] = shares @ row, (clearness * row).max()
        # A frog lists the pond, and the pond lists the reed.
        names = self._names(sense.text, sense.language)
        signals["two_steps"] = shares @ np.array([min(len(names & field.neighbours), 2) for field in fields])
        place = int(np.argmax(clearness * closeness["meaning_near"]))
        row = by_meaning[place][:-1]
        return place, fields[place].words[int(row.argmax())], float(row.max())

    def _build_field(self, concept: Concept) -> _Field:
        words = list(concept.words("en"))
        meanings, looks = self._vectors.meanings(words), self._vectors.looks(words, "en")
        meanings, looks = (np.vstack([rows, unit(rows.sum(axis=0))]) for rows in (meanings, looks))
        return _Field(words, meanings, looks, frozenset(words))


def _names_linked_to(text: str, language: str) -> frozenset[str]:
    concepts = knowledge().concepts
    return frozenset(concepts[index].name("en") for index in knowledge().mentions(text, language).relations)


def _sibling(sight: Sight, sense: Sense) -> float:
    """How clearly the picture shows another thing of the kind that the word names: a dog, for `cat`."""
    kinds = frozenset().union(*(knowledge().concepts[index].kinds for index in sense.named))
    shared = [min(len(kinds & concept.kinds), 2) / 2 for concept in sight.concepts[:_COMPARED]]
    return float((sight.peak[:_COMPARED] * shared).max())


def _log(share: float) -> float:
    return math.log(share + 0.002)
