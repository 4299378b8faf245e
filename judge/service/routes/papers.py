"""The pupil's side of a class quiz, which needs one of the quiz's tokens and no API key."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from judge.quiz import exercises
from judge.quiz.pupil import Device
from judge.quiz.view import Delivery, Exercise, Feedback, NewPaper, PupilPaper, QuizInfo
from judge.service.context import TheService, bearer_token
from judge.service.http.site import site_of
from judge.service.routes.answers import Side, files_of, image_response, keep_private, qr_response
from judge.service.routes.quiz_schemas import AnswerRequest, EditsRequest, PaperRequest
from judge.service.routes.quizzes import CardId, QuizId, UiLanguage, decks_of, join_url

router = APIRouter(prefix="/v1/quizzes/{quiz}", tags=["papers"], dependencies=[Depends(keep_private)])


async def _device(request: Request, service: TheService, quiz: QuizId) -> Device:
    return Device(service.database, decks_of(service), quiz, bearer_token(request))


TheDevice = Annotated[Device, Depends(_device)]


async def _viewer(
    device: TheDevice,
    token: Annotated[str, Query(description="The token, for `<img>`, which sends no header.")] = "",
) -> Device:
    return replace(device, token=token or device.token)


Viewer = Annotated[Device, Depends(_viewer)]


@router.post("/paper/edits")
async def edit_paper(service: TheService, device: TheDevice, body: EditsRequest) -> Delivery:
    """With a paper's token: add and remove single words.

    An edit is never refused for being late: after the end, or on a full card, it waits for the teacher, up
    to 4 for each line of the paper. A device that the paper has left may still deliver; what it sends more
    than 20 seconds after its first delivery waits too. Send an empty list every few seconds, as a device
    that is silent for 20 shows as `offline`.
    """
    return await service.savers.run(device.edit, [each.edit() for each in body.edits])


@router.get("/paper")
async def read_paper(service: TheService, device: TheDevice) -> PupilPaper:
    """With a paper's token: its tasks, words and time left, without verdicts."""
    return await service.workers.run(device.paper)


@router.post("/paper/start")
async def start_paper(service: TheService, device: TheDevice) -> PupilPaper:
    """With a paper's token: start a clock that has waited for the pictures to load."""
    return await service.workers.run(device.start)


@router.post("/paper/hand-in")
async def hand_in_paper(service: TheService, device: TheDevice) -> PupilPaper:
    """With a paper's token: hand it in."""
    return await service.savers.run(device.hand_in)


@router.get("/paper/cards/{id}/image", response_class=Response, responses=files_of("png"))
async def read_paper_image(
    request: Request, service: TheService, device: Viewer, id: CardId, size: Side = 448
) -> Response:
    """With a paper's token: a task's card as a PNG."""
    return await image_response(request, service, await service.painters.run(device.card, id), size)


@router.get("/invitation")
async def read_invitation(service: TheService, device: TheDevice) -> QuizInfo:
    """With the join token: the quiz's rules."""
    return await service.workers.run(device.invitation)


@router.post("/papers", status_code=201)
async def join_quiz(service: TheService, device: TheDevice, body: PaperRequest) -> NewPaper:
    """With the join token: begin a paper. The pupil's clock starts now, unless it is told to `wait`."""
    return await service.workers.run(device.join, body.name, body.code, body.id, wait=body.wait)


@router.get("/qr", response_class=Response, responses=files_of("svg"))
async def read_quiz_code(request: Request, service: TheService, device: Viewer) -> Response:
    """With the join token: the join link as a QR code, in SVG."""
    await service.workers.run(device.invitation)
    url = join_url(site_of(request, service.settings), device.quiz_id, device.token)
    return await qr_response(service, url)


@router.get("/exercise")
async def read_exercise(service: TheService, device: TheDevice) -> Exercise:
    """With an exercise's token, or a paper's once `practice` is allowed: the tasks that the pupil missed."""
    return await service.workers.run(exercises.read, device)


@router.post("/exercise/answers")
async def check_answer(
    service: TheService, device: TheDevice, body: AnswerRequest, ui_language: UiLanguage = None
) -> Feedback:
    """With the token that reads the exercise: mark one word at once. Nothing is kept."""
    return await service.workers.run(
        exercises.check, device, service.judge, body.task, body.word, ui_language
    )


@router.get("/exercise/cards/{id}/image", response_class=Response, responses=files_of("png"))
async def read_exercise_image(
    request: Request, service: TheService, device: Viewer, id: CardId, size: Side = 448
) -> Response:
    """With the token that reads the exercise: a task's card as a PNG."""
    card = await service.painters.run(exercises.picture, device, id)
    return await image_response(request, service, card, size)
