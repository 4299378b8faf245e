"""An owner's decks: lists of the library's pictures, under names that are only labels."""

from __future__ import annotations

import json
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import PurePosixPath, PureWindowsPath
from typing import ClassVar

from cards import Card, CardsError, Deck
from cards.deck import id_key, number_in
from cards.files import MEGABYTE
from cards.folder import natural_order
from judge import documents
from judge.decks import ALL_PICTURES, DEFAULT_DECK
from judge.decks.library import (
    ARRIVING_SECONDS,
    NAME_LENGTH,
    Library,
    Picture,
    arrived,
    label,
    unknown_picture,
)
from judge.decks.uploaded import plain_name, unpacked
from judge.decks.words import Words, read_words
from judge.errors import BadInputError, NotFoundError, RefusedError, note_message, own_errors
from judge.language import LANGUAGES
from judge.messages import DEFAULT_LANGUAGE, Message
from judge.store.library import Shelf, StoredCard

MOST_DECKS = 50
MOST_CARDS = 2000
DECK_BYTES = 512 * MEGABYTE
_ID_LENGTH = 40
# Control codes, line breaks, and what turns the direction of writing.
_NOT_TEXT = ("Cc", "Cs", "Zl", "Zp")
_DIRECTIONS = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


@dataclass(frozen=True)
class _Cover:
    """What a deck has besides its cards. A note is by language, and the rest are as in a `Deck`."""

    FORMAT: ClassVar = documents.Format()

    credit: str = ""
    notes: tuple[Mapping[str, str], ...] = ()
    gone: tuple[tuple[int, str], ...] = ()
    merged: tuple[tuple[int, str], ...] = ()

    def save(self, shelf: Shelf, name: str) -> None:
        shelf.save_deck(name, json.dumps(documents.write(self)))


