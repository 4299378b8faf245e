"""Choose three wrong pictures for each pictured word of the bank, which the judge says it does not fit.

`python tools/build_wrong_pictures.py [--afresh]`, with the Mulberry symbols installed. It is due after a
change to the bank's words or pictures. What was chosen before stays if it can, since schools have refined
difficulties on it.
"""

import argparse
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from judge import LocalJudge, Question, Verdict
from judge.language import LANGUAGES
from judge.quiz import symbols
from judge.quiz.art import art_card
from judge.quiz.bank import Entry, entries
from judge.quiz.level.choices import LETTERS, WRONG_PICTURES, wrong_pictures
from judge.quiz.level.scale import NOT_FOR_CHILDREN
from judge.scoring.colours import colour_named

WANTED = len(LETTERS) - 1
# Far below the point at which the judge is even unsure.
FITS_FROM = 0.15
_ROUNDS = 14
_YEARS_OF_SCATTER = 2.0
# Above this age the pictures are so few that the same ones would come again and again.
_OLDEST_MATCHED = 7.0
_HEADER = (
    "# Written by tools/build_wrong_pictures.py: a word of the bank, its picture, and three wrong ones.\n"
)


def picture_of(entry: Entry) -> str:
    return entry.emoji or entry.symbol


def candidates(entry: Entry, pictured: Sequence[Entry]) -> Iterator[str]:
    """Pictures beside which the right one does not stand out: of its style and sort, and as familiar.

    A thing that can be named also gets one of its own topic, so that a vague idea of the word is not enough.
    Any other word may stand for a whole group, as `fruit` does, and gets none.
    """
    chance = random.Random(entry.id)
    named = [other for other in pictured if other.nameable and bool(other.emoji) == bool(entry.emoji)]
    shown = next((other for other in named if picture_of(other) == picture_of(entry)), entry)
    sort = _sort_of(shown)
    age = min(shown.ages["en"], _OLDEST_MATCHED)
    others = [
        other
        for other in named
        if (_is_thing(other) or _sort_of(other) == sort != "noun") and not _share_a_word(entry, other)
    ]
    others.sort(
        key=lambda other: (
            _sort_of(other) != sort,
            abs(other.ages["en"] - age) + chance.expovariate(1 / _YEARS_OF_SCATTER),
        )
    )
    near = [other for other in others if other.topic == entry.topic and _is_thing(entry)][:1]
    far = [other for other in others if other.topic not in (entry.topic, shown.topic)]
    return iter(dict.fromkeys(map(picture_of, near + far)))


def fits(judge: LocalJudge, pairs: Iterable[tuple[Entry, str]]) -> dict[tuple[Entry, str], float]:
    """The judge's highest probability in any language; 1 if it can read the word in none."""
    # The judge keeps only so many pictures in mind.
    ordered = sorted(pairs, key=lambda pair: pair[1])
    questions = [
        Question(art_card(code), entry.answers[language][0], language, exact_spelling=True)
        for entry, code in ordered
        for language in LANGUAGES
    ]
    verdicts = iter(judge.judge_batch(questions))
    return {
        pair: max(
            (
                verdict.probability
                for verdict in islice(verdicts, len(LANGUAGES))
                if isinstance(verdict, Verdict) and verdict.source != "rule"
            ),
            default=1.0,
        )
        for pair in ordered
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--afresh", action="store_true", help="keep nothing that was chosen before")
    before = {} if parser.parse_args().afresh else wrong_pictures()
    if not symbols.installed():
        parser.error("install the Mulberry symbols first")
    # A colour can be told neither on a grey printout nor by every child.
    colours = {picture_of(e) for e in entries() if e.part == "adjective" and colour_named(e.answers["en"][0])}
    pictured = [entry for entry in entries() if picture_of(entry) not in {"", *colours}]
    unfit = {picture_of(entry) for entry in pictured if entry.id in NOT_FOR_CHILDREN and entry.nameable}
    chosen = {}
    untried = {}
    for entry in pictured:
        allowed = [code for code in candidates(entry, pictured) if code not in unfit]
        chosen[entry] = [code for code in before.get((entry.id, picture_of(entry)), ()) if code in allowed]
        untried[entry] = iter([code for code in allowed if code not in chosen[entry]])

    judge = LocalJudge()
    for _ in range(_ROUNDS):
        pairs = [(e, code) for e in pictured for code in islice(untried[e], WANTED - len(chosen[e]))]
        cleared = [pair for pair, probability in fits(judge, pairs).items() if probability < FITS_FROM]
        for entry, code in cleared:
            chosen[entry].append(code)
        print(f"The judge cleared {len(cleared)} of {len(pairs)} pictures.", flush=True)

    complete = [entry for entry in pictured if len(chosen[entry]) == WANTED]
    lines = ("\t".join([entry.id, picture_of(entry), *chosen[entry]]) + "\n" for entry in complete)
    WRONG_PICTURES.write_text(_HEADER + "".join(lines), "utf-8")
    print(f"{len(complete)} words. Left out:", *(entry.id for entry in pictured if entry not in complete))


def _sort_of(entry: Entry) -> str:
    """Pictures of qualities are too few and too alike to be set beside each other, so they get things."""
    return "verb" if entry.part == "verb" else "noun"


def _is_thing(entry: Entry) -> bool:
    return entry.nameable and entry.part == "noun"


def _share_a_word(one: Entry, other: Entry) -> bool:
    return picture_of(one) == picture_of(other) or any(
        not set(one.names[language]).isdisjoint(other.names[language]) for language in LANGUAGES
    )


if __name__ == "__main__":
    main()
