"""`wordjudge daily`."""

from datetime import date
from typing import Annotated

import typer

from cli.archive import saved_matches
from cli.options import UiLang
from cli.play import Plain, WordsLang
from judge.errors import BadInputError
from judge.messages import Message, message

Day = Annotated[
    str | None, typer.Option("--date", metavar="YYYY-MM-DD", help="Catch up on an earlier day's challenge.")
]
Name = Annotated[
    str | None, typer.Option("--player", metavar="NAME", help="Your name. Each name has one attempt.")
]


def daily(
    lang: WordsLang = None, ui_lang: UiLang = None, plain: Plain = False, day: Day = None, player: Name = None
) -> None:
    """Play today's challenge: five tasks, the same for everybody, and one attempt."""
    from cli.sitting import Sitting, print_result_to_paste
    from cli.system_language import chosen_language
    from judge.decks import load_deck
    from judge.language import LANGUAGES
    from judge.play.online.attempts import Attempt
    from judge.store import HOUSEHOLD, tokens

    ui_language = chosen_language(ui_lang, lang)
    # Whoever gives no name is one player, whatever language their messages were in when they began.
    names = (
        [player] if player else [message(code, "play.default_player") for code in (ui_language, *LANGUAGES)]
    )
    attempts = [
        Attempt.of(HOUSEHOLD, _read_day(day), chosen_language(lang), name, date.today()) for name in names
    ]
    matches = saved_matches()
    begun = next(filter(None, (attempt.among(matches) for attempt in attempts)), None)
    attempt = attempts[0]
    if begun is None:
        room = attempt.room(ui_language, tokens.new_token())
        Sitting(plain=plain).begin_in(room, load_deck(), attempt.game_id)
    elif begun.summary.finished:
        print(message(ui_language, "play.daily_done", day=attempt.day))
        print_result_to_paste(begun.summary, ui_language)
    else:
        Sitting(plain=plain).resume(begun, ui_lang and ui_language)


def _read_day(text: str | None) -> date:
    try:
        return date.today() if text is None else date.fromisoformat(text.strip())
    except ValueError:
        raise BadInputError(Message("solo.bad_date", today=date.today())) from None
