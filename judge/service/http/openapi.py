"""What FastAPI cannot tell from the routes, and what generators of clients need said otherwise."""

import json
from collections.abc import Iterable, Iterator
from http import HTTPStatus
from typing import Any, get_args

from fastapi import APIRouter
from fastapi.routing import APIRoute

from judge.protocol import Outcome
from judge.service.http.access import OPEN_ROUTES, Access
from judge.service.http.docstrings import classes_in, field_docstring
from judge.service.http.known_values import ERROR_CODES, KNOWN_VALUES, known_values
from judge.service.http.problems import MEDIA_TYPE
from judge.service.routes.schemas import ProblemDetails

Schema = dict[str, Any]

_INTRODUCTION = """\
Send the API key, or a game's or quiz's token, as `Authorization: Bearer …`. Each route says who may call it.

An unknown field in a request is an error, so that a misspelt option cannot pass unseen. Answers may gain
fields, and a text with *known values* may gain others. An error is `application/problem+json`: branch on the
`code` of its `ProblemDetails`.

A language may be sent as a tag, such as `en-GB` or `sk_SK`; answers have its plain code.

A JSON body may have 1 MB. A card's image has an `ETag`, and `If-None-Match` gets 304 while it is unchanged.
"""
_TAGS = {
    "judge": "Verdicts on words, and words that would count.",
    "games": """\
The service holds the rules, the clock and the computer's moves; a front end sends moves and draws the state.

A token is good for one game, and opens no route outside it, so a player's page uses the `hint` move and the
game's card images. The key that made a game hosts it, with no seat. Any other token or key gets
`unknown_game`, whether the game exists or not; only that error means that the game or the seat is gone.

A game goes on whatever becomes of an uploaded deck. With its deck's folder or all its pictures gone, requests
get `deck_changed`. Every clock stands still meanwhile, and while no replica is alive for more than 3 seconds,
and for 5 seconds afterwards.""",
    "solo": "The daily challenge, and statistics of the games played.",
    "decks": "Decks, their cards, and the words that correct what the judge sees.",
    "pictures": "The caller's library, in which each picture is kept once, whatever uses it.",
    "photos": """\
Cards from photographs of a real table. A game with the option `referee` waits in the phase `setup` before
each round, for the host's moves `lay` and `roll`; its first player begins.""",
    "rulings": "What people decided about words. A ruling decides later verdicts for its own key only.",
    "quizzes": "The teacher's side of a quiz: opening it, watching the class, marking and closing.",
    "papers": """\
The pupil's side of a quiz. The join token, from the link `/#quiz=ID.TOKEN`, begins papers in one quiz.
A paper's token writes on that paper alone, and is shown no verdict unless the teacher opens the closed quiz
for practice.""",
    "classes": "Classes, pupils and their results over the year.",
    "units": "Units of words for naming quizzes, and the built-in pictures that they may use.",
    "operations": "Keys, locking a browser, and watching over the service.",
}
_SCHEMES = {
    "bearer": {"type": "http", "scheme": "bearer", "description": "The API key, or a token."},
    "header": {"type": "apiKey", "in": "header", "name": "X-API-Key", "description": "The API key."},
}
_CREDENTIAL: list[Schema] = [{name: []} for name in _SCHEMES]
_THIS_COMPUTER = "Unless the operator has set keys, a caller on the service's own computer needs none."
# For each kind of access: who may call, and the `security` that says so to programs.
_CALLERS: dict[Access, tuple[str, list[Schema]]] = {
    Access.KEY: ("the holder of an API key.", _CREDENTIAL),
    Access.LOCAL: (f"the holder of an API key. {_THIS_COMPUTER}", [*_CREDENTIAL, {}]),
    Access.LOCAL_OR_TOKEN: (
        f"the holder of one of the game's tokens, or of the API key that made it. {_THIS_COMPUTER}",
        [*_CREDENTIAL, {}],
    ),
    Access.TOKEN: ("the holder of that token. An API key does not do.", [{"bearer": []}, {}]),
    Access.ANYBODY: ("anybody.", []),
}
_PROBLEM = {
    "description": "An error; `code` says which. A 429 or 503 comes with `Retry-After`.",
    "content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/ProblemDetails"}}},
}


def complete(document: Schema, routers: Iterable[APIRouter]) -> Schema:
    document["info"]["description"] = _INTRODUCTION
    document["tags"] = [{"name": name, "description": text} for name, text in _TAGS.items()]
    document["components"]["securitySchemes"] = _SCHEMES
    schemas = document["components"]["schemas"]
    for unused in ("HTTPValidationError", "ValidationError"):
        schemas.pop(unused, None)

    routes = [route for router in routers for route in router.routes if isinstance(route, APIRoute)]
    taken = classes_in(route.body_field.field_info.annotation for route in routes if route.body_field)
    # What a request takes stays a closed list in answers too, so that it can be sent back as it came.
    requests = [document["paths"], *(schemas[owner.__name__] for owner in taken)]
    closed = [set(get_args(Outcome)), *(set(each["enum"]) for each in _enums(requests))]

    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            _complete_operation(operation, OPEN_ROUTES.get((method.upper(), path), Access.KEY))
    for owner in taken:
        _complete_request(schemas[owner.__name__], owner)
    for owner in classes_in(route.response_model for route in routes):
        _complete_answer(schemas[owner.__name__], owner, closed)

    for schema in _within(document):
        _suit_generators(schema)
    return document


