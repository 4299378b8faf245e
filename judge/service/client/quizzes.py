"""A class quiz of a service, as typed Python calls."""

import secrets
from typing import Any, Literal, TypedDict

from judge.protocol import Strictness
from judge.quiz import view
from judge.service.client.connection import Connection, path_of


class QuizOptions(TypedDict, total=False):
    name: str
    class_name: str
    form: str
    deck: str
    language: str
    cards: int
    words: int
    time_limit: int | None
    forms: int
    letters: list[str]
    strictness: Strictness
    exact_spelling: bool
    seed: int
    difficulty: Literal["easy", "normal", "hard"]
    level: Literal["choose", "name"]
    voice: bool
    naming: bool
    unit: str
    hints: bool
    grading: dict[str, Any]


class RemotePaper:
    """What one pupil may do."""

    def __init__(self, service: Connection, quiz_id: str, token: str) -> None:
        self.id = quiz_id
        self.token = token
        self._paper = service.below(path_of("v1", "quizzes", quiz_id, "paper"), token)

    def read(self) -> view.PupilPaper:
        return self._paper.ask(view.PupilPaper, "GET", "")

    def write(self, number: int, *words: str) -> view.PupilPaper:
        """Make these the words of a task, counted from 1."""
        held = [word for task in self.read().tasks[number - 1 : number] for word in task.words]
        self.remove(number, *(word for word in held if word not in words))
        return self.add(number, *words).paper or self.read()

    def add(self, number: int, *words: str) -> view.Delivery:
        """Add words to a task, counted from 1. What comes too late waits for the teacher."""
        return self._edit(number, words, remove=False)

    def remove(self, number: int, *words: str) -> view.Delivery:
        return self._edit(number, words, remove=True)

    def _edit(self, number: int, words: tuple[str, ...], *, remove: bool) -> view.Delivery:
        edits = [
            {"task": number, "word": word, "remove": remove, "id": secrets.token_hex(8)} for word in words
        ]
        return self._paper.ask(view.Delivery, "POST", "/edits", {"edits": edits})

    def hand_in(self) -> view.PupilPaper:
        return self._paper.ask(view.PupilPaper, "POST", "/hand-in")


class RemoteQuiz:
    """`join` and `paper` need one of the quiz's tokens, and all else the API key."""

    def __init__(self, service: Connection, quiz_id: str, token: str | None = None) -> None:
        self.id = quiz_id
        self._quiz = service.below(path_of("v1", "quizzes", quiz_id), token)

    def join(self, join_token: str, name: str = "", *, code: str = "") -> RemotePaper:
        """By name, or with the pupil's own code or one for rejoining."""
        invited = self._quiz.below(path_of("v1", "quizzes", self.id), join_token)
        body = ({"code": code} if code else {"name": name}) | {"id": secrets.token_hex(16)}
        return self.paper(invited.ask(view.NewPaper, "POST", "/papers", body).token)

    def paper(self, token: str) -> RemotePaper:
        return RemotePaper(self._quiz, self.id, token)

    def progress(self) -> view.QuizProgress:
        return self._quiz.ask(view.QuizProgress, "GET", "")

    def renew_link(self) -> view.NewLink:
        return self._quiz.ask(view.NewLink, "POST", "/link")

    def rejoin_code(self, paper: str) -> str:
        """It moves the paper to the device that joins with it."""
        return self._quiz.ask(view.RejoinCode, "POST", path_of("papers", paper, "rejoin-code")).code

    def remove(self, paper: str) -> None:
        self._quiz.send("DELETE", path_of("papers", paper))

    def marks(self, *, ui_language: str | None = None) -> view.QuizMarks:
        return self._quiz.ask(view.QuizMarks, "GET", "/marks", ui_language=ui_language)

    def decide(self, card: str, word: str, *, accept: bool | Literal["half"]) -> view.QuizMarks:
        body = {"card": card, "word": word, "accept": accept}
        return self._quiz.ask(view.QuizMarks, "POST", "/decisions", body)

    def close(self) -> view.QuizProgress:
        return self._quiz.ask(view.QuizProgress, "POST", "/close")

    def file(self, name: str, *, ui_language: str | None = None) -> bytes:
        """One of the report's files, such as `report.html`."""
        return self._quiz.send("GET", path_of("files", name), ui_language=ui_language).content

    def delete(self, *, results: bool = False) -> None:
        self._quiz.send("DELETE", "", results=results)
