"""Changing a deck card by card. Each change is worked out as the files to write and to remove."""

import io
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from pathlib import PurePath

from cards import Card, Deck
from cards.deck import MAX_SHOWN, digest, id_key
from cards.folder import PICTURE_ENDINGS, WORD_FILES, readable
from cards.wordlist import words_in, words_table
from judge.decks import load_picture
from judge.decks.uploaded import Changes, plain_name
from judge.errors import BadInputError, own_errors
from judge.messages import Message

# More than the judge, a screen or a printed card needs.
KEPT_SIDE = 1024


def small_copy(file_name: str, content: bytes) -> bytes:
    """A JPEG of the picture as it is seen, without the camera's notes of when and where."""
    with own_errors():
        image = load_picture(content, plain_name(file_name)).image(KEPT_SIDE)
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


def removing(deck: Deck, files: Sequence[str], card: Card) -> Changes:
    own = [name for name in files if PurePath(name).suffix.lower() in PICTURE_ENDINGS]
    gone = dict.fromkeys(name for name in own if id_key(readable(PurePath(name).stem)) == id_key(card.id))
    return {**gone, **_with_words(files, (each for each in deck.cards if each is not card))}


def rewording(
    deck: Deck, files: Sequence[str], card: Card, language: str, words: Mapping[str, str | Sequence[str]]
) -> Changes:
    changed = reworded(card, language, words)
    return _with_words(files, (changed if each is card else each for each in deck.cards))


def reworded(card: Card, language: str, words: Mapping[str, str | Sequence[str]]) -> Card:
    """`words` has the card's new title, or its new lists of any kinds, in this language."""
    tidy = {kind: new if isinstance(new, str) else words_in(new) for kind, new in words.items()}
    return within_limit(card.with_words(language, tidy))


def within_limit(card: Card) -> Card:
    """The card itself. Raises `BadInputError` if it has too many details and themes."""
    for language in {**card.details, **card.themes}:
        if (room := card.room(language)) < 0:
            fault = Message(
                "deck.too_many_shown", most=MAX_SHOWN, count=-room, card=card.id, language=language
            )
            raise BadInputError(fault, code="too_many_items")
    return card


def _with_words(files: Sequence[str], cards: Iterable[Card]) -> Changes:
    old = dict.fromkeys(name for name in files if name.lower() in WORD_FILES)
    return {**old, WORD_FILES[0]: words_table(cards)}
