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
    kind: str
    """The kind of quiz. In `letters` pupils write words for a card and a letter, and in `naming` they name
    a picture. In a level test they choose a word's picture (`level`) or name it (`level_naming`)."""


@dataclass(frozen=True)
class QuizInfo(OfAKind):
    """A quiz's rules and status. It shows no task and no pupil."""

    id: str
    """The quiz's id."""
    name: str
    """What the teacher called it; it may be empty."""
    class_name: str
    """Its class; empty for none."""
    status: Literal["open", "closed"]
    """Whether pupils can still join and write."""
    language: str
    """The language of the words."""
    cards: int
    """How many tasks a pupil is asked."""
    words: int
    """The most words for one task."""
    time_limit: int | None
    """Each pupil's seconds; null for no limit."""
    exact_spelling: bool
    """Diacritics are demanded."""
    created: float
    """When it was opened, in seconds since 1970."""
    practice: bool
    """It is closed, and papers' tokens may practise what they missed."""
    for_practice: bool = False
    """It is itself practice: it gives no grade, and no change is counted from it."""
    full_marks: int | None = None
    """The points for 100%, unless the teacher sets others; or null."""
    voice: bool = False
    """A phone says each task's `caption` aloud."""


@dataclass(frozen=True)
class NewLink:
    """The way into a quiz or an exercise. The token is not stored, so it cannot be shown again."""

    id: str
    """The id of the quiz or the exercise, which paths take as `quiz`."""
    join_token: str
    """A quiz's token begins papers in it; an exercise's opens the exercise."""
    join_url: str
    """`SITE/#quiz=ID.TOKEN` or `SITE/#exercise=ID.TOKEN`, on the service's own page."""


@dataclass(frozen=True)
class LateWord:
    """An edit that came too late or found the card full."""

    task: int
    """The task's number, from 1."""
    word: str
    """The word."""
    remove: bool
    """The pupil took the word away."""


@dataclass(frozen=True)
class LateCard:
    """A task that has late or left words."""

    task: int
    """The task's number, from 1."""
    words: list[str]
    """The words that now count for it."""


@dataclass(frozen=True)
class PupilProgress:
    """One paper, as the teacher watches it."""

    paper: str
    """The paper's id."""
    name: str
    """The pupil's name. One that is in doubt reads like `Ema (?)`."""
    form: str
    """The code of the form that the paper is on."""
    status: PaperStatus
    """Whether the pupil is still writing, and if not, why."""
    written: list[int]
    """How many words each task has."""
    time_left: float | None
    """The pupil's seconds; null with no time limit."""
    released: bool
    """A rejoining code has been made and not yet used."""
    offline: bool
    """The device has been silent for 20 seconds, and may hold words that it could not send."""
    pupil_id: str | None
    """The pupil's id; null unless the paper is `matched`."""
    typed: str
    """The name that the pupil gave."""
    by_code: bool
    """The pupil joined with a code."""
    matched: bool
    """It is known whose paper it is. If not, the teacher must say."""
    candidates: list[str]
    """The names on the class's list whose paper it may be."""
    late: list[LateWord]
    """The edits that wait for the teacher."""
    left: list[LateWord]
    """The edits that the teacher turned down."""
    late_cards: list[LateCard]
    """What stands on the tasks that those edits are for."""


@dataclass(frozen=True)
class TypedIn:
    """What was entered from a file of answers."""

    papers: int
    """How many papers the file held."""
    notes: list[str]
    """What the teacher should know about its names and columns."""


@dataclass(frozen=True)
class RejoinCode:
    """A code that moves a paper to another device."""

    code: str
    """The pupil joins with it as `code`. It works once, and is not stored, so it cannot be shown again."""


@dataclass(frozen=True)
class OnTheList:
    """A pupil of the quiz's class."""

    id: str
    """The pupil's id."""
    name: str
    """Their name on the class's list."""
    paper: str | None
    """The id of their paper in this quiz, or null."""


@dataclass(frozen=True)
class QuizProgress:
    """A quiz as the teacher watches it, without verdicts."""

    quiz: QuizInfo
    """Its rules and status."""
    deck: str
    """The name of the deck that its pictures are from."""
    forms: list[str]
    """The codes of its forms."""
    revision: str
    """Changes whenever a paper's words do, so that marks need be fetched only then."""
    pupils: list[PupilProgress]
    """Each paper, by its pupil's name."""
    missing: list[str]
    """The names of those `listed` who have no paper."""
    listed: list[OnTheList]
    """The class's pupils."""
    grading: Grading
    """How points become grades."""


@dataclass(frozen=True)
class PaperTask:
    """One task, as a pupil sees it."""

    card: str
    """The id by which its image is fetched. In all but a letter quiz, it is the task's number."""
    title: dict[str, str]
    """The card's title by language, in a letter quiz; otherwise empty."""
    letter: str
    """What words must start with; it may be empty."""
    words: list[str]
    """What the pupil has written."""
    caption: str = ""
    """If it is not empty, the image has four pictures, A and B above C and D. The answer is the letter of
    this word's picture, or `-` to pass."""
    clue: str = ""
    """If it is not empty, the task is to translate it, and the image bears only this text."""


