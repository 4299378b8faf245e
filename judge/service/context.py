"""What routes share, and the dependencies that hand it to them."""

import logging
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Annotated

from fastapi import Depends, Request

from cards import Card, Deck
from cards.deck import WORD_KINDS
from judge.decks import card_in, traces
from judge.decks.library import Library, tidy, wipe_erased
from judge.decks.words import within_limit
from judge.errors import BadInputError, WordJudgeError
from judge.messages import Message
from judge.play.online.games import OnlineGames
from judge.play.online.repository import Repository
from judge.play.online.shown import ShownGames
from judge.play.online.timekeeper import Timekeeper
from judge.protocol import Question
from judge.referee.local import LocalJudge
from judge.rulings.book import StoredRulings
from judge.service.decks import ServedDecks
from judge.service.drawing import drawing_cache
from judge.service.http import limits
from judge.service.http.metrics import CountedJudge, Metrics
from judge.service.http.problems import Problem, unauthorized
from judge.service.http.streams import Streams
from judge.service.http.workers import Turns, Workers
from judge.service.routes.schemas import CardRequest, PictureReference, TableRequest
from judge.service.settings import Settings
from judge.store import results
from judge.store.database import Database
from judge.store.games import GameStore

_TIDY_SECONDS = 600
# Common ones, so that starting does not load the model.
_WARM_UP_WORDS = {"en": "house", "sk": "dom"}
log = logging.getLogger("wordjudge")


class GameService:
    """What the routes that show a game need. With this alone, a terminal shows its own game in a browser.

    Its methods may block: call them through `workers`, or `painters` if they decode or draw pictures.
    """

    def __init__(self, settings: Settings, games: ShownGames) -> None:
        self.settings = settings
        self.games = games
        self.streams = Streams()
        self.png, self._forget_drawings = drawing_cache()
        self.workers = Workers(settings.queue)
        # Few threads, as a decoded photograph is large; a long queue, as a class loads its cards at once.
        self.painters = Workers(settings.queue * 8, threads=4)

    def expect_words(self, language: str) -> None:
        """Somebody is at a table. A terminal has got its own judge ready."""

    def end_open_responses(self) -> None:
        self.streams.close()


class Service(GameService):
    games: OnlineGames

    def __init__(self, settings: Settings, database: Database, judge: LocalJudge) -> None:
        self.database = database
        self.judge = judge
        self.closing = threading.Event()
        self.decks = ServedDecks(database, self._prepare, settings.decks)
        repository = Repository(
            GameStore(database), self.decks.deck, self._game_judge, on_change=self._game_changed
        )
        super().__init__(settings, OnlineGames(repository))
        self.uploaders = Workers(16, threads=2)
        # For pictures that come with their word: each is in memory while the judge looks at it.
        self.lookers = Workers(settings.queue, threads=8)
        # Pupils' saves queue for a few threads: many would only slow the one that holds the lock.
        self.savers = Workers(settings.queue * 8, threads=4)
        self._pools = (self.workers, self.savers, self.painters, self.uploaders, self.lookers)
        # A vision model gets one picture at a time.
        self.describing = Turns(16)
        self.metrics = Metrics()
        self.metrics.queue.set_function(lambda: sum(pool.busy for pool in self._pools))
        self.warm = threading.Event()
        self.rulings = lru_cache(maxsize=128)(partial(StoredRulings, database))
        self.judge_for = lru_cache(maxsize=128)(self._judge_for)
        self.metrics.streams.set_function(lambda: len(self.streams))
        self._timekeeper = Timekeeper(repository)

    def library(self, owner: str) -> Library:
        return Library(self.database, owner)

    def card(self, owner: str, named: CardRequest) -> Card:
        return CardFinder(self, owner).card(named)

    def start(self) -> None:
        traces.memories.append(self._forget_pictures)
        threading.Thread(target=self._keep_house, daemon=True).start()
        self.streams.start_polling(self.games.repository.store)
        self._timekeeper.start()

    def expect_words(self, language: str) -> None:
        self.judge.get_ready(language)

    def end_open_responses(self) -> None:
        super().end_open_responses()
        self.describing.close()

    def close(self) -> None:
        self.closing.set()
        with suppress(ValueError):  # It was never started.
            traces.memories.remove(self._forget_pictures)
        self.streams.close()
        self._timekeeper.close()
        for pool in self._pools:
            pool.close()
        self.decks.close()

    def _prepare(self, cards: Sequence[Card]) -> None:
        """A picture may be erased while the judge looks at it, which would leave its vectors behind."""
        try:
            self.judge.prepare(cards)
        finally:
            if not self.closing.is_set() and not cards[0].things:
                wipe_erased(self.database, among=[card.look for card in cards])

    def _forget_pictures(self) -> None:
        self._forget_drawings()
        if isinstance(self.judge, LocalJudge):
            self.judge.forget_pictures()

    def _game_judge(self, owner: str) -> CountedJudge:
        return CountedJudge(self.judge_for(owner), self.metrics)

    def _game_changed(self, game_id: str) -> None:
        self.streams.wake(game_id)
        self._timekeeper.wake()

    def _judge_for(self, owner: str) -> LocalJudge:
        return self.judge.with_rulings(self.rulings(owner))

    def _keep_house(self) -> None:
        try:
            self._warm_up()
        except WordJudgeError as error:
            log.error("%s", error)
        finally:
            self.warm.set()
        while not self.closing.is_set():
            try:
                self.games.expire()
                results.delete_surplus(self.database)
                tidy(self.database)
                self.decks.forget_gone()
            except WordJudgeError as error:
                log.error("%s", error)
            self.closing.wait(_TIDY_SECONDS)

    def _warm_up(self) -> None:
        """Load each language's data, so that the first caller does not wait for it."""
        card = self.decks.shared["default"].deck.cards[0]
        for language, word in _WARM_UP_WORDS.items():
            self.judge.judge(Question(card, word, language))


