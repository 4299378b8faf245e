"""What callers are shown. A pupil's views hold no verdict, and nothing about another pupil."""

from dataclasses import dataclass, field
from typing import Literal

from judge.quiz.grading import Grade, Grading
from judge.quiz.scores import Direction, Level, Unit

PaperStatus = Literal["writing", "handed_in", "time_up", "closed"]
WordState = Literal["known", "misspelt", "unsure", "missed"]
WordMark = Literal["right", "half", "wrong", "unsure"]


@dataclass(frozen=True, kw_only=True)
class OfAKind:
    """`kind` is `letters`, `naming`, `level` or `level_naming`; expect more. `naming` marks the second."""

    kind: str
    naming: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "naming", self.kind == "naming")


@dataclass(frozen=True)
class QuizInfo(OfAKind):
    """`cards` are the tasks on a paper, `words` the most for one, and `time_limit` each pupil's seconds.

    One that is `for_practice` gives no grade, and no change is counted from it. `full_marks` are the points
    for 100%, unless the teacher sets others. With `voice`, a phone says each task's `caption` aloud.
    """

    id: str
    name: str
    class_name: str
    status: Literal["open", "closed"]
    language: str
    cards: int
    words: int
    time_limit: int | None
    exact_spelling: bool
    created: float
    practice: bool
    for_practice: bool = False
    full_marks: int | None = None
    voice: bool = False


@dataclass(frozen=True)
class NewLink:
    """The token is not stored, so it cannot be shown again."""

    id: str
    join_token: str
    join_url: str


@dataclass(frozen=True)
class LateWord:
    """A word for a task (counted from 1), or its removal, that came too late or found the card full."""

    task: int
    word: str
    remove: bool


@dataclass(frozen=True)
class LateCard:
    """The `words` that now count for a task (counted from 1) which has late or left ones."""

    task: int
    words: list[str]


@dataclass(frozen=True)
class PupilProgress:
    """`written` counts the words of each task. An `offline` device may hold words that it could not send.

    `typed` is the name that the pupil gave. Unless it is `matched` to the class's list, the teacher must say
    whose paper it is, perhaps one of the `candidates`. `late` words wait; `left` ones were turned down.
    """

    paper: str
    name: str
    form: str
    status: PaperStatus
    written: list[int]
    time_left: float | None
    released: bool
    offline: bool
    pupil_id: str | None
    typed: str
    by_code: bool
    matched: bool
    candidates: list[str]
    late: list[LateWord]
    left: list[LateWord]
    late_cards: list[LateCard]


@dataclass(frozen=True)
class TypedIn:
    """How many `papers` the file held, and what the teacher should know about its names and columns."""

    papers: int
    notes: list[str]


@dataclass(frozen=True)
class RejoinCode:
    """It works once, and is not stored, so it cannot be shown again."""

    code: str


@dataclass(frozen=True)
class OnTheList:
    """A pupil of the class, with the id of their `paper` in this quiz if they have one."""

    id: str
    name: str
    paper: str | None


@dataclass(frozen=True)
class QuizProgress:
    """`revision` changes whenever a paper's words do. `missing` are those `listed` with no paper."""

    quiz: QuizInfo
    deck: str
    forms: list[str]
    revision: str
    pupils: list[PupilProgress]
    missing: list[str]
    listed: list[OnTheList]
    grading: Grading


@dataclass(frozen=True)
class PaperTask:
    """In a naming quiz `card` is only a number, there is no title, and `letter` may be empty.

    One with a `caption` shows four pictures, A and B above C and D. The answer is the letter of that word's.
    One with a `clue` asks to translate it, and its picture bears only that text.
    """

    card: str
    title: dict[str, str]
    letter: str
    words: list[str]
    caption: str = ""
    clue: str = ""


@dataclass(frozen=True)
class PupilPaper:
    """`late` counts the words that wait for the teacher. `next` are the unanswered tasks, counted from 1.

    A level test has more `tasks` than the quiz's `cards`, and gains one with each answer, which is final.
    Ask the first of `next` each time.
    """

    quiz: QuizInfo
    name: str
    status: PaperStatus
    time_left: float | None
    tasks: list[PaperTask]
    credit: str
    late: int
    next: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Delivery:
    """Every edit has arrived. There is no `paper` for a device that it has left."""

    paper: PupilPaper | None


@dataclass(frozen=True)
class Exercise(OfAKind):
    """`withheld` are the tasks, counted from 1, that an open quiz asks. They are blank, and get no answer."""

    language: str
    tasks: list[PaperTask]
    credit: str
    withheld: list[int]


@dataclass(frozen=True)
class Feedback:
    """`answer` is a word that would be right, if one is known."""

    state: WordState
    reason: str
    answer: str


@dataclass(frozen=True)
class NewPaper:
    token: str
    paper: PupilPaper