@dataclass(frozen=True)
class PupilPaper:
    """A paper as its pupil sees it, without verdicts."""

    quiz: QuizInfo
    """The quiz's rules and status."""
    name: str
    """The name that the pupil gave."""
    status: PaperStatus
    """Whether the pupil may still write, and if not, why."""
    time_left: float | None
    """The pupil's seconds; null with no time limit."""
    tasks: list[PaperTask]
    """The tasks. A level test has more than the quiz's `cards`, and gains one with each answer, which is
    final."""
    credit: str
    """Whose art it is, to be shown with the pictures; it may be empty."""
    late: int
    """How many words wait for the teacher."""
    next: list[int] = field(default_factory=list)
    """The numbers of the unanswered tasks, from 1. In a level test, ask the first of them each time, until
    the quiz's `cards` are answered."""


@dataclass(frozen=True)
class Delivery:
    """Every edit has arrived."""

    paper: PupilPaper | None
    """The paper as it is now; null for a device that it has left."""


@dataclass(frozen=True)
class Exercise(OfAKind):
    """The tasks that a pupil missed, to practise."""

    language: str
    """The language of the words."""
    tasks: list[PaperTask]
    """The tasks, which answers number from 1."""
    credit: str
    """Whose art it is, to be shown with the pictures; it may be empty."""
    withheld: list[int]
    """The numbers of the tasks that an open quiz asks. They are blank, and get no answer."""


@dataclass(frozen=True)
class Feedback:
    """How one word of an exercise went."""

    state: WordState
    """Whether it was right."""
    reason: str
    """A sentence for the pupil."""
    answer: str
    """A word that would be right; empty if none is known or may be told."""


@dataclass(frozen=True)
class NewPaper:
    """A paper that was begun, or moved to this device."""

    token: str
    """The paper's token, which writes on this paper alone."""
    paper: PupilPaper
    """The paper."""


@dataclass(frozen=True)
class MarkedWord:
    """One card and lemma, however many pupils wrote it."""

    card: str
    """The card's id, as a decision takes it."""
    title: str
    """The card's title, or its id if it has none."""
    word: str
    """The word, as a decision takes it."""
    verdict: Literal["accept", "unsure", "reject"]
    """Whether it counts now."""
    decided: bool
    """A person had the last word."""
    pupils: int
    """How many pupils wrote it."""
    reason: str
    """A sentence that explains the verdict."""
    spent: int = 0
    """For so many pupils it was a task's second stock word, and counts only if the teacher accepts it."""
    mark: WordMark = "unsure"
    """What it earns now. `half` is what a misspelt word does."""
    judged: WordMark = "unsure"
    """What the judge gave it, before any decision."""


@dataclass(frozen=True)
class Change:
    """How a score differs from an earlier one."""

    since_name: str
    """The earlier quiz's name."""
    since_date: str
    """The earlier quiz's date, as `2026-03-01`."""
    direction: Direction
    """It is `unclear` unless the difference is beyond the error."""
    amount: float | None
    """The difference; null if the two results cannot be compared."""
    unit: Unit
    """Whether `amount` is points or words known."""


@dataclass(frozen=True)
class PupilScore:
    """One pupil's marks in a quiz."""

    name: str
    """The pupil's name."""
    valid: int
    """How many words count in full."""
    unsure: int
    """How many words wait for the teacher's decision."""
    answers: int
    """How many words the pupil wrote."""
    known: int
    """How many words were right or only misspelt."""
    grade: Grade
    """The points and the grade."""
    level: Level | None = None
    """The score with its interval; null in practice."""
    change: Change | None = None
    """Since the pupil's previous result; null for their first."""


@dataclass(frozen=True)
class QuizMarks:
    """A quiz's marks so far."""

    pupils: list[PupilScore]
    """The score of each pupil who wrote something."""
    words: list[MarkedWord]
    """Each distinct word with its verdict, but for repeats and wrong letters."""
    absent: list[str]
    """The names of those who wrote nothing, and have no score."""
    reliability: float | None = None
    """The share of the spread between pupils that is no error; null below five pupils."""
    next_words: list[str] = field(default_factory=list)
    """After a level test, the words for the class to learn next."""


@dataclass(frozen=True)
class FormSummary(OfAKind):
    """A stored set of tasks, which a new quiz may use again."""

    code: str
    """What a new quiz gives as `form`."""
    language: str
    """The language of the words."""
    deck: str
    """The name of the deck that its pictures are from."""
    cards: int
    """How many tasks it has."""
    words: int
    """The most words for one task."""
    time_limit: int | None
    """Each pupil's seconds; null for no limit."""
    for_practice: bool = False
    """It was made of missed tasks, and gives no grade."""


