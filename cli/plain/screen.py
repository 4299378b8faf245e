"""What the plain game prints, and its prompt."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from cards import spots
from cli.output import printable
from cli.plain.keyboard import Keyboard
from judge.decks import PHOTOGRAPHED
from judge.errors import WordJudgeError, own_errors
from judge.messages import message
from judge.paths import cache_dir
from judge.play.advice import review_text
from judge.play.log import start_of_round
from judge.play.narration import Narrator
from judge.play.session import Session
from judge.play.things import named_in
from judge.play.view import CardView, TableView

if TYPE_CHECKING:
    from PIL.Image import Image

_GRID_SIDE = 900


class Screen:
    def __init__(self, session: Session, keyboard: Keyboard) -> None:
        self.interactive = keyboard.interactive
        self._session = session
        self._keyboard = keyboard
        self._narrator = Narrator(session.log, session.ui_language, since=start_of_round(session.game))
        self._round_shown = self._round_reviewed = self._appeal_offered = 0
        self._awaits_typing = False

    def text(self, key: str, **values: object) -> str:
        return message(self._session.ui_language, f"play.plain_{key}", **values)

    def say(self, key: str, **values: object) -> None:
        self.write(*self.text(key, **values).splitlines())

    def write(self, *lines: str) -> None:
        if self._awaits_typing:
            print()
        self._awaits_typing = False
        for line in lines:
            print(printable(line), flush=True)

    def news(self) -> None:
        """Tell what has happened, and show the table when a round begins."""
        while self._session.notes:
            self.write(self._session.notes.popleft())
        for line in self._narrator.news(self._session.log):
            self.write(*(["", line.text] if line.kind == "round" else [line.text]))
        view = self._session.view()
        if view.round != self._round_shown and view.phase != "setup":
            self._round_shown = view.round
            self.table(view)
        if view.played_out and view.round != self._round_reviewed:
            self._round_reviewed = view.round
            with suppress(WordJudgeError):  # Nobody asked for it, so its failure is no news.
                self.write(*review_text(self._session.review(), self._session.ui_language).splitlines())

    def table(self, view: TableView) -> None:
        squares = ", ".join(f"{pawn.name} {pawn.square}" for pawn in view.pawns)
        self.say("track", squares=squares, length=view.length)
        free = [card for card in view.cards if card.taken_by is None]
        own = [card for card in free if self._session.deck.card(card.id).deck == PHOTOGRAPHED]
        self.write(*(self._card(card) for card in free if card not in own))
        if own:
            numbers = ", ".join(str(card.number) for card in own)
            self.write(message(self._session.ui_language, "referee.own_cards", numbers=numbers))

    def _card(self, card: CardView) -> str:
        line = f"{card.number:>3}. {card.title}"
        if card.id != card.title and not self._session.game.settings.referee:
            line += f" ({card.id})"
        things = named_in(self._session.deck.card(card.id).things, self._session.ui_language)
        return f"{line}: {', '.join(things)}" if things else line

    def ask(self, view: TableView) -> None:
        parts = [view.prompt]
        if view.unsure is not None:
            parts.append(self.text("how_to_decide"))
        elif view.phase == "review":
            parts.append(self.text("how_to_close"))
        elif len(view.people_to_move) > 1:
            parts.append(self.text("how_to_race", name=view.pawns[view.people_to_move[-1]].people[0]))
        elif self._session.game.settings.solo and view.to_move:
            parts.append(self.text("how_to_give_up"))
        if (latest := view.latest_refusal) and latest.may_appeal and latest.id != self._appeal_offered:
            self._appeal_offered = latest.id
            parts.append(self.text("how_to_appeal", word=latest.word))
        if view.time_left is not None and view.clock_running:
            parts.append(self.text("time_left", seconds=math.ceil(view.time_left)))
        self.write(" ".join(parts))

    def ask_for_square(self, claim_id: int) -> None:
        view = self._session.view()
        card = self._session.deck.card(view.claim(claim_id).card)
        self.write(f"{view.prompt} {self.text('how_to_point')}")
        self._offer_picture("grid", lambda: spots.with_grid(card.image(_GRID_SIDE), named=True))

    def close_up(self, claim_id: int) -> None:
        claim = self._session.view().claim(claim_id)
        if claim.appeal and (point := claim.appeal.point):
            side = claim.appeal.side
            self._offer_picture(
                "close_up", lambda: spots.close_up(self._session.deck.card(claim.card), point, side)
            )

    def _offer_picture(self, name: str, draw: Callable[[], "Image"]) -> None:
        """Write it to a file, and name that. The game can go on without it."""
        file = cache_dir() / f"{name.replace('_', '-')}.png"
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            with own_errors():
                draw().save(file)
        except OSError as error:
            self.say("no_picture", cause=error.strerror)
        except WordJudgeError as error:
            self.write(error.text(self._session.ui_language))
        else:
            self.say(name, file=file)

    def invite_typing(self, name: str = "") -> None:
        if self.interactive:
            print(printable(f"{name}> "), end="", flush=True)
            self._awaits_typing = True

    def read(self, timeout: float | None) -> str | None:
        """The next line, or None if none came in time. Raises `EOFError`."""
        line = self._keyboard.read(timeout)
        if line is not None:
            self._awaits_typing = False
        return line

    def answer(self) -> str:
        """Wait for a line, however long it takes."""
        self.invite_typing()
        return (self.read(None) or "").strip()
