"""`wordjudge play`."""

import os
import re
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cli.options import DeckName, JudgeUrl, Lang, Model, StrictnessOption, UiLang, open_judge
from cli.output import print_note
from game.settings import DEFAULT_LENGTH, DEFAULT_TABLE_SIZE

if TYPE_CHECKING:
    from judge.play import Session


def _who(*names: str, help: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Players", **more)


def _rule(*names: str, help: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Rules", **more)


Players = Annotated[str, _who(metavar="A,B", help="One to eight names, clockwise. Above four, they pair up.")]
Computer = Annotated[
    str | None,
    _who(metavar="LEVEL", help="Add a computer: easy, medium or hard. A lone player gets an easy one."),
]
Solo = Annotated[bool, _who("--solo", help="No opponent: finish in the fewest turns.")]
Length = Annotated[int, _rule(help="Squares to the finish.")]
TableSize = Annotated[int, _rule(help="Cards face up.")]
TimeLimit = Annotated[int | None, _rule(metavar="SECONDS", help="Time for a task; none by default.")]
LettersOut = Annotated[str, _rule(metavar="F,G", help="Take these letters out of the bag.")]
LettersIn = Annotated[str, _rule(metavar="W,X", help="Put back letters that are out by default.")]
Narrow = Annotated[bool, _rule("--narrow-r16", help="After a shared round: same letter, no new cards.")]
Exact = Annotated[bool, _rule("--exact-spelling", help="Demand diacritics.")]
NoRulings = Annotated[bool, _rule("--no-rulings", help="Neither use nor remember people's rulings.")]
Seed = Annotated[int | None, _rule(help="The same number gives the same cards, letters and rolls.")]
Plain = Annotated[bool, typer.Option("--plain", help="Line by line, for pipes and screen readers.")]


def play(
    lang: Lang = "en",
    ui_lang: UiLang = None,
    plain: Plain = False,
    players: Players = "",
    computer: Computer = None,
    solo: Solo = False,
    seed: Seed = None,
    length: Length = DEFAULT_LENGTH,
    table_size: TableSize = DEFAULT_TABLE_SIZE,
    time_limit: TimeLimit = None,
    letters_out: LettersOut = "",
    letters_in: LettersIn = "",
    narrow_r16: Narrow = False,
    exact_spelling: Exact = False,
    no_rulings: NoRulings = False,
    deck: DeckName = "default",
    strictness: StrictnessOption = "normal",
    judge_url: JudgeUrl = None,
    model: Model = None,
) -> None:
    """Play a game. With no options, you meet the computer."""
    from judge.decks import DEFAULT_DECK, load_deck
    from judge.play import GameOptions, Session, make_settings

    options = GameOptions(
        language=lang,
        ui_language=ui_lang,
        players=[name for name in re.split("[,;]", players) if name.strip()],
        computer=computer.lower() if computer else None,
        solo=solo,
        seed=seed,
        length=length,
        table_size=table_size,
        time_limit=time_limit,
        letters_out=_letters(letters_out),
        letters_in=_letters(letters_in),
        narrow_r16=narrow_r16,
        exact_spelling=exact_spelling,
        strictness=strictness,
        use_rulings=not no_rulings,
        deck=deck if deck == DEFAULT_DECK else str(Path(deck).expanduser().resolve()),
    )
    cards = load_deck(deck)
    for note in cards.notes:
        print_note(note)
    make_settings(options, cards)  # Refuse bad options before anything slow.
    judge = open_judge(judge_url, model, rulings=not no_rulings)
    if judge_url or model or deck != DEFAULT_DECK:
        # Wait for the model, or learn that the service is down, before the clock runs.
        judge.suggest(cards.cards[0], lang, limit=1)
    _run(Session.start(options, cards, judge), plain)


def _letters(text: str) -> list[str]:
    return re.findall(r"[^,;\s]+", text)


def _run(session: "Session", plain: bool) -> None:
    terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    if terminal and not plain and os.environ.get("TERM") != "dumb":
        from cli.table import run_table

        run_table(session)
    else:
        from cli.plain import run_plain
        from cli.table.browser import BrowserTable

        with closing(BrowserTable(session)) as browser:
            run_plain(session, browser.open)
