"""The Mulberry symbols, which all of a service's teachers share once one has added them."""

import asyncio

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel

from judge.quiz import symbols
from judge.service.context import Owner
from judge.service.http.forms import refuse_a_form
from judge.service.routes.schemas import file_body

router = APIRouter(prefix="/v1/symbols", tags=["units"])


class Symbols(BaseModel):
    """The Mulberry symbols, which give pictures to more of the word bank."""

    count: int
    """How many symbols are installed; 0 until they are added."""
    credit: str
    """What their licence asks to be shown with them."""
    address: str
    """Where their archive is downloaded from."""


@router.get("")
def read_symbols(_owner: Owner) -> Symbols:
    """Whether the Mulberry symbols are installed."""
    return _described(len(symbols.codes()))


@router.post("/download")
def download_symbols(_owner: Owner) -> Symbols:
    """Have the service download the symbols, unless it has them. This may take minutes."""
    return _described(symbols.download())


@router.put(
    "",
    dependencies=[Depends(refuse_a_form)],
    openapi_extra=file_body("Their ZIP archive, as it is found at `address`."),
)
async def upload_symbols(request: Request, _owner: Owner) -> Symbols:
    """Install the symbols from their archive, for a service that has no internet."""
    return _described(await asyncio.to_thread(symbols.install, await request.body(), "ZIP"))


def _described(count: int) -> Symbols:
    return Symbols(count=count, credit=symbols.CREDIT, address=symbols.ADDRESS)
