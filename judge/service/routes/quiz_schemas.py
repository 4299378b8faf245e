"""The bodies of requests about quizzes."""

from typing import Annotated, Literal, Self

from pydantic import Base64Bytes, BaseModel, Field, model_validator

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

Title = Annotated[str, Field(max_length=100)]
TaskNumber = Annotated[int, Field(ge=1, le=10 * MAX_TASKS, description="Counted from 1.")]
MAX_EDITS = 200
_BESIDE_A_FORM = {"name", "class_name", "form", "deck", "grading"}


class GradingRequest(Body):
    thresholds: list[Annotated[float, Field(gt=0, le=100)]] = Field(
        list(Grading.thresholds),
        max_length=MAX_GRADES,
        description="The lowest per cent of each grade but the last.",
    )
    grades: list[Title] = Field(
        [], max_length=MAX_GRADES, description="Best first; by default 1, 2, 3 and so on."
    )
    misspelling_credit: float = Field(Grading.misspelling_credit, ge=0, le=1)
    out_of: int | None = Field(
        None, ge=1, le=MAX_TASKS * MAX_WORDS, description="By default the form's full marks."
    )

    def grading(self) -> Grading:
        return Grading(tuple(self.thresholds), tuple(self.grades), self.misspelling_credit, self.out_of)


class QuizRequest(Body):
    """Give either a stored `form`, or the options for a new one."""

    model_config = with_example({"language": "en", "class_name": "4.B", "cards": 3, "time_limit": 600})

    name: Title = ""
    class_name: Title = Field("", description="Each class has its own results and rulings.")
    form: Name | None = Field(None, description="A form's code, or a family's, whose forms are shared out.")
    deck: Name | None = Field(None, description="By default the form's, or the built-in one.")
    language: LanguageCode = "en"
    cards: int = Field(10, ge=1, le=MAX_TASKS, description="A naming quiz asks all, unless this is given.")
    words: int = Field(4, ge=1, le=MAX_WORDS, description="The most for one card.")
    time_limit: int | None = Field(None, ge=1, le=MAX_SECONDS, description="Each pupil's seconds.")
    forms: int = Field(1, ge=1, le=len(VARIANTS), description="Parallel forms, shared out in turn.")
    letters: list[Name] = Field(default_factory=list, max_length=64, description="Only these.")
    strictness: Strictness = "normal"
    difficulty: Difficulty = Field(
        "normal",
        description="Whose words the tasks are made for: in a letter quiz, and a level test on paper.",
    )
    exact_spelling: bool = False
    seed: int | None = Field(None, ge=0, le=2**53)
    level: Literal["choose", "name"] | None = Field(
        None, description="A level test, in which pupils choose the picture for a word, or name the picture."
    )
    voice: bool = Field(False, description="In a level test with a choice, phones say each word aloud.")
    naming: bool = Field(False, description="Ask for the target word of each of the deck's pictures.")
    unit: Name | None = Field(None, description="A naming quiz of this unit, in place of a deck.")
    hints: bool = Field(False, description="In a naming quiz, show each word's first letter.")
    grading: GradingRequest | None = None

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
    practice: bool | None = Field(
        None, description="Once it is closed, pupils may practise what they missed."
    )


class PaperRequest(Body):
    """Give a `code`, or else a `name`."""

    model_config = with_example({"name": "Ema K."})

    name: Name = ""
    code: Title = Field("", description="The pupil's own, or one for rejoining.")
    wait: bool = Field(False, description="The clock waits for `/paper/start`, a minute at most.")
    id: str | None = Field(
        None, min_length=16, max_length=64, description="Random and secret. A retry gets the same token."
    )


class EditRequest(Body):
    task: TaskNumber
    word: Word
    remove: bool = False
    id: str = Field(
        "", max_length=32, pattern=r"^[0-9A-Za-z_-]*$", description="Random. A retry is applied once."
    )

    def edit(self) -> Edit:
        return Edit(self.task - 1, self.word, self.remove, self.id)


class EditsRequest(Body):
    model_config = with_example({"edits": [{"task": 1, "word": "cow", "id": "7f3a9c1e"}]})

    edits: list[EditRequest] = Field(max_length=MAX_EDITS)


class LateRequest(Body):
    take: bool
    words: list[EditRequest] | None = Field(
        None,
        max_length=4 * MAX_TASKS * MAX_WORDS,
        description="Of `late` or `left`; by default all that are late.",
    )
    instead_of: list[EditRequest] = Field(
        [], max_length=MAX_TASKS * MAX_WORDS, description="Words on full cards that give way, and are left."
    )


