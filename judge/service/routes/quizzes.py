"""The teacher's side of a class quiz, which needs the API key."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Path, Query, Request, Response

from judge.quiz import exports
from judge.quiz.gradebook import Gradebook
from judge.quiz.online.quizzes import TOKEN_PREFIX, unknown
from judge.quiz.online.teacher import Teacher
from judge.quiz.online.view import NewLink, PupilErased, PupilSummary, QuizMarks, QuizProgress
from judge.quiz.pupils import pupil_key
from judge.service.context import TheService, bearer_token, owner_of
from judge.service.http.problems import Problem
from judge.service.http.site import site_of
from judge.service.routes.decks import Side, image_response
from judge.service.routes.quiz_schemas import DecisionRequest, PupilList, QuizForms, QuizRequest, Quizzes

QuizId = Annotated[str, Path(examples=["3f9a1c07be52d4e8"])]
PaperId = Annotated[str, Path(examples=["be52d4e83f9a"])]
CardId = Annotated[str, Path(examples=["farmyard"])]
UiLanguage = Annotated[str | None, Query(description="By default the words'.", examples=["en"])]
ReportFile = Literal["report.html", "report.csv", "report.json", "report.xlsx", "answers.csv", "cards.csv"]
_MEDIA_TYPES = {
    "html": "text/html",
    "csv": "text/csv",
    "json": "application/json",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


async def keep_private(response: Response) -> None:
    response.headers["Cache-Control"] = "no-store"


def join_url(site: str, quiz: str, token: str) -> str:
    return f"{site}/#quiz={quiz}.{token}"


async def _owner(request: Request, service: TheService) -> str:
    is_api_key = service.settings.keys and request.scope["wordjudge.owner"] is not None
    if bearer_token(request).startswith(TOKEN_PREFIX) and not is_api_key:
        raise Problem(403, "teacher_only", "Only the teacher may do that, with the API key.")
    return await owner_of(request)


TeachingOwner = Annotated[str, Depends(_owner)]


async def _teacher(service: TheService, owner: TeachingOwner) -> Teacher:
    return Teacher(service.database, owner, service.library.deck, service.judge_for)


TheTeacher = Annotated[Teacher, Depends(_teacher)]
router = APIRouter(prefix="/v1", tags=["quizzes"], dependencies=[Depends(keep_private)])


@router.post("/quizzes", status_code=201)
async def create_quiz(
    request: Request, service: TheService, teacher: TheTeacher, body: QuizRequest
) -> NewLink:
    """Open a quiz. Choosing new tasks may take several seconds."""
    site = site_of(request, service.settings)
    quiz, token = await service.workers.run(
        teacher.create, body.tasks(), body.deck, body.name, body.class_name
    )
    return NewLink(quiz, token, join_url(site, quiz, token))


@router.get("/quizzes")
async def list_quizzes(service: TheService, teacher: TheTeacher) -> Quizzes:
    """The API key's quizzes, newest first."""
    return Quizzes(quizzes=await service.workers.run(teacher.quizzes))


@router.get("/quiz-forms")
async def list_quiz_forms(service: TheService, teacher: TheTeacher) -> QuizForms:
    """The stored forms, which a new quiz may use again."""
    return QuizForms(forms=await service.workers.run(teacher.forms))


@router.get("/quizzes/{quiz}")
async def read_quiz(service: TheService, teacher: TheTeacher, quiz: QuizId) -> QuizProgress:
    """How far each pupil has got. It judges nothing, so it may be asked for every second."""
    return await service.workers.run(teacher.progress, quiz)


@router.delete("/quizzes/{quiz}", status_code=204, response_class=Response)
async def delete_quiz(
    service: TheService,
    teacher: TheTeacher,
    quiz: QuizId,
    results: Annotated[bool, Query(description="Also take its results out of the gradebook.")] = False,
) -> None:
    await service.workers.run(teacher.delete, quiz, results=results)


@router.post("/quizzes/{quiz}/link")
async def renew_quiz_link(
    request: Request, service: TheService, teacher: TheTeacher, quiz: QuizId
) -> NewLink:
    """A new join link in place of the old one. Pupils who have begun go on."""
    site = site_of(request, service.settings)
    token = await service.workers.run(teacher.renew_link, quiz)
    return NewLink(quiz, token, join_url(site, quiz, token))


