"""How one service is set up."""

import ipaddress
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from judge.errors import BadInputError
from judge.messages import Message
from judge.service.http import limits

if TYPE_CHECKING:
    from judge.decks.describing import Describer


@dataclass(frozen=True)
class Settings:
    """`keys` maps each API key to its owner. With none, the service is for this computer's household."""

    keys: Mapping[str, str] = field(default_factory=dict, repr=False)
    cors_origins: tuple[str, ...] = ()
    decks: tuple[Path | str, ...] = ()
    rate_limit: int | None = None
    queue: int = limits.QUEUE
    public_url: str = field(default_factory=lambda: os.environ.get("WORDJUDGE_PUBLIC_URL", "").strip())
    describer: "Describer | None" = None

    def __post_init__(self) -> None:
        # Any program or user on this computer could otherwise send its pictures away, at the operator's cost.
        if self.describer and not self.keys:
            raise BadInputError(Message("deck.describer_without_key"))
        if self.public_url and not re.fullmatch(r"https?://[^\s/?#][^\s?#]{0,500}", self.public_url):
            raise BadInputError(Message("service.bad_public_url", url=self.public_url))
        for origin in self.cors_origins:
            if origin == "*" and not self.keys:
                raise BadInputError(Message("service.any_origin_without_key"))
            if origin != "*" and not re.fullmatch(r"[a-z][a-z0-9+.-]*://[^/\s*]+", origin):
                raise BadInputError(Message("service.bad_origin", origin=origin))


def is_loopback(host: str) -> bool:
    """Decided without asking DNS, whose answer somebody else may control."""
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"
