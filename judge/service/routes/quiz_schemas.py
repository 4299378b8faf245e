"""The bodies of requests about quizzes."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema, model_validator

from cards.exports import plain_text
from judge.errors import BadInputError
from judge.language import LANGUAGES
from judge.messages import Message
from judge.protocol import Strictness
from judge.quiz.forms import MAX_SECONDS, MAX_TASKS, MAX_WORDS, VARIANTS, Difficulty
from judge.quiz.grading import MAX_GRADES, Grading
from judge.quiz.papers import Edit
from judge.quiz.sheets.vocabulary import MAX_TEXT, MAX_UNIT_WORDS
from judge.quiz.teacher import Opened, Order, Teacher, kind_ordered
from judge.quiz.units import Unit, UnitWord
from judge.quiz.view import ClassList, FormSummary, PupilSummary, QuizInfo
from judge.service.routes.schemas import Body, LanguageCode, Name, Word, with_example


def _unwrapped(text: object) -> object:
    return "".join(text.split()) if isinstance(text, str) else text


def _no_number(card: object) -> object:
    """A number could be a task's, which differs from form to form, or the one printed on the card."""
    if isinstance(card, int):
        raise BadInputError(Message("quiz.error_card_id", card=str(card)[:60]), code="invalid_request")
    return card


Base64File = Annotated[
    bytes, BeforeValidator(_unwrapped), WithJsonSchema({"type": "string", "contentEncoding": "base64"})
]
Title = Annotated[str, Field(max_length=100)]
TaskNumber = Annotated[int, Field(ge=1, le=10 * MAX_TASKS)]
MAX_EDITS = 200
_BESIDE_A_FORM = {"name", "class_name", "form", "deck", "grading"}


class _BodyWithFile(Body):
    # Not `Base64Bytes`, which drops what is not Base64, and so reads a different file.
    model_config = ConfigDict(val_json_bytes="base64")


class GradingRequest(Body):
    """How points become grades."""

    thresholds: list[Annotated[float, Field(gt=0, le=100)]] = Field(
        list(Grading.thresholds), max_length=MAX_GRADES
    )
    """The lowest per cent of each grade but the last, best grade first."""
    grades: list[Title] = Field([], max_length=MAX_GRADES)
    """The grades' names, best first; by default 1, 2, 3 and so on."""
    misspelling_credit: float = Field(Grading.misspelling_credit, ge=0, le=1)
    """The share of a point that a misspelt word earns."""
    out_of: int | None = Field(None, ge=1, le=MAX_TASKS * MAX_WORDS)
    """The points that make 100%; by default the form's full marks."""

    def grading(self) -> Grading:
        return Grading(tuple(self.thresholds), tuple(self.grades), self.misspelling_credit, self.out_of)


class QuizRequest(Body):
    """Give either a stored `form`, or the options for a new one.

    It is a letter quiz, unless `unit`, `naming` or `level` is given. Beside `form`, only `name`,
    `class_name`, `deck` and `grading` may stand.
    """

    model_config = with_example({"language": "en", "class_name": "4.B", "cards": 3, "time_limit": 600})

    name: Title = ""
    """What to call the quiz."""
    class_name: Title = ""
    """The class that takes it. Each class has its own results and rulings."""
    form: Name | None = None
    """A code from `GET /v1/quiz-forms`: a form's, or a family's, whose forms are shared out."""
    deck: Name | None = None
    """The deck's name; by default the form's, or the built-in one."""
    language: LanguageCode = "en"
    """The language of the words."""
    cards: int | None = Field(None, ge=1, le=MAX_TASKS)
    """How many tasks a pupil is asked. By default a letter quiz has 10, a naming quiz all its words, and
    a level test 40 to `choose` or 30 to `name`."""
    words: int = Field(4, ge=1, le=MAX_WORDS)
    """The most words for one card, in a letter quiz."""
    time_limit: int | None = Field(None, ge=1, le=MAX_SECONDS)
    """Each pupil's seconds; no limit by default."""
    forms: int = Field(1, ge=1, le=len(VARIANTS))
    """How many parallel forms to make; they are shared out in turn."""
    letters: list[Name] = Field(default_factory=list, max_length=64)
    """In a letter quiz, ask only these letters."""
    strictness: Strictness = "normal"
    """How sure the judge must be to accept."""
    difficulty: Difficulty = "normal"
    """Whose words the tasks are made for: in a letter quiz, and a level test on paper."""
    exact_spelling: bool = False
    """Demand diacritics."""
    seed: int | None = Field(None, ge=0, le=2**53)
    """The same number gives the same tasks."""
    level: Literal["choose", "name"] | None = None
    """A level test, in which pupils choose the picture for a word, or name the picture."""
    voice: bool = False
    """In a level test with a choice, phones say each word aloud."""
    naming: bool = False
    """Ask for the target word of each of the deck's pictures."""
    unit: Name | None = None
    """A unit's id, for a naming quiz of its words in place of a deck."""
    hints: bool = False
    """In a naming quiz, show each word's first letter."""
    grading: GradingRequest | None = None
    """How points become grades."""

    @model_validator(mode="after")
    def _a_form_never_changes(self) -> Self:
        if self.form is not None and (others := self.model_fields_set - _BESIDE_A_FORM):
            fault = Message("service.beside_a_form", fields=", ".join(sorted(others)))
            raise BadInputError(fault, code="invalid_request")
        return self

    def open(self, teacher: Teacher) -> Opened:
        return teacher.create(
            self._order() if self.form is None else self.form,
            deck=self.deck,
            name=self.name,
            class_name=self.class_name,
            grading=self.grading.grading() if self.grading else Grading(),
        )

    def _order(self) -> Order:
        given = self.model_dump(
            exclude_unset=True, exclude={"name", "class_name", "form", "grading", "naming", "level"}
        )
        kind = kind_ordered(self.level, naming=self.naming or self.unit is not None)
        given["language"] = self.language
        return Order(kind, **given)


