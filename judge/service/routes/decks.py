"""Decks, their cards and their pictures."""

from collections.abc import Callable
from dataclasses import fields
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import AfterValidator, BaseModel, Field
from starlette.requests import ClientDisconnect

from cards import Card
from cards.deck import SHOWN
from judge.decks.library import ARRIVING_SECONDS, Library
from judge.errors import RefusedError, note_message
from judge.messages import Message
from judge.referee.deck_check import things_seen
from judge.scoring.description import concept_named
from judge.service.client.records import (
    CardSummary,
    CardWords,
    DeckStatus,
    DeckSummary,
    DescribedCard,
    Describing,
)
from judge.service.context import GameService, Owner, Service, TheService
from judge.service.decks.indexing import OpenDeck
from judge.service.http import limits
from judge.service.http.forms import files_sent
from judge.service.http.guard import with_slashes
from judge.service.http.problems import language_of
from judge.service.routes.schemas import Body, Fingerprint, LanguageCode, Name, with_example

router = APIRouter(prefix="/v1/decks", tags=["decks"])

DeckName = Annotated[str, Path(examples=["default"]), AfterValidator(with_slashes)]
OwnDeckName = Annotated[str, Path(examples=["pets"]), AfterValidator(with_slashes)]
CardId = Annotated[str, Path(examples=["farmyard"])]
Side = Annotated[int, Query(ge=16, le=limits.IMAGE_SIDE, description="The longest side, in pixels.")]
SightLanguage = Annotated[LanguageCode, Query()]
_Words = Annotated[list[Name] | None, Field(max_length=200)]
_PICTURE = {"image/*": {"schema": {"type": "string", "format": "binary"}}}
_FILES = {"type": "array", "items": {"type": "string", "format": "binary"}, "maxItems": limits.DECK_FILES}
_UPLOAD = {"schema": {"type": "object", "required": ["files"], "properties": {"files": _FILES}}}


class Decks(BaseModel):
    decks: list[DeckSummary]


class Cards(BaseModel):
    cards: list[CardSummary]


class NewName(Body):
    model_config = with_example({"name": "Our pets"})

    name: Name


class NewWords(Body):
    """Each field that is sent replaces the card's words of that kind, in that language."""

    model_config = with_example({"language": "en", "labels": ["dog", "ball"], "refuse": ["cat"]})

    language: LanguageCode
    title: Name | None = None
    labels: _Words = None
    details: _Words = None
    themes: _Words = None
    accept: _Words = None
    refuse: _Words = None
    targets: _Words = None

    @property
    def words(self) -> dict[str, Any]:
        return self.model_dump(exclude={"language"}, exclude_none=True)


class ListedWord(BaseModel):
    kind: str = Field(description="`labels`, `details` or `themes`.")
    language: str
    word: str
    name: str | None = Field(description="The judge's name for it in the language asked for, if it has one.")


class CardSight(BaseModel):
    picture: str = Field(description="The card's fingerprint.")
    things: list[str] = Field(description="The clearest first.")
    clear: bool = Field(description="False if the one thing is only the judge's best guess.")
    listed: list[ListedWord] = Field(description="The card's own labels, details and themes.")


class Agreement(Body):
    model_config = with_example({"agreed": "http://localhost:11434"})

    agreed: Name = Field(
        description="The `address` that the caller was shown. With any other, nothing is sent."
    )


@router.get("")
async def list_decks(service: TheService, owner: Owner) -> Decks:
    """The decks that come with the service, then the caller's own."""
    return Decks(decks=await service.workers.run(service.decks.summaries, owner))


@router.put(
    "/{deck}",
    status_code=202,
    openapi_extra={"requestBody": {"required": True, "content": {"multipart/form-data": _UPLOAD}}},
)
async def upload_deck(request: Request, service: TheService, owner: Owner, deck: OwnDeckName) -> DeckStatus:
    """Make or replace a deck from the files of a deck's folder. Indexing goes on in the background."""
    service.decks.check_name(deck)
    async with files_sent(request, b"files") as files:
        await service.uploaders.run(service.decks.own(owner).replace, deck, files)
    return _status(request, await service.workers.run(service.decks.open, owner, deck))


