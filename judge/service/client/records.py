"""Answers about decks, as the service sends them and the client returns them."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class DeckSummary:
    """A deck that the caller may use."""

    name: str
    """What requests give as `deck`. The built-in one is `default`."""
    version: str
    """Changes with all that can change a verdict: the cards' ids, pictures and words."""
    cards: int
    """How many cards it has."""
    uploaded: bool
    """It is the caller's own. Any other comes with the service or is a folder on its computer, and cannot
    be changed."""


@dataclass(frozen=True)
class DeckStatus(DeckSummary):
    """A deck, and how far the judge has got in looking at it. It can be used at once: a card that is not
    yet indexed only takes longer."""

    state: Literal["indexing", "ready", "failed"]
    """It goes from `indexing` to `ready`, or to `failed` with an `error`."""
    indexed: int
    """How many cards the judge has looked at; it rises to `cards`."""
    error: str | None
    """Why indexing failed, in the language of `Accept-Language`; otherwise null."""
    notes: list[str]
    """Sentences on files that were skipped and the like, in the language of `Accept-Language`."""
    credit: str
    """Whose art it is, to be shown with the cards; it may be empty."""


@dataclass(frozen=True)
class CardSummary:
    """A card of a deck."""

    id: str
    """What requests give as `card`. It is unique within the deck."""
    title: dict[str, str]
    """By language; it may be empty."""
    fingerprint: str
    """A hash of the picture. Rulings hang on it."""
    number: int
    """What is printed on the card. Judging, suggestions and rulings take it as `card`."""


@dataclass(frozen=True)
class Describing:
    """Where pictures would go to be described by a vision model."""

    address: str | None
    """The model's address, or null while describing is off. Show it to people before they agree."""
    model: str | None
    """The model's name, or null while describing is off."""
    undescribed: list[str]
    """The ids of the cards that are left."""


@dataclass(frozen=True)
class CardWords:
    """What the deck's maker says of a card."""

    id: str
    """The card's id."""
    title: dict[str, str]
    """Its title, by language."""
    labels: dict[str, tuple[str, ...]]
    """The main things that it shows, by language."""
    details: dict[str, tuple[str, ...]]
    """The small things that it shows, by language."""
    themes: dict[str, tuple[str, ...]]
    """What it is about, by language."""
    accept: dict[str, tuple[str, ...]]
    """Words that always count for it, by language."""
    refuse: dict[str, tuple[str, ...]]
    """Words that never count for it, by language."""
    targets: dict[str, tuple[str, ...]]
    """The right answers in a naming quiz, by language, the main one first."""


@dataclass(frozen=True)
class DescribedCard(CardWords):
    """A card's words, with those that the vision model added."""

    dropped: int
    """How many of the model's words were left out as vulgar, junk or too many."""


@dataclass(frozen=True)
class FoundCard:
    """A face-up card in a photograph."""

    corners: list[tuple[float, float]]
    """Four `[x, y]`, clockwise from the card's top left, in fractions of the preview."""
    image: str
    """The card, straightened and stood upright, as a JPEG in Base64."""
    id: str | None
    """For the move `lay`, if the card is in the deck or was kept before; null for a new one."""
    picture: str | None = None
    """A known card's fingerprint; null for a new or a built-in one."""


@dataclass(frozen=True)
class CutPhoto:
    """What was found in a photograph of a table."""

    cards: list[FoundCard]
    """In reading order, or clockwise round a board. If there are none, advise more light."""
    preview: str
    """The photograph made small, as a JPEG in Base64."""


@dataclass(frozen=True)
class KeptCard:
    """A photographed card that can now be laid on a table."""

    id: str
    """For the move `lay`."""
    picture: str = ""
    """Its id in the library."""


@dataclass(frozen=True)
class PictureUse:
    """Something that uses a picture."""

    kind: str
    """What uses it. Without the key, one nameless `teaching` stands for all units, quizzes, forms and
    results."""
    name: str
    """A deck's, unit's or quiz's name, a game's number or a form's code; otherwise empty."""
    count: int
    """How many rulings or results there are; 1 for the other kinds."""
    text: str
    """The same for people, in the language of `Accept-Language`."""


@dataclass(frozen=True)
class PictureInfo:
    """A picture of the library."""

    id: str
    """The fingerprint of the file that it first came as."""
    name: str
    """A label for people; it may be empty."""
    turns: int
    """Quarter turns clockwise from how it first came."""
    added: float
    """When it came, in seconds since 1970."""
    photographed: bool
    """It counts as a card of a real table, and stays for as long as it does."""
    kept_until: float | None
    """Until when it stays if nothing uses it, in seconds since 1970; null for good."""
    uses: list[PictureUse]
    """What uses it, and so keeps it."""
