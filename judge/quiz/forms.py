"""A form: the cards and letters that every pupil gets. Once made, it never changes."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from cards import Card, Deck
from judge.errors import BadInputError, NotFoundError
from judge.language import get_language
from judge.protocol import Strictness
from judge.quiz.documents import stamped, unstamped
from judge.referee.hearing import check_strictness

VARIANTS = "ABCD"
MAX_TASKS, MAX_WORDS, MAX_SECONDS = 40, 20, 4 * 3600
# A code is copied from paper, so it has no 0, O, 1, I, L or 5; nor E, which Excel reads as an exponent.
_CODE_SIGNS = "2346789ABCDFGHJKMNPQRSTUVWXYZ"
_CODE_LENGTH = 5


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
        for what, value, most in (
            ("cards", self.tasks, MAX_TASKS),
            ("words for a card", self.words, MAX_WORDS),
            ("parallel forms", self.variants, len(VARIANTS)),
            ("seconds", 1 if self.seconds is None else self.seconds, MAX_SECONDS),
        ):
            if not isinstance(value, int) or not 1 <= value <= most:
                raise BadInputError(f"A quiz can have 1 to {most} {what}, not {value}.", code="bad_quiz")

    def key(self, deck: Deck) -> str:
        """The same for the same request, whatever the judge knows."""
        return _digest([asdict(self), [(card.id, card.fingerprint) for card in deck.cards]]).hex()[:32]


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

    family: str
    variant: str
    recipe: Recipe
    tasks: tuple[Task, ...]
    deck: str
    judge: str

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
                raise NotFoundError(
                    f"The picture {task.card!r} of form {self.code} is not in the deck {deck.name!r}, "
                    "or has changed; give the folder with the original pictures as --deck.",
                    code="unknown_card",
                )
        return [held_as.get((task.card, task.fingerprint), held[task.fingerprint]) for task in self.tasks]

    def to_dict(self) -> dict[str, Any]:
        return stamped("form", asdict(self))

    @classmethod
    def from_dict(cls, document: object) -> Form:
        values = unstamped("form", document)
        try:
            recipe = Recipe(**values.pop("recipe"))
            form = cls(recipe=recipe, tasks=tuple(Task(**task) for task in values.pop("tasks")), **values)
            texts = [form.deck, form.judge, *(text for t in form.tasks for text in (t.card, t.fingerprint))]
            sound = (
                all(isinstance(text, str) for text in texts)
                and len(form.family) == _CODE_LENGTH
                and set(form.family) <= set(_CODE_SIGNS)
                and form.variant in tuple(VARIANTS)
                and len(form.tasks) == recipe.tasks
                and all(task.letter in get_language(recipe.language).alphabet for task in form.tasks)
                and form.ease >= 0
            )
        except (KeyError, TypeError, AttributeError):
            sound = False
        if not sound:
            raise BadInputError("This quiz form is damaged; copy it again.", code="bad_quiz")
        return form


def family_code(recipe: Recipe, variants: Sequence[Sequence[Task]]) -> str:
    """From the content, so that two computers never give one code to different tasks."""
    content = [asdict(recipe), [[(task.fingerprint, task.letter) for task in tasks] for tasks in variants]]
    return "".join(_CODE_SIGNS[byte % len(_CODE_SIGNS)] for byte in _digest(content)[:_CODE_LENGTH])


def ease_gap(forms: Sequence[Form]) -> float:
    """The easiest form's lead over the hardest, as a share of their mean."""
    eases = [form.ease for form in forms]
    return (max(eases) - min(eases)) * len(eases) / sum(eases) if any(eases) else 0.0


def _digest(content: object) -> bytes:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).digest()
