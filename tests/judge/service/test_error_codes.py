"""The schema lists every error code in the source, and none that is gone."""

import ast
from pathlib import Path
from typing import get_args

from game.errors import Obstacle
from judge.service.http.known_values import ERROR_CODES

ROOT = Path(__file__).parents[3]
# No route gives these.
IN_PROCESS = {
    "ambiguous_card", "taken_over", "bad_database_url", "database_damaged", "database_too_new", "error",
}  # fmt: skip
# Calls that take a code: the place of that argument, and what goes before it.
MAKERS = {
    "Problem": (1, ""),
    "own_errors": (0, ""),
    "refused": (0, ""),
    "forbidden": (0, ""),
    "refusal": (0, ""),
    "unknown": (0, "unknown_"),
}


def texts(node):
    match node:
        case ast.Constant(value=str(text)) if text:
            return [text]
        case ast.IfExp():
            return texts(node.body) + texts(node.orelse)
        case ast.Dict():
            return [text for value in node.values for text in texts(value)]
    return []


def codes_in(node):
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            if name in MAKERS and len(node.args) > MAKERS[name][0]:
                place, prefix = MAKERS[name]
                yield from (prefix + text for text in texts(node.args[place]))
            if name.endswith("Error") or name in ("Format", "own_errors"):
                named = [each.value for each in node.keywords if each.arg in ("code", "damaged", "too_new")]
                yield from (text for value in named for text in texts(value))
        case ast.FunctionDef(name="invalid_request"):
            assigned = [each.value for each in ast.walk(node) if isinstance(each, ast.Assign)]
            yield from (text for value in assigned for text in texts(value))
        case ast.ClassDef(name=name) if name.endswith("Error"):
            assigned = [each for each in node.body if isinstance(each, ast.Assign)]
            yield from (
                text for each in assigned if each.targets[0].id == "code" for text in texts(each.value)
            )
        case ast.Assign(targets=[ast.Name(id="_ERROR_CODES" | "_FRAMEWORK_CODES")]):
            yield from texts(node.value)


def source_codes():
    paths = [path for package in ("judge", "game") for path in (ROOT / package).rglob("*.py")]
    trees = [ast.parse(path.read_text("utf-8")) for path in paths]
    found = {code for tree in trees for node in ast.walk(tree) for code in codes_in(node)}
    return found | set(get_args(Obstacle))


def documented_codes():
    return IN_PROCESS.union(*(codes.split() for codes in ERROR_CODES.values()))


def test_every_code_is_documented():
    assert {"too_many_claims", "game_too_long", "card_held", "unknown_quiz", "busy"} <= source_codes()
    assert sorted(source_codes() - documented_codes()) == []


def test_every_documented_code_exists():
    assert sorted(documented_codes() - source_codes()) == []
