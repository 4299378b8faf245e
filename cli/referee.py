"""`wordjudge referee`."""

from functools import partial
from typing import Annotated, Any

import typer

from cli.options import JudgeUrl, Model, UiLang
from cli.output import print_note
from cli.play import WordsLang, game_options, with_game_flags
from judge.messages import Message


@partial(with_game_flags, without=("computer", "solo", "table_size"))
def referee(
    lang: WordsLang = None,
    ui_lang: UiLang = None,
    deck: Annotated[
        str, typer.Option(help="The deck that your cards were printed or cut from, if any.")
    ] = "default",
    forget_cards: Annotated[
        bool, typer.Option("--forget-cards", help="Delete the pictures of all photographed cards, and stop.")
    ] = False,
    judge_url: JudgeUrl = None,
    model: Model = None,
    **flags: Any,
) -> None:
    """Referee a game at a real table, with your own cards. Go on with one by `play --resume`."""
    from cli.sitting import Sitting
    from cli.system_language import chosen_language
    from judge.play.real_cards import PhotographedCards

    if forget_cards:
        print_note(Message("referee.forgotten", count=PhotographedCards.of_household().forget()))
        return
    options = game_options(
        flags, language=chosen_language(lang), ui_language=ui_lang, deck=deck, referee=True
    )
    Sitting(plain=True, model=model, judge_url=judge_url).begin(options)
