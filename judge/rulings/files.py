"""Rulings in files: the JSON export, and tables that people write or edit."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from cards import Card, CardsError
from cards.files import MEGABYTE, read_limited
from cards.formulas import escaped, unescaped
from cards.spreadsheet import Row, decode_text, fold, read_table
from cards.wordlist import LANGUAGES
from judge.decks import load_deck
from judge.errors import BadInputError
from judge.rulings.book import Ruling
from judge.rulings.export import VERSION, check_version, from_export, read_ruling, rulings_on, to_export

if TYPE_CHECKING:
    from judge.referee.local import LocalJudge

_MAX_BYTES = 20 * MEGABYTE
_COLUMNS = {
    "card": ["karta", "kartička", "picture", "obrázok", "card id"],
    "word": ["slovo", "lemma", "lema"],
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
    problems: list[str] = field(default_factory=list)


def as_json(rulings: Iterable[Ruling]) -> str:
    return json.dumps(to_export(rulings), ensure_ascii=False, indent=2) + "\n"


def as_csv(rulings: Iterable[Ruling]) -> str:
    """With a byte order mark, without which Excel garbles diacritics."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["deck", "card", "language", "word", "ruling", "fingerprint", "version"])
    for ruling in rulings:
        names = (ruling.deck, ruling.card, ruling.language, ruling.lemma)
        decision = "accept" if ruling.accept else "reject"
        writer.writerow([*map(escaped, names), decision, _FINGERPRINT_MARK + ruling.fingerprint, VERSION])
    return "\ufeff" + text.getvalue()


def read_rulings(file: Path, judge: LocalJudge, *, deck: str, language: str | None) -> FileRulings:
    """`deck` and `language` stand in where a table's row names none. A bad row becomes a problem."""
    try:
        content = read_limited(file, file.name, _MAX_BYTES)
        start = content.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1]
        if start == b"{" or file.suffix.lower() == ".json":
            return FileRulings(from_export(json.loads(decode_text(content, file.name))))
        optional = ["deck", "fingerprint", "version", *(["language"] if language else [])]
        table = read_table(content, _COLUMNS, optional=optional, name=file.name)
    except CardsError as error:
        raise BadInputError(str(error), code="bad_rulings") from error
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"{file.name!r} is not valid JSON ({error}); export it again.") from error
    for version in {row["version"] for row in table.rows if row["version"].isdecimal()}:
        check_version(version)
    return _RowReader(judge, deck, language).read(table.rows)


class _RowReader:
    def __init__(self, judge: LocalJudge, deck: str, language: str | None) -> None:
        self._judge = judge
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
            except (BadInputError, CardsError) as error:
                problems.append(f"Row {row.number}: {error}")
                continue
            for ruling in rulings:
                key = (ruling.fingerprint, ruling.language, ruling.lemma)
                number, first = found.setdefault(key, (row.number, ruling))
                if first.accept != ruling.accept:
                    disputed.add(key)
                    problems.append(
                        f"Rows {number} and {row.number} disagree about {ruling.lemma!r}; keep one."
                    )
        return FileRulings([ruling for key, (_, ruling) in found.items() if key not in disputed], problems)

    def _rulings(self, row: Row) -> list[Ruling]:
        if row.problem:
            raise BadInputError(f"{row.problem}.")
        accept = None if row["ruling"].startswith("-") else _DECISIONS.get(fold(row["ruling"]))
        if accept is None:
            raise BadInputError(f"{row['ruling'][:40]!r} is no ruling; write accept or reject (áno or nie).")
        language = LANGUAGES.get(fold(row["language"]), row["language"]) or self._language
        deck, card, word = (unescaped(row[column]) for column in ("deck", "card", "word"))
        if row["fingerprint"]:
            fingerprint = row["fingerprint"].removeprefix(_FINGERPRINT_MARK)
            values = {"fingerprint": fingerprint, "language": language, "lemma": word, "accept": accept}
            return [read_ruling({**values, "deck": deck, "card": card})]
        return rulings_on(self._judge, self._card(deck, card), word, language, accept=accept)

    def _card(self, deck_name: str, card: str) -> Card:
        """A row names a deck but never a path: the folder is the one that the user gave."""
        deck = self._load_deck("default" if fold(deck_name) == "default" else self._deck)
        if deck_name and fold(deck_name) != fold(deck.name):
            raise BadInputError(f"It is about the deck {deck_name[:60]!r}; give that folder with --deck.")
        return deck.card(card)
