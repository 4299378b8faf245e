"""Opening decks and pictures, with the referee's own errors."""

import os
from pathlib import Path

from cards import Card, Deck, builtin_deck, folder_deck, picture_card
from cards.deck import number_in
from judge.decks.names import folder_named
from judge.errors import BadInputError, NotFoundError, own_errors
from judge.messages import Message

DEFAULT_DECK = "default"
# The deck of a card that was photographed at a real table.
PHOTOGRAPHED = "photographed"


def load_deck(name_or_folder: str | Path = DEFAULT_DECK) -> Deck:
    """The built-in deck, a folder of pictures, or the short name that `wordjudge deck new` gave to one."""
    folder = deck_folder(name_or_folder)
    with own_errors():
        return builtin_deck() if folder is None else folder_deck(folder)


def deck_folder(name_or_folder: str | Path) -> Path | None:
    """None for the built-in deck. A folder that is here comes before a short name."""
    if name_or_folder == DEFAULT_DECK:
        return None
    path = Path(os.path.expanduser(name_or_folder))  # noqa: PTH111 (Path's own raises on `~nobody`)
    if isinstance(name_or_folder, Path) or path.name != name_or_folder or os.path.isdir(path):  # noqa: PTH112
        return path
    if folder := folder_named(name_or_folder):
        return folder
    if os.path.lexists(path):
        return path
    raise BadInputError(Message("deck.no_such_folder", name=name_or_folder[:200]), code="bad_picture")


def deck_source(name_or_folder: str | Path) -> str:
    """What to store, so that `load_deck` finds the same deck later and from any folder."""
    folder = deck_folder(name_or_folder)
    return DEFAULT_DECK if folder is None else str(folder.resolve())


def find_card(deck: Deck, text: str) -> Card:
    """The card with this id or printed number. If those are two cards, neither is guessed."""
    number = number_in(text) or 0
    numbered = next((card for card in deck.cards if number and card.number == number), None)
    try:
        with own_errors():
            named = deck.card(text)
    except NotFoundError:
        if numbered:
            return numbered
        if number in deck.gone:
            gone = Message("deck.card_gone", number=number, card=deck.gone[number], deck=deck.name)
            raise NotFoundError(gone, code="unknown_card") from None
        raise
    printed_on = numbered.id if numbered else deck.gone.get(number, named.id)
    if named.id == str(number) and printed_on != named.id:
        raise BadInputError(
            Message("deck.ambiguous_number", number=number, printed_on=printed_on, other=named.number),
            code="ambiguous_card",
        )
    return named


def load_picture(source: str | Path | bytes, name: str | None = None) -> Card:
    """One picture, from a file or from its bytes, as a card."""
    with own_errors():
        return picture_card(source if isinstance(source, bytes) else Path(source).expanduser(), name)
