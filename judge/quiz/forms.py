"""A form: the cards and letters that every pupil gets. Once made, it never changes."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from cards import Card, Deck
from judge.documents import Format
from judge.errors import BadInputError, NotFoundError
from judge.language import get_language
from judge.messages import Message
from judge.protocol import Strictness
from judge.referee.hearing import check_strictness

VARIANTS = "ABCD"
MAX_TASKS, MAX_WORDS, MAX_SECONDS = 40, 20, 4 * 3600
# A code is copied from paper, so it has no 0, O, 1, I, L or 5; nor E, which Excel reads as an exponent.
_CODE_SIGNS = "2346789ABCDFGHJKMNPQRSTUVWXYZ"
_CODE_LENGTH = 5
# Codes are on printed sheets, so a field that is added to `Recipe` must stay out of this list.
_CODED = (
    "language", "seed", "tasks", "words", "seconds", "variants", "letters", "strictness", "exact_spelling",
)  # fmt: skip


def quiz_format(name: str) -> Format:
    return Format(name, damaged="bad_quiz", too_new="quiz_too_new")


@dataclass(frozen=True)
class Recipe:
    """What a teacher asks for. `words` is the most for one card; `seconds` is for the whole form."""

    language: str
    seed: int
    tasks: int = 10
    words: int = 4
    seconds: int | None = None
    variants: int = 1
    letters: tuple[str, ...] = ()
    strictness: Strictness = "normal"
    exact_spelling: bool = False

    def __post_init__(self) -> None:
        language = get_language(self.language)
        object.__setattr__(self, "language", language.code)
        object.__setattr__(self, "letters", tuple(dict.fromkeys(map(language.tile, self.letters))))
        check_strictness(self.strictness)
        limits = {"tasks": MAX_TASKS, "words": MAX_WORDS, "variants": len(VARIANTS), "seconds": MAX_SECONDS}
        for name, most in limits.items():
            value = getattr(self, name)
            if value is not None and not 1 <= value <= most:
                problem = Message(f"quiz.error_limit_{name}", most=most, value=value)
                raise BadInputError(problem, code="bad_quiz")

    @property
    def coded(self) -> dict[str, object]:
        """What a form's code is made from."""
        return {name: getattr(self, name) for name in _CODED}

    def key(self, deck: Deck) -> str:
        """The same for the same request, whatever the judge knows."""
        return _digest([self.coded, [(card.id, card.fingerprint) for card in deck.cards]]).hex()[:32]


@dataclass(frozen=True)
class Task:
    """`ease` is the score expected of a model pupil; see `composing.expected_score`."""

    card: str
    fingerprint: str
    letter: str
    ease: float


@dataclass(frozen=True)
class Form:
    """Parallel forms share a `family`. `deck` is where the deck was found; `judge` chose the tasks."""

    FORMAT: ClassVar = quiz_format("form")

    family: str
    variant: str
    recipe: Recipe
    tasks: tuple[Task, ...]
    deck: str
    judge: str

    def __post_init__(self) -> None:
        alphabet = get_language(self.recipe.language).alphabet
        if not (
            len(self.family) == _CODE_LENGTH
            and set(self.family) <= set(_CODE_SIGNS)
            and self.variant in tuple(VARIANTS)
            and len(self.tasks) == self.recipe.tasks
            and all(task.letter in alphabet and task.ease >= 0 for task in self.tasks)
        ):
            raise BadInputError(Message("quiz.error_damaged_form"), code="bad_quiz")

    @property
    def code(self) -> str:
        return f"{self.family}-{self.variant}"

    @property
    def ease(self) -> float:
        return round(sum(task.ease for task in self.tasks), 2)

    def cards(self, deck: Deck) -> list[Card]:
        """Each task's card. Raises unless the deck still holds the very pictures that were handed out."""
        held = {card.fingerprint: card for card in deck.cards}
        held_as = {(card.id, card.fingerprint): card for card in deck.cards}
        if deck.name == "default":
            # A later release may touch up a scene; it is still the card of that name.
            held = {t.fingerprint: c for t in self.tasks for c in deck.cards if c.id == t.card and c.things}
        for task in self.tasks:
            if task.fingerprint not in held:
                problem = Message(
                    "quiz.error_picture_changed", card=task.card, form=self.code, deck=deck.name
                )
                raise NotFoundError(problem, code="unknown_card")
        return [held_as.get((task.card, task.fingerprint), held[task.fingerprint]) for task in self.tasks]


def family_code(recipe: Recipe, variants: Sequence[Sequence[Task]]) -> str:
    """From the content, so that two computers never give one code to different tasks."""
    content = [recipe.coded, [[(task.fingerprint, task.letter) for task in tasks] for tasks in variants]]
    return "".join(_CODE_SIGNS[byte % len(_CODE_SIGNS)] for byte in _digest(content)[:_CODE_LENGTH])


def ease_gap(forms: Sequence[Form]) -> float:
    """The easiest form's lead over the hardest, as a share of their mean."""
    eases = [form.ease for form in forms]
    return (max(eases) - min(eases)) * len(eases) / sum(eases) if any(eases) else 0.0


def _digest(content: object) -> bytes:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).digest()
