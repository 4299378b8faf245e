"""`wordjudge play`, `referee` and `daily`: the commands that begin a game, or go on with one."""

import dataclasses
import inspect
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cli.archive import find_match, saved_matches
from cli.options import DeckName, JudgeUrl, Model, UiLang
from cli.output import print_note
from cli.system_language import chosen_language
from judge.errors import BadInputError, NotFoundError
from judge.language import LANGUAGES
from judge.messages import Message, message
from judge.play.options import Flag, GameOptions, about
from judge.store import HOUSEHOLD, tokens

if TYPE_CHECKING:
    from cli.sitting import Sitting

_FOR_A_RESUMED_GAME = ("game", "resume", "plain", "ui_lang", "deck", "judge_url", "model")
_FLAGS = {option.name: flag for option in dataclasses.fields(GameOptions) if (flag := about(option).flag)}

Plain = Annotated[bool, typer.Option("--plain", help="Line by line, for pipes and screen readers.")]
WordsLang = Annotated[
    str | None,
    typer.Option("--lang", metavar="sk|en", help="The language of the words; by default the system's."),
]
Resume = Annotated[
    bool, typer.Option("--resume", help="Go on with the latest unfinished game, or with GAME.")
]
GameNumber = Annotated[
    int | None, typer.Argument(metavar="GAME", help="With --resume: a saved game's number.")
]
Day = Annotated[
    str | None, typer.Option("--date", metavar="YYYY-MM-DD", help="Catch up on an earlier day's challenge.")
]
Name = Annotated[
    str | None, typer.Option("--player", metavar="NAME", help="Your name. Each name has one attempt.")
]


def with_game_flags(command: Callable[..., None], without: tuple[str, ...] = ()) -> Callable[..., None]:
    """Give a command the flags of a game's options, in place of its `**flags`. `game_options` reads them."""
    *own, _flags = inspect.signature(command).parameters.values()
    options = [option for option in dataclasses.fields(GameOptions) if option.name in _FLAGS.keys() - without]
    parameters = [*own, *(_parameter(option, _FLAGS[option.name]) for option in options)]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def _parameter(option: dataclasses.Field[Any], flag: Flag) -> inspect.Parameter:
    kind: Any = option.type
    default: object = option.default
    if flag.parse:
        kind = str | None
        default = None
    elif kind is bool:
        default = False
    told = typer.Option(
        flag.name,
        metavar=flag.metavar,
        help=flag.help or about(option).description,
        rich_help_panel=flag.panel,
        case_sensitive=False,
    )
    annotation = Annotated[kind, told]
    return inspect.Parameter(
        option.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )


def game_options(flags: dict[str, Any], **others: Any) -> GameOptions:
    chosen: dict[str, Any] = {}
    for name, value in flags.items():
        flag = _FLAGS[name]
        if flag.parse is None:
            chosen[name] = not value if flag.negates else value
        elif value:
            chosen[name] = flag.parse(value)
    return GameOptions(**chosen, **others)


@with_game_flags
def play(
    context: typer.Context,
    game: GameNumber = None,
    resume: Resume = False,
    lang: WordsLang = None,
    ui_lang: UiLang = None,
    plain: Plain = False,
    deck: DeckName = "default",
    judge_url: JudgeUrl = None,
    model: Model = None,
    **flags: Any,
) -> None:
    """Play a game. With no options, you meet the computer. Every move is saved."""
    from cli.sitting import Sitting

    sitting = Sitting(plain=plain, model=model, judge_url=judge_url)
    if resume:
        _resume(sitting, context)
        return
    if game is not None:
        raise BadInputError(Message("solo.number_without_resume", number=game))
    sitting.begin(game_options(flags, language=chosen_language(lang), ui_language=ui_lang, deck=deck))


def _resume(sitting: "Sitting", context: typer.Context) -> None:
    options = context.params
    number = options["game"]
    matches = saved_matches()
    unfinished = [match for match in matches if match.summary.seats and not match.summary.finished]
    if number is None and not unfinished:
        raise NotFoundError(Message("solo.nothing_to_resume"))
    match = unfinished[0] if number is None else find_match(matches, number)
    if match.summary.finished:
        raise BadInputError(Message("solo.already_finished", number=match.number))
    given = [
        name for name in options if getattr(context.get_parameter_source(name), "name", "") == "COMMANDLINE"
    ]
    flags = {parameter.name: parameter.opts[0] for parameter in context.command.params}
    if ignored := [flags[name] for name in given if name not in _FOR_A_RESUMED_GAME]:
        print_note(Message("solo.options_ignored", options=" ".join(ignored)))
    if number is None and len(unfinished) > 1:
        print_note(Message("solo.others_unfinished", count=len(unfinished) - 1))
    language = options["ui_lang"] and chosen_language(options["ui_lang"])
    sitting.resume(match, language, options["deck"] if "deck" in given else None)


@partial(with_game_flags, without=("computer", "solo", "table_size"))
def referee(
    lang: WordsLang = None,
    ui_lang: UiLang = None,
    deck: Annotated[
        str, typer.Option(help="The deck that your cards were printed or cut from, if any.")
    ] = "default",
    forget_cards: Annotated[
        bool, typer.Option("--forget-cards", help="Erase the photographed cards in no deck, unit or quiz.")
    ] = False,
    judge_url: JudgeUrl = None,
    model: Model = None,
    **flags: Any,
) -> None:
    """Referee a game at a real table, with your own cards. Go on with one by `play --resume`."""
    from cli.sitting import Sitting
    from judge.decks import household_library

    if forget_cards:
        print_note(Message("referee.forgotten", count=household_library().forget_photographed()))
        return
    options = game_options(
        flags, language=chosen_language(lang), ui_language=ui_lang, deck=deck, referee=True
    )
    Sitting(plain=True, model=model, judge_url=judge_url).begin(options)


def daily(
    lang: WordsLang = None, ui_lang: UiLang = None, plain: Plain = False, day: Day = None, player: Name = None
) -> None:
    """Play today's challenge: five tasks, the same for everybody, and one attempt."""
    from cli.sitting import Sitting, print_result_to_paste
    from judge.decks import load_deck
    from judge.play.online.attempts import Attempt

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
