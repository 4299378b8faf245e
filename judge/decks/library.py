"""One owner's pictures. Decks, games, units, quizzes and rulings all refer to these.

A picture's id is the fingerprint of the file that it first came as, whatever is then done to it. It also
answers to the fingerprints of its stored copies and of the pictures merged into it. A card carries the one
that it was asked for by, the others as `aliases`, and as its `look` that of the file as it is now shown.
"""

from __future__ import annotations

import json
import threading
import time
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from cachetools import LRUCache

from cards import Card, CardsError, Deck
from cards.deck import SHOWN, digest
from cards.described import LANGUAGE, Description, filled
from cards.files import MEGABYTE
from cards.folder import readable, without_ending
from judge.decks import PHOTOGRAPHED, load_picture, traces
from judge.decks.uploaded import remove_abandoned
from judge.decks.words import NewWords, Words, read_words, within_limit
from judge.errors import BadInputError, NotFoundError, RefusedError, own_errors
from judge.messages import Message
from judge.store import library as store
from judge.store.database import Database
from judge.store.library import Holder, Mention, Shelf, StoredCard, StoredPicture

if TYPE_CHECKING:
    from PIL.Image import Image

T = TypeVar("T")

UPLOAD_SECONDS = 24 * 60 * 60
# Of the uploads that nothing uses, only the newest stay for that long.
UPLOAD_BYTES = 512 * MEGABYTE
MOST_UPLOADS = 5000
MOST_PHOTOGRAPHED = 2000
LIBRARY_GIGABYTES = 25
# For a picture that is on its way into a deck.
ARRIVING_SECONDS = 60 * 60
UNTIL_ERASED = 1e18
NAME_LENGTH = 60

# A replica that is down for longer keeps erased pictures' vectors.
_ERASED_SECONDS = 90 * 24 * 60 * 60
_TEACHING: tuple[Holder, ...] = ("unit", "quiz", "form", "result")
_HOLDERS: tuple[Holder, ...] = ("unit", "game", "quiz", "form", "ruling")
_CARDS_IN_MEMORY = 50_000
_read: LRUCache[Hashable, tuple[Any, int]] = LRUCache(_CARDS_IN_MEMORY, lambda entry: entry[1])
_read_lock = threading.Lock()


@dataclass(frozen=True)
class Use:
    """`name` is a deck's, unit's or quiz's, a game's number or a form's code. Rulings are only counted."""

    kind: Literal["deck", "unit", "game", "quiz", "form", "ruling", "result", "teaching"]
    name: str = ""
    count: int = 1

    @property
    def message(self) -> Message:
        return Message(f"library.use_{self.kind}", name=self.name, count=self.count)


@dataclass(frozen=True)
class Picture:
    """`card` is the picture outside any deck: with its own words, and its decks' where it has none."""

    stored: StoredPicture
    fingerprints: tuple[str, ...]
    places: tuple[StoredCard, ...]
    words: Words
    card: Card

    @property
    def id(self) -> str:
        return self.stored.id

    @property
    def own_words(self) -> Words:
        return read_words(self.stored.words)

    def known_as(self, fingerprint: str, **labels: Any) -> Card:
        """Its card, for a record that holds that fingerprint."""
        look = self.stored.look
        return replace(
            self.card,
            fingerprint=fingerprint,
            aliases=tuple(each for each in self.fingerprints if each != fingerprint),
            copy="" if look == fingerprint else look,
            **labels,
        )


