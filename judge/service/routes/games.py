"""Games: creating, joining, moving and following. A game's own tokens need no API key."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Path, Query, Request, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent
from msgspec import to_builtins

from cards.overview import Place, card_side, overview
from judge.errors import NotFoundError, WordJudgeError
from judge.play.online.room import Caller
from judge.play.online.view import GameState, GameStatus, NewGame, NewSeat, Review
from judge.play.online.viewer import Viewer
from judge.service.context import Owner, TheGameService, TheService, bearer_token, owner_of
from judge.service.http import limits
from judge.service.http.problems import Problem, to_json
from judge.service.http.site import site_of
from judge.service.http.streams import Follower
from judge.service.routes.answers import PRIVATE, Side, files_of, image_response, qr_response
from judge.service.routes.decks import CardId
from judge.service.routes.game_schemas import GameRequest, Games, JoinRequest, MoveRequest, TokenRequest
from judge.service.routes.schemas import UiLanguageCode
from judge.store.tokens import PREFIX

router = APIRouter(prefix="/v1/games", tags=["games"])
# The routes that only show one game.
showing = APIRouter(prefix="/v1/games", tags=["games"])

GameId = Annotated[str, Path(description="The game's id.", examples=["3f9a1c07be52"])]
# How often the host's stream shows that they are there.
_PRESENCE_SECONDS = 5.0
# How often a guest's stream looks whether the host is back on another replica.
_RETURN_SECONDS = 15.0


async def _sender(request: Request) -> Caller:
    token = bearer_token(request)
    if token.startswith(PREFIX) and request.scope["wordjudge.owner"] is None:
        return Caller(token)
    return Caller(owner=await owner_of(request))


async def _reader(
    request: Request,
    token: Annotated[
        str, Query(description="The token, for `EventSource` and `<img>`, which send no header.")
    ] = "",
) -> Caller:
    return Caller(token) if token else await _sender(request)


async def _viewer(
    request: Request,
    service: TheGameService,
    ui_language: Annotated[
        UiLanguageCode,
        Query(
            description="The language of the prompt, titles, log and refusals; by default the game's.",
            examples=["en"],
        ),
    ] = None,
    since: Annotated[int, Query(ge=0, description="Leave out log lines up to this version.")] = 0,
    peek: Annotated[bool, Query(description="Do not count this as a sign that the host is there.")] = False,
) -> Viewer:
    return Viewer(ui_language, since, site_of(request, service.settings), peek)


Sender = Annotated[Caller, Depends(_sender)]
Reader = Annotated[Caller, Depends(_reader)]
TheViewer = Annotated[Viewer, Depends(_viewer)]


@router.post("", status_code=201, response_model=NewGame)
async def create_game(service: TheService, owner: Owner, viewer: TheViewer, body: GameRequest) -> Response:
    """Deal a game, or open a lobby. The caller becomes its host.

    A key keeps 500 games, besides those played in a terminal. Past that, its oldest finished one goes;
    with none, the answer is `too_many_games`. A game is deleted after 7 days without a change, unless it
    was played in a terminal.
    """
    create = service.games.create
    return _answer(await service.workers.run(create, owner, body.options(), viewer, lobby=body.lobby), 201)


@router.get("")
async def list_games(
    service: TheService,
    owner: Owner,
    status: Annotated[GameStatus | None, Query(description="Only games of this status.")] = None,
) -> Games:
    """The caller's games, newest first. The household's include those of its terminal."""
    return Games(games=await service.workers.run(service.games.owned_by, owner, status))


@showing.get("/{game}", response_model=GameState)
async def read_game(service: TheGameService, caller: Reader, viewer: TheViewer, game: GameId) -> Response:
    """A game's state, as the caller may see it."""
    return _answer(await service.workers.run(service.games.read, game, caller, viewer))


@router.delete("/{game}", status_code=204, response_class=Response)
async def delete_game(service: TheService, caller: Sender, game: GameId) -> None:
    """Delete a game. Only its host may.

    An unfinished daily challenge only loses its token; it can be begun anew once it has expired or been
    erased from the statistics.
    """
    await service.workers.run(service.games.delete, game, caller)


@router.post("/{game}/host", status_code=201, response_model=NewGame)
async def host_game(
    service: TheService, owner: Owner, viewer: TheViewer, game: GameId, body: TokenRequest
) -> Response:
    """Go on with a game, a terminal's too, under a new host token.

    The new token has the host's seats; the old one and its join link end.
    """
    hand_over = service.games.hand_over
    return _answer(await service.workers.run(hand_over, game, Caller(owner=owner), body.id, viewer), 201)


@router.post("/{game}/seats", status_code=201, response_model=NewSeat)
async def join_game(
    service: TheService, caller: Sender, viewer: TheViewer, game: GameId, body: JoinRequest
) -> Response:
    """Take seats in the lobby, or later a vacant one. It needs the join token, or the host."""
    join = service.games.join
    return _answer(await service.workers.run(join, game, caller, body.players, body.id, viewer), 201)


@router.post("/{game}/moves", response_model=GameState)
async def make_move(
    service: TheService, caller: Sender, viewer: TheViewer, game: GameId, body: MoveRequest
) -> Response:
    """Make a move. Each `type` says whether a seat or the host may.

    It answers once the move is in the database; for a claim, once its verdict is. After a 503 or a lost
    answer, send the same move again with the same `id`. Take `moment`, `pawn`, `claim` and `player` from
    the state that the person saw, and a double tap acts once. A match may have 20,000 changes.
    """
    return _answer(await service.workers.run(service.games.move, game, caller, body.move(), viewer))


