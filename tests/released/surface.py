"""The public surface as data: each call, command and route, with a JSON schema of what it takes and gives."""

import dataclasses
import inspect
import json
import typing
from pathlib import Path

import typer.main

import cards
import judge
from cli.app import build_app
from judge.service import client
from judge.service.app import create_app
from judge.service.settings import Settings
from judge.store import open_database

RECORDED = Path(__file__).with_name("surface.json")
# Annotations may name these without importing them.
_ANNOTATED = {"Card": cards.Card, "Deck": cards.Deck, "WordJudgeError": judge.WordJudgeError}
_PROSE = {"description", "title", "examples", "example", "discriminator"}


def recorded():
    return json.loads(RECORDED.read_text("utf-8"))


def current(folder):
    """`calls` holds the surface, and `types` what its schemas refer to. The names of types are no promise."""
    database = open_database(f"sqlite:///{folder}/surface.sqlite3")
    openapi = create_app(Settings(), database, judge.LocalJudge()).openapi()
    database.close()
    types = {name: _without_prose(schema) for name, schema in openapi["components"]["schemas"].items()}
    calls = dict(_routes(openapi))
    calls |= _commands(typer.main.get_command(build_app("")), "wordjudge")
    for module in (judge, client):
        for name in module.__all__:
            calls[f"{module.__name__}.{name}"] = _public_name(getattr(module, name), types)
    return {"calls": calls, "types": types}


def _routes(openapi):
    for path, methods in openapi["paths"].items():
        for method, operation in methods.items():
            given = {f"{p['in']} {p['name']}": p for p in operation.get("parameters", [])}
            properties = {name: parameter["schema"] for name, parameter in given.items()}
            required = [name for name, parameter in given.items() if parameter.get("required")]
            if body := operation.get("requestBody"):
                properties["body"] = _by_media_type(body)
                required += ["body"] * body.get("required", False)
            answers = {code: _by_media_type(r) for code, r in operation["responses"].items() if code < "400"}
            call = {
                "takes": {"properties": properties, "required": required},
                "gives": {"properties": answers},
            }
            yield f"{method.upper()} {path}", _without_prose(call)


def _by_media_type(message):
    return {"properties": {kind: body.get("schema", {}) for kind, body in message.get("content", {}).items()}}


def _without_prose(schema, names=False):
    if isinstance(schema, list):
        return [_without_prose(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    kept = {key: value for key, value in schema.items() if names or key not in _PROSE}
    return {key: _without_prose(value, key == "properties" and not names) for key, value in kept.items()}


def _commands(command, path):
    names = {}
    for position, argument in enumerate(p for p in command.params if p.param_type_name == "argument"):
        names[f"argument {position + 1}"] = argument
    for option in (p for p in command.params if p.param_type_name == "option"):
        names |= dict.fromkeys((*option.opts, *option.secondary_opts), option)
    properties = {name: {"flag": getattr(p, "is_flag", False)} for name, p in names.items()}
    required = [name for name, parameter in names.items() if parameter.required]
    found = {path: {"takes": {"properties": properties, "required": required}}}
    for name, subcommand in getattr(command, "commands", {}).items():
        found |= _commands(subcommand, f"{path} {name}")
    return found


def _public_name(thing, types):
    if not inspect.isclass(thing):
        return _function(thing, types)
    if getattr(thing, "_is_protocol", False):
        # Whoever implements it relies on no method being added.
        return {"takes": {"required": list(_members(thing))}, "gives": _returned(thing, types)}
    return {"takes": _function(thing.__init__, types)["takes"], "gives": _returned(thing, types)}


def _function(function, types):
    properties = {}
    required = []
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for position, parameter in enumerate(parameters):
        if parameter.kind is parameter.VAR_KEYWORD:
            for options in typing.get_args(_hint(parameter.annotation, function)):
                properties |= {name: {} for name in getattr(options, "__annotations__", ())}
            continue
        name = "*" if parameter.kind is parameter.VAR_POSITIONAL else parameter.name
        properties[name] = {} if parameter.kind is parameter.KEYWORD_ONLY else {"position": position}
        if isinstance(parameter.default, str | int | float | tuple | None):
            properties[name]["default"] = repr(parameter.default)
        elif parameter.default is parameter.empty and name != "*":
            required.append(name)
    result = _hint(inspect.signature(function).return_annotation, function)
    return {"takes": {"properties": properties, "required": required}, "gives": _returned(result, types)}


def _hint(annotation, owner):
    if not isinstance(annotation, str):
        return annotation
    try:
        return eval(annotation, _ANNOTATED | vars(inspect.getmodule(owner)))
    except NameError:  # A private type, imported for type checkers only.
        return None


def _returned(kind, types):
    """What a caller can reach from a value of this type."""
    if inner := [found for part in typing.get_args(kind) if (found := _returned(part, types))]:
        return inner[0] if len(inner) == 1 else {"anyOf": inner}
    module = getattr(kind, "__module__", "")
    if not inspect.isclass(kind) or not module.startswith(("judge.", "cards.")) or ".scoring." in module:
        return {}
    name = f"{module}.{kind.__name__}"
    if name not in types:
        types[name] = {"properties": {}}
        for field in dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ():
            if not field.name.startswith("_"):
                types[name]["properties"][field.name] = _returned(_hint(field.type, kind), types)
        for member_name, member in _members(kind).items():
            called = inspect.isroutine(member) and hasattr(member, "__name__")
            types[name]["properties"].setdefault(member_name, _function(member, types) if called else {})
    return {"$ref": name}


def _members(kind):
    inherited = dir(Exception)
    return {name: m for name, m in inspect.getmembers(kind) if name[0] != "_" and name not in inherited}
