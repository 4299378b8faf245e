"""The bodies of requests and answers, with the examples that OpenAPI shows."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StrictInt, WrapValidator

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


ANY_TEXT = r"^[^\x00]*$"
Name = Annotated[str, Field(max_length=255, pattern=ANY_TEXT)]
CardName = Name | Annotated[StrictInt, Field(ge=1, le=MAX_NUMBER), BeforeValidator(_whole)]
Fingerprint = Annotated[str, Field(pattern=r"^[0-9a-f]{8,64}$")]
# The judge checks a word itself, so that its errors are the same here as in process.
Word = Annotated[str, Field(examples=["cow"])]
LanguageCode = Annotated[str, Field(examples=["en"]), AfterValidator(_plain_code)]
# An empty one, as a form or a query may send, leaves the choice to the route.
UiLanguageCode = Annotated[str | None, AfterValidator(lambda code: _plain_code(code) if code else None)]
WordsByLanguage = Annotated[
    dict[str, Annotated[tuple[Name, ...], Field(max_length=1000)]],
    Field(max_length=10),
    AfterValidator(_under_plain_codes),
]
Share = Annotated[float, Field(ge=0, le=1)]
Point = Annotated[list[Share], Field(min_length=2, max_length=2)]

PICTURE_FILE = "The picture's file: up to 50 MB and 80 megapixels, or 250 in a JPEG."

_CARD = "farmyard"
_QUESTION: dict[str, Any] = {"card": _CARD, "word": "cow", "language": "en"}


def with_example(example: dict[str, Any]) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [example]})


def file_schema(description: str) -> dict[str, Any]:
    return {"contentMediaType": "application/octet-stream", "description": description}


def file_body(description: str, *, required: bool = True) -> dict[str, Any]:
    """For the `openapi_extra` of a route that reads its body itself."""
    content = {"application/octet-stream": {"schema": file_schema(description)}}
    return {"requestBody": {"required": required, "content": content}}


class Body(BaseModel):
    """An unknown field is refused, because a misspelt option would otherwise change verdicts unseen."""

    model_config = ConfigDict(extra="forbid")


class PictureReference(Body):
    """A picture of the library. Each kind of words that is sent counts in place of its own."""

    id: Fingerprint
    """The picture's id, from `POST /v1/pictures`. On `unknown_picture`, upload it again."""
    labels: WordsByLanguage = Field(default_factory=dict)
    """The main things that it shows, by language: `{"en": ["cow"], "sk": ["krava"]}`."""
    details: WordsByLanguage = Field(default_factory=dict)
    """The small things that it shows, by language."""
    themes: WordsByLanguage = Field(default_factory=dict)
    """What it is about, by language."""
    accept: WordsByLanguage = Field(default_factory=dict)
    """Words that always count for it, by language."""
    refuse: WordsByLanguage = Field(default_factory=dict)
    """Words that never count for it, by language."""


class CardRequest(Body):
    card: CardName | None = None
    """The card's id, or the number printed on it. A JSON number is always the printed number; a string is
    an id in any letter case, or else the number that it spells. With `picture`, it is an optional name for
    that."""
    deck: Name = "default"
    """The name of the card's deck; `default` is the built-in one."""
    picture: PictureReference | None = None
    """An uploaded picture, in place of a deck's card."""


class WordRequest(Body):
    word: Word
    """As it was typed; up to 80 characters."""
    language: LanguageCode
    """The word's language."""
    letter: str | None = None
    """The tile that the word must start with."""
    used: list[Name] = Field(default_factory=list, max_length=limits.USED_WORDS)
    """The turn's earlier words, as played."""
    strictness: Strictness = "normal"
    """How sure the judge must be to accept."""
    ui_language: UiLanguageCode = None
    """The language of `reason`; by default `language`."""
    exact_spelling: bool = False
    """Do not restore missing diacritics, so that `zaba` is not read as `žaba`."""
    use_rulings: bool = True
    """False ignores the caller's rulings, for an impartial verdict."""
    stock_words: bool = True
    """False says that the round's one stock word is spent. Another is then a slip, with the code
    `stock_spent`."""
    point: Point | None = None
    """Where to look closely: `[x, y]`, as shares of the picture from its top left. It never lowers a
    verdict. In a form, send the field twice."""

    def question(self, card: Card) -> Question:
        asked = {name: getattr(self, name) for name in WordRequest.model_fields}
        asked["used"] = tuple(self.used)
        asked["point"] = tuple(self.point) if self.point else None
        return Question(card, **asked)