class CardFinder:
    """Finds the cards of one request, fetching each deck and picture once."""

    def __init__(self, service: Service, owner: str) -> None:
        self._service = service
        self._owner = owner
        self._decks: dict[str, Deck] = {}
        self._pictures: dict[str, Card] = {}

    def card(self, named: CardRequest) -> Card:
        if named.picture:
            deck = named.deck if "deck" in named.model_fields_set else ""
            return self._picture(named.picture, named.card, deck)
        if named.card is None:
            raise _no_card()
        return card_in(self._deck(named.deck), named.card)

    def table(self, named: TableRequest) -> list[Card]:
        count = len(named.cards) + len(named.pictures)
        if not count:
            raise _no_card()
        if count > limits.BATCH_ITEMS:
            raise BadInputError(
                Message("library.table_too_large", most=limits.BATCH_ITEMS), code="too_many_items"
            )
        cards = [card_in(self._deck(named.deck), card) for card in named.cards]
        return [*cards, *(self._picture(picture, None, "") for picture in named.pictures)]

    def _deck(self, name: str) -> Deck:
        if name not in self._decks:
            self._decks[name] = self._service.decks.deck(self._owner, name)
        return self._decks[name]

    def _picture(self, named: PictureReference, name: int | str | None, deck: str) -> Card:
        if named.id not in self._pictures:
            self._pictures[named.id] = self._service.library(self._owner).picture(named.id).card
        words = {kind: getattr(named, kind) for kind in WORD_KINDS if kind in named.model_fields_set}
        card = replace(
            self._pictures[named.id], id=named.id if name is None else str(name), deck=deck, **words
        )
        return within_limit(card) if words else card


def _no_card() -> BadInputError:
    return BadInputError(Message("library.name_a_card"), code="invalid_request")


async def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def owner_of(request: Request) -> str:
    """Whose data the caller may use. Without a valid key, where one is needed, the answer is 401."""
    owner: str | None = request.scope["wordjudge.owner"]
    if owner is None:
        raise unauthorized()
    return owner


def has_key(request: Request) -> bool:
    """A caller on this computer may be the household without one, but is then no teacher."""
    return bool(request.scope["wordjudge.has_key"])


def check_may_change(request: Request, library: Library, fingerprints: Iterable[str]) -> None:
    """Only the key changes a picture that a teacher's material uses. It may block."""
    if not has_key(request) and library.is_taught(fingerprints):
        raise Problem(403, "teacher_only", Message("library.teachers_picture"))


def bearer_token(request: Request) -> str:
    """Whatever the caller sent as its bearer token, unchecked; empty if nothing."""
    return str(request.scope["wordjudge.token"])


TheService = Annotated[Service, Depends(service_of)]
TheGameService = Annotated[GameService, Depends(service_of)]
Owner = Annotated[str, Depends(owner_of)]
