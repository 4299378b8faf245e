"""The `wordjudge` command: its list of subcommands, and how it ends on an error."""

import typer

from cli.deck import app as deck
from cli.daily import daily
from cli.judging import judge
from cli.measuring import calibrate, evaluate
from cli.output import print_error
from cli.play import play
from cli.replay import games, replay
from cli.rulings import app as rulings
from cli.serve import serve
from cli.teaching import mark, pupils, quiz
from cli.stats import stats
from judge.errors import BadInputError, WordJudgeError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(play)
app.command()(daily)
app.command()(games)
app.command()(replay)
app.command()(stats)
app.command()(judge)
app.command()(serve)
app.command("eval")(evaluate)
app.command()(calibrate)
app.add_typer(quiz, name="quiz")
app.command()(mark)
app.add_typer(pupils, name="pupils")
app.add_typer(deck, name="deck")
app.add_typer(rulings, name="rulings")


@app.callback()
def wordjudge() -> None:
    """An impartial referee for a picture-and-word board game, in Slovak and English."""


def main() -> None:
    try:
        app()
    except WordJudgeError as error:
        print_error(str(error))
        raise SystemExit(2 if isinstance(error, BadInputError) else 1) from None