class SettingsRequest(Body):
    """What is left out stays as it is."""

    grading: GradingRequest | None = None
    """How points become grades."""
    practice: bool | None = None
    """Once the quiz is closed, pupils may practise what they missed with their papers' tokens."""


class PaperRequest(Body):
    """Give a `code`, or else a `name`."""

    model_config = with_example({"name": "Ema K."})

    name: Name = ""
    """The pupil's name. If it is in doubt whose it is, the paper waits for the teacher to say."""
    code: Title = ""
    """The pupil's personal code, or a rejoining code."""
    wait: bool = False
    """The clock waits for `POST /v1/quizzes/{quiz}/paper/start`, a minute at most."""
    id: str | None = Field(None, min_length=16, max_length=64)
    """Random and secret. A retry gets the same token."""


class EditRequest(Body):
    """One word that is added to a task, or taken from it."""

    task: TaskNumber
    """The task's number, from 1."""
    word: Word
    """As it was typed, up to 80 characters. For a task with a `caption`, `A` to `D`. In a level test, `-`
    passes."""
    remove: bool = False
    """Take the word away."""
    id: str = Field("", max_length=64, pattern=r"^[0-9A-Za-z_-]*$")
    """Random, of letters, digits, `_` and `-`, such as a UUID. A retry with the same one is applied once."""

    def edit(self) -> Edit:
        return Edit(self.task - 1, self.word, self.remove, self.id)


class EditsRequest(Body):
    """What a pupil has changed."""

    model_config = with_example({"edits": [{"task": 1, "word": "cow", "id": "7f3a9c1e"}]})

    edits: list[EditRequest] = Field(max_length=MAX_EDITS)
    """In order. An empty list is a sign of life."""


class LateRequest(Body):
    """The teacher's decision on late words."""

    take: bool
    """True takes them, and false leaves them."""
    words: list[EditRequest] | None = Field(None, max_length=4 * MAX_TASKS * MAX_WORDS)
    """Which of the paper's `late` or `left` ones; by default all that are late."""
    instead_of: list[EditRequest] = Field([], max_length=MAX_TASKS * MAX_WORDS)
    """Words on full cards that give way, and are left."""


class TimeRequest(Body):
    """More time."""

    seconds: int = Field(ge=1, le=MAX_SECONDS)
    """How many to add. If time is up, they count from now."""
    paper: Name | None = None
    """A paper's id; by default all that are not handed in."""


class MatchRequest(Body):
    """Give a `pupil`, or else a `name`."""

    model_config = with_example({"name": "Ema Malá"})

    pupil: Name | None = None
    """The id of one on the class's list."""
    name: Name | None = None
    """As on the list, with a namesake's tag; or a new pupil's."""
    join: bool = False
    """If the pupil has a paper already, make one of the two."""

    @model_validator(mode="after")
    def _one_pupil(self) -> Self:
        if (self.pupil is None) == (self.name is None):
            raise BadInputError(Message("service.pupil_or_name"), code="invalid_request")
        return self


class RenameRequest(Body):
    """A new name."""

    model_config = with_example({"name": "Ema Malá"})

    name: Name
    """The new name."""
    merge: bool = False
    """If the name is in use, join the two under it."""


class PupilRenameRequest(RenameRequest):
    """A pupil's new name."""

    namesake: bool = False
    """If the name is in use, keep the two apart, each with a tag."""


