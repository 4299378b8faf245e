"""What a card says of itself: its things, details and themes, and what its maker has crossed out."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from cards import Card
from cards.deck import WordsByLanguage
from judge.language import LANGUAGES, get_language
from judge.scoring.concepts import PIVOT, Concept, knowledge

# A few themes are a hint. A card with a dozen has been described in full.
_FEW_THEMES = 3
_MANY_THEMES = 12

_Written = tuple[str, str]


@dataclass(frozen=True)
class Description:
    """Every number is a place in `concepts`."""

    concepts: list[Concept]
    """The table's concepts, then the card's words that it lacks."""
    main: list[int]
    details: list[int]
    themes: list[int]
    crossed_out: frozenset[int]
    words: dict[int, _Written]
    """The word and language in which each of the first three was written."""
    own_words: dict[str, int]
    """The card's words that the table has no concept for."""

    @property
    def fullness(self) -> float:
        """From 0 to 1: how much it tells that a word is far from all of the card's own."""
        return min(max(len(self.themes) - _FEW_THEMES, 0) / (_MANY_THEMES - _FEW_THEMES), 1)


def concept_named(word: str, language: str) -> Concept | None:
    """The concept that one of a card's things or details stands for."""
    return next(iter(_concepts_named(word, language)), None)


def description_of(card: Card) -> Description:
    concepts = list(knowledge().concepts)
    own_words: dict[str, int] = {}

    def place_of(word: str, language: str, is_theme: bool) -> int:
        concept = concept_named(word, language)
        # `love` is among a heart's names, but a card about love need not show one.
        if concept and (not is_theme or _heads(concept, word, language)):
            return concept.index
        lemma = get_language(language).lemma(word)
        if lemma not in own_words:
            own_words[lemma] = len(concepts)
            concepts.append(Concept.of_label(len(concepts), lemma))
        return own_words[lemma]

    things = {place_of(*each, False): each for each in _written({PIVOT: card.things}, card.labels)}
    details = {place_of(*each, False): each for each in _written(card.details)}
    themes = {place_of(*each, True): each for each in _written(card.themes)}
    words = themes | details | things
    # Who has said nothing of the picture may refuse a word only because it is too easy.
    crossed_out = _crossed_out(_written(card.refuse) if words else [], words)

    def kept(places: Iterable[int]) -> list[int]:
        return [place for place in dict.fromkeys(places) if place not in crossed_out]

    main = kept(things)
    return Description(
        concepts=concepts,
        main=main,
        details=kept(place for place in details if place not in main),
        themes=kept(themes),
        crossed_out=crossed_out,
        words={place: words[place] for place in kept(words)},
        own_words=own_words,
    )


def _written(*lists: WordsByLanguage) -> list[_Written]:
    return [(word.lower(), code) for words in lists for code, listed in words.items() for word in listed]


def _concepts_named(word: str, language: str) -> list[Concept]:
    table = knowledge()
    return table.named(word, language) or table.named(get_language(language).lemma(word), language)


def _heads(concept: Concept, word: str, language: str) -> bool:
    relations = concept.words(language)
    return relations.get(word) == "is" or relations.get(get_language(language).lemma(word)) == "is"


def _crossed_out(refused: list[_Written], listed: dict[int, _Written]) -> frozenset[int]:
    """The things that are refused by name. Refusing `puppy` leaves a dog that the card lists as `dog`."""
    places = set()
    for word, code in refused:
        for concept in _concepts_named(word, code):
            if concept.index not in listed or _heads(concept, word, code):
                # A dachshund is a dog too.
                listing = knowledge().mentions(concept.name(PIVOT), PIVOT).relations
                kinds_of_it = {place for place, relation in listing.items() if relation in ("name", "kind")}
                places |= {concept.index, *kinds_of_it.difference(listed)}
        lemma = get_language(code).lemma(word)
        names = {(word, code), (lemma, code)}
        names |= {
            (name, into) for into in LANGUAGES for name in knowledge().translations(lemma, code, into)[:1]
        }
        places |= {place for place, written in listed.items() if written in names}
    return frozenset(places)
