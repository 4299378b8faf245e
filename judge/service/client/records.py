"""Answers about decks, as the service sends them and the client returns them."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class DeckSummary:
    """`cards` counts them. A deck that is not `uploaded` comes with the service and cannot be changed."""

    name: str
    version: str
    cards: int
    uploaded: bool


@dataclass(frozen=True)
class DeckStatus(DeckSummary):
    """`indexed` counts the cards that the judge has looked at; `notes` tell of skipped files."""

    state: Literal["indexing", "ready", "failed"]
    indexed: int
    error: str | None
    notes: list[str]
    credit: str


@dataclass(frozen=True)
class CardSummary:
    """`title` is by language, and may be empty. `fingerprint` is a hash of the picture.

    `number` is what is printed on the card.
    """

    id: str
    title: dict[str, str]
    fingerprint: str
    number: int


@dataclass(frozen=True)
class Describing:
    """Where pictures would go to be described, if anywhere, and the ids of the cards that are left."""

    address: str | None
    model: str | None
    undescribed: list[str]


@dataclass(frozen=True)
class CardWords:
    """What the deck's maker says of a card, by language."""

    id: str
    title: dict[str, str]
    labels: dict[str, tuple[str, ...]]
    details: dict[str, tuple[str, ...]]
    themes: dict[str, tuple[str, ...]]
    accept: dict[str, tuple[str, ...]]
    refuse: dict[str, tuple[str, ...]]
    targets: dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class DescribedCard(CardWords):
    """`dropped` counts the model's words that were vulgar, junk or too many."""

    dropped: int


@dataclass(frozen=True)
class FoundCard:
    """`corners` run clockwise from its top left, in fractions of the photograph. `image` is a JPEG in base64.

    `id` is that of a known card, and null for a new one. `picture` is a known card's fingerprint, unless it
    is built in."""

    corners: list[tuple[float, float]]
    image: str
    id: str | None
    picture: str | None = None


@dataclass(frozen=True)
class CutPhoto:
    """`cards` go row by row, or clockwise round a board. `preview` is the small photograph, a base64 JPEG."""

    cards: list[FoundCard]
    preview: str


@dataclass(frozen=True)
class KeptCard:
    """`id` is for laying it on a table, and `picture` is its id in the library."""

    id: str
    picture: str = ""


@dataclass(frozen=True)
class PictureUse:
    """`kind` is `deck`, `unit`, `game`, `quiz`, `form`, `ruling` or `result`; expect new ones.

    The last two have a `count`, and the others a `name`. `text` says it in the caller's language.
    Without the key, one nameless `teaching` stands for all units, quizzes, forms and results."""

    kind: str
    name: str
    count: int
    text: str


@dataclass(frozen=True)
class PictureInfo:
    """`turns` are quarter turns clockwise, and times are Unix times.

    With no `uses`, it stays until `kept_until`, which is null for good, or for as long as it counts as
    `photographed` at a table."""

    id: str
    name: str
    turns: int
    added: float
    photographed: bool
    kept_until: float | None
    uses: list[PictureUse]
