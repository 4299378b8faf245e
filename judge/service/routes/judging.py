"""Verdicts and suggestions."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Request, Response, UploadFile
from pydantic import ValidationError

from cards import CardsError
from judge.errors import WordJudgeError
from judge.messages import Message
from judge.protocol import Question, Verdict
from judge.service.context import CardFinder, Owner, Service, TheService, owner_of, service_of
from judge.service.drawing import lent
from judge.service.http import limits
from judge.service.http.forms import refuse_json
from judge.service.http.problems import Problem, as_problem, invalid_request, json_response, language_of
from judge.service.routes import schemas

router = APIRouter(prefix="/v1", tags=["judge"])


class PictureForm(schemas.WordRequest):
    """A word with its picture."""

    picture: UploadFile
    """The picture's file, with the limits of `POST /v1/pictures`."""


@router.post("/judge", response_model=Verdict)
async def judge_word(request: Request, body: schemas.JudgeRequest) -> Response:
    """Does a word count for a card? A rejection is an answer (200), and no error."""
    # Called rather than declared: solving dependencies costs as much as a verdict.
    service, owner = await service_of(request), await owner_of(request)

    def work() -> Verdict:
        return service.judge_for(owner).judge(body.question(service.card(owner, body)))

    return json_response(_given(service, await service.workers.run(work)))


@router.post("/judge/batch", response_model=schemas.BatchAnswer)
async def judge_batch(
    request: Request, service: TheService, owner: Owner, body: schemas.BatchRequest
) -> Response:
    """Many questions, answered in order. A bad item gets an `error`, and does not spoil the others."""

    def work() -> Response:
        language = language_of(request.headers)
        finder = CardFinder(service, owner)
        asked = [_read_item(finder, item) for item in body.items]
        answers = iter(_judge_all(service, owner, [q for q in asked if isinstance(q, Question)]))
        results = [next(answers) if isinstance(item, Question) else item for item in asked]
        return json_response({"results": [_result(service, each, language) for each in results]})

    return await service.workers.run(work)


@router.post("/judge/table", response_model=schemas.TableAnswer)
async def judge_table(service: TheService, owner: Owner, body: schemas.TableRequest) -> Response:
    """One word against several cards of a deck, or pictures of the library."""

    def work() -> Response:
        cards = CardFinder(service, owner).table(body)
        verdicts = []
        for answer in _judge_all(service, owner, [body.question(card) for card in cards]):
            if not isinstance(answer, Verdict):
                raise answer
            verdicts.append(answer)
        accepted = [verdict for verdict in verdicts if verdict.verdict == "accept"]
        best = max(accepted, key=lambda verdict: verdict.probability).card if accepted else None
        return json_response({"results": [_given(service, verdict) for verdict in verdicts], "best": best})

    return await service.workers.run(work)


@router.post("/judge/picture", response_model=Verdict, dependencies=[Depends(refuse_json)])
async def judge_picture(
    service: TheService, owner: Owner, form: Annotated[PictureForm, Form(media_type="multipart/form-data")]
) -> Response:
    """One word against a picture that is sent with it and not stored.

    For several words, upload the picture with `POST /v1/pictures` and send the answer as `picture`.
    """

    def work() -> Verdict:
        with lent(form.picture.file.read()) as card:
            return service.judge_for(owner).judge(form.question(card))

    return json_response(_given(service, await service.lookers.run(work)))


@router.post("/suggestions")
async def suggest(service: TheService, owner: Owner, body: schemas.SuggestRequest) -> schemas.Suggestions:
    """Words that the judge accepts for a card, best first."""

    def work() -> schemas.Suggestions:
        found = service.judge_for(owner).suggest(
            service.card(owner, body),
            body.language,
            letter=body.letter,
            limit=body.limit,
            strictness=body.strictness,
        )
        return schemas.Suggestions(suggestions=found)

    return await service.workers.run(work)


def _judge_all(service: Service, owner: str, questions: list[Question]) -> list[Verdict | WordJudgeError]:
    if sum(question.point is not None for question in questions) > limits.BATCH_POINTS:
        raise Problem(422, "too_many_points", Message("service.too_many_points", limit=limits.BATCH_POINTS))
    return service.judge_for(owner).judge_batch(questions)


def _read_item(finder: CardFinder, item: object) -> Question | Problem:
    try:
        asked = schemas.JudgeRequest.model_validate(item)
        return asked.question(finder.card(asked))
    except ValidationError as error:
        return invalid_request([each | {"loc": ("body", *each["loc"])} for each in error.errors()], item)
    except (WordJudgeError, CardsError) as error:
        return as_problem(error)


def _result(service: Service, result: Verdict | Exception, language: str) -> dict[str, Any]:
    if isinstance(result, Verdict):
        return _given(service, result)
    return {"error": as_problem(result).to_dict(language)}


def _given(service: Service, verdict: Verdict) -> dict[str, Any]:
    service.metrics.count_verdict(verdict)
    return vars(verdict)
