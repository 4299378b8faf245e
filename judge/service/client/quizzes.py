"""A class quiz of a service, as typed Python calls."""

import json
import secrets
from dataclasses import dataclass
from typing import TypedDict, TypeVar

from judge.protocol import Strictness
from judge.quiz.online import view
from judge.service.client.connection import Connection, authorization
from judge.service.client.games import path_segment, read, without_none

T = TypeVar("T")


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


class _Remote:
    def __init__(self, service: Connection, quiz_id: str, token: str | None = None) -> None:
        self.id = quiz_id
        self._service, self._path = service, f"/v1/quizzes/{path_segment(quiz_id)}"
        self._headers = authorization(token, "a quiz's token; copy it again")

    def _ask(self, kind: type[T], method: str, path: str, body: object = None, **query: object) -> T:
        answer = self._service.json(
            method,
            self._path + path,
            content=None if body is None else json.dumps(body).encode(),
            params=without_none(query),
            headers={"Content-Type": "application/json", **self._headers},
        )
        return read(self._service, kind, answer)


class RemotePaper(_Remote):
    """What one pupil may do."""

    def __init__(self, service: Connection, quiz_id: str, token: str) -> None:
        super().__init__(service, quiz_id, token)
        self.token = token

    def read(self) -> view.PupilPaper:
        return self._ask(view.PupilPaper, "GET", "/paper")

    def write(self, number: int, *words: str) -> view.PupilPaper:
        """Replace the words of a task, counted from 1."""
        return self._ask(view.PupilPaper, "PUT", f"/paper/tasks/{number}", {"words": words})

    def hand_in(self) -> view.PupilPaper:
        return self._ask(view.PupilPaper, "POST", "/paper/hand-in")


class RemoteQuiz(_Remote):
    """`join` and `paper` need one of the quiz's tokens, and all else the API key."""

    def join(self, join_token: str, name: str) -> RemotePaper:
        guest, body = _Remote(self._service, self.id, join_token), {"name": name, "id": secrets.token_hex(16)}
        return self.paper(guest._ask(view.NewPaper, "POST", "/papers", body).token)

    def paper(self, token: str) -> RemotePaper:
        return RemotePaper(self._service, self.id, token)

    def progress(self) -> view.QuizProgress:
        return self._ask(view.QuizProgress, "GET", "")

    def renew_link(self) -> view.NewLink:
        return self._ask(view.NewLink, "POST", "/link")

    def release(self, paper: str) -> None:
        self._service.send("POST", f"{self._path}/papers/{path_segment(paper)}/release")

    def remove(self, paper: str) -> None:
        self._service.send("DELETE", f"{self._path}/papers/{path_segment(paper)}")

    def marks(self, *, ui_language: str | None = None) -> view.QuizMarks:
        return self._ask(view.QuizMarks, "GET", "/marks", ui_language=ui_language)

    def decide(self, card: str, word: str, *, accept: bool) -> view.QuizMarks:
        return self._ask(view.QuizMarks, "POST", "/decisions", {"card": card, "word": word, "accept": accept})

    def close(self) -> view.QuizProgress:
        return self._ask(view.QuizProgress, "POST", "/close")

    def file(self, name: str, *, ui_language: str | None = None) -> bytes:
        """One of the report's files, such as `report.html`."""
        query = without_none({"ui_language": ui_language})
        return self._service.send("GET", f"{self._path}/files/{path_segment(name)}", params=query).content

    def delete(self, *, results: bool = False) -> None:
        self._service.send("DELETE", self._path, params={"results": results})


@dataclass(frozen=True)
class _Quizzes:
    quizzes: list[view.QuizInfo]


@dataclass(frozen=True)
class _Forms:
    forms: list[view.FormSummary]


@dataclass(frozen=True)
class _Pupils:
    pupils: list[view.PupilSummary]


def create_quiz(service: Connection, options: QuizOptions) -> view.NewLink:
    return read(service, view.NewLink, service.post("/v1/quizzes", options))


def list_quizzes(service: Connection) -> list[view.QuizInfo]:
    return read(service, _Quizzes, service.json("GET", "/v1/quizzes")).quizzes


def list_forms(service: Connection) -> list[view.FormSummary]:
    return read(service, _Forms, service.json("GET", "/v1/quiz-forms")).forms


def list_pupils(service: Connection) -> list[view.PupilSummary]:
    return read(service, _Pupils, service.json("GET", "/v1/pupils")).pupils


def delete_pupil(service: Connection, name: str, class_name: str) -> view.PupilErased:
    answer = service.json("DELETE", "/v1/pupils", params={"name": name, "class_name": class_name})
    return read(service, view.PupilErased, answer)
