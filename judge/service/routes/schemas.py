"""The bodies of requests and answers, with the examples that OpenAPI shows."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, SkipValidation, StrictInt

from cards import Card
from cards.deck import MAX_NUMBER
from judge.language import get_language
from judge.protocol import Question, Strictness, Suggestion, Verdict
from judge.service.http import limits


def _whole(number: object) -> object:
    """In JSON, 3.0 is the number 3, and some libraries write it so."""
    return int(number) if isinstance(number, float) and number.is_integer() else number


def _plain_code(language: str) -> str:
    return get_language(language).code


def _under_plain_codes(words: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """`en` and `en-GB` are one language, so their words are joined."""
    joined: dict[str, tuple[str, ...]] = {}
    for language, own in words.items():
        code = _plain_code(language)
        joined[code] = joined.get(code, ()) + own
    return joined


Name = Annotated[str, Field(max_length=255, pattern=r"^[^\x00]*$")]
CardName = Name | Annotated[StrictInt, Field(ge=1, le=MAX_NUMBER), BeforeValidator(_whole)]
Fingerprint = Annotated[str, Field(pattern=r"^[0-9a-f]{8,64}$")]
# The judge checks a word itself, so that its errors are the same here as in process.
Word = Annotated[str, Field(description="As typed; up to 80 characters.", examples=["cow"])]
LanguageCode = Annotated[
    str,
    Field(
        description="`sk` or `en`. A tag such as `en-GB` or `sk_SK` is read as its language.", examples=["en"]
    ),
    AfterValidator(_plain_code),
]
# An empty one, as a form or a query may send, leaves the choice to the route.
UiLanguageCode = Annotated[str | None, AfterValidator(lambda code: _plain_code(code) if code else None)]
WordsByLanguage = Annotated[
    dict[str, Annotated[tuple[Name, ...], Field(max_length=1000)]],
    Field(max_length=10),
    AfterValidator(_under_plain_codes),
]
Point = Annotated[
    list[Annotated[float, Field(ge=0, le=1)]],
    Field(min_length=2, max_length=2, description="`[x, y]`, as shares of the picture from its top left."),
]

_CARD = "farmyard"
_QUESTION: dict[str, Any] = {"card": _CARD, "word": "cow", "language": "en"}


def with_example(example: dict[str, Any]) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [example]})


class Body(BaseModel):
    """An unknown field is refused, because a misspelt option would otherwise change verdicts unseen."""

    model_config = ConfigDict(extra="forbid")


class PictureReference(Body):
    """A picture of the library. Each kind of words that is sent counts in place of its own."""

    id: Fingerprint = Field(description="From `POST /v1/pictures`.")
    labels: WordsByLanguage = Field(default_factory=dict)
    details: WordsByLanguage = Field(default_factory=dict)
    themes: WordsByLanguage = Field(default_factory=dict)
    accept: WordsByLanguage = Field(default_factory=dict)
    refuse: WordsByLanguage = Field(default_factory=dict)


class CardRequest(Body):
    card: CardName | None = Field(
        None, description="A card's id or printed number; with `picture`, an optional name for it."
    )
    deck: Name = "default"
    picture: PictureReference | None = None


class WordRequest(Body):
    word: Word
    language: LanguageCode
    letter: str | None = Field(None, description="The tile that the word must start with.")
    used: list[Name] = Field(
        default_factory=list, max_length=limits.USED_WORDS, description="The turn's earlier words, as played."
    )
    strictness: Strictness = "normal"
    ui_language: UiLanguageCode = Field(None, description="The language of `reason`; by default `language`.")
    exact_spelling: bool = Field(False, description="Do not restore missing diacritics.")
    use_rulings: bool = Field(True, description="False gives an impartial verdict.")
    stock_words: bool = Field(
        True, description="False says that the round's one stock word is spent: another is a slip."
    )
    point: Point | None = Field(None, description="Where to look closely. It never lowers a verdict.")

    def question(self, card: Card) -> Question:
        asked = {name: getattr(self, name) for name in WordRequest.model_fields}
        asked["used"] = tuple(self.used)
        asked["point"] = tuple(self.point) if self.point else None
        return Question(card, **asked)


class JudgeRequest(WordRequest, CardRequest):
    model_config = with_example({**_QUESTION, "letter": "C", "used": ["cat"]})


class BatchRequest(Body):
    model_config = with_example({"items": [_QUESTION, {"card": _CARD, "word": "krava", "language": "sk"}]})

    # Checked one by one later, so that a bad item does not spoil the others.
    items: list[SkipValidation[JudgeRequest]] = Field(max_length=limits.BATCH_ITEMS)


class TableRequest(WordRequest):
    model_config = with_example({"cards": [_CARD], "word": "cow", "language": "en"})

    cards: list[CardName] = Field(default_factory=list, max_length=limits.BATCH_ITEMS)
    pictures: list[PictureReference] = Field(
        default_factory=list,
        max_length=limits.BATCH_ITEMS,
        description="Judged after the `cards`. A verdict's `card` is then the picture's id.",
    )
    deck: Name = "default"


class SuggestRequest(CardRequest):
    model_config = with_example({"card": _CARD, "language": "sk", "letter": "K", "limit": 5})

    language: LanguageCode
    letter: str | None = None
    limit: int = Field(10, ge=0, le=limits.SUGGESTIONS)
    strictness: Strictness = "normal"


class RulingRequest(CardRequest):
    model_config = with_example({**_QUESTION, "word": "cheese", "accept": True})

    word: Word
    language: LanguageCode
    accept: bool


class ProblemDetails(BaseModel):
    model_config = with_example(
        {
            "type": "about:blank",
            "title": "Not Found",
            "status": 404,
            "code": "unknown_deck",
            "detail": "There is no deck 'pets'; GET /v1/decks lists them.",
        }
    )

    type: str
    title: str
    status: int
    code: str = Field(description="Stable; expect new ones.")
    detail: str


class FailedItem(BaseModel):
    error: ProblemDetails


class BatchAnswer(BaseModel):
    results: list[Verdict | FailedItem]


class TableAnswer(BaseModel):
    results: list[Verdict]
    best: str | None = Field(description="The accepted card with the highest probability.")


class Suggestions(BaseModel):
    suggestions: list[Suggestion]
