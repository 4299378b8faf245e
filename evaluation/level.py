"""Check the level test's method on real children.

`python -m evaluation.level PICTURE-TEST.csv`. The file has a row for each child: `child`, `age`, and 1 or 0
for each `English=German` word (oREV; Bohn, Prein, Delikaya, Haun and Gagarina 2022; CC BY 4.0). Difficulties
come from a random half of the children, and every other figure from the rest.
"""

import argparse
import csv
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from judge.quiz.level.ability import ABILITIES, Array, Belief, Item, Response, chance_to_know, refined

GUESS = 0.25
SHORT_TEST = 20
_AGES = Path(__file__).with_name("sets") / "picture-test-ages.csv"
_SPLITS = 10
_EM_ROUNDS = 60
# A word that every child knows has no finite difficulty without a prior. This one knows nothing of ages.
_SPREAD_OF_WORDS = 4.0


def read_children(path: Path) -> tuple[list[str], Array]:
    header, *rows = csv.reader(path.read_text("utf-8").splitlines())
    return [name.partition("=")[0] for name in header[2:]], np.array([row[2:] for row in rows], float)


def labelled_ages(words: Sequence[str], column: str) -> Array:
    rows = csv.DictReader(line for line in _AGES.read_text("utf-8").splitlines() if line[0] != "#")
    ages = {row["en"].replace(" ", ""): float(row[column]) for row in rows}
    return np.array([ages[word] for word in words])


def real_difficulties(answers: Array) -> Array:
    """By marginal likelihood, with abilities centred on zero."""

    def right(difficulties: Array) -> Array:
        knows = chance_to_know([Item(each, 0) for each in difficulties], ABILITIES)
        return np.clip(GUESS + (1 - GUESS) * knows, 0, 1 - 1e-9)

    candidates = np.linspace(-12, 8, 401)
    curves = right(candidates).T
    difficulties = np.zeros(answers.shape[1])
    spread = 1.0
    for _ in range(_EM_ROUNDS):
        chances = right(difficulties)
        fits = answers @ np.log(chances) + (1 - answers) @ np.log1p(-chances) - (ABILITIES / spread) ** 2 / 2
        weights = np.exp(fits - fits.max(axis=1, keepdims=True))
        weights /= weights.sum(axis=1, keepdims=True)
        spread = math.sqrt((weights @ ABILITIES**2).mean())
        fits = answers.T @ weights @ np.log(curves) + (1 - answers).T @ weights @ np.log1p(-curves)
        prior = ((candidates - difficulties.mean()) / _SPREAD_OF_WORDS) ** 2 / 2
        difficulties = candidates[(fits - prior).argmax(axis=1)]
    return difficulties


def adaptive(items: Sequence[Item], child: Array, among: Sequence[int]) -> Belief:
    """As on a phone, each word is chosen while the one before is still being answered."""
    left = list(among)
    responses: list[Response] = []
    for _ in range(SHORT_TEST):
        information = Belief.after(responses[:-1], GUESS).information([items[word] for word in left])
        word = left.pop(int(information.argmax()))
        responses.append(Response(items[word], child[word]))
    return Belief.after(responses, GUESS)


def targets(items: Sequence[Item], truth: Sequence[Item], children: Array) -> str:
    """All the words under their fitted difficulties, `truth`, are the standard."""
    words = range(len(items))
    whole = [Belief.after(list(map(Response, truth, child)), GUESS).ability for child in children]
    short = [adaptive(items, child, words).ability for child in children]
    changes = []
    for seed in range(_SPLITS):
        halves = np.split(np.random.default_rng(seed).permutation(len(items)), 2)
        for child in children:
            first, second = (adaptive(items, child, list(half)) for half in halves)
            changes.append(abs(first.ability - second.ability) > 1.96 * math.hypot(first.error, second.error))
    return f"r = {np.corrcoef(whole, short)[0, 1]:.3f}, called a change {np.mean(changes):.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("children", type=Path)
    words, answers = read_children(parser.parse_args().children)
    fitting, checking = np.array_split(np.random.default_rng(0).permutation(answers), 2)
    real = real_difficulties(fitting)
    print(f"{len(words)} words; fitted on {len(fitting)} children, checked on {len(checking)}")

    for column in ("age_de", "age_en"):
        ages = np.log(labelled_ages(words, column))
        line = np.polyfit(ages, real, 1)
        doubt = np.std(real - np.polyval(line, ages), ddof=2)
        correlation = np.corrcoef(ages, real)[0, 1]
        print(
            f"log {column}: r = {correlation:.2f}, {line[0]:.1f} logits to a unit, error {doubt:.2f} logits"
        )

    labelled = dict(zip(words, map(Item.learnt_at, labelled_ages(words, "age_de")), strict=True))
    papers = [dict(zip(words, child, strict=True)) for child in fitting]
    better = labelled | refined(labelled, papers, GUESS)
    shift = np.mean([item.difficulty for item in labelled.values()]) - real.mean()
    truth = [Item(difficulty + shift, 0) for difficulty in real]
    unseen = real_difficulties(checking)
    print(f"{SHORT_TEST} adaptive words against all; two such tests on disjoint words")
    for name, items in (
        ("fitted", truth),
        ("labelled", [*labelled.values()]),
        ("refined", [*better.values()]),
    ):
        error = np.std([item.difficulty for item in items] - unseen)
        print(f"  {name} difficulties, off by {error:.2f}: {targets(items, truth, checking)}")


if __name__ == "__main__":
    main()
