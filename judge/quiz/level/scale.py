"""The one scale: how many of the bank's words a pupil of some ability knows, and which come next.

It counts every word of the bank at its labelled difficulty, pictured or not. So it is the same with and
without the Mulberry symbols, and no school's answers move it.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache, partial

import numpy as np
from rapidfuzz.distance import Indel

from judge.language import get_language
from judge.language.text import letters
from judge.quiz.bank import Entry, entries
from judge.quiz.level.ability import Item, chance_to_know
from judge.quiz.scores import Scale

NEXT_WORDS = 12
CEFR_SHOWN = ("A1", "A2", "B1")
# The language that pupils learn as a foreign one. The bank gives its words a CEFR level.
_FOREIGN = "en"
# A teacher may choose these for a unit, but no test puts them or their pictures before a child.
NOT_FOR_CHILDREN = frozenset(
    {
        *("beer/pivo", "wine/víno", "smoke/fajčiť", "kiss/pobozkať", "underwear/spodná bielizeň"),
        *("bomb/bomba", "dynamite/dynamit", "weapon/zbraň", "dagger/dýka", "kill/zabiť"),
        *("coffin/rakva", "gravestone/náhrobok", "urn/urna", "die/zomrieť", "dead/mŕtvy", "death/smrť"),
        *("fat/tučný", "stupid/hlúpy", "ugly/škaredý"),
    }
)
_ALIKE_FROM = 0.8
_ONE_SOUND = str.maketrans("cqywz", "kkivs")


def word_of(entry: Entry, language: str) -> str:
    return entry.written[language]


@cache
def is_worth_asking(entry: Entry, language: str) -> bool:
    """A learner understands `saxophone` from `saxofón`, so it would show nothing and inflate the level."""
    if entry.id in NOT_FOR_CHILDREN:
        return False
    if language != _FOREIGN:
        return True
    word = _roughly(entry.answers[language][0])
    translations = map(_roughly, entry.answers[get_language(language).translated_into])
    return all(Indel.normalized_similarity(word, each) < _ALIKE_FROM for each in translations)


def item_of(entry: Entry, language: str) -> Item:
    return Item.learnt_at(entry.ages[language])


def scale_of(kind: str, language: str) -> Scale:
    return Scale(f"{kind}/1/{language}", "words", len(entries()), partial(words_known, language))


def words_known(language: str, ability: float) -> float:
    return float(chance_to_know(_items(language), ability).sum())


def cefr_shares(language: str, ability: float) -> dict[str, float]:
    """The share that is known of each level's words; nothing for a language without such levels."""
    if language != _FOREIGN:
        return {}
    chances = chance_to_know(_items(language), ability)[:, 0]
    levels = np.array([entry.cefr for entry in entries()])
    return {level: float(chances[levels == level].mean()) for level in CEFR_SHOWN}


def next_words(language: str, pupils: Sequence[tuple[float, Mapping[tuple[str, str], float]]]) -> list[Entry]:
    """The easiest words that at most half of the pupils know.

    Each pupil is an ability and how right each answer was, by word and picture. An answer decides its word.
    """
    knows = chance_to_know(_items(language), np.array([ability for ability, _ in pupils]))
    words = [(word_of(entry, language), entry.emoji or entry.symbol) for entry in entries()]
    for pupil, (_, answers) in enumerate(pupils):
        knows[:, pupil] = [
            answers.get(word, chance) for word, chance in zip(words, knows[:, pupil], strict=True)
        ]
    unknown = [entry for entry, share in zip(entries(), knows.mean(axis=1), strict=True) if share <= 0.5]
    unknown.sort(key=lambda entry: (entry.ages[language], entry.cefr, not entry.nameable))
    by_word: dict[str, Entry] = {}
    for entry in unknown:
        if is_worth_asking(entry, language):
            by_word.setdefault(word_of(entry, language), entry)
    return list(by_word.values())[:NEXT_WORDS]


def _roughly(word: str) -> str:
    """Without what the spelling of a loan word changes."""
    spelt = re.sub("(?<=[st])h", "", letters(word).replace("ph", "f")).translate(_ONE_SOUND)
    return re.sub(r"(.)\1", r"\1", spelt)


@cache
def _items(language: str) -> list[Item]:
    return [item_of(entry, language) for entry in entries()]
