"""What one asks a judge, and what it answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Literal, Protocol

if TYPE_CHECKING:
    from cards import Card
    from judge.errors import WordJudgeError

Outcome = Literal["accept", "unsure", "reject"]
Source = Literal["model", "rule", "human"]
# A `Verdict` takes any text as its code, so that a client can read those of a later service.
VerdictCode = Literal[
    "related", "borderline", "unrelated", "too_general", "vulgar",
    "wrong_letter", "unknown_word", "other_language", "repeated", "stock_spent",
]  # fmt: skip
Strictness = Literal["lenient", "normal", "strict"]

MISSPELT_CODES = frozenset({"unknown_word", "other_language"})
SLIP_CODES = MISSPELT_CODES | {"wrong_letter", "repeated", "stock_spent"}
# The sides of the squares that the judge looks at around a point, as shares of the picture's width.
CLOSE_UPS = (0.16, 0.34)


@dataclass(frozen=True)
class Question:
    """Does `word` count for `card`? `used` holds the turn's earlier words, as played."""

    card: Card
    word: str
    language: str
    letter: str | None = None
    used: Sequence[str] = ()
    strictness: Strictness = "normal"
    ui_language: str | None = None
    exact_spelling: bool = False
    use_rulings: bool = True
    stock_words: bool = True
    """False says that the round's one stock word is spent, so that another is a slip (rule D19)."""
    point: tuple[float, float] | None = None
    """Where to look closely, as shares of the picture from its top left. It never lowers a verdict."""


@dataclass(frozen=True)
class Verdict:
    """A judge's answer. A rejection is an answer too, and no error."""

    word: str
    """The word as it was read, with diacritics restored."""
    typed: str
    """The word as it was sent."""
    lemma: str
    """The word's dictionary form."""
    card: str
    """The card's id, also where it was named by its number."""
    language: str
    """The word's language."""
    verdict: Outcome
    """Whether the word counts. `unsure` leaves it to people."""
    probability: float
    """That the word relates to the picture, from 0 to 1. It is 0 or 1 when a rule or a human decided."""
    code: str
    """Why, for programs. `related`, `borderline` and `unrelated` are about the picture; the others name
    the rule that the word broke."""
    reason: str
    """A sentence for the player. It may quote the player's text, so show it as text and not as HTML."""
    source: Source
    """What decided: the `model`, a `rule`, or a `human` by a ruling or the deck maker's words."""
    strictness: Strictness
    """The strictness that was applied."""
    judge: str
    """The judge's version."""
    likely_word: str | None = None
    """For a misspelt word or one of the other language, what was probably meant; otherwise null."""
    stock: bool = False
    """It is a stock word: true of this card, but also of many others, so that it does not mark this one
    out."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Suggestion:
    """A word that the judge accepts for a card."""

    word: str
    """The word, in the language asked for."""
    probability: float
    """That it relates to the picture, from 0 to 1."""
    zipf: float
    """How common it is, from 1 (rare) to 7 (everyday)."""
    translation: str
    """Into the other language; it may be empty."""
    loose: bool = False
    """The word only goes with the picture, and is not the usual name of a thing or a scene in it."""


class Judge(Protocol):
    """A referee, in this process or behind HTTP. Safe to call from several threads."""

    def judge(self, question: Question) -> Verdict:
        """Raises `BadInputError` or `JudgeUnavailableError`."""

    def judge_batch(self, questions: Sequence[Question]) -> list[Verdict | WordJudgeError]:
        """Answers in order; a bad question gets its error and does not spoil the others."""

    def suggest(
        self,
        card: Card,
        language: str,
        *,
        letter: str | None = None,
        limit: int = 10,
        strictness: Strictness = "normal",
    ) -> list[Suggestion]:
        """Words for the card, best first, never vulgar; translations are into the other language."""

    def remember(self, card: Card, word: str, language: str, *, accept: bool) -> None:
        """Keep a human's ruling for this card and the word's lemma."""


class RulingBook(Protocol):
    """The rulings of one household, class or API key."""

    def find(self, card: Card, language: str, lemma: str) -> bool | None:
        """Whether a human accepted the word, or None if nobody ruled on it."""

    def record(self, card: Card, language: str, lemma: str, *, accept: bool) -> None: ...

    def forget(self, card: Card, language: str, lemma: str) -> None: ...
