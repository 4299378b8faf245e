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


class Rulings(BaseModel):
    format: str = FORMAT.stamp["format"]
    version: int = FORMAT.version
    rulings: list[Ruling]


class Imported(BaseModel):
    imported: int


@router.get("", response_model=Rulings)
async def list_rulings(service: TheService, owner: Owner) -> Response:
    """All the caller's rulings, in the form that import takes."""
    return await service.workers.run(lambda: json_response(to_export(service.rulings(owner).all())))


@router.post("", status_code=201)
async def add_ruling(service: TheService, owner: Owner, body: RulingRequest) -> Rulings:
    """Remember a human's decision for this card and the word's lemma. Answers with what was stored."""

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
    fingerprint: Annotated[Fingerprint, Query(examples=[_RULING.fingerprint])],
    language: Annotated[LanguageCode, Query(examples=[_RULING.language])],
    lemma: Annotated[Name, Query(examples=[_RULING.lemma])],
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
async def import_rulings(
    service: TheService, owner: Owner, body: Annotated[dict[str, Any], Body(examples=[to_export([_RULING])])]
) -> Imported:
    """Add an export's rulings to the caller's own: all of them, or none if one is faulty."""

    def work() -> Imported:
        rulings = from_export(body)
        service.rulings(owner).save(rulings)
        return Imported(imported=len(rulings))

    return await service.workers.run(work)
