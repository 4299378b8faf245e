"""Files of pictures and words, each marked related or not."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from cards import Card
from cards.spreadsheet import Row, fold, read_table
from judge.decks import load_picture
from judge.errors import BadInputError, own_errors
from judge.language import Word, get_language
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
        raise BadInputError(f"{path} has no pairs; add rows of picture, word, language and related.")
    cards: dict[str, Card] = {}
    pairs = []
    for row in table.rows:
        try:
            pairs.append(_pair(row, path.parent, cards))
        except BadInputError as error:
            raise BadInputError(f"{path}, row {row.number}: {error}") from error
    return pairs


def _pair(row: Row, folder: Path, cards: dict[str, Card]) -> Pair:
    if row.problem:
        raise BadInputError(f"{row.problem}.")
    related = _TRUTH.get(fold(row["related"].removesuffix(".0").removesuffix(",0")))
    if related is None or row["related"].startswith("-"):
        raise BadInputError(f"'related' is {row['related'][:20]!r}; write 1 or 0.")
    if row["picture"] not in cards:
        cards[row["picture"]] = load_picture(folder / row["picture"].replace("\\", "/"))
    language = get_language(row["language"])
    word = plain_word(language.read(row["word"]), language)
    return Pair(cards[row["picture"]], word, language.code, related, row.cells)
