"""For whoever runs the service: liveness, readiness and metrics."""

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel

from judge.service.context import TheService
from judge.service.http.problems import Problem

router = APIRouter(tags=["operations"])


class Status(BaseModel):
    """All is well; anything else is an error."""

    status: str = "ok"
    """Always `ok`."""


@router.get("/health")
async def health() -> Status:
    """The process is alive."""
    return Status()


@router.get("/ready")
async def ready(service: TheService) -> Status:
    """The dictionaries are loaded and the database can be written; otherwise 503."""
    if not service.warm.is_set():
        raise Problem(503, "starting", retry_after=2)
    await service.workers.run(service.database.check_ready)
    return Status()


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def metrics(service: TheService) -> Response:
    """Counts and times of requests and verdicts, in Prometheus's text format."""
    return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)
