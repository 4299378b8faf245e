"""A class and its list of pupils, and telling who is behind a name.

A pupil is known by an `id`, under which papers and results are filed. A name is a label, and is stored here
alone. Namesakes each have a tag, as in `Ján Novák (4.A)`, so that no two labels of a class read the same.
"""

from __future__ import annotations

import re
import secrets
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import ClassVar

from judge.language.text import fold
from judge.quiz.forms import CODE_SIGNS, quiz_format
from judge.quiz.pupil_names import bare_name, in_spoken_order, pupil_key, pupil_name, tagged
from judge.store import class_owner

_CODE_LENGTH = 6
_NAMELESS = "…"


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
    """`aliases` are the names typed for their papers, by the key that such a paper holds.

    One who is `waiting` is on no list, and stands for work of which the teacher must say whose it is.
    """

    name: str
    id: str = field(default_factory=new_id)
    code: str = field(default_factory=new_code)
    aliases: Mapping[str, str] = field(default_factory=dict)
    waiting: bool = False

    @classmethod
    def stand_in(cls, name: str) -> Pupil:
        """For work that was done under this name, and waits for the teacher."""
        return cls(tagged(name, "?"), code="", waiting=True)

    @property
    def key(self) -> str:
        """The same for namesakes."""
        return _key(self.name)

    @property
    def tag(self) -> str:
        return self.name.removeprefix(bare_name(self.name))[2:-1]

    def might_give(self, name: str) -> bool:
        """Without diacritics, in another order, shorter or longer."""
        typed = _parts(bare_name(name))
        own = _parts(bare_name(self.name))
        return _within(typed, own) or _within(own, typed)

    def is_named_in(self, text: str) -> bool:
        """By any part of their name, or by their code."""
        own = {part for part in _parts(bare_name(self.name)) if len(part) > 1}
        return not own.isdisjoint(_parts(text)) or plain_code(text) == self.code

    def with_alias(self, typed: str) -> tuple[Pupil, str]:
        """The pupil who has typed this name, and its key."""
        key = next((key for key, alias in self.aliases.items() if alias == typed), None) or new_id()
        return replace(self, aliases={**self.aliases, key: typed}), key


