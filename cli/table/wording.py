"""The table's messages in one language."""

from dataclasses import dataclass

from judge.messages import message


@dataclass(frozen=True)
class Wording:
    language: str

    def __call__(self, key: str, /, **values: object) -> str:
        return message(self.language, f"table.{key}", **values)

    def shared(self, key: str, /, **values: object) -> str:
        """A message that the plain game has too."""
        return message(self.language, f"play.{key}", **values)
