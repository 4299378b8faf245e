"""The level test: words of the bank, which place a pupil on one scale whichever of them were asked.

A form is a ladder of words from easy to hard, which is what is printed. On a phone the ladder is only a
reserve for a lost connection: each answer adds the word that will tell most about this pupil.
"""

from __future__ import annotations

import math
import random
from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from cards import Card
from game.chance import shuffled
from judge.decks import DEFAULT_DECK
from judge.errors import BadInputError, WordJudgeError
from judge.language import get_language
from judge.language.text import tidy
from judge.messages import Message, message
from judge.protocol import Judge
from judge.quiz.art import art_card
from judge.quiz.bank import Entry
from judge.quiz.findings import Asked, Finding, Progress, state_of
from judge.quiz.forms import Form, Recipe, Task, family_of
from judge.quiz.kinds.kind import Materials, ResultsOfKind
from judge.quiz.kinds.names import Name
from judge.quiz.kinds.naming import Naming, naming_task
from judge.quiz.level.ability import Belief, Item, Response, refined
from judge.quiz.level.choices import LETTERS, card_of_four, wrong_pictures
from judge.quiz.level.picking import Word, ladder, most_telling, span_for, words_to_ask
from judge.quiz.level.scale import cefr_shares, next_words, scale_of
from judge.quiz.papers import Paper
from judge.quiz.pictures import StandIn
from judge.quiz.placing import Marker
from judge.quiz.scores import Score

if TYPE_CHECKING:
    from judge.quiz.history import Result

FEWEST_TASKS = 10
_SHARES_ROUNDED_TO = 5