class Library:
    """Any method may block, and may raise `StoreError`."""

    def __init__(self, database: Database, owner: str) -> None:
        self.database = database
        self.owner = owner

    def reading(self) -> AbstractContextManager[Shelf]:
        return store.reading(self.database, self.owner)

    def writing(self) -> AbstractContextManager[Shelf]:
        return store.writing(self.database, self.owner)

    def remembered(self, key: Hashable, read: Callable[[Shelf], T], size: Callable[[T], int]) -> T:
        """What `read` gives, which is read again only after a change by any process."""
        with self.reading() as shelf:
            revision = shelf.revision()
            whole_key = (self.database, self.owner, revision, key)
            with _read_lock:
                entry = _read.get(whole_key)
            if entry is None:
                found = read(shelf)
                entry = (found, min(size(found) + 1, _CARDS_IN_MEMORY))
                with _read_lock:
                    _read[whole_key] = entry
        return entry[0]

    def find(self, fingerprints: Iterable[str]) -> Mapping[str, Picture]:
        """Those that the owner has, by the fingerprint that was asked for."""
        wanted = tuple(fingerprints)
        return self.remembered(wanted, lambda shelf: self.read(shelf, wanted), lambda _: len(wanted))

    def picture(self, fingerprint: str) -> Picture:
        return _the(self.find([fingerprint]), fingerprint)

    def all(self, most: int | None = None) -> list[Picture]:
        """The newest first."""
        with self.reading() as shelf:
            ids = [stored.id for stored in shelf.newest(most)]
        found = self.find(ids)
        return [found[each] for each in ids if each in found]

    def read(self, shelf: Shelf, fingerprints: Iterable[str]) -> dict[str, Picture]:
        """As `find`, within a transaction."""
        found = shelf.find(fingerprints)
        names = shelf.fingerprints_of({stored.id for stored in found.values()})
        owner_of = {name: picture for picture, each in names.items() for name in each}
        places: dict[str, list[StoredCard]] = {}
        for place in shelf.cards_of(owner_of):
            places.setdefault(owner_of[place.fingerprint], []).append(place)
        return {
            asked: self._picture(stored, names.get(stored.id, ()), places.get(stored.id, ()))
            for asked, stored in found.items()
        }

    def recognised(self, deck: Deck) -> Deck:
        """A folder's deck, with the corrections, turns and rulings of those pictures that are here too."""

        def read(shelf: Shelf) -> tuple[Deck, Deck]:
            found = self.read(shelf, (card.fingerprint for card in deck.cards))
            cards = tuple(_as_known(card, found.get(card.fingerprint)) for card in deck.cards)
            return deck, replace(deck, cards=cards)  # Holding the first keeps its id from being reused.

        return self.remembered(id(deck), read, lambda _: len(deck.cards))[1]

    def keep(
        self, content: bytes, name: str = "", *, small: bool = False, seconds: float = UPLOAD_SECONDS
    ) -> Picture:
        """Add a picture file, unless it is here already, and keep it for so long even if nothing uses it.

        Its metadata is left behind. Of a `small` one, only a JPEG of at most 1,024 pixels is kept.
        """
        from cards.metadata import KEPT_SIDE, UPRIGHT, bare_file, oriented, small_jpeg

        sent = load_picture(content, name or None)
        with own_errors():
            if small:
                bare = small_jpeg(sent.image(KEPT_SIDE))
                orientation = UPRIGHT
            else:
                bare, orientation = bare_file(content, sent.id)
        look = digest(oriented(bare, orientation, 0))
        now = time.time()
        until = min(now + seconds, UNTIL_ERASED)
        names = (sent.fingerprint, look)
        with self.writing() as shelf:
            known = shelf.find(names)
            stored = known.get(sent.fingerprint) or known.get(look)
            if stored:
                shelf.change([stored.id], kept_until=max(stored.kept_until, until))
            elif shelf.size() + len(bare) > LIBRARY_GIGABYTES * 1024 * MEGABYTE:
                raise BadInputError(Message("library.full", most=LIBRARY_GIGABYTES), code="too_many_items")
            else:
                stored = StoredPicture(
                    id=sent.fingerprint,
                    name=label(name),
                    look=look,
                    orientation=orientation,
                    turns=0,
                    size=len(bare),
                    words=Words().to_json(),
                    added=now,
                    kept_until=until,
                    on_table=None,
                )
                shelf.add(stored, bare)
            shelf.name(stored.id, (each for each in names if each not in known))
            return self.read(shelf, [stored.id])[stored.id]

    def upload(self, content: bytes, name: str = "", *, small: bool = False) -> Picture:
        """Keep it for a day. Where that is too many, older uploads stay only if something uses them."""
        picture = self.keep(content, name, small=small)
        now = time.time()
        with self.reading() as shelf:
            beyond = partial(shelf.kept_beyond, now + ARRIVING_SECONDS, now + UPLOAD_SECONDS)
            surplus = beyond(room=UPLOAD_BYTES, most=MOST_UPLOADS)
            if surplus:  # Erasing is slow, so it makes room for many more.
                surplus = beyond(
                    room=UPLOAD_BYTES - UPLOAD_BYTES // 10, most=MOST_UPLOADS - MOST_UPLOADS // 10
                )
        self._release(surplus, kept_until=0)
        return picture

    def adopt(self, card: Card, *, seconds: float = UNTIL_ERASED) -> Picture:
        """The picture of any card but a built-in one. A folder's is copied here."""
        if card.things:
            raise RefusedError(Message("library.built_in"), code="deck_read_only")
        if found := self.find([card.fingerprint]).get(card.fingerprint):
            listed_in = ("", PHOTOGRAPHED, *(place.deck for place in found.places))
            if seconds == UNTIL_ERASED and card.deck not in listed_in:
                self.keep_for_folder([found.id])
            return found
        with own_errors():
            return self.keep(card.file_content(), card.id, seconds=seconds)

    def keep_for_folder(self, fingerprints: Iterable[str]) -> None:
        """A folder has copies of these. Their words and rulings reach it only while they are here too."""
        if ids := {each.id for each in self.find(fingerprints).values()}:
            with self.writing() as shelf:
                shelf.change(ids, kept_until=UNTIL_ERASED)

    def keep_photographed(self, content: bytes) -> Picture:
        """A card that was cut from a photograph of a table. It stays, so that it is known the next time."""
        picture = self.keep(content, small=True, seconds=ARRIVING_SECONDS)
        with self.writing() as shelf:
            shelf.change([picture.id], on_table=time.time())
            arrived(shelf, [picture.id])
            surplus = [each.id for each in shelf.photographed(beyond=MOST_PHOTOGRAPHED)]
        self._release(surplus, on_table=None)
        return picture

    def note_on_table(self, fingerprints: Collection[str]) -> None:
        if ids := [each.id for each in self.find(fingerprints).values() if each.stored.on_table]:
            with self.writing() as shelf:
                shelf.change(ids, on_table=time.time())

    def forget_photographed(self) -> int:
        """Erase the photographed cards, but for those that have since been put in a deck, unit or quiz."""
        with self.reading() as shelf:
            pictures = self.read(shelf, (each.id for each in shelf.photographed()))
        uses = self.uses([each for each in pictures.values() if each.stored.kept_until != UNTIL_ERASED])
        gone = [each for each in uses if all(use.kind in ("game", "ruling") for use in uses[each])]
        with self.writing() as shelf:
            shelf.change(pictures, on_table=None)
        self.erase(gone)
        return len(gone)

    def rename(self, fingerprint: str, name: str) -> None:
        with self.writing() as shelf:
            shelf.change([self._one(shelf, fingerprint).id], name=label(name))

    def turn(self, fingerprint: str, turns: int) -> None:
        """Show and judge it so many quarter turns clockwise from how it first came."""
        from cards.metadata import oriented

        with self.writing() as shelf:
            stored = self._one(shelf, fingerprint).stored
            look = digest(oriented(shelf.file(stored.id) or b"", stored.orientation, turns))
            shelf.change([stored.id], turns=turns % 4, look=look)
            if not shelf.find([look]):
                shelf.name(stored.id, [look])

    def reword(self, fingerprint: str, language: str, new: NewWords, deck: Card | None = None) -> None:
        """Correct the picture, wherever it is used.

        Given a `deck`'s card of it, other decks keep their own tables' words, and targets stay in that one.
        """
        with self.writing() as shelf:
            self._reword(shelf, self._one(shelf, fingerprint), language, new, deck)

    def describe(self, fingerprint: str, description: Description, deck: Card | None = None) -> None:
        """Add a vision model's words after people's own. Nothing happens if it is described already."""
        with self.writing() as shelf:
            picture = self._one(shelf, fingerprint)
            words = _words_seen(picture, deck)
            if not words.described:
                card = filled(words.on(picture.card), description)
                new = {kind: getattr(card, kind).get(LANGUAGE, ()) for kind in SHOWN}
                self._reword(shelf, picture, LANGUAGE, new, deck, described=True)

    def merge(self, fingerprint: str, into: str) -> None:
        """They are one picture, the second. It gets the other's words, and whatever used that now uses it."""
        from judge.decks.lists import drop_cards

        with self.writing() as shelf:
            old = self._one(shelf, fingerprint)
            kept = self._one(shelf, into)
            if old.id == kept.id:
                return
            both = (old.stored, kept.stored)
            words = kept.own_words.joined(old.own_words)
            in_decks = {place.deck for place in kept.places}
            twice = [place for place in old.places if place.deck in in_decks]
            for place in twice:
                words = words.joined(read_words(place.words))
            within_limit(words.on(kept.card))
            # Or a deck's own list of some kind would hide what the other picture brings of that kind.
            shelf.save_cards([_joined(place, words) for place in (*kept.places, *old.places)])
            shelf.change(
                [kept.id],
                name=kept.stored.name or old.stored.name,
                words=words.to_json(),
                kept_until=max(each.kept_until for each in both),
                on_table=max((each.on_table for each in both if each.on_table), default=None),
            )
            shelf.overrule(old.fingerprints, kept.fingerprints)
            shelf.name(kept.id, old.fingerprints)
            shelf.delete([old.id], old.fingerprints)
            drop_cards(shelf, twice, merged=True)
        self._wipe(old.fingerprints)

    def uses(self, pictures: Sequence[Picture]) -> dict[str, list[Use]]:
        """What uses each, by its id."""
        uses = {
            each.id: [Use("deck", deck) for deck in dict.fromkeys(p.deck for p in each.places)]
            for each in pictures
        }
        with self.reading() as shelf:
            _add_uses(shelf, pictures, _HOLDERS, uses)
            # A result's pictures are nearly always its form's too, and results are many.
            _add_uses(shelf, [each for each in pictures if not uses[each.id]], ["result"], uses)
        return uses

    def is_taught(self, fingerprints: Iterable[str]) -> bool:
        """Whether a unit, quiz, form or result has any of these pictures, be they here or in a folder."""
        names = set(fingerprints)
        with self.reading() as shelf:
            names.update(*(each.fingerprints for each in self.read(shelf, names).values()))
            return bool([mention.key for mention in shelf.mentions(names, _TEACHING)])

    def erase(self, fingerprints: Collection[str]) -> None:
        """Leave no copy of these, whatever uses them. They leave their decks; their rulings stay."""
        from judge.decks.lists import drop_cards

        with self.writing() as shelf:
            pictures = {each.id: each for each in self.read(shelf, fingerprints).values()}
            names = [name for each in pictures.values() for name in each.fingerprints]
            shelf.delete(pictures, names)
            drop_cards(shelf, [place for each in pictures.values() for place in each.places])
        self._wipe(names)

    def free_unused(self) -> None:
        """Erase the pictures that nothing uses or keeps any more."""
        with self.reading() as shelf:
            loose = list(self.read(shelf, shelf.loose()).values())
        unused = {picture for picture, uses in self.uses(loose).items() if not uses}
        if not unused:
            return
        with self.writing() as shelf:
            unused.intersection_update(shelf.loose())  # One may have been put in a deck meanwhile.
            names = [name for each in shelf.fingerprints_of(unused).values() for name in each]
            shelf.delete(unused, names)
        self._wipe(names)

    def _release(self, ids: Collection[str], **values: object) -> None:
        if ids:
            with self.writing() as shelf:
                shelf.change(ids, **values)
            self.free_unused()

    def _wipe(self, fingerprints: Collection[str]) -> None:
        if fingerprints:
            self.database.scrub(store.pictures, store.cards)
            traces.wipe(fingerprints)

    def _one(self, shelf: Shelf, fingerprint: str) -> Picture:
        return _the(self.read(shelf, [fingerprint]), fingerprint)

    def _reword(
        self,
        shelf: Shelf,
        picture: Picture,
        language: str,
        new: NewWords,
        deck: Card | None,
        *,
        described: bool = False,
    ) -> None:
        within_limit(_words_seen(picture, deck).changed(language, new).on(deck or picture.card))
        of_deck = {kind: words for kind, words in new.items() if deck and kind == "targets"}
        own = picture.own_words.without(language, new)
        own = own.changed(language, {kind: words for kind, words in new.items() if kind not in of_deck})
        shelf.change([picture.id], words=replace(own, described=own.described or described).to_json())
        places = _places_of(picture, deck)
        changed = (
            read_words(place.words).without(language, new).changed(language, of_deck) for place in places
        )
        shelf.save_cards(
            [replace(place, words=words.to_json()) for place, words in zip(places, changed, strict=True)]
        )

    def _picture(
        self, stored: StoredPicture, fingerprints: Iterable[str], places: Sequence[StoredCard]
    ) -> Picture:
        words = read_words(stored.words)
        for place in places:
            words = words.over(read_words(place.words))
        names = (stored.id, *sorted(set(fingerprints) - {stored.id}))
        read = partial(self._file, stored)
        card = Card(
            stored.id,
            "",
            stored.id,
            partial(_draw, read),
            _read=read,
            aliases=names[1:],
            copy="" if stored.look == stored.id else stored.look,
            turns=stored.turns,
        )
        return Picture(stored, names, tuple(places), words, words.on(card))

    def _file(self, stored: StoredPicture) -> bytes:
        """Read for each drawing: the judge's caches keep a card long after its request."""
        from cards.metadata import oriented

        with self.reading() as shelf:
            bare = shelf.file(stored.id)
        if bare is None:
            raise CardsError("picture_erased")
        return oriented(bare, stored.orientation, stored.turns)


