"""What people at one keyboard mean by their keys and lines. It knows nothing of drawing."""

from __future__ import annotations

import os
import traceback
from functools import partial

from cards.spots import Point, middle_of, square_at
from cli.plain.commands import Command, find_pawn
from cli.table.coach import Coach
from cli.table.jobs import Jobs
from cli.table.wording import Wording
from judge.errors import WordJudgeError
from judge.play.refusals import refused
from judge.play.session import Session
from judge.play.view import ClaimView

BUZZERS = ("f2", "f4", "f7", "f9")
FLOOR_SECONDS = 10.0
MAX_IN_WAIT = 5
# An appeal's close-up hides the cards, so it gives way by itself once play can go on.
CLOSE_UP_SECONDS = 5.0
# A key that comes this soon after a change was aimed at what was there before.
REACTION_SECONDS = 0.5
# Keys that follow one another this closely are one line, whatever has happened on the table meanwhile.
TYPING_SECONDS = 1.5


class Controls:
    """`view` is what people have on the screen, so a line counts for the pawn that they saw.

    `floor` is the pawn that buzzed, `chosen` the claim picked for an overrule, and `notice` a sentence
    on why the last key did nothing. `spot` is where an open appeal would point, once people press Enter.
    Moves raise `WordJudgeError` if they are not possible.
    """

    def __init__(self, session: Session) -> None:
        self.session, self.say, self.jobs = session, Wording(session.ui_language), Jobs()
        self.view = session.view()
        self._coach = Coach(session, self.jobs)
        self.floor: int | None = None
        self.chosen: int | None = None
        self.spot: Point | None = None
        self._appeal_shown: int | None = None
        self.notice = ""
        self.in_wait: list[Command] = []
        self._floor_until = 0.0
        self._close_up_until = 0.0
        self._seen_at = 0.0
        self._typing_until = 0.0
        self._line_is_late = False
        self._awaited: dict[int, str] = {}

    @property
    def racing(self) -> bool:
        """Several pawns of people are in a shared round, so a line needs a buzzer to say whose it is."""
        still_in = [pawn for pawn in self.view.pawns if pawn.tries_left > 0 and not pawn.passed]
        return self.view.phase == "shared" and sum(not pawn.computer for pawn in still_in) > 1

    @property
    def speaker(self) -> int | None:
        return self.floor if self.racing else next(iter(self.view.people_to_move), None)

    @property
    def awaits_judge(self) -> bool:
        """The one pawn of people that is playing has a word before the judge."""
        waiting = (claim.pawn for claim in self.view.claims if claim.status == "judging")
        return not self.racing and any(not self.view.pawns[pawn].computer for pawn in waiting)

    @property
    def verdicts(self) -> list[ClaimView]:
        return [claim for claim in self.view.claims if claim.status in ("accepted", "refused", "slip")]

    @property
    def disputed(self) -> ClaimView | None:
        return next((claim for claim in self.verdicts if claim.id == self.chosen), None)

    @property
    def appeal_in_view(self) -> ClaimView | None:
        """The claim under appeal. Its close-up stays after the answer, until people move on."""
        return next((c for c in self.view.claims if c.id == self._appeal_shown and c.appeal), None)

    @property
    def pointing(self) -> bool:
        claim = self.appeal_in_view
        return bool(claim and claim.appeal and claim.appeal.status == "pointing")

    @property
    def appealable(self) -> ClaimView | None:
        claim = self.disputed or self.view.latest_refusal
        return claim if claim and claim.may_appeal else None

    def advance(self) -> str | None:
        """Catch up with the game. Returns what the entry should now hold, if that changes."""
        session, before = self.session, self.view
        session.expire()
        if session.due_in() == 0 and not self.jobs.running("tick"):
            self.jobs.start(session.tick, "tick")
        self.view = view = session.view()
        self._coach.watch(view)
        self._follow_appeal()
        if view.claims != before.claims or view.round != before.round:
            self.notice = ""
        if error := self.jobs.failure():
            self._report(error)
        if self.floor is not None and (self.floor not in view.to_move or session.clock() > self._floor_until):
            self.floor = None
        if self.chosen is not None and self.disputed is None:
            self.resume()
        if (view.unsure, view.appeal) != (before.unsure, before.appeal):
            self._let_it_be_seen()
        if (view.round, view.phase, view.on_turn) != (before.round, before.phase, before.on_turn):
            self._let_it_be_seen()
            self._awaited.clear()
            self.in_wait.clear()
            self.floor = None
            if session.ran_out_of_time:
                self._typing_until = max(self._typing_until, self._seen_at)
            self._line_is_late = True
        if self._line_is_late and session.clock() >= self._typing_until:
            self._line_is_late = False
            return ""
        line = self._line_to_correct()
        if self.in_wait and self.speaker is not None and view.unsure is None and not view.paused:
            self._claim(self.in_wait.pop(0))
        return line

    def _follow_appeal(self) -> None:
        view = self.view
        now = self.session.clock()
        if view.appeal is not None:
            self._appeal_shown = view.appeal
            self._close_up_until = now + CLOSE_UP_SECONDS
        elif view.to_move and view.unsure is None and now > self._close_up_until:
            self._appeal_shown = None

    def note_typing(self, line: str) -> None:
        """A line belongs to the turn in which it was begun."""
        self.keep_floor()
        self._typing_until = self.session.clock() + TYPING_SECONDS if line else 0.0
        if self.pointing:
            square = line.strip().upper()
            # A click has typed its square, and is more exact than that square's middle.
            if not (self.spot and square_at(self.spot) == square):
                self.spot = middle_of(square)
        elif line and self.view.unsure is None:
            self.leave_close_up()

    def refuse_late_line(self) -> None:
        """On Enter."""
        self._typing_until = 0.0
        if self._line_is_late:
            raise WordJudgeError(self.say("line_too_late"))

    def _let_it_be_seen(self) -> None:
        self._seen_at = self.session.clock() + REACTION_SECONDS

    def _report(self, error: Exception) -> None:
        if isinstance(error, WordJudgeError):
            self.notice = error.text(self.session.ui_language)
        else:
            os.write(2, "".join(traceback.format_exception(error)).encode(errors="replace"))  # To the log.
            self.notice = self.say("judge_failed", cause=f"{type(error).__name__}: {error}"[:120])

    def _line_to_correct(self) -> str | None:
        """After a slip, its maker gets the keyboard back, and the line as it was probably meant."""
        for claim in self.view.claims:
            if claim.id in self._awaited and claim.status != "judging":
                line = self._awaited.pop(claim.id)
                if claim.status in ("slip", "void") and self.floor is None:
                    self._give_floor(claim.pawn)
                    return f"{claim.card_number} {claim.likely_word}" if claim.likely_word else line
        return None

    def name_card(self, command: Command) -> None:
        """Words typed while the judge thinks wait in line, for as long as the turn stays the same."""
        if self.awaits_judge and len(self.in_wait) < MAX_IN_WAIT:
            self.in_wait.append(command)
        else:
            self._claim(command)

    def _claim(self, command: Command) -> None:
        assert command.number is not None
        pawn = self._who(command.speaker)
        claim = self.session.claim(pawn, command.number, command.word)
        self._awaited[claim] = f"{command.number} {command.word}"
        self.floor = self.chosen = None
        self.jobs.start(partial(self.session.judge_claim, claim))

    def give_up(self, speaker: str | None) -> None:
        """In a race, a pass without a buzzer says that nobody finds any more (R14)."""
        if self.view.phase == "review":
            self.close_round()
        elif self.is_seen():
            everybody = self.racing and self.floor is None and not speaker and not self.view.unsure
            for pawn in self.view.people_to_move if everybody else [self._who(speaker)]:
                self.session.give_up(pawn)
            self.floor = self.chosen = None
            self._typing_until = 0.0
            self._let_it_be_seen()

    def hint(self, speaker: str | None) -> None:
        if self.view.phase == "review":
            raise refused("hint_not_now")
        self._coach.hint(self._who(speaker))
        self.keep_floor()

    def close_round(self) -> None:
        if self.view.phase == "review" and self.is_seen():
            self.session.close_round()

    def decide(self, *, accept: bool) -> None:
        if self.view.unsure is None:
            raise WordJudgeError(self.say("nothing_to_decide"))
        if self.is_seen():
            self.jobs.start(partial(self.session.decide, self.view.unsure, accept=accept))

    def appeal(self, number: int | None = None, point: Point | None = None) -> None:
        """The verdict with that number, or else the chosen one, or else people's latest refusal."""
        claim_id = self.session.appeal(self.chosen if number is None else self.view.claim_id(number), point)
        self._appeal_shown = claim_id
        self._close_up_until = self.session.clock() + CLOSE_UP_SECONDS
        self.floor = self.chosen = self.spot = None
        if point:
            self.jobs.start(partial(self.session.judge_claim, claim_id))

    def leave_close_up(self) -> None:
        """An appeal that has no point yet is dropped."""
        if self.view.appeal is None:
            self._appeal_shown = None
        else:
            self.session.drop_appeal(self.view.appeal)
            self.spot = None

    def overrule(self, number: int | None) -> None:
        """The verdict with that number, or else the chosen one, or else the latest."""
        if number is None and self.chosen is None and self.view.unsure is not None:
            raise WordJudgeError(self.say("decide_first"))
        claims = [claim for claim in self.verdicts if number in (None, claim.number)]
        if not claims:
            raise refused("nothing_to_overrule" if number is None else "no_such_claim")
        claim = (number is None and self.disputed) or claims[-1]
        if claim.breaks_a_rule and number is None and claim != self.disputed:
            self.choose(claim.id)  # The prompt then asks whether they mean it.
        elif self.is_seen():
            self.resume()
            self.jobs.start(partial(self.session.overrule, claim.id, accept=claim.status != "accepted"))
            self._let_it_be_seen()

    def choose(self, claim_id: int) -> None:
        """Picking a verdict is the start of a dispute, so the clock stops (D15)."""
        if any(claim.id == claim_id for claim in self.verdicts):
            self.chosen = claim_id
            self.session.pause()

    def choose_next(self, step: int) -> None:
        ids = [claim.id for claim in self.verdicts]
        place = (ids.index(self.chosen) if self.chosen in ids else len(ids)) + step
        if ids and place < len(ids):
            self.choose(ids[max(0, place)])
        else:
            self.resume()

    def resume(self) -> None:
        self.chosen = None
        self.session.resume()

    def buzz(self, pawn: int) -> None:
        if not self.racing or pawn not in self.view.people_to_move:
            return
        if self.floor not in (None, pawn):
            raise WordJudgeError(self.say.about(self.view.pawns[self.floor or 0], "was_quicker"))
        self._give_floor(pawn)

    def keep_floor(self) -> None:
        self._floor_until = self.session.clock() + FLOOR_SECONDS

    def _give_floor(self, pawn: int) -> None:
        if self.racing:
            self.floor = pawn
            self.keep_floor()

    def is_seen(self) -> bool:
        """Whether people have had the time to see what a key would now act on."""
        return self.session.clock() >= self._seen_at

    def _who(self, named: str | None) -> int:
        view = self.view
        if view.appeal is not None and not self.racing:
            raise refused("appeal_open")
        if view.unsure is not None:
            raise WordJudgeError(self.say("decide_first"))
        if named is not None:
            return find_pawn(named, view.pawns)
        if self.speaker is not None:
            return self.speaker
        if self.racing:
            raise WordJudgeError(self.say("buzz_first"))
        if view.phase == "review":
            raise WordJudgeError(self.say("too_late"))
        raise refused("not_your_turn" if view.to_move else "claim_open")
