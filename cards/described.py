"""What a vision model said of a deck's pictures, in a table of its own so that the maker's is never written.

A row belongs to a picture's content, whatever its name. A picture with a row counts as described, even if
somebody has emptied the row.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from cards.deck import SHOWN, Card, Deck, id_key
from cards.errors import CardsError
from cards.spreadsheet import Row, read_table
from cards.wordlist import COLUMNS, VERSION, check_version, headed_table, words_in

DESCRIBED_FILE = "described.csv"
LANGUAGE = "en"
_COLUMNS = {
    **{column: COLUMNS[column] for column in ("card", *SHOWN)},
    "fingerprint": ("odtlačok",),
    "version": COLUMNS["version"],
}

# The words of each kind in `SHOWN`.
Description = Mapping[str, Sequence[str]]


class Descriptions:
    """The table in a folder, if it has one. Raises `CardsError` if that cannot be read."""

    def __init__(self, file: Path | None) -> None:
        self.name = file.name if file else DESCRIBED_FILE
        self.notes: list[CardsError] = []
        self._rows: dict[str, list[Row]] = {}
        if file is None:
            return
        table = read_table(file, _COLUMNS, optional=("card", *SHOWN, "version"), lists=SHOWN)
        self.notes += table.notes
        for row in table.rows:
            check_version(row, self.name)
            if problem := row.problem or (None if row["fingerprint"] else CardsError("row_no_fingerprint")):
                self.notes.append(CardsError("row_skipped", name=self.name, row=row.number, why=problem))
            else:
                self._rows.setdefault(row["fingerprint"].lower(), []).append(row)

    def added_to(self, deck: Deck) -> Deck:
        """The deck with these words after its maker's own, as far as each card has room."""
        described = frozenset(card.fingerprint for card in deck.cards).intersection(self._rows)
        names = {id_key(row["card"]) for rows in self._rows.values() for row in rows}
        changed = [
            CardsError("changed_since_describing", card=card.id)
            for card in deck.cards
            if card.fingerprint not in described and id_key(card.id) in names
        ]
        cards = tuple(filled(card, self._words(card.fingerprint)) for card in deck.cards)
        return replace(deck, cards=cards, described=described, notes=(*deck.notes, *self.notes, *changed))

    def with_card(self, card: Card, description: Description, headings: str) -> bytes:
        """The file with this card's row added or replaced."""
        listed = {key: (rows[0]["card"], self._words(key)) for key, rows in self._rows.items()}
        listed[card.fingerprint] = (card.id, dict(description))
        rows = (
            [name, *(", ".join(words.get(kind, ())) for kind in SHOWN), fingerprint, VERSION]
            for fingerprint, (name, words) in listed.items()
        )
        return headed_table(_COLUMNS, rows, headings)

    def check_rewritable(self) -> None:
        """Raises `CardsError` if `with_card` would lose something that a person added."""
        if self.notes:
            raise CardsError("described_has_more", name=self.name, why=self.notes[0])

    def _words(self, fingerprint: str) -> Description:
        rows = self._rows.get(fingerprint, ())
        return {kind: words_in(row[kind] for row in rows) for kind in SHOWN}


def filled(card: Card, description: Description) -> Card:
    """The card with these words after its own. Where room is short, the longest list gives way."""
    own = {kind: getattr(card, kind).get(LANGUAGE, ()) for kind in SHOWN}
    decided = {word for words in (*own.values(), card.refuse.get(LANGUAGE, ())) for word in words}
    new = {kind: [word for word in description[kind] if word not in decided] for kind in SHOWN}
    while sum(map(len, new.values())) > card.room(LANGUAGE):
        max(new.values(), key=len).pop()
    return card.with_words(LANGUAGE, {kind: (*own[kind], *new[kind]) for kind in SHOWN})
