"""Settings and events as plain data. Unknown fields are ignored, and missing ones take their defaults."""

import json
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

from game import events
from game.errors import SavedGameError, SettingsError

Record = TypeVar("Record")

_EVENT_TYPES = {kind.__name__.lower(): kind for kind in events.Event.__subclasses__()}


def write(record: object) -> dict[str, Any]:
    """Tuples become lists, so that the data equals what comes back from storage."""
    return dict(json.loads(json.dumps(msgspec.to_builtins(record))))


def read(data: object, kind: type[Record]) -> Record:
    """Raises `SavedGameError`."""
    try:
        json.dumps(data, allow_nan=False)  # msgspec would take NaN for a number.
        return msgspec.convert(data, kind)
    except (ValueError, msgspec.ValidationError, SettingsError):
        raise SavedGameError("damaged") from None


def write_event(event: events.Event) -> dict[str, Any]:
    return {"type": type(event).__name__.lower(), **write(event)}


def read_event(data: object) -> events.Event:
    """Raises `SavedGameError`."""
    kind = _EVENT_TYPES.get(str(data.get("type"))) if isinstance(data, Mapping) else None
    if kind is None:
        raise SavedGameError("unknown_move")
    return read(data, kind)
