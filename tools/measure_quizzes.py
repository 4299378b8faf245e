"""The figures of docs/quiz-methods.md, on simulated pupils whose words the real judge marks.

python tools/measure_quizzes.py [forms] [grades] [change] [time]
"""

import math
import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from statistics import NormalDist, mean, pstdev

from judge import LocalJudge, load_deck
from judge.language import get_language
from judge.quiz.findings import Asked, Finding
from judge.quiz.follow_up import forms_to_repeat
from judge.quiz.forms import Difficulty, Form, Recipe, Task, ease_gap, family_of
from judge.quiz.gradebook import Comparison
from judge.quiz.growth import Standing, change_of
from judge.quiz.history import Result, Sitting
from judge.quiz.kinds.dealing import compose
from judge.quiz.marking import mark
from judge.quiz.placing import Marker
from judge.quiz.reports.exports import report_files
from judge.quiz.reports.measures import links_in
from judge.quiz.reports.report import build_report, results_of
from judge.quiz.scores import reliability
from judge.quiz.sheets.answers import read_answers
from judge.quiz.units import ready_units

SEEDS = range(8)
LANGUAGES = ("en", "sk")
JUDGE, DECK = LocalJudge(), load_deck()
CLASS_SIZE = 25
CLASSES_A_SEED = 20
# A pupil's ability is the Zipf frequency of the words of which they know half, so lower is better.
PUPILS = {"weak": 5.5, "middling": 4.75, "good": 4.0, "excellent": 3.25}
# Frequency is not all: a word is easier or harder for every child, and for each one besides.
WORD_SPREAD, OWN_SPREAD = 0.6, 0.95
COMES_TO_MIND, MISSPELT = 0.6, 0.1
# A pupil, known by a number, with an ability, writes a form.
Write = Callable[[Form, int, float, random.Random], Result]


@cache
def words_for(card: str, letter: str, language: str) -> list[tuple[str, float]]:
    return [(s.word, s.zipf) for s in JUDGE.suggest(DECK.card(card), language, letter=letter, limit=25)]


def beginner_score(form: Form) -> float:
    """Not the pupil that forms are matched for: this one knows just the words of Zipf 4 or more."""
    known = (words_for(task.card, task.letter, form.recipe.language) for task in form.tasks)
    return sum(min(form.recipe.words, sum(zipf >= 4 for _, zipf in words)) for words in known)


def beginner_gap(first: Form, second: Form) -> float:
    one, other = beginner_score(first), beginner_score(second)
    return abs(one - other) / mean((one, other))


def seconds_to_mark(form: Form, pupils: int) -> float:
    chance, language = random.Random(pupils), form.recipe.language
    rows = ["pupil,card,letter,word"]
    for pupil in range(pupils):
        for task in form.tasks * form.recipe.words:
            word, _ = chance.choice(words_for(task.card, task.letter, language))
            rows.append(f"Pupil {pupil},{task.card},{task.letter},{word}")
    started = time.process_time()
    marking = mark(
        JUDGE, Marker(DECK, language, language, forms=[form]), read_answers(["\n".join(rows).encode()])
    )
    linked = links_in(JUDGE, marking)
    results = results_of(marking, linked, Sitting("", "", "2000-01-01", 0, language))
    report_files(marking, build_report(marking, linked, Comparison(results)))
    return time.process_time() - started


@cache
def form_of(language: str, seed: int, difficulty: Difficulty = "normal") -> Form:
    return compose(JUDGE, DECK, Recipe(language, seed, difficulty=difficulty))[0]


@cache
def repeat_of(language: str, seed: int) -> Form:
    return forms_to_repeat(lambda: JUDGE, DECK, [form_of(language, seed, "normal")], [], [])[0]


@cache
def oddity(word: str) -> float:
    return random.Random(word).gauss(0, WORD_SPREAD)


@cache
def found(card: str, letter: str, language: str) -> dict[str, tuple[Finding, Finding]]:
    """What the judge makes of each suggested word, and of it with its last letter doubled."""
    marker = Marker(DECK, language, language)
    asked = {
        word: [Asked(DECK.card(card), letter, text) for text in (word, word + word[-1])]
        for word, _ in words_for(card, letter, language)
    }
    findings = marker.kind.find(JUDGE, marker, [each for pair in asked.values() for each in pair], None)
    return {word: (findings[right], findings[slip]) for word, (right, slip) in asked.items()}


def result_of(form: Form, valid: int, known: int) -> Result:
    recipe = form.recipe
    return Result(
        Sitting("", "", "2000-01-01", 0, recipe.language),
        pupil="",
        answers=(),
        measures={"valid": valid, "known": known},
        conditions=form.series,
        tasks=form.tasks,
        lines=recipe.tasks * recipe.words,
        kind=recipe.kind,
        full_marks=recipe.full_marks,
    )


def write_letters(form: Form, pupil: int, ability: float, chance: random.Random) -> Result:
    """What a pupil knows stays the same from quiz to quiz, but what comes to mind does not."""
    language = form.recipe.language
    written: dict[str, Finding] = {}
    for task in form.tasks:
        thought_of = [
            word
            for word, zipf in words_for(task.card, task.letter, language)
            if word not in written and chance.random() < COMES_TO_MIND
            if zipf + oddity(word) + random.Random(f"{pupil}{word}").gauss(0, OWN_SPREAD) > ability
        ]
        for word in chance.sample(thought_of, min(len(thought_of), form.recipe.words)):
            written[word] = found(task.card, task.letter, language)[word][chance.random() < MISSPELT]
    verdicts = form.kind.mark(list(written.values()), {}, language, language)
    valid = sum(each.verdict == "accept" for each in verdicts)
    return result_of(form, valid, valid + sum(each.meant_counts for each in verdicts))


