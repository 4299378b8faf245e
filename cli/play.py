"""`wordjudge play`."""

import re
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cli.options import DeckName, JudgeUrl, Model, StrictnessOption, UiLang, open_deck
from cli.output import print_note
from game.settings import DEFAULT_LENGTH, DEFAULT_TABLE_SIZE
from judge.errors import BadInputError, NotFoundError

if TYPE_CHECKING:
    from cli.sitting import Sitting

_FOR_A_RESUMED_GAME = ("game", "resume", "plain", "ui_lang", "deck", "judge_url", "model")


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


def play(
    context: typer.Context,
    game: GameNumber = None,
    resume: Resume = False,
    lang: WordsLang = None,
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
    """Play a game. With no options, you meet the computer. Every move is saved."""
    from cli.sitting import Sitting
    from cli.system_language import chosen_language
    from judge.decks import deck_source
    from judge.play import GameOptions, Session, make_settings

    sitting = Sitting(plain=plain, model=model, judge_url=judge_url)
    if resume:
        _resume(sitting, context)
        return
    if game is not None:
        raise BadInputError(f"To go on with game {game}, add --resume; a new game takes no number.")
    options = GameOptions(
        language=chosen_language(lang),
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
        deck=deck_source(deck),
    )
    cards = open_deck(deck)
    make_settings(options, cards)  # Refuse bad options before anything slow.
    judge = sitting.judge_for(cards, options.language, rulings=not no_rulings)
    sitting.begin(Session.start(options, cards, judge))


def _letters(text: str) -> list[str]:
    return re.findall(r"[^,;\s]+", text)


def _resume(sitting: "Sitting", context: typer.Context) -> None:
    from cli.sitting import find_game
    from cli.system_language import chosen_language
    from judge.messages import message

    options = context.params
    number, language = options["game"], chosen_language(options["ui_lang"], options["lang"])
    games = sitting.archive.games()
    unfinished = [game.number for game in games if game.summary and not game.summary.finished]
    if number is None and not unfinished:
        raise NotFoundError(message(language, "solo.nothing_to_resume"))
    saved = sitting.archive.load(
        unfinished[0] if number is None else find_game(games, number, language).number
    )
    language = chosen_language(options["ui_lang"], saved.ui_language)
    if saved.game.state.winners:
        raise BadInputError(message(language, "solo.already_finished", number=saved.number))
    given = [
        name for name in options if getattr(context.get_parameter_source(name), "name", "") == "COMMANDLINE"
    ]
    if ignored := [f"--{name.replace('_', '-')}" for name in given if name not in _FOR_A_RESUMED_GAME]:
        print_note(message(language, "solo.options_ignored", options=" ".join(ignored)))
    if number is None and len(unfinished) > 1:
        print_note(message(language, "solo.others_unfinished", count=len(unfinished) - 1))
    sitting.resume(saved, language, options["deck"] if "deck" in given else None)
