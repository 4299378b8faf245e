"""Finding the classes that routes take and give, and the docstring below each of their fields.

Pydantic can read such docstrings too, but does so on import, and only for a class that asks for it.
These are read when the schema is first wanted, so the records stay plain dataclasses.
"""

import ast
import inspect
import sys
from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from functools import cache
from itertools import pairwise
from typing import Any, get_args, get_type_hints

from pydantic import BaseModel


def classes_in(annotations: Iterable[Any]) -> set[type]:
    """The models and dataclasses in these types, and in the types of their fields."""
    found: set[type] = set()
    for each in annotations:
        if isinstance(each, type) and issubclass(each, BaseModel):
            found |= {each, *classes_in(field.annotation for field in each.model_fields.values())}
        elif isinstance(each, type) and is_dataclass(each):
            hints = get_type_hints(each)
            found |= {each, *classes_in(hints[field.name] for field in fields(each))}
        else:
            found |= classes_in(get_args(each))
    return found


def field_docstring(owner: type, name: str) -> str:
    """The class's own, or the one that it inherits; empty if there is none."""
    declaring = (base for base in owner.__mro__ if name in inspect.get_annotations(base))
    texts = (_docstrings(base.__module__).get((base.__name__, name)) for base in declaring)
    return next(filter(None, texts), "")


@cache
def _docstrings(module: str) -> dict[tuple[str, str], str]:
    found = {}
    for owner in ast.parse(inspect.getsource(sys.modules[module])).body:
        if isinstance(owner, ast.ClassDef):
            for pair in pairwise(owner.body):
                match pair:
                    case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(ast.Constant(str(text))):
                        found[owner.name, name] = inspect.cleandoc(text)
    return found