class Level(Naming):
    """What the two modes share. `guess` is the chance of a right answer to a word that is not known."""

    guess: float
    graded = False
    taught = False
    title = Message("level.title")
    sections = ("levels",)
    wordings = ("test", "naming")

    def coded(self, recipe: Recipe) -> dict[str, object]:
        return {"kind": self.name, "voice": recipe.voice, "difficulty": recipe.difficulty}

    def compose(self, recipe: Recipe, materials: Materials) -> tuple[list[Form], list[Message]]:
        """Parallel forms share no word."""
        if recipe.tasks < FEWEST_TASKS:
            raise BadInputError(Message("level.error_too_short", least=FEWEST_TASKS), code="bad_quiz")
        if materials.source != DEFAULT_DECK:
            problem = Message(
                "quiz.error_kind_option", kind=Message(f"report.kind_{self.name}"), option="deck"
            )
            raise BadInputError(problem, code="invalid_request")
        if materials.made_before:
            return list(materials.made_before), [Message("quiz.made_before")]
        language = recipe.language
        labelled = {word.text: word.item for word in words_to_ask(self._shows, language, {})}
        school = (each for each in materials.of_school(self.name) if each.sitting.language == language)
        better = refined(labelled, [each.measures["right"] for each in school if each.score], self.guess)
        words = words_to_ask(self._shows, language, better)
        earlier = _level_tests(materials.of_class, language)
        pupils = {each.pupil_id for each in earlier}
        had = [_words_in(each for each in earlier if each.pupil_id == pupil) for pupil in pupils]
        last = {each.pupil_id: each.score.value for each in earlier if each.kind == self.name and each.score}
        span = span_for(recipe.difficulty, list(last.values()))
        chance = random.Random(recipe.seed)
        variants = []
        for _ in range(recipe.variants):
            chosen = ladder(words, np.linspace(*span, recipe.tasks), had, chance)
            variants.append([self._task(word, recipe) for word in chosen])
            words = [word for word in words if word not in chosen]
        forms = family_of(replace(recipe, words=1), variants, materials.source)
        return [replace(form, refined=better) for form in forms], []

    def can_ask(self, task: Task, language: str) -> bool:
        return super().can_ask(task, language) and task.item is not None

    def summary(self, forms: Sequence[Form], ui_language: str) -> list[str]:
        return [message(ui_language, "level.made", form=form.code, count=len(form.tasks)) for form in forms]

    def dealt(self, form: Form, paper: Paper, earlier: ResultsOfKind) -> Paper:
        """The form's ladder, with a word that is as hard in place of each that the pupil has had."""
        had = _words_in(_level_tests(earlier, form.recipe.language))
        kept = [task for task in form.tasks if task.card not in had]
        rungs = [_item(task).difficulty for task in form.tasks if task.card in had]
        others = ladder(self._unused(form, kept), rungs, [had], random.Random(form.recipe.seed))
        tasks = sorted([*kept, *(self._task(word, form.recipe) for word in others)], key=_item)
        return replace(paper, tasks=tuple(tasks), queue=tuple(range(len(tasks))), had=tuple(sorted(had)))

    def adapted(self, form: Form, paper: Paper) -> Paper:
        """It gains at most one task for each answer, so the phone has little to fetch."""
        if not paper.tasks or not 0 < paper.count < form.recipe.tasks:
            return paper
        right = {task.card: self._worth_now(task, tidy(words[0]), form) for task, words in paper.asked(form)}
        belief = self._belief(paper.tasks, right)
        chance = random.Random(f"{form.recipe.seed} {paper.started} {paper.count}")
        if len(paper.tasks) < form.recipe.tasks + paper.count:
            best = most_telling(self._unused(form, paper.tasks), belief, set(paper.had), chance)
            paper = paper.with_tasks(form, [self._task(best, form.recipe)])
        order = np.argsort(-belief.information([_item(task) for task in paper.tasks]))
        return replace(paper, queue=tuple(order.tolist()))

    def measures(self, tasks: Sequence[Task], verdicts: Sequence[Finding]) -> dict[str, Any]:
        """Each task holds the difficulty that it had when it was asked, so no later one moves a result."""
        worths = {task.card: self._worth([v for v in verdicts if v.card == task.card]) for task in tasks}
        right = {word: worth for word, worth in worths.items() if worth is not None}
        if len(right) < FEWEST_TASKS:
            return {"right": right, "ability": None}
        belief = self._belief(tasks, right)
        shared = belief.shared_error([_item(task) for task in tasks if task.card in right])
        figures = {"ability": belief.ability, "ability_error": belief.error, "shared_error": shared}
        return {"right": right} | {name: round(value, 3) for name, value in figures.items()}

    def score(self, result: Result) -> Score | None:
        """A few answers give none."""
        found = result.measures
        if found["ability"] is None:
            return None
        scale = scale_of(self.name, result.sitting.language)
        return Score(scale, found["ability"], found["ability_error"], found["shared_error"])

    def tasks_listed(self, result: Result) -> Sequence[Task]:
        """A miss may be far too hard to learn yet, and a right choice above the pupil's level a guess."""
        ability = result.score.value if result.score else -math.inf
        known = [task for task in result.tasks if result.measures["right"].get(task.card) == 1]
        return [task for task in known if not self.guess or _item(task).difficulty <= ability]

    def remarks(self, result: Result) -> list[Message]:
        language = result.sitting.language
        shares = cefr_shares(language, result.measures["ability"]) if result.score else {}
        rounded = {
            level: _SHARES_ROUNDED_TO * round(100 * share / _SHARES_ROUNDED_TO)
            for level, share in shares.items()
        }
        cefr = [Message("level.cefr", **rounded)] if shares else []
        return [*cefr, Message(f"level.{self.name}_means"), Message("level.no_norms")]

    def next_words(self, results: Sequence[Result]) -> list[Entry]:
        pupils = [(each.score.value, _answers_in(each)) for each in results if each.score]
        return next_words(results[0].sitting.language, pupils) if pupils else []

    def formulas(self, ui_language: str) -> dict[str, str]:
        names = {name: f"report.naming_formula_{name}" for name in (*self.figures, "change")}
        names |= {"valid": f"level.{self.name}_formula_valid", "level": "level.formula"}
        return {name: message(ui_language, key) for name, key in names.items()}

    @abstractmethod
    def _worth_now(self, task: Task, text: str, form: Form) -> float | None:
        """Like `_worth`, while the test goes on and nothing is marked yet."""

    @abstractmethod
    def _shows(self, entry: Entry) -> bool:
        """Whether this mode can ask a word that has a picture."""

    def _task(self, word: Word, recipe: Recipe) -> Task:
        task = naming_task(art_card(word.art), word.entry.names)
        return replace(
            task,
            card=word.text,
            title=dict.fromkeys(task.title, word.text),
            art=word.art,
            item=word.item,
        )

    def _unused(self, form: Form, tasks: Iterable[Task]) -> list[Word]:
        used = {each for task in tasks for each in (task.card, task.art)}
        words = words_to_ask(self._shows, form.recipe.language, form.refined)
        return [word for word in words if word.text not in used and word.art not in used]

    def _worth(self, verdicts: Sequence[Finding]) -> float | None:
        """Spelling is not tested. A blank is worth a guess, and a synonym nothing until it is decided."""
        if not verdicts:
            return self.guess
        return {"known": 1.0, "misspelt": 1.0, "missed": 0.0, "unsure": None}[state_of(verdicts)]

    def _belief(self, tasks: Iterable[Task], right: Mapping[str, float | None]) -> Belief:
        worths = ((task, right.get(task.card)) for task in tasks)
        return Belief.after(
            [Response(_item(t), worth) for t, worth in worths if worth is not None], self.guess
        )


