"""What every request passes before its body is read: rate, access and size."""

import time
from urllib.parse import unquote

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from judge import messages
from judge.quiz import symbols
from judge.quiz.quizzes import TOKEN_PREFIX
from judge.service.http import limits
from judge.service.http.access import Access, access_to, is_local
from judge.service.http.keys import Keyring
from judge.service.http.metrics import Metrics
from judge.service.http.problems import Problem, allowed_methods, as_problem, language_of, unauthorized
from judge.service.http.rates import RateLimiter
from judge.service.settings import Settings, is_loopback
from judge.store import HOUSEHOLD, tokens

_PROBES = ("/health", "/ready")
# Stands for a slash within a deck's name, none of which holds a control code.
_SLASH = "\x1f"
_FORM_OVERHEAD = 64 * 1024
_LARGE_BODIES = {
    "/v1/pictures": limits.PICTURE_BYTES,
    "/v1/photos": limits.PICTURE_BYTES,
    "/v1/photos/cards": limits.PICTURE_BYTES,
    "/v1/judge/picture": limits.PICTURE_BYTES + _FORM_OVERHEAD,
    "/v1/rulings/import": limits.RULINGS_BYTES,
    "/v1/symbols": symbols.MAX_ARCHIVE_BYTES,
}


class Guard:
    """Plain ASGI, for speed. It leaves the caller's owner (or None) and token in the scope."""

    def __init__(self, app: ASGIApp, settings: Settings, keyring: Keyring, metrics: Metrics) -> None:
        self._app = app
        self._settings = settings
        self._metrics = metrics
        self._rates = RateLimiter()
        self._keyring = keyring

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = time.perf_counter()
        _keep_slashes(scope)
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
        access = access_to(scope["method"], path)
        owner = self._keyring.owner_of(token)
        scope["wordjudge.has_key"] = owner is not None
        if owner is None and self._needs_no_key(scope, access, token):
            if self._is_own_page(headers):
                owner = HOUSEHOLD
            elif access is Access.LOCAL and "*" not in self._settings.cors_origins:
                raise Problem(403, "forbidden_origin")
        scope["wordjudge.owner"], scope["wordjudge.token"] = owner, token
        if path not in _PROBES:
            self._count(owner, scope["client"][0] if scope.get("client") else "")
        if owner is None and access in (Access.KEY, Access.LOCAL):
            raise _refusal(scope, access, token)
        is_deck = scope["method"] == "PUT" and path.startswith("/v1/decks/")
        limit = limits.DECK_BYTES if is_deck else _LARGE_BODIES.get(path, limits.BODY_BYTES)
        if scope["method"] == "POST" and path.startswith("/v1/decks/"):
            limit = limits.PICTURE_BYTES
        length = headers.get(b"content-length", b"")
        if length.isdigit() and (len(length) > 18 or int(length) > limit):
            raise _too_large(limit)
        return _limited(receive, limit)

    def _needs_no_key(self, scope: Scope, access: Access, token: str) -> bool:
        # Whoever sends a game's token plays as that token, on this computer too.
        is_player = token.startswith(tokens.PREFIX)
        is_open = access is Access.LOCAL or (access is Access.LOCAL_OR_TOKEN and not is_player)
        return is_open and self._keyring.is_households and is_local(scope)

    def _is_own_page(self, headers: dict[bytes, bytes]) -> bool:
        """Any page that is open on this computer is a local caller, but only some may go without a key."""
        host = headers[b"host"].decode("latin-1").lower()
        origin = headers.get(b"origin", b"").decode("latin-1").lower()
        return origin in ("", f"http://{host}", f"https://{host}", *self._settings.cors_origins)

    def _count(self, owner: str | None, address: str) -> None:
        usual = limits.LOOPBACK_REQUESTS_A_MINUTE if is_loopback(address) else limits.REQUESTS_A_MINUTE
        allowed = usual if self._settings.rate_limit is None else self._settings.rate_limit
        if allowed and (wait := self._rates.seconds_to_wait((owner, address), allowed)):
            detail = messages.Message("service.rate_limited", limit=allowed, seconds=wait)
            raise Problem(429, "rate_limited", detail, retry_after=wait)


def _keep_slashes(scope: Scope) -> None:
    """A deck named `2025/26` comes with its slash as %2F, which the server has decoded too soon."""
    sent = scope.get("raw_path") or b""
    if b"/v1/decks/" in sent and b"%2f" in sent.lower():
        scope["path"] = "/".join(unquote(part).replace("/", _SLASH) for part in sent.split(b"/"))


def with_slashes(name: str) -> str:
    """A deck's name in a path, as it was meant."""
    return name.replace(_SLASH, "/")


def _token(headers: dict[bytes, bytes]) -> str:
    scheme, _, token = headers.get(b"authorization", b"").decode("latin-1").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else headers.get(b"x-api-key", b"").decode("latin-1")


def _refusal(scope: Scope, access: Access, token: str) -> Problem:
    """What is not listed as open is refused, but a mistyped address should not send anybody for a key."""
    methods = allowed_methods(scope)
    if not methods:
        return Problem(404, "not_found")
    if scope["method"] not in (*methods, "HEAD"):
        return Problem(405, "method_not_allowed", headers={"Allow": ", ".join(methods)})
    if access is Access.KEY and token.startswith(TOKEN_PREFIX):
        return Problem(403, "teacher_only")
    return unauthorized()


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