class TimeRequest(Body):
    seconds: int = Field(ge=1, le=MAX_SECONDS, description="If time is up, they count from now.")
    paper: Name | None = Field(None, description="By default all that are not handed in.")


class MatchRequest(Body):
    """Give a `pupil`, or else a `name`."""

    model_config = with_example({"name": "Ema Malá"})

    pupil: Name | None = Field(None, description="The id of one on the class's list.")
    name: Name | None = Field(None, description="As on the list, with a namesake's tag; or a new pupil's.")
    join: bool = Field(False, description="If the pupil has a paper already, make one of the two.")

    @model_validator(mode="after")
    def _one_pupil(self) -> Self:
        if (self.pupil is None) == (self.name is None):
            raise BadInputError(Message("service.pupil_or_name"), code="invalid_request")
        return self


class RenameRequest(Body):
    model_config = with_example({"name": "Ema Malá"})

    name: Name
    merge: bool = Field(False, description="If the name is in use, join the two under it.")


class PupilRenameRequest(RenameRequest):
    namesake: bool = Field(False, description="If the name is in use, keep the two apart, each with a tag.")


class ClassRequest(Body):
    """Pupils are added to the class, which is made if need be."""

    model_config = with_example({"name": "4.B", "pupils": "Ema Malá\nJán Novák"})

    name: Title
    pupils: str = Field("", max_length=100_000, description="A name to a line, or a pasted table.")
    file: Base64Bytes | None = Field(None, description="In place of `pupils`, a spreadsheet in Base64.")


class AnswersFile(Body):
    file: Base64Bytes = Field(description="A spreadsheet of answers, as `wordjudge mark` reads, in Base64.")


class AnswerRequest(Body):
    task: TaskNumber
    word: Word = Field(description="Empty, to be told the answer.")


class UnitWordRequest(Body):
    """Give `art`, a `picture`, or a `deck` and its `card`; with none, it is asked by its translation."""

    targets: dict[str, Annotated[list[Word], Field(min_length=1, max_length=10)]] = Field(
        min_length=1, max_length=10, description="The right answers by language, the main one first."
    )
    art: Title = ""
    deck: Title = ""
    card: Name = ""
    picture: str = Field("", pattern="^([0-9a-f]{32})?$", description="A picture of the library, by its id.")
    part: Literal["", "noun", "verb", "adjective", "other"] = Field(
        "", description="Its part of speech, which says what forms are right."
    )


class UnitRequest(Body):
    model_config = with_example({"title": "Pets", "words": [{"targets": {"en": ["dog"]}, "art": "1F415"}]})

    title: Title = Field(min_length=1)
    words: list[UnitWordRequest] = Field(min_length=1, max_length=MAX_UNIT_WORDS)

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
    model_config = with_example({"text": "fridge, table - stôl"})

    text: str = Field(
        max_length=MAX_TEXT, description="Words as they were typed or pasted, with or without translations."
    )
    language: LanguageCode | None = Field(None, description="That of the words, where they leave it open.")


class UnitDraft(BaseModel):
    language: LanguageCode = Field(description="That of the listed words, as against their translations.")
    words: list[UnitWord] = Field(description="As a unit is saved with them.")
    notes: list[str] = Field(description="What was left out.")


class ArtRequest(Body):
    model_config = with_example({"words": ["dog", "cat"], "language": "en"})

    words: list[Word] = Field(max_length=MAX_TASKS)
    language: LanguageCode


class DecisionRequest(Body):
    model_config = with_example({"card": "farmyard", "word": "cream", "accept": True})

    card: Name
    word: Word
    accept: bool | Literal["half"] = Field(description="With `half` it earns what a misspelt word does.")


class Quizzes(BaseModel):
    quizzes: list[QuizInfo]


class QuizForms(BaseModel):
    forms: list[FormSummary]


class PupilList(BaseModel):
    pupils: list[PupilSummary]


class Classes(BaseModel):
    classes: list[ClassList]


class UnitList(BaseModel):
    units: list[Unit]
    not_asked: dict[str, dict[str, list[str]]] = Field(
        description="By an own unit's id and then by language, the words with no picture and no translation."
    )


class ArtFound(BaseModel):
    pictures: list[list[str]] = Field(
        description="For each word, the codes of its pictures, likeliest first."
    )