def write_naming(form: Form, _pupil: int, ability: float, chance: random.Random) -> Result:
    """Each word is recalled by chance anew, which is the most noise that an unchanged pupil can make."""
    language = form.recipe.language

    def recalled(task: Task) -> bool:
        word = task.targets[language][0]
        lead = get_language(language).zipf(word) + oddity(word) - ability
        return chance.random() < NormalDist(0, OWN_SPREAD).cdf(lead)

    known = sum(map(recalled, form.tasks))
    return result_of(form, sum(chance.random() > MISSPELT for _ in range(known)), known)


def print_forms(language: str) -> None:
    pairs = [compose(JUDGE, DECK, Recipe(language, seed, variants=2)) for seed in SEEDS[:5]]
    strangers = list(pairwise(pair[0] for pair in pairs))
    for label, group in (("parallel forms", pairs), ("different seeds", strangers)):
        model, beginner = mean(map(ease_gap, group)), mean(beginner_gap(*pair) for pair in group)
        print(f"{language}, {label}: mean gap {model:.1%} for the model pupil, {beginner:.1%} for a beginner")


def print_grades(language: str) -> None:
    chance = random.Random(0)
    for difficulty in ("normal", "easy", "hard"):
        forms = [form_of(language, seed, difficulty) for seed in SEEDS]
        print(f"{language}, {difficulty}: full marks {[form.recipe.full_marks for form in forms]}")
        for label, ability in PUPILS.items():
            pupils = range(2 * CLASS_SIZE)
            results = [write_letters(form, pupil, ability, chance) for form in forms for pupil in pupils]
            by_lines = [replace(each, full_marks=None) for each in results]
            print(f"  {label:10} {shares(results)}; with a point for each line {shares(by_lines)}")


def shares(results: Sequence[Result]) -> str:
    given = Counter(each.grade.grade for each in results)
    listed = " ".join(f"{given[grade] / len(results):4.0%}" for grade in "12345")
    return f"mean {mean(int(each.grade.grade) for each in results):.1f} ({listed})"


def print_change(language: str) -> None:
    letters = [(form_of(language, seed, "normal"), repeat_of(language, seed)) for seed in SEEDS]
    units = [unit.tasks(language, load_deck) for unit in ready_units()[: len(SEEDS)]]
    naming = [family_of(Recipe(language, 0, words=1, kind="naming"), [tasks], "") * 2 for tasks in units]
    for kind, write, pairs, ability in (
        ("letters", write_letters, letters, PUPILS["middling"]),
        ("naming", write_naming, naming, PUPILS["good"]),
    ):
        for growth in (0, 0.5, 1, 2):
            print(f"{language}, {kind}, growth {growth}:", called(write, pairs, ability, growth))


def called(write: Write, pairs: Sequence[Sequence[Form]], middle: float, growth: float) -> str:
    """How often a pupil's change is called one, and a class's. Abilities spread round the `middle`."""
    chance = random.Random(1)
    sit = partial(write, chance=chance)
    pupils, classes, reliabilities, form_gaps = [], [], [], []
    for first, second in pairs:
        gains = []
        for _ in range(CLASSES_A_SEED // (4 if growth else 1)):
            abilities = {chance.getrandbits(40): chance.gauss(middle, 0.6) for _ in range(CLASS_SIZE)}
            before = [sit(first, pupil, ability) for pupil, ability in abilities.items()]
            after = [sit(second, pupil, ability - growth) for pupil, ability in abilities.items()]
            both = list(zip(map(Standing.of, before), map(Standing.of, after), strict=True))
            pupils += [change_of([pair]) for pair in both]
            classes.append(change_of(both))
            gains.append(classes[-1].amount)
            reliabilities.append(reliability([each.score for each in before]))
        form_gaps.append(mean(gains))

    def share(changes: list) -> str:
        directions = Counter(each.direction for each in changes)
        return f"up {directions['up'] / len(changes):.1%}, down {directions['down'] / len(changes):.1%}"

    amounts = [each.amount for each in pupils]
    return (
        f"{len(pupils)} pupils {share(pupils)} (mean {mean(amounts):+.1f} points, SD {pstdev(amounts):.1f}); "
        f"{len(classes)} classes {share(classes)}; reliability {mean(reliabilities):.2f}; "
        f"RMS over the forms {math.hypot(*form_gaps) / math.sqrt(len(form_gaps)):.1f} points"
    )


def print_time(language: str) -> None:
    _, small, large = (seconds_to_mark(form_of(language, 0, "normal"), pupils) for pupils in (30, 30, 300))
    print(f"{language}, marking: 30 pupils {small:.2f} s, 300 {large:.2f} s, ratio {large / small:.1f}")


PARTS = {"forms": print_forms, "grades": print_grades, "change": print_change, "time": print_time}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        for code in LANGUAGES:
            PARTS[part](code)