def tidy(database: Database) -> None:
    """Free every owner's unused pictures, and clear this computer's caches of what other processes erased."""
    for owner in store.owners(database):
        Library(database, owner).free_unused()
    if erased := store.erased_since(database, traces.wiped_until(str(database))):
        database.scrub(store.pictures, store.cards)  # Whoever erased them may have met a reader.
        traces.wipe(erased)
        traces.note_wiped(str(database), max(erased.values()))
    store.forget_erased_before(database, time.time() - _ERASED_SECONDS)
    remove_abandoned()


def wipe_erased(database: Database, among: Collection[str]) -> None:
    """Clear the caches again of those of these pictures that have only just been erased."""
    if erased := store.erased_since(database, time.time() - ARRIVING_SECONDS).keys() & among:
        traces.wipe(erased)


def arrived(shelf: Shelf, ids: Iterable[str]) -> None:
    """These need no longer be kept just for being on their way."""
    soon = time.time() + ARRIVING_SECONDS
    shelf.change([each.id for each in shelf.find(ids).values() if 0 < each.kept_until <= soon], kept_until=0)


def without_teaching(uses: Sequence[Use]) -> list[Use]:
    """For whoever is not the teacher: all the teacher's material is one use, with no name."""
    return list(dict.fromkeys(Use("teaching") if use.kind in _TEACHING else use for use in uses))


