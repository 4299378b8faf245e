"""A class and its list of pupils, and telling who is behind a name.

No two pupils of a class have the same name, so papers and results are filed under it. A pupil's `id`
and `code` stay when the name changes.
"""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import ClassVar

from judge.language.text import fold
from judge.messages import Message
from judge.quiz.forms import CODE_SIGNS, quiz_format
from judge.quiz.pupil_names import pupil_key, pupil_name
from judge.quiz.sheets.answers import AnswerSet
from judge.store import class_owner

_CODE_LENGTH = 6


def new_id() -> str:
    return secrets.token_hex(6)


def new_code() -> str:
    return "".join(secrets.choice(CODE_SIGNS) for _ in range(_CODE_LENGTH))


def plain_code(typed: str) -> str:
    return re.sub(r"[\s-]", "", typed).upper()


def class_key(name: str | None) -> str:
    """What a class's rows are filed under; empty for pupils of no class."""
    return class_owner(name).removeprefix("class:") if name else ""


@dataclass(frozen=True)
class Pupil:
    name: str
    id: str = field(default_factory=new_id)
    code: str = field(default_factory=new_code)


@dataclass(frozen=True)
class SchoolClass:
    """Until the teacher has `listed` its pupils, a class has those of whom a result is kept."""

    FORMAT: ClassVar = quiz_format("class")

    name: str
    id: str = field(default_factory=new_id)
    pupils: tuple[Pupil, ...] = ()
    listed: bool = False

    def named(self, name: str) -> Pupil | None:
        key = pupil_key(name)
        return next((pupil for pupil in self.pupils if pupil.name.casefold() == key), None)

    def with_code(self, code: str) -> Pupil | None:
        typed = plain_code(code).encode(errors="replace")
        return next((each for each in self.pupils if secrets.compare_digest(each.code.encode(), typed)), None)

    def alike(self, name: str) -> list[Pupil]:
        """Everybody who might give this name: without diacritics, in another order, shorter or longer."""
        typed = _parts(name)
        return [
            pupil
            for pupil in self.pupils
            if _within(typed, _parts(pupil.name)) or _within(_parts(pupil.name), typed)
        ]

    def match(self, name: str) -> Pupil | None:
        """The pupil behind a name, if it can be nobody else. Only a full list rules out a new Ema."""
        alike = self.alike(name)
        if len(alike) != 1:
            return None
        typed, listed = _parts(name), _parts(alike[0].name)
        return (
            alike[0] if sorted(typed) == sorted(listed) or (self.listed and _within(typed, listed)) else None
        )

    def with_pupils(self, names: Iterable[str]) -> SchoolClass:
        held = {pupil.name.casefold(): pupil for pupil in self.pupils}
        for name in names:
            held.setdefault(pupil_key(name), Pupil(pupil_name(name)))
        return self.holding(held.values())

    def without(self, name: str) -> SchoolClass:
        return self.holding(pupil for pupil in self.pupils if pupil.name.casefold() != pupil_key(name))

    def holding(self, pupils: Iterable[Pupil]) -> SchoolClass:
        return replace(self, pupils=tuple(sorted(pupils, key=lambda pupil: fold(pupil.name.casefold()))))

    def doubts_about(self, name: str) -> list[Message]:
        """What to tell the teacher if this name is about to become a new pupil."""
        if alike := ", ".join(each.name for each in self.alike(name)):
            return [Message("quiz.note_who", written=name[:100], pupils=alike)]
        return [Message("quiz.note_new_pupil", written=name[:100])] if self.listed else []

    def identify(self, answers: AnswerSet) -> AnswerSet:
        """The answers under the list's names, with a note on each name that is changed or in doubt."""
        written = {a.pupil.casefold(): a.pupil for a in answers.answers if a.word and a.pupil}
        exact = {pupil.name.casefold() for pupil in self.pupils}
        matches = {key: self.match(name) for key, name in written.items() if key not in exact}
        names: dict[str, str] = {}
        notes = []
        for key, pupil in matches.items():
            if pupil and pupil.name.casefold() not in written and list(matches.values()).count(pupil) == 1:
                names[key] = pupil.name
                if " ".join(key.split()) != pupil.name.casefold():
                    notes.append(Message("quiz.note_matched", written=written[key], pupil=pupil.name))
            else:
                notes += self.doubts_about(written[key])
        rows = [replace(row, pupil=names.get(row.pupil.casefold(), row.pupil)) for row in answers.answers]
        return replace(answers, answers=rows, notes=[*answers.notes, *notes])


def _parts(name: str) -> list[str]:
    return re.findall(r"\w+", fold(name[:200].casefold())) or [name]


def _within(short: list[str], long: list[str]) -> bool:
    """Whether each part of one name is a part of the other, or its initial. Initials alone name nobody."""
    rest = list(long)
    for part in sorted(short, key=len, reverse=True):
        initial_of = (each for each in rest if len(part) == 1 and part.isalpha() and each.startswith(part))
        found = part if part in rest else next(initial_of, None)
        if found is None:
            return False
        rest.remove(found)
    return any(part in long for part in short)