@dataclass(frozen=True)
class MarkedWord:
    """One card and lemma, however many pupils wrote it. `decided` means that a person had the last word.

    For `spent` of its pupils it was a task's second stock word, and counts only if the teacher accepts it.
    `mark` is what it earns now, and `judged` what the judge gave it.
    """

    card: str
    title: str
    word: str
    verdict: Literal["accept", "unsure", "reject"]
    decided: bool
    pupils: int
    reason: str
    spent: int = 0
    mark: WordMark = "unsure"
    judged: WordMark = "unsure"


@dataclass(frozen=True)
class Change:
    """Since the result of that name and date. Unless `direction` is `unclear`, it is beyond the error.

    There is no `amount` if the two results cannot be compared.
    """

    since_name: str
    since_date: str
    direction: Direction
    amount: float | None
    unit: Unit


@dataclass(frozen=True)
class PupilScore:
    """Practice has no `level`. A pupil's first result has no `change`."""

    name: str
    valid: int
    unsure: int
    answers: int
    known: int
    grade: Grade
    level: Level | None = None
    change: Change | None = None


@dataclass(frozen=True)
class QuizMarks:
    """Those who wrote nothing are `absent`, and have no score.

    `reliability` is the share of the spread between pupils that is no error, from five pupils on.
    After a level test, `next_words` are for the class to learn next.
    """

    pupils: list[PupilScore]
    words: list[MarkedWord]
    absent: list[str]
    reliability: float | None = None
    next_words: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class FormSummary(OfAKind):
    code: str
    language: str
    deck: str
    cards: int
    words: int
    time_limit: int | None
    for_practice: bool = False


@dataclass(frozen=True)
class PupilSummary:
    """One who is `waiting` is on no list, and stands for work of which the teacher must say whose it is."""

    id: str
    name: str
    class_name: str
    results: int
    papers: int
    waiting: bool = False


@dataclass(frozen=True)
class PupilErased:
    """Unless `wiped`, the database's unused space or its logs may still hold old copies.

    `doubtful` is the work that may be the pupil's too, and is still kept.
    """

    results: int
    papers: int
    wiped: bool
    doubtful: list[PupilSummary]


@dataclass(frozen=True)
class ListedPupil:
    id: str
    name: str
    code: str


@dataclass(frozen=True)
class ClassList:
    """Until the teacher has `listed` its pupils, a class has those of whom a paper or a result is kept.

    No two have the same `name`: namesakes each have a tag, as in `Ján Novák (4.A)`. `waiting` is the work
    that is nobody's yet; merging it into a pupil makes it theirs.
    """

    id: str
    name: str
    listed: bool
    pupils: list[ListedPupil]
    waiting: list[ListedPupil]
    notes: list[str]


@dataclass(frozen=True)
class PupilResult(OfAKind):
    name: str
    date: str
    language: str
    valid: int
    known: int
    grade: Grade
    for_practice: bool = False
    level: Level | None = None
    change: Change | None = None


@dataclass(frozen=True)
class PupilWord:
    """A word that was asked for or that the pupil found, as it went the last time."""

    word: str
    language: str
    state: WordState
    written: list[str]
    date: str


@dataclass(frozen=True)
class PupilSeries:
    """A pupil's results on one scale, oldest first. `level`, `growth` and `remarks` are for a parent to read.

    Growth is from the first to the last. `plot` is an SVG picture, if there are several.
    """

    title: str
    results: list[PupilResult]
    level: str
    growth: str
    remarks: list[str]
    plot: str | None


@dataclass(frozen=True)
class PupilPage:
    """`results` are oldest first. Of the `series`, a level in words comes first, and then the latest.

    `to_learn` are words that a level test proposes.
    """

    id: str
    name: str
    code: str
    class_id: str
    class_name: str
    results: list[PupilResult]
    words: list[PupilWord]
    series: list[PupilSeries]
    to_learn: list[str]


@dataclass(frozen=True)
class ClassResult:
    """A class's mean in one quiz. `change` is that of the pupils who have an earlier result on its scale."""

    class_id: str
    class_name: str
    name: str
    date: str
    pupils: int
    level: Level
    change: Change | None


@dataclass(frozen=True)
class ClassSeries:
    """Results on one scale, oldest first, which alone can be compared. `plot` is an SVG picture of several.

    `findings` say in words whether the classes differ beyond the error.
    """

    kind: str
    language: str
    title: str
    results: list[ClassResult]
    findings: list[str]
    plot: str | None


@dataclass(frozen=True)
class Growth:
    """Where classes are compared, `unshared` counts the quizzes left out because only one had their like."""

    series: list[ClassSeries]
    unshared: int


@dataclass(frozen=True)
class WordRow:
    """A state for each of the class's words; None for one that the pupil was never asked."""

    id: str
    name: str
    states: list[WordState | None]


@dataclass(frozen=True)
class ClassWords:
    words: list[str]
    pupils: list[WordRow]
