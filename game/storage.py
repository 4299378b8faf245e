"""Settings and events as plain data, checked against their type annotations when read back."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from game import events
from game.errors import SavedGameError, SettingsError
from game.settings import Settings

FORMAT = 1

_EVENT_TYPES = {kind.__name__.lower(): kind for kind in events.Event.__subclasses__()}
_field_types = cache(get_type_hints)


def settings_to_dict(settings: Settings) -> dict[str, Any]:
    return _plain(asdict(settings))


def event_to_dict(event: events.Event) -> dict[str, Any]:
    return _plain({"type": type(event).__name__.lower(), **asdict(event)})


def event_from_dict(data: Mapping[str, Any]) -> events.Event:
    """Raises `SavedGameError`."""
    kind = _EVENT_TYPES.get(str(data.get("type"))) if isinstance(data, Mapping) else None
    if kind is None:
        raise SavedGameError("The saved game holds an unknown kind of move; try a newer wordjudge.")
    event: events.Event = _read_record(kind, data)
    return event


def read_game(data: Mapping[str, Any]) -> tuple[Settings, list[events.Event]]:
    if not isinstance(data, Mapping) or type(data.get("format")) is not int:
        raise SavedGameError("This is not a saved game.")
    if data["format"] > FORMAT:
        raise SavedGameError("This game was saved by a newer wordjudge; upgrade to open it.")
    if not isinstance(data.get("events"), list):
        raise SavedGameError("The saved game is damaged: its moves are missing.")
    return _read_record(Settings, data.get("settings")), [event_from_dict(item) for item in data["events"]]


def _plain(values: dict[str, Any]) -> dict[str, Any]:
    """Tuples become lists, so that the data equals what comes back from storage."""
    return dict(json.loads(json.dumps(values)))


def _read_record(kind: Any, data: Any) -> Any:
    try:
        return _read(kind, data)
    except (TypeError, ValueError, OverflowError, SettingsError):
        raise SavedGameError(f"The saved game is damaged: cannot read its {kind.__name__} record.") from None


def _read(kind: Any, value: Any) -> Any:
    """Unknown fields are ignored and missing ones take their defaults, so that fields can be added."""
    origin, arguments = get_origin(kind), get_args(kind)
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, Mapping):
        hints = _field_types(kind)
        return kind(**{name: _read(hint, value[name]) for name, hint in hints.items() if name in value})
    if origin is tuple and isinstance(value, list):
        kinds = arguments[:1] * len(value) if arguments[-1] is Ellipsis else arguments
        return tuple(_read(*pair) for pair in zip(kinds, value, strict=True))
    if origin in (Union, UnionType):  # Only `X | None` occurs.
        return None if value is None else _read(arguments[0], value)
    if origin is Literal and value in arguments:
        return arguments[arguments.index(value)]
    if kind is float and type(value) in (int, float) and math.isfinite(value):
        return value
    if kind in (str, int, bool) and type(value) is kind:
        return value
    raise TypeError(kind)
