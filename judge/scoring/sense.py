"""What the judge knows of one word. It depends on no picture."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from embeddings.encoder import Vectors, unit
from judge.language import get_language
from judge.language.derivation import is_verb
from judge.scoring.concepts import NAMING, PIVOT, RELATIONS, knowledge
from judge.scoring.vectors import VectorSource, likeness

TRANSLATIONS_USED = 3
_NEAREST_ENGLISH = 3
_EVERYDAY_ZIPF = 4.5
_KNOWN_ZIPF = 1.5
_PEERS = 1000
_LIKE_PEERS_WIN = 7
# How surely a word fits a picture of a concept that lists it so.
_CLOSENESS = (
    dict.fromkeys(RELATIONS, 0.5)
    | dict.fromkeys((*NAMING, "kind"), 1.0)
    | dict.fromkeys(("phrase", "famous", "term"), 0.8)
    | {"part": 0.6, "action": 0.45, "place": 0.45, "trait": 0.3, "colour": 0.3}
)
_THROUGH_A_TRANSLATION = 0.3


@dataclass(frozen=True)
class Sense:
    text: str
    language: str
    in_english: tuple[str, ...]
    """Its translations, if it is no English word and the table has any."""
    relations: dict[int, str]
    """The concepts that list the word, and how."""
    linked: NDArray[np.intp]
    """Those concepts, and after them the ones that list only a translation of it."""
    closeness: Vectors
    """How close each of those links is, from 0 to 1."""
    named: list[int]
    """The concepts that it is a name for."""
    look: Vectors
    own_look: Vectors
    """Its look, less that of words like it: what sets `lonely` apart from other moods."""
    meaning: Vectors
    company: Vectors
    """The look of the concepts that list it."""
    picturable: float
    """How much it looks like any concept at all; vague words are a little like everything."""
    likeness_spread: float
    """How much its likeness differs from concept to concept: the scale of its likeness to a picture."""
    abstractness: float
    """How much it looks like words in general, most of which name no thing."""
    rarity: float
    """From 0 for an everyday word to 2."""
    understanding: float
    """1 for a known word. For another, how far the two models agree on what it means."""


def spoken_as(text: str, language: str) -> tuple[tuple[str, ...], str]:
    """The words whose vectors stand for `text`. Both models know English best, so translate if we can."""
    if language != PIVOT:
        found = knowledge().mentions(text, language).translations
        # A diminutive or adjective with no English twin stands for the thing that it is made from.
        if found := found or tuple(concept.name(PIVOT) for concept in knowledge().named(text, language)):
            return found[:TRANSLATIONS_USED], PIVOT
    return (text,), language


def _relations_in_english(text: str, language: str) -> dict[int, str]:
    """A word that only the glossary has takes its translation's links. A verb names nothing: no `train`."""
    for translation in knowledge().translations(text, language, PIVOT)[:2]:
        if relations := knowledge().mentions(translation, PIVOT).relations:
            if is_verb(text, language):
                return {index: relation for index, relation in relations.items() if relation == "action"}
            return relations
    return {}


def blended(stand_ins: Vectors) -> Vectors:
    """One vector for a word's stand-ins, of which the first counts most."""
    weights = 1 / np.arange(1, len(stand_ins) + 1, dtype=np.float32)
    return unit(weights @ stand_ins)


class Senses:
    def __init__(self, vectors: VectorSource) -> None:
        self._vectors = vectors
        self.of = lru_cache(maxsize=4096)(self._sense)

    def learn(self, words: Iterable[tuple[str, str]]) -> None:
        """Encode the new ones among many words together, which is quicker than one by one."""
        wanted: dict[str, set[str]] = {}
        for text, language in set(words):
            stand_ins, code = spoken_as(text, language)
            wanted.setdefault(code, set()).update(stand_ins)
        for code, texts in wanted.items():
            self._vectors.looks(sorted(texts), code)
            self._vectors.meanings(sorted(texts))

    def vectors_of(self, words: Sequence[tuple[str, str]]) -> tuple[Vectors, Vectors]:
        """The meanings and the looks of these words, each with its language."""
        self.learn(words)
        spoken = [spoken_as(text, language) for text, language in words]
        meanings = [blended(self._vectors.meanings(stand_ins)) for stand_ins, _ in spoken]
        looks = [blended(self._vectors.looks(stand_ins, code)) for stand_ins, code in spoken]
        return np.array(meanings, np.float32), np.array(looks, np.float32)

    def _sense(self, text: str, language: str) -> Sense:
        mentions = knowledge().mentions(text, language)
        stand_ins, code = spoken_as(text, language)
        look = blended(self._vectors.looks(stand_ins, code))
        meaning = blended(self._vectors.meanings(stand_ins))
        # The models know any word that is often written in English, such as `adagio` or `Haydn`.
        is_known = knowledge().knows(text, language) or get_language(PIVOT).zipf(text) >= _KNOWN_ZIPF
        understanding = 1.0
        if not is_known or code != PIVOT:
            their_look = self._look_of_nearest(meaning)
            if not is_known:
                understanding = float(look @ their_look)
            if code != PIVOT:
                look = unit(look + their_look)
        relations = mentions.relations or _relations_in_english(text, language)
        closeness = {index: _CLOSENESS[relation] for index, relation in relations.items()}
        for index, weight in mentions.translated.items():
            closeness.setdefault(index, _THROUGH_A_TRANSLATION * weight)
        to_concepts = self._vectors.likeness_to_concepts(look)
        weights = np.exp(_LIKE_PEERS_WIN * likeness(self._peers, look))
        peers = likeness(self._peers.T, weights / weights.sum())
        return Sense(
            text=text,
            language=language,
            in_english=mentions.translations[:2],
            relations=relations,
            linked=np.array(list(closeness), np.intp),
            closeness=np.array(list(closeness.values()), np.float32),
            named=[index for index, relation in relations.items() if relation in NAMING],
            look=look,
            own_look=unit(look - peers),
            meaning=meaning,
            company=self._vectors.company(list(relations)),
            picturable=float(to_concepts.max()),
            likeness_spread=float(to_concepts.std()),
            abstractness=float(look @ self._usual_word),
            rarity=min(max(_EVERYDAY_ZIPF - get_language(language).zipf(text), 0), 2),
            understanding=understanding,
        )

    def _look_of_nearest(self, meaning: Vectors) -> Vectors:
        """How the English words look that are nearest in meaning."""
        words, meanings = self._english
        nearest = [words[row] for row in np.argsort(-likeness(meanings, meaning))[:_NEAREST_ENGLISH]]
        return unit(self._vectors.looks(nearest, PIVOT).sum(axis=0))

    @cached_property
    def _peers(self) -> Vectors:
        words = knowledge().vocabulary(PIVOT)
        return self._vectors.looks(words[:: len(words) // _PEERS], PIVOT)

    @cached_property
    def _usual_word(self) -> Vectors:
        """Looks are measured from the usual name of a thing, so this points away from things."""
        return unit(self._peers.mean(axis=0))

    @cached_property
    def _english(self) -> tuple[list[str], Vectors]:
        words = knowledge().vocabulary(PIVOT)
        return words, self._vectors.meanings(words)
