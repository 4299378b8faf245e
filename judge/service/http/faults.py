"""What is wrong with a request's fields, in our own words. Pydantic's are English, and show its insides."""

from collections.abc import Sequence
from functools import reduce
from itertools import islice
from typing import Any

from judge.messages import DEFAULT_LANGUAGE, Message, messages_of

_FIELDS_NAMED = 5
# What a field wants, by the first word of the fault's type.
_WANTED = {
    "string": "text",
    "int": "whole_number",
    "float": "number",
    "finite": "number",
    "bool": "truth",
    "list": "list",
    "tuple": "list",
    "dict": "object",
    "model": "object",
    "date": "date",
    "bytes": "base64",
}


def describe_faults(errors: Sequence[Any], body: object) -> Message:
    """From pydantic's errors, whose `loc` begins with the part of the request. No value is repeated."""
    by_field: dict[str, list[Any]] = {}
    for error in errors:
        by_field.setdefault(_field(error, body), []).append(error)
    faults = (_fault(field, own) for field, own in islice(by_field.items(), _FIELDS_NAMED))
    return _joined("service.faults", list(faults))


def _field(error: Any, body: object) -> str:
    """As in `cards.0`. Pydantic also names the members of unions, so only steps that the body has count."""
    source, *steps = error["loc"]
    if source == "body" and isinstance(body, dict | list):
        steps = _steps_in(body, steps, ends_outside=error["type"] == "missing")
    if error["type"].startswith("union_tag"):
        steps.append("type")
    return ".".join(str(step)[:60] for step in steps) or source


def _steps_in(value: Any, steps: list[Any], *, ends_outside: bool) -> list[Any]:
    if isinstance(value, dict) and steps[1:] and steps[0] == value.get("type"):
        steps = steps[1:]  # A move's type comes first, and may also be the name of one of its fields.
    found = []
    for step in steps[:-1] if ends_outside else steps:
        if step in (
            range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
        ):
            found.append(step)
            value = value[step]
    return [*found, *steps[-1:]] if ends_outside else found


def _fault(field: str, errors: list[Any]) -> Message:
    """A field that takes several kinds of value has an error for each. A limit says more than a kind."""
    for error in errors:
        if f"field_{error['type']}" in messages_of(DEFAULT_LANGUAGE, "service"):
            limits = {name: _plain(limit) for name, limit in error.get("ctx", {}).items()}
            return Message(f"service.field_{error['type']}", **limits, field=field)
    wanted = {str(each): each for each in map(_wanted, errors) if each}
    if not wanted:
        return Message("service.field_other", field=field)
    return Message("service.field_wanted", field=field, wanted=_joined("service.either", [*wanted.values()]))


def _wanted(error: Any) -> Message | None:
    context = error.get("ctx", {})
    if choices := context.get("expected") or context.get("expected_tags"):
        listed = choices.replace(" or ", ", ").replace("'", '"')
        return Message("service.wanted_choice" if "," in listed else "service.wanted_value", choices=listed)
    if "UploadFile" in error["msg"]:
        return Message("service.wanted_file")
    kind = _WANTED.get(error["type"].partition("_")[0])
    return Message(f"service.wanted_{kind}") if kind else None


def _plain(limit: object) -> object:
    return int(limit) if isinstance(limit, float) and limit.is_integer() else limit


def _joined(key: str, parts: list[Message]) -> Message:
    return reduce(lambda first, second: Message(key, first=first, second=second), parts)
