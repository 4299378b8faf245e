"""A teacher's classes and pupils, which need the API key."""

from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Request, Response

from judge.messages import DEFAULT_LANGUAGE
from judge.quiz import view
from judge.quiz.classes import SchoolClass
from judge.quiz.register import Register
from judge.quiz.reports import progress
from judge.quiz.reports.exports import teachers_csv
from judge.quiz.sheets.class_list import read_class_list
from judge.quiz.sheets.printing import codes_pdf
from judge.quiz.units import Unit
from judge.service.context import TheService
from judge.service.http.site import site_of
from judge.service.routes.answers import download, files_of, keep_private
from judge.service.routes.quiz_schemas import (
    Classes,
    ClassRequest,
    PupilList,
    PupilRenameRequest,
    RenameRequest,
)
from judge.service.routes.quizzes import TheTeacher
from judge.service.routes.schemas import UiLanguageCode

MAX_DOUBTFUL = 200
PupilId = Annotated[str, Path(description="The pupil's id.")]
router = APIRouter(prefix="/v1", tags=["classes"], dependencies=[Depends(keep_private)])


async def _register(teacher: TheTeacher) -> Register:
    return teacher.register


async def _language(
    ui_language: Annotated[
        UiLanguageCode,
        Query(description="The language of sentences and files; by default English.", examples=["en"]),
    ] = None,
) -> str:
    return ui_language or DEFAULT_LANGUAGE


TheRegister = Annotated[Register, Depends(_register)]
Language = Annotated[str, Depends(_language)]


async def _class(
    service: TheService, register: TheRegister, id: Annotated[str, Path(description="The class's id.")]
) -> SchoolClass:
    return await service.workers.run(register.find_class, id)


TheClass = Annotated[SchoolClass, Depends(_class)]


@router.get("/classes")
async def list_classes(service: TheService, register: TheRegister) -> Classes:
    """Each class with its list. Pupils of no class are under one with no name."""
    return Classes(classes=list(map(_shown, await service.workers.run(register.classes))))


@router.post("/classes")
async def add_to_class(
    service: TheService, register: TheRegister, language: Language, body: ClassRequest
) -> view.ClassList:
    """Make a class, or add pupils to its list. Each gets a code to join quizzes with.

    A key may have 500 classes, with 1,000 pupils on each list.
    """

    def add() -> view.ClassList:
        source = body.file or body.pupils.strip().encode(errors="replace")
        if not source:
            return _shown(register.add_pupils(body.name, []))
        read = read_class_list(source)
        return _shown(
            register.add_pupils(body.name, read.names), [note.text(language) for note in read.notes]
        )

    return await service.workers.run(add)


@router.post("/classes/{id}/name")
async def rename_class(
    service: TheService, register: TheRegister, school_class: TheClass, body: RenameRequest
) -> view.ClassList:
    """Rename a class, or merge it into another.

    Its results, quizzes and rulings go with it. In a merge, pupils of the same name stay two.
    """
    return _shown(
        await service.workers.run(register.rename_class, school_class.name, body.name, merge=body.merge)
    )


@router.delete("/classes/{id}", status_code=204, response_class=Response)
async def delete_class(service: TheService, register: TheRegister, school_class: TheClass) -> None:
    """Delete a class that has no pupils."""
    await service.workers.run(register.delete_class, school_class.name)


@router.get("/classes/{id}/words")
async def read_class_words(
    service: TheService, register: TheRegister, school_class: TheClass, language: Language
) -> view.ClassWords:
    """Pupils by words: how each word went when it was last asked."""
    return await service.workers.run(progress.class_words, register.gradebook(school_class.name), language)


@router.get("/classes/{id}/words.csv", response_class=Response, responses=files_of("csv"))
async def export_class_words(
    service: TheService, register: TheRegister, school_class: TheClass, language: Language
) -> Response:
    """The table of pupils by words, as a spreadsheet."""
    grid = await read_class_words(service, register, school_class, language)
    return download("words.csv", teachers_csv(progress.grid_rows(grid, language), language))


