"""The API's schema as one page to read. It has no script, since the household's key lives in this origin."""

import json
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader
from markdown_it import MarkdownIt
from markupsafe import Markup

from judge.service.routes.schemas import ANY_TEXT
from judge.service.web.pages import HEADERS

router = APIRouter(include_in_schema=False)

_BOUNDS = {
    "minimum": "at least {}",
    "exclusiveMinimum": "above {}",
    "maximum": "at most {}",
    "exclusiveMaximum": "below {}",
    "minLength": "length at least {}",
    "maxLength": "length at most {}",
    "minItems": "at least {} in the list",
    "maxItems": "at most {} in the list",
}


@router.api_route("/docs", methods=["GET", "HEAD"])
async def read_reference(request: Request) -> HTMLResponse:
    state = request.app.state
    if not hasattr(state, "reference"):
        state.reference = reference_page(request.app.openapi())
    return HTMLResponse(state.reference, headers=HEADERS)


def reference_page(document: dict[str, Any]) -> str:
    markdown = MarkdownIt("commonmark", {"html": False})
    environment = Environment(
        loader=PackageLoader("judge.service.web", "."), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "markdown": lambda text: Markup(markdown.render(text)),
        "json": lambda value: json.dumps(value, ensure_ascii=False),
        "type": _type,
        "bounds": _bounds,
        "name": _name,
    }
    routes: dict[str, list[dict[str, Any]]] = {tag["name"]: [] for tag in document["tags"]}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            routes[operation["tags"][0]].append(operation | {"method": method, "path": path})
    template = environment.get_template("reference.html")
    return template.render(document, routes=routes, schemas=document["components"]["schemas"])


def _name(schema: dict[str, Any]) -> str:
    """Of the type that it refers to; empty if it stands in place."""
    return str(schema.get("$ref", "")).rpartition("/")[2]


def _type(schema: dict[str, Any]) -> Markup:
    """Much as TypeScript would write it, with links to the named types."""
    match schema:
        case {"$ref": _}:
            return Markup('<a href="#{0}">{0}</a>').format(_name(schema))
        case {"contentMediaType": _}:
            return Markup("file")
        case {"anyOf": kinds} | {"oneOf": kinds}:
            # Beside any text, a list has only the known values, which the description gives.
            is_open = any(kind.get("type") == "string" and "enum" not in kind for kind in kinds)
            shown = (_type(kind) for kind in kinds if not (is_open and "enum" in kind))
            return Markup(" | ").join(dict.fromkeys(shown))
        case {"enum": values}:
            return Markup(" | ").join(map(json.dumps, values))
        case {"const": value}:
            return Markup.escape(json.dumps(value))
        case {"items": kind}:
            return Markup("({})[]" if " | " in _type(kind) else "{}[]").format(_type(kind))
        case {"additionalProperties": dict(kind)}:
            return Markup("{{[key]: {}}}").format(_type(kind))
        case {"format": "date"}:
            return Markup("string (YYYY-MM-DD)")
    return Markup.escape(schema["type"])


def _bounds(schema: dict[str, Any]) -> list[str]:
    kinds = [schema, *schema.get("anyOf", ())]
    bounds = [
        wording.format(f"{kind[key]:,}".removesuffix(".0"))
        for kind in kinds
        for key, wording in _BOUNDS.items()
        if key in kind
    ]
    patterns = (kind.get("pattern") for kind in kinds)
    return bounds + [f"matching {pattern}" for pattern in patterns if pattern not in (None, ANY_TEXT)]
