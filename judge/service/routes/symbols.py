"""The Mulberry symbols, which all of a service's teachers share once one has added them."""

import asyncio

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from judge.quiz import symbols
from judge.service.context import Owner

router = APIRouter(prefix="/v1/symbols", tags=["quizzes"])

_ARCHIVE = {
    "required": True,
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}


class Symbols(BaseModel):
    count: int = Field(description="How many symbols are installed; 0 until they are added.")
    credit: str = Field(description="What their licence asks to be shown with them.")
    address: str = Field(description="Where their archive is downloaded from.")


@router.get("")
def read_symbols(_owner: Owner) -> Symbols:
    """Whether the Mulberry symbols are installed."""
    return _described(len(symbols.codes()))


@router.post("/download")
def download_symbols(_owner: Owner) -> Symbols:
    """Have the service download the symbols, unless it has them. This may take minutes."""
    return _described(symbols.download())


@router.put("", openapi_extra={"requestBody": _ARCHIVE})
async def upload_symbols(request: Request, _owner: Owner) -> Symbols:
    """Install the symbols from their archive, for a service that has no internet."""
    return _described(await asyncio.to_thread(symbols.install, await request.body(), "ZIP"))


def _described(count: int) -> Symbols:
    return Symbols(count=count, credit=symbols.CREDIT, address=symbols.ADDRESS)
