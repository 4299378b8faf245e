"""`wordjudge games` and `wordjudge replay`."""

from __future__ import annotations

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from cli.archive import deck_of, described, find_match, listed, open_archive, saved_matches, when
from cli.output import printable
from cli.system_language import chosen_language
from judge.errors import BadInputError, NotFoundError
from judge.messages import Message, message

if TYPE_CHECKING:
    from judge.play.log import Log

Erase = Annotated[
    int | None, typer.Option(metavar="GAME", help="Erase this game for good, from the statistics too.")
]
Number = Annotated[
    int | None, typer.Argument(metavar="GAME", help="Its number; by default the latest finished game.")
]
Whole = Annotated[bool, typer.Option("--plain", help="All at once, without waiting for Enter.")]
ReaderLang = Annotated[
    str | None, typer.Option("--ui-lang", metavar="sk|en", help="The language of messages.")
]


def games(ui_lang: ReaderLang = None, erase: Erase = None) -> None:
    """List the games played here and in a browser, the latest last."""
    language = chosen_language(ui_lang)
    matches = saved_matches()
    if erase is not None:
        match = find_match(matches, erase)
        open_archive().erase_game(match.id)
        print(printable(_say(language, "game_erased", number=erase, game=described(match, language))))
        return
    for match in reversed(matches):
        print(listed(match, language))
    if not matches:
        print(_say(language, "no_games"))


def replay(number: Number = None, ui_lang: ReaderLang = None, plain: Whole = False) -> None:
    """Tell a saved game again, round by round, with the verdicts as they were given."""
    matches = saved_matches()
    whole = [match for match in matches if match.has_moves]
    if not whole and number is None:
        raise NotFoundError(Message("solo.no_games"))
    finished = [match for match in whole if match.summary.finished]
    match = (finished or whole)[0] if number is None else find_match(matches, number)
    archive = open_archive()
    loaded, log = archive.load(match)
    language = chosen_language(ui_lang, loaded.room.ui_language)
    titles: dict[str, str] = {}
    with suppress(BadInputError):  # A game can be told without its deck: the cards then go by their ids.
        cards = deck_of(loaded.room, archive).cards
        titles = {card.id: card.title.get(language) or card.id for card in cards}
    players = ", ".join(pawn.name for pawn in log.game.settings.pawns)
    print(printable(_say(language, "replay_title", number=match.number, when=when(match), players=players)))
    stepwise = not plain and all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    with suppress(EOFError):
        is_told = _tell(log, language, titles, stepwise=stepwise)
        if is_told and not match.summary.finished:
            print(_say(language, "replay_unfinished", number=match.number))


def _tell(log: Log, language: str, titles: dict[str, str], *, stepwise: bool) -> bool:
    """False if the reader leaves before the end."""
    from judge.play.narration import Narrator

    entries = log.entries()
    past = log.rewound()
    own = message(language, "referee.your_card") if log.game.settings.referee else None
    for line in Narrator(log, language).news(log):
        if line.kind != "round":
            print(printable(line.text))
            continue
        if stepwise and past.size and input(_say(language, "replay_next") + " ").strip().lower() == "q":
            return False
        past = past.after(entries[past.size : line.number])
        table = past.game.state.table
        cards = [f"{n} {titles.get(card, own or card)}" for n, card in enumerate(table, 1) if card]
        print("", printable(line.text), sep="\n")
        print(printable(_say(language, "replay_cards", cards=", ".join(cards))))
    return True


def _say(language: str, key: str, **values: object) -> str:
    return message(language, f"solo.{key}", **values)
