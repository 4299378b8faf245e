"""The teacher's side of a class quiz, which needs the API key."""

from collections.abc import Callable
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Path, Query, Request, Response

from judge.decks import deck_label
from judge.quiz.lesson import Lesson
from judge.quiz.pictures import drawable
from judge.quiz.quizzes import FindDeck
from judge.quiz.teacher import Opened, Teacher
from judge.quiz.units import Unit
from judge.quiz.view import NewLink, QuizMarks, QuizProgress, RejoinCode, TypedIn
from judge.service.context import Owner, Service, TheService
from judge.service.http.site import site_of
from judge.service.routes.answers import Side, download, files_of, image_response, keep_private
from judge.service.routes.quiz_schemas import (
    AnswersFile,
    DecisionRequest,
    LateRequest,
    MatchRequest,
    QuizForms,
    QuizRequest,
    Quizzes,
    SettingsRequest,
    TimeRequest,
)
from judge.service.routes.schemas import UiLanguageCode

QuizId = Annotated[str, Path(description="The quiz's id.", examples=["3f9a1c07be52d4e8"])]
PaperId = Annotated[str, Path(description="The paper's id.", examples=["be52d4e83f9a"])]
CardId = Annotated[str, Path(description="The `card` of a task or a marked word.", examples=["farmyard"])]
UiLanguage = Annotated[
    UiLanguageCode,
    Query(description="The language of sentences and files; by default that of the words.", examples=["en"]),
]
Limit = Annotated[int | None, Query(ge=1, le=10_000, description="Only so many of the newest.")]
ReportFile = Literal[
    "report.html",
    "report.csv",
    "report.json",
    "report.xlsx",
    "answers.csv",
    "cards.csv",
    "grades.csv",
    "unsure.csv",
]


def join_url(site: str, quiz: str, token: str) -> str:
    return f"{site}/#quiz={quiz}.{token}"


def decks_of(service: Service) -> FindDeck:
    return lambda owner, source: service.decks.for_quiz(owner, deck_label(source))


async def _teacher(service: TheService, owner: Owner) -> Teacher:
    return Teacher(service.database, owner, decks_of(service), lambda: service.judge)


TheTeacher = Annotated[Teacher, Depends(_teacher)]


async def _lesson(teacher: TheTeacher, quiz: QuizId) -> Lesson:
    return Lesson(teacher, quiz)


async def _link(request: Request, service: TheService) -> Callable[[Opened], NewLink]:
    site = site_of(request, service.settings)
    return lambda opened: NewLink(*opened, join_url(site, *opened))


TheLesson = Annotated[Lesson, Depends(_lesson)]
Link = Annotated[Callable[[Opened], NewLink], Depends(_link)]
router = APIRouter(prefix="/v1", tags=["quizzes"], dependencies=[Depends(keep_private)])


@router.post("/quizzes", status_code=201)
async def create_quiz(service: TheService, teacher: TheTeacher, body: QuizRequest, link: Link) -> NewLink:
    """Open a quiz, and get its join link. Choosing new tasks may take several seconds.

    A key may have 5,000 quizzes, with 200 pupils in each. Past 10,000 stored forms, a new form serves only
    its own quiz.
    """
    return link(await service.workers.run(body.open, teacher))


@router.get("/quizzes")
async def list_quizzes(
    service: TheService,
    teacher: TheTeacher,
    limit: Limit = None,
    before: Annotated[
        float | None, Query(allow_inf_nan=False, description="Only those `created` before this.")
    ] = None,
) -> Quizzes:
    """The API key's quizzes, newest first."""
    return Quizzes(quizzes=await service.workers.run(teacher.quizzes, limit, before))


@router.get("/quiz-forms")
async def list_quiz_forms(service: TheService, teacher: TheTeacher, limit: Limit = None) -> QuizForms:
    """The stored forms, which a new quiz may use again."""
    return QuizForms(forms=await service.workers.run(teacher.forms, limit))


@router.get("/quizzes/{quiz}")
async def read_quiz(service: TheService, lesson: TheLesson) -> QuizProgress:
    """How far each pupil has got. It judges nothing, so it may be asked for every second."""
    return await service.workers.run(lesson.progress)


@router.delete("/quizzes/{quiz}", status_code=204, response_class=Response)
async def delete_quiz(
    service: TheService,
    lesson: TheLesson,
    results: Annotated[bool, Query(description="Also take its results out of the gradebook.")] = False,
) -> None:
    """Delete a quiz with its papers. Its results stay in the gradebook, unless `results` is given."""
    await service.workers.run(lesson.delete, results=results)


@router.post("/quizzes/{quiz}/link")
async def renew_quiz_link(service: TheService, lesson: TheLesson, link: Link) -> NewLink:
    """A new join link in place of the old one. Pupils who have begun go on."""
    return link(await service.workers.run(lesson.renew_link))


@router.delete("/quizzes/{quiz}/papers/{paper}", status_code=204, response_class=Response)
async def delete_paper(service: TheService, lesson: TheLesson, paper: PaperId) -> None:
    """Remove one paper, and its result."""
    await service.workers.run(lesson.remove_paper, paper)


@router.get("/quizzes/{quiz}/cards/{id}/image", response_class=Response, responses=files_of("png"))
async def read_quiz_image(
    request: Request, service: TheService, lesson: TheLesson, id: CardId, size: Side = 448
) -> Response:
    """A task's card as a PNG, for the teacher."""
    (card,) = drawable([await service.painters.run(lesson.card, id)])
    return await image_response(request, service, card, size)


