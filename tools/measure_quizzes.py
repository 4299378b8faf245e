"""The figures of docs/teaching.md: how well parallel forms match, and how marking's time grows."""

import random
import sys
import time
from functools import cache
from itertools import pairwise
from statistics import mean

from judge import LocalJudge, load_deck
from judge.quiz.forms import Form, Recipe, ease_gap
from judge.quiz.gradebook import Comparison
from judge.quiz.history import Sitting
from judge.quiz.kinds.dealing import compose
from judge.quiz.marking import mark
from judge.quiz.placing import Marker
from judge.quiz.reports.exports import report_files
from judge.quiz.reports.measures import links_in
from judge.quiz.reports.report import build_report, results_of
from judge.quiz.sheets.answers import read_answers

SEEDS = range(5)
JUDGE, DECK = LocalJudge(), load_deck()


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


def main(language: str) -> None:
    pairs = [compose(JUDGE, DECK, Recipe(language, seed, variants=2)) for seed in SEEDS]
    strangers = list(pairwise(pair[0] for pair in pairs))
    for label, group in (("parallel forms", pairs), ("forms of different seeds", strangers)):
        model, beginner = mean(map(ease_gap, group)), mean(beginner_gap(*pair) for pair in group)
        print(f"{language}, {label}: mean gap {model:.1%} for the model pupil, {beginner:.1%} for a beginner")
    _, small, large = (seconds_to_mark(pairs[0][0], pupils) for pupils in (30, 30, 300))
    print(
        f"{language}, marking: 30 pupils {small:.2f} s, 300 pupils {large:.2f} s, ratio {large / small:.1f}"
    )


if __name__ == "__main__":
    for code in sys.argv[1:] or ("en", "sk"):
        main(code)
