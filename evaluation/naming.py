"""Measure which answers of a naming quiz earn a misspelling's credit, and which earn it falsely.

    python -m evaluation.naming spell-errors.txt [--tuning]

The file is Peter Norvig's list of real English misspellings, with lines such as `raining: rainning, raning`.
Half of its words served for tuning; the report uses the others.
"""

import argparse
import random
import zlib
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from judge.language import LANGUAGES, Language, get_language
from judge.quiz.findings import Asked
from judge.quiz.forms import Task
from judge.quiz.kinds.names import Name
from judge.quiz.pictures import StandIn
from judge.scoring.concepts import knowledge

MISSPELLINGS = 900
TARGETS = 500
Pairs = list[tuple[str, str]]


def words_of(language: Language, zipf: float) -> list[str]:
    words = knowledge().vocabulary(language.code)
    return [word for word in words if word.isalpha() and len(word) > 2 and language.zipf(word) >= zipf]


def things_of(language: Language) -> list[str]:
    return [word for word in words_of(language, 3.6) if knowledge().named(word, language.code)]


def nearest(word: str, among: list[str], language: Language, count: int) -> list[str]:
    found = process.extract(word, among, scorer=OSA.distance, limit=count + 1, score_cutoff=2)
    return [other for other, _, _ in found if language.lemma(other) != language.lemma(word)][:count]


def misspellings(file: Path, things: set[str], tuning: bool) -> Pairs:
    pairs = set()
    for line in file.read_text("utf-8", errors="replace").splitlines():
        word, _, written = line.partition(": ")
        if word in things and zlib.crc32(word.encode()) % 2 != tuning:
            pairs |= {(word, each.partition("*")[0].strip().lower()) for each in written.split(",")}
    usable = sorted((word, text) for word, text in pairs if text.isalpha() and text != word)
    return random.Random(1).sample(usable, min(MISSPELLINGS, len(usable)))


def report(title: str, pairs: Pairs, language: Language) -> None:
    credited = 0
    for target, answer in pairs:
        card = StandIn.of(Task(target, "", "", 0.0, targets={language.code: (target,)}), "")
        credited += Name(Asked(card, "", answer), language, [target]).code(False)[0] == "misspelt"
    print(f"{title}: {credited} of {len(pairs)} ({credited / len(pairs):.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--tuning", action="store_true")
    arguments = parser.parse_args()
    english = get_language("en")
    things = things_of(english)
    real = misspellings(arguments.file, set(things), arguments.tuning)
    report("Real misspellings", real, english)
    crossed = [(other, text) for word, text in real for other in nearest(word, things, english, 1)]
    report("The same, for the nearest other thing", crossed, english)
    for language in map(get_language, LANGUAGES):
        words = words_of(language, 3.0)
        targets = random.Random(2 if arguments.tuning else 7).sample(things_of(language), TARGETS)
        others = [(target, word) for target in targets for word in nearest(target, words, language, 4)]
        report(f"Other words within two slips, {language.code}", others, language)


if __name__ == "__main__":
    main()
