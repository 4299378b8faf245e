"""The pupil's side of a class quiz, which needs one of the quiz's tokens and no API key."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from judge.quiz import exercises
from judge.quiz.pupil import Device
from judge.quiz.view import Delivery, Exercise, Feedback, NewPaper, PupilPaper, QuizInfo
from judge.service.context import TheService, bearer_token
from judge.service.http.site import site_of
from judge.service.routes.decks import Side, image_response
from judge.service.routes.games import qr_code
from judge.service.routes.quiz_schemas import AnswerRequest, EditsRequest, PaperRequest
from judge.service.routes.quizzes import (
    CardId,
    QuizId,
    UiLanguage,
    decks_of,
    files_of,
    join_url,
    keep_private,
)

router = APIRouter(prefix="/v1/quizzes/{quiz}", tags=["quizzes"], dependencies=[Depends(keep_private)])


async def _device(request: Request, service: TheService, quiz: QuizId) -> Device:
    return Device(service.database, decks_of(service), quiz, bearer_token(request))


TheDevice = Annotated[Device, Depends(_device)]


async def _viewer(
    device: TheDevice, token: Annotated[str, Query(description="Where no header can be sent.")] = ""
) -> Device:
    return replace(device, token=token or device.token)


Viewer = Annotated[Device, Depends(_viewer)]


@router.post("/paper/edits")
async def edit_paper(service: TheService, device: TheDevice, body: EditsRequest) -> Delivery:
    """Add and remove single words. What comes too late waits for the teacher; no edits are a sign of life."""
    return await service.savers.run(device.edit, [each.edit() for each in body.edits])


@router.get("/paper")
async def read_paper(service: TheService, device: TheDevice) -> PupilPaper:
    """The token's own paper, without verdicts."""
    return await service.workers.run(device.paper)


@router.post("/paper/start")
async def start_paper(service: TheService, device: TheDevice) -> PupilPaper:
    """Start a clock that has waited for the pictures to load."""
    return await service.workers.run(device.start)


@router.post("/paper/hand-in")
async def hand_in_paper(service: TheService, device: TheDevice) -> PupilPaper:
    return await service.savers.run(device.hand_in)


@router.get("/paper/cards/{id}/image", response_class=Response, responses=files_of("png"))
async def read_paper_image(
    request: Request, service: TheService, device: Viewer, id: CardId, size: Side = 448
) -> Response:
    return await image_response(request, service, await service.painters.run(device.card, id), size)


@router.get("/invitation")
async def read_invitation(service: TheService, device: TheDevice) -> QuizInfo:
    """What the join token admits to."""
    return await service.workers.run(device.invitation)


@router.post("/papers", status_code=201)
async def join_quiz(service: TheService, device: TheDevice, body: PaperRequest) -> NewPaper:
    """Begin a paper, with the join token. The pupil's clock starts now, unless told to wait."""
    return await service.workers.run(device.join, body.name, body.code, body.id, wait=body.wait)


@router.get("/qr", response_class=Response, responses={200: {"content": {"image/svg+xml": {}}}})
async def read_quiz_code(request: Request, service: TheService, device: Viewer) -> Response:
    """The join link as a QR code, for the join token."""
    await service.workers.run(device.invitation)
    url = join_url(site_of(request, service.settings), device.quiz_id, device.token)
    drawing = await service.painters.run(qr_code, url)
    return Response(drawing, headers={"Cache-Control": "no-store"}, media_type="image/svg+xml")


@router.get("/exercise")
async def read_exercise(service: TheService, device: TheDevice) -> Exercise:
    """The tasks that the token's pupil missed: with an exercise's token, or a paper's."""
    return await service.workers.run(exercises.read, device)


@router.post("/exercise/answers")
async def check_answer(
    service: TheService, device: TheDevice, body: AnswerRequest, ui_language: UiLanguage = None
) -> Feedback:
    """Mark one word at once. Nothing is kept."""
    return await service.workers.run(
        exercises.check, device, service.judge, body.task, body.word, ui_language
    )


@router.get("/exercise/cards/{id}/image", response_class=Response, responses=files_of("png"))
async def read_exercise_image(
    request: Request, service: TheService, device: Viewer, id: CardId, size: Side = 448
) -> Response:
    card = await service.painters.run(exercises.picture, device, id)
    return await image_response(request, service, card, size)
