"""The numbers on printed cards. Paper cannot be updated, so a folder remembers the ones it has printed.

Its file is `{"version": 1, "cards": [{"number": 1, "id": "žaba", "fingerprint": "…"}]}`.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from cards.deck import MAX_NUMBER, Card, Deck, id_key, number_in
from cards.errors import CardsError
from cards.files import MEGABYTE, read_limited, write_whole

NUMBERS_FILE = "printed-numbers.json"
VERSION = 1


@dataclass(frozen=True)
class Printed:
    number: int
    id: str
    fingerprint: str


# A renamed picture is still the printed one, so its content counts for more than its name.
_LIKENESSES: tuple[Callable[[Card | Printed], object], ...] = (
    lambda card: (id_key(card.id), card.fingerprint),
    lambda card: card.fingerprint,
    lambda card: id_key(card.id),
)


def number_cards(deck: Deck, file: Path | None) -> Deck:
    """A printed card keeps its number, `7.jpg` gets 7 if it can, and the rest get the lowest free ones."""
    printed = _read(file) if file else []
    known = _recognise(deck.cards, printed)
    numbers = {card_id: entry.number for card_id, entry in known.items()}
    taken = {entry.number for entry in printed}
    for card in sorted(deck.cards, key=lambda card: len(card.id)):
        if card.id not in numbers and (own := number_in(card.id)) and own not in taken:
            numbers[card.id] = own
            taken.add(own)
    taken.update(filter(None, (number_in(card.id) for card in deck.cards)))
    free = (number for number in count(1) if number not in taken)
    changed = [
        CardsError("changed_since_printing", card=card.id)
        for card in deck.cards
        if card.id in known and known[card.id].fingerprint != card.fingerprint
    ]
    in_use = set(numbers.values())
    return replace(
        deck,
        cards=tuple(replace(card, number=numbers.get(card.id) or next(free)) for card in deck.cards),
        notes=(*deck.notes, *changed),
        gone={entry.number: entry.id for entry in printed if entry.number not in in_use},
    )


def keep_numbers(deck: Deck, folder: Path) -> None:
    """Record the deck's numbers, for good. Nothing is written if they are recorded already."""
    file = next((each for each in folder.iterdir() if each.name.lower() == NUMBERS_FILE), None)
    before = {entry.number: entry for entry in _read(file)} if file else {}
    after = before | {card.number: Printed(card.number, card.id, card.fingerprint) for card in deck.cards}
    if after == before:
        return
    content = {"version": VERSION, "cards": [vars(after[number]) for number in sorted(after)]}
    text = json.dumps(content, ensure_ascii=False, indent=1)
    try:
        write_whole(file or folder / NUMBERS_FILE, text.encode(errors="backslashreplace"))
    except OSError as error:
        raise CardsError("numbers_unsaved", folder=str(folder), cause=error.strerror) from None


def _recognise(cards: Sequence[Card], printed: list[Printed]) -> dict[str, Printed]:
    known: dict[str, Printed] = {}
    for likeness in _LIKENESSES:
        claimed = set(known.values())
        waiting = defaultdict(list)
        for entry in reversed(printed):
            if entry not in claimed:
                waiting[likeness(entry)].append(entry)
        for card in cards:
            if card.id not in known and (alike := waiting.get(likeness(card))):
                known[card.id] = alike.pop()
    return known


def _read(file: Path) -> list[Printed]:
    damaged = CardsError("numbers_damaged", name=file.name)
    if not file.is_file() or not file.stat().st_size:
        raise damaged
    try:
        content = json.loads(read_limited(file, file.name, 10 * MEGABYTE))
        if content["version"] != VERSION:
            raise CardsError("later_release", name=file.name)
        printed = [Printed(each["number"], each["id"], each["fingerprint"]) for each in content["cards"]]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise damaged from None
    if not all(map(_is_sound, printed)) or len({entry.number for entry in printed}) < len(printed):
        raise damaged
    return printed


def _is_sound(entry: Printed) -> bool:
    kinds = tuple(map(type, vars(entry).values()))
    return kinds == (int, str, str) and 1 <= entry.number <= MAX_NUMBER