@dataclass(frozen=True)
class SchoolClass:
    """Until the teacher has `listed` its pupils, a class has those of whom a paper or a result is kept."""

    FORMAT: ClassVar = quiz_format("class")

    name: str
    id: str = field(default_factory=new_id)
    pupils: tuple[Pupil, ...] = ()
    listed: bool = False
    waiting: tuple[Pupil, ...] = ()

    @property
    def everybody(self) -> dict[str, Pupil]:
        """By id, with those who are waiting."""
        return {pupil.id: pupil for pupil in (*self.pupils, *self.waiting)}

    def named(self, name: str) -> Pupil | None:
        """By the whole label. A list from an earlier release may hold it in both orders."""
        key = pupil_key(name)
        same = [pupil for pupil in self.everybody.values() if _label(pupil.name) == _label(key)]
        return min(same, key=lambda pupil: pupil.name.casefold() != key, default=None)

    def namesakes(self, name: str) -> list[Pupil]:
        key = _key(pupil_name(name))
        return [pupil for pupil in self.pupils if pupil.key == key]

    def called(self, name: str) -> list[Pupil]:
        """Whom a teacher means: the one with this label, or else all who have this name before their tag."""
        if pupil := self.named(name):
            return [pupil]
        return [pupil for pupil in self.pupils if pupil.key == _label(pupil_name(name))]

    def with_code(self, code: str) -> Pupil | None:
        typed = plain_code(code).encode(errors="replace")
        return next((each for each in self.pupils if secrets.compare_digest(each.code.encode(), typed)), None)

    def alike(self, name: str) -> list[Pupil]:
        return [pupil for pupil in self.pupils if pupil.might_give(name)]

    def match(self, name: str) -> Pupil | None:
        """The pupil behind a name, if it can be nobody else. Only a full list rules out a new Ema."""
        typed = _parts(name)
        alike = self.alike(name)
        by_tag = [pupil for pupil in alike if pupil.tag and sorted(_parts(pupil.name)) == sorted(typed)]
        if len(by_tag) == 1:
            return by_tag[0]
        if len(alike) != 1:
            return None
        listed = _parts(bare_name(alike[0].name))
        is_theirs = sorted(typed) == sorted(listed) or (self.listed and _within(typed, listed))
        return alike[0] if is_theirs else None

    def with_names(self, names: Iterable[str]) -> SchoolClass:
        """Those of a list that is given again stay as they are, also if they have got a tag since."""
        given: dict[str, list[str]] = {}
        for name in map(pupil_name, names):
            given.setdefault(_key(name), []).append(name)
        changed = []
        for key, same in given.items():
            held = {pupil.name.casefold(): pupil for pupil in self.pupils if pupil.key == key}
            fresh = [name for name in same if held.pop(name.casefold(), None) is None]
            # One name with a new tag adds a namesake.
            spare = list(held.values()) if len(same) > 1 or same[0] == bare_name(same[0]) else []
            changed += [replace(old, name=new) for old, new in zip(spare, fresh, strict=False) if not old.tag]
            changed += map(Pupil, fresh[len(spare) :])
        return self.with_pupils(*changed)

    def with_pupils(self, *pupils: Pupil) -> SchoolClass:
        """Each in place of the one with the same id, if any."""
        return self.holding((self.everybody | {pupil.id: pupil for pupil in pupils}).values())

    def without(self, ids: Collection[str]) -> SchoolClass:
        return self.holding(pupil for pupil in self.everybody.values() if pupil.id not in ids)

    def holding(self, everybody: Iterable[Pupil]) -> SchoolClass:
        ordered = sorted(_told_apart(list(everybody)), key=lambda pupil: fold(pupil.name.casefold()))
        pupils = tuple(pupil for pupil in ordered if not pupil.waiting)
        return replace(self, pupils=pupils, waiting=tuple(pupil for pupil in ordered if pupil.waiting))

    def joined_by(self, other: SchoolClass) -> SchoolClass:
        """Namesakes from the two stay two, each tagged with the class that they come from."""
        shared = {pupil.key for pupil in self.pupils} & {pupil.key for pupil in other.pupils}
        everybody = [
            replace(pupil, name=tagged(pupil.name, each.name))
            if pupil.key in shared and each.name and not (pupil.tag or pupil.waiting)
            else pupil
            for each in (self, other)
            for pupil in each.everybody.values()
        ]
        return replace(self.holding(everybody), listed=self.listed or other.listed)

    def doubtful(self, pupil: Pupil) -> list[Pupil]:
        """The waiting work that may be this pupil's."""
        return [each for each in self.waiting if each.id != pupil.id and _names(pupil, each.name)]

    def forgetting(self, gone: Pupil) -> SchoolClass:
        """Without the pupil, and without their name wherever it was typed and fits nobody else."""
        rest = self.without([gone.id])

        def cleared(pupil: Pupil) -> Pupil:
            if pupil.waiting:
                fits_another = any(_is_own(other, pupil.name) for other in rest.pupils)
                is_theirs = _names(gone, pupil.name) and not fits_another and not gone.waiting
                return replace(pupil, name=tagged(_NAMELESS, "?"), aliases={}) if is_theirs else pupil
            aliases = pupil.aliases.items()
            own = {key: alias for key, alias in aliases if _is_own(pupil, alias) or not _names(gone, alias)}
            return replace(pupil, aliases=own)

        return rest.holding(map(cleared, rest.everybody.values()))


def _label(name: str) -> str:
    return in_spoken_order(name).casefold()


def _key(name: str) -> str:
    return _label(bare_name(name))


def _names(pupil: Pupil, name: str) -> bool:
    return pupil.might_give(name) or bare_name(name) in pupil.aliases.values()


def _is_own(pupil: Pupil, alias: str) -> bool:
    return _within(_parts(bare_name(alias)), _parts(pupil.name))


def _told_apart(everybody: list[Pupil]) -> Iterable[Pupil]:
    """A number for each who would share a label, or has a namesake and no tag. The earlier keep theirs."""
    sharing = Counter(pupil.key for pupil in everybody if not pupil.waiting)
    reserved = {_label(pupil.name) for pupil in everybody}
    taken = set()
    for pupil in everybody:
        name = pupil.name
        if _label(name) in taken or (sharing[pupil.key] > 1 and not pupil.tag):
            tags = (f"?{number + 1}" if pupil.waiting else str(number) for number in count(1))
            labels = (tagged(pupil.name, tag) for tag in tags)
            name = next(label for label in labels if _label(label) not in reserved)
        taken.add(_label(name))
        reserved.add(_label(name))
        yield pupil if name == pupil.name else replace(pupil, name=name)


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