@router.patch("/{deck}")
async def rename_deck(
    request: Request, service: TheService, owner: Owner, deck: OwnDeckName, body: NewName
) -> DeckStatus:
    """The name is only a label: its games, quizzes, units and rulings go on."""
    return _status(request, await service.uploaders.run(service.decks.rename, owner, deck, body.name))


@router.get("/{deck}")
async def read_deck(request: Request, service: TheService, owner: Owner, deck: DeckName) -> DeckStatus:
    """A deck, and how far its indexing has got."""
    return _status(request, await service.workers.run(service.decks.open, owner, deck))


@router.delete("/{deck}", status_code=204, response_class=Response)
async def delete_deck(service: TheService, owner: Owner, deck: OwnDeckName) -> None:
    """Its pictures are erased too, unless something else uses them."""
    await service.uploaders.run(lambda: service.decks.to_change(owner, deck).delete(deck))
    await service.workers.run(service.decks.forget_gone)


@router.get("/{deck}/cards")
async def list_cards(service: TheService, owner: Owner, deck: DeckName) -> Cards:
    found = await service.workers.run(service.decks.deck, owner, deck)
    return Cards(
        cards=[CardSummary(card.id, dict(card.title), card.fingerprint, card.number) for card in found.cards]
    )


@router.post(
    "/{deck}/cards", status_code=201, openapi_extra={"requestBody": {"required": True, "content": _PICTURE}}
)
async def add_card(
    request: Request,
    service: TheService,
    owner: Owner,
    deck: OwnDeckName,
    name: Annotated[Name, Query(description="The file's name, which gives the card its id.")] = "picture",
    picture: Annotated[
        Fingerprint | None, Query(description="A picture of the library, in place of a body.")
    ] = None,
) -> CardWords:
    """Add a small copy of the picture in the body, making the deck if need be. Safe to send again."""
    service.decks.check_name(deck)
    content = await request.body()

    def work() -> Card:
        own = service.decks.to_change(owner, deck)
        if picture:
            own.library.adopt(service.decks.card_of(owner, picture), seconds=ARRIVING_SECONDS)
        card = own.add(deck, picture, name) if picture else own.add_file(deck, name, content)
        service.decks.open(owner, deck)  # The judge begins to look at it.
        return card

    return words_of(await service.uploaders.run(work))


@router.delete("/{deck}/cards/{id}", status_code=204, response_class=Response)
async def remove_card(service: TheService, owner: Owner, deck: OwnDeckName, id: CardId) -> None:
    """A deck goes with its last card."""
    await service.uploaders.run(lambda: service.decks.to_change(owner, deck).remove(deck, id))


@router.get("/{deck}/cards/{id}/words")
async def read_words(service: TheService, owner: Owner, deck: DeckName, id: CardId) -> CardWords:
    found = await service.workers.run(service.decks.deck, owner, deck)
    return words_of(found.card(id))


@router.patch("/{deck}/cards/{id}/words")
async def change_words(
    service: TheService, owner: Owner, deck: OwnDeckName, id: CardId, body: NewWords
) -> CardWords:
    """Correct what the judge sees, or say which words always or never count."""

    def work() -> Card:
        own = service.decks.to_change(owner, deck)
        card = own.open(deck).card(id)
        own.library.reword(card.fingerprint, body.language, body.words, card)
        return own.open(deck).card(id)

    return words_of(await service.uploaders.run(work))


@router.get("/{deck}/cards/{id}/sight")
async def read_sight(
    service: TheService,
    owner: Owner,
    deck: DeckName,
    id: CardId,
    language: SightLanguage,
) -> CardSight:
    """What the judge sees on the card. It waits until the judge has looked at it."""
    found = await service.workers.run(service.decks.deck, owner, deck)
    return await service.workers.run(sight_of, service, found.card(id), language)


