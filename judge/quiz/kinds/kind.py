"""What a kind of quiz must say: how it is composed, put to a pupil, marked and reported."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cards import Card, Deck
from judge.errors import WordJudgeError
from judge.messages import Message
from judge.protocol import Judge
from judge.quiz.findings import Asked, Finding, Progress, Rulings, WordState, state_of
from judge.quiz.forms import Form, Recipe, Task
from judge.quiz.placing import Marker
from judge.quiz.scores import Scale, Score, points_error
from judge.referee.local import LocalJudge

if TYPE_CHECKING:
    from judge.quiz.bank import Entry
    from judge.quiz.history import Result
    from judge.quiz.papers import Paper

# Called only when a verdict is needed, since getting a judge may mean downloading its model.
GetJudge = Callable[[], LocalJudge]
# Reads the results of the kind with this name.
ResultsOfKind = Callable[[str], Sequence["Result"]]


@dataclass(frozen=True)
class Materials:
    """What forms are made of. `source` finds the `deck` again; `unit` holds a chosen unit's tasks.

    `made_before` are the forms that the same recipe gave on this deck earlier, if any. `of_class` reads the
    results of the class that the forms are for, and `of_school` those of all the teacher's classes.
    """

    deck: Deck
    source: str
    judge: GetJudge
    unit: Sequence[Task] = ()
    made_before: Sequence[Form] = ()
    progress: Progress | None = None
    of_class: ResultsOfKind = lambda _: ()
    of_school: ResultsOfKind = lambda _: ()


class Kind(ABC):
    name: str
    # Which of `words`, `letters`, `hints` and `unit` a teacher may give, and the tasks by default.
    options: Collection[str]
    default_tasks: int
    # Whether an answer must start with its task's letter, which is otherwise a hint.
    letter_binds: bool
    # Whether a card's id and title would give the answer away.
    hides_cards: bool
    # Whether a new answer takes the place of the one before.
    replaces_answer: bool
    # Whether scores depend on the pictures, or the form alone will do for marking.
    needs_pictures: bool
    # Whether its results get a per cent and a grade.
    graded = True
    # Whether its words were taught, and so are repeated, practised and listed. If not, a repeat asks others.
    taught = True
    # A picture's side on a printed sheet, in millimetres.
    picture_side: int
    # The columns and the title of a printed sheet, and the help above its spreadsheet.
    sheet_columns = 2
    title = Message("quiz.title")
    typing_help = Message("quiz.answer_sheet_help")
    # The outcome of a rejected answer by its code, if not "unrelated"; and the codes that a report names.
    outcome_of_code: Mapping[str, str]
    named_codes: Collection[str]
    # What the report's page shows: the parts of each bar, a pupil's figures, and the optional sections.
    bars: Sequence[str]
    figures: Sequence[str]
    sections: Collection[str]

    @property
    def wordings(self) -> Sequence[str]:
        """The prefixes of its own messages in a report; the first that has one is used."""
        return (self.name,)

    def languages_in(self, deck: Deck) -> set[str]:
        """Those that the deck itself suggests for such a quiz."""
        return set()

    def coded(self, recipe: Recipe) -> dict[str, object]:
        """What it adds to the makings of a form's code. Codes are printed, so this never changes."""
        return {}

    @abstractmethod
    def compose(self, recipe: Recipe, materials: Materials) -> tuple[list[Form], list[Message]]:
        """The parallel forms, and what the teacher should know about them."""

    @abstractmethod
    def parallel(
        self, judge: GetJudge, deck: Deck, recipe: Recipe, earlier: Sequence[Form]
    ) -> Sequence[Task]:
        """Tasks for those who have had the `earlier` forms, and as hard as the first of them."""

    @abstractmethod
    def can_ask(self, task: Task, language: str) -> bool: ...

    def dealt(self, form: Form, paper: "Paper", earlier: ResultsOfKind) -> "Paper":
        """A new paper for a phone, perhaps with tasks of its own. `earlier` reads the pupil's results."""
        return paper

    def adapted(self, form: Form, paper: "Paper") -> "Paper":
        """After new answers: the paper with further tasks, or in another order. It needs no judge."""
        return paper

    def caption(self, task: Task) -> str:
        """A word that is shown with the picture."""
        return ""

    @abstractmethod
    def summary(self, forms: Sequence[Form], ui_language: str) -> list[str]:
        """Lines that describe new forms to their teacher."""

    @abstractmethod
    def instructions(self, recipe: Recipe) -> list[Message]: ...

    @abstractmethod
    def prompt(self, task: Task) -> Message: ...

    @abstractmethod
    def in_words(self, card: Card, task: Task, language: str, ui_language: str) -> Message:
        """The task for a pupil who cannot see its picture."""

    @abstractmethod
    def example(self, judge: Judge, card: Card, task: Task, recipe: Recipe) -> str:
        """A right answer; empty if none is known."""

    @abstractmethod
    def find(
        self, judge: Judge, marker: Marker, asked: Sequence[Asked], progress: Progress | None
    ) -> dict[Asked, Finding | WordJudgeError]:
        """What each answer is worth by itself, before any decision of the teacher's."""

    @abstractmethod
    def ruling_key(self, card: Card, word: str, language: str) -> tuple[str, str]:
        """The fingerprint and lemma under which a decision on a cleaned word is kept."""

    @abstractmethod
    def mark(
        self, found: Sequence[Finding], rulings: Rulings, language: str, ui_language: str
    ) -> list[Finding]:
        """The verdict on each of one pupil's answers, in the order written. It needs no judge or picture."""

    @abstractmethod
    def comparable_by(self, form: Form) -> set[str]:
        """Equal for forms whose results can fairly be compared."""

    @abstractmethod
    def topic(self, task: Task, language: str) -> tuple[str, ...]:
        """Equal for tasks that ask the same, in whichever quiz."""

    def label(self, task: Task, language: str, ui_language: str) -> str:
        """The word that the task asks for."""
        return task.card

    def tasks_listed(self, result: "Result") -> Sequence[Task]:
        """Those that say something about single words, for a pupil's page."""
        return result.tasks

    def words_shown(
        self, task: Task, verdicts: Sequence[Finding], language: str, ui_language: str
    ) -> dict[str, WordState]:
        """What the answers to a task show about the pupil's words."""
        return {self.label(task, language, ui_language): state_of(verdicts)}

    def measures(self, tasks: Sequence[Task], verdicts: Sequence[Finding]) -> dict[str, Any]:
        """What a result keeps besides the counts that every kind has."""
        return {}

    def next_words(self, results: Sequence["Result"]) -> Sequence["Entry"]:
        """Words of the bank that these pupils should learn next."""
        return ()

    def score(self, result: "Result") -> Score | None:
        """All that growth and comparison use. It needs no judge or database. By default, the points."""
        grade = result.grade
        lines = result.lines or math.inf
        credit = result.grading.misspelling_credit
        key = f"{self.name}/{result.sitting.language}/{result.conditions}/{credit:g}"
        scale = Scale(key, "points", grade.out_of, lambda points: min(max(points, 0), lines))
        return Score(scale, grade.points, points_error(grade.points, result.lines))

    def remarks(self, result: "Result") -> list[Message]:
        """Sentences that follow the level on a parent's page."""
        return []

    def to_learn(self, results: Sequence["Result"]) -> list[str]:
        """The `next_words`, as they are written."""
        return [entry.written[results[0].sitting.language] for entry in self.next_words(results)]

    @abstractmethod
    def formulas(self, ui_language: str) -> dict[str, str]:
        """How each figure of the report is computed."""
