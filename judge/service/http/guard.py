"""What every request passes before its body is read: origin, rate, key and size."""

import hashlib
import re
import time
from functools import lru_cache

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from judge import messages
from judge.service.http import limits
from judge.service.http.metrics import Metrics
from judge.service.http.problems import Problem, as_problem, language_of, unauthorized
from judge.service.http.rates import RateLimiter
from judge.service.settings import Settings, is_loopback
from judge.store import HOUSEHOLD

# Routes below these paths admit callers without an API key, and check a token of their own.
GUEST_PATHS: tuple[str, ...] = ("/v1/games/", "/v1/quizzes/")

_PROBES = ("/health", "/ready")
_FORM_OVERHEAD = 64 * 1024
_LARGE_BODIES = {
    "/v1/pictures": limits.PICTURE_BYTES,
    "/v1/photos": limits.PICTURE_BYTES,
    "/v1/photos/cards": limits.PICTURE_BYTES,
    "/v1/judge/picture": limits.PICTURE_BYTES + _FORM_OVERHEAD,
    "/v1/rulings/import": limits.RULINGS_BYTES,
}
_is_loopback = lru_cache(maxsize=256)(is_loopback)


class Guard:
    """Plain ASGI, for speed. It leaves the caller's owner (or None) and token in the scope."""

    def __init__(self, app: ASGIApp, settings: Settings, metrics: Metrics) -> None:
        self._app = app
        self._settings = settings
        self._metrics = metrics
        self._rates = RateLimiter()
        # Looked up by hash, so that the time taken tells nothing about a key.
        self._owners = {_hash(key): owner for key, owner in settings.keys.items()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = time.perf_counter()
        answered = False

        async def send_counted(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                message["headers"] = [*message.get("headers", ()), (b"x-content-type-options", b"nosniff")]
                self._metrics.count_request(scope, message["status"], time.perf_counter() - started)
            await send(message)

        try:
            await self._app(scope, self._admit(scope, receive), send_counted)
        except ClientDisconnect:
            pass
        except Exception as error:
            if answered:
                raise
            response = as_problem(error).response(language_of(Headers(scope=scope)))
            await response(scope, receive, send_counted)
        return None

    def _admit(self, scope: Scope, receive: Receive) -> Receive:
        headers: dict[bytes, bytes] = dict(scope["headers"])
        path = scope["path"].removeprefix(scope.get("root_path", ""))
        token = _token(headers)
        if self._owners:
            owner = self._owners.get(_hash(token))
        else:
            self._refuse_other_sites(headers)
            owner = HOUSEHOLD
        scope["wordjudge.owner"], scope["wordjudge.token"] = owner, token
        if path not in _PROBES:
            self._count(owner, scope["client"][0] if scope.get("client") else "")
        if owner is None and path.startswith(("/v1/", "/metrics")) and not path.startswith(GUEST_PATHS):
            raise unauthorized()
        is_deck = scope["method"] == "PUT" and path.startswith("/v1/decks/")
        limit = limits.DECK_BYTES if is_deck else _LARGE_BODIES.get(path, limits.BODY_BYTES)
        if scope["method"] == "POST" and path.startswith("/v1/decks/"):
            limit = limits.PICTURE_BYTES
        length = headers.get(b"content-length", b"")
        if length.isdigit() and (len(length) > 18 or int(length) > limit):
            raise _too_large(limit)
        return _limited(receive, limit)

    def _refuse_other_sites(self, headers: dict[bytes, bytes]) -> None:
        """With no key, only these checks stand between a web page and the service."""
        host = headers.get(b"host", b"").decode("latin-1").lower()
        # A page whose own name was pointed at 127.0.0.1 is "same origin", but sends that name here.
        if not _is_loopback(re.sub(r":\d+$", "", host)):
            raise Problem(403, "forbidden_host")
        origin = headers.get(b"origin", b"").decode("latin-1").lower()
        if origin and origin not in (f"http://{host}", f"https://{host}", *self._settings.cors_origins):
            raise Problem(403, "forbidden_origin")

    def _count(self, owner: str | None, address: str) -> None:
        usual = limits.LOOPBACK_REQUESTS_A_MINUTE if _is_loopback(address) else limits.REQUESTS_A_MINUTE
        allowed = usual if self._settings.rate_limit is None else self._settings.rate_limit
        if allowed and (wait := self._rates.seconds_to_wait((owner, address), allowed)):
            detail = messages.Message("service.rate_limited", limit=allowed, seconds=wait)
            raise Problem(429, "rate_limited", detail, retry_after=wait)


def _token(headers: dict[bytes, bytes]) -> str:
    scheme, _, token = headers.get(b"authorization", b"").decode("latin-1").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else headers.get(b"x-api-key", b"").decode("latin-1")


def _hash(key: str) -> bytes:
    return hashlib.sha256(key.encode()).digest()


def _too_large(limit: int) -> Problem:
    detail = messages.Message("service.body_too_large", megabytes=limit // limits.MEGABYTE)
    return Problem(413, "body_too_large", detail)


def _limited(receive: Receive, limit: int) -> Receive:
    """A chunked body states no length, so it is counted as it comes."""
    received = 0

    async def receive_counted() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise _too_large(limit)
        return message

    return receive_counted
