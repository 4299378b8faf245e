"""Every error leaves as `application/problem+json` (RFC 9457), with a stable `code`."""

import errno
import json
import logging
import re
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Match
from starlette.types import Scope

from cards import CardsError
from judge.errors import JudgeUnavailableError, StoreError, WordJudgeError, translated
from judge.language import LANGUAGES
from judge.messages import DEFAULT_LANGUAGE, Message
from judge.service.http.faults import describe_faults

MEDIA_TYPE = "application/problem+json"
log = logging.getLogger("wordjudge")

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_FRAMEWORK_CODES = {404: "not_found", 405: "method_not_allowed"}
_WANTED_LANGUAGE = re.compile(r"(?:^|,)\s*([a-z]+)[\w-]*\s*(?:;\s*q=([01](?:\.\d*)?))?")


class Problem(HTTPException):
    """An error as it is sent. Raise one for a fault of HTTP itself, which the error tree does not cover.

    Without a `detail`, it is the message that `service.toml` has under the code.
    """

    def __init__(
        self,
        status: int,
        code: str,
        detail: str | Message | None = None,
        headers: Mapping[str, str] | None = None,
        *,
        retry_after: int = 0,
    ) -> None:
        self.code = code
        self.message = detail or Message(f"service.{code}")
        waiting = {"Retry-After": str(retry_after)} if retry_after else {}
        super().__init__(status, str(self.message), {**(headers or {}), **waiting})

    def text(self, language: str) -> str:
        return self.message.text(language) if isinstance(self.message, Message) else self.message

    def to_dict(self, language: str) -> dict[str, Any]:
        return {
            "type": "about:blank",
            "title": HTTPStatus(self.status_code).phrase,
            "status": self.status_code,
            "code": self.code,
            "detail": self.text(language)[:1000],
        }

    def response(self, language: str = DEFAULT_LANGUAGE) -> Response:
        return Response(to_json(self.to_dict(language)), self.status_code, self.headers, MEDIA_TYPE)


def language_of(headers: Headers) -> str:
    """The language that `Accept-Language` likes best, of those that there are messages in."""
    wanted = _WANTED_LANGUAGE.findall(headers.get("accept-language", "").lower())
    weighted = [(code, float(weight or 1)) for code, weight in wanted if code in LANGUAGES]
    # Of equals the first wins, so a weight of 0, which means "not this", never does.
    return max([(DEFAULT_LANGUAGE, 0.0), *weighted], key=lambda each: each[1])[0]


def to_json(content: object) -> bytes:
    # Half a surrogate pair, echoed from a caller, becomes its JSON escape.
    return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def json_response(content: object) -> Response:
    """For busy routes: it skips FastAPI's second validation of what the service itself made."""
    return Response(to_json(content), media_type="application/json")


def unauthorized() -> Problem:
    return Problem(401, "unauthorized", headers={"WWW-Authenticate": "Bearer"})


def invalid_request(errors: Sequence[Any], body: object) -> Problem:
    """From pydantic's list of errors, and the body in which it found them."""
    first = errors[0]
    if first["type"] == "json_invalid":
        return Problem(400, "malformed_request", Message("service.not_json"))
    if isinstance(first.get("input"), bytes):
        return Problem(415, "unsupported_media_type")
    code = "too_many_items" if first["type"] == "too_long" else "invalid_request"
    if first["loc"][-1:] == ("strictness",):
        code = "bad_strictness"  # As in process.
    return Problem(422, code, Message("service.invalid_request", faults=describe_faults(errors, body)))


def as_problem(error: Exception) -> Problem:
    """What a caller is told of any error. The service's own faults go to its log instead."""
    if _found_no_room(error):
        log.error("%s", Message("library.temporary_full"))
        return Problem(503, "disk_full", Message("library.temporary_full"), retry_after=30)
    match error := translated(error):
        case Problem():
            return error
        case RequestValidationError():
            return invalid_request(error.errors(), error.body)
        case HTTPException() if error.status_code in _FRAMEWORK_CODES:
            return Problem(error.status_code, _FRAMEWORK_CODES[error.status_code])
        case HTTPException() if isinstance(error.__cause__, UnicodeDecodeError):
            return Problem(400, "malformed_request", Message("service.not_utf8"))
        case HTTPException() if isinstance(error.__context__, MultiPartException):
            return Problem(400, "malformed_request", Message("service.not_a_form"))
        case HTTPException():
            return Problem(error.status_code, "malformed_request")
        case StoreError():
            log.error("%s", error)
            return Problem(error.status, StoreError.code, retry_after=5)
        case JudgeUnavailableError():
            return Problem(
                error.status, error.code, error.message, retry_after=1 if error.code == "busy" else 30
            )
        case WordJudgeError() if error.status < 500:
            return Problem(error.status, error.code, error.message)
    log.error("A request failed", exc_info=error)
    return Problem(500, "internal_error")


def _found_no_room(error: BaseException | None) -> bool:
    """Large bodies wait in the temporary folder. FastAPI reports a fault there as a malformed request."""
    while error and not isinstance(error, WordJudgeError):
        if isinstance(error, OSError) and (error.errno in _NO_ROOM or "No usable temporary" in str(error)):
            return True
        error = error.__cause__ or error.__context__
    return False


def answer_errors_with_problems(app: FastAPI) -> None:
    """What is not listed here reaches the guard, which answers 500."""

    async def answer(request: Request, error: Exception) -> Response:
        problem = as_problem(error)
        if problem.status_code == 405:
            problem.headers = {"Allow": ", ".join(allowed_methods(request.scope))}
        return problem.response(language_of(request.headers))

    for kind in (HTTPException, RequestValidationError, WordJudgeError, CardsError):
        app.add_exception_handler(kind, answer)


def allowed_methods(scope: Scope) -> list[str]:
    # Starlette names only those of the first route with this path.
    return [
        method
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE")
        if any(route.matches({**scope, "method": method})[0] is Match.FULL for route in scope["app"].routes)
    ]
