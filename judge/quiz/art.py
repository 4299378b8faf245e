"""The pictures that units and the word bank name by a code: OpenMoji's, and the Mulberry symbols."""

from collections.abc import Iterable

from cards import Card, builtin_deck
from cards.builtin import art as openmoji
from judge.errors import own_errors
from judge.quiz import symbols


def art_card(code: str) -> Card:
    """Raises `NotFoundError` for an unknown code, and for a symbol that is not installed.

    >>> art_card("1F415").image(32).size
    (32, 32)
    """
    if code.startswith(symbols.PREFIX):
        return symbols.card(code)
    with own_errors():
        return openmoji.art_card(code)


def is_missing(code: str) -> bool:
    """Whether this is a symbol that is not installed."""
    return code.startswith(symbols.PREFIX) and code not in symbols.codes()


def art_credit(codes: Iterable[str]) -> str:
    """What their licences ask to be shown with these pictures."""
    credits = {
        symbols.CREDIT if code.startswith(symbols.PREFIX) else builtin_deck().credit for code in codes if code
    }
    return " ".join(sorted(credits))
