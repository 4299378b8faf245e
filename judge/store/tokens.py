"""The secrets that admit to one game. Only their hashes are stored."""

import base64
import hashlib
import hmac
import secrets

PREFIX = "wjg_"
_BYTES = 18


def new_game_id() -> str:
    return secrets.token_hex(6)


def new_token() -> str:
    return PREFIX + secrets.token_urlsafe(_BYTES)


def join_token(host_token: str) -> str:
    """Derived, so that the host can be shown the link again though it is not stored."""
    return _derived(host_token, "join")


def seat_token(invitation: str, request_id: str | None) -> str:
    """The same for a retried request, whose first answer was lost."""
    return _derived(invitation, f"seat {request_id}") if request_id else new_token()


def hashed(text: str) -> str:
    return hashlib.sha256(_encoded(text)).hexdigest()


def _derived(secret: str, purpose: str) -> str:
    digest = hmac.digest(_encoded(secret), _encoded(purpose), "sha256")
    return PREFIX + base64.urlsafe_b64encode(digest[:_BYTES]).decode()


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")
