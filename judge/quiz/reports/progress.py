"""What pupils know over time: one pupil's results and words, and a class's grid of words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from judge.messages import message
from judge.quiz.findings import Rulings
from judge.quiz.forms import Task, kind_named
from judge.quiz.gradebook import Gradebook
from judge.quiz.history import Result, by_pupil, when
from judge.quiz.marking import Mark
from judge.quiz.pupil_names import pupil_key
from judge.quiz.register import Register
from judge.quiz.reports.measures import is_known, outcome
from judge.quiz.view import ClassWords, PupilPage, PupilResult, PupilWord, WordRow, WordState
from judge.quiz.wording import GRADE_COLUMNS, Rows, grade_cells, headings


@dataclass(frozen=True)
class Attempt:
    """How a pupil did at one task."""

    task: Task
    result: Result
    state: WordState
    written: list[str]

    @property
    def key(self) -> tuple[str, ...]:
        language = self.result.sitting.language
        return language, *kind_named(self.result.kind).topic(self.task, language)

    def label(self, ui_language: str) -> str:
        return kind_named(self.result.kind).label(self.task, self.result.sitting.language, ui_language)


def state_of(marks: Sequence[Mark]) -> WordState:
    """How one task went, by the best of its answers."""
    outcomes = set(map(outcome, marks))
    if "valid" in outcomes:
        return "known"
    if any(map(is_known, marks)):
        return "misspelt"
    return "unsure" if "unsure" in outcomes else "missed"


def attempts(results: Sequence[Result], rulings: Rulings) -> list[Attempt]:
    """One pupil's latest attempt at each task. `results` are oldest first."""
    latest: dict[tuple[str, ...], Attempt] = {}
    for result in results:
        marks = result.marks(rulings)
        for task in result.tasks:
            own = [m for m in marks if m.verdict and m.verdict.task == (task.card, task.letter)]
            own_task = task if task.art else replace(task, deck=task.deck or result.deck)
            attempt = Attempt(own_task, result, state_of(own), [each.answer.word for each in own])
            latest[attempt.key] = attempt
    return list(latest.values())


def pupil_page(register: Register, pupil_id: str, ui_language: str) -> PupilPage:
    school_class, pupil = register.find_pupil(pupil_id)
    gradebook = register.gradebook(school_class.name)
    rulings = gradebook.rulings()
    results = [result.under(rulings) for result in gradebook.results(pupil=pupil_key(pupil.name))]
    words = [
        PupilWord(each.label(ui_language), each.key[0], each.state, each.written, each.result.sitting.date)
        for each in attempts(results, rulings)
    ]
    shown = [
        PupilResult(
            name=each.sitting.name,
            date=each.sitting.date,
            language=each.sitting.language,
            kind=each.kind,
            valid=each.measures["valid"],
            known=each.known,
            grade=each.grade,
        )
        for each in results
    ]
    return PupilPage(pupil.id, pupil.name, pupil.code, school_class.id, school_class.name, shown, words)


def class_words(gradebook: Gradebook, ui_language: str) -> ClassWords:
    """The most recently asked words come first."""
    rulings = gradebook.rulings()
    histories = by_pupil(gradebook.results())
    pupils = gradebook.school_class().pupils
    tried = [attempts(histories.get(pupil.name.casefold(), []), rulings) for pupil in pupils]
    every = sorted((each for own in tried for each in own), key=lambda each: each.label(ui_language))
    every.sort(key=lambda each: when(each.result.sitting), reverse=True)
    labels = {each.key: each.label(ui_language) for each in every}
    rows = []
    for pupil, own in zip(pupils, tried, strict=True):
        states = {each.key: each.state for each in own}
        rows.append(WordRow(pupil.id, pupil.name, [states.get(key) for key in labels]))
    return ClassWords(list(labels.values()), rows)


def result_rows(page: PupilPage, language: str) -> Rows:
    rows = [headings(language, "date", "quiz", "valid", "known", *GRADE_COLUMNS)]
    for each in page.results:
        name = each.name or message(language, f"report.kind_{each.kind}")
        rows.append([each.date, name, each.valid, each.known, *grade_cells(vars(each.grade), language)])
    return rows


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
