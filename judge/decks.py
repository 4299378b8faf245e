"""Opening decks and pictures, with the referee's own errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cards import Card, CardsError, Deck, UnknownCardError, builtin_deck, folder_deck, picture_card
from embeddings.errors import ModelError
from judge.errors import BadInputError, JudgeUnavailableError, NotFoundError

DEFAULT_DECK = "default"


@contextmanager
def own_errors(code: str = "bad_picture") -> Iterator[None]:
    """Callers of the referee need to know only its one tree of errors."""
    try:
        yield
    except UnknownCardError as error:
        raise NotFoundError(str(error), code="unknown_card") from error
    except CardsError as error:
        raise BadInputError(str(error), code=code) from error
    except ModelError as error:
        raise JudgeUnavailableError(str(error)) from error


def load_deck(name_or_folder: str | Path = DEFAULT_DECK) -> Deck:
    """The built-in deck, or a folder of pictures."""
    with own_errors():
        if name_or_folder == DEFAULT_DECK:
            return builtin_deck()
        return folder_deck(Path(name_or_folder).expanduser())


def find_card(deck: Deck, text: str) -> Card:
    """The card with this id; failing that, with this number, counting from 1 as on printed cards."""
    with own_errors():
        try:
            return deck.card(text)
        except UnknownCardError:
            if text.isdecimal() and len(text) < 6 and 1 <= int(text) <= len(deck.cards):
                return deck.cards[int(text) - 1]
            raise


def load_picture(source: str | Path | bytes, name: str | None = None) -> Card:
    """One picture, from a file or from its bytes, as a card."""
    with own_errors():
        return picture_card(source if isinstance(source, bytes) else Path(source).expanduser(), name)
