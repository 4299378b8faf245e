"""Files of pictures and words, each marked related or not."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from cards import Card
from cards.spreadsheet import Row, fold, read_table
from judge.decks import load_picture
from judge.errors import BadInputError, note_message, own_errors
from judge.language import Word, get_language
from judge.messages import Message
from judge.scoring.forms import plain_word

COLUMNS = {
    "picture": ["obrázok", "image"],
    "word": ["slovo"],
    "language": ["jazyk", "lang"],
    "related": ["súvisí"],
}
_TRUTH = dict.fromkeys(["1", "true", "yes", "ano", "pravda"], True) | dict.fromkeys(
    ["0", "false", "no", "nie", "nepravda"], False
)


@dataclass(frozen=True)
class Pair:
    card: Card
    word: Word
    language: str
    related: bool
    cells: Mapping[str, str]
    """The row as it was written."""


def read_pairs(path: Path) -> list[Pair]:
    """Pictures are relative to the file. No word is refused for its spelling."""
    with own_errors("bad_input"):
        table = read_table(path, COLUMNS)
        if table.other_headers:
            table = read_table(path, COLUMNS | {heading: [] for heading in table.other_headers})
    if not table.rows:
        raise BadInputError(Message("measuring.no_pairs", path=path))
    cards: dict[str, Card] = {}
    pairs = []
    for row in table.rows:
        try:
            pairs.append(_pair(row, path.parent, cards))
        except BadInputError as error:
            fault = Message("measuring.in_row", path=path, row=row.number, why=error.message)
            raise BadInputError(fault) from error
    return pairs


def _pair(row: Row, folder: Path, cards: dict[str, Card]) -> Pair:
    if row.problem:
        raise BadInputError(note_message(row.problem))
    related = _TRUTH.get(fold(row["related"].removesuffix(".0").removesuffix(",0")))
    if related is None or row["related"].startswith("-"):
        raise BadInputError(Message("measuring.bad_related", text=row["related"][:20]))
    if row["picture"] not in cards:
        cards[row["picture"]] = load_picture(folder / row["picture"].replace("\\", "/"))
    return pair_of(cards[row["picture"]], row.cells, related=related)


def pair_of(card: Card, cells: Mapping[str, str], *, related: bool) -> Pair:
    language = get_language(cells["language"])
    return Pair(card, plain_word(language.read(cells["word"]), language), language.code, related, cells)