class LevelChoosing(Level):
    """Choose the picture for a word."""

    name = "level"
    options = ("difficulty", "voice")
    default_tasks = 40
    guess = 1 / len(LETTERS)
    picture_side = 37
    sheet_columns = 4
    typing_help = Message("level.typing_help")
    bars = ("valid", "wrong")
    figures = bars

    def instructions(self, recipe: Recipe) -> list[Message]:
        return [Message("level.instructions")]

    def caption(self, task: Task) -> str:
        return task.card

    def prompt(self, task: Task) -> Message:
        return Message("level.prompt", word=task.card)

    def in_words(self, card: Card, task: Task, language: str, ui_language: str) -> Message:
        return Message("quiz.clue", clue=Message("quiz.see_picture"), prompt=self.prompt(task))

    def find(
        self, judge: Judge, marker: Marker, asked: Sequence[Asked], progress: Progress | None
    ) -> dict[Asked, Finding | WordJudgeError]:
        on_forms = (zip(form.cards(marker.deck), form.tasks, strict=True) for form in marker.forms)
        tasks = {card: task for pairs in on_forms for card, task in pairs}
        return {
            each: _choice(tasks[each.card], each.text, marker.ui_language)
            or BadInputError(Message("level.row_no_choice", text=each.text))
            for each in asked
        }

    def ruling_key(self, card: Card, word: str, language: str) -> tuple[str, str]:
        raise BadInputError(Message("level.error_no_decisions"), code="bad_decisions")

    def _worth_now(self, task: Task, text: str, form: Form) -> float | None:
        found = _choice(task, text, form.recipe.language)
        return self._worth([found] if found else [])

    def _shows(self, entry: Entry) -> bool:
        return (entry.id, entry.emoji or entry.symbol) in wrong_pictures()

    def _task(self, word: Word, recipe: Recipe) -> Task:
        art = word.art
        choices = tuple(shuffled([art, *wrong_pictures()[word.entry.id, art]], recipe.seed, word.text))
        task = super()._task(word, recipe)
        return replace(task, choices=choices, fingerprint=card_of_four(choices).fingerprint)


class LevelNaming(Level):
    """Name the picture. Only things are asked, since a picture does not say that a verb is wanted."""

    name = "level_naming"
    options = ("difficulty",)
    default_tasks = 30
    guess = 0.0

    def find(
        self, judge: Judge, marker: Marker, asked: Sequence[Asked], progress: Progress | None
    ) -> dict[Asked, Finding | WordJudgeError]:
        """As if the pictures were gone: the judge would look at hundreds, to no effect on any level."""
        tasks = {task.card: task for form in marker.forms for task in form.tasks}
        unseen = [each._replace(card=StandIn.of(tasks[each.card.id], each.card.deck)) for each in asked]
        found = super().find(judge, marker, unseen, progress)
        return {each: found[key] for each, key in zip(asked, unseen, strict=True)}

    def _worth_now(self, task: Task, text: str, form: Form) -> float | None:
        code = _code_of(Asked(StandIn.of(task, form.deck), "", text), form.recipe.language) if text else ""
        return None if code == "synonym" else float(code in ("right", "misspelt"))

    def _shows(self, entry: Entry) -> bool:
        return entry.nameable and entry.part == "noun"


def _level_tests(read: ResultsOfKind, language: str) -> list[Result]:
    """Of either mode, since each gives its words away to the other."""
    results = (*read(LevelChoosing.name), *read(LevelNaming.name))
    return [each for each in results if each.sitting.language == language]


def _answers_in(result: Result) -> dict[tuple[str, str], float]:
    """By word and picture, which tell one sense from another."""
    right = result.measures["right"]
    return {(task.card, task.art): right[task.card] for task in result.tasks if task.card in right}


def _words_in(results: Iterable[Result]) -> Collection[str]:
    return {task.card for each in results for task in each.tasks}


@lru_cache(maxsize=4096)  # A paper's answers are all weighed again after each new one.
def _code_of(asked: Asked, language: str) -> str:
    return Name(asked, get_language(language), ()).code(exact_spelling=False)[0]


def _item(task: Task) -> Item:
    assert task.item  # A form with such a task is refused as damaged.
    return Item(*task.item)


def _choice(task: Task, text: str, ui_language: str) -> Finding | None:
    """A picture's letter, or its place counted from 1."""
    places = {
        sign: place for place, letter in enumerate(LETTERS) for sign in (letter.lower(), str(place + 1))
    }
    if text not in places:
        return None
    chosen = LETTERS[places[text]]
    wanted = LETTERS[task.choices.index(task.art)]
    code = "right" if chosen == wanted else "wrong"
    return Finding(
        card=task.card,
        letter="",
        text=text,
        word=text,
        lemma=task.card,
        verdict="accept" if code == "right" else "reject",
        code=code,
        picture=task.fingerprint,
        lemmas=(text,),
        probability=float(code == "right"),
        reason=message(ui_language, f"level.chose_{code}", chosen=chosen, wanted=wanted),
    )
