"""A form: the cards and letters that every pupil gets. Once made, it never changes."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, ClassVar, Literal

from cards import Card, Deck, UnknownCardError
from cards.word_card import word_card
from judge.documents import Data, Format
from judge.errors import BadInputError, NotFoundError
from judge.language import get_language
from judge.messages import Message
from judge.protocol import Strictness
from judge.quiz.art import art_card, art_credit, is_missing
from judge.quiz.level.choices import card_of_four
from judge.referee.hearing import check_strictness

if TYPE_CHECKING:
    from judge.quiz.kinds.kind import Kind

Difficulty = Literal["easy", "normal", "hard"]
DEFAULT_KIND = "letters"
VARIANTS = "ABCD"
MAX_TASKS, MAX_WORDS, MAX_SECONDS = 40, 20, 4 * 3600
# A code is copied from paper, so it has no 0, O, 1, I, L or 5; nor E, which Excel reads as an exponent.
CODE_SIGNS = "2346789ABCDFGHJKMNPQRSTUVWXYZ"
_CODE_LENGTH = 5
# Codes are on printed sheets, so a field that is added to `Recipe` must stay out of this list.
_CODED = (
    "language", "seed", "tasks", "words", "seconds", "variants", "letters", "strictness", "exact_spelling",
)  # fmt: skip


def quiz_format(name: str, *upgrades: Callable[[Data], Data]) -> Format:
    """Each of the `upgrades` leads to the next version, from version 1 on."""
    steps = dict(enumerate(upgrades, 1))
    return Format(name, len(steps) + 1, steps, damaged="bad_quiz", too_new="quiz_too_new")


def with_kind(old: Data) -> Data:
    """Version 1 of a recipe or a result knew two kinds, and told them apart by a flag."""
    return old | {"kind": "naming" if old.get("naming") is True else "letters"}


def form_with_kind(old: Data) -> Data:
    return old | {"recipe": with_kind(dict(old["recipe"]))}


def kind_named(name: str) -> Kind:
    from judge.quiz.kinds import KINDS  # The kinds make and mark forms, so they import this module.

    if name not in KINDS:
        raise BadInputError(Message("errors.newer_release"), code="quiz_too_new")
    return KINDS[name]


@dataclass(frozen=True)
class Recipe:
    """What a teacher asks for. `words` is the most for one card; `seconds` is for the whole form.

    With `hints`, a picture to be named comes with its word's first letter. `full_marks` are the points for
    100% at that `difficulty`, if not one for each line. A form for `practice` gives no grade or score.
    With `voice`, a phone says each task's word aloud.
    """

    language: str
    seed: int
    tasks: int = 10
    words: int = 4
    seconds: int | None = None
    variants: int = 1
    letters: tuple[str, ...] = ()
    strictness: Strictness = "normal"
    exact_spelling: bool = False
    kind: str = DEFAULT_KIND
    hints: bool = False
    difficulty: Difficulty = "normal"
    full_marks: int | None = None
    practice: bool = False
    voice: bool = False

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
    def out_of(self) -> int:
        return self.full_marks or self.tasks * self.words

    @property
    def coded(self) -> dict[str, object]:
        """What a form's code is made from."""
        return {name: getattr(self, name) for name in _CODED} | kind_named(self.kind).coded(self)

    def key(self, deck: Deck) -> str:
        """The same for the same request, whatever the judge knows."""
        return _digest([self.coded, [(card.id, card.fingerprint) for card in deck.cards]]).hex()[:32]


@dataclass(frozen=True)
class Task:
    """`ease` is the score expected of a model pupil; see `kinds.dealing.expected_score`.

    A naming task has `targets`, the right answers by language, and a `letter` only as a hint. Its picture
    is from the form's deck, unless it names a piece of the built-in `art` or another `deck`.
    It remembers its `unit`, whose word may be corrected later. `examples` are words that would score.
    In a level test, `item` is its difficulty and the error of that, and `choices` the art to choose among.
    A word with no picture is asked by its `clue`, a translation. `part` is its part of speech, if known.
    """

    card: str
    fingerprint: str
    letter: str
    ease: float
    title: Mapping[str, str] = field(default_factory=dict)
    targets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    art: str = ""
    deck: str = ""
    unit: str = ""
    examples: tuple[str, ...] = ()
    item: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()
    clue: str = ""
    part: str = ""

    def picture_in(self, deck: Deck) -> Card | None:
        """The very picture that was handed out, if the deck still holds it."""
        if self.art and not is_missing(self.art):
            card: Card | None = card_of_four(self.choices) if self.choices else art_card(self.art)
        elif self.clue or (self.art and self.unit and self._translation):
            card = word_card(self.clue or self._translation)
        else:
            card = self._by_id(deck) or deck.picture(self.fingerprint)
        if card and self.targets:
            return replace(card, id=self.card, title=self.title, targets=self.targets)
        return card

    @property
    def _translation(self) -> str:
        """It stands in for a unit's symbol on a computer that lacks it."""
        return next((text for text in self.title.values() if not self.card.startswith(text.lower())), "")

    def _by_id(self, deck: Deck) -> Card | None:
        try:
            card = deck.card(self.card)
        except UnknownCardError:
            return None
        # A later release may touch up a built-in scene; it is still the card of that name.
        return (
            card if card.fingerprint == self.fingerprint or (deck.name == "default" and card.things) else None
        )


