"""The table's messages in one language."""

from dataclasses import dataclass

from cli.output import printable
from judge.messages import message
from judge.play.pairs import about_people
from judge.play.view import PawnView


@dataclass(frozen=True)
class Wording:
    language: str

    def __call__(self, key: str, /, **values: object) -> str:
        return message(self.language, f"table.{key}", **values)

    def about(self, pawn: PawnView, key: str, /, **values: object) -> str:
        return about_people(pawn.people, self.language, f"table.{key}", name=printable(pawn.name), **values)