def label(text: str) -> str:
    """A picture's name, from a file's or from what somebody typed."""
    return readable(without_ending(text))[:NAME_LENGTH].strip() if text.strip() else ""


def unknown_picture() -> NotFoundError:
    return NotFoundError(Message("service.unknown_picture"), code="unknown_picture")


def _the(found: Mapping[str, Picture], fingerprint: str) -> Picture:
    if fingerprint not in found:
        raise unknown_picture()
    return found[fingerprint]


def _places_of(picture: Picture, deck: Card | None) -> list[StoredCard]:
    return [place for place in picture.places if not deck or (place.deck, place.id) == (deck.deck, deck.id)]


def _words_seen(picture: Picture, deck: Card | None) -> Words:
    places = _places_of(picture, deck) if deck else []
    return read_words(places[0].words).over(picture.own_words) if places else picture.words


def _joined(place: StoredCard, more: Words) -> StoredCard:
    own = read_words(place.words)
    return replace(place, words=own.joined(more).to_json()) if own.said else place


def _as_known(card: Card, picture: Picture | None) -> Card:
    if picture is None:
        return card
    known = card.drawn_as(picture.card)
    if card.fingerprint == picture.id and not picture.stored.turns:
        known = replace(card, aliases=known.aliases)  # The folder's file is at least as good as our copy.
    return Words.of(card).over(picture.own_words).on(known)


def _draw(read: Callable[[], bytes], side: int) -> Image:
    from cards.pictures import read_picture

    return read_picture(read(), "picture", side)


def _add_uses(
    shelf: Shelf, pictures: Sequence[Picture], kinds: Iterable[Holder], uses: dict[str, list[Use]]
) -> None:
    owner_of = {name: each.id for each in pictures for name in each.fingerprints}
    counted: dict[tuple[str, Holder], set[str]] = {}
    for mention in shelf.mentions(owner_of, kinds):
        use = Use(mention.kind, _name_of(mention))
        for picture in {owner_of[name] for name in mention.fingerprints}:
            if mention.kind in ("ruling", "result"):
                counted.setdefault((picture, mention.kind), set()).add(mention.key)
            elif use not in uses[picture]:
                uses[picture].append(use)
    for (picture, kind), keys in counted.items():
        uses[picture].append(Use(kind, count=len(keys)))


def _name_of(mention: Mention) -> str:
    if mention.kind not in ("unit", "quiz"):
        return mention.key
    record = json.loads(mention.text)
    names = [
        *record.get("title", {}).values(),
        record.get("name"),
        *(f["family"] for f in record.get("forms", ())),
    ]
    return next(filter(None, names), "")
