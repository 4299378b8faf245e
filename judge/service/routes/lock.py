"""What a page needs to lock and unlock a browser."""

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel

from judge.messages import Message
from judge.service.context import TheService, bearer_token
from judge.service.http.access import is_local, is_this_account, names_a_proxy
from judge.service.http.problems import Problem
from judge.service.http.site import site_of
from judge.service.routes.answers import files_of, keep_private, qr_response
from judge.service.routes.schemas import Body, Name, with_example
from judge.service.settings import is_loopback
from judge.service.web.pages import play_link

router = APIRouter(prefix="/v1", tags=["operations"])


class Ticket(Body):
    """What unlocks a browser once."""

    model_config = with_example({"ticket": "Zm9yIG9uZSB1c2U"})

    ticket: Name
    """What follows `#ticket=` in the address that `serve` opened."""


class LinkKey(BaseModel):
    """A key for the browser to keep."""

    key: str
    """The key of the link that `serve` printed."""


class OwnSite(BaseModel):
    """Where this computer's browser keeps the key."""

    reached: str | None = None
    """The host and port that the caller used."""
    site: str | None = None
    """Where the service's own link leads instead."""


@router.get("/key", status_code=204, response_class=Response)
async def check_key() -> None:
    """The key is accepted; otherwise 401."""


@router.delete("/key", status_code=204, response_class=Response)
async def end_key(request: Request) -> None:
    """End the key of the household's link, so that `serve` prints a new one. Any other key stays valid."""
    request.app.state.keyring.end_link()


@router.post("/key", dependencies=[Depends(keep_private)])
async def redeem_ticket(request: Request, body: Ticket) -> LinkKey:
    """Unlock the browser that `serve` opened. Its ticket works once, on this computer, for five minutes."""
    may_ask = is_local(request.scope) and is_this_account(request.scope)
    key = request.app.state.keyring.redeem(body.ticket) if may_ask else ""
    if not key:
        raise Problem(404, "unknown_ticket", Message("network.unknown_ticket"))
    return LinkKey(key=key)


@router.get("/key/qr", response_class=Response, responses=files_of("svg"))
async def read_key_code(request: Request, service: TheService) -> Response:
    """A QR code of the link that unlocks another browser for the caller. Keep it from pupils."""
    keyring = request.app.state.keyring
    # Not the household's API key, which a phone's history would keep, and no locking ends.
    key = keyring.link_key if keyring.is_households else bearer_token(request)
    link = play_link(site_of(request, service.settings), key)
    return await qr_response(service, link)


@router.get("/own-site")
async def read_own_site(request: Request, service: TheService) -> OwnSite:
    """For a caller on the service's computer who uses its network address; for any other, both are null.

    A browser keeps a key under one address, and a page can lock it only there.
    """
    network = request.app.state.network
    if not network.is_open or service.settings.public_url or names_a_proxy(request.scope):
        return OwnSite()
    address, port = request.scope["server"]
    caller = request.scope["client"][0]
    reached = request.headers.get("host")
    if reached in (f"{address}:{port}", f"localhost:{port}") and (caller == address or is_loopback(caller)):
        return OwnSite(reached=reached, site=play_link(network.url).rstrip("/"))
    return OwnSite()
