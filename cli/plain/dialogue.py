"""The loop of the plain game: tell, ask, read a line, act."""

from collections.abc import Callable

from cards.spots import Point, middle_of
from cli.plain.commands import Command, find_pawn, parse
from cli.plain.keyboard import Keyboard
from cli.plain.screen import Screen
from judge.errors import TakenOverError, WordJudgeError
from judge.messages import message
from judge.play.session import Session
from judge.play.view import TableView


def run_plain(session: Session, show_pictures: Callable[[], str]) -> None:
    """Play until the game or the input ends. `show_pictures` opens the table in a browser and says where."""
    screen = Screen(session, Keyboard())
    try:
        if session.game.settings.referee:
            screen.write(*message(session.ui_language, "referee.welcome").splitlines())
        else:
            screen.say("welcome")
        _Dialogue(session, screen, show_pictures).run()
    except EOFError:
        screen.say("goodbye")
    except KeyboardInterrupt:
        screen.say("goodbye")
        raise


class _Dialogue:
    def __init__(self, session: Session, screen: Screen, show_pictures: Callable[[], str]) -> None:
        self._session = session
        self._screen = screen
        self._show_pictures = show_pictures

    def run(self) -> None:
        computer_failed = False
        while True:
            self._screen.news()
            view = self._session.view()
            if view.phase == "over":
                return
            # After a failure, wait for a line, so that a dead judge is not asked in a loop.
            computer_moves = _waits_for_computer(view) and not computer_failed
            computer_failed = False
            try:
                if view.phase == "setup":
                    from cli.plain.laying import Laying  # Only a real table pays for its imports.

                    Laying(self._session, self._screen).run()
                elif view.appeal is not None:
                    self._point(view.appeal)
                elif computer_moves:
                    self._session.move_computer(view.to_move[0])
                else:
                    self._take_a_line(view)
            except TakenOverError:
                raise
            except WordJudgeError as error:
                self._screen.news()
                self._screen.write(error.text(self._session.ui_language))
                computer_failed = computer_moves

    def _take_a_line(self, view: TableView) -> None:
        person = _next_person(view)
        if _waits_for_computer(view):
            self._screen.say("computer_stuck")
        else:
            self._screen.ask(view)
        self._screen.invite_typing("" if person is None else view.pawns[person].name)
        while len(self._session.game.events) == view.version:
            line = self._screen.read(self._patience(view))
            if line is not None:
                self._act(parse(line, view.language), view)
                return
            if self._screen.interactive:
                self._session.tick()
            else:
                self._session.expire()
        if self._screen.interactive and self._session.ran_out_of_time:
            self._hand_over()

    def _point(self, claim_id: int) -> None:
        """Ask where on the card an open appeal should look."""
        session, screen = self._session, self._screen
        screen.ask_for_square(claim_id)
        line = screen.answer()
        command = parse(line)
        if point := middle_of(line) or command.point:
            self._appeal(claim_id, point)
        elif command.verb in ("blank", "no", "back", "pass"):
            session.drop_appeal(claim_id)
        elif command.verb == "look":
            screen.write(self._show_pictures())
        elif command.verb == "quit":
            raise EOFError
        else:
            screen.say("no_square")

    def _appeal(self, claim_id: int | None, point: Point | None) -> None:
        claim_id = self._session.appeal(claim_id, point)
        if point:
            self._session.judge_claim(claim_id)
            self._screen.news()
            self._screen.close_up(claim_id)

    def _hand_over(self) -> None:
        """The terminal may hold a half-typed line, which must not become the next player's only try."""
        view = self._session.view()
        person = _next_person(view)
        if person is not None:
            self._screen.news()
            self._screen.write(
                message(self._session.ui_language, "table.hand_over", name=view.pawns[person].name)
            )
            self._screen.answer()

    def _patience(self, view: TableView) -> float | None:
        """A pipe has no pace to race against, so there the computer moves by turns and a seed repeats."""
        if self._screen.interactive:
            return self._session.due_in()
        return self._session.view().time_left if view.clock_running else None

    def _act(self, command: Command, view: TableView) -> None:
        session, screen = self._session, self._screen
        claim_id = view.claim_id(command.number)
        match command.verb:
            case "claim" | "pass" | "hint":
                self._move(command, view)
            case "yes" | "no" if view.unsure is not None:
                session.decide(view.unsure, accept=command.verb == "yes")
            case "yes" | "no":
                screen.say("nothing_to_decide")
            case "overrule":
                session.overrule(claim_id)
            case "appeal":
                self._appeal(claim_id, command.point)
            case "blank" if view.phase == "review" and self._screen.interactive:
                session.close_round()
            case "cards":
                screen.table(view)
            case "look":
                screen.write(self._show_pictures())
            case "pause":
                session.pause()
                screen.say("paused")
                return
            case "back":
                session.take_back()
            case "help":
                screen.say("help")
            case "quit":
                raise EOFError
            case "unclear" | "no_square":
                screen.say(command.verb)
        session.resume()

    def _move(self, command: Command, view: TableView) -> None:
        session = self._session
        pawn = _next_person(view) if command.speaker is None else find_pawn(command.speaker, view.pawns)
        if view.unsure is not None:
            self._screen.say("decide_first")
        elif view.phase == "review" and command.verb == "pass":
            session.close_round()
        elif command.verb == "hint":
            self._hint(-1 if pawn is None else pawn)
        elif pawn is None:
            self._screen.say("not_now")
        elif command.number is None:
            session.give_up(pawn)
        else:
            session.play(pawn, command.number, command.word)
            if not self._screen.interactive:
                self._let_computers_race()

    def _hint(self, pawn: int) -> None:
        session = self._session
        if not session.hint(pawn).shown and not session.within_reach(pawn):
            self._screen.news()
            self._screen.write(message(session.ui_language, "play.out_of_reach"))

    def _let_computers_race(self) -> None:
        view = self._session.view()
        if view.phase == "shared" and view.claims[-1].status in ("accepted", "refused"):
            for pawn in view.pawns:
                if pawn.computer:
                    self._session.move_computer(pawn.index)


def _next_person(view: TableView) -> int | None:
    """Who speaks when a line gives no name: the first pawn of people that may move, clockwise."""
    return next(iter(view.people_to_move), None) if view.unsure is None else None


def _waits_for_computer(view: TableView) -> bool:
    return bool(view.to_move) and not (view.people_to_move or view.unsure or view.appeal)
