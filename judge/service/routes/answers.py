"""What routes share in answering: pictures, QR codes, downloads, and keeping an answer out of caches."""

import io
from typing import Annotated, Any

import segno
from fastapi import Query, Request, Response

from cards import Card
from judge.service.context import GameService
from judge.service.http import limits

PRIVATE = {"Cache-Control": "no-store"}
Side = Annotated[int, Query(ge=16, le=limits.IMAGE_SIDE, description="The longest side, in pixels.")]
_MEDIA_TYPES = {
    "html": "text/html",
    "csv": "text/csv",
    "pdf": "application/pdf",
    "png": "image/png",
    "svg": "image/svg+xml",
    "json": "application/json",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


async def keep_private(response: Response) -> None:
    response.headers.update(PRIVATE)


def download(name: str, content: bytes) -> Response:
    headers = {**PRIVATE, "Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[name.rpartition(".")[2]])


def files_of(*endings: str) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`."""
    return {200: {"content": {_MEDIA_TYPES[ending]: {} for ending in endings}}}


async def image_response(request: Request, service: GameService, card: Card, size: int) -> Response:
    headers = {"ETag": f'"{card.look}-{size}"', "Cache-Control": "private, no-cache"}
    if headers["ETag"] in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    png = await service.painters.run(service.png, card, size)
    return Response(png, headers=headers, media_type="image/png")


async def qr_response(service: GameService, link: str) -> Response:
    return Response(await service.painters.run(qr_code, link), headers=PRIVATE, media_type="image/svg+xml")


def qr_code(link: str) -> bytes:
    drawing = io.BytesIO()
    segno.make_qr(link, error="m").save(drawing, kind="svg", scale=8, light="white", omitsize=True)
    return drawing.getvalue()
