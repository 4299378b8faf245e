"""Marking a class. Each distinct card, letter and word is judged once, so time grows with the rows."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from cards import Card
from cards.spreadsheet import fold
from judge.errors import BadInputError, WordJudgeError
from judge.language import MAX_WORD_LENGTH, clean, get_language
from judge.messages import message
from judge.protocol import MISSPELT_CODES, SLIP_CODES, Judge, Question, Verdict
from judge.quiz.answers import Answer, AnswerSet
from judge.quiz.placing import Marker, Place, Placer

_BATCH = 200
_Asked = tuple[Card, str | None, str]


@dataclass(frozen=True)
class Mark:
    """A bad row has a `problem` and no `place`; a line left blank has no `verdict`.

    `spelling` is the likely word, if this one was misspelt or lacked its diacritics.
    """

    answer: Answer
    place: Place | None = None
    verdict: Verdict | None = None
    spelling: str = ""
    problem: str = ""


@dataclass(frozen=True)
class Marking:
    """`pupils` leaves out those who wrote nothing at all: they were absent, and did not score nought."""

    marker: Marker
    marks: tuple[Mark, ...]
    pupils: dict[str, list[Mark]]
    notes: tuple[str, ...]

    @property
    def bad_rows(self) -> list[Mark]:
        return list({(m.answer.file, m.answer.row): m for m in self.marks if m.problem}.values())


def mark(
    judge: Judge, marker: Marker, answers: AnswerSet, progress: Callable[[int, int], None] | None = None
) -> Marking:
    """Give it a judge that holds the class's rulings, and call it again after `settling.settle`."""
    placer = Placer(marker, answers.answers)
    marks = [_placed(placer, answer, marker) for answer in answers.answers]
    asked = [_asked(each) for each in marks]
    verdicts = _judged(judge, marker, list(dict.fromkeys(filter(None, asked))), progress)
    earlier: defaultdict[str, _Earlier] = defaultdict(lambda: _Earlier(marker))
    pupils: dict[str, list[Mark]] = {}
    for index, (each, key) in enumerate(zip(marks, asked, strict=True)):
        verdict = verdicts[key] if key else None
        if isinstance(verdict, WordJudgeError):
            each = Mark(each.answer, problem=verdict.text(marker.ui_language))
        elif key and verdict and each.place:
            spelling = verdict.word if verdict.word != key[2] else ""
            if verdict.code in MISSPELT_CODES:
                spelling = verdict.likely_word or ""
            verdict = earlier[each.place.pupil].checked(replace(verdict, typed=each.answer.word))
            each = replace(each, verdict=verdict, spelling=spelling)
        marks[index] = each
        if each.place:
            pupils.setdefault(each.place.pupil, []).append(each)
    present = {name: own for name, own in pupils.items() if any(each.answer.word for each in own)}
    notes = _notes(marker, answers, present, len(pupils) - len(present))
    return Marking(marker, tuple(marks), present, tuple(notes))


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


def _asked(each: Mark) -> _Asked | None:
    try:
        return (each.place.card, each.place.letter, clean(each.answer.word)) if each.place else None
    except BadInputError:
        return None


def _judged(
    judge: Judge, marker: Marker, asked: Sequence[_Asked], progress: Callable[[int, int], None] | None
) -> dict[_Asked, Verdict | WordJudgeError]:
    verdicts: list[Verdict | WordJudgeError] = []
    # The judge keeps only so many pictures in mind, so finish with one before the next.
    asked = sorted(asked, key=lambda key: key[0].id)
    for start in range(0, len(asked), _BATCH):
        verdicts += judge.judge_batch(
            [
                Question(
                    card,
                    word,
                    marker.language,
                    letter,
                    strictness=marker.strictness,
                    ui_language=marker.ui_language,
                    exact_spelling=marker.exact_spelling,
                )
                for card, letter, word in asked[start : start + _BATCH]
            ]
        )
        if progress:
            progress(len(verdicts), len(asked))
    for verdict in verdicts:
        # A judge that fails is no fault of the pupil's row.
        if isinstance(verdict, WordJudgeError) and not isinstance(verdict, BadInputError):
            raise verdict
    return dict(zip(asked, verdicts, strict=True))


class _Earlier:
    """One pupil's words so far. As in the game (R8, D8), only a word that counted is used up."""

    def __init__(self, marker: Marker) -> None:
        self._ui_language = marker.ui_language
        self._language = get_language(marker.language)
        self._counted: dict[str, str] = {}
        self._waiting: dict[tuple[str, str], str] = {}

    def checked(self, verdict: Verdict) -> Verdict:
        if verdict.code in SLIP_CODES:
            return verdict
        parts = sorted(self._language.repeat_keys(verdict.lemma))
        case = (verdict.card, max(parts, key=len, default=""))
        first = next(filter(None, map(self._counted.get, parts)), None) or self._waiting.get(case)
        if first:
            reason = message(self._ui_language, "quiz.repeated", earlier=first)
            return replace(
                verdict, verdict="reject", probability=0.0, code="repeated", reason=reason, source="rule"
            )
        if verdict.verdict == "accept":
            self._counted |= dict.fromkeys(parts, verdict.word)
        elif verdict.verdict == "unsure":
            self._waiting[case] = verdict.word
        return verdict


def _notes(marker: Marker, answers: AnswerSet, pupils: dict[str, list[Mark]], absent: int) -> Iterable[str]:
    ui_language = marker.ui_language
    if answers.carried:
        names = ", ".join(message(ui_language, f"report.column_{column}") for column in answers.carried)
        yield message(ui_language, "quiz.note_carried", columns=names)
    if not marker.forms and any(answer.form for answer in answers.answers):
        yield message(ui_language, "quiz.note_unknown_form")
    if absent:
        yield message(ui_language, "quiz.note_absent", count=absent)
    if any(each.place and not each.place.letter for own in pupils.values() for each in own):
        yield message(ui_language, "quiz.note_no_letters")
    alike: dict[str, str] = {}
    for name in pupils:
        if alike.setdefault(fold(name), name) != name:
            yield message(ui_language, "quiz.note_alike", first=alike[fold(name)], second=name)
    verdicts = [each.verdict for own in pupils.values() for each in own if each.verdict]
    if len(verdicts) >= 10 and sum(v.code in MISSPELT_CODES for v in verdicts) > len(verdicts) / 2:
        yield message(ui_language, "quiz.note_language")
