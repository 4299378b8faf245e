"""Choosing a quiz's cards and letters, so that each task can be done and parallel forms are equally hard."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import permutations

from cards import Card, Deck
from game.chance import shuffled
from judge.errors import BadInputError
from judge.language import get_language
from judge.messages import Message
from judge.protocol import Suggestion
from judge.quiz.forms import Difficulty, Form, Recipe, Task, family_of
from judge.referee.local import LocalJudge

_WORDS_WEIGHED = 25
_CANDIDATES_PER_FORM = 3
_CARDS_TRIED = 24
_COST_OF_A_GAP = 3
_EXAMPLES = 2
# A word of this Zipf frequency is half as likely to come to the model pupil's mind as the very commonest.
MIDDLE_ZIPF: dict[Difficulty, float] = {"easy": 4.75, "normal": 4.0, "hard": 3.25}
_STEEPNESS, _BEST_CHANCE = 1.5, 0.6
# Of the model pupil's expected score. Repeats and the limit on stock words cost some, and so does a bad day.
_FULL_MARKS_SHARE = 0.85


def chance_of(zipf: float, middle: float) -> float:
    """That a word comes to mind."""
    return _BEST_CHANCE / (1 + math.exp(_STEEPNESS * (middle - zipf)))


def expected_score(zipfs: Iterable[float], lines: int, difficulty: Difficulty = "normal") -> float:
    """The mean score of a model pupil who thinks of each word by chance, the commoner the likelier."""
    found = [1.0] + [0.0] * lines
    for zipf in zipfs:
        chance = chance_of(zipf, MIDDLE_ZIPF[difficulty])
        for count in reversed(range(lines)):
            found[count + 1] += found[count] * chance
            found[count] *= 1 - chance
    return sum(count * chance for count, chance in enumerate(found))


def compose(
    judge: LocalJudge,
    deck: Deck,
    recipe: Recipe,
    *,
    deck_source: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> list[Form]:
    """Parallel forms have the same letters in the same order, on different cards.

    `deck_source` is how to find the deck again; by default its name.
    """
    dealer = _Dealer(judge, deck, recipe)
    slots: list[Sequence[Task]] = []
    # A small deck may have too few cards that fill every line; then any card with a word will do.
    for least_words in dict.fromkeys((min(recipe.words, 6), min(recipe.words, 2), 1)):
        letters = list(dealer.letters)
        while letters and len(slots) < recipe.tasks:
            letter = letters.pop(0)
            if matched := dealer.deal(letter, least_words):
                slots.append(matched)
                letters.append(letter)
                if progress:
                    progress(len(slots), recipe.tasks)
    if len(slots) < recipe.tasks:
        problem = Message("quiz.error_deck_too_small", deck=deck.name, found=len(slots), wanted=recipe.tasks)
        raise BadInputError(problem, code="deck_too_small")
    expected = sum(task.ease for slot in slots for task in slot) / recipe.variants
    recipe = replace(recipe, full_marks=max(1, round(_FULL_MARKS_SHARE * expected)))
    return family_of(recipe, _balanced(slots), deck_source or deck.name, judge.version)


def deal_parallel(judge: LocalJudge, deck: Deck, recipe: Recipe, earlier: Sequence[Form]) -> list[Task]:
    return _Dealer(judge, deck, recipe, spare=len(earlier) * recipe.tasks).match(earlier, deck)


class _Dealer:
    def __init__(self, judge: LocalJudge, deck: Deck, recipe: Recipe, spare: int = 0) -> None:
        self._judge = judge
        self._recipe = recipe
        language = get_language(recipe.language)
        allowed = recipe.letters or [tile for tile in language.alphabet if tile not in language.default_out]
        self.letters = shuffled(allowed, recipe.seed, "quiz letters")
        # Looking at a new card costs the judge far more than another letter on one that it knows.
        hand = recipe.tasks * recipe.variants + _CARDS_TRIED + spare
        self._hand = shuffled(deck.cards, recipe.seed, "quiz hand")[:hand]
        self._dealt: set[tuple[str, str]] = set()
        self._uses: Counter[str] = Counter()
        self._words: dict[tuple[str, str], list[Suggestion]] = {}

    def deal(self, letter: str, least_words: int) -> list[Task]:
        """One task for each form, as alike in ease as can be found; none if the letter is too hard."""
        recipe, wanted = self._recipe, self._recipe.variants
        cards = shuffled(self._hand, recipe.seed, "quiz cards", len(self._dealt))
        fresh = [card for card in cards if (card.id, letter) not in self._dealt]
        candidates: list[Task] = []
        for card in sorted(fresh, key=lambda card: self._uses[card.id])[:_CARDS_TRIED]:
            enough = len(candidates) >= wanted and self._uses[card.id] > self._uses[candidates[-1].card]
            if enough or len(candidates) == wanted * _CANDIDATES_PER_FORM:
                break
            if len(self._suggested(card, letter)) >= least_words:
                candidates.append(self._task(card, letter))
        candidates.sort(key=lambda task: -task.ease)
        groups = [candidates[start : start + wanted] for start in range(len(candidates) - wanted + 1)]
        matched = max(groups, key=_merit, default=[])
        self._dealt.update((task.card, letter) for task in matched)
        self._uses.update(task.card for task in matched)
        return matched

    def match(self, earlier: Sequence[Form], deck: Deck) -> list[Task]:
        """For each task of the first form, another card with its letter, keeping the totals level."""
        for task in (task for form in earlier for task in form.tasks):
            self._dealt.add((task.card, task.letter))
            self._uses[task.card] += 1
        tasks: list[Task] = []
        owed = 0.0
        for card, old in zip(earlier[0].cards(deck), earlier[0].tasks, strict=True):
            owed += self._task(card, old.letter).ease
            fresh = [each for each in self._hand if (each.id, old.letter) not in self._dealt]
            tried = sorted(fresh, key=lambda each: self._uses[each.id])[:_CARDS_TRIED]
            candidates = [task for each in tried if (task := self._task(each, old.letter)).ease]
            if not candidates:
                problem = Message("quiz.error_no_parallel", deck=deck.name, letter=old.letter)
                raise BadInputError(problem, code="deck_too_small")
            best = min(candidates, key=lambda task: (self._uses[task.card], abs(task.ease - owed)))
            owed -= best.ease
            tasks.append(best)
            self._dealt.add((best.card, best.letter))
            self._uses[best.card] += 1
        return tasks

    def _task(self, card: Card, letter: str) -> Task:
        words = self._suggested(card, letter)
        ease = expected_score((word.zipf for word in words), self._recipe.words, self._recipe.difficulty)
        examples = tuple(word.word for word in words[:_EXAMPLES])
        return Task(card.id, card.fingerprint, letter, round(ease, 3), dict(card.title), examples=examples)

    def _suggested(self, card: Card, letter: str) -> list[Suggestion]:
        if (card.id, letter) not in self._words:
            recipe = self._recipe
            self._words[card.id, letter] = self._judge.suggest(
                card, recipe.language, letter=letter, limit=_WORDS_WEIGHED, strictness=recipe.strictness
            )
        return self._words[card.id, letter]


def _merit(group: Sequence[Task]) -> float:
    """Matched tasks should be alike above all, and then such as a child can do."""
    return group[-1].ease - _COST_OF_A_GAP * (group[0].ease - group[-1].ease)


def _balanced(slots: Sequence[Sequence[Task]]) -> list[tuple[Task, ...]]:
    """Share out each slot's tasks so that the forms' totals stay level, the most uneven slot first."""
    totals = [0.0] * len(slots[0])
    shared: dict[int, Sequence[Task]] = {}

    def after(tasks: Sequence[Task]) -> list[float]:
        return [total + task.ease for total, task in zip(totals, tasks, strict=True)]

    for place in sorted(range(len(slots)), key=lambda place: slots[place][-1].ease - slots[place][0].ease):
        shared[place] = min(permutations(slots[place]), key=lambda tasks: sum(x * x for x in after(tasks)))
        totals = after(shared[place])
    return list(zip(*(shared[place] for place in range(len(slots))), strict=True))
