"""Requests to a service, with its answers read as records and its problems raised as errors."""

import copy
import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self, TypeVar
from urllib.parse import quote

import httpx
from httpx_sse import ServerSentEvent, connect_sse

from judge import documents
from judge.errors import (
    BadInputError,
    ForbiddenError,
    JudgeUnavailableError,
    NotFoundError,
    RefusedError,
    WordJudgeError,
)
from judge.messages import Message
from judge.service.settings import is_loopback

T = TypeVar("T")

_ATTEMPTS = 4
_LONGEST_WAIT = 5
# The first rare word may have to wait for the service to load its model.
_TIMEOUT = httpx.Timeout(300, connect=5)
# A living stream is never silent for this long.
_STREAM_TIMEOUT = httpx.Timeout(60, connect=5)
_ERRORS = {kind.status: kind for kind in (NotFoundError, RefusedError, ForbiddenError)}


class Connection:
    """In each request, `body` is a file or is sent as JSON, and keyword arguments but None are the query."""

    def __init__(self, url: str, api_key: str | None, ui_language: str | None = None) -> None:
        base = _parse(url)
        self.url = str(base.copy_with(username=None, password=None))
        self._path = ""
        self._headers = _authorization(api_key, Message("client.bad_key"))
        self._http = httpx.Client(
            base_url=base,
            headers={"Accept-Language": quote(ui_language)} if ui_language else None,
            timeout=_TIMEOUT,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=64, keepalive_expiry=30),
            trust_env=not is_loopback(base.host),
        )

    def below(self, path: str, token: str | None = None) -> Self:
        """The same connection for the routes below `path`, with `token`, if any, in place of the API key."""
        narrowed = copy.copy(self)
        narrowed._path = path
        narrowed._headers = self._headers | _authorization(token, Message("client.bad_token"))
        return narrowed

    def ask(self, kind: type[T], method: str, path: str, body: object = None, /, **query: object) -> T:
        """The answer as a record."""
        return self.read(kind, self.send(method, path, body, **query).content)

    def ask_for(
        self, field: str, kind: type[T], method: str, path: str, body: object = None, /, **query: object
    ) -> T:
        """One field of the answer."""
        return self.read(kind, self.send(method, path, body, **query).content, field)

    def send(self, method: str, path: str, body: object = None, /, **query: object) -> httpx.Response:
        # httpx would drop a query that the path has already.
        params = httpx.QueryParams(path.partition("?")[2]).merge(without_none(query))
        if body is None:
            return self.request(method, path, params=params)
        if isinstance(body, bytes | bytearray):
            return self.request(method, path, "application/octet-stream", content=bytes(body), params=params)
        # Not httpx's own JSON, which fails on half a surrogate pair; the judge says what is wrong with that.
        content = json.dumps(body).encode()
        return self.request(method, path, "application/json", content=content, params=params)

    def request(self, method: str, path: str, media_type: str = "", **options: Any) -> httpx.Response:
        """Takes httpx's options. A service that is briefly busy is asked again, as it has done nothing."""
        headers = self._headers | ({"Content-Type": media_type} if media_type else {})
        for attempts_left in reversed(range(_ATTEMPTS)):
            with self._reaching():
                response = self._http.request(method, self._path + path, headers=headers, **options)
            wait = response.headers.get("retry-after", "")
            if not (attempts_left and wait.isdecimal() and int(wait) <= _LONGEST_WAIT):
                break
            time.sleep(int(wait))
        self._check(response)
        return response

    def events(self, path: str, **query: object) -> Iterator[ServerSentEvent]:
        """The events of a stream, until the service ends it."""
        options = {"headers": dict(self._headers), "params": without_none(query), "timeout": _STREAM_TIMEOUT}
        with self._reaching(), connect_sse(self._http, "GET", self._path + path, **options) as source:
            self._check(source.response)
            yield from source.iter_sse()

    def read(self, kind: type[T], answer: str | bytes, field: str | None = None) -> T:
        """The record in a JSON text, or in one of its fields. What a newer service added is ignored."""
        with self.understanding():
            data = json.loads(answer)
            return documents.read(data[field] if field else data, kind)

    @contextmanager
    def understanding(self, sign: str = "") -> Iterator[None]:
        """An answer that the block cannot read came from some other kind of server."""
        try:
            yield
        except (ValueError, LookupError, TypeError, BadInputError) as error:
            raise JudgeUnavailableError(Message("client.not_a_judge", url=self.url, sign=sign)) from error

    def close(self) -> None:
        self._http.close()

    def _check(self, response: httpx.Response) -> None:
        if not response.is_success:
            with self.understanding(f" (HTTP {response.status_code})"):
                error = error_of(json.loads(response.read()))
            raise error

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except httpx.RequestError as error:
            cause = str(error).rstrip(".") or Message("client.no_answer")
            raise JudgeUnavailableError(Message("client.unreachable", url=self.url, cause=cause)) from error


def error_of(problem: Mapping[str, Any]) -> WordJudgeError:
    """The error that a problem's status stands for."""
    status = problem["status"]
    code = problem["code"]
    if status == 401:
        return JudgeUnavailableError(Message("client.needs_key"), code=code)
    if status >= 500 or status == 429 or code == "forbidden_origin":
        return JudgeUnavailableError(problem["detail"], code=code)
    return _ERRORS.get(status, BadInputError)(problem["detail"], code=code)


def path_of(*segments: object) -> str:
    """A path in which a name stays one segment, whatever it holds.

    >>> path_of("cards", "../a b")
    '/cards/%2E%2E%2Fa%20b'
    """
    return "".join("/" + quote(str(segment), safe="").replace(".", "%2E") for segment in segments)


def without_none(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _authorization(secret: str | None, complaint: Message) -> dict[str, str]:
    secret = (secret or "").strip()
    if not (secret.isascii() and secret.isprintable()):
        raise BadInputError(complaint)
    return {"Authorization": f"Bearer {secret}"} if secret else {}


def _parse(url: str) -> httpx.URL:
    try:
        base = httpx.URL(url.strip() if "://" in url else f"http://{url.strip()}")
        if base.scheme in ("http", "https") and base.host and (base.port or 0) < 65536:
            return base
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise BadInputError(Message("client.bad_address", url=url))
