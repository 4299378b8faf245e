"""Hints, the review and a nudge to pass, all fetched off the screen's thread."""

from contextlib import suppress
from functools import partial

from cli.table.jobs import Jobs
from judge.errors import WordJudgeError
from judge.messages import message
from judge.play.advice import review_text
from judge.play.session import Session
from judge.play.view import TableView

STUCK_SECONDS = 15.0


class Coach:
    """What it has to say goes to the session's notes. It speaks unasked at most twice in a round."""

    def __init__(self, session: Session, jobs: Jobs) -> None:
        self._session, self._jobs = session, jobs
        self._round_reviewed = self._round_weighed = 0

    def hint(self, pawn: int) -> None:
        if not self._jobs.running("hint"):
            self._jobs.start(partial(self._hint, pawn, self._session.game.state.rounds), "hint")

    def watch(self, view: TableView) -> None:
        state = self._session.game.state
        if view.played_out and view.round != self._round_reviewed:
            self._round_reviewed = view.round
            self._jobs.start(partial(self._review, view.round))
        alone = state.settings.solo and view.phase == "task" and not view.pawns[view.active].computer
        stuck = alone and state.idle(view.active, self._session.clock()) > STUCK_SECONDS
        if stuck and view.round != self._round_weighed:
            self._round_weighed = view.round
            self._jobs.start(partial(self._weigh, view.active, view.round))

    def _hint(self, pawn: int, round_: int) -> None:
        self._session.hint(pawn)
        if round_ != self._round_weighed:
            self._round_weighed = round_
            self._weigh(pawn, round_)

    def _weigh(self, pawn: int, round_: int) -> None:
        with suppress(WordJudgeError):  # Nobody asked for it, so its failure is no news.
            if not self._session.within_reach(pawn) and pawn in self._session.game.state.to_move:
                self._say(message(self._session.ui_language, "table.out_of_reach"), round_)

    def _review(self, round_: int) -> None:
        with suppress(WordJudgeError):
            self._say(review_text(self._session.review(), self._session.ui_language), round_)

    def _say(self, text: str, round_: int) -> None:
        if text and self._session.game.state.rounds == round_:
            self._session.notes.append(text)
