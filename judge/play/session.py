"""One game in progress, with its deck, its judge and its clock."""

import threading
import time
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from cards import Deck
from cards.spots import turned
from game import Game, IllegalMoveError, chance, events
from game.claims import Claim
from game.round import Round
from judge.errors import BadInputError, RefusedError, WordJudgeError, own_errors
from judge.language import MAX_WORD_LENGTH, clean, get_language
from judge.messages import Message
from judge.play import advice
from judge.play.advice import Hint, MissedWord
from judge.play.computer import Computer
from judge.play.dictation import card_and_word
from judge.play.log import Entry, Log
from judge.play.referee import GameJudge, Referee
from judge.play.refusals import refused
from judge.play.timeouts import next_timeout
from judge.play.view import TableView, table_view

RETRY_SECONDS = 10.0


class Session:
    """Safe to drive from several threads. Only the methods marked slow call the judge, and they hold no
    lock meanwhile, so run those off a screen's thread.

    `on_entries(log, new)` is told of new events and hints before they take effect, with the log that they
    bring. If it raises, as a store does when another writer came first, nothing changes.
    `clock` gives seconds, and must agree between the processes that share a game.
    `absent` holds the pawns whose people have left; those pass at once.
    `notes` holds sentences for the screen that are no part of the game.
    A move that is not possible raises `RefusedError`, and costs nothing.
    """

    def __init__(
        self,
        game: Game,
        deck: Deck,
        judge: GameJudge,
        *,
        ui_language: str | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        missing = set(game.settings.cards) - {card.id for card in deck.cards}
        if missing:
            raise BadInputError(Message("play.error_card_missing", card=min(missing)), code="deck_changed")
        self.log = Log(game)
        self.deck = deck
        self.judge = judge
        self.ui_language = get_language(ui_language or game.settings.language).code
        self.clock = clock
        self.absent: Collection[int] = ()
        self.on_entries: Callable[[Log, Sequence[Entry]], None] = lambda log, new: None
        self.notes: deque[str] = deque(maxlen=20)
        self._referee = Referee(judge, deck, game.settings)
        self._lock = threading.RLock()
        self._computer_rests_until = 0.0

    @property
    def game(self) -> Game:
        return self.log.game

    @property
    def hints(self) -> tuple[Hint, ...]:
        return self.log.hints

    @property
    def ran_out_of_time(self) -> bool:
        """Whether the latest thing that happened is that a task's time ended."""
        latest = self.game.events[-1]
        return isinstance(latest, events.Passed) and latest.cause == "time"

    def view(self, ui_language: str | None = None) -> TableView:
        language = ui_language or self.ui_language
        return table_view(self.game, self.deck, language, self.clock(), len(self.hints))

    def lay(self, cards: Sequence[str], places: Sequence[events.Place | None] = ()) -> None:
        """At a real table, between rounds: these cards lie face up, at these places if any are known."""
        with self._moving():
            self._append(events.Laid(tuple(cards), tuple(places), at=self.clock()))

    def roll(self, letter: str | None = None, roll: events.Roll | None = None) -> None:
        """At a real table: begin a round. What people have not drawn or rolled is left to chance."""
        with self._moving():
            if self.game.state.phase != "setup":
                raise refused("out_of_order")
            drawn = chance.roll(self.game.state, self.clock())
            tile = drawn.letter if letter is None else get_language(self.game.settings.language).tile(letter)
            self._append(replace(drawn, letter=tile, roll=roll or drawn.roll))

    def take_back(self) -> None:
        """At a real table: go back to the cards and the roll, unless somebody has moved."""
        with self._moving():
            self._append(events.TakenBack(at=self.clock()))

    def claim(self, pawn: int, card: int | str | None, word: str) -> int:
        """Name a card, given by its number on the table or its id. It is held until `judge_claim(result)`.

        With no card, the word begins with its number, as in "three fox".
        """
        try:
            typed = clean(word)
        except BadInputError as error:
            explained = Message(f"play.error_{error.code}", limit=MAX_WORD_LENGTH)
            raise BadInputError(explained, code=error.code) from None
        with self._moving():
            if self._runs_out_of_time(pawn):
                raise refused("time_up")
            table = self.game.state.table
            card, typed = card_and_word(self.game.state, pawn, card, typed)
            card_id = card if isinstance(card, str) else dict(enumerate(table, 1)).get(card)
            self._append(events.Claimed(pawn, card_id or "", typed, at=self.clock()))
            return self.game.state.claims

    def judge_claim(self, claim_id: int) -> None:
        """Slow. Give the verdict that the claim or its appeal waits for.

        If the judge fails, that claim or appeal is withdrawn at no cost and the error is raised.
        """
        round_ = self.game.state.round
        waiting = [claim for claim in round_.claims if claim.awaits_judge] if round_ else []
        claim = next((claim for claim in waiting if claim.id == claim_id), None)
        if round_ is None or claim is None:
            return
        try:
            verdict = self._referee.verdict(round_, claim, self.ui_language)
        except Exception:
            self._answer(claim, events.Withdrawn(claim_id, at=self.clock()))
            raise
        self._answer(claim, events.Judged(claim_id, verdict, at=self.clock()))

    def play(self, pawn: int, card: int | str | None, word: str) -> None:
        """Slow: `claim`, then `judge_claim`."""
        self.judge_claim(self.claim(pawn, card, word))

    def appeal(
        self, claim_id: int | None = None, point: events.Point | None = None, turns: int | None = None
    ) -> int:
        """Appeal a claim (D21), by default a person's latest doubted or refused one, and return its id.

        With a `point`, the appeal waits for `judge_claim(result)`. Without one, it stops the clock until
        a second call brings the point, or until `drop_appeal`. `turns` are those that the card had where
        the point was chosen, if somebody may have turned it since.
        """
        with self._moving():
            self.expire()
            claim_id = self._latest_to_appeal() if claim_id is None else claim_id
            if point:
                card = self.deck.card(self._round().claim(claim_id).card)
                point = turned(point, -(card.turns if turns is None else turns))
            self._append(events.Appealed(claim_id, point, at=self.clock()))
            return claim_id

    def drop_appeal(self, claim_id: int) -> None:
        """Give up an appeal that has no point yet, which costs its time. Without one, nothing happens."""
        with self._moving():
            if self._round().claim(claim_id).appeal_status == "pointing":
                self._append(events.Withdrawn(claim_id, at=self.clock()))

    def give_up(self, pawn: int, cause: events.PassCause = "choice") -> None:
        with self._moving():
            if not self._runs_out_of_time(pawn):
                self._append(events.Passed(pawn, cause, at=self.clock()))

    def decide(self, claim_id: int, *, accept: bool) -> None:
        """Slow. Settle an unsure verdict (D16). If the ruling cannot be remembered, it still stands."""
        with self._moving():
            self._append(events.Decided(claim_id, accept, at=self.clock()))
            claim = self._round().claim(claim_id)
        self._referee.remember(self.game.state, claim)

    def overrule(self, claim_id: int | None = None, *, accept: bool | None = None) -> None:
        """Slow. Turn a verdict round (D14), by default the latest; give `accept` to make a retry harmless."""
        with self._moving():
            claim_id = self._latest_verdict() if claim_id is None else claim_id
            before = self._round().claim(claim_id)
            accept = before.status != "accepted" if accept is None else accept
            self._append(events.Overruled(claim_id, accept, at=self.clock()))
            claim = self._round().claim(claim_id)
        if claim != before:
            self._referee.remember(self.game.state, claim)

    def hint(self, pawn: int, *, private: bool = False) -> Hint:
        """Slow. Give and record the pawn's next hint; a `Narrator` tells it."""
        game = self.game
        if pawn not in game.state.to_move:
            raise refused("hint_not_now")
        hint = advice.next_hint(game, pawn, self.hints, self._referee.for_round(game.state))
        with self._lock:
            if self.game.state.rounds != game.state.rounds or pawn not in self.game.state.to_move:
                raise refused("hint_not_now")
            if hint is None or hint in self.hints:
                raise refused("no_hint" if hint is None else "no_more_letters")
            hint = replace(hint, event=len(self.game.events), private=private)
            self._record(self.log.after([hint]), [hint])
        return hint

    def within_reach(self, pawn: int) -> bool:
        """Slow. Whether the judge itself knows enough words to complete the pawn's task."""
        state = self.game.state
        return advice.within_reach(state, pawn, self._referee.for_round(state))

    def review(self) -> list[MissedWord]:
        """Slow. In the phase "review", good words that nobody said; `review_text` words them."""
        state = self.game.state
        return advice.missed_words(state, self._referee.for_round(state))

    def pause(self) -> None:
        """Stop every clock, the computer's too, until `resume` or the next move (D15)."""
        with self._moving():
            self.expire()
            if self.game.state.round and not self.game.state.paused:
                self._append(events.Paused(at=self.clock()))

    def resume(self) -> None:
        with self._moving():
            if self.game.state.paused:
                self._append(events.Resumed(at=self.clock()))

    def close_round(self) -> None:
        """People's key press that makes the verdicts final. Only now can the game be won."""
        with self._moving():
            self._adopt(self.game.close_round(self.clock()))

    def tick(self) -> None:
        """Slow. Do what is due: time-outs, and one move of a computer. Call it often, or as `due_in` says."""
        self.expire()
        now = self.clock()
        for computer in self._computers():
            if self._seconds_until_move(computer, now) <= 0:
                self.move_computer(computer.pawn)
                return

    def due_in(self) -> float | None:
        """Seconds until `tick` has something to do; None while only people or the judge can act."""
        now = self.clock()
        waits = [self._seconds_until_move(computer, now) for computer in self._computers()]
        if timeout := next_timeout(self.game.state, now, self.absent):
            waits.append(max(0.0, timeout[0]))
        return min(waits, default=None)

    def expire(self) -> None:
        """The quick half of `tick`: pass for those whose time is up (R21, D17)."""
        with self._lock:
            while (timeout := next_timeout(self.game.state, self.clock(), self.absent)) and timeout[0] <= 0:
                self._append(timeout[1])

    def move_computer(self, pawn: int) -> None:
        """Slow. Have a computer move at once, if it may."""
        game = self.game
        round_ = game.state.round
        if round_ is None or pawn not in game.state.thinking:
            return
        try:
            computer = Computer(game.state, round_, pawn)
            choice = computer.choose(self._referee.for_round(game.state))
            claim_id = self._make_computer_move(game, pawn, choice)
            if claim_id is not None:
                self.judge_claim(claim_id)
        except WordJudgeError:
            self._computer_rests_until = self.clock() + RETRY_SECONDS
            raise

    def recover(self) -> None:
        """Go on after the only process running the game died: time away and unjudged claims cost nothing."""
        with self._lock:
            state, now = self.game.state, self.clock()
            if state.round:
                lost = [c.id for c in state.round.claims if c.awaits_judge or c.under_appeal]
                withdrawals = [events.Withdrawn(claim_id, at=now) for claim_id in lost]
                self._append(events.Paused(at=state.at), *withdrawals, events.Resumed(at=now))

    def excuse(self, start: float, end: float) -> None:
        """Take the time from `start` to `end`, in which nobody could move, off every clock."""
        with self._lock:
            state = self.game.state
            if state.round and not state.paused and state.at < end:
                self._append(events.Paused(at=max(start, state.at)), events.Resumed(at=end))

    def _make_computer_move(self, seen: Game, pawn: int, choice: tuple[str, str] | None) -> int | None:
        with self._lock:
            if self.game is not seen:  # The table changed while it looked; it will look again.
                return None
            if choice:
                with suppress(RefusedError):
                    return self.claim(pawn, *choice)
            with suppress(RefusedError):
                self.give_up(pawn)
            return None

    def _computers(self) -> list[Computer]:
        state = self.game.state
        pawns = [pawn for pawn in state.thinking if state.settings.pawns[pawn].computer]
        return [Computer(state, state.round, pawn) for pawn in pawns] if state.round else []

    def _seconds_until_move(self, computer: Computer, now: float) -> float:
        return max(computer.seconds_until_move(now), self._computer_rests_until - now)

    def _runs_out_of_time(self, pawn: int) -> bool:
        could_move = pawn in self.game.state.to_move
        self.expire()
        return could_move and pawn not in self.game.state.to_move

    def _round(self) -> Round:
        if self.game.state.round is None:
            raise IllegalMoveError("game_over" if self.game.state.winners else "out_of_order")
        return self.game.state.round

    def _latest_verdict(self) -> int:
        round_ = self._round()
        for claim in reversed(round_.claims):
            if round_.tally.status(claim) not in ("judging", "void"):
                return claim.id
        raise refused("nothing_to_overrule")

    def _latest_to_appeal(self) -> int:
        claim = self.game.state.appeal or self.view().latest_refusal
        if claim is None:
            raise refused("nothing_to_appeal")
        return claim.id

    @contextmanager
    def _moving(self) -> Iterator[None]:
        with self._lock, own_errors():
            yield

    def _answer(self, asked: Claim, event: events.Judged | events.Withdrawn) -> None:
        """An answer may come after its round has closed, or after another one; it is then dropped."""
        with self._lock:
            round_ = self.game.state.round
            if round_ and asked in round_.claims:
                self._append(event)

    def _append(self, *new: events.Event) -> None:
        self._adopt(self.game.after(*new))

    def _adopt(self, game: Game) -> None:
        self._record(Log(game, self.log.asides), game.events[len(self.game.events) :])

    def _record(self, log: Log, new: Sequence[Entry]) -> None:
        self.on_entries(log, new)
        self.log = log
