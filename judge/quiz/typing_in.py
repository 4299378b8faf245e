"""Printed sheets in a quiz that is run from the browser: their typed answers become handed-in papers."""

from collections.abc import Sequence
from dataclasses import replace

from cards import Deck
from judge.errors import BadInputError
from judge.messages import Message
from judge.quiz.answer_files import Identified
from judge.quiz.classes import SchoolClass
from judge.quiz.forms import Form
from judge.quiz.marking import Mark, Marking
from judge.quiz.papers import Paper
from judge.quiz.roll import Roll
from judge.quiz.sheets.answers import AnswerSet

_ROWS_NAMED = 5


def without_rows_of_present(
    whose: Identified, school_class: SchoolClass, papers: Sequence[Paper]
) -> AnswerSet:
    """The sheet lists the whole class. Empty rows do not make a pupil absent who has a paper already."""
    sat = {paper.pupil_id for paper in papers if not paper.is_blank}
    rows = whose.answers.answers
    silent = {row.pupil for row in rows} - {row.pupil for row in rows if row.word}
    present = {name for name in silent if (pupil := school_class.match(name)) and pupil.id in sat}
    return replace(whose.answers, answers=[row for row in rows if row.pupil not in present])


def enter_papers(roll: Roll, marking: Marking, whose: Identified) -> None:
    """All of them, or none if a row is bad."""
    if bad := marking.bad_rows:
        rows = " ".join(f"({each.answer.row}) {each.problem}" for each in bad[:_ROWS_NAMED])
        raise BadInputError(Message("level.error_bad_rows", total=len(bad), rows=rows), code="bad_answers")
    entered: list[str] = []
    for label, marks in marking.pupils.items():
        codes = {each.place.form for each in marks if each.place and each.answer.word}
        if len(codes) > 1:
            problem = Message("quiz.error_two_papers", pupil=label, forms=", ".join(sorted(codes)))
            raise BadInputError(problem, code="bad_answers")
        form = roll.quiz.form_named(codes.pop())
        person = marks[0].answer.person
        written = person.name if person else label
        words = _words(form, marking.marker.deck, marks)
        paper = roll.for_typing_in(form, whose.pupils[label], written, entered)
        roll.save(replace(paper, form=form.code, words=words, handed_in=True, typed_in=True))
        entered.append(paper.id)


def _words(form: Form, deck: Deck, marks: Sequence[Mark]) -> tuple[tuple[str, ...], ...]:
    words: list[list[str]] = [[] for _ in form.tasks]
    tasks = zip(form.cards(deck), form.tasks, strict=True)
    places = {(card.id, task.letter): place for place, (card, task) in enumerate(tasks)}
    for each in marks:
        if each.place and each.answer.word:
            words[places[each.place.card.id, each.place.letter or ""]].append(each.answer.word)
    return tuple(map(tuple, words))
