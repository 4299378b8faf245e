"""API keys: those that the operator sets, and the one made when there are none."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from judge.errors import BadInputError, WordJudgeError
from judge.messages import Message
from judge.paths import data_dir
from judge.store.owners import key_owner

_KEY = re.compile(r"[!-~]+")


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
    try:
        if not file.exists():
            _make_key(file)
        key = file.read_text(encoding="utf-8-sig", errors="replace").strip()
    except OSError as error:
        raise WordJudgeError(Message("service.key_not_kept", file=file, cause=error.strerror)) from error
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
