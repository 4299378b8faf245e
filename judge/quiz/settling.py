"""The teacher's last word. A decision is a ruling, so it holds for the whole class, now and later."""

from dataclasses import dataclass
from pathlib import Path

from cards import Card
from cards.spreadsheet import fold, read_table
from judge.errors import BadInputError, own_errors
from judge.language import clean
from judge.messages import Message, message
from judge.quiz.findings import HALF, Finding, Ruled
from judge.quiz.marking import Marking
from judge.quiz.placing import CardFinder, Marker
from judge.quiz.sheets.answers import COLUMNS

_COLUMNS = {
    "card": COLUMNS["card"],
    "word": COLUMNS["word"],
    "decision": ["ruling", "counts", "accept", "rozhodnutie", "platí", "uznať"],
}
_YES = ("yes", "y", "accept", "accepted", "true", "ok", "1", "ano", "a", "uznat", "plati", "pravda")
_NO = ("no", "n", "reject", "rejected", "refuse", "false", "0", "nie", "neuznat", "neplati", "nepravda")
_HALF = ("half", "h", "pol", "p", "polovica", "polbod", "polbodu")
_HALF_IN_FIGURES = ("½", "1/2", "0.5", "0,5")
_MEANING: dict[str, Ruled] = {
    **dict.fromkeys(_HALF, HALF),
    **dict.fromkeys(_YES, True),
    **dict.fromkeys(_NO, False),
}


@dataclass(frozen=True)
class Case:
    """One card and word that the judge is unsure of, however many pupils wrote it in whichever form."""

    card: Card
    verdict: Finding
    pupils: int


@dataclass(frozen=True)
class Decision:
    """With None for `accept`, an earlier decision is taken back."""

    card: Card
    word: str
    accept: Ruled | None


def open_cases(marking: Marking) -> list[Case]:
    """By card, so that a teacher looks at each picture once."""
    found: dict[tuple[str, str], Case] = {}
    for each in marking.marks:
        if each.place and each.verdict and each.verdict.verdict == "unsure":
            key = (each.place.card.id, each.verdict.lemma)
            first = found.get(key, Case(each.place.card, each.verdict, 0))
            found[key] = Case(first.card, first.verdict, first.pupils + 1)
    return [found[key] for key in sorted(found)]


def ruled_in(text: str) -> Ruled | None:
    if text.strip() in _HALF_IN_FIGURES:
        return HALF
    return None if text.lstrip().startswith("-") else _MEANING.get(fold(text))


def decision_on(marker: Marker, card: str, word: str, *, accept: Ruled | None) -> Decision:
    """As in a file of answers, a number is a task of the form, or with no form a card of the deck."""
    in_deck = marker.finder
    finder = CardFinder(marker.forms[0].cards(marker.deck)) if len(marker.forms) == 1 else in_deck
    found = None if len(marker.forms) > 1 and finder.number(card) else finder.find(card)
    if found is None and not card.isdecimal():
        found = in_deck.find(card)
    if found is None:
        raise BadInputError(Message("quiz.row_unknown_card", card=card[:60], deck=marker.deck.name))
    return Decision(found, clean(word), accept)


def read_decisions(source: Path | bytes, marker: Marker) -> tuple[list[Decision], list[tuple[int, str]]]:
    """The decisions in a table, and its bad rows by number. A row with no decision stays open."""
    with own_errors("bad_decisions"):
        table = read_table(source, _COLUMNS)
    ui_language = marker.ui_language
    found: dict[tuple[str, str], tuple[int, Decision]] = {}
    disputed, problems = set(), []
    for row in table.rows:
        if not row["decision"] and not row.problem:
            continue
        try:
            if row.problem:
                raise BadInputError(Message("quiz.row_split"))
            accept = ruled_in(row["decision"])
            if accept is None:
                raise BadInputError(Message("quiz.row_decision", text=row["decision"][:40]))
            decision = decision_on(marker, row["card"], row["word"], accept=accept)
        except BadInputError as error:
            problems.append((row.number, error.text(ui_language)))
            continue
        key = (decision.card.id, marker.kind.ruling_key(decision.card, decision.word, marker.language)[1])
        number, first = found.setdefault(key, (row.number, decision))
        if first.accept != accept:
            disputed.add(key)
            problems.append((row.number, message(ui_language, "quiz.row_disputed", other=number)))
    return [decision for key, (_, decision) in found.items() if key not in disputed], problems
