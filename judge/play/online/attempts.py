"""The daily challenge's rule, in the terminal and online: one attempt for each player, day and language."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from judge.errors import BadInputError
from judge.language import get_language
from judge.messages import Message
from judge.play.daily import SQUARES
from judge.play.online.room import Room, checked_name
from judge.play.options import GameOptions
from judge.play.summary import Listed, name_key
from judge.store import tokens


@dataclass(frozen=True)
class Attempt:
    owner: str
    day: date
    language: str
    player: str

    @classmethod
    def of(cls, owner: str, day: date | None, language: str, player: str, today: date) -> Attempt:
        """By default today's."""
        if day and day > today:
            raise BadInputError(Message("solo.future_day", day=day), code="future_day")
        return cls(owner, day or today, get_language(language).code, checked_name(player))

    @property
    def game_id(self) -> str:
        """The same in every process, so that two at once cannot begin two games."""
        return tokens.hashed(ascii((self.owner, str(self.day), self.language, name_key(self.player))))[:20]

    def room(self, ui_language: str | None, token: str) -> Room:
        options = GameOptions(
            language=self.language,
            ui_language=ui_language,
            players=[self.player],
            solo=True,
            length=SQUARES,
            use_rulings=False,
        )
        return replace(Room.of(options, token), day=self.day)

    def among(self, matches: Sequence[Listed]) -> Listed | None:
        """Its match, if it was begun. Earlier releases could begin two; a finished one then counts."""
        wanted = (str(self.day), self.language)
        of_the_day = [match for match in matches if (match.summary.day, match.summary.language) == wanted]
        own = [match for match in of_the_day if match.summary.scores_of(self.player)]
        return max(own, key=lambda match: match.summary.finished, default=None)
