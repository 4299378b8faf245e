"""The pupil's side of a class quiz, which needs one of the quiz's tokens and no API key."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from judge.quiz.exercises import Exercises
from judge.quiz.pupil import Pupils
from judge.quiz.view import Delivery, Exercise, Feedback, NewPaper, PupilPaper, QuizInfo
from judge.service.context import TheService, bearer_token
from judge.service.http.site import site_of
from judge.service.routes.decks import Side, image_response
from judge.service.routes.games import qr_code
from judge.service.routes.quiz_schemas import AnswerRequest, EditsRequest, PaperRequest
from judge.service.routes.quizzes import CardId, QuizId, UiLanguage, decks_of, join_url, keep_private

router = APIRouter(prefix="/v1/quizzes/{quiz}", tags=["quizzes"], dependencies=[Depends(keep_private)])


async def _pupils(service: TheService) -> Pupils:
    return Pupils(service.database, decks_of(service))


async def _exercises(service: TheService) -> Exercises:
    return Exercises(service.database, decks_of(service), service.judge)


async def _token(request: Request) -> str:
    return bearer_token(request)


async def _image_token(
    request: Request, token: Annotated[str, Query(description="Where no header can be sent.")] = ""
) -> str:
    return token or bearer_token(request)


ThePupils = Annotated[Pupils, Depends(_pupils)]
TheExercises = Annotated[Exercises, Depends(_exercises)]
Token = Annotated[str, Depends(_token)]
ImageToken = Annotated[str, Depends(_image_token)]


@router.post("/paper/edits")
async def edit_paper(
    service: TheService, pupils: ThePupils, token: Token, quiz: QuizId, body: EditsRequest
) -> Delivery:
    """Add and remove single words. What comes too late waits for the teacher; no edits are a sign of life."""
    return await service.savers.run(pupils.edit, quiz, token, [each.edit() for each in body.edits])


@router.get("/paper")
async def read_paper(service: TheService, pupils: ThePupils, token: Token, quiz: QuizId) -> PupilPaper:
    """The token's own paper, without verdicts."""
    return await service.workers.run(pupils.paper, quiz, token)


@router.post("/paper/start")
async def start_paper(service: TheService, pupils: ThePupils, token: Token, quiz: QuizId) -> PupilPaper:
    """Start a clock that has waited for the pictures to load."""
    return await service.workers.run(pupils.start, quiz, token)


@router.post("/paper/hand-in")
async def hand_in_paper(service: TheService, pupils: ThePupils, token: Token, quiz: QuizId) -> PupilPaper:
    return await service.savers.run(pupils.hand_in, quiz, token)


@router.get(
    "/paper/cards/{id}/image", response_class=Response, responses={200: {"content": {"image/png": {}}}}
)
async def read_paper_image(
    request: Request,
    service: TheService,
    pupils: ThePupils,
    token: ImageToken,
    quiz: QuizId,
    id: CardId,
    size: Side = 448,
) -> Response:
    return await image_response(
        request, service, await service.painters.run(pupils.card, quiz, token, id), size
    )


@router.get("/invitation")
async def read_invitation(service: TheService, pupils: ThePupils, token: Token, quiz: QuizId) -> QuizInfo:
    """What the join token admits to."""
    return await service.workers.run(pupils.invitation, quiz, token)


@router.post("/papers", status_code=201)
async def join_quiz(
    service: TheService, pupils: ThePupils, token: Token, quiz: QuizId, body: PaperRequest
) -> NewPaper:
    """Begin a paper, with the join token. The pupil's clock starts now, unless told to wait."""
    return await service.workers.run(pupils.join, quiz, token, body.name, body.code, body.id, wait=body.wait)


@router.get("/qr", response_class=Response, responses={200: {"content": {"image/svg+xml": {}}}})
async def read_quiz_code(
    request: Request, service: TheService, pupils: ThePupils, token: ImageToken, quiz: QuizId
) -> Response:
    """The join link as a QR code, for the join token."""
    await service.workers.run(pupils.invitation, quiz, token)
    drawing = await service.painters.run(qr_code, join_url(site_of(request, service.settings), quiz, token))
    return Response(drawing, headers={"Cache-Control": "no-store"}, media_type="image/svg+xml")


@router.get("/exercise")
async def read_exercise(service: TheService, exercises: TheExercises, token: Token, quiz: QuizId) -> Exercise:
    """The tasks that the token's pupil missed: with an exercise's token, or a paper's."""
    return await service.workers.run(exercises.read, quiz, token)


@router.post("/exercise/answers")
async def check_answer(
    service: TheService,
    exercises: TheExercises,
    token: Token,
    quiz: QuizId,
    body: AnswerRequest,
    ui_language: UiLanguage = None,
) -> Feedback:
    """Mark one word at once. Nothing is kept."""
    return await service.workers.run(exercises.check, quiz, token, body.task, body.word, ui_language)


@router.get(
    "/exercise/cards/{id}/image", response_class=Response, responses={200: {"content": {"image/png": {}}}}
)
async def read_exercise_image(
    request: Request,
    service: TheService,
    exercises: TheExercises,
    token: ImageToken,
    quiz: QuizId,
    id: CardId,
    size: Side = 448,
) -> Response:
    card = await service.painters.run(exercises.card, quiz, token, id)
    return await image_response(request, service, card, size)
