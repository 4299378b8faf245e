"""Give the level test to simulated pupils, for whom the bank's difficulties are as wrong as was measured.

`python -m evaluation.level_simulation [--pupils N] [--wrong-by LOGITS] [--seed N]`. It runs the product's own
forms and adaptation, on the pictures that are installed. Each class has other errors. A pupil's true value is
the words that they know.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import numpy as np

from cards import builtin_deck
from judge import LocalJudge
from judge.language import LANGUAGES
from judge.quiz.bank import entries
from judge.quiz.forms import Form, Recipe, Task
from judge.quiz.history import Result, Sitting
from judge.quiz.kinds.kind import Materials
from judge.quiz.kinds.level import Level, LevelChoosing, LevelNaming
from judge.quiz.level.ability import SLIP
from judge.quiz.level.choices import LETTERS
from judge.quiz.level.scale import item_of
from judge.quiz.marking import mark
from judge.quiz.papers import NO_ANSWER, Edit, Paper, as_answers, as_asked
from judge.quiz.placing import Marker
from judge.quiz.reports.report import results_of

CLASS_SIZE = 10
ABILITIES = (-5, 4)
# The larger error that `evaluation.level` finds, that of the English labels. The product assumes less.
WRONG_BY = 1.7
# Answers after which the phone has no connection; None is the printed sheet.
WAYS = {"phone": 1000, "offline from the fifth word": 5, "paper": None}
_judge = cache(LocalJudge)


@dataclass
class Pupil:
    """`knows` is by the id of a word in the bank."""

    name: str
    knows: dict[str, bool]
    language: str
    random: np.random.Generator

    def answer(self, task: Task) -> str:
        known = self.knows[f"{task.targets['en'][0]}/{task.targets['sk'][0]}"]
        if not task.choices:
            return task.card if known and self.random.random() > SLIP else NO_ANSWER
        right = LETTERS[task.choices.index(task.art)]
        if known:
            return right if self.random.random() > SLIP else LETTERS.replace(right, "")[0]
        return LETTERS[self.random.integers(len(LETTERS))]


def school_class(language: str, wrong_by: float, random: np.random.Generator) -> Iterator[Pupil]:
    labels = np.array([item_of(entry, language).difficulty for entry in entries()])
    real = labels + random.normal(0, wrong_by, len(labels))
    for number, ability in enumerate(random.uniform(*ABILITIES, CLASS_SIZE)):
        knows = random.random(len(real)) < 1 / (1 + np.exp(real - ability))
        by_id = dict(zip((entry.id for entry in entries()), knows, strict=True))
        yield Pupil(f"Pupil {number}", by_id, language, random)


def sit(kind: Level, form: Form, pupil: Pupil, online_for: int | None, earlier: list[Result]) -> Result:
    """As a phone does, it takes the next task from the order that it had before the last answer."""
    paper = Paper.blank(form, pupil.random.random())
    if online_for is None:
        paper = replace(paper, tasks=form.tasks, queue=tuple(range(len(form.tasks))))
    else:
        paper = kind.dealt(form, paper, lambda name: earlier if name == kind.name else ())
    queue = paper.queue
    for count in range(form.recipe.tasks):
        place = next(each for each in queue if not paper.words[each])
        queue = paper.queue
        paper = paper.edited(paper.on(form), [Edit(place, pupil.answer(paper.tasks[place]))], in_time=True)
        if count < (online_for or 0):
            paper = kind.adapted(form, paper)
    paper = replace(paper, pupil=pupil.name)
    marker = Marker(builtin_deck(), pupil.language, pupil.language, forms=as_asked([form], [paper]))
    marking = mark(_judge(), marker, as_answers([form], [paper]))
    (result,) = results_of(marking, lambda *_: False, Sitting("", "", "", 0, pupil.language))
    return replace(result, pupil_id=pupil.name)


def new_form(kind: Level, language: str, seed: int, histories: list[list[Result]]) -> Form:
    recipe = Recipe(language, seed, kind.default_tasks, kind=kind.name)
    earlier = {kind.name: [result for history in histories for result in history]}
    materials = Materials(builtin_deck(), "default", _judge, of_class=lambda name: earlier.get(name, ()))
    return kind.compose(recipe, materials)[0][0]


def measured(
    kind: Level, online_for: int | None, pupils: int, wrong_by: float, seed: int
) -> dict[str, float]:
    """Each pupil sits twice, and has learnt nothing in between."""
    random = np.random.default_rng(seed)
    held = []
    widths = []
    changes = []
    repeats = []
    for number in range(pupils // CLASS_SIZE):
        language = list(LANGUAGES)[number % len(LANGUAGES)]
        children = list(school_class(language, wrong_by, random))
        histories: list[list[Result]] = [[] for _ in children]
        for occasion in range(2):
            form = new_form(kind, language, 2 * number + occasion, histories)
            for child, history in zip(children, histories, strict=True):
                history.append(sit(kind, form, child, online_for, history))
        for child, (first, second) in zip(children, histories, strict=True):
            scores = [each.score for each in (first, second) if each.score]
            held += [each.level.low <= sum(child.knows.values()) <= each.level.high for each in scores]
            widths += [each.level.high - each.level.low for each in scores]
            changes.append(
                abs(scores[0].value - scores[1].value) > 1.96 * np.hypot(*(s.error for s in scores))
            )
            repeats.append(len({task.card for task in first.tasks} & {task.card for task in second.tasks}))
    return {
        "held": float(np.mean(held)),
        "width": float(np.median(widths)) / len(entries()),
        "changed": float(np.mean(changes)),
        "repeated": float(np.mean(repeats)) / kind.default_tasks,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pupils", type=int, default=200)
    parser.add_argument("--wrong-by", type=float, default=WRONG_BY)
    parser.add_argument("--seed", type=int, default=1, help="the product's error was chosen on 0")
    options = parser.parse_args()
    print(f"{options.pupils} pupils, {len(entries())} words, wrong by {options.wrong_by} logits")
    for kind, (way, online_for) in product((LevelChoosing(), LevelNaming()), WAYS.items()):
        figures = measured(kind, online_for, options.pupils, options.wrong_by, options.seed)
        print(f"{kind.name}, {way}:", ", ".join(f"{name} {share:.1%}" for name, share in figures.items()))


if __name__ == "__main__":
    main()
