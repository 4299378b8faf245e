"""Keys: those that the operator sets, and the household's, which are made when there are none."""

import base64
import hashlib
import hmac
import json
import os
import re
import secrets
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from judge import documents
from judge.errors import BadInputError, WordJudgeError
from judge.messages import Message
from judge.paths import data_dir
from judge.store.owners import HOUSEHOLD, key_owner

_KEY = re.compile(r"[!-~]+")
_LINK_KEY_BYTES = 15
_TICKET_SECONDS = 300


@dataclass(frozen=True)
class _EndedLinks:
    FORMAT: ClassVar = documents.Format("ended-links")

    count: int


class Keyring:
    """The keys that a service accepts: the operator's, each with its owner, or else the household's two.

    Programs use the household's API key. Browsers get a second one in a link. A browser's history keeps
    every link that was opened, so locking a browser ends that key, and the next link has a new one.
    """

    def __init__(self, keys: Mapping[str, str]) -> None:
        self.is_households = not keys
        self.on_new_link: Callable[[], None] = lambda: None
        # Why the household's keys will not outlast this service, if so.
        self.not_kept: Message | None = None
        self._api_key = ""
        self._links_ended = 0
        self._tickets: dict[bytes, float] = {}
        if self.is_households:
            self._api_key = self._households_key()
            self._links_ended = _links_ended()
        self._keys = dict(keys) or {self._api_key: HOUSEHOLD}
        # Looked up by hash, so that the time taken tells nothing about a key.
        self._owners = {_hash(key): owner for key, owner in self._keys.items()}
        if self.is_households:
            self._owners[_hash(self.link_key)] = HOUSEHOLD

    @property
    def link_key(self) -> str:
        """The key for a browser's link; empty if the operator has set several, as nobody may see them all."""
        if not self.is_households:
            return next(iter(self._keys)) if len(self._keys) == 1 else ""
        digest = hmac.digest(self._api_key.encode(), f"link {self._links_ended}".encode(), "sha256")
        return base64.b32encode(digest[:_LINK_KEY_BYTES]).decode().lower()

    def owner_of(self, key: str) -> str | None:
        return self._owners.get(_hash(key))

    def new_ticket(self) -> str:
        """Stands for the link's key on a browser's command line, which stays in the list of processes."""
        ticket = secrets.token_urlsafe(16)
        self._tickets[_hash(ticket)] = time.monotonic() + _TICKET_SECONDS
        return ticket

    def redeem(self, ticket: str) -> str:
        """The link's key, once; empty for a ticket that is unknown, used or old."""
        valid_until = self._tickets.pop(_hash(ticket), None)
        return self.link_key if valid_until and time.monotonic() < valid_until else ""

    def end_link(self) -> None:
        """Replace the household's link. The API key, and any that the operator has set, stay valid."""
        self._tickets.clear()
        if not self.is_households:
            return
        del self._owners[_hash(self.link_key)]
        self._links_ended += 1
        self._owners[_hash(self.link_key)] = HOUSEHOLD
        # On a full or read-only disk the link still ends, for as long as the service runs.
        with suppress(OSError):
            draft = _ended_file().with_suffix(".new")
            draft.write_text(json.dumps(documents.write(_EndedLinks(self._links_ended))))
            draft.replace(_ended_file())
        self.on_new_link()

    def _households_key(self) -> str:
        try:
            return kept_key()
        except OSError as error:
            # A service on a read-only or full disk still starts.
            self.not_kept = Message("service.key_not_kept", file=key_file(), cause=error.strerror)
            return secrets.token_urlsafe(24)


def _hash(key: str) -> bytes:
    return hashlib.sha256(key.encode(errors="replace")).digest()


def _ended_file() -> Path:
    return data_dir() / "ended-links.json"


def _links_ended() -> int:
    try:
        content = _ended_file().read_bytes()
    except OSError:
        return 0
    try:
        return documents.read(json.loads(content), _EndedLinks).count
    except (ValueError, BadInputError):
        # Counting from 0 again would bring the ended links back to life.
        return int.from_bytes(hashlib.sha256(content).digest()[:6], "big")


def configured_keys() -> dict[str, str]:
    """The owner of WORDJUDGE_API_KEY, and of each `key` or `name:key` in WORDJUDGE_API_KEYS."""
    keys: dict[str, str] = {}
    entries = os.environ.get("WORDJUDGE_API_KEYS", "").split(",")
    for entry in filter(None, map(str.strip, entries)):
        name, _, key = entry.partition(":") if ":" in entry else ("", "", entry)
        owner = key_owner(_checked(key), name.strip())
        if keys.setdefault(key.strip(), owner) != owner:
            raise BadInputError(Message("service.key_for_two"))
    if key := os.environ.get("WORDJUDGE_API_KEY", "").strip():
        keys.setdefault(key, key_owner(_checked(key)))
    return keys


def _checked(key: str) -> str:
    if not _KEY.fullmatch(key.strip()):
        raise BadInputError(Message("service.bad_key"))
    return key.strip()


def key_file() -> Path:
    return data_dir() / "api-key"


def kept_key() -> str:
    """The key of this computer's household, made on first use."""
    file = key_file()
    if not file.exists():
        _make_key(file)
    key = file.read_text(encoding="utf-8-sig", errors="replace").strip()
    # A copy from a backup may have become readable by everybody.
    with suppress(OSError):
        file.chmod(0o600)
    if not _KEY.fullmatch(key):
        raise WordJudgeError(Message("service.no_key_in_file", file=file))
    return key


def _make_key(file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=file.parent) as draft:
        print(secrets.token_urlsafe(24), file=draft, flush=True)
        # A link appears whole and never overwrites, so two services starting together agree.
        with suppress(FileExistsError):
            os.link(draft.name, file)
