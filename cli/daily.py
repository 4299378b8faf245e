"""`wordjudge daily`."""

from datetime import date
from typing import Annotated

import typer

from cli.options import UiLang
from cli.play import Plain, WordsLang
from judge.errors import BadInputError
from judge.messages import Message, message

Day = Annotated[
    str | None, typer.Option("--date", metavar="YYYY-MM-DD", help="Catch up on an earlier day's challenge.")
]
Name = Annotated[str | None, typer.Option("--player", metavar="NAME", help="Your name, for the statistics.")]


def daily(
    lang: WordsLang = None, ui_lang: UiLang = None, plain: Plain = False, day: Day = None, player: Name = None
) -> None:
    """Play today's challenge: five tasks, the same for everybody, and one attempt."""
    import time

    from cli.sitting import Sitting, print_result_to_paste
    from cli.system_language import chosen_language
    from judge.decks import load_deck
    from judge.play.daily import Challenge
    from judge.play.options import GameOptions
    from judge.play.saved import daily_name
    from judge.play.session import Session
    from judge.play.setup import make_settings

    language, ui_language = chosen_language(lang), chosen_language(ui_lang, lang)
    when = _read_day(day)
    if when > date.today():
        raise BadInputError(message(ui_language, "solo.future_day", day=when))
    deck, sitting = load_deck(), Sitting(plain=plain)
    alone = GameOptions(
        language=language, ui_language=ui_language, players=[player] if player else [], solo=True
    )
    name = make_settings(alone, deck).players[0].name
    begun = [game for game in sitting.archive.games() if game.name == daily_name(when, language)]
    if not begun:
        judge = sitting.judge_for(deck, language, rulings=False)
        session = Session(
            Challenge.of(when, language, name, deck, time.time()), deck, judge, ui_language=ui_language
        )
        session.notes.append(message(ui_language, "play.daily_welcome", day=when))
        sitting.begin(session)
        return
    saved = sitting.archive.load(begun[0].number)
    if isinstance(saved.game, Challenge) and saved.game.state.winners:
        print(message(ui_language, "play.daily_done", day=when))
        print_result_to_paste(saved.game, saved.hints, ui_language)
    else:
        sitting.resume(saved, ui_lang and ui_language)


def _read_day(text: str | None) -> date:
    try:
        return date.today() if text is None else date.fromisoformat(text.strip())
    except ValueError:
        raise BadInputError(Message("solo.bad_date", today=date.today())) from None
