"""What callers are shown. A pupil's views hold no verdict, and nothing about another pupil."""

from dataclasses import dataclass
from typing import Literal

PaperStatus = Literal["writing", "handed_in", "time_up", "closed"]


@dataclass(frozen=True)
class QuizInfo:
    """`cards` are the tasks on a paper, `words` the most for one, and `time_limit` each pupil's seconds."""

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


@dataclass(frozen=True)
class NewLink:
    """The token is not stored, so it cannot be shown again."""

    id: str
    join_token: str
    join_url: str


@dataclass(frozen=True)
class PupilProgress:
    """`written` counts the words of each task."""

    paper: str
    name: str
    form: str
    status: PaperStatus
    written: list[int]
    time_left: float | None
    released: bool


@dataclass(frozen=True)
class QuizProgress:
    """`revision` changes whenever a paper's words do."""

    quiz: QuizInfo
    deck: str
    forms: list[str]
    revision: str
    pupils: list[PupilProgress]


@dataclass(frozen=True)
class PaperTask:
    card: str
    title: dict[str, str]
    letter: str
    words: list[str]


@dataclass(frozen=True)
class PupilPaper:
    quiz: QuizInfo
    name: str
    status: PaperStatus
    time_left: float | None
    tasks: list[PaperTask]
    credit: str


@dataclass(frozen=True)
class NewPaper:
    token: str
    paper: PupilPaper


@dataclass(frozen=True)
class MarkedWord:
    """One card and lemma, however many pupils wrote it. `decided` means that a person had the last word."""

    card: str
    title: str
    word: str
    verdict: Literal["accept", "unsure", "reject"]
    decided: bool
    pupils: int
    reason: str


@dataclass(frozen=True)
class PupilScore:
    name: str
    valid: int
    unsure: int
    answers: int


@dataclass(frozen=True)
class QuizMarks:
    pupils: list[PupilScore]
    words: list[MarkedWord]


@dataclass(frozen=True)
class FormSummary:
    code: str
    language: str
    deck: str
    cards: int
    words: int
    time_limit: int | None


@dataclass(frozen=True)
class PupilSummary:
    name: str
    class_name: str
    results: int
    papers: int


@dataclass(frozen=True)
class PupilErased:
    """Unless `wiped`, the database's unused space or its logs may still hold old copies."""

    results: int
    papers: int
    wiped: bool
