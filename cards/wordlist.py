"""The deck maker's optional table of titles, what cards show, words to accept or refuse, and targets."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from cards.deck import MAX_SHOWN, WORD_KINDS, Card, id_key
from cards.errors import CardsError
from cards.exports import write_csv
from cards.languages import language_code
from cards.spreadsheet import BETWEEN_ITEMS, Row, named, phrase_notes, read_table, split_items
from cards.word_text import plain, split_outside_brackets

VERSION = 1
# A column's first other name is its Slovak heading.
COLUMNS = {
    "card": ("karta", "kartička", "picture", "obrázok", "file", "súbor"),
    "language": ("jazyk", "lang"),
    "title": ("názov",),
    "labels": ("popis", "label", "popisy", "štítky"),
    "details": ("detaily", "detail", "podrobnosti"),
    "themes": ("témy", "theme", "téma"),
    "accept": ("uznať", "always accept", "vždy uznať", "prijať"),
    "refuse": ("neuznať", "always refuse", "reject", "odmietnuť", "vždy odmietnuť", "zamietnuť"),
    "target": ("cieľ", "targets", "target word", "cieľové slovo", "správna odpoveď"),
    "version": ("verzia",),
}
# Each column of words, and the card's field for it.
WORD_COLUMNS = {**{kind: kind for kind in WORD_KINDS}, "target": "targets"}


def add_words(cards: list[Card], file: Path) -> tuple[list[Card], list[CardsError]]:
    """The cards with the file's words on them, and a note for all that could not be used."""
    table = read_table(file, COLUMNS, optional=("title", "version", *WORD_COLUMNS), lists=WORD_COLUMNS)
    notes = list(table.notes)
    keys = {id_key(card.id) for card in cards}
    rows: dict[str, list[Row]] = defaultdict(list)
    for row in table.rows:
        check_version(row, file.name)
        key = _card_key(row["card"], keys)
        if problem := row.problem or _problem(row, key in keys):
            notes.append(CardsError("row_skipped", name=file.name, row=row.number, why=problem))
        else:
            rows[key].append(row)
    notes += phrase_notes(file.name, (row[column] for row in table.rows for column in ("accept", "refuse")))
    worded = [_within_limit(_with_words(card, rows[id_key(card.id)]), file.name, notes) for card in cards]
    return [_refusals_first(card, file.name, notes) for card in worded], notes


def blank_table(file_names: list[str], language: str, headings: str) -> bytes:
    """A row to fill in for each picture, with `headings` in that language."""
    # The file's ending stops a spreadsheet from making a date of the card 1-2.
    rows = ([name, language, "", *("" for _ in WORD_COLUMNS), VERSION] for name in file_names)
    return headed_table(COLUMNS, rows, headings)


def headed_table(
    columns: Mapping[str, Sequence[str]], rows: Iterable[Iterable[object]], headings: str
) -> bytes:
    """A CSV as Excel in the language of the `headings` opens it."""
    slovak = headings == "sk"
    header = [aliases[0] if slovak else column for column, aliases in columns.items()]
    return write_csv([header, *rows], ";" if slovak else ",")


def words_in(cells: Iterable[str]) -> tuple[str, ...]:
    """The words of some lists, each once and in lower case.

    >>> words_in(["Cow; ice  cream", "cow"])
    ('cow', 'ice cream')
    """
    return tuple(
        dict.fromkeys(" ".join(word.lower().split()) for cell in cells for word in split_items(cell))
    )


def _targets_in(cells: Iterable[str]) -> tuple[str, ...]:
    """Each keeps its notes, which may hold commas: `go (went, gone)`. A translation is an item of its own."""
    sides = (
        side for cell in cells for side in split_outside_brackets(plain(cell), r"(?<=\S) *[=:–—] *(?=\D)")
    )
    items = (item for side in sides for item in split_outside_brackets(side, BETWEEN_ITEMS))
    return tuple(dict.fromkeys(" ".join(item.lower().split()) for item in items))


def check_version(row: Row, name: str) -> None:
    if not row.problem and not re.fullmatch(rf"({VERSION}([.,]0+)?)?", row["version"]):
        raise CardsError("table_version", name=name, row=row.number, known=VERSION, found=row["version"][:20])


def _card_key(cell: str, keys: set[str]) -> str:
    key = id_key(cell).removeprefix("./")
    # People write the file's ending too, and Excel turns the card 007 into 7.
    guesses = (key, key.rpartition(".")[0], *(key.zfill(width) for width in range(2, 7) if key.isdigit()))
    return next((guess for guess in guesses if guess in keys), key)


def _problem(row: Row, card_exists: bool) -> CardsError | None:
    if not card_exists:
        return (
            CardsError("row_unknown_card", card=row["card"][:60])
            if row["card"]
            else CardsError("row_no_card")
        )
    if not language_code(row["language"]):
        return CardsError("row_language", language=row["language"][:20])
    return None


def _with_words(card: Card, rows: list[Row]) -> Card:
    coded = [(code, row) for row in rows if (code := language_code(row["language"]))]

    def words(column: str) -> dict[str, tuple[str, ...]]:
        found: dict[str, list[str]] = defaultdict(list)
        for code, row in coded:
            found[code].append(row[column])
        read = _targets_in if column == "target" else words_in
        return {language: listed for language, cells in found.items() if (listed := read(cells))}

    title = {code: " ".join(row["title"].split()) for code, row in coded if row["title"]}
    return replace(card, title=title, **{kind: words(column) for column, kind in WORD_COLUMNS.items()})  # type: ignore[arg-type]


def _within_limit(card: Card, name: str, notes: list[CardsError]) -> Card:
    """A deck with too many words still opens, without the last of them, and `notes` says which."""
    for language in {**card.details, **card.themes}:
        surplus: list[str] = []
        for kind in ("details", "themes"):
            words = getattr(card, kind).get(language, ())
            kept = max(len(words) + card.room(language), 0)
            surplus += words[kept:]
            card = card.with_words(language, {kind: words[:kept]})
        if surplus:
            values = {"card": card.id, "language": language, "most": MAX_SHOWN, "words": named(surplus)}
            notes.append(CardsError("too_many_shown", name=name, **values))
    return card


def _refusals_first(card: Card, name: str, notes: list[CardsError]) -> Card:
    """A word that is both accepted and refused is refused, and `notes` says so."""
    for language, words in card.accept.items():
        both = [word for word in words if word in card.refuse.get(language, ())]
        notes += [CardsError("accepted_and_refused", name=name, word=word, card=card.id) for word in both]
        card = card.with_words(language, {"accept": tuple(word for word in words if word not in both)})
    return card
