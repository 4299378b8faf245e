"""Decks, their cards and their pictures."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Query, Request, Response
from pydantic import AfterValidator, BaseModel, Field
from starlette.requests import ClientDisconnect

from cards import Card
from cards.deck import SHOWN, digest
from judge.decks.library import ARRIVING_SECONDS, Library
from judge.decks.lists import OwnDecks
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
from judge.service.context import Owner, Service, TheService, check_may_change, has_key
from judge.service.decks.indexing import OpenDeck
from judge.service.http import limits
from judge.service.http.forms import files_sent, refuse_a_form
from judge.service.http.guard import with_slashes
from judge.service.http.problems import Problem, language_of
from judge.service.routes.answers import Side, files_of, image_response
from judge.service.routes.schemas import (
    PICTURE_FILE,
    Body,
    Fingerprint,
    LanguageCode,
    Name,
    file_body,
    file_schema,
    with_example,
)

router = APIRouter(prefix="/v1/decks", tags=["decks"])

_DECK = "The deck's name. Write a slash in it as `%2F`."
DeckName = Annotated[str, Path(description=_DECK, examples=["default"]), AfterValidator(with_slashes)]
OwnDeckName = Annotated[str, Path(description=_DECK, examples=["pets"]), AfterValidator(with_slashes)]
CardId = Annotated[str, Path(description="The card's id.", examples=["farmyard"])]
SightLanguage = Annotated[LanguageCode, Query(description="The language in which to name things.")]
_Words = Annotated[list[Name] | None, Field(max_length=200)]
_FILES = {
    "type": "array",
    "items": file_schema("A file, with its name."),
    "maxItems": limits.DECK_FILES,
    "description": "The pictures, and any of `cards.csv`, `described.csv` and `credit.txt`. A card's id is "
    "its file's name without the ending. A file that is no usable picture, an archive included, is skipped "
    "and named in `notes`.",
}
_UPLOAD = {"schema": {"type": "object", "required": ["files"], "properties": {"files": _FILES}}}


class Decks(BaseModel):
    """The decks that the caller may use."""

    decks: list[DeckSummary]
    """Those that come with the service, then the caller's own."""


class Cards(BaseModel):
    """A deck's cards."""

    cards: list[CardSummary]
    """All of them."""


class NewName(Body):
    """A deck's new name."""

    model_config = with_example({"name": "Our pets"})

    name: Name
    """It must not be another deck's."""


class NewWords(Body):
    """Each field that is sent replaces the card's words of that kind, in that language.

    A card may have 60 labels, details and themes in each language; labels alone may be more.
    """

    model_config = with_example({"language": "en", "labels": ["dog", "ball"], "refuse": ["cat"]})

    language: LanguageCode
    """The language of what is sent."""
    title: Name | None = None
    """The card's title."""
    labels: _Words = None
    """The main things that it shows."""
    details: _Words = None
    """The small things that it shows."""
    themes: _Words = None
    """What it is about."""
    accept: _Words = None
    """Words that always count for it."""
    refuse: _Words = None
    """Words that never count for it."""
    targets: _Words = None
    """The right answers in a naming quiz, the main one first."""

    @property
    def words(self) -> dict[str, Any]:
        return self.model_dump(exclude={"language"}, exclude_none=True)


class ListedWord(BaseModel):
    """One of a card's own labels, details and themes."""

    kind: str
    """Which of the three it is."""
    language: str
    """The language that it is listed in."""
    word: str
    """As it is listed."""
    name: str | None
    """The judge's name for it in the language asked for; null if it has none."""


class CardSight(BaseModel):
    """What the judge sees on a card."""

    picture: str
    """The card's fingerprint."""
    things: list[str]
    """What the judge is sure of, the clearest first."""
    clear: bool
    """If false, `things` has only the judge's one best guess, or nothing once that is crossed out."""
    listed: list[ListedWord]
    """The card's own labels, details and themes."""


class Agreement(Body):
    """The caller's leave to send a picture to the vision model."""

    model_config = with_example({"agreed": "http://localhost:11434"})

    agreed: Name
    """The `address` that people were shown. With any other, nothing is sent."""


@router.get("")
async def list_decks(service: TheService, owner: Owner) -> Decks:
    """The decks that come with the service, then the caller's own.

    The household's list also has the folders that it named with `wordjudge deck new`, which are read-only.
    """
    return Decks(decks=await service.workers.run(service.decks.summaries, owner))


