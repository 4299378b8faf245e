"""Options that several commands share, and the judge that they choose."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.output import print_note, spoken
from judge.errors import BadInputError, note_message
from judge.messages import Message
from judge.protocol import Strictness

if TYPE_CHECKING:
    from cards import Deck
    from judge.decks.describing import Describer
    from judge.play.referee import GameJudge

Lang = Annotated[str, typer.Option("--lang", metavar="sk|en", help="The language of the words.")]
UiLang = Annotated[
    str | None,
    typer.Option(
        "--ui-lang", metavar="sk|en", help="The language of messages; by default that of the words."
    ),
]
DeckName = Annotated[str, typer.Option("--deck", help="'default', a folder of pictures, or its short name.")]
StrictnessOption = Annotated[
    Strictness, typer.Option("--strictness", case_sensitive=False, help="How sure the judge must be.")
]
JudgeUrl = Annotated[
    str | None,
    typer.Option("--judge-url", help="Ask this service instead; its key is read from WORDJUDGE_API_KEY."),
]
Model = Annotated[
    str | None,
    typer.Option("--model", envvar="WORDJUDGE_MODEL", help="Another model: a Hugging Face name or a folder."),
]
DescribeUrl = Annotated[
    str | None,
    typer.Option(
        "--describe-url",
        envvar="WORDJUDGE_DESCRIBE_URL",
        help="An OpenAI-compatible vision endpoint that describes pictures, such as http://localhost:11434/v1."
        " Its secret, if any, is read from WORDJUDGE_DESCRIBE_SECRET.",
    ),
]
DescribeModel = Annotated[
    str | None,
    typer.Option("--describe-model", envvar="WORDJUDGE_DESCRIBE_MODEL", help="The model to ask there."),
]


def open_describer(url: str, model: str | None) -> "Describer":
    from judge.decks.describing import Describer

    return Describer.at(url, model or "", os.environ.get("WORDJUDGE_DESCRIBE_SECRET", ""))


def open_deck(name: str | Path) -> "Deck":
    """The deck, after a note on each file that was skipped."""
    from judge.decks import load_deck

    deck = load_deck(name)
    for note in deck.notes:
        print_note(note_message(note))
    return deck


def open_judge(judge_url: str | None, model: str | None, *, rulings: bool = True) -> "GameJudge":
    """The service at `judge_url`, or a judge in this process whose model is known to be here and whole."""
    if judge_url:
        if model and model != os.environ.get("WORDJUDGE_MODEL"):
            raise BadInputError(Message("errors.model_and_service"))
        from judge.service.client import HttpJudge

        return HttpJudge(judge_url, os.environ.get("WORDJUDGE_API_KEY"), ui_language=spoken())
    from judge.referee.local import LocalJudge
    from judge.rulings.book import household_rulings

    judge = LocalJudge(model, rulings=household_rulings() if rulings else None, notify=print_note)
    judge.check()
    return judge