class _Worded(Message):
    """A note that was stored in every language, as a later release may no longer have its wording."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        super().__init__("cards.worded")
        self._texts = texts

    def text(self, language: str) -> str:
        return self._texts.get(language) or self._texts[DEFAULT_LANGUAGE]


class OwnDecks:
    """Any method may block, and may raise `StoreError`."""

    def __init__(self, library: Library) -> None:
        self.library = library

    def names(self) -> list[str]:
        with self.library.reading() as shelf:
            return shelf.deck_names()

    def find(self, name: str) -> Deck | None:
        name = composed(name)
        if not is_name(name):
            return None
        return self.library.remembered(
            name, lambda shelf: self._read(shelf, name), lambda deck: len(deck.cards) if deck else 0
        )

    def open(self, name: str) -> Deck:
        if deck := self.find(name):
            return deck
        raise no_such_deck(name)

    def holding(self, name: str, fingerprints: Collection[str]) -> Deck | None:
        """The deck that had this name and these pictures, whatever it is called now."""
        named = self.find(name)
        if named and (not fingerprints or any(named.picture(each) for each in fingerprints)):
            return named
        pictures = self.library.find(fingerprints).values()
        held = Counter(deck for each in pictures for deck in {place.deck for place in each.places})
        for deck, shared in held.most_common(1):
            if shared * 2 > len(fingerprints):
                return self.find(deck)
        return None

    def replace(self, name: str, files: Iterable[tuple[str, bytes]]) -> Deck:
        """Make or replace a deck from the files of a deck's folder."""
        name = checked_name(name)
        with self.library.reading() as shelf:
            _check_room(shelf, name)
        with unpacked(name, files) as sent, own_errors("bad_deck"):
            for card in sent.cards:
                self.library.keep(card.file_content(), card.id + ".jpg", seconds=ARRIVING_SECONDS)
        notes = tuple({code: note_message(note).text(code) for code in LANGUAGES} for note in sent.notes)
        places = [
            StoredCard(
                deck=name,
                id=card.id,
                fingerprint=card.fingerprint,
                number=card.number,
                words=Words.of(card, described=card.fingerprint in sent.described).to_json(),
            )
            for card in sent.cards
        ]
        fingerprints = {card.fingerprint for card in sent.cards}
        with self.library.writing() as shelf:
            _check_room(shelf, name)
            if len(shelf.find(fingerprints)) < len(fingerprints):  # Somebody erased one meanwhile.
                raise unknown_picture()
            self._leave_words(
                shelf, [each for each in shelf.cards_in(name) if each.fingerprint not in fingerprints]
            )
            shelf.delete_deck(name)
            _Cover(sent.credit, notes, tuple(sent.gone.items())).save(shelf, name)
            shelf.save_cards(places)
            arrived(shelf, fingerprints)
        self.library.free_unused()
        return self.open(name)

    def add_file(self, name: str, file_name: str, content: bytes) -> Card:
        """Add a small copy of a picture file, as `add` does."""
        name = checked_name(name)
        file_name = plain_name(file_name)
        with self.library.reading() as shelf:
            _check_room(shelf, name)
        picture = self.library.keep(content, file_name, small=True, seconds=ARRIVING_SECONDS)
        return self.add(name, picture.id, file_name)

    def add(self, name: str, fingerprint: str, file_name: str) -> Card:
        """Makes the deck if need be. A picture that it has already is not added again."""
        name = checked_name(name)
        with self.library.writing() as shelf:
            picture = self.library.read(shelf, [fingerprint]).get(fingerprint)
            if picture is None:
                raise unknown_picture()
            place = next((each for each in picture.places if each.deck == name), None)
            place = place or _add(shelf, name, picture, file_name)
            arrived(shelf, [picture.id])
        return _card(place, picture)

    def remove(self, name: str, card_id: str) -> None:
        """The deck goes with its last card."""
        deck = self.open(name)
        with own_errors():
            card = deck.card(card_id)
        with self.library.writing() as shelf:
            places = [each for each in shelf.cards_in(deck.name) if each.id == card.id]
            self._leave_words(shelf, places)
            drop_cards(shelf, places)
        self.library.free_unused()

    def rename(self, name: str, new_name: str) -> None:
        name = self.open(name).name
        new_name = checked_name(new_name)
        with self.library.writing() as shelf:
            if new_name != name and shelf.deck(new_name):
                raise name_in_use(new_name)
            shelf.rename_deck(name, new_name)

    def delete(self, name: str) -> None:
        """Its pictures go too, unless something else uses them."""
        name = self.open(name).name
        with self.library.writing() as shelf:
            self._leave_words(shelf, shelf.cards_in(name))
            shelf.delete_deck(name)
        self.library.free_unused()

    def _leave_words(self, shelf: Shelf, places: Sequence[StoredCard]) -> None:
        """A picture that leaves its only deck keeps that deck's words, for the games that go on with it."""
        pictures = self.library.read(shelf, (place.fingerprint for place in places))
        for place in places:
            picture = pictures[place.fingerprint]
            words = read_words(place.words)
            if words != Words() and all(each.deck == place.deck for each in picture.places):
                shelf.change([picture.id], words=words.over(picture.own_words).to_json())

    def _read(self, shelf: Shelf, name: str) -> Deck | None:
        cover = _cover(shelf, name)
        places = sorted(shelf.cards_in(name), key=lambda place: (natural_order(place.id), place.id))
        pictures = self.library.read(shelf, (place.fingerprint for place in places))
        # Between these queries, another process may have erased a picture.
        pairs = [(place, pictures[place.fingerprint]) for place in places if place.fingerprint in pictures]
        if not pairs:
            return None
        return Deck(
            name,
            tuple(_card(place, picture) for place, picture in pairs),
            cover.credit,
            tuple(CardsError("worded", text=_Worded(note)) for note in cover.notes),
            dict(cover.gone),
            frozenset(place.fingerprint for place, picture in pairs if _words(place, picture).described),
            dict(cover.merged),
        )


@dataclass(frozen=True)
class AllPictures(Deck):
    """The whole library, for those who look for a picture as they would in a deck. It lists no cards."""

    decks: OwnDecks = field(kw_only=True, compare=False)

    @classmethod
    def of(cls, decks: OwnDecks) -> Deck:
        return cls(ALL_PICTURES, (), decks=decks)

    def picture(self, fingerprint: str) -> Card | None:
        found = self.decks.library.find([fingerprint])
        return found[fingerprint].known_as(fingerprint) if found else None


