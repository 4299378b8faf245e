"""One sitting at the table: a game begun or resumed, saved as it goes, and a word on how it was left."""

import os
import sys
import time
from contextlib import closing
from dataclasses import replace

from cards import Deck
from cli.archive import deck_of, open_archive
from cli.options import open_deck, open_judge
from cli.output import print_note, printable, speak
from cli.table.browser import BrowserTable
from judge.decks import deck_source, household_library
from judge.errors import BadInputError, StoreError, own_errors
from judge.messages import message
from judge.play.online.room import Room
from judge.play.options import GameOptions
from judge.play.referee import GameJudge
from judge.play.session import Session
from judge.play.setup import make_settings
from judge.play.summary import Listed, Summary, summarise
from judge.play.terminal import TerminalGame, cards_seen
from judge.referee.local import LocalJudge
from judge.store import tokens


class Sitting:
    def __init__(self, *, plain: bool, model: str | None = None, judge_url: str | None = None) -> None:
        self._plain = plain
        self._model = model
        self._judge_url = judge_url
        self._played: list[TerminalGame] = []

    def begin(self, options: GameOptions) -> None:
        """The options' `deck` is as people gave it."""
        source = deck_source(options.deck)
        deck = _on_the_table(open_deck(options.deck), options)
        make_settings(options, deck)  # Refuse bad options before anything slow.
        self.begin_in(Room.of(options, tokens.new_token()).with_deck(source), deck)

    def begin_in(self, room: Room, deck: Deck, game_id: str | None = None) -> None:
        # An address with a password in it is not written down.
        judge_url = None if "@" in (self._judge_url or "") else self._judge_url
        room = replace(room, in_terminal=True, model=self._model, judge_url=judge_url)
        session = self._deal(room, deck, self._judge(room, deck), game_id)
        if room.day:
            session.notes.append(message(session.ui_language, "play.daily_welcome", day=room.day))
        self._play()

    def resume(self, match: Listed, ui_language: str | None, deck_name: str | None = None) -> None:
        """`deck_name` says where the game's deck is now."""
        archive = open_archive()
        loaded, log = archive.load(match)
        room = replace(loaded.room, in_terminal=True)
        settings = log.game.settings
        language = ui_language or room.ui_language
        speak(language)
        if room.day:
            self._model = self._judge_url = deck_name = None  # One judge for everybody.
        elif not self._model and not self._judge_url:
            self._model = room.model
            self._judge_url = room.judge_url
        try:
            room = room.with_deck(deck_source(deck_name)) if deck_name else room
            deck = deck_of(room, archive)
            with own_errors():
                for card in filter(None, (*settings.cards, *log.game.state.table)):
                    deck.card(card)
        except BadInputError as error:
            cause = message(language, "solo.deck_unusable", number=match.number, cause=error.message)
            raise BadInputError(cause, code="deck_changed") from None
        session = Session(log.game, deck, self._judge(room, deck), ui_language=language)
        session.log = log
        self._keep(TerminalGame(match.id, room, session, loaded))
        session.notes.append(message(language, "solo.resumed", number=match.number))
        if deck.version != settings.deck_version:
            session.notes.append(message(language, "solo.deck_changed"))
        session.recover()
        self._play()

    def _judge(self, room: Room, deck: Deck) -> GameJudge:
        judge = open_judge(self._judge_url, self._model, rulings=room.options.use_rulings)
        if self._judge_url or self._model or not deck.cards[0].things:
            # Wait for the model, or learn that the service is down, before the clock runs.
            judge.suggest(deck.cards[0], room.options.language, limit=1)
        return judge

    def _deal(self, room: Room, deck: Deck, judge: GameJudge, game_id: str | None = None) -> Session:
        room, log = room.dealt(deck, 0, time.time(), cards_seen())
        session = Session(log.game, deck, judge, ui_language=room.ui_language)
        self._keep(TerminalGame(game_id or tokens.new_game_id(), room, session))
        return session

    def _keep(self, game: TerminalGame) -> None:
        self._played.append(game)
        game.save_soon()

    def _rematch(self) -> Session:
        """It is a game of its own, so that the last one can still be replayed."""
        last = self._played[-1]
        options = replace(last.room.options, seed=None, ui_language=last.session.ui_language)
        room = replace(last.room.between_matches(), options=options, match=0)
        return self._deal(room, last.session.deck, last.session.judge)

    def _play(self) -> None:
        room = self._played[-1].room
        session = self._played[-1].session
        terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
        if terminal and isinstance(session.judge, LocalJudge):  # A script minds memory more than a wait.
            session.judge.get_ready(room.options.language)
        try:
            with closing(BrowserTable(self._played)) as browser:
                if (
                    terminal
                    and not (self._plain or room.options.referee)
                    and os.environ.get("TERM") != "dumb"
                ):
                    from cli.table.launch import run_table

                    run_table(session, None if room.day else self._rematch, browser.open)
                else:
                    from cli.plain.dialogue import run_plain

                    run_plain(session, browser.open)
        finally:
            for game in self._played:
                game.close()
            _say_how_it_was_left(self._played[-1])


def print_result_to_paste(challenge: Summary, language: str) -> None:
    lines = [
        "",
        message(language, "play.daily_share"),
        "",
        *challenge.result_to_paste(language).split("\n"),
        "",
    ]
    # A pipe on Windows may not know the coloured squares.
    text = "\n".join(map(printable, lines)).encode(sys.stdout.encoding, "replace")
    print(text.decode(sys.stdout.encoding), flush=True)


def _on_the_table(deck: Deck, options: GameOptions) -> Deck:
    """At a real table, photographed cards may lie beside the deck's."""
    if not options.referee:
        return deck
    from judge.play.real_cards import RealDeck

    return RealDeck.of(deck, household_library())


def _say_how_it_was_left(game: TerminalGame) -> None:
    session = game.session
    language = session.ui_language
    is_over = bool(session.game.state.winners)
    if game.room.day and is_over:
        print_result_to_paste(summarise(session.game, session.hints), language)
    if isinstance(game.failure, StoreError):
        print_note(message(language, "solo.not_saved", cause=game.failure.message))
    elif game.loaded and not game.failure:
        key = "solo.saved_finished" if is_over else "solo.saved"
        print_note(message(language, key, number=game.loaded.stored.number))
