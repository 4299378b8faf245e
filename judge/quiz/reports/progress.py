"""What pupils know over time: one pupil's results and words, and a class's grid of words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from judge.errors import RefusedError
from judge.messages import Message, message
from judge.quiz.classes import Pupil, SchoolClass
from judge.quiz.findings import Finding, Rulings, state_of
from judge.quiz.forms import Task, kind_named
from judge.quiz.gradebook import Gradebook
from judge.quiz.growth import Standing, baseline, change_of
from judge.quiz.history import Result, by_pupil, when
from judge.quiz.register import Register
from judge.quiz.reports.parents import Step, pupil_series
from judge.quiz.reports.polite import politely
from judge.quiz.view import ClassWords, PupilPage, PupilResult, PupilWord, WordRow, WordState
from judge.quiz.wording import GRADE_COLUMNS, Rows, change_cell, grade_cells, headings, level_figures


@dataclass(frozen=True)
class Attempt:
    """How a pupil did at one task."""

    task: Task
    result: Result
    verdicts: list[Finding]

    @property
    def state(self) -> WordState:
        return state_of(self.verdicts)

    @property
    def key(self) -> tuple[str, ...]:
        language = self.result.sitting.language
        return language, *kind_named(self.result.kind).topic(self.task, language)

    def words(self, ui_language: str) -> Iterator[PupilWord]:
        sitting = self.result.sitting
        kind = kind_named(self.result.kind)
        for word, state in kind.words_shown(self.task, self.verdicts, sitting.language, ui_language).items():
            own = [each for each in self.verdicts if not kind.letter_binds or word in (each.word, each.meant)]
            written = [politely(each.text, sitting.language) for each in own if not self.task.choices]
            # A target is the teacher's own word, and any other is the pupil's.
            if not kind.letter_binds or politely(word, sitting.language) == word:
                yield PupilWord(word, sitting.language, state, written, sitting.date)


def attempts(results: Sequence[Result], rulings: Rulings) -> list[Attempt]:
    """One pupil's latest attempt at each task. `results` are oldest first."""
    latest: dict[tuple[str, ...], Attempt] = {}
    for result in results:
        marks = result.marks(rulings)
        for task in kind_named(result.kind).tasks_listed(result):
            own = [m.verdict for m in marks if m.verdict and m.verdict.task == (task.card, task.letter)]
            own_task = task if task.art else replace(task, deck=task.deck or result.deck)
            attempt = Attempt(own_task, result, own)
            latest[attempt.key] = attempt
    return list(latest.values())


def words_of(tried: Sequence[Attempt], ui_language: str) -> list[PupilWord]:
    """Each word as it last went. Not thinking of a word that nobody asked for does not undo knowing it."""
    words: dict[tuple[str, str], PupilWord] = {}
    for attempt in sorted(tried, key=lambda each: when(each.result.sitting)):
        for each in attempt.words(ui_language):
            key = (each.language, each.word)
            if key not in words or each.word not in attempt.task.examples or each.state != "missed":
                words[key] = each
    return list(words.values())


def pupil_page(register: Register, pupil_id: str, ui_language: str) -> PupilPage:
    school_class, pupil = register.find_pupil(pupil_id)
    gradebook = register.gradebook(school_class.name)
    return _page(school_class, pupil, gradebook.results(pupil=pupil.id), gradebook.rulings(), ui_language)


def pupil_pages(register: Register, school_class: SchoolClass, ui_language: str) -> list[PupilPage]:
    """Of those who have a result. Raises if nobody has."""
    gradebook = register.gradebook(school_class.name)
    rulings = gradebook.rulings()
    pages = [
        _page(school_class, pupil, results, rulings, ui_language)
        for pupil in school_class.pupils
        if (results := gradebook.results(pupil=pupil.id))
    ]
    if not pages:
        raise RefusedError(Message("marks.no_results"), code="no_papers")
    return pages