def drop_cards(shelf: Shelf, places: Sequence[StoredCard], *, merged: bool = False) -> None:
    """Their numbers may be printed on paper, so no other card gets them. A deck goes with its last card."""
    for place in places:
        shelf.delete_card(place)
    for name in {place.deck for place in places}:
        cover = _cover(shelf, name)
        gone = [(place.number, place.id) for place in places if place.deck == name]
        twins = [(place.number, place.fingerprint) for place in places if merged and place.deck == name]
        if shelf.cards_in(name):
            replace(cover, gone=(*cover.gone, *gone), merged=(*cover.merged, *twins)).save(shelf, name)
        else:
            shelf.delete_deck(name)


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def is_name(name: str) -> bool:
    """Any ordinary text, but for what a browser or a command would take for a path."""
    if any(unicodedata.category(c) in _NOT_TEXT or unicodedata.bidirectional(c) in _DIRECTIONS for c in name):
        return False
    is_path = PurePosixPath(name).is_absolute() or PureWindowsPath(name).is_absolute() or name in (".", "..")
    return bool(name.strip()) and len(name) <= NAME_LENGTH and not is_path and name != ALL_PICTURES


def checked_name(name: str) -> str:
    name = composed(name)
    if name == DEFAULT_DECK:
        raise RefusedError(Message("service.deck_read_only", name=name), code="deck_read_only")
    if not is_name(name):
        raise BadInputError(Message("service.bad_deck_name"), code="bad_deck_name")
    return name


def no_such_deck(name: str) -> NotFoundError:
    return NotFoundError(Message("service.unknown_deck", name=name[:80]), code="unknown_deck")


def name_in_use(name: str) -> RefusedError:
    return RefusedError(Message("deck.name_in_use", name=name), code="deck_name_taken")


def _cover(shelf: Shelf, name: str) -> _Cover:
    text = shelf.deck(name)
    return documents.read(json.loads(text), _Cover) if text else _Cover()


def _words(place: StoredCard, picture: Picture) -> Words:
    return read_words(place.words).over(picture.own_words)


def _card(place: StoredCard, picture: Picture) -> Card:
    card = picture.known_as(place.fingerprint, id=place.id, deck=place.deck, number=place.number)
    return _words(place, picture).on(card)


def _check_room(shelf: Shelf, name: str) -> None:
    if len({name, *shelf.deck_names()}) > MOST_DECKS:
        raise BadInputError(Message("deck.too_many_decks", count=MOST_DECKS), code="too_many_decks")


def _add(shelf: Shelf, name: str, picture: Picture, file_name: str) -> StoredCard:
    _check_room(shelf, name)
    places = shelf.cards_in(name)
    size = sum(each.size for each in shelf.find(place.fingerprint for place in places).values())
    if len(places) >= MOST_CARDS or size >= DECK_BYTES:
        most = {"files": MOST_CARDS, "megabytes": DECK_BYTES // MEGABYTE}
        raise BadInputError(Message("deck.deck_full", **most), code="too_many_items")
    # Phones give many pictures one name, so it may get a number.
    stem = label(file_name).lstrip(".~$ ")[:_ID_LENGTH].strip() or "picture"
    ids = {id_key(place.id) for place in places}
    numbered = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    card_id = next(each for each in numbered if id_key(each) not in ids)

    cover = _cover(shelf, name)
    own = number_in(card_id)
    gone = tuple(each for each in cover.gone if each != (own, card_id))
    taken = {*dict(gone), *(place.number for place in places)}
    if own is None or own in taken:
        taken.update(filter(None, map(number_in, ids)))
        own = next(number for number in count(1) if number not in taken)
    place = StoredCard(name, card_id, picture.id, own, Words().to_json())
    replace(cover, gone=gone).save(shelf, name)
    shelf.save_cards([place])
    return place
