"""Photographs of a real table: finding the cards in one, and keeping them for games."""

import base64
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Request, Response

from judge.errors import BadInputError
from judge.messages import Message
from judge.play.real_cards import RealDeck, find_photographed, photographed
from judge.service.client.records import CutPhoto, FoundCard, KeptCard
from judge.service.context import Owner, Service, TheService
from judge.service.http.forms import refuse_a_form
from judge.service.routes.answers import Side, files_of, image_response
from judge.service.routes.schemas import PICTURE_FILE, file_body

router = APIRouter(prefix="/v1/photos", tags=["photos"])

_PREVIEW_SIDE = 2000
_FRACTION = r"(0(\.[0-9]{1,20})?|1)"

KeptId = Annotated[str, Path(description="The `id` that the card was kept under.")]
Touched = Annotated[
    str | None,
    Query(
        pattern=f"^({_FRACTION},){{7}}{_FRACTION}$",
        description="Cut only the card at these four rough corners: `x,y,x,y,…` from 0 to 1, in any order.",
    ),
]


@router.post("", dependencies=[Depends(refuse_a_form)], openapi_extra=file_body(PICTURE_FILE))
async def cut_photo(
    request: Request,
    service: TheService,
    owner: Owner,
    deck: Annotated[str, Query(description="The deck whose cards are to be recognised.")] = "default",
    corners: Touched = None,
) -> CutPhoto:
    """Find, straighten and recognise the face-up cards in a photograph, which is not kept."""
    return await service.uploaders.run(_cut, service, owner, deck, await request.body(), corners)


@router.post(
    "/cards", status_code=201, dependencies=[Depends(refuse_a_form)], openapi_extra=file_body(PICTURE_FILE)
)
async def keep_card(request: Request, service: TheService, owner: Owner) -> KeptCard:
    """Keep a new card for real tables: send a found card's `image`, decoded and turned upright.

    It answers once the judge has looked, and a retry gets the same id. A key keeps 2,000 such cards; past
    that, those longest off the table go, unless they are in use.
    """
    return await service.uploaders.run(_keep, service, owner, await request.body())


@router.get("/cards/{id}/image", response_class=Response, responses=files_of("png"))
async def read_kept_image(
    request: Request, service: TheService, owner: Owner, id: KeptId, size: Side = 448
) -> Response:
    """A photographed card as a PNG, as the judge sees it."""
    card = await service.painters.run(find_photographed, service.library(owner), id)
    return await image_response(request, service, card, size)


@router.delete("/cards", status_code=204, response_class=Response)
async def forget_cards(service: TheService, owner: Owner) -> None:
    """Erase the caller's photographed cards, but for those that are now in a deck, unit or quiz."""
    await service.uploaders.run(service.library(owner).forget_photographed)


def _cut(service: Service, owner: str, deck: str, content: bytes, corners: str | None) -> CutPhoto:
    from cards.photo.cutting import jpeg
    from judge.decks.photographs import cut_cards, open_photo

    known = RealDeck.of(service.decks.deck(owner, deck), service.library(owner)).known()
    photo = open_photo(content, "photo")
    places = None
    if corners:
        numbers = [float(each) for each in corners.split(",")]
        place = photo.fit(tuple(zip(numbers[::2], numbers[1::2], strict=True)))
        if place is None:
            raise BadInputError(Message("referee.bad_corners"), code="bad_corners")
        places = [place]
    cards = [
        FoundCard(
            corners=list(cut.corners),
            image=_text(jpeg(cut.picture)),
            id=cut.known.id if cut.known else None,
            picture=cut.known.fingerprint if cut.known and not cut.known.things else None,
        )
        for cut in cut_cards(photo, known, service.judge.turns_to_stand, places)
    ]
    return CutPhoto(cards, _text(jpeg(photo.preview(_PREVIEW_SIDE))))


def _keep(service: Service, owner: str, content: bytes) -> KeptCard:
    picture = service.library(owner).keep_photographed(content)
    card = photographed(picture, picture.id)
    service.judge.prepare([card])
    return KeptCard(card.id, picture.id)


def _text(file: bytes) -> str:
    return base64.b64encode(file).decode()