@router.get("/classes/{id}/codes.pdf", response_class=Response, responses=files_of("pdf"))
async def print_codes(service: TheService, school_class: TheClass, language: Language) -> Response:
    """A slip with each pupil's code, to print."""
    return download("codes.pdf", await service.painters.run(codes_pdf, school_class, language))


@router.get("/pupils")
async def list_pupils(service: TheService, register: TheRegister) -> PupilList:
    """Everybody who is on a class's list, or of whom a paper or a result is kept."""
    return PupilList(pupils=await service.workers.run(register.entries))


@router.delete("/pupils/{id}")
async def delete_pupil(
    service: TheService,
    register: TheRegister,
    id: PupilId,
    also: Annotated[
        list[str] | None, Query(max_length=MAX_DOUBTFUL, description="Ids of doubtful work to delete too.")
    ] = None,
) -> view.PupilErased:
    """Delete a pupil, with their papers and results, for good."""
    erased = await service.workers.run(register.delete_pupils, [id, *(also or ())])
    return view.PupilErased(erased.results, erased.papers, erased.wiped, erased.doubtful)


@router.get("/pupils/{id}/doubtful")
async def list_doubtful(service: TheService, register: TheRegister, id: PupilId) -> PupilList:
    """Work under a name that may be this pupil's, which deleting them would leave."""
    return PupilList(pupils=await service.workers.run(register.doubtful, id))


@router.get("/pupils/{id}")
async def read_pupil(
    service: TheService, register: TheRegister, language: Language, id: PupilId
) -> view.PupilPage:
    """A pupil's every result, and the words known and missed, under the class's present rulings."""
    return await service.workers.run(progress.pupil_page, register, id, language)


@router.get("/pupils/{id}/results.csv", response_class=Response, responses=files_of("csv"))
async def export_pupil(
    service: TheService, register: TheRegister, language: Language, id: PupilId
) -> Response:
    """A pupil's results and words, as a spreadsheet."""
    page = await read_pupil(service, register, language, id)
    return download("results.csv", teachers_csv(progress.page_rows(page, language), language))


@router.post("/pupils/{id}/name")
async def rename_pupil(
    service: TheService, register: TheRegister, language: Language, id: PupilId, body: PupilRenameRequest
) -> view.PupilPage:
    """Rename a pupil, or merge them into another.

    Their papers and results go with them. After a merge, the answer is the pupil who remains.
    """
    pupil = await service.workers.run(
        register.rename_pupil, id, body.name, merge=body.merge, namesake=body.namesake
    )
    return await read_pupil(service, register, language, pupil.id)


@router.post("/pupils/{id}/code")
async def renew_pupil_code(
    service: TheService, register: TheRegister, language: Language, id: PupilId
) -> view.PupilPage:
    """A new personal code in place of the old one."""
    await service.workers.run(register.renew_code, id)
    return await read_pupil(service, register, language, id)


@router.post("/pupils/{id}/exercise", status_code=201)
async def make_exercise(
    request: Request, service: TheService, teacher: TheTeacher, id: PupilId
) -> view.NewLink:
    """A link at which the pupil practises the words that they missed. It ends their earlier one."""
    site = site_of(request, service.settings)
    quiz, token = await service.workers.run(teacher.exercise, id)
    return view.NewLink(quiz, token, f"{site}/#exercise={quiz}.{token}")


@router.post("/pupils/{id}/next-unit")
async def make_pupil_unit(service: TheService, teacher: TheTeacher, id: PupilId) -> Unit:
    """Make a unit of the words to learn after the pupil's latest level test. Asking again gives the same."""
    return await service.workers.run(teacher.next_unit, id)


def _shown(school_class: SchoolClass, notes: list[str] | None = None) -> view.ClassList:
    pupils, waiting = (
        [view.ListedPupil(pupil.id, pupil.name, pupil.code) for pupil in group]
        for group in (school_class.pupils, school_class.waiting)
    )
    return view.ClassList(
        school_class.id, school_class.name, school_class.listed, pupils, waiting, notes or []
    )