@dataclass(frozen=True)
class PupilSummary:
    """Somebody in the gradebook."""

    id: str
    """The pupil's id."""
    name: str
    """The pupil's name."""
    class_name: str
    """Their class's name, in lower case; empty for none."""
    results: int
    """How many of their results are kept."""
    papers: int
    """How many of their papers are kept."""
    waiting: bool = False
    """This is no pupil of a list, but work of which the teacher must say whose it is."""


@dataclass(frozen=True)
class PupilErased:
    """What was deleted with a pupil."""

    results: int
    """How many results."""
    papers: int
    """How many papers."""
    wiped: bool
    """If false, the database's unused space or its logs may still hold old copies."""
    doubtful: list[PupilSummary]
    """The work that may be the pupil's too, and is still kept."""


@dataclass(frozen=True)
class ListedPupil:
    """A pupil on a class's list."""

    id: str
    """The pupil's id."""
    name: str
    """No two in a class have the same: namesakes each have a tag, as in `Ján Novák (4.A)`."""
    code: str
    """Their personal code, with which they join quizzes."""


@dataclass(frozen=True)
class ClassList:
    """A class with its pupils."""

    id: str
    """The class's id."""
    name: str
    """Its name; empty for the pupils of no class."""
    listed: bool
    """The teacher has given its list. Until then, it has those of whom a paper or a result is kept."""
    pupils: list[ListedPupil]
    """Its pupils."""
    waiting: list[ListedPupil]
    """The work that is nobody's yet. Merging it into a pupil makes it theirs."""
    notes: list[str]
    """What the teacher should know about a list that was just sent."""


@dataclass(frozen=True)
class PupilResult(OfAKind):
    """A pupil's result in one quiz."""

    name: str
    """The quiz's name."""
    date: str
    """The quiz's date, as `2026-03-01`."""
    language: str
    """The language of the words."""
    valid: int
    """How many words count in full."""
    known: int
    """How many words were right or only misspelt."""
    grade: Grade
    """The points and the grade."""
    for_practice: bool = False
    """It was practice, from which no change is counted."""
    level: Level | None = None
    """The score with its interval; null in practice."""
    change: Change | None = None
    """Since an earlier result; null if there is none."""


@dataclass(frozen=True)
class PupilWord:
    """A word that was asked for or that the pupil found."""

    word: str
    """The word."""
    language: str
    """Its language."""
    state: WordState
    """How it went the last time."""
    written: list[str]
    """What the pupil wrote then."""
    date: str
    """When that was, as `2026-03-01`."""


@dataclass(frozen=True)
class PupilSeries:
    """A pupil's results on one scale, which alone can be compared."""

    title: str
    """What the scale measures."""
    results: list[PupilResult]
    """Oldest first."""
    level: str
    """The latest level, in words for a parent."""
    growth: str
    """The growth from the first result to the last, in words for a parent."""
    remarks: list[str]
    """Further sentences for a parent."""
    plot: str | None
    """An SVG picture of the results; null unless there are several."""


@dataclass(frozen=True)
class PupilPage:
    """All that is known of one pupil."""

    id: str
    """The pupil's id."""
    name: str
    """The pupil's name."""
    code: str
    """Their personal code, with which they join quizzes."""
    class_id: str
    """Their class's id."""
    class_name: str
    """Their class's name."""
    results: list[PupilResult]
    """Every result, oldest first."""
    words: list[PupilWord]
    """The words known and missed."""
    series: list[PupilSeries]
    """The results scale by scale: a level in words first, and then the latest."""
    to_learn: list[str]
    """The words that a level test proposes."""


@dataclass(frozen=True)
class ClassResult:
    """A class's mean in one quiz."""

    class_id: str
    """The class's id."""
    class_name: str
    """The class's name."""
    name: str
    """The quiz's name."""
    date: str
    """The quiz's date, as `2026-03-01`."""
    pupils: int
    """How many pupils the mean is of."""
    level: Level
    """The mean with its interval."""
    change: Change | None
    """That of the pupils who have an earlier result on this scale; null if none has."""


@dataclass(frozen=True)
class ClassSeries:
    """Classes' results on one scale, which alone can be compared."""

    kind: str
    """The kind of the quizzes."""
    language: str
    """The language of the words."""
    title: str
    """What the scale measures."""
    results: list[ClassResult]
    """Oldest first."""
    findings: list[str]
    """Sentences that say whether the classes differ beyond the error."""
    plot: str | None
    """An SVG picture of the results; null unless there are several."""


@dataclass(frozen=True)
class Growth:
    """One class over time, or several side by side."""

    series: list[ClassSeries]
    """The results, scale by scale."""
    unshared: int
    """Where classes are compared, how many quizzes were left out because only one class had their like."""


@dataclass(frozen=True)
class WordRow:
    """How one pupil did on the class's words."""

    id: str
    """The pupil's id."""
    name: str
    """The pupil's name."""
    states: list[WordState | None]
    """How each of `words` went when it was last asked; null for one that the pupil was never asked."""


@dataclass(frozen=True)
class ClassWords:
    """A table of pupils by words."""

    words: list[str]
    """The words, which are its columns."""
    pupils: list[WordRow]
    """Its rows."""
