"""The service as an ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI

from judge.referee.local import LocalJudge
from judge.service.context import Service
from judge.service.http import openapi
from judge.service.http.cors import Cors
from judge.service.http.guard import Guard
from judge.service.http.keys import Keyring
from judge.service.http.problems import answer_errors_with_problems
from judge.service.routes import (
    classes,
    decks,
    games,
    growth,
    judging,
    lock,
    network,
    operations,
    papers,
    photos,
    pictures,
    quizzes,
    rulings,
    solo,
    symbols,
    units,
)
from judge.service.settings import Settings
from judge.service.web import pages, reference
from judge.store.database import Database

# Tried in order, so the busiest comes first.
ROUTERS = [
    judging.router,
    games.router,
    games.showing,
    papers.router,
    quizzes.router,
    classes.router,
    growth.router,
    units.router,
    symbols.router,
    decks.router,
    pictures.router,
    photos.router,
    rulings.router,
    solo.router,
    lock.router,
    network.router,
    operations.router,
    pages.router,
    reference.router,
]


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        return self.openapi_schema or openapi.complete(super().openapi(), ROUTERS)


def create_app(settings: Settings, database: Database, judge: LocalJudge) -> FastAPI:
    keyring = Keyring(settings.keys)
    service = Service(settings, database, judge)

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        service.start()
        yield
        service.close()

    app = _App(
        title="wordjudge",
        version=version("wordjudge"),
        summary="An impartial referee for a picture-and-word board game, in Slovak and English.",
        lifespan=lifespan,
        # FastAPI's own documentation pages load scripts from outside, so `reference` has /docs.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    app.state.keyring = keyring
    for router in ROUTERS:
        app.include_router(router)
    answer_errors_with_problems(app)
    app.add_middleware(Guard, settings=settings, keyring=keyring, metrics=service.metrics)
    if settings.cors_origins:
        app.add_middleware(Cors, origins=settings.cors_origins)
    return app