def _page(
    school_class: SchoolClass, pupil: Pupil, stored: Sequence[Result], rulings: Rulings, ui_language: str
) -> PupilPage:
    results = [result.under(rulings) for result in stored]
    earlier: list[Standing] = []
    shown = []
    by_scale: dict[str, list[Step]] = {}
    for each in results:
        now = Standing.of(each)
        then = baseline(earlier, now) if now else None
        result = PupilResult(
            name=each.sitting.name,
            date=each.sitting.date,
            language=each.sitting.language,
            kind=each.kind,
            valid=each.measures["valid"],
            known=each.known,
            grade=each.grade,
            for_practice=each.practice,
            level=now.level if now else None,
            change=change_of([(then, now)]) if then and now else None,
        )
        shown.append(result)
        if now:
            earlier.append(now)
            by_scale[now.scale] = [*by_scale.pop(now.scale, ()), Step(each, now, result)]
    latest_first = [*by_scale.values()][::-1]
    scales = sorted(latest_first, key=lambda steps: steps[-1].standing.level.unit != "words")
    words = words_of(attempts(results, rulings), ui_language)
    known = {each.word for each in words if each.state == "known"}
    proposed = (word for *_, last in scales for word in kind_named(last.result.kind).to_learn([last.result]))
    return PupilPage(
        id=pupil.id,
        name=pupil.name,
        code=pupil.code,
        class_id=school_class.id,
        class_name=school_class.name,
        results=shown,
        words=words,
        series=[pupil_series(steps, ui_language) for steps in scales],
        to_learn=[word for word in dict.fromkeys(proposed) if word not in known],
    )


def class_words(gradebook: Gradebook, ui_language: str) -> ClassWords:
    """The most recently asked words come first."""
    rulings = gradebook.rulings()
    histories = by_pupil(each for each in gradebook.results() if kind_named(each.kind).taught)
    pupils = gradebook.school_class().pupils
    tried = [attempts(histories.get(pupil.id, []), rulings) for pupil in pupils]
    known = [words_of(own, ui_language) for own in tried]
    every = sorted((each for own in known for each in own), key=lambda each: each.word)
    every.sort(key=lambda each: each.date, reverse=True)
    keys = dict.fromkeys((each.language, each.word) for each in every)
    rows = []
    for pupil, own in zip(pupils, known, strict=True):
        states = {(each.language, each.word): each.state for each in own}
        rows.append(WordRow(pupil.id, pupil.name, [states.get(key) for key in keys]))
    return ClassWords([word for _, word in keys], rows)


def result_rows(page: PupilPage, language: str) -> Rows:
    rows = [headings(language, "date", "quiz", "valid", "known", *GRADE_COLUMNS, "change", "level")]
    for each in page.results:
        name = each.name or message(language, f"report.kind_{each.kind}")
        grade = grade_cells(vars(each.grade), language, practice=each.for_practice)
        change = each.change
        since = change_cell(change.amount, change.direction, change.unit, language) if change else ""
        rows.append([each.date, name, each.valid, each.known, *grade, since, _words_known(each, language)])
    return rows


def _words_known(result: PupilResult, language: str) -> str:
    if result.level is None or result.level.unit != "words":
        return ""
    return "{value} ({low}–{high})".format(**level_figures(result.level, language))


def word_rows(page: PupilPage, language: str) -> Rows:
    rows = [
        [each.word, _state(each.state, language), ", ".join(each.written), each.date] for each in page.words
    ]
    return [headings(language, "word", "state", "written", "date"), *rows]


def page_rows(page: PupilPage, language: str) -> Rows:
    return [[page.name, page.class_name], [], *result_rows(page, language), [], *word_rows(page, language)]


def grid_rows(grid: ClassWords, language: str) -> Rows:
    rows = [[row.name, *(_state(state, language) for state in row.states)] for row in grid.pupils]
    return [[*headings(language, "pupil"), *grid.words], *rows]


def _state(state: WordState | None, language: str) -> str:
    return message(language, f"report.state_{state}") if state else ""
