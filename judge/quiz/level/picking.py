"""Which words a level test asks: a ladder from easy to hard, and for one pupil the word that tells most."""

import random
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from statistics import fmean, pstdev
from typing import NamedTuple

import numpy as np

from judge.quiz import symbols
from judge.quiz.bank import Entry, entries
from judge.quiz.forms import Difficulty
from judge.quiz.level.ability import Belief, Item
from judge.quiz.level.scale import is_worth_asking, item_of, word_of

# In logits. These are the words of about 2 to 6 years, 2½ to 13, and 5 to 18.
_SPANS: dict[Difficulty, tuple[float, float]] = {"easy": (-7, 0), "normal": (-6, 5), "hard": (-1, 7)}
_BEYOND_THE_CLASS = 2.0
# How far from its rung a word may be instead, in logits: for variety, and if the whole class has had it.
_VARIETY = 0.5
_AVOIDANCE = 50.0
# Of words that tell nearly as much, classmates get different ones.
_NEARLY_AS_MUCH = 0.9


class Word(NamedTuple):
    text: str
    entry: Entry
    art: str
    item: Item


def words_to_ask(
    suits: Callable[[Entry], bool], language: str, refined: Mapping[str, tuple[float, float]]
) -> list[Word]:
    """Those that have a picture on this computer."""
    words = _labelled(suits, language, symbols.installed())
    return [word._replace(item=Item(*refined[word.text])) if word.text in refined else word for word in words]


@cache
def _labelled(suits: Callable[[Entry], bool], language: str, with_symbols: bool) -> list[Word]:
    """Each word once. Its sense is the same with and without the symbols, so that answers to it add up."""
    words: dict[str, Word] = {}
    for entry in sorted(entries(), key=lambda entry: (not entry.emoji, entry.ages[language])):
        art = entry.emoji or (entry.symbol if with_symbols else "")
        if art and suits(entry) and is_worth_asking(entry, language):
            text = word_of(entry, language)
            words.setdefault(text, Word(text, entry, art, item_of(entry, language)))
    return list(words.values())


def span_for(difficulty: Difficulty, abilities: Sequence[float]) -> tuple[float, float]:
    """The difficulties that a ladder covers. Unless the teacher chose, it is where the class last stood."""
    if difficulty != "normal" or not abilities:
        return _SPANS[difficulty]
    reach = _BEYOND_THE_CLASS + 1.5 * pstdev(abilities)
    return fmean(abilities) - reach, fmean(abilities) + reach


def ladder(
    words: Sequence[Word], rungs: Iterable[float], had: Sequence[Collection[str]], chance: random.Random
) -> list[Word]:
    """A word near each rung, easiest first, and no picture twice. `had` holds each pupil's earlier words."""
    asked = Counter(word for own in had for word in own)
    costs = {
        word.text: chance.uniform(0, _VARIETY) + _AVOIDANCE * asked[word.text] / max(len(had), 1)
        for word in words
    }
    chosen: list[Word] = []
    for rung in rungs:
        chosen.append(min(words, key=lambda word: abs(word.item.difficulty - rung) + costs[word.text]))
        words = [word for word in words if word.art != chosen[-1].art]
    return sorted(chosen, key=lambda word: word.item.difficulty)


def most_telling(words: Sequence[Word], belief: Belief, had: Collection[str], chance: random.Random) -> Word:
    """A word that the pupil has `had` comes again only when no other would tell half as much."""
    information = belief.information([word.item for word in words])
    fresh = information * [word.text not in had for word in words]
    if fresh.max() >= information.max() / 2:
        information = fresh
    return words[chance.choice(np.flatnonzero(information >= _NEARLY_AS_MUCH * information.max()).tolist())]
