"""Short names for folders of pictures. The pictures stay where they are."""

import json
import re
import unicodedata
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from cards.builtin import NAME as BUILT_IN
from cards.files import write_whole
from judge import documents
from judge.errors import BadInputError, NotFoundError
from judge.messages import Message
from judge.paths import data_dir

VERSION = 1
MAX_LENGTH = 40


@dataclass(frozen=True)
class _Names:
    version: int
    decks: dict[str, str] = field(default_factory=dict)


def short_name(text: str) -> str:
    """Easy to type in any shell: `Naše zvieratá` is `nase-zvierata`."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return "-".join(re.findall(r"[^\W_]+", plain))[:MAX_LENGTH].rstrip("-")


def named_folders() -> dict[str, Path]:
    file = _file()
    try:
        names = documents.read(json.loads(file.read_bytes()), _Names)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError, BadInputError):
        raise BadInputError(Message("deck.names_unreadable", file=file)) from None
    if names.version != VERSION:
        raise BadInputError(Message("cards.later_release", name=str(file)))
    return {name: Path(folder) for name, folder in sorted(names.decks.items())}


def folder_named(name: str) -> Path | None:
    folder = named_folders().get(short_name(name))
    if folder and not folder.is_dir():
        raise NotFoundError(Message("deck.folder_moved", name=name, folder=str(folder)), code="unknown_deck")
    return folder


def name_of(folder: Path) -> str | None:
    place = folder.resolve()
    return next((name for name, each in named_folders().items() if each == place), None)


def choose_name(folder: Path, wanted: str | None) -> str:
    """A name is never taken from a folder that still exists."""
    place = folder.resolve()
    taken = {BUILT_IN, *(name for name, each in named_folders().items() if each != place and each.is_dir())}
    if wanted is None:
        base = short_name(place.name) or "deck"
        names = (base if n == 1 else short_name(f"{base[: MAX_LENGTH - 5]}-{n}") for n in count(1))
        return name_of(place) or next(name for name in names if name not in taken)
    if not (name := short_name(wanted)):
        raise BadInputError(Message("deck.bad_name", name=wanted[:60]))
    if name in taken:
        raise BadInputError(Message("deck.name_taken", name=name))
    return name


def give_name(folder: Path, name: str) -> None:
    place = folder.resolve()
    _save({other: each for other, each in named_folders().items() if each != place} | {name: place})


def forget_name(name: str) -> Path:
    folders = named_folders()
    if (folder := folders.pop(short_name(name), None)) is None:
        raise NotFoundError(Message("deck.not_named", name=name[:60]), code="unknown_deck")
    _save(folders)
    return folder


def _save(folders: dict[str, Path]) -> None:
    file = _file()
    content = documents.write(_Names(VERSION, {name: str(folder) for name, folder in folders.items()}))
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file, json.dumps(content, indent=1).encode())
    except OSError as error:
        raise BadInputError(Message("deck.names_unsaved", file=file, cause=error.strerror)) from None


def _file() -> Path:
    return data_dir() / "deck-names.json"