class ClassRequest(_BodyWithFile):
    """Pupils are added to the class, which is made if need be."""

    model_config = with_example({"name": "4.B", "pupils": "Ema Malá\nJán Novák"})

    name: Title
    """The class's name."""
    pupils: str = Field("", max_length=100_000)
    """A name to a line, or a pasted table."""
    file: Base64File | None = None
    """In place of `pupils`, a spreadsheet in Base64, with no `data:` before it."""

    @model_validator(mode="after")
    def _one_list(self) -> Self:
        if self.file and self.pupils.strip():
            raise BadInputError(Message("service.pupils_or_file"), code="invalid_request")
        return self


class AnswersFile(_BodyWithFile):
    """The answers on printed sheets."""

    file: Base64File
    """A spreadsheet of answers, as `wordjudge mark` reads, in Base64 with no `data:` before it."""


class AnswerRequest(Body):
    """A try at one task of an exercise."""

    task: TaskNumber
    """The task's number, from 1."""
    word: Word
    """As it was typed; empty, to be told the answer."""


class UnitWordRequest(Body):
    """Give `art`, a `picture`, or a `deck` and its `card`; with none, it is asked by its translation."""

    targets: dict[str, Annotated[list[Word], Field(min_length=1, max_length=10)]] = Field(
        min_length=1, max_length=10
    )
    """The right answers by language, the main one first."""
    art: Title = ""
    """The code of a built-in picture, from `POST /v1/art/search`."""
    deck: Title = ""
    """The name of the deck of `card`."""
    card: Name = ""
    """A card's id."""
    picture: str = Field("", pattern="^([0-9a-f]{32})?$")
    """A picture of the library, by its id."""
    part: Literal["", "noun", "verb", "adjective", "other"] = ""
    """Its part of speech, which says what forms are right."""


class UnitRequest(Body):
    """Words that were taught together."""

    model_config = with_example({"title": "Pets", "words": [{"targets": {"en": ["dog"]}, "art": "1F415"}]})

    title: Title = Field(min_length=1)
    """What to call the unit."""
    words: list[UnitWordRequest] = Field(min_length=1, max_length=MAX_UNIT_WORDS)
    """Its words, in order. Those of a draft or a stored unit can be sent as they are."""

    def unit(self, unit_id: str) -> Unit:
        words = tuple(
            UnitWord(
                {code: tuple(own) for code, own in word.targets.items()},
                **word.model_dump(exclude={"targets"}),
            )
            for word in self.words
        )
        return Unit(unit_id, dict.fromkeys(LANGUAGES, plain_text(self.title).strip()), words)


class DraftRequest(Body):
    """A teacher's list of words."""

    model_config = with_example({"text": "fridge, table - stôl"})

    text: str = Field(max_length=MAX_TEXT)
    """Words as they were typed or pasted, with or without translations."""
    language: LanguageCode | None = None
    """The language of the words, where they leave it open."""


class UnitDraft(BaseModel):
    """A list of words, made ready to be saved as a unit."""

    language: LanguageCode
    """The language of the listed words, as against their translations."""
    words: list[UnitWord]
    """As a unit is saved with them."""
    notes: list[str]
    """What was left out, in sentences."""


class ArtRequest(Body):
    """Words to find pictures for."""

    model_config = with_example({"words": ["dog", "cat"], "language": "en"})

    words: list[Word] = Field(max_length=MAX_TASKS)
    """The words."""
    language: LanguageCode
    """Their language."""


class DecisionRequest(Body):
    """The teacher's last word on an answer."""

    model_config = with_example({"card": "farmyard", "word": "cream", "accept": True})

    card: Annotated[Name, BeforeValidator(_no_number)]
    """The `card` of a word in the marks: an id, never a task's number or a printed one."""
    word: Word
    """That word."""
    accept: bool | Literal["half"]
    """Whether it counts. With `half`, it earns what a misspelt word does."""


class Quizzes(BaseModel):
    """A key's quizzes."""

    quizzes: list[QuizInfo]
    """The newest first."""


class QuizForms(BaseModel):
    """A key's stored forms."""

    forms: list[FormSummary]
    """In the order of their codes."""


class PupilList(BaseModel):
    """Pupils, and work that waits to be somebody's."""

    pupils: list[PupilSummary]
    """The pupils."""


class Classes(BaseModel):
    """A key's classes."""

    classes: list[ClassList]
    """Each with its list."""


class UnitList(BaseModel):
    """The units that a key may use."""

    units: list[Unit]
    """Its own, then the ready ones."""
    not_asked: dict[str, dict[str, list[str]]]
    """By an own unit's id and then by language, the words with no picture and no translation."""


class ArtFound(BaseModel):
    """Built-in pictures for words."""

    pictures: list[list[str]]
    """For each word, the codes of its pictures, likeliest first."""