@router.put(
    "/{deck}",
    status_code=202,
    openapi_extra={"requestBody": {"required": True, "content": {"multipart/form-data": _UPLOAD}}},
)
async def upload_deck(request: Request, service: TheService, owner: Owner, deck: OwnDeckName) -> DeckStatus:
    """Make or replace a deck from the files of a deck's folder.

    The judge looks at the pictures in the background, and `GET` tells how far it has got. A deck may have
    512 MB and 2,000 files, and a key 50 decks.
    """
    service.decks.check_name(deck)
    own = service.decks.own(owner)

    def checked(files: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
        """The deck's words would reach a picture that is sent again. Nothing is stored before the end."""
        touched = _pictures_in(own, deck)
        for name, content in files:
            touched.append(digest(content))
            yield name, content
        check_may_change(request, own.library, touched)

    async with files_sent(request, b"files") as files:
        await service.uploaders.run(own.replace, deck, files if has_key(request) else checked(files))
    return _status(request, await service.workers.run(service.decks.open, owner, deck))


@router.patch("/{deck}")
async def rename_deck(
    request: Request, service: TheService, owner: Owner, deck: OwnDeckName, body: NewName
) -> DeckStatus:
    """Rename a deck. The name is only a label: its games, quizzes, units and rulings go on."""
    return _status(request, await service.uploaders.run(service.decks.rename, owner, deck, body.name))


@router.get("/{deck}")
async def read_deck(request: Request, service: TheService, owner: Owner, deck: DeckName) -> DeckStatus:
    """A deck, and how far its indexing has got."""
    return _status(request, await service.workers.run(service.decks.open, owner, deck))


@router.delete("/{deck}", status_code=204, response_class=Response)
async def delete_deck(request: Request, service: TheService, owner: Owner, deck: OwnDeckName) -> None:
    """Delete a deck. Its pictures are erased too, unless something else uses them, as a game does.

    A deck with a picture that a teacher's work uses needs the key.
    """

    def work() -> None:
        own = service.decks.to_change(owner, deck)
        check_may_change(request, own.library, _pictures_in(own, deck))
        own.delete(deck)

    await service.uploaders.run(work)
    await service.workers.run(service.decks.forget_gone)


@router.get("/{deck}/cards")
async def list_cards(service: TheService, owner: Owner, deck: DeckName) -> Cards:
    """A deck's cards, with their ids and printed numbers."""
    found = await service.workers.run(service.decks.deck, owner, deck)
    return Cards(
        cards=[CardSummary(card.id, dict(card.title), card.fingerprint, card.number) for card in found.cards]
    )


@router.post(
    "/{deck}/cards",
    status_code=201,
    dependencies=[Depends(refuse_a_form)],
    openapi_extra=file_body(PICTURE_FILE, required=False),
)
async def add_card(
    request: Request,
    service: TheService,
    owner: Owner,
    deck: OwnDeckName,
    name: Annotated[
        Name, Query(description="The file's name. It gives the card its id, with a number if that is taken.")
    ] = "picture",
    picture: Annotated[
        Fingerprint | None, Query(description="The id of a picture in the library, in place of a body.")
    ] = None,
) -> CardWords:
    """Add a card to a deck, which is made if need be.

    The deck keeps a JPEG of at most 1,024 pixels. A picture that is there already is not added again, so
    this is safe to repeat.
    """
    service.decks.check_name(deck)
    content = await request.body()
    if picture and content:
        raise Problem(422, "invalid_request", Message("service.picture_or_file"))

    def work() -> Card:
        own = service.decks.to_change(owner, deck)
        if picture:
            own.library.adopt(service.decks.card_of(owner, picture), seconds=ARRIVING_SECONDS)
        card = own.add(deck, picture, name) if picture else own.add_file(deck, name, content)
        service.decks.open(owner, deck)  # The judge begins to look at it.
        return card

    return words_of(await service.uploaders.run(work))


@router.delete("/{deck}/cards/{id}", status_code=204, response_class=Response)
async def remove_card(
    request: Request, service: TheService, owner: Owner, deck: OwnDeckName, id: CardId
) -> None:
    """Remove a card. A deck goes with its last card. A card that a teacher's work uses needs the key."""

    def work() -> None:
        own = service.decks.to_change(owner, deck)
        check_may_change(request, own.library, [own.open(deck).card(id).fingerprint])
        own.remove(deck, id)

    await service.uploaders.run(work)


@router.get("/{deck}/cards/{id}/words")
async def read_words(service: TheService, owner: Owner, deck: DeckName, id: CardId) -> CardWords:
    """What the deck's maker says of a card."""
    found = await service.workers.run(service.decks.deck, owner, deck)
    return words_of(found.card(id))


@router.patch("/{deck}/cards/{id}/words")
async def change_words(
    request: Request, service: TheService, owner: Owner, deck: OwnDeckName, id: CardId, body: NewWords
) -> CardWords:
    """Correct what the judge sees, or say which words always or never count.

    A card that a teacher's work uses needs the key.
    """

    def work() -> Card:
        own = service.decks.to_change(owner, deck)
        card = own.open(deck).card(id)
        check_may_change(request, own.library, [card.fingerprint])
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
    """Where a deck's pictures would go to be described, and which are left."""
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
    """Have the operator's vision model add English words to a card of an uploaded deck.

    It may take 4 minutes. A described card is not sent again, so this is safe to repeat. After the error
    `no_description`, go on with the next card; after `describer_failed`, stop.
    """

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


@router.get("/{deck}/cards/{id}/image", response_class=Response, responses=files_of("png"))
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


def _pictures_in(own: OwnDecks, name: str) -> list[str]:
    deck = own.find(name)
    return [card.fingerprint for card in deck.cards] if deck else []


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
