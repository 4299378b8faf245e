"""The caller's library of pictures."""

from functools import reduce
from tempfile import SpooledTemporaryFile
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Request, Response
from pydantic import BaseModel, Field

from cards import Card
from judge.decks.library import UNTIL_ERASED, Library, Picture, Use, without_teaching
from judge.errors import RefusedError
from judge.messages import Message
from judge.service.client.records import CardWords, DescribedCard, PictureInfo, PictureUse
from judge.service.context import Owner, Service, TheService, check_may_change, has_key
from judge.service.http import limits
from judge.service.http.forms import refuse_a_form
from judge.service.http.problems import language_of
from judge.service.routes import decks
from judge.service.routes.answers import Side, files_of, image_response
from judge.service.routes.schemas import PICTURE_FILE, Body, Fingerprint, Name, file_body, with_example

router = APIRouter(prefix="/v1/pictures", tags=["pictures"])

_EXAMPLE = "9f86d081884c7d659a2feaa0c55ad015"

PictureId = Annotated[
    Fingerprint,
    Path(description="The picture's id, or the `fingerprint` of a card or ruling.", examples=[_EXAMPLE]),
]


class UploadedPicture(BaseModel):
    """A picture that is now in the library."""

    id: str
    """What requests give as `picture.id`: the file's fingerprint, or that of the picture which it is known
    to be."""


class Pictures(BaseModel):
    """The caller's library."""

    pictures: list[PictureInfo]
    """The newest first."""


class PictureChange(Body):
    """What is left out stays as it is."""

    model_config = with_example({"turns": 1})

    name: Name | None = None
    """A label for people; nothing depends on it."""
    turns: int | None = Field(None, ge=0, le=3)
    """Quarter turns clockwise from how it first came, not from how it is."""


class Merge(Body):
    """The picture that this one is the same as."""

    model_config = with_example({"into": _EXAMPLE})

    into: Fingerprint
    """The id of the picture that stays."""


@router.post(
    "", status_code=201, dependencies=[Depends(refuse_a_form)], openapi_extra=file_body(PICTURE_FILE)
)
async def upload_picture(
    request: Request,
    service: TheService,
    owner: Owner,
    name: Annotated[Name, Query(description="A label for it, such as its file's name.")] = "",
    small: Annotated[bool, Query(description="Keep only a JPEG of at most 1,024 pixels.")] = False,
) -> UploadedPicture:
    """Keep a picture for a day, and then for as long as something uses it.

    Send the answer, `{"id": …}`, as `picture` to judge, to ask for suggestions or to add a ruling. Past
    512 MB or 5,000 uploads in a day, a key's oldest go, unless they are in use. A key's library may have
    25 GB.
    """
    library = service.library(owner)
    with SpooledTemporaryFile(limits.BODY_BYTES) as file:
        async for part in request.stream():
            file.write(part)
        file.seek(0)
        picture = await service.painters.run(lambda: library.upload(file.read(), name, small=small))
    return UploadedPicture(id=picture.id)


@router.get("")
async def list_pictures(request: Request, service: TheService, owner: Owner) -> Pictures:
    """All the caller's pictures, and what uses each."""
    library = service.library(owner)
    return Pictures(pictures=await service.workers.run(lambda: _infos(request, library, library.all())))


@router.get("/{id}")
async def read_picture(request: Request, service: TheService, owner: Owner, id: PictureId) -> PictureInfo:
    """One picture, and what uses it."""
    return await service.workers.run(_info, request, service.library(owner), id)


@router.patch("/{id}")
async def change_picture(
    request: Request, service: TheService, owner: Owner, id: PictureId, body: PictureChange
) -> PictureInfo:
    """Turn or name a picture. Its rulings stay. A folder's card is copied here, and its file left alone.

    A picture that a teacher's work uses needs the key.
    """

    def work() -> PictureInfo:
        library = service.library(owner)
        check_may_change(request, library, [id])
        service.decks.adopt(owner, id)
        if body.name is not None:
            library.rename(id, body.name)
        if body.turns is not None:
            library.turn(id, body.turns)
            service.decks.index([library.picture(id).card])
        return _info(request, library, id)

    return await service.uploaders.run(work)


