"""One sitting at the table: a game begun or resumed, saved as it goes, and a word on how it was left."""

from __future__ import annotations

import os
import secrets
import sys
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

from cli.options import open_deck, open_judge
from cli.output import print_note, printable, speak
from game import Game
from judge.decks import DEFAULT_DECK
from judge.errors import BadInputError, NotFoundError, TakenOverError, own_errors
from judge.messages import message
from judge.play.advice import Hint
from judge.play.daily import Challenge, result_to_paste
from judge.play.saved import Archive, Listed, SavedGame
from judge.play.saver import Saver
from judge.play.session import Session
from judge.referee.local import LocalJudge

if TYPE_CHECKING:
    from cards import Deck
    from judge.play.referee import GameJudge


class Sitting:
    def __init__(self, *, plain: bool, model: str | None = None, judge_url: str | None = None) -> None:
        self.archive = Archive()
        self._plain, self._model, self._judge_url = plain, model, judge_url
        self._savers: list[Saver] = []

    def judge_for(self, deck: Deck, language: str, *, rulings: bool) -> GameJudge:
        judge = open_judge(self._judge_url, self._model, rulings=rulings)
        if self._judge_url or self._model or not deck.cards[0].things:
            # Wait for the model, or learn that the service is down, before the clock runs.
            judge.suggest(deck.cards[0], language, limit=1)
        return judge

    def begin(self, session: Session) -> None:
        self._keep(session)
        self._play(session)

    def resume(self, saved: SavedGame, ui_language: str | None, deck_name: str | None = None) -> None:
        """`deck_name` says where the game's deck is now."""
        settings, language = saved.game.settings, ui_language or saved.ui_language
        speak(language)
        if isinstance(saved.game, Challenge):
            self._model = self._judge_url = deck_name = None  # One judge for everybody.
        elif not self._model and not self._judge_url:
            self._model, self._judge_url = saved.model, saved.judge_url
        try:
            deck = open_deck(deck_name or settings.deck or DEFAULT_DECK)
            if settings.referee:
                from judge.play.real_cards import PhotographedCards, RealDeck

                deck = RealDeck.of(deck, PhotographedCards.of_household())
            with own_errors():
                for card in filter(None, (*settings.cards, *saved.game.state.table)):
                    deck.card(card)
        except BadInputError as error:
            cause = message(language, "solo.deck_unusable", number=saved.number, cause=error.message)
            raise BadInputError(cause, code="deck_changed") from None
        judge = self.judge_for(deck, settings.language, rulings=settings.use_rulings)
        session = Session(saved.game, deck, judge, ui_language=language, hints=saved.hints)
        self._savers.append(Saver(self.archive, session, saved=saved))
        session.notes.append(message(language, "solo.resumed", number=saved.number))
        if deck.version != settings.deck_version:
            session.notes.append(message(language, "solo.deck_changed"))
        session.recover()
        self._play(session)

    def _keep(self, session: Session) -> None:
        self._savers.append(Saver(self.archive, session, model=self._model, judge_url=self._judge_url))
        self._savers[-1].save_soon()

    def _rematch(self) -> Session:
        last = self._savers[-1].session
        game = Game.start(replace(last.game.settings, seed=secrets.randbelow(1_000_000)), last.clock())
        session = Session(game, last.deck, last.judge, ui_language=last.ui_language)
        self._keep(session)
        return session

    def _play(self, session: Session) -> None:
        terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
        if terminal and isinstance(session.judge, LocalJudge):  # A script minds memory more than a wait.
            session.judge.get_ready(session.game.settings.language)
        try:
            is_plain = self._plain or session.game.settings.referee
            if terminal and not is_plain and os.environ.get("TERM") != "dumb":
                from cli.table import run_table

                run_table(session, None if isinstance(session.game, Challenge) else self._rematch)
            else:
                from cli.plain import run_plain
                from cli.table.browser import BrowserTable

                with closing(BrowserTable(session)) as browser:
                    run_plain(session, browser.open)
        finally:
            for saver in self._savers:
                saver.close()
            _say_how_it_was_left(self._savers[-1])


def find_game(games: list[Listed], number: int, language: str) -> Listed:
    for listed in games:
        if listed.number == number:
            return listed
    raise NotFoundError(message(language, "solo.no_such_game", number=number))


def print_result_to_paste(challenge: Challenge, hints: tuple[Hint, ...], language: str) -> None:
    lines = ["", message(language, "play.daily_share"), "", *result_to_paste(challenge, hints, language), ""]
    # A pipe on Windows may not know the coloured squares.
    text = "\n".join(map(printable, lines)).encode(sys.stdout.encoding, "replace")
    print(text.decode(sys.stdout.encoding), flush=True)


def _say_how_it_was_left(saver: Saver) -> None:
    session = saver.session
    game, language = session.game, session.ui_language
    if isinstance(game, Challenge) and game.state.winners:
        print_result_to_paste(game, session.hints, language)
    if saver.failure is None:
        key = "saved_finished" if game.state.winners else "saved"
        print_note(message(language, f"solo.{key}", number=saver.number))
    elif not isinstance(saver.failure, TakenOverError):
        print_note(message(language, "solo.not_saved", cause=saver.failure.message))
