"""`wordjudge games` and `wordjudge replay`."""

from __future__ import annotations

import sys
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated

import typer

from cli.output import printable
from judge.errors import BadInputError, NotFoundError
from judge.messages import message

if TYPE_CHECKING:
    from judge.play.saved import Listed, SavedGame

Number = Annotated[
    int | None, typer.Argument(metavar="GAME", help="Its number; by default the latest finished game.")
]
Whole = Annotated[bool, typer.Option("--plain", help="All at once, without waiting for Enter.")]
ReaderLang = Annotated[
    str | None, typer.Option("--ui-lang", metavar="sk|en", help="The language of messages.")
]


def games(ui_lang: ReaderLang = None) -> None:
    """List the saved games, the latest last."""
    from cli.system_language import chosen_language
    from judge.play.saved import Archive

    language, listed = chosen_language(ui_lang), Archive().games()
    for game in reversed(listed):
        print(printable(f"{game.number:>4}  {_when(game)}  {_described(game, language)}"))
    if not listed:
        print(_say(language, "no_games"))


def replay(number: Number = None, ui_lang: ReaderLang = None, plain: Whole = False) -> None:
    """Tell a saved game again, round by round, with the verdicts as they were given."""
    from cli.sitting import find_game
    from cli.system_language import chosen_language
    from judge.play.saved import Archive

    archive, language = Archive(), chosen_language(ui_lang)
    listed = archive.games()
    if not listed:
        raise NotFoundError(_say(language, "no_games"))
    finished = [game for game in listed if game.summary and game.summary.finished]
    chosen = (finished or listed)[0] if number is None else find_game(listed, number, language)
    saved = archive.load(chosen.number)
    saved = replace(saved, ui_language=chosen_language(ui_lang, saved.ui_language))
    players = ", ".join(pawn.name for pawn in saved.game.settings.pawns)
    title = _say(saved.ui_language, "replay_title", number=saved.number, when=_when(chosen), players=players)
    print(printable(title))
    with suppress(EOFError):
        _tell(saved, stepwise=not plain and all(s and s.isatty() for s in (sys.stdin, sys.stdout)))


def _tell(saved: SavedGame, *, stepwise: bool) -> None:
    from judge.play.log import rewound
    from judge.play.narration import Narrator

    language, titles, past = saved.ui_language, _titles(saved), rewound(saved.game)
    for line in Narrator(saved).news():
        if line.kind != "round":
            print(printable(line.text))
            continue
        if stepwise and past.events and input(_say(language, "replay_next") + " ").strip().lower() == "q":
            return
        past = past.after(*saved.game.events[len(past.events) : line.event + 1])
        own = message(language, "referee.your_card") if saved.game.settings.referee else None
        cards = [f"{n} {titles.get(card, own or card)}" for n, card in enumerate(past.state.table, 1) if card]
        print("", printable(line.text), sep="\n")
        print(printable(_say(language, "replay_cards", cards=", ".join(cards))))
    if not saved.game.state.winners:
        print(_say(language, "replay_unfinished", number=saved.number))


def _titles(saved: SavedGame) -> dict[str, str]:
    """A game can be told without its deck: the cards then go by their ids."""
    from judge.decks import load_deck

    try:
        cards = load_deck(saved.game.settings.deck).cards
    except BadInputError:
        return {}
    return {card.id: card.title.get(saved.ui_language) or card.id for card in cards}


def _described(listed: Listed, language: str) -> str:
    game = listed.summary
    if game is None:
        return _say(language, "list_unreadable")
    scores = [
        " & ".join(seat.people)
        + (f" ({_say(language, f'level_{seat.computer}')})" if seat.computer else "")
        + f" {seat.square}/{game.length}"
        for seat in game.seats
    ]
    parts = [_say(language, "list_daily", day=game.day)] if game.day else []
    parts += (
        [_say(language, "list_deck", deck=PurePath(game.deck).name)]
        if game.deck not in ("", "default")
        else []
    )
    parts += [
        ", ".join(scores),
        _say(language, "list_finished" if game.finished else "list_unfinished", turn=game.turns),
    ]
    parts += [_say(language, "list_hints", count=game.hints)] if game.hints else []
    return f"{game.language}  {'; '.join(parts)}"


def _when(game: Listed) -> str:
    return f"{datetime.fromtimestamp(game.played):%Y-%m-%d %H:%M}"


def _say(language: str, key: str, **values: object) -> str:
    return message(language, f"solo.{key}", **values)