@router.post("/quizzes/{quiz}/papers/{paper}/release", status_code=204, response_class=Response)
async def release_paper(service: TheService, teacher: TheTeacher, quiz: QuizId, paper: PaperId) -> None:
    """End the paper's token, and let the next who joins under its name go on with it, even if handed in."""
    await service.workers.run(teacher.release, quiz, paper)


@router.delete("/quizzes/{quiz}/papers/{paper}", status_code=204, response_class=Response)
async def delete_paper(service: TheService, teacher: TheTeacher, quiz: QuizId, paper: PaperId) -> None:
    """Remove one paper, and its result."""
    await service.workers.run(teacher.remove_paper, quiz, paper)


@router.get(
    "/quizzes/{quiz}/cards/{id}/image",
    response_class=Response,
    responses={200: {"content": {"image/png": {}}}},
)
async def read_quiz_image(
    request: Request, service: TheService, teacher: TheTeacher, quiz: QuizId, id: CardId, size: Side = 448
) -> Response:
    return await image_response(request, service, await service.painters.run(teacher.card, quiz, id), size)


@router.get("/quizzes/{quiz}/marks")
async def read_marks(
    service: TheService, teacher: TheTeacher, quiz: QuizId, ui_language: UiLanguage = None
) -> QuizMarks:
    """The scores so far, and each distinct word with its verdict."""
    return await service.workers.run(teacher.marks, quiz, ui_language)


@router.post("/quizzes/{quiz}/decisions")
async def decide_word(
    service: TheService,
    teacher: TheTeacher,
    quiz: QuizId,
    body: DecisionRequest,
    ui_language: UiLanguage = None,
) -> QuizMarks:
    """Settle or overrule a word for the whole class, in this quiz and later ones."""
    return await service.workers.run(
        teacher.decide, quiz, body.card, body.word, ui_language, accept=body.accept
    )


@router.post("/quizzes/{quiz}/close")
async def close_quiz(service: TheService, teacher: TheTeacher, quiz: QuizId) -> QuizProgress:
    """End every paper, and put the results into the gradebook."""
    return await service.workers.run(teacher.close, quiz)


@router.get(
    "/quizzes/{quiz}/files/{file}",
    response_class=Response,
    responses={200: {"content": {kind: {} for kind in _MEDIA_TYPES.values()}}},
)
async def read_report(
    service: TheService, teacher: TheTeacher, quiz: QuizId, file: ReportFile, ui_language: UiLanguage = None
) -> Response:
    """A closed quiz's report: the files that `wordjudge mark` writes."""
    content = await service.workers.run(lambda: exports.report_file(file, *teacher.report(quiz, ui_language)))
    headers = {"Cache-Control": "no-store", "Content-Disposition": f'attachment; filename="{file}"'}
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[file.rpartition(".")[2]])


@router.get("/pupils")
async def list_pupils(service: TheService, owner: TeachingOwner) -> PupilList:
    """Everybody of whom a paper or a result is kept."""
    found = await service.workers.run(Gradebook(service.database, owner).pupils)
    return PupilList(pupils=[PupilSummary(p.name, p.class_name, len(p.results), p.papers) for p in found])


@router.delete("/pupils")
async def delete_pupil(
    service: TheService,
    owner: TeachingOwner,
    name: Annotated[str, Query(examples=["Ema K."])],
    class_name: Annotated[str, Query(description="Empty for a pupil of no class.", examples=["4.B"])] = "",
) -> PupilErased:
    """Delete a pupil's papers and results in one class, for good."""
    gradebook, key = Gradebook(service.database, owner, class_name or None), pupil_key(name)
    known = await service.workers.run(gradebook.pupils)
    if not any((pupil_key(each.name), each.class_name) == (key, gradebook.class_name) for each in known):
        raise unknown("pupil")
    erased = await service.workers.run(gradebook.delete_pupil, name)
    return PupilErased(erased.results, erased.papers, erased.wiped)