class JudgeRequest(WordRequest, CardRequest):
    """A word, and a `card` or a `picture`."""

    model_config = with_example({**_QUESTION, "letter": "C", "used": ["cat"]})


class BatchRequest(Body):
    """Many questions."""

    model_config = with_example({"items": [_QUESTION, {"card": _CARD, "word": "krava", "language": "sk"}]})

    # Checked one by one later, so that a bad item does not spoil the others. `SkipValidation` would put
    # a copy of their schema here.
    items: list[Annotated[JudgeRequest, WrapValidator(lambda item, _check: item)]] = Field(
        max_length=limits.BATCH_ITEMS
    )
    """Each as for `POST /v1/judge`. At most 24 of them may have a `point`."""


class TableRequest(WordRequest):
    """One word, and up to 500 cards and pictures in all; with a `point`, up to 24."""

    model_config = with_example({"cards": [_CARD], "word": "cow", "language": "en"})

    cards: list[CardName] = Field(default_factory=list, max_length=limits.BATCH_ITEMS)
    """Ids or printed numbers of the deck's cards."""
    pictures: list[PictureReference] = Field(default_factory=list, max_length=limits.BATCH_ITEMS)
    """Uploaded pictures, judged after the `cards`. A verdict's `card` is then the picture's id."""
    deck: Name = "default"
    """The name of the cards' deck; `default` is the built-in one."""


class SuggestRequest(CardRequest):
    """What to suggest words for: a `card` or a `picture`."""

    model_config = with_example({"card": _CARD, "language": "sk", "letter": "K", "limit": 5})

    language: LanguageCode
    """The language of the words."""
    letter: str | None = None
    """Only words that start with this tile."""
    limit: int = Field(10, ge=0, le=limits.SUGGESTIONS)
    """The most words to give."""
    strictness: Strictness = "normal"
    """How sure the judge must be of each."""


class RulingRequest(CardRequest):
    """A person's decision on a word, for a `card` or a `picture`."""

    model_config = with_example({**_QUESTION, "word": "cheese", "accept": True})

    word: Word
    """In any of its forms; the ruling is on its lemma."""
    language: LanguageCode
    """The word's language."""
    accept: bool
    """Whether the word counts."""


class ProblemDetails(BaseModel):
    """An error, as RFC 9457 has it."""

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
    """Always `about:blank`."""
    title: str
    """The name of the HTTP status."""
    status: int
    """The HTTP status."""
    code: str
    """What went wrong. It is stable, so branch on it; treat one that you do not know by its status.

    `not_found` means that there is no such route, `bad_save` and `quiz_too_new` that a stored record
    cannot be read, and `bad_input` a fault that has no code of its own.
    """
    detail: str
    """A sentence for people, which may change. It is in English, or in Slovak for `Accept-Language: sk`."""


class FailedItem(BaseModel):
    """An item of a batch that could not be judged."""

    error: ProblemDetails
    """What was wrong with it."""


class BatchAnswer(BaseModel):
    """The answers to a batch."""

    results: list[Verdict | FailedItem]
    """For each item in order, its verdict or its error."""


class TableAnswer(BaseModel):
    """One word's verdicts for several cards."""

    results: list[Verdict]
    """A verdict for each of `cards`, and then for each of `pictures`."""
    best: str | None
    """The accepted card with the highest probability; null if none is accepted."""


class Suggestions(BaseModel):
    """Words for a card."""

    suggestions: list[Suggestion]
    """Best first, and never vulgar."""
