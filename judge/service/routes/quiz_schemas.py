"""The bodies of requests about quizzes."""

import secrets
from typing import Annotated, Self

from pydantic import BaseModel, Field, model_validator

from judge.protocol import Strictness
from judge.quiz.forms import MAX_SECONDS, MAX_TASKS, MAX_WORDS, VARIANTS, Recipe
from judge.quiz.online.view import FormSummary, PupilSummary, QuizInfo
from judge.service.routes.schemas import Body, LanguageCode, Name, Word, with_example

Title = Annotated[str, Field(max_length=100)]
_BESIDE_A_FORM = {"name", "class_name", "form", "deck"}


class QuizRequest(Body):
    """Give either a stored `form`, or the options for a new one."""

    model_config = with_example({"language": "en", "class_name": "4.B", "cards": 3, "time_limit": 600})

    name: Title = ""
    class_name: Title = Field("", description="Each class has its own results and rulings.")
    form: Name | None = Field(None, description="A form's code, or a family's, whose forms are shared out.")
    deck: Name | None = Field(None, description="By default the form's, or the built-in one.")
    language: LanguageCode = "en"
    cards: int = Field(10, ge=1, le=MAX_TASKS)
    words: int = Field(4, ge=1, le=MAX_WORDS, description="The most for one card.")
    time_limit: int | None = Field(None, ge=1, le=MAX_SECONDS, description="Each pupil's seconds.")
    forms: int = Field(1, ge=1, le=len(VARIANTS), description="Parallel forms, shared out in turn.")
    letters: list[Name] = Field(default_factory=list, max_length=64, description="Only these.")
    strictness: Strictness = "normal"
    exact_spelling: bool = False
    seed: int | None = Field(None, ge=0, le=2**53)

    @model_validator(mode="after")
    def _a_form_never_changes(self) -> Self:
        if self.form is not None and (others := self.model_fields_set - _BESIDE_A_FORM):
            raise ValueError(f"a stored form has its own {', '.join(sorted(others))}")
        return self

    def tasks(self) -> Recipe | str:
        if self.form is not None:
            return self.form
        return Recipe(
            self.language,
            secrets.randbelow(10**9) if self.seed is None else self.seed,
            tasks=self.cards,
            words=self.words,
            seconds=self.time_limit,
            variants=self.forms,
            letters=tuple(self.letters),
            strictness=self.strictness,
            exact_spelling=self.exact_spelling,
        )


class PaperRequest(Body):
    model_config = with_example({"name": "Ema K."})

    name: Name
    id: str | None = Field(
        None, min_length=16, max_length=64, description="Random and secret. A retry gets the same token."
    )


class WordsRequest(Body):
    model_config = with_example({"words": ["cow", "calf"]})

    words: list[Word] = Field(max_length=MAX_WORDS, description="They replace the task's earlier words.")


class DecisionRequest(Body):
    model_config = with_example({"card": "farmyard", "word": "cream", "accept": True})

    card: Name
    word: Word
    accept: bool


class Quizzes(BaseModel):
    quizzes: list[QuizInfo]


class QuizForms(BaseModel):
    forms: list[FormSummary]


class PupilList(BaseModel):
    pupils: list[PupilSummary]
