"""A report may go on a wall or home to parents, so it repeats no rude word."""

import re
from dataclasses import replace
from functools import lru_cache

from judge.language import is_rude
from judge.messages import message
from judge.quiz.findings import Finding
from judge.quiz.marking import Mark, Marking

HIDDEN = "***"
_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_READ = 1000


@lru_cache(maxsize=4096)
def politely(text: str, language: str) -> str:
    """What a pupil wrote, or stars in its place."""
    text_read = text[:_LONGEST_READ]
    letters = " ".join(_WORD.findall(text_read))
    return HIDDEN if letters and is_rude(letters, language) else text


def polite_marking(marking: Marking) -> Marking:
    """The same marks, with every rude word hidden."""
    language = marking.marker.language
    reason = message(marking.marker.ui_language, "marks.reason_rude")

    def hidden(found: Finding | None) -> Finding | None:
        return found and replace(found, text=HIDDEN, word=HIDDEN, lemma=HIDDEN, meant="", reason=reason)

    def polite(mark: Mark) -> Mark:
        if mark.problem:  # Its cells may have slipped into each other's columns.
            row = mark.answer
            card, letter, word = (politely(cell, language) for cell in (row.card, row.letter, row.word))
            row = replace(row, card=card, letter=letter, word=word)
            return Mark(row, problem=_in_sentence(mark.problem, language))
        readings = [mark.answer.word, mark.found.word if mark.found else ""]
        if all(politely(text, language) == text for text in readings):
            return mark
        answer = replace(mark.answer, word=HIDDEN)
        return replace(mark, answer=answer, found=hidden(mark.found), verdict=hidden(mark.verdict))

    return replace(
        marking,
        marks=tuple(map(polite, marking.marks)),
        pupils={name: list(map(polite, own)) for name, own in marking.pupils.items()},
        notes=tuple(_in_sentence(note, language) for note in marking.notes),
    )


def _in_sentence(sentence: str, language: str) -> str:
    return _WORD.sub(lambda word: politely(word[0], language), sentence)
