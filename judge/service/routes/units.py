"""A teacher's units of words, and the built-in art that they may use."""

from typing import Annotated

from fastapi import APIRouter, Depends, Path, Request, Response

from judge.language import LANGUAGES
from judge.quiz.art import art_card
from judge.quiz.drafting import draft_unit, pictures_for
from judge.quiz.units import Unit
from judge.service.context import Owner, TheService
from judge.service.routes.answers import Side, files_of, image_response, keep_private
from judge.service.routes.classes import Language
from judge.service.routes.quiz_schemas import (
    ArtFound,
    ArtRequest,
    DraftRequest,
    UnitDraft,
    UnitList,
    UnitRequest,
)
from judge.service.routes.quizzes import TheTeacher

router = APIRouter(prefix="/v1", tags=["units"], dependencies=[Depends(keep_private)])


UnitId = Annotated[
    str,
    Path(
        pattern="^[0-9a-f]{8,32}$",
        description="The unit's id, chosen by the caller: 8 to 32 of `0-9a-f`.",
        examples=["5e1f07c2"],
    ),
]


@router.get("/units")
async def list_units(service: TheService, teacher: TheTeacher) -> UnitList:
    """The API key's own units, then the ready ones."""

    def listed() -> UnitList:
        units = teacher.units.all()
        own = (unit for unit in units if not unit.ready)
        not_asked = {unit.id: {code: unit.not_asked(code) for code in LANGUAGES} for unit in own}
        return UnitList(units=[unit.written() for unit in units], not_asked=not_asked)

    return await service.workers.run(listed)


@router.post("/units/draft")
async def draft_words(
    service: TheService, teacher: TheTeacher, reader: Language, body: DraftRequest
) -> UnitDraft:
    """A list's words with their translations, and the pictures that show them. Nothing is stored."""
    draft = await service.workers.run(draft_unit, body.text, body.language, teacher.judge)
    words = await service.workers.run(lambda: [word.written() for word in draft.words])
    return UnitDraft(language=draft.language, words=words, notes=[note.text(reader) for note in draft.notes])


@router.put("/units/{unit}")
async def save_unit(service: TheService, teacher: TheTeacher, unit: UnitId, body: UnitRequest) -> Unit:
    """Make or replace a unit. Quizzes that were made from it stay as they are. A key may have 500."""
    return await service.workers.run(lambda: teacher.units.save(body.unit(unit)).written())


@router.delete("/units/{unit}", status_code=204, response_class=Response)
async def delete_unit(service: TheService, teacher: TheTeacher, unit: UnitId) -> None:
    """Delete one of the key's own units."""
    await service.workers.run(teacher.units.delete, unit)


@router.post("/art/search")
async def find_art(service: TheService, _owner: Owner, body: ArtRequest) -> ArtFound:
    """Built-in pictures that may show each word."""
    return ArtFound(
        pictures=await service.workers.run(lambda: [pictures_for(w, body.language) for w in body.words])
    )


@router.get("/art/{code}/image", response_class=Response, responses=files_of("png"))
async def read_art(
    request: Request,
    service: TheService,
    _owner: Owner,
    code: Annotated[str, Path(description="A code from a unit or a search.", examples=["1F415"])],
    size: Side = 448,
) -> Response:
    """A built-in picture as a PNG."""
    return await image_response(request, service, await service.painters.run(art_card, code), size)
