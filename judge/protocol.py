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
    """A judge's answer. Expect `code` to gain new values."""

    word: str
    typed: str
    lemma: str
    card: str
    language: str
    verdict: Outcome
    probability: float
    code: str
    reason: str
    source: Source
    strictness: Strictness
    judge: str
    likely_word: str | None = None
    """What an unknown word was probably meant as."""
    stock: bool = False
    """The word is true of this card, but also of many others, and does not mark this one out."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Suggestion:
    """An accepted word. `zipf` runs from 1 (rare) to 7 (everyday); `translation` may be empty."""

    word: str
    probability: float
    zipf: float
    translation: str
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
