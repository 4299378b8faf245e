"""Every error leaves as `application/problem+json` (RFC 9457), with a stable `code`."""

import json
import logging
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Match

from cards import CardsError
from judge.errors import (
    BadInputError,
    JudgeUnavailableError,
    StoreError,
    WordJudgeError,
    translated,
)

MEDIA_TYPE = "application/problem+json"
log = logging.getLogger("wordjudge")

_FRAMEWORK_ERRORS = {
    404: ("not_found", "There is no such route; /openapi.json lists them."),
    405: ("method_not_allowed", "This route does not take that method; see the Allow header."),
}


class Problem(HTTPException):
    """An error with its HTTP status, for what `WordJudgeError` does not cover."""

    def __init__(self, status: int, code: str, detail: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(status, detail, headers)
        self.code = code

    def to_dict(self) -> dict[str, Any]:
        return {
            "type": "about:blank",
            "title": HTTPStatus(self.status_code).phrase,
            "status": self.status_code,
            "code": self.code,
            "detail": self.detail[:1000],
        }

    def response(self) -> Response:
        return Response(to_json(self.to_dict()), self.status_code, self.headers, MEDIA_TYPE)


def to_json(content: object) -> bytes:
    # Half a surrogate pair, echoed from a caller, becomes its JSON escape.
    return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def json_response(content: object) -> Response:
    """For busy routes: it skips FastAPI's second validation of what the service itself made."""
    return Response(to_json(content), media_type="application/json")


def unauthorized() -> Problem:
    detail = "Send a valid API key in the header 'Authorization: Bearer KEY'."
    return Problem(401, "unauthorized", detail, {"WWW-Authenticate": "Bearer"})


def forbidden_origin() -> Problem:
    detail = "Pages from that origin may not use this service; allow it with --cors-origin."
    return Problem(403, "forbidden_origin", detail)


def invalid_request(errors: Sequence[Any]) -> Problem:
    """From pydantic's list of errors. It names the fields, and never repeats their values."""
    first = errors[0]
    if first["type"] == "json_invalid":
        return Problem(400, "malformed_request", "The body is not valid JSON.")
    if isinstance(first.get("input"), bytes):
        return Problem(415, "unsupported_media_type", "Send JSON, with 'Content-Type: application/json'.")
    faults = []
    for error in errors[:5]:
        field = ".".join(str(part)[:60] for part in error["loc"] if part not in ("body", "query", "path"))
        faults.append(f"{field or 'body'}: {error['msg']}")
    code = "too_many_items" if first["type"] == "too_long" else "invalid_request"
    if first["loc"][-1:] == ("strictness",):
        code = "bad_strictness"  # As in process.
    return Problem(422, code, "; ".join(faults) + ".")


def as_problem(error: Exception) -> Problem:
    match error:
        case Problem():
            return error
        case RequestValidationError():
            return invalid_request(error.errors())
        case HTTPException():
            code, detail = _FRAMEWORK_ERRORS.get(error.status_code, ("malformed_request", error.detail))
            return Problem(error.status_code, code, detail, error.headers)
        case CardsError():
            return as_problem(translated(error))
        case BadInputError():
            return Problem(error.status, error.code, str(error))
        case JudgeUnavailableError():
            return Problem(
                503, error.code, str(error), {"Retry-After": "1" if error.code == "busy" else "30"}
            )
        case StoreError():
            log.error("%s", error)
            detail = "The service cannot use its database; its log says why."
            return Problem(503, StoreError.code, detail, {"Retry-After": "5"})
    log.error("A request failed", exc_info=error)
    return Problem(500, "internal_error", "The service failed; its log says why.")


def answer_errors_with_problems(app: FastAPI) -> None:
    """What is not listed here reaches the guard, which answers 500."""

    async def answer(request: Request, error: Exception) -> Response:
        problem = as_problem(error)
        if problem.status_code == 405:
            problem.headers = {"Allow": ", ".join(_allowed_methods(request))}
        return problem.response()

    for kind in (HTTPException, RequestValidationError, WordJudgeError, CardsError):
        app.add_exception_handler(kind, answer)


def _allowed_methods(request: Request) -> list[str]:
    # Starlette names only those of the first route with this path.
    return [
        method
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE")
        if any(
            route.matches({**request.scope, "method": method})[0] is Match.FULL
            for route in request.app.routes
        )
    ]