@showing.get("/{game}/review", response_model=Review)
async def review_round(service: TheGameService, caller: Reader, viewer: TheViewer, game: GameId) -> Response:
    """In the phase `review`, good words that nobody said."""
    return _answer(await service.workers.run(service.games.review, game, caller, viewer))


@showing.get("/{game}/qr", response_class=Response, responses=files_of("svg"))
async def read_join_code(request: Request, service: TheGameService, caller: Reader, game: GameId) -> Response:
    """The join link as a QR code, for the host's token or the join token."""
    link = await service.workers.run(service.games.link, game, caller, site_of(request, service.settings))
    return await qr_response(service, link)


@showing.get("/{game}/cards/{id}/image", response_class=Response, responses=files_of("png"))
async def read_game_image(
    request: Request,
    service: TheGameService,
    caller: Reader,
    game: GameId,
    id: CardId,
    size: Side = 448,
) -> Response:
    """A card of this game as a PNG, once the game has started."""
    card = await service.painters.run(service.games.card, game, caller, id)
    return await image_response(request, service, card, size)


@showing.get("/{game}/image", response_class=Response, responses=files_of("png"))
async def read_table_image(
    service: TheGameService,
    caller: Reader,
    game: GameId,
    width: Annotated[
        int, Query(ge=300, le=limits.TABLE_IMAGE_WIDTH, description="The picture's width, in pixels.")
    ] = 1200,
) -> Response:
    """The whole table as one PNG, such as a chat bot can post.

    Each card stands under the `number` that a `claim` takes, a taken card is faint, and the deck's credit
    is at the foot. It shows no titles. Before the cards are dealt, the answer is `not_started`.
    """
    deck, cards, credit = await service.workers.run(service.games.table, game, caller)

    def draw() -> bytes:
        side = min(card_side(len(cards), width), limits.IMAGE_SIDE)
        places = [
            Place(card.number, service.png(deck.card(card.id), side), card.taken_by is not None)
            for card in cards
        ]
        return overview(places, width, credit)

    return Response(await service.painters.run(draw), headers=PRIVATE, media_type="image/png")


@dataclass(frozen=True)
class _Opened:
    follower: Follower
    first: GameState


async def _open(
    response: Response,
    service: TheGameService,
    caller: Reader,
    viewer: TheViewer,
    game: GameId,
    last_event_id: Annotated[
        int | None, Header(ge=0, description="The last event's id. It takes the place of `since`.")
    ] = None,
) -> AsyncIterator[_Opened]:
    """What may be refused happens here, before the stream begins, so that an error gets its status."""
    response.headers.update(PRIVATE)
    owner = await service.workers.run(service.games.owner, game, caller)
    if last_event_id is not None:
        viewer = replace(viewer, since=last_event_id)
    # Followed before it is first read, so that no change falls between.
    with service.streams.following(game, owner, caller.token) as follower:
        yield _Opened(follower, await service.workers.run(service.games.read, game, caller, viewer))


@showing.get("/{game}/events", response_class=EventSourceResponse)
async def follow_game(
    service: TheGameService,
    caller: Reader,
    viewer: TheViewer,
    game: GameId,
    opened: Annotated[_Opened, Depends(_open)],
) -> AsyncIterator[ServerSentEvent]:
    """Follow a game as server-sent events.

    A `state` event comes at once and after each change; quick changes may come as one. Its data is a
    `GameState` in JSON, whose `log` has only the lines since the previous event, and its id is the
    `version`. When `host_away` changes, a state comes with the same `version`. `gone` ends the stream when
    the game or the seat no longer exists. A comment comes every 15 seconds of quiet.

    `EventSource` resumes by itself, on any replica: `Last-Event-ID`, or `since`, brings the lines that
    were missed. A phone can vanish without closing its stream, so a page does best to open it with `peek`,
    and to read the state every ten seconds.

    Each replica allows 40 streams for a token, 2,000 for a key's games and 5,000 in all.
    """
    follower = opened.follower
    state = opened.first
    # Somebody is at this table, whichever replica opened it.
    service.expect_words(state.options.language)
    host_away = state.host_away
    yield ServerSentEvent(retry=1000)
    while not service.streams.closed:
        if state.version > follower.version or state.host_away != host_away:
            host_away = state.host_away
            follower.version = state.version
            # In ASCII, as some clients end a line at U+2028 and its like, which a card's title may hold.
            data = json.dumps(to_builtins(state), separators=(",", ":"))
            yield ServerSentEvent(event="state", id=str(state.version), raw_data=data)
        with suppress(TimeoutError):
            await asyncio.wait_for(follower.woken(), _patience(state, viewer))
        if service.streams.closed:
            return
        try:
            news = replace(viewer, since=follower.version)
            state = await service.workers.run(service.games.read, game, caller, news)
        except NotFoundError:
            yield ServerSentEvent(event="gone", data={})
            return
        except (WordJudgeError, Problem):
            continue  # The stream is still behind, so a later poll wakes it again.


def _patience(state: GameState, viewer: Viewer) -> float | None:
    """Seconds until the game is read again though it has not changed."""
    if state.you.host:
        return None if viewer.peek else _PRESENCE_SECONDS
    return max(1.0, state.host_away_in) if state.host_away_in else _RETURN_SECONDS


def _answer(content: Any, status: int = 200) -> Response:
    return Response(to_json(to_builtins(content)), status, PRIVATE, "application/json")
