"""Changing a deck card by card. Each change is worked out as the files to write and to remove."""

import io
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from pathlib import PurePath

from cards import Card, Deck
from cards.deck import MAX_SHOWN, digest, id_key
from cards.described import Description
from cards.folder import PICTURE_ENDINGS, WORD_FILES, readable
from cards.wordlist import words_in, words_table
from judge.decks import load_picture
from judge.decks.uploaded import Changes, DeckFiles, plain_name
from judge.errors import BadInputError, own_errors
from judge.messages import Message

# More than the judge, a screen or a printed card needs.
KEPT_SIDE = 1024


def small_copy(file_name: str, content: bytes) -> bytes:
    return redrawn(load_picture(content, plain_name(file_name)))


def redrawn(card: Card) -> bytes:
    """A JPEG of the picture as it is seen, without the camera's notes of when and where."""
    with own_errors():
        image = card.image(KEPT_SIDE)
    image.save(file := io.BytesIO(), "JPEG", quality=90, subsampling=0)
    return file.getvalue()


def adding(deck: Deck | None, file_name: str, jpeg: bytes) -> Changes:
    """Nothing if the deck has that picture. Phones give many pictures one name, so it may get a number."""
    cards = deck.cards if deck else ()
    if any(card.fingerprint == digest(jpeg) for card in cards):
        return {}
    path = PurePath(plain_name(file_name))
    stem = readable(path.stem if path.suffix.lower() in PICTURE_ENDINGS else path.name)
    stem = stem.lstrip(".~$ ")[:40].strip() or "picture"
    taken = {id_key(card.id) for card in cards}
    ids = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return {f"{next(each for each in ids if id_key(each) not in taken)}.jpg": jpeg}


def removing(files: DeckFiles, card: Card) -> Changes:
    own = [name for name in files.names if PurePath(name).suffix.lower() in PICTURE_ENDINGS]
    gone = dict.fromkeys(name for name in own if id_key(readable(PurePath(name).stem)) == id_key(card.id))
    others = [each for each in files.deck.cards if each is not card]
    has_twin = any(each.fingerprint == card.fingerprint for each in others)
    return {**gone, **_with_words(files, others), **({} if has_twin else _redescribed(files, card, None))}


def rewording(
    files: DeckFiles, card: Card, language: str, words: Mapping[str, str | Sequence[str]]
) -> Changes:
    """`words` has the card's new title, or its new lists of any kinds, in this language."""
    tidy = {kind: new if isinstance(new, str) else words_in(new) for kind, new in words.items()}
    changed = within_limit(card.with_words(language, tidy))
    cards = (changed if each is card else each for each in files.deck.cards)
    # The model's words that stay are now the maker's, and those that were deleted must not come back.
    return {**_with_words(files, cards), **_redescribed(files, card, {})}


def describing(files: DeckFiles, fingerprint: str, description: Description) -> Changes:
    """Nothing if the picture has meanwhile been described, or has left the deck."""
    card = next((each for each in files.deck.undescribed() if each.fingerprint == fingerprint), None)
    return _with_description(files, card, description) if card else {}


def within_limit(card: Card) -> Card:
    """The card itself. Raises `BadInputError` if it has too many details and themes."""
    for language in {**card.details, **card.themes}:
        if (room := card.room(language)) < 0:
            fault = Message(
                "deck.too_many_shown", most=MAX_SHOWN, count=-room, card=card.id, language=language
            )
            raise BadInputError(fault, code="too_many_items")
    return card


def _redescribed(files: DeckFiles, card: Card, description: Description | None) -> Changes:
    return _with_description(files, card, description) if card.fingerprint in files.deck.described else {}


def _with_description(files: DeckFiles, card: Card, description: Description | None) -> Changes:
    descriptions = files.descriptions()
    return {descriptions.name: descriptions.with_card(card, description)}


def _with_words(files: DeckFiles, cards: Iterable[Card]) -> Changes:
    old = dict.fromkeys(name for name in files.names if name.lower() in WORD_FILES)
    return {**old, WORD_FILES[0]: words_table(cards)}
