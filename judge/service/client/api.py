"""The API's common tasks as typed Python calls. Any other route is left to `Client.request`."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any, Self, TypedDict, Unpack

from judge import documents
from judge.errors import BadInputError, WordJudgeError
from judge.messages import Message
from judge.play.online.view import DailyState, GameSummary, NewGame, Statistics
from judge.protocol import Strictness, Suggestion, Verdict
from judge.quiz.view import FormSummary, NewLink, PupilErased, PupilSummary, QuizInfo
from judge.rulings.book import Ruling
from judge.rulings.export import to_export
from judge.service.client.connection import Connection, error_of, path_of
from judge.service.client.games import GameArguments, RemoteGame
from judge.service.client.quizzes import QuizOptions, RemoteQuiz
from judge.service.client.records import CardSummary, CutPhoto, DeckStatus, DeckSummary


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
    point: tuple[float, float] | None


class JudgeOptions(CardOptions, WordOptions, total=False):
    pass


class Client:
    """Safe to share between threads. Raises `BadInputError`, `NotFoundError` or `JudgeUnavailableError`.

    The service words its errors in `ui_language`, by default English.
    """

    def __init__(self, url: str, api_key: str | None = None, *, ui_language: str | None = None) -> None:
        self._service = Connection(url, api_key, ui_language)

    def request(
        self, method: str, path: str, body: object = None, /, *, token: str | None = None, **query: object
    ) -> Any:
        """Call a route that has no method here. Gives its JSON, a file's bytes, or None if it has no answer.

        `body` is a file's bytes, or is sent as JSON. `token`, a game's or a quiz's, takes the key's place.
        """
        # The slash keeps a whole address in `path` from taking the key to another host.
        response = self._service.below("/", token).send(method, path.lstrip("/"), body, **query)
        if not response.headers.get("content-type", "").startswith("application/json"):
            return response.content or None
        with self._service.understanding():
            return response.json()

    def judge(self, card: str | int, word: str, language: str, **options: Unpack[JudgeOptions]) -> Verdict:
        body = {"card": card, "word": word, "language": language, **options}
        return self._service.ask(Verdict, "POST", "/v1/judge", body)

    def judge_batch(self, items: Sequence[Mapping[str, Any]]) -> list[Verdict | WordJudgeError]:
        """Each item holds the arguments of `judge`."""
        body = {"items": list(items)}
        results = self._service.ask_for("results", list[dict[str, Any]], "POST", "/v1/judge/batch", body)
        with self._service.understanding():
            return [
                error_of(each["error"]) if "error" in each else documents.read(each, Verdict)
                for each in results
            ]

    def judge_table(
        self,
        cards: Sequence[str | int],
        word: str,
        language: str,
        *,
        deck: str = "default",
        **options: Unpack[WordOptions],
    ) -> list[Verdict]:
        body = {"cards": list(cards), "deck": deck, "word": word, "language": language, **options}
        return self._service.ask_for("results", list[Verdict], "POST", "/v1/judge/table", body)

    def suggest(
        self,
        card: str | int,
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
            **options,
        }
        return self._service.ask_for("suggestions", list[Suggestion], "POST", "/v1/suggestions", body)

    def upload_picture(self, content: bytes) -> str:
        """The id to pass as `picture={"id": ...}`."""
        return self._service.ask_for("id", str, "POST", "/v1/pictures", content)

    def cut_photo(self, content: bytes, *, deck: str = "default") -> CutPhoto:
        """The cards in a photograph of a table. Those of `deck`, or kept earlier, have ids."""
        return self._service.ask(CutPhoto, "POST", "/v1/photos", content, deck=deck)

    def keep_card(self, content: bytes) -> str:
        """Keep the picture of a new card. Returns its id, for `RemoteGame.lay`."""
        return self._service.ask_for("id", str, "POST", "/v1/photos/cards", content)

    def forget_cards(self) -> None:
        """Erase the photographed cards that are in no deck, unit or quiz."""
        self._service.send("DELETE", "/v1/photos/cards")

    def decks(self) -> list[DeckSummary]:
        return self._service.ask_for("decks", list[DeckSummary], "GET", "/v1/decks")

    def deck(self, name: str = "default") -> DeckStatus:
        return self._service.ask(DeckStatus, "GET", _deck_path(name))

    def cards(self, deck: str = "default") -> list[CardSummary]:
        return self._service.ask_for("cards", list[CardSummary], "GET", _deck_path(deck, "cards"))

    def image(self, card: str, *, deck: str = "default", size: int = 448) -> bytes:
        return self._service.send("GET", _deck_path(deck, "cards", card, "image"), size=size).content

    def upload_deck(self, name: str, folder: Path | str) -> DeckStatus:
        """Returns while the service still indexes it; `deck` tells how far it is."""
        try:
            paths = [path for path in Path(folder).iterdir() if not path.name.startswith(".")]
            files = [("files", (path.name, path.read_bytes())) for path in paths if path.is_file()]
        except OSError as error:
            complaint = Message("client.unreadable", path=error.filename, cause=error.strerror)
            raise BadInputError(complaint) from error
        response = self._service.request("PUT", _deck_path(name), files=files)
        return self._service.read(DeckStatus, response.content)

    def delete_deck(self, name: str) -> None:
        self._service.send("DELETE", _deck_path(name))

    def rulings(self) -> list[Ruling]:
        return self._service.ask_for("rulings", list[Ruling], "GET", "/v1/rulings")

    def add_ruling(
        self, card: str | int, word: str, language: str, *, accept: bool, **options: Unpack[CardOptions]
    ) -> list[Ruling]:
        body = {"card": card, "word": word, "language": language, "accept": accept, **options}
        return self._service.ask_for("rulings", list[Ruling], "POST", "/v1/rulings", body)

    def remove_ruling(self, ruling: Ruling) -> None:
        key = {"fingerprint": ruling.fingerprint, "language": ruling.language, "lemma": ruling.lemma}
        self._service.send("DELETE", "/v1/rulings", **key)

    def import_rulings(self, rulings: Iterable[Ruling]) -> None:
        self._service.send("POST", "/v1/rulings/import", to_export(rulings))

    def create_game(self, **options: GameArguments) -> NewGame:
        """Takes the fields of `POST /v1/games`."""
        return self._service.ask(NewGame, "POST", "/v1/games", options)

    def games(self) -> list[GameSummary]:
        return self._service.ask_for("games", list[GameSummary], "GET", "/v1/games")

    def game(self, game_id: str, token: str | None = None) -> RemoteGame:
        """Play as that token's holder; with none, as a host without a seat."""
        return RemoteGame(self._service, game_id, token)

    def daily(
        self, player: str, language: str = "en", *, day: date | None = None, ui_language: str | None = None
    ) -> DailyState:
        """How far the player is with a day's challenge, by default today's."""
        query = {"player": player, "language": language, "day": day, "ui_language": ui_language}
        return self._service.ask(DailyState, "GET", "/v1/daily", **query)

    def begin_daily(
        self, player: str, language: str = "en", *, day: date | None = None, ui_language: str | None = None
    ) -> NewGame:
        """Begin it, or go on with it. Play it with `game(new.id, new.token)`; an earlier token ends."""
        body = {"player": player, "language": language, "day": day and str(day), "ui_language": ui_language}
        return self._service.ask(NewGame, "POST", "/v1/daily", body)

    def stats(self, player: str | None = None) -> Statistics:
        """For one player, or for everybody who has played with this key."""
        return self._service.ask(Statistics, "GET", "/v1/stats", player=player)

    def create_quiz(self, **options: Unpack[QuizOptions]) -> NewLink:
        return self._service.ask(NewLink, "POST", "/v1/quizzes", options)

    def quizzes(self) -> list[QuizInfo]:
        return self._service.ask_for("quizzes", list[QuizInfo], "GET", "/v1/quizzes")

    def quiz(self, quiz_id: str) -> RemoteQuiz:
        return RemoteQuiz(self._service, quiz_id)

    def quiz_forms(self) -> list[FormSummary]:
        return self._service.ask_for("forms", list[FormSummary], "GET", "/v1/quiz-forms")

    def pupils(self) -> list[PupilSummary]:
        return self._service.ask_for("pupils", list[PupilSummary], "GET", "/v1/pupils")

    def delete_pupil(self, pupil_id: str) -> PupilErased:
        return self._service.ask(PupilErased, "DELETE", path_of("v1", "pupils", pupil_id))

    def close(self) -> None:
        self._service.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _deck_path(*segments: str) -> str:
    return path_of("v1", "decks", *segments)
