"""Find the stock words, and play the rule against a player who never looks at the cards.

`python -m evaluation.stock [--fit] [PAIRS.csv...]`. `--fit` rewrites the shipped list, which is due after
any refit or change to the table. The pair files, on built-in cards, show what the rule costs fair words.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from wordfreq import top_n_list

from cards import Card, builtin_deck
from evaluation.made_pairs import COMMON_WORDS
from evaluation.study import read_file
from judge import LocalJudge, Question, Verdict
from judge.language import LANGUAGES, get_language
from judge.language.text import fold
from judge.protocol import SLIP_CODES
from judge.scoring.calibration import as_text
from judge.scoring.concepts import knowledge
from judge.scoring.forms import forms_to_weigh, likely_words
from judge.scoring.scorer import Scorer
from judge.scoring.stock import STOCK_WORDS, Bars, StockWords, stock_words

# Just under an eighth of the deck. At a fifth, a blind player would still meet one task in twenty.
# Text that can mean two or three such words gets fewer for each, and so stays under a fifth in all.
MOST_CARDS = (17, 11, 7)
_SEVERAL = 12
_SAMPLED_CARDS = 18
_CHECKED = 20
_TASKS = 2000
_TABLE_SIZE = 12
_REFUSALS = 3


def passes(probability: float) -> bool:
    """*Unsure* goes by probability, as in solo play."""
    return probability >= 0.5


def wide_words(scorer: Scorer, code: str) -> dict[str, list[float]]:
    """The words that pass on several built-in cards, each with its strengths there, highest first."""
    cards = builtin_deck().cards
    sample = cards[:: len(cards) // _SAMPLED_CARDS]
    common = _common_forms(code)
    listing: dict[int, list[Card]] = defaultdict(list)
    for card in cards:
        for concept in scorer.sight(card).told:
            listing[concept].append(card)

    def is_wide(form: str) -> bool:
        """A quick guess, from the cards that list the word, and for a common word from a few others."""
        linked = {card for concept in knowledge().mentions(form, code).relations for card in listing[concept]}
        if len(linked) >= _SEVERAL and len(_strengths(scorer, form, code, linked)) >= _SEVERAL:
            return True
        return form in common and len(_strengths(scorer, form, code, sample)) > 1

    forms = sorted({*knowledge().vocabulary(code), *common})
    wide = set(filter(is_wide, forms))
    # What else these texts can mean may be too rare to have been tried.
    wide |= {form for text in wide for form in _senses_of(text, code)}.difference(forms)
    return {form: _strengths(scorer, form, code, cards) for form in sorted(wide)}


def _senses_of(text: str, code: str) -> set[str]:
    language = get_language(code)
    words = likely_words(language.read(text), language)
    return {form for word in words for form in forms_to_weigh(word, code)[0]}


def bars_of(scorer: Scorer, code: str, wide: dict[str, list[float]]) -> dict[str, Bars]:
    """The strengths that a word exceeds on just so many cards, with their lists and without."""
    unlisted = [replace(card, things=(), themes=(), details=()) for card in builtin_deck().cards[::2]]
    most = MOST_CARDS[0]
    bars = {}
    for form, strengths in wide.items():
        listed = [round(strengths[n] + 0.005, 2) if len(strengths) > n else None for n in MOST_CARDS]
        if len(strengths) > most:
            blind = sorted((scorer.assess_form(card, form, code).strength for card in unlisted), reverse=True)
            bars[form] = Bars(listed, round(blind[most // 2], 2))
        elif len(strengths) > MOST_CARDS[-1]:
            bars[form] = Bars(listed, None)
    return bars


def _common_forms(code: str) -> set[str]:
    language = get_language(code)
    readings = (language.read(text, exact=True) for text in top_n_list(code, COMMON_WORDS) if text.isalpha())
    words = (word for reading in readings for word in reading.words if not word.general)
    return {form for word in words for forms in forms_to_weigh(word, code) for form in forms}


def _strengths(scorer: Scorer, form: str, code: str, cards: Iterable[Card]) -> list[float]:
    found = (scorer.assess_form(card, form, code) for card in cards)
    return sorted((each.strength for each in found if passes(each.probability)), reverse=True)


def cards_passed(judge: LocalJudge, word: str, code: str, *, stock_words: bool) -> int:
    asked = (Question(card, word, code, stock_words=stock_words) for card in builtin_deck().cards)
    return sum(passes(judge.judge(question).probability) for question in asked)


def best_under_the_rule(judge: LocalJudge, code: str, widest: Sequence[str]) -> list[str]:
    """Text with several senses has a chance for each, so the bot tries it out, also undotted."""
    texts = [t for t in {*widest, *map(fold, widest)} if stock_words().count(_senses_of(t, code), code) > 1]
    counts = {text: cards_passed(judge, text, code, stock_words=False) for text in sorted(texts)}
    return sorted(dict.fromkeys([*widest, *counts]), key=lambda text: -counts.get(text, MOST_CARDS[0]))


def share_of_tasks_met(judge: LocalJudge, code: str, words: Sequence[str], *, stock_words: bool) -> float:
    """The bot knows which words pass most often, and tries its best unused one on a card at random."""
    language = get_language(code)
    chance = random.Random(0)
    letters = [tile for tile in language.alphabet if tile not in language.default_out]
    by_letter = {tile: [word for word in words if language.letter_of(word) == tile] for tile in letters}
    met = 0
    for _ in range(_TASKS):
        letter = chance.choice(letters)
        needed = chance.randint(2, 5)
        table = chance.sample(builtin_deck().cards, _TABLE_SIZE)
        unused = list(by_letter[letter])
        used: list[str] = []
        refusals = 0
        while unused and refusals < _REFUSALS and len(used) < needed:
            card = table.pop()
            verdict = judge.judge(Question(card, unused[0], code, letter, used, stock_words=stock_words))
            if passes(verdict.probability):
                used.append(unused.pop(0))
            elif verdict.code in SLIP_CODES:
                unused.pop(0)
                table.append(card)
            else:
                refusals += 1
        met += len(used) == needed
    return met / _TASKS


def share_accepted(verdicts: Sequence[Verdict]) -> float:
    return sum(verdict.verdict == "accept" for verdict in verdicts) / len(verdicts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, nargs="*")
    parser.add_argument("--fit", action="store_true")
    arguments = parser.parse_args()
    scorer = Scorer(None, print)
    wide = {code: wide_words(scorer, code) for code in LANGUAGES}
    if arguments.fit:
        found = StockWords({code: bars_of(scorer, code, wide[code]) for code in LANGUAGES})
        STOCK_WORDS.write_text(as_text(found), "utf-8")

    print_figures(wide, arguments.pairs)


def print_figures(wide: dict[str, dict[str, list[float]]], files: Sequence[Path]) -> None:
    judge = LocalJudge()
    for allowed in (True, False):
        print(f"With stock_words={allowed}:")
        for code, found in wide.items():
            widest = [form for _, form in sorted((-len(each), form) for form, each in found.items())]
            if not allowed:
                widest = best_under_the_rule(judge, code, widest)
            most = max(cards_passed(judge, word, code, stock_words=allowed) for word in widest[:_CHECKED])
            met = share_of_tasks_met(judge, code, widest, stock_words=allowed)
            print(f"  {code}: a word passes on {most} cards at most; the blind bot meets {met:.1%} of tasks")
        for file in files:
            fair = (pair for pair in read_file(file) if pair.related)
            asked = (Question(p.card, p.cells["word"], p.language, stock_words=allowed) for p in fair)
            print(f"  {file.name}: {share_accepted([*map(judge.judge, asked)]):.1%} of fair words accepted")


if __name__ == "__main__":
    main()
