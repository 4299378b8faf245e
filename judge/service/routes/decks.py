"""Decks, their cards and their pictures."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import BaseModel
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException

from cards import Card
from judge.messages import Message
from judge.service.client.records import CardSummary, DeckStatus, DeckSummary
from judge.service.context import Owner, Service, TheService
from judge.service.http import limits
from judge.service.http.problems import Problem, language_of
from judge.service.library import OpenDeck

router = APIRouter(prefix="/v1/decks", tags=["decks"])

DeckName = Annotated[str, Path(examples=["default"])]
Side = Annotated[int, Query(ge=16, le=limits.IMAGE_SIDE, description="The longest side, in pixels.")]
_FILES = {"type": "array", "items": {"type": "string", "format": "binary"}, "maxItems": limits.DECK_FILES}
_UPLOAD = {"schema": {"type": "object", "required": ["files"], "properties": {"files": _FILES}}}


class Decks(BaseModel):
    decks: list[DeckSummary]


class Cards(BaseModel):
    cards: list[CardSummary]


@router.get("")
async def list_decks(service: TheService, owner: Owner) -> Decks:
    """The decks that come with the service, then the caller's own."""
    shared = [opened.deck for opened in service.library.shared.values()]
    uploads = await service.workers.run(service.library.uploads, owner)
    return Decks(
        decks=[DeckSummary(deck.name, deck.version, len(deck.cards), uploaded=False) for deck in shared]
        + [DeckSummary(deck.name, deck.version, deck.cards, uploaded=True) for deck in uploads]
    )


@router.put(
    "/{deck}",
    status_code=202,
    openapi_extra={"requestBody": {"required": True, "content": {"multipart/form-data": _UPLOAD}}},
)
async def upload_deck(
    request: Request, service: TheService, owner: Owner, deck: Annotated[str, Path(examples=["pets"])]
) -> DeckStatus:
    """Make or replace a deck from the files of a deck's folder. Indexing goes on in the background."""
    service.library.check_name(deck)
    try:
        form = await request.form(max_files=limits.DECK_FILES, max_fields=10)
    except HTTPException as error:
        if error.detail.startswith("Too many files"):
            raise Problem(
                422, "too_many_items", Message("service.too_many_files", limit=limits.DECK_FILES)
            ) from error
        raise
    try:
        sent = [file for file in form.getlist("files") if isinstance(file, UploadFile)]
        if not sent:
            raise Problem(422, "invalid_request", Message("service.no_files"))
        files = ((file.filename or "", file.file.read()) for file in sent)
        return _status(request, await service.uploaders.run(service.library.upload, owner, deck, files))
    finally:
        await form.close()


@router.get("/{deck}")
async def read_deck(request: Request, service: TheService, owner: Owner, deck: DeckName) -> DeckStatus:
    """A deck, and how far its indexing has got."""
    return _status(request, await service.workers.run(service.library.open, owner, deck))


@router.delete("/{deck}", status_code=204, response_class=Response)
async def delete_deck(
    service: TheService, owner: Owner, deck: Annotated[str, Path(examples=["pets"])]
) -> None:
    await service.workers.run(service.library.delete, owner, deck)


@router.get("/{deck}/cards")
async def list_cards(service: TheService, owner: Owner, deck: DeckName) -> Cards:
    found = await service.workers.run(service.library.deck, owner, deck)
    return Cards(cards=[CardSummary(card.id, dict(card.title), card.fingerprint) for card in found.cards])


@router.get(
    "/{deck}/cards/{id}/image", response_class=Response, responses={200: {"content": {"image/png": {}}}}
)
async def read_image(
    request: Request,
    service: TheService,
    owner: Owner,
    deck: DeckName,
    id: Annotated[str, Path(examples=["farmyard"])],
    size: Side = 448,
) -> Response:
    """The card as the judge sees it. It is always a PNG, whatever was uploaded."""
    found = await service.painters.run(service.library.deck, owner, deck)
    return await image_response(request, service, found.card(id), size)


async def image_response(request: Request, service: Service, card: Card, size: int) -> Response:
    headers = {"ETag": f'"{card.fingerprint}-{size}"', "Cache-Control": "private, no-cache"}
    if headers["ETag"] in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    png = await service.painters.run(service.pictures.png, card, size)
    return Response(png, headers=headers, media_type="image/png")


def _status(request: Request, opened: OpenDeck) -> DeckStatus:
    deck, indexing = opened.deck, opened.indexing
    return DeckStatus(
        name=deck.name,
        version=deck.version,
        cards=len(deck.cards),
        uploaded=opened.files is not None,
        state=indexing.state,
        indexed=indexing.done,
        error=indexing.error.text(language_of(request.headers)) if indexing.error else None,
        notes=list(deck.notes),
        credit=deck.credit,
    )