@router.get("/{deck}/describing")
async def read_describing(service: TheService, owner: Owner, deck: OwnDeckName) -> Describing:
    """Where the pictures of the caller's own deck would go to be described, and which are left."""
    found = await service.workers.run(service.decks.deck, owner, deck)
    describer = service.settings.describer
    return Describing(
        address=describer.address if describer else None,
        model=describer.model if describer else None,
        undescribed=[card.id for card in found.undescribed() if not card.things],
    )


@router.post("/{deck}/cards/{id}/describe")
async def describe_card(
    request: Request, service: TheService, owner: Owner, deck: OwnDeckName, id: CardId, body: Agreement
) -> DescribedCard:
    """Have the operator's vision model add to a card's words. It does so once, so this is safe to repeat."""

    def find() -> tuple[Card, bool]:
        found = service.decks.to_change(owner, deck).open(deck)
        card = found.card(id)
        return card, card.fingerprint in found.described

    return await described(request, service, service.library(owner), body, find)


async def described(
    request: Request,
    service: Service,
    library: Library,
    body: Agreement,
    find: Callable[[], tuple[Card, bool]],
) -> DescribedCard:
    """`find` gives the card as it is at that moment, and whether it has been described."""
    describer = service.settings.describer
    if describer is None:
        raise RefusedError(Message("deck.describing_off"), code="describing_off")
    if body.agreed != describer.address:
        raise RefusedError(
            Message("deck.describer_changed", address=describer.address), code="describer_changed"
        )
    async with service.describing.take():
        card, is_described = await service.workers.run(find)
        if is_described:
            return DescribedCard(**vars(words_of(card)), dropped=0)
        if await request.is_disconnected():
            raise ClientDisconnect
        reply = await describer.describe(card)
        await service.workers.run(
            library.describe, card.fingerprint, reply.description, card if card.deck else None
        )
        card, _ = await service.workers.run(find)
    return DescribedCard(**vars(words_of(card)), dropped=reply.dropped)


@router.get(
    "/{deck}/cards/{id}/image", response_class=Response, responses={200: {"content": {"image/png": {}}}}
)
async def read_image(
    request: Request,
    service: TheService,
    owner: Owner,
    deck: DeckName,
    id: CardId,
    size: Side = 448,
) -> Response:
    """The card as the judge sees it. It is always a PNG, whatever was uploaded."""
    found = await service.painters.run(service.decks.deck, owner, deck)
    return await image_response(request, service, found.card(id), size)


async def image_response(request: Request, service: GameService, card: Card, size: int) -> Response:
    headers = {"ETag": f'"{card.look}-{size}"', "Cache-Control": "private, no-cache"}
    if headers["ETag"] in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    png = await service.painters.run(service.png, card, size)
    return Response(png, headers=headers, media_type="image/png")


def sight_of(service: Service, card: Card, language: str) -> CardSight:
    things, clear = things_seen(service.judge, card, language)
    listed = []
    for kind in SHOWN:
        for code, words in getattr(card, kind).items():
            for word in words:
                concept = concept_named(word, code)
                name = concept.name(language) if concept else None
                listed.append(ListedWord(kind=kind, language=code, word=word, name=name))
    return CardSight(picture=card.fingerprint, things=things, clear=clear, listed=listed)


def words_of(card: Card) -> CardWords:
    return CardWords(**{each.name: getattr(card, each.name) for each in fields(CardWords)})


def _status(request: Request, opened: OpenDeck) -> DeckStatus:
    deck = opened.deck
    indexing = opened.indexing
    language = language_of(request.headers)
    return DeckStatus(
        name=deck.name,
        version=deck.version,
        cards=len(deck.cards),
        uploaded=opened.uploaded,
        state=indexing.state,
        indexed=indexing.done,
        error=indexing.error.text(language) if indexing.error else None,
        notes=[note_message(note).text(language) for note in deck.notes],
        credit=deck.credit,
    )