@router.get("/quizzes/{quiz}/marks")
async def read_marks(service: TheService, lesson: TheLesson, ui_language: UiLanguage = None) -> QuizMarks:
    """The scores so far, and each distinct word with its verdict."""
    return await service.workers.run(lesson.marks, ui_language)


@router.post("/quizzes/{quiz}/decisions")
async def decide_word(
    service: TheService,
    lesson: TheLesson,
    body: DecisionRequest,
    ui_language: UiLanguage = None,
) -> QuizMarks:
    """Settle or overrule a word for the whole class, in this quiz and later ones."""
    return await service.workers.run(lesson.decide, body.card, body.word, ui_language, accept=body.accept)


@router.post("/quizzes/{quiz}/close")
async def close_quiz(service: TheService, lesson: TheLesson) -> QuizProgress:
    """End every paper, and put the results into the gradebook."""
    return await service.workers.run(lesson.close)


@router.get(
    "/quizzes/{quiz}/files/{file}",
    response_class=Response,
    responses=files_of("html", "csv", "json", "xlsx"),
)
async def read_report(
    service: TheService,
    lesson: TheLesson,
    file: Annotated[ReportFile, Path(description="Which of the files.")],
    ui_language: UiLanguage = None,
) -> Response:
    """A closed quiz's report: the files that `wordjudge mark` writes."""
    return download(file, await service.workers.run(lesson.file, file, ui_language))


@router.get("/quizzes/{quiz}/sheets/{file}", response_class=Response, responses=files_of("pdf", "xlsx"))
async def read_sheet(
    service: TheService,
    lesson: TheLesson,
    file: Annotated[str, Path(description="A form's code, and `.pdf` or `.xlsx`.", examples=["K7QM2-A.pdf"])],
    ui_language: UiLanguage = None,
) -> Response:
    """The sheet to print, or the spreadsheet to type its answers into."""
    return download(file, await service.workers.run(lesson.sheet, file, ui_language))


@router.post("/quizzes/{quiz}/answers")
async def type_in_answers(
    service: TheService, lesson: TheLesson, body: AnswersFile, ui_language: UiLanguage = None
) -> TypedIn:
    """Enter printed sheets as handed-in papers. With a bad row, nothing is entered."""
    return await service.workers.run(lesson.type_in, body.file, ui_language)


@router.delete("/quizzes/{quiz}/decisions")
async def undo_decision(
    service: TheService,
    lesson: TheLesson,
    card: Annotated[str, Query(description="The `card` that was decided on.", examples=["farmyard"])],
    word: Annotated[str, Query(description="The `word` that was decided on.", examples=["cream"])],
    ui_language: UiLanguage = None,
) -> QuizMarks:
    """Undo the teacher's decision, and leave the word to the judge again."""
    return await service.workers.run(lesson.decide, card, word, ui_language, accept=None)


@router.post("/quizzes/{quiz}/reopen")
async def reopen_quiz(service: TheService, lesson: TheLesson) -> QuizProgress:
    """Undo closing: pupils whose time is not up can write again, and others can join."""
    return await service.workers.run(lesson.reopen)


@router.post("/quizzes/{quiz}/settings")
async def configure_quiz(service: TheService, lesson: TheLesson, body: SettingsRequest) -> QuizProgress:
    """Change how a quiz is graded, or open it for practice."""
    grading = body.grading.grading() if body.grading else None
    return await service.workers.run(lesson.configure, grading, body.practice)


@router.post("/quizzes/{quiz}/time", status_code=204, response_class=Response)
async def give_time(service: TheService, lesson: TheLesson, body: TimeRequest) -> None:
    """Give more time to one paper, or to all that are not handed in."""
    await service.workers.run(lesson.give_time, body.paper, body.seconds)


@router.post("/quizzes/{quiz}/papers/{paper}/rejoin-code")
async def make_rejoin_code(service: TheService, lesson: TheLesson, paper: PaperId) -> RejoinCode:
    """Undo a hand-in, and give a code that moves the paper to another device."""
    return await service.workers.run(lesson.rejoin_code, paper)


@router.post("/quizzes/{quiz}/papers/{paper}/late", status_code=204, response_class=Response)
async def settle_late_words(
    service: TheService, lesson: TheLesson, paper: PaperId, body: LateRequest
) -> None:
    """Take or leave words that came late or found the card full. One that was left can still be taken."""
    shown = None if body.words is None else [word.edit() for word in body.words]
    instead_of = [word.edit() for word in body.instead_of]
    await service.workers.run(lesson.settle_late, paper, take=body.take, shown=shown, instead_of=instead_of)


@router.post("/quizzes/{quiz}/papers/{paper}/pupil", status_code=204, response_class=Response)
async def match_paper(service: TheService, lesson: TheLesson, paper: PaperId, body: MatchRequest) -> None:
    """Say whose paper it is, and perhaps join it to the one that they have."""
    await service.workers.run(lesson.match, paper, body.pupil, body.name, join=body.join)


@router.post("/quizzes/{quiz}/repeat", status_code=201)
async def repeat_quiz(service: TheService, lesson: TheLesson, link: Link) -> NewLink:
    """Open a quiz in which each pupil gets a parallel form that they have not had."""
    return link(await service.workers.run(lesson.repeat))


@router.post("/quizzes/{quiz}/practise", status_code=201)
async def practise_quiz(service: TheService, lesson: TheLesson, link: Link) -> NewLink:
    """Open a quiz of the tasks that anybody missed or misspelt in this one."""
    return link(await service.workers.run(lesson.practise))


@router.post("/quizzes/{quiz}/next-unit")
async def make_quiz_unit(service: TheService, lesson: TheLesson) -> Unit:
    """Make a unit of a closed level test's `next_words`. Asking again gives the same one."""
    return await service.workers.run(lesson.next_unit)
