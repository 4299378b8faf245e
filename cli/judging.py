"""`wordjudge judge`: single questions, for people at a real table and for scripts."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import DeckName, JudgeUrl, Lang, Model, StrictnessOption, UiLang, open_deck, open_judge
from cli.output import printable
from judge.errors import BadInputError, WordJudgeError
from judge.language import get_language
from judge.messages import Message, message
from judge.protocol import Question, Verdict

if TYPE_CHECKING:
    from cards import Card

_MARKS = {"accept": ("✓", "green"), "unsure": ("?", "yellow"), "reject": ("✗", "red")}


def judge(
    card: Annotated[str, typer.Argument(help="A card's id or printed number, or a picture file.")],
    words: Annotated[list[str], typer.Argument(help="Words to judge; put a phrase in quotes.")],
    lang: Lang = "en",
    letter: Annotated[str | None, typer.Option(help="The letter that the words must start with.")] = None,
    deck: DeckName = "default",
    as_json: Annotated[bool, typer.Option("--json", help="Print one verdict a line, as JSON.")] = False,
    ui_lang: UiLang = None,
    strictness: StrictnessOption = "normal",
    exact_spelling: Annotated[bool, typer.Option("--exact-spelling", help="Demand diacritics.")] = False,
    no_rulings: Annotated[
        bool, typer.Option("--no-rulings", help="Ignore people's earlier rulings.")
    ] = False,
    point: Annotated[
        str | None,
        typer.Option(metavar="X,Y", help="Look closely there: shares of the picture from its top left."),
    ] = None,
    judge_url: JudgeUrl = None,
    model: Model = None,
) -> None:
    """Say whether words relate to a card."""
    language, ui = get_language(lang), get_language(ui_lang or lang).code
    tile = None if letter is None else language.tile(letter)
    spot = None if point is None else _read_point(point)
    asked = Question(
        card=_find_card(card, deck),
        word="",
        language=language.code,
        letter=tile,
        strictness=strictness,
        ui_language=ui,
        exact_spelling=exact_spelling,
        use_rulings=not no_rulings,
        point=spot,
    )
    questions = [replace(asked, word=word) for word in words]
    answers = open_judge(judge_url, model).judge_batch(questions)
    for answer in answers:
        if isinstance(answer, Verdict):
            typer.echo(_as_json(answer) if as_json else _as_line(answer, ui))
    for answer in answers:
        if isinstance(answer, WordJudgeError):
            raise answer


def _read_point(text: str) -> tuple[float, float]:
    """`0.3,0.8`, or with decimal commas `0,3;0,8` or `0,3 0,8`."""
    numbers = re.split(r"\s*;\s*|,?\s+", text.strip())
    try:
        x, y = (float(number.replace(",", ".")) for number in (numbers if numbers[1:] else text.split(",")))
    except ValueError:
        raise BadInputError(Message("verdict.bad_point"), code="bad_point") from None
    return x, y


def _find_card(text: str, deck_name: str) -> "Card":
    from judge.decks import find_card, load_picture
    from judge.errors import NotFoundError

    try:
        return find_card(open_deck(deck_name), text)
    except NotFoundError:
        path = Path(text)
        if len(text) < 4096 and (path.suffix or len(path.parts) > 1 or path.is_file()):
            return load_picture(path)
        raise


def _as_json(verdict: Verdict) -> str:
    line = json.dumps(verdict.to_dict(), ensure_ascii=False)
    return line if printable(line) == line else json.dumps(verdict.to_dict())


def _as_line(verdict: Verdict, ui: str) -> str:
    mark, colour = _MARKS[verdict.verdict]
    outcome = message(ui, f"verdict.{verdict.verdict}")
    if verdict.source == "model":
        outcome += f" ({min(max(verdict.probability, 0.01), 0.99):.0%})"
    head = typer.style(f"{mark} {printable(verdict.word)}: {outcome}.", fg=colour, bold=True)
    note = f" {message(ui, 'verdict.stock')}" if verdict.stock else ""
    return f"{head} {printable(verdict.reason)}{note}"
