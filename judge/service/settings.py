"""How one service is set up."""

import ipaddress
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from judge.errors import BadInputError
from judge.messages import Message
from judge.service.http import limits

if TYPE_CHECKING:
    from judge.decks.describing import Describer


@dataclass(frozen=True)
class Settings:
    """`keys` maps each API key to its owner. With none, the service uses the household's kept key."""

    keys: Mapping[str, str] = field(default_factory=dict, repr=False)
    cors_origins: tuple[str, ...] = ()
    decks: tuple[Path | str, ...] = ()
    rate_limit: int | None = None
    queue: int = limits.QUEUE
    public_url: str = field(default_factory=lambda: os.environ.get("WORDJUDGE_PUBLIC_URL", "").strip())
    describer: "Describer | None" = None

    def __post_init__(self) -> None:
        if self.public_url and not re.fullmatch(r"https?://[^\s/?#][^\s?#]{0,500}", self.public_url):
            raise BadInputError(Message("service.bad_public_url", url=self.public_url))
        for origin in self.cors_origins:
            if origin != "*" and not re.fullmatch(r"[a-z][a-z0-9+.-]*://[^/\s*]+", origin):
                raise BadInputError(Message("service.bad_origin", origin=origin))


@lru_cache(maxsize=256)
def is_loopback(host: str) -> bool:
    """Decided without asking DNS, whose answer somebody else may control."""
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"
