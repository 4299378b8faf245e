"""Rulings in files: the JSON export, and tables that people write or edit."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from cards import Card
from cards.exports import write_csv
from cards.files import MEGABYTE, decode_text, read_limited
from cards.spreadsheet import Row, fold, phrase_notes, read_table, split_items
from judge.decks import find_card, load_deck
from judge.errors import BadInputError, note_message, own_errors
from judge.messages import Message
from judge.rulings.book import Ruling, ruling_on
from judge.rulings.export import FORMAT, checked_ruling, faulty, from_export, to_export

_MAX_BYTES = 20 * MEGABYTE
_COLUMNS = {
    "card": ["karta", "kartička", "picture", "obrázok", "card id"],
    "word": ["words", "slovo", "slová", "lemma", "lema"],
    "ruling": ["rozhodnutie", "verdict", "verdikt", "accept", "accepted", "uznané", "uznať", "platí"],
    "language": ["jazyk", "lang"],
    "deck": ["balíček", "balík"],
    "fingerprint": [],
    "version": [],
}
_YES = ["accept", "accepted", "yes", "y", "true", "1", "ano", "pravda", "uznat", "uznane", "prijat", "plati"]
_NO = ["reject", "rejected", "refuse", "no", "n", "false", "0", "nie", "nepravda", "neuznat", "neuznane"]
_DECISIONS = dict.fromkeys(_YES, True) | dict.fromkeys([*_NO, "zamietnut", "odmietnut", "neplati"], False)
# Without it, Excel would take a fingerprint such as 12e45... for a number.
_FINGERPRINT_MARK = "#"


@dataclass
class FileRulings:
    rulings: list[Ruling] = field(default_factory=list)
    problems: list[Message] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)


def as_json(rulings: Iterable[Ruling]) -> bytes:
    return (json.dumps(to_export(rulings), ensure_ascii=False, indent=2) + "\n").encode()


def as_csv(rulings: Iterable[Ruling]) -> bytes:
    header = ["deck", "card", "language", "word", "ruling", "fingerprint", "version"]
    rows = []
    for ruling in rulings:
        names = (ruling.deck, ruling.card, ruling.language, ruling.lemma)
        decision = "accept" if ruling.accept else "reject"
        rows.append([*names, decision, _FINGERPRINT_MARK + ruling.fingerprint, FORMAT.version])
    return write_csv([header, *rows])


def read_rulings(file: Path, *, deck: str, language: str | None) -> FileRulings:
    """`deck` and `language` stand in where a table's row names none. A bad row becomes a problem."""
    with own_errors("bad_rulings"):
        content = read_limited(file, file.name, _MAX_BYTES)
        start = content.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1]
        if start == b"{" or file.suffix.lower() == ".json":
            return FileRulings(from_export(_parsed(decode_text(content, file.name), file.name)))
        optional = ["deck", "fingerprint", "version", *(["language"] if language else [])]
        table = read_table(content, _COLUMNS, optional=optional, lists=["word"], name=file.name)
    if any(row["version"].isdecimal() and row["version"] != str(FORMAT.version) for row in table.rows):
        raise BadInputError(Message("errors.newer_release"), code="bad_rulings")
    found = _RowReader(deck, language).read(table.rows)
    phrases = phrase_notes(file.name, (row["word"] for row in table.rows if not row["fingerprint"]))
    found.notes += map(note_message, [*table.notes, *phrases])
    return found


def _parsed(text: str, name: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise faulty("not_json", name=name, fault=error) from error


class _RowReader:
    def __init__(self, deck: str, language: str | None) -> None:
        self._deck = deck
        self._language = language or ""
        self._load_deck = cache(load_deck)

    def read(self, rows: Iterable[Row]) -> FileRulings:
        found: dict[tuple[str, str, str], tuple[int, Ruling]] = {}
        disputed = set()
        problems = []
        for row in rows:
            try:
                rulings = self._rulings(row)
            except BadInputError as error:
                problems.append(Message("rulings.in_row", row=row.number, why=error.message))
                continue
            for ruling in rulings:
                key = (ruling.fingerprint, ruling.language, ruling.lemma)
                number, first = found.setdefault(key, (row.number, ruling))
                if first.accept != ruling.accept:
                    disputed.add(key)
                    problems.append(
                        Message("rulings.disagree", first=number, second=row.number, word=ruling.lemma)
                    )
        return FileRulings([ruling for key, (_, ruling) in found.items() if key not in disputed], problems)

    def _rulings(self, row: Row) -> list[Ruling]:
        if row.problem:
            raise BadInputError(note_message(row.problem))
        accept = None if row["ruling"].startswith("-") else _DECISIONS.get(fold(row["ruling"]))
        if accept is None:
            raise faulty("no_decision", text=row["ruling"][:40])
        language = row["language"] or self._language
        words = split_items(row["word"]) or [row["word"]]
        if row["fingerprint"]:
            fingerprint = row["fingerprint"].removeprefix(_FINGERPRINT_MARK)
            values = {**row.cells, "fingerprint": fingerprint, "language": language, "accept": accept}
            return [checked_ruling(values | {"lemma": word}) for word in words]
        card = self._card(row["deck"], row["card"])
        return [ruling_on(card, word, language, accept=accept) for word in words]

    def _card(self, deck_name: str, card: str) -> Card:
        """A row names a deck but never a path: the folder is the one that the user gave."""
        deck = self._load_deck("default" if fold(deck_name) == "default" else self._deck)
        if deck_name and fold(deck_name) != fold(deck.name):
            raise faulty("other_deck", deck=deck_name[:60])
        return find_card(deck, card)
