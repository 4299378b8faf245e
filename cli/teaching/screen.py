"""Taking over the terminal for a quiz, and handing it back clean."""

from cli.table.terminal import detect_graphics, exclusive_terminal
from cli.teaching.desk import Desk
from judge.errors import WordJudgeError
from judge.messages import message
from judge.paths import cache_dir


def run_screen(desk: Desk) -> None:
    graphics, _ = detect_graphics()
    log = cache_dir() / "table.log"
    with exclusive_terminal(log):
        from cli.teaching.quiz_app import QuizApp

        app = QuizApp(desk, graphics)
        app.run()
    if app.failure:
        raise app.failure
    if app.return_code:
        raise WordJudgeError(message(desk.printer.language, "table.crashed", log=log))
