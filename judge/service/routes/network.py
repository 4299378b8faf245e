"""Letting phones in, and shutting them out."""

from urllib.parse import urlsplit

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel

from judge.messages import Message
from judge.service.context import Service, TheService, has_key
from judge.service.http import site
from judge.service.http.access import is_local
from judge.service.http.network import Network
from judge.service.http.problems import Problem
from judge.service.routes.answers import keep_private
from judge.store import HOUSEHOLD

router = APIRouter(prefix="/v1/network", tags=["operations"])


class NetworkState(BaseModel):
    """Whether phones can reach the service."""

    open: bool
    """Whether the service listens on every address of its computer."""
    site: str
    """How this caller's join links begin. It follows the computer's address."""
    may_change: bool
    """Whether this caller may let phones in and shut them out."""


@router.get("", dependencies=[Depends(keep_private)])
async def read_network(request: Request, service: TheService) -> NetworkState:
    """Whether phones can reach the service, and at which address."""
    return _state(request, service)


@router.put("")
async def open_network(request: Request, service: TheService) -> NetworkState:
    """Let other computers in until the service stops; they need a key or a token. Safe to repeat.

    Only for the household's key, on the service's computer.
    """
    network = _network_to_change(request, service)
    address = site.network_address()
    if address is None:
        raise Problem(409, "network_unchanged", Message("network.none"))
    try:
        await network.open(address)
    except OSError as error:
        detail = Message("network.port_taken", port=network.port)
        raise Problem(409, "network_unchanged", detail) from error
    return _state(request, service)


@router.delete("")
async def close_network(request: Request, service: TheService) -> NetworkState:
    """Shut other computers out, and end their connections and streams. Their tokens stay valid.

    Only for the household's key, on the service's computer.
    """
    await _network_to_change(request, service).close()
    return _state(request, service)


def _state(request: Request, service: Service) -> NetworkState:
    return NetworkState(
        open=request.app.state.network.is_open,
        site=site.site_of(request, service.settings),
        may_change=_obstacle(request, service) is None,
    )


def _network_to_change(request: Request, service: Service) -> Network:
    if obstacle := _obstacle(request, service):
        raise obstacle
    network: Network = request.app.state.network
    return network


def _obstacle(request: Request, service: Service) -> Problem | None:
    if not (has_key(request) and request.scope["wordjudge.owner"] == HOUSEHOLD and is_local(request.scope)):
        return Problem(403, "household_only", Message("network.household_only"))
    network = request.app.state.network
    # A public URL with the service's own port only corrects its guess at the computer's address.
    public_url = service.settings.public_url
    has_proxy = public_url and not urlsplit(public_url).netloc.endswith(f":{network.port}")
    if network.is_set_by_host or has_proxy:
        return Problem(409, "network_unchanged", Message("network.set_by_operator"))
    return None