@dataclass(frozen=True)
class Form:
    """Parallel forms share a `family`. `deck` is where the deck was found; `judge` chose the tasks.

    A form that was made later, to match an earlier family, is `parallel_to` it. A level test keeps the items
    that the school's answers had `refined` by then. An `adapted` form is never stored: it holds the tasks
    that phones were given, and its recipe says how many of them a pupil answers.
    """

    FORMAT: ClassVar = quiz_format("form", form_with_kind)

    family: str
    variant: str
    recipe: Recipe
    tasks: tuple[Task, ...]
    deck: str
    judge: str
    parallel_to: str = ""
    refined: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    adapted: bool = False

    def __post_init__(self) -> None:
        recipe = self.recipe
        if not (
            len(self.family) == _CODE_LENGTH
            and set(self.family) <= set(CODE_SIGNS)
            and self.variant in tuple(VARIANTS)
            and (self.adapted or len(self.tasks) == recipe.tasks)
            and all(task.ease >= 0 and self.kind.can_ask(task, recipe.language) for task in self.tasks)
        ):
            raise BadInputError(Message("quiz.error_damaged_form"), code="bad_quiz")

    @property
    def kind(self) -> Kind:
        return kind_named(self.recipe.kind)

    @property
    def code(self) -> str:
        return f"{self.family}-{self.variant}"

    @property
    def series(self) -> str:
        """The same for all forms whose results can be compared."""
        return self.parallel_to or self.family

    @property
    def ease(self) -> float:
        return round(sum(task.ease for task in self.tasks), 2)

    def credit(self, deck: Deck) -> str:
        """What the licences of its pictures ask to be shown with them."""
        from_deck = deck.credit if not all(task.art or task.clue for task in self.tasks) else ""
        art = art_credit(task.art for task in self.tasks)
        return from_deck if art in from_deck else f"{from_deck} {art}".strip()

    def cards(self, deck: Deck) -> list[Card]:
        """Each task's card. Raises unless the deck still holds the very pictures that were handed out."""
        cards = []
        for task in self.tasks:
            card = task.picture_in(deck)
            if card is None:
                problem = Message(
                    "quiz.error_picture_changed", card=task.card, form=self.code, deck=deck.name
                )
                raise NotFoundError(problem, code="unknown_card")
            cards.append(card)
        return cards


def family_of(recipe: Recipe, variants: Sequence[Sequence[Task]], deck: str, judge: str = "") -> list[Form]:
    """A form for each list of tasks, under one code."""
    recipe = replace(recipe, tasks=len(variants[0]), variants=len(variants))
    family = family_code(recipe, variants)
    return [
        Form(family, variant, recipe, tuple(tasks), deck, judge)
        for variant, tasks in zip(VARIANTS, variants, strict=False)
    ]


def family_code(recipe: Recipe, variants: Sequence[Sequence[Task]]) -> str:
    """From the content, so that two computers never give one code to different tasks."""
    content: list[object] = [
        recipe.coded,
        [[(task.fingerprint, task.letter) for task in tasks] for tasks in variants],
    ]
    if any(task.targets for task in variants[0]):
        content.append([(task.card, dict(task.targets)) for task in variants[0]])
    if any(task.item for task in variants[0]):
        content.append([[task.item for task in tasks] for tasks in variants])
    return "".join(CODE_SIGNS[byte % len(CODE_SIGNS)] for byte in _digest(content)[:_CODE_LENGTH])


def ease_gap(forms: Sequence[Form]) -> float:
    """The easiest form's lead over the hardest, as a share of their mean."""
    eases = [form.ease for form in forms]
    return (max(eases) - min(eases)) * len(eases) / sum(eases) if any(eases) else 0.0


def _digest(content: object) -> bytes:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).digest()