def _suit_generators(schema: Schema) -> None:
    # Most generators know a file as a binary string. TypeScript's makes that a string, which takes no Blob.
    if schema.get("contentMediaType") == "application/octet-stream":
        schema.pop("type", None)
        schema["anyOf"] = [{"type": "string", "format": "binary"}, {}]
    # openapi-fetch gives a tuple in an answer as a list, which then fits neither its type nor a request.
    if members := schema.pop("prefixItems", None):
        kinds = _distinct(members)
        schema["items"] = {"anyOf": kinds} if kinds[1:] else kinds[0]
    # Most languages have no enumeration of numbers and texts together.
    if "enum" in schema and "type" not in schema:
        values = schema.pop("enum")
        schema["anyOf"] = [
            {"type": name, "enum": [value for value in values if isinstance(value, kind)]}
            for name, kind in (("integer", int), ("string", str))
        ]


def _complete_operation(operation: Schema, access: Access) -> None:
    who, operation["security"] = _CALLERS[access]
    operation["summary"] = operation["summary"].capitalize()
    if "description" in operation:
        operation["description"] += f"\n\n**Who may call it:** {who}"
    for parameter in operation.get("parameters", ()):
        parameter["schema"].pop("title", None)
        parameter["schema"].pop("description", None)
        if values := KNOWN_VALUES.get(parameter["name"]):
            _leave_open(parameter["schema"], values)
            _add_sentence(parameter, _known(values))
    responses = operation["responses"]
    responses.pop("422", None)
    for status, response in responses.items():
        response["description"] = HTTPStatus(int(status)).phrase
        for content in response.get("content", {}).values():
            # It belongs to OpenAPI 3.2, and the route's description says more.
            content.pop("itemSchema", None)
    responses |= {"4XX": _PROBLEM, "5XX": _PROBLEM}


def _complete_request(schema: Schema, owner: type) -> None:
    for name, field in schema["properties"].items():
        _describe(field, owner, name)
        if not _enums(field) and (values := known_values(owner, name)):
            _leave_open(field, values)
            _add_sentence(field, _known(values))
        # Generators take a field with a `default` for one that is always there, and so demand it.
        default = field.pop("default", None)
        if default not in (None, "", []):
            _add_sentence(field, f"Default: `{json.dumps(default)}`.")


def _complete_answer(schema: Schema, owner: type, closed: list[set[Any]]) -> None:
    schema["required"] = list(schema["properties"])
    for name, field in schema["properties"].items():
        _describe(field, owner, name)
        field.pop("default", None)
        values = [value for each in _enums(field) for value in each["enum"]] or known_values(owner, name)
        if set(values) in closed:
            if not _enums(field):
                _texts_in(field)["enum"] = values
        elif values:
            for each in _enums(field):
                del each["enum"]
            _leave_open(field, values)
            _add_sentence(field, _by_status() if owner is ProblemDetails else _known(values))


def _describe(field: Schema, owner: type, name: str) -> None:
    field.pop("title", None)
    if text := field_docstring(owner, name):
        field["description"] = text


def _enums(part: object) -> list[Schema]:
    return [each for each in _within(part) if "enum" in each]


def _texts_in(field: Schema) -> Schema:
    return next(each for each in _within(field) if each.get("type") == "string")


def _leave_open(field: Schema, values: Iterable[str]) -> None:
    """One of these values or any other text. A bare `enum` would make a strict client fail on a new one."""
    known = {"type": "string", "enum": list(values)}
    field = field.get("items", field)
    others = field.get("anyOf") or [{"type": field.pop("type")}]
    field["anyOf"] = [known, *_distinct(others)]


def _distinct(schemas: list[Schema]) -> list[Schema]:
    return [each for at, each in enumerate(schemas) if each not in schemas[:at]]


def _known(values: Iterable[str]) -> str:
    return f"Known values: {_listed(values)}."


def _by_status() -> str:
    lines = (f"- {status}: {_listed(codes.split())}" for status, codes in ERROR_CODES.items())
    return "\n".join(["Known values, by status:\n", *lines])


def _listed(values: Iterable[str]) -> str:
    return ", ".join(f"`{value}`" for value in values)


def _add_sentence(described: Schema, sentence: str) -> None:
    """It is no description by itself, so what lacks one stays without."""
    if text := described.get("description"):
        described["description"] = text + ("\n\n" if "\n\n" in text else " ") + sentence


def _within(part: object) -> Iterator[Schema]:
    """Every object in a part of the document, that part included."""
    if isinstance(part, dict):
        yield part
        part = list(part.values())
    if isinstance(part, list):
        for each in part:
            yield from _within(each)
