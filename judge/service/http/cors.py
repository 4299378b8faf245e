"""Letting pages from other origins call the API."""

from collections.abc import Sequence

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response
from starlette.types import ASGIApp

from judge.messages import Message
from judge.service.http.problems import Problem, language_of


class Cors(CORSMiddleware):
    def __init__(self, app: ASGIApp, origins: Sequence[str]) -> None:
        super().__init__(
            app, origins, allow_methods=["*"], allow_headers=["*"], expose_headers=["Retry-After", "ETag"]
        )

    def preflight_response(self, request_headers: Headers) -> Response:
        """Starlette refuses in plain text."""
        response = super().preflight_response(request_headers)
        if response.status_code < 400:
            return response
        if self.is_allowed_origin(request_headers["origin"]):
            detail = Message("service.bad_preflight")
            return Problem(400, "malformed_request", detail).response(language_of(request_headers))
        return Problem(403, "forbidden_origin").response(language_of(request_headers))
