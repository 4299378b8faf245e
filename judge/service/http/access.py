"""Who may call which route. A route that is not listed here needs a key, wherever the caller is."""

import os
import re
import sys
from collections import defaultdict
from enum import Enum, auto
from pathlib import Path

from starlette.types import Scope

from judge.service.settings import is_loopback


class Access(Enum):
    """Who is let in besides the holder of a key."""

    KEY = auto()  # Nobody.
    LOCAL = auto()  # A caller on this computer, as the household, unless the operator has set keys.
    LOCAL_OR_TOKEN = auto()  # The same, and anybody else without an owner: the route checks their token.
    TOKEN = auto()  # Anybody, without an owner: the route checks their token.
    ANYBODY = auto()


# Nothing about classes, pupils or results belongs under LOCAL: a pupil may sit at this computer, and a
# proxy need not say that it is one. Nor does describing, which costs the operator money.
_OPEN = {
    Access.LOCAL: """
        POST /v1/judge
        POST /v1/judge/batch
        POST /v1/judge/table
        POST /v1/judge/picture
        POST /v1/suggestions

        GET POST /v1/pictures
        GET PATCH DELETE /v1/pictures/{id}
        POST /v1/pictures/{id}/merge
        GET PATCH /v1/pictures/{id}/words
        GET /v1/pictures/{id}/sight
        GET /v1/pictures/{id}/image

        GET POST /v1/games
        POST /v1/games/{game}/host
        GET POST /v1/daily
        GET DELETE /v1/stats

        GET /v1/decks
        GET PUT PATCH DELETE /v1/decks/{deck}
        GET /v1/decks/{deck}/describing
        GET POST /v1/decks/{deck}/cards
        DELETE /v1/decks/{deck}/cards/{id}
        GET PATCH /v1/decks/{deck}/cards/{id}/words
        GET /v1/decks/{deck}/cards/{id}/sight
        GET /v1/decks/{deck}/cards/{id}/image

        POST /v1/photos
        POST DELETE /v1/photos/cards
        GET /v1/photos/cards/{id}/image

        GET POST DELETE /v1/rulings
        POST /v1/rulings/import

        GET /v1/network
        GET /metrics
    """,
    Access.LOCAL_OR_TOKEN: """
        GET DELETE /v1/games/{game}
        POST /v1/games/{game}/seats
        POST /v1/games/{game}/moves
        GET /v1/games/{game}/review
        GET /v1/games/{game}/qr
        GET /v1/games/{game}/image
        GET /v1/games/{game}/events
        GET /v1/games/{game}/cards/{id}/image
    """,
    Access.TOKEN: """
        GET /v1/quizzes/{quiz}/invitation
        GET /v1/quizzes/{quiz}/qr
        POST /v1/quizzes/{quiz}/papers

        GET /v1/quizzes/{quiz}/paper
        POST /v1/quizzes/{quiz}/paper/start
        POST /v1/quizzes/{quiz}/paper/edits
        POST /v1/quizzes/{quiz}/paper/hand-in
        GET /v1/quizzes/{quiz}/paper/cards/{id}/image

        GET /v1/quizzes/{quiz}/exercise
        POST /v1/quizzes/{quiz}/exercise/answers
        GET /v1/quizzes/{quiz}/exercise/cards/{id}/image
    """,
    Access.ANYBODY: """
        GET /
        GET /web/{name:path}
        GET /v1/own-site
        POST /v1/key
        GET /docs
        GET /openapi.json
        GET /health
        GET /ready
    """,
}
OPEN_ROUTES = {
    (method, line.split()[-1]): access
    for access, lines in _OPEN.items()
    for line in lines.splitlines()
    for method in line.split()[:-1]
}

_SOCKET_TABLES = Path("/proc/net")
_PROXY_HEADER = re.compile(rb"(x-(original-)?)?forwarded(-.*)?|via|.*-(real|client|connecting)-ip")


def _patterns() -> dict[str, re.Pattern[str]]:
    """For each method, one expression with a group for each kind of access."""
    paths: dict[str, dict[Access, list[str]]] = defaultdict(lambda: defaultdict(list))
    for (method, path), access in OPEN_ROUTES.items():
        pattern = re.sub(r"\{\w+:path\}", ".*", path.replace(".", r"\."))
        paths[method][access].append(re.sub(r"\{\w+\}", "[^/]+", pattern))
    return {
        method: re.compile("|".join(f"(?P<{access.name}>{'|'.join(each)})" for access, each in kinds.items()))
        for method, kinds in paths.items()
    }


_PATTERNS = _patterns()


def access_to(method: str, path: str) -> Access:
    """
    >>> access_to("GET", "/v1/decks/default").name, access_to("GET", "/v1/decks/default/anything-new").name
    ('LOCAL', 'KEY')
    """
    pattern = _PATTERNS.get("GET" if method == "HEAD" else method)
    found = pattern.fullmatch(path) if pattern else None
    return Access[found.lastgroup] if found and found.lastgroup else Access.KEY


def is_local(scope: Scope) -> bool:
    """Whether a request comes from this computer, and shows no sign of having been forwarded.

    It goes by the connection, so it holds whichever addresses the service listens on.
    """
    headers = scope["headers"]
    # A page whose own name was pointed at 127.0.0.1 is "same origin", but sends that name as the host.
    hosts = [re.sub(r":\d+$", "", value.decode("latin-1")) for name, value in headers if name == b"host"]
    return (
        bool(scope.get("client") and hosts)
        and all(map(is_loopback, [scope["client"][0], *hosts]))
        and not names_a_proxy(scope)
    )


def names_a_proxy(scope: Scope) -> bool:
    return any(_PROXY_HEADER.fullmatch(name) for name, _ in scope["headers"])


def is_this_account(scope: Scope) -> bool:
    """Whether a local caller runs under the service's own account, or as root.

    It is asked only on Linux, the one system on which any account can read the address that a browser
    was started with.
    """
    if sys.platform != "linux":
        return True
    ports = [f"{scope[end][1]:04X}" for end in ("client", "server")]
    rows = [line.split() for table in _SOCKET_TABLES.glob("tcp*") for line in table.read_text().splitlines()]
    accounts = {int(row[7]) for row in rows if [end[-4:] for end in row[1:3]] == ports}
    return accounts <= {0, os.getuid()}
