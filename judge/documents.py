"""Records to plain data and back. A record is a dataclass; one that is stored names its `Format`.

Unknown fields are ignored and missing ones take their defaults, so a field with a default can be added
under the same version, and an older replica still reads the record.

>>> @dataclass
... class Score:
...     FORMAT: ClassVar = Format("score", version=2, upgrades={1: lambda old: {"points": old["sum"]}})
...     points: int
>>> write(Score(3))
{'format': 'wordjudge-score', 'version': 2, 'points': 3}
>>> read({"format": "wordjudge-score", "version": 1, "sum": 3}, Score)
Score(points=3)
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol, TypeVar, runtime_checkable

import msgspec

from judge.errors import BadInputError
from judge.messages import Message

Record = TypeVar("Record")
Data = dict[str, Any]


@dataclass(frozen=True)
class Format:
    """How a stored record says what it is, and the error codes of one that cannot be read.

    A named format is stamped `"format": "wordjudge-NAME", "version": N`, and a nameless one `"format": N`.
    `upgrades` holds, for each older version, the step from it to the next.
    """

    name: str | None = None
    version: int = 1
    upgrades: Mapping[int, Callable[[Data], Data]] = field(default_factory=dict)
    damaged: str = "bad_input"
    too_new: str = "bad_input"

    @property
    def stamp(self) -> Data:
        if self.name is None:
            return {"format": self.version}
        return {"format": f"wordjudge-{self.name}", "version": self.version}

    def current(self, data: object) -> Data:
        """The data of any released version, as this version would have written it."""
        if not isinstance(data, dict) or (self.name and data.get("format") != self.stamp["format"]):
            raise BadInputError(Message("errors.other_document"), code=self.damaged)
        version = data.get("version" if self.name else "format")
        if type(version) is not int or version < 1:
            raise BadInputError(Message("errors.other_document"), code=self.damaged)
        if version > self.version:
            raise BadInputError(Message("errors.newer_release"), code=self.too_new)
        for older in range(version, self.version):
            data = self.upgrades[older](data)
        return data


@runtime_checkable
class _Stored(Protocol):
    FORMAT: ClassVar[Format]


def write(record: object) -> Data:
    """What `json.dumps` takes, equal to what comes back from storage."""
    data: Data = json.loads(json.dumps(msgspec.to_builtins(record)))
    return record.FORMAT.stamp | data if isinstance(record, _Stored) else data


def read(data: object, kind: type[Record]) -> Record:
    """The record in parsed JSON. Raises `BadInputError` if it is damaged, or from a newer release."""
    stored = kind.FORMAT if isinstance(kind, _Stored) else None
    try:
        current = stored.current(data) if stored else data
        json.dumps(current, allow_nan=False)  # msgspec would take NaN for a number.
        return msgspec.convert(current, kind)
    except (ValueError, LookupError, TypeError, msgspec.ValidationError) as error:
        code = stored.damaged if stored else None
        raise BadInputError(Message("errors.damaged_document", fault=str(error)[:200]), code=code) from error
