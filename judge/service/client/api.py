"""The API as typed Python calls, with cards and decks named as the service knows them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypedDict, TypeVar, Unpack
from urllib.parse import quote

from judge.errors import BadInputError, WordJudgeError
from judge.protocol import Strictness, Suggestion, Verdict
from judge.rulings.book import Ruling
from judge.rulings.export import to_export
from judge.service.client.connection import Connection, error_of
from judge.service.client.records import CardSummary, DeckStatus, DeckSummary

if TYPE_CHECKING:
    from judge.play.online.view import GameSummary, NewGame
    from judge.quiz.online.view import FormSummary, NewLink, PupilErased, PupilSummary, QuizInfo
    from judge.service.client.games import GameOptions, RemoteGame
    from judge.service.client.quizzes import QuizOptions, RemoteQuiz

R = TypeVar("R", Verdict, Suggestion, CardSummary, DeckStatus, DeckSummary, Ruling)


class CardOptions(TypedDict, total=False):
    deck: str
    picture: Mapping[str, Any]


class WordOptions(TypedDict, total=False):
    letter: str | None
    used: list[str]
    strictness: Strictness
    ui_language: str | None
    exact_spelling: bool
    use_rulings: bool
    stock_words: bool


class JudgeOptions(CardOptions, WordOptions, total=False):
    pass


class Client:
    """Safe to share between threads. Raises `BadInputError`, `NotFoundError` or `JudgeUnavailableError`."""

    def __init__(self, url: str, api_key: str | None = None) -> None:
        self._service = Connection(url, api_key)

    def judge(self, card: str, word: str, language: str, **options: Unpack[JudgeOptions]) -> Verdict:
        body = {"card": card, "word": word, "language": language, **options}
        return self._read(Verdict, self._service.post("/v1/judge", body))

    def judge_batch(self, items: Sequence[Mapping[str, Any]]) -> list[Verdict | WordJudgeError]:
        """Each item holds the arguments of `judge`."""
        results = self._field(self._service.post("/v1/judge/batch", {"items": list(items)}), "results")
        return [error_of(each["error"]) if "error" in each else self._read(Verdict, each) for each in results]

    def judge_table(
        self,
        cards: Sequence[str],
        word: str,
        language: str,
        *,
        deck: str = "default",
        **options: Unpack[WordOptions],
    ) -> list[Verdict]:
        body = {"cards": list(cards), "deck": deck, "word": word, "language": language, **options}
        return self._list(Verdict, self._service.post("/v1/judge/table", body), "results")

    def suggest(
        self,
        card: str,
        language: str,
        *,
        letter: str | None = None,
        limit: int = 10,
        strictness: Strictness = "normal",
        **options: Unpack[CardOptions],
    ) -> list[Suggestion]:
        body = {
            "card": card,
            "language": language,
            "letter": letter,
            "limit": limit,
            "strictness": strictness,
        }
        return self._list(
            Suggestion, self._service.post("/v1/suggestions", {**body, **options}), "suggestions"
        )

    def upload_picture(self, content: bytes) -> str:
        """The id to pass as `picture={"id": ...}`."""
        headers = {"Content-Type": "application/octet-stream"}
        return str(
            self._field(self._service.json("POST", "/v1/pictures", content=content, headers=headers), "id")
        )

    def decks(self) -> list[DeckSummary]:
        return self._list(DeckSummary, self._service.json("GET", "/v1/decks"), "decks")

    def deck(self, name: str = "default") -> DeckStatus:
        return self._read(DeckStatus, self._service.json("GET", _deck_path(name)))

    def cards(self, deck: str = "default") -> list[CardSummary]:
        return self._list(CardSummary, self._service.json("GET", _deck_path(deck, "cards")), "cards")

    def image(self, card: str, *, deck: str = "default", size: int = 448) -> bytes:
        return self._service.send(
            "GET", _deck_path(deck, "cards", card, "image"), params={"size": size}
        ).content

    def upload_deck(self, name: str, folder: Path | str) -> DeckStatus:
        """Returns while the service still indexes it; `deck` tells how far it is."""
        try:
            paths = [
                path for path in Path(folder).iterdir() if path.is_file() and not path.name.startswith(".")
            ]
            files = [("files", (path.name, path.read_bytes())) for path in paths]
        except OSError as error:
            raise BadInputError(f"{error.filename!r} cannot be read ({error.strerror}); check it.") from error
        return self._read(DeckStatus, self._service.json("PUT", _deck_path(name), files=files))

    def delete_deck(self, name: str) -> None:
        self._service.send("DELETE", _deck_path(name))

    def rulings(self) -> list[Ruling]:
        return self._list(Ruling, self._service.json("GET", "/v1/rulings"), "rulings")

    def add_ruling(
        self, card: str, word: str, language: str, *, accept: bool, **options: Unpack[CardOptions]
    ) -> list[Ruling]:
        body = {"card": card, "word": word, "language": language, "accept": accept, **options}
        return self._list(Ruling, self._service.post("/v1/rulings", body), "rulings")

    def remove_ruling(self, ruling: Ruling) -> None:
        key = {"fingerprint": ruling.fingerprint, "language": ruling.language, "lemma": ruling.lemma}
        self._service.send("DELETE", "/v1/rulings", params=key)

    def import_rulings(self, rulings: Iterable[Ruling]) -> None:
        self._service.post("/v1/rulings/import", to_export(rulings))

    def create_game(self, **options: Unpack[GameOptions]) -> NewGame:
        # Not imported ahead, for a terminal game that only asks for verdicts does not need pydantic.
        from judge.service.client.games import create_game

        return create_game(self._service, options)

    def games(self) -> list[GameSummary]:
        from judge.service.client.games import list_games

        return list_games(self._service)

    def game(self, game_id: str, token: str | None = None) -> RemoteGame:
        """Play as that token's holder; with none, as a host without a seat."""
        from judge.service.client.games import RemoteGame

        return RemoteGame(self._service, game_id, token)

    def create_quiz(self, **options: Unpack[QuizOptions]) -> NewLink:
        from judge.service.client.quizzes import create_quiz

        return create_quiz(self._service, options)

    def quizzes(self) -> list[QuizInfo]:
        from judge.service.client.quizzes import list_quizzes

        return list_quizzes(self._service)

    def quiz(self, quiz_id: str) -> RemoteQuiz:
        from judge.service.client.quizzes import RemoteQuiz

        return RemoteQuiz(self._service, quiz_id)

    def quiz_forms(self) -> list[FormSummary]:
        from judge.service.client.quizzes import list_forms

        return list_forms(self._service)

    def pupils(self) -> list[PupilSummary]:
        from judge.service.client.quizzes import list_pupils

        return list_pupils(self._service)

    def delete_pupil(self, name: str, class_name: str = "") -> PupilErased:
        from judge.service.client.quizzes import delete_pupil

        return delete_pupil(self._service, name, class_name)

    def close(self) -> None:
        self._service.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _field(self, answer: Any, name: str) -> Any:
        if not isinstance(answer, dict) or name not in answer:
            raise self._service.not_a_judge()
        return answer[name]

    def _read(self, kind: type[R], answer: Any) -> R:
        """Fields that a newer service added are ignored."""
        return kind(**{field.name: self._field(answer, field.name) for field in fields(kind)})

    def _list(self, kind: type[R], answer: Any, name: str) -> list[R]:
        return [self._read(kind, each) for each in self._field(answer, name)]


def _deck_path(*parts: str) -> str:
    return "/v1/decks/" + "/".join(quote(part, safe="").replace(".", "%2E") for part in parts)
