"""Find the stock words, and play the rule against a player who never looks at the cards.

`python -m evaluation.stock [--fit] [PAIRS.csv...]`. `--fit` rewrites the shipped list, which is due after
any refit or change to the table. The pair files, on built-in cards, show how many fair words are stock words.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from wordfreq import top_n_list

from cards import Card, builtin_deck
from evaluation.made_pairs import COMMON_WORDS
from evaluation.study import read_file
from judge import LocalJudge, Question
from judge.language import LANGUAGES, get_language
from judge.language.text import fold
from judge.scoring.calibration import as_text
from judge.scoring.concepts import knowledge
from judge.scoring.forms import forms_to_weigh, likely_words
from judge.scoring.scorer import Scorer
from judge.scoring.stock import STOCK_WORDS, Bars, StockWords, stock_words

# Under a tenth of the deck. Text that can mean two or three such words gets fewer for each.
MOST_CARDS = (13, 6, 4)
_FEWEST_MARKED = 4
_SEVERAL = 12
_SAMPLED_CARDS = 18
_WORDS_A_LETTER = 10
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
    # What else these texts can mean, also without diacritics, may be too rare to have been tried.
    wide |= {form for text in {*wide, *map(fold, wide)} for form in _senses_of(text, code)}.difference(forms)
    return {form: _strengths(scorer, form, code, cards) for form in sorted(wide)}


def _senses_of(text: str, code: str) -> set[str]:
    language = get_language(code)
    words = likely_words(language.read(text), language)
    return {form for word in words for form in forms_to_weigh(word, code)[0]}


def bars_of(scorer: Scorer, code: str, wide: dict[str, list[float]]) -> dict[str, Bars]:
    """The strengths that a word exceeds on just so many cards, with their lists and without."""
    cards = builtin_deck().cards
    unlisted = [replace(card, things=(), labels={}, themes={}, details={}) for card in cards[::2]]
    bars = {}
    for form, strengths in wide.items():
        # A second stock word costs no try, so a bot could offer it to card after card until it marks one out.
        # The fewer cards refuse a word, the fewer it marks out, and so the bot's odds stay the same.
        refusing = min((len(cards) - len(strengths)) / (len(cards) - MOST_CARDS[0]), 1)
        marked = [max(round(most * refusing), _FEWEST_MARKED) for most in MOST_CARDS]
        listed = [round(strengths[n] + 0.005, 2) if len(strengths) > n else None for n in marked]
        if len(strengths) > MOST_CARDS[0]:
            blind = sorted((scorer.assess_form(card, form, code).strength for card in unlisted), reverse=True)
            bars[form] = Bars(listed, round(blind[marked[0] // 2], 2))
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


@dataclass(frozen=True)
class Tried:
    """How a text fares on the whole deck."""

    text: str
    lemma: str
    passing: frozenset[str]
    as_stock: frozenset[str]

    def odds(self, stock_is_spent: bool) -> float:
        """Of a success before a refusal."""
        slips = len(self.as_stock) * stock_is_spent
        return (len(self.passing) - slips) / (len(builtin_deck().cards) - slips)


def try_out(judge: LocalJudge, text: str, code: str) -> Tried:
    verdicts = [judge.judge(Question(card, text, code)) for card in builtin_deck().cards]
    passing = [verdict for verdict in verdicts if passes(verdict.probability)]
    as_stock = frozenset(verdict.card for verdict in passing if verdict.stock)
    return Tried(text, verdicts[0].lemma, frozenset(verdict.card for verdict in passing), as_stock)


def repertoire(judge: LocalJudge, code: str, wide: dict[str, list[float]]) -> dict[str, list[Tried]]:
    """For each letter, its widest words, and those that have a chance for each of several senses."""
    language = get_language(code)
    widest = sorted(wide, key=lambda form: (-len(wide[form]), form))
    texts = dict.fromkeys([*widest, *map(fold, widest)])
    ambiguous = [text for text in texts if stock_words().count(_senses_of(text, code), code) > 1]

    def first(words: list[str], tile: str) -> list[str]:
        return [word for word in words if language.letter_of(word) == tile][:_WORDS_A_LETTER]

    return {
        tile: [
            try_out(judge, text, code) for text in dict.fromkeys(first(widest, tile) + first(ambiguous, tile))
        ]
        for tile in language.alphabet
        if tile not in language.default_out
    }


def share_of_tasks_met(words: dict[str, list[Tried]], *, is_limited: bool) -> float:
    """The bot knows each word's odds, and tries its best on a card at random; after a slip, on another."""
    chance = random.Random(0)
    ids = [card.id for card in builtin_deck().cards]
    met = 0
    for _ in range(_TASKS):
        known = words[chance.choice(list(words))]
        needed = chance.randint(2, 5)
        table = chance.sample(ids, _TABLE_SIZE)
        untried = [(word, card) for word in known for card in table]
        is_spent = False
        refusals = 0
        while untried and needed and refusals < _REFUSALS:
            word, card = max(untried, key=lambda pair: pair[0].odds(is_spent))
            untried.remove((word, card))
            if card not in word.passing:
                refusals += 1
            elif not (is_spent and card in word.as_stock):
                needed -= 1
                is_spent = is_limited and (is_spent or card in word.as_stock)
                untried = [pair for pair in untried if pair[0].lemma != word.lemma and pair[1] != card]
        met += not needed
    return met / _TASKS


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
    for code, found in wide.items():
        words = repertoire(judge, code, found)
        limited, unlimited = (share_of_tasks_met(words, is_limited=each) for each in (True, False))
        print(f"{code}: the blind bot meets {limited:.1%} of tasks, and {unlimited:.1%} with no limit")
    for file in files:
        fair = [pair for pair in read_file(file) if pair.related]
        verdicts = [judge.judge(Question(pair.card, pair.cells["word"], pair.language)) for pair in fair]
        stock = sum(verdict.stock for verdict in verdicts) / len(fair)
        print(f"{file.name}: {stock:.1%} of fair words are stock words")
        if verbs := [pair for pair in fair if pair.cells.get("kind") == "verb"]:
            asked = (
                Question(card, p.cells["word"], p.language) for p in verbs for card in builtin_deck().cards
            )
            accepted = sum(judge.judge(question).verdict == "accept" for question in asked)
            print(f"  a verb is accepted on {accepted / len(verbs):.1f} cards on average")


if __name__ == "__main__":
    main()
