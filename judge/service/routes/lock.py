"""What a page needs to lock and unlock its browser. No route gives a key out."""

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from judge.service.context import TheService
from judge.service.http.access import names_a_proxy
from judge.service.settings import is_loopback

router = APIRouter(prefix="/v1", tags=["operations"])


class OwnSite(BaseModel):
    reached: str | None = Field(default=None, description="The host and port that the caller used.")
    site: str | None = Field(default=None, description="Where the service's own link leads instead.")


@router.get("/key", status_code=204, response_class=Response)
async def check_key() -> None:
    """The key is accepted; otherwise 401."""


@router.delete("/key", status_code=204, response_class=Response)
async def end_key(request: Request) -> None:
    """End the key of the household's link, so that `serve` prints a new one. Any other key stays valid."""
    request.app.state.keyring.end_link()


@router.get("/own-site")
async def read_own_site(request: Request, service: TheService) -> OwnSite:
    """For a caller on the service's computer who uses its network address; for any other, both are null.

    A browser keeps a key under one address, and a page can lock it only there.
    """
    if not request.app.state.on_network or service.settings.public_url or names_a_proxy(request.scope):
        return OwnSite()
    address, port = request.scope["server"]
    caller = request.scope["client"][0]
    reached = request.headers.get("host")
    if reached in (f"{address}:{port}", f"localhost:{port}") and (caller == address or is_loopback(caller)):
        return OwnSite(reached=reached, site=f"http://127.0.0.1:{port}")
    return OwnSite()
