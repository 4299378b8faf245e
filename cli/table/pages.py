"""The two pages that take the cards' place: the help and the winner's."""

from __future__ import annotations

from collections import defaultdict
from itertools import zip_longest

from rich.text import Text

from cli.output import printable
from cli.table import art
from cli.table.colours import GOLD, PAWN_COLOURS, QUIET
from cli.table.wording import Wording
from game import Game
from judge.play.daily import Challenge, result_rows
from judge.play.session import Session
from judge.play.view import TableView

WIDTH = 76
WORDS_SHOWN = 3


def help_page(say: Wording) -> Text:
    page = Text(say("help_rules") + "\n")
    for line in say("help_keys").splitlines():
        key, meaning = line.split(" | ")
        page.append(f"\n{key:>12}  ", f"bold {GOLD}").append(meaning)
    return page


def winners_page(session: Session, view: TableView, say: Wording) -> Text:
    game = session.game
    words = _words_that_counted(game)
    lines = []
    for pawn in sorted(view.pawns, key=lambda pawn: -pawn.square):
        place = 1 + sum(other.square > pawn.square for other in view.pawns)
        found = words[pawn.index]
        name = Text(printable(pawn.name), f"bold {PAWN_COLOURS[pawn.index]}")
        name.truncate(26, overflow="ellipsis")
        lines.append(Text.assemble(f"{place}. ", name, "  ", say("words_found", count=len(found))))
        longest = sorted(dict.fromkeys(found), key=len, reverse=True)[:WORDS_SHOWN]
        lines += [Text("   " + printable(", ".join(longest)), QUIET), Text()]
    if isinstance(game, Challenge):
        lines += [*(Text(f"   {row}") for row in result_rows(game, session.hints)), Text()]
    rows = [
        Text.assemble(cup or " " * 18, "    ", line)
        for cup, line in zip_longest(art.cup(), lines[:-1], fillvalue="")
    ]
    for row in rows:
        row.truncate(WIDTH, overflow="ellipsis")
    confetti = Text.assemble(*((f"{'★·✦·'[x % 4]} ", PAWN_COLOURS[x % 3]) for x in range(WIDTH // 2 - 1)))
    result = Text.assemble((printable(view.prompt), f"bold {GOLD}"))
    return Text("\n").join([confetti, Text(), result, Text(), *rows, Text(), confetti])


def _words_that_counted(game: Game) -> dict[int, list[str]]:
    words: dict[int, list[str]] = defaultdict(list)
    for round_ in game.closed_rounds:
        for claim in round_.tally.taken.values():
            words[claim.pawn].append(claim.word)
    return words
