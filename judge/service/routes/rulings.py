"""What people decided, kept for each owner."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Response
from pydantic import BaseModel

from judge.errors import NotFoundError
from judge.messages import Message
from judge.rulings.book import Ruling, ruling_on
from judge.rulings.export import FORMAT, from_export, to_export
from judge.service.context import Owner, TheService
from judge.service.http.problems import json_response
from judge.service.routes.schemas import Fingerprint, LanguageCode, Name, RulingRequest

router = APIRouter(prefix="/v1/rulings", tags=["rulings"])

_RULING = Ruling("9f86d081884c7d659a2feaa0c55ad015", "en", "cheese", True, "default", "farmyard")

Export = Annotated[
    dict[str, Any],
    Body(
        description="An export, as `GET /v1/rulings` gives it; up to 16 MB.", examples=[to_export([_RULING])]
    ),
]


class Rulings(BaseModel):
    """Rulings in the form that the import route and `wordjudge rulings import` take."""

    format: str = FORMAT.stamp["format"]
    """Always `wordjudge-rulings`."""
    version: int = FORMAT.version
    """The version of this form."""
    rulings: list[Ruling]
    """The rulings."""


class Imported(BaseModel):
    """The outcome of an import."""

    imported: int
    """How many rulings the export held."""


@router.get("", response_model=Rulings)
async def list_rulings(service: TheService, owner: Owner) -> Response:
    """All the caller's rulings, in the form that import takes."""
    return await service.workers.run(lambda: json_response(to_export(service.rulings(owner).all())))


@router.post("", status_code=201)
async def add_ruling(service: TheService, owner: Owner, body: RulingRequest) -> Rulings:
    """Remember a person's decision for this card and the word's lemma.

    It decides later verdicts for the caller's key only. The answer has what was stored.
    """

    def work() -> Rulings:
        card = service.card(owner, body)
        ruling = ruling_on(card, body.word, body.language, accept=body.accept)
        service.rulings(owner).rule(card, ruling)
        return Rulings(rulings=[ruling])

    return await service.workers.run(work)


@router.delete("", status_code=204, response_class=Response)
async def remove_ruling(
    service: TheService,
    owner: Owner,
    fingerprint: Annotated[
        Fingerprint, Query(description="The ruling's `fingerprint`.", examples=[_RULING.fingerprint])
    ],
    language: Annotated[LanguageCode, Query(description="Its `language`.", examples=[_RULING.language])],
    lemma: Annotated[Name, Query(description="Its `lemma`.", examples=[_RULING.lemma])],
) -> None:
    """Forget one ruling, named as it is listed."""

    def work() -> bool:
        picture = service.library(owner).find([fingerprint]).get(fingerprint)
        return service.rulings(owner).remove(
            fingerprint, language, lemma, picture.fingerprints if picture else ()
        )

    if not await service.workers.run(work):
        raise NotFoundError(Message("rulings.none_such_here"), code="unknown_ruling")


@router.post("/import")
async def import_rulings(service: TheService, owner: Owner, body: Export) -> Imported:
    """Add an export's rulings to the caller's own: all of them, or none if one is faulty."""

    def work() -> Imported:
        rulings = from_export(body)
        service.rulings(owner).save(rulings)
        return Imported(imported=len(rulings))

    return await service.workers.run(work)
