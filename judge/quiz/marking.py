"""Marking a class. Each distinct card, letter and word is judged once, so time grows with the rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from cards.spreadsheet import fold, named
from judge.errors import BadInputError, WordJudgeError
from judge.language import MAX_WORD_LENGTH, clean, get_language
from judge.messages import message
from judge.protocol import MISSPELT_CODES, Judge
from judge.quiz.findings import NO_PICTURE, Asked, Finding, Progress, Rulings
from judge.quiz.placing import Marker, Place, Placer
from judge.quiz.sheets.answers import Answer, AnswerSet, split_at_spaces


@dataclass(frozen=True)
class Mark:
    """A bad row has a `problem` and no `place`; a line left blank has nothing `found`.

    `verdict` is what was found, once rulings and the pupil's earlier words are taken into account.
    """

    answer: Answer
    place: Place | None = None
    found: Finding | None = None
    verdict: Finding | None = None
    problem: str = ""

    @property
    def spelling(self) -> str:
        """The likely word, if this one was misspelt or lacked its diacritics."""
        verdict = self.verdict
        return (verdict.meant or (verdict.word if verdict.word != verdict.text else "")) if verdict else ""


@dataclass(frozen=True)
class Marking:
    """Those who wrote nothing at all are `absent`, not among `pupils`: they did not score nought."""

    marker: Marker
    marks: tuple[Mark, ...]
    pupils: dict[str, list[Mark]]
    absent: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def bad_rows(self) -> list[Mark]:
        return list({(m.answer.file, m.answer.row): m for m in self.marks if m.problem}.values())


def mark(
    judge: Judge,
    marker: Marker,
    answers: AnswerSet,
    rulings: Rulings | None = None,
    *,
    kept: Iterable[Finding] = (),
    progress: Progress | None = None,
) -> Marking:
    """`kept` are the findings of an earlier marking, which stand even if the judge has since changed."""
    placer = Placer(marker, answers.answers)
    if marker.kind.letter_binds:
        answers = split_at_spaces(answers, get_language(marker.language), placer.letter_of)
    marks = [_placed(placer, answer, marker) for answer in answers.answers]
    asked = [_asked(each) for each in marks]
    findings = marker.kind.find(judge, marker, list(dict.fromkeys(filter(None, asked))), progress)
    earlier = {(each.card, each.letter, each.text): each for each in kept if each.code != NO_PICTURE}
    rows_of: dict[str, list[int]] = {}
    for index, (each, key) in enumerate(zip(marks, asked, strict=True)):
        found = findings[key] if key else None
        if isinstance(found, WordJudgeError):
            marks[index] = Mark(each.answer, problem=found.text(marker.ui_language))
        elif each.place:
            rows_of.setdefault(each.place.pupil, []).append(index)
            if found:
                marks[index] = replace(each, found=_as_kept(found, earlier))
    pupils = {}
    for name, rows in rows_of.items():
        pupils[name] = under_rulings(
            [marks[row] for row in rows], rulings or {}, marker.language, marker.ui_language
        )
        for row, each in zip(rows, pupils[name], strict=True):
            marks[row] = each
    present = {name: own for name, own in pupils.items() if any(each.answer.word for each in own)}
    absent = tuple(name for name in pupils if name not in present)
    return Marking(marker, tuple(marks), present, absent, tuple(_notes(marker, answers, present, absent)))


def under_rulings(marks: Sequence[Mark], rulings: Rulings, language: str, ui_language: str) -> list[Mark]:
    """One pupil's marks, in the order written, each with its verdict. It needs no judge and no picture."""
    written = [each.found for each in marks if each.found]
    kind = next((each.place.kind for each in marks if each.place), None)
    verdicts = iter(kind.mark(written, rulings, language, ui_language) if kind else ())
    return [replace(each, verdict=next(verdicts)) if each.found else each for each in marks]


def _as_kept(found: Finding, earlier: dict[tuple[str, str, str], Finding]) -> Finding:
    """Reasons are not stored, since each reader has a language; today's is lent if it still fits."""
    old = earlier.get((found.card, found.letter, found.text))
    if old is None:
        return found
    return (
        replace(old, reason=found.reason) if (old.verdict, old.code) == (found.verdict, found.code) else old
    )


def _placed(placer: Placer, answer: Answer, marker: Marker) -> Mark:
    try:
        place = placer.place(answer)
    except BadInputError as error:
        return Mark(answer, problem=error.text(marker.ui_language))
    try:
        clean(answer.word)
    except BadInputError as error:
        if error.code == "word_too_long":
            return Mark(answer, problem=message(marker.ui_language, "quiz.row_long", most=MAX_WORD_LENGTH))
    return Mark(answer, place)


def _asked(each: Mark) -> Asked | None:
    try:
        return (
            Asked(each.place.card, each.place.letter or "", clean(each.answer.word)) if each.place else None
        )
    except BadInputError:
        return None


def _notes(
    marker: Marker, answers: AnswerSet, pupils: dict[str, list[Mark]], absent: Sequence[str]
) -> Iterable[str]:
    ui_language = marker.ui_language
    yield from (note.text(ui_language) for note in answers.notes)
    if answers.carried:
        names = ", ".join(message(ui_language, f"report.column_{column}") for column in answers.carried)
        yield message(ui_language, "quiz.note_carried", columns=names)
    if not marker.forms and any(answer.form for answer in answers.answers):
        yield message(ui_language, "quiz.note_unknown_form")
    if absent:
        yield message(ui_language, "quiz.note_absent", count=len(absent))
    marks = [each for own in pupils.values() for each in own]
    if marker.kind.letter_binds and any(each.place and not each.place.letter for each in marks):
        yield message(ui_language, "quiz.note_no_letters")
    alike: dict[str, str] = {}
    for name in pupils:
        if alike.setdefault(fold(name), name) != name:
            yield message(ui_language, "quiz.note_alike", first=alike[fold(name)], second=name)
    verdicts = [each.verdict for each in marks if each.verdict]
    codes = [each.code for each in verdicts]
    if len(codes) >= 10 and sum(code in MISSPELT_CODES for code in codes) > len(codes) / 2:
        yield message(ui_language, "quiz.note_language")
    if words := [f"{each.card}:{each.word}" for each in verdicts if each.code == "stock_spent"]:
        yield message(ui_language, "quiz.note_stock", words=named(words, quoted=False))
    if NO_PICTURE in codes:
        yield message(ui_language, "quiz.note_no_picture")
