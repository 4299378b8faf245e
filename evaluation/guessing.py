"""A player who never looks at the cards."""

import random
from collections.abc import Sequence
from dataclasses import replace

from wordfreq import top_n_list

from cards import builtin_deck
from judge import Judge, Question
from judge.evaluation.pairs import Pair
from judge.language import LANGUAGES, get_language
from judge.protocol import SLIP_CODES

COMMON_WORDS = 3000
_TABLE_SIZE, _REFUSALS, _MOST_TRIES = 12, 3, 60


def guessed_pairs(pictures: Sequence[Pair]) -> list[Pair]:
    """Common words put to pictures at random, presumed unrelated. People's keywords are never this vague."""
    chance, pairs = random.Random(1), []
    for code in LANGUAGES:
        for text in top_n_list(code, COMMON_WORDS)[::4]:
            words = get_language(code).read(text, exact=True).words if text.isalpha() else ()
            if words and not words[0].general:
                pairs.append(replace(chance.choice(pictures), word=words[0], language=code, related=False))
    return pairs


def share_of_tasks_guessed(judge: Judge, code: str, tasks: int) -> float:
    """Common words with the right letter, at random cards. *Unsure* goes by probability, as in solo play."""
    language, chance = get_language(code), random.Random(0)
    by_letter: dict[str | None, list[str]] = {}
    for word in top_n_list(code, COMMON_WORDS):
        if word.isalpha():
            by_letter.setdefault(language.letter_of(word), []).append(word)
    letters = [tile for tile in language.alphabet if tile in by_letter and tile not in language.default_out]
    completed = 0
    for _ in range(tasks):
        letter, needed = chance.choice(letters), chance.randint(2, 5)
        table = chance.sample(builtin_deck().cards, _TABLE_SIZE)
        used: list[str] = []
        refusals = 0
        for _ in range(_MOST_TRIES):
            card = chance.choice(table)
            verdict = judge.judge(Question(card, chance.choice(by_letter[letter]), code, letter, tuple(used)))
            if verdict.verdict == "accept" or (verdict.verdict == "unsure" and verdict.probability >= 0.5):
                used.append(verdict.word)
                table.remove(card)
            elif verdict.code not in SLIP_CODES:
                refusals += 1
            if refusals == _REFUSALS or len(used) == needed:
                break
        completed += len(used) == needed
    return completed / tasks
