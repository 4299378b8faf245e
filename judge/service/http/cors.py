"""Letting pages from other origins call the API."""

from collections.abc import Sequence

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response
from starlette.types import ASGIApp

from judge.service.http.problems import Problem, forbidden_origin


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
        if not self.is_allowed_origin(request_headers["origin"]):
            return forbidden_origin().response()
        return Problem(400, "malformed_request", f"{bytes(response.body).decode()}.").response()
