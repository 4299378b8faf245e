"""Growth over the year, classes side by side, and pages for parents."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response

from judge.quiz import view
from judge.quiz.reports.exports import teachers_csv
from judge.quiz.reports.overview import growth_rows, overview
from judge.quiz.reports.parents import parents_pages
from judge.quiz.reports.progress import pupil_page, pupil_pages
from judge.service.context import TheService
from judge.service.routes.answers import download, files_of, keep_private
from judge.service.routes.classes import Language, PupilId, TheClass, TheRegister

ClassIds = Annotated[str, Query(max_length=2000, description="The ids of classes, with commas between.")]
router = APIRouter(prefix="/v1", tags=["classes"], dependencies=[Depends(keep_private)])


@router.get("/growth")
async def read_growth(
    service: TheService, register: TheRegister, language: Language, classes: ClassIds
) -> view.Growth:
    """One class over time, or several side by side: each quiz's mean with its interval, scale by scale."""
    chosen = await service.workers.run(register.find_classes, classes.split(","))
    return await service.workers.run(overview, register, chosen, language)


@router.get("/growth.csv", response_class=Response, responses=files_of("csv"))
async def export_growth(
    service: TheService, register: TheRegister, language: Language, classes: ClassIds
) -> Response:
    """The classes' growth as a spreadsheet."""
    growth = await read_growth(service, register, language, classes)
    return download("growth.csv", teachers_csv(growth_rows(growth, language), language))


@router.get("/pupils/{id}/parents.html", response_class=Response, responses=files_of("html"))
async def print_for_parent(
    service: TheService, register: TheRegister, language: Language, id: PupilId
) -> Response:
    """One pupil's sheet for parents, to print: level, growth, words known and words to learn."""
    page = await service.workers.run(pupil_page, register, id, language)
    return download("parents.html", await service.workers.run(parents_pages, [page], language))


@router.get("/classes/{id}/parents.html", response_class=Response, responses=files_of("html"))
async def print_for_parents(
    service: TheService, register: TheRegister, school_class: TheClass, language: Language
) -> Response:
    """A sheet for parents, to print, for each of the class's pupils who has a result."""
    pages = await service.workers.run(pupil_pages, register, school_class, language)
    return download("parents.html", await service.workers.run(parents_pages, pages, language))