@router.post("/{id}/merge")
async def merge_picture(
    request: Request, service: TheService, owner: Owner, id: PictureId, body: Merge
) -> PictureInfo:
    """Say that two pictures are one. The other gets this one's words, rulings and uses.

    It is safe to repeat. A picture that a teacher's work uses needs the key.
    """
    library = service.library(owner)
    await service.workers.run(check_may_change, request, library, [id, body.into])
    await service.uploaders.run(library.merge, id, body.into)
    return await service.workers.run(_info, request, library, body.into)


@router.delete("/{id}", status_code=204, response_class=Response)
async def erase_picture(
    request: Request,
    service: TheService,
    owner: Owner,
    id: PictureId,
    force: Annotated[bool, Query(description="Erase it even though something uses it.")] = False,
) -> None:
    """Leave no copy of a picture. Without `force`, one that is in use is refused, with what uses it.

    A picture that a teacher's work uses needs the key.
    """

    def work() -> None:
        library = service.library(owner)
        picture = library.picture(id)
        check_may_change(request, library, [id])
        if not force and (uses := library.uses([picture])[picture.id]):
            raise RefusedError(Message("library.in_use", uses=_listed(uses)), code="picture_in_use")
        library.erase([id])

    await service.uploaders.run(work)


@router.get("/{id}/image", response_class=Response, responses=files_of("png"))
async def read_picture_image(
    request: Request, service: TheService, owner: Owner, id: PictureId, size: Side = 448
) -> Response:
    """The picture as a PNG, as the judge sees it. The fingerprint of any deck's card serves too."""
    card = await service.painters.run(service.decks.card_of, owner, id)
    return await image_response(request, service, card, size)


@router.get("/{id}/words")
async def read_picture_words(service: TheService, owner: Owner, id: PictureId) -> CardWords:
    """The picture's own words, and its decks' where it has none."""
    return decks.words_of(await _card(service, owner, id))


@router.patch("/{id}/words")
async def change_picture_words(
    request: Request, service: TheService, owner: Owner, id: PictureId, body: decks.NewWords
) -> CardWords:
    """Correct the picture's words, wherever it is used. One that a teacher's work uses needs the key."""
    library = service.library(owner)
    await service.workers.run(check_may_change, request, library, [id])
    await service.uploaders.run(library.reword, id, body.language, body.words)
    return decks.words_of(await _card(service, owner, id))


@router.get("/{id}/sight")
async def read_picture_sight(
    service: TheService, owner: Owner, id: PictureId, language: decks.SightLanguage
) -> decks.CardSight:
    """What the judge sees on the picture."""
    return await service.workers.run(decks.sight_of, service, await _card(service, owner, id), language)


@router.post("/{id}/describe")
async def describe_picture(
    request: Request, service: TheService, owner: Owner, id: PictureId, body: decks.Agreement
) -> DescribedCard:
    """Have the operator's vision model add words to the picture, as for a deck's card.

    `GET /v1/decks/default/describing` gives the address to agree to.
    """
    library = service.library(owner)

    def find() -> tuple[Card, bool]:
        picture = library.picture(id)
        return picture.card, picture.words.described

    return await decks.described(request, service, library, body, find)


async def _card(service: Service, owner: str, fingerprint: str) -> Card:
    return (await service.workers.run(service.library(owner).picture, fingerprint)).card


def _info(request: Request, library: Library, fingerprint: str) -> PictureInfo:
    return _infos(request, library, [library.picture(fingerprint)])[0]


def _infos(request: Request, library: Library, pictures: list[Picture]) -> list[PictureInfo]:
    language = language_of(request.headers)
    uses = library.uses(pictures)
    if not has_key(request):
        uses = {picture: without_teaching(each) for picture, each in uses.items()}
    return [
        PictureInfo(
            id=each.id,
            name=each.stored.name,
            turns=each.stored.turns,
            added=each.stored.added,
            photographed=each.stored.on_table is not None,
            kept_until=None if each.stored.kept_until == UNTIL_ERASED else each.stored.kept_until,
            uses=[
                PictureUse(use.kind, use.name, use.count, use.message.text(language)) for use in uses[each.id]
            ],
        )
        for each in pictures
    ]


def _listed(uses: list[Use]) -> Message:
    messages = (use.message for use in uses[:12])
    return reduce(lambda first, second: Message("library.both", first=first, second=second), messages)
