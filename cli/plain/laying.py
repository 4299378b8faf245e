"""Between the rounds at a real table: people show the cards, and give the letter and the roll."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from cards import Card
from cli.output import progress
from cli.plain.commands import parse
from cli.plain.screen import Screen
from game.chance import DIE
from game.events import Place, Roll
from judge.decks import PHOTOGRAPHED, find_card
from judge.errors import BadInputError, TakenOverError, WordJudgeError
from judge.language import LANGUAGES, get_language
from judge.language.text import fold
from judge.messages import Message, message
from judge.paths import cache_dir
from judge.play.real_cards import RealDeck
from judge.play.session import Session
from judge.play.view import places_of
from judge.referee.local import LocalJudge

if TYPE_CHECKING:
    from PIL.Image import Image

_VERBS = {
    fold(word): verb
    for language in LANGUAGES
    for verb in ("pick", "add", "remove", "turn", "new", "draw", "star")
    for word in message(language, f"referee.command_{verb}").split()
}
_LETTER_AND_ROLL = re.compile(r"([^\W\d]{1,2})(?:[\s,]+(\S+)|([\d*]))")


@dataclass(frozen=True)
class _Place:
    """A `card` that is known, or else only the `picture` of a new one. `corners` say where it lies."""

    card: Card | None
    picture: Image | None = None
    corners: Place | None = None


class Laying:
    """New cards are kept only when the round begins, so that people can first turn or remove them."""

    def __init__(self, session: Session, screen: Screen) -> None:
        self._session = session
        self._screen = screen
        self._deck = cast(RealDeck, session.deck)
        places = places_of(session.game)
        lying = [card for card in session.game.state.table if card]
        self._table = [_Place(self._deck.card(card), corners=places.get(card)) for card in lying]
        self._is_changed = False

    def run(self) -> None:
        """Returns once a round has begun. Raises `EOFError` if people leave."""
        while self._session.game.state.phase == "setup":
            state = self._session.game.state
            self._say(
                "ask_roll" if self._table else "ask_cards", names=state.settings.pawns[state.active].name
            )
            try:
                self._act(self._screen.answer())
            except TakenOverError:
                raise
            except WordJudgeError as error:
                self._screen.write(error.text(self._session.ui_language))

    def _act(self, line: str) -> None:
        first, _, rest = line.partition(" ")
        items = rest.replace(",", " ").split()
        match _verb(first) or parse(line).verb:
            case "quit":
                raise EOFError
            case "help":
                self._say("help")
            case "blank":
                pass
            case "cards":
                self._show()
            case "draw":
                self._begin(None, None)
            case "pick" if items:
                self._change([_Place(find_card(self._deck, item)) for item in items])
            case "add" if file := _file(rest):
                self._kept()  # A card that is added twice is noticed only if the first is known.
                added = [replace(place, corners=None) for place in self._photographed(file)]
                self._change([*self._table, *added])
            case "add" if items:
                self._change([*self._table, *(_Place(find_card(self._deck, item)) for item in items)])
            case "remove" if items:
                gone = {self._index(item) for item in items}
                self._change([place for index, place in enumerate(self._table) if index not in gone])
            case "turn" if items:
                self._turn([self._index(item) for item in items])
            case "new" if items:
                self._disown({self._index(item) for item in items})
            case _ if file := _file(line):
                self._change(self._photographed(file))
            case _ if thrown := _letter_and_roll(line):
                self._begin(get_language(self._session.game.settings.language).tile(thrown[0]), thrown[1])
            case _:
                self._say("unclear")

    def _photographed(self, file: Path) -> list[_Place]:
        from cards.photo.cutting import PHOTO_SIDE
        from judge.decks.photographs import cut_cards, open_photo

        photo = open_photo(file, file.name)
        judge = self._session.judge
        cuts = cut_cards(
            photo, self._deck.known(), judge.turns_to_stand if isinstance(judge, LocalJudge) else None
        )
        if not cuts:
            raise BadInputError(Message("referee.nothing_found", name=file.name))
        width, height = photo.preview(PHOTO_SIDE).size
        found: list[_Place] = []
        for number, cut in enumerate(cuts, 1):
            corners = cast(Place, tuple((round(x * width), round(y * height)) for x, y in cut.corners))
            # They lie at two places, so they are two cards, and neither is left out unasked.
            is_twin = cut.known is not None and any(place.card == cut.known for place in found)
            if is_twin:
                self._say("looks_alike", number=number)
            found.append(_Place(None if is_twin else cut.known, cut.picture, corners))
        return found

    def _disown(self, indexes: Collection[int]) -> None:
        """These are not the cards that they were taken for."""
        table = list(self._table)
        for index in indexes:
            if table[index].picture is None:
                raise BadInputError(Message("referee.not_photographed", number=index + 1))
            table[index] = replace(table[index], card=None)
        self._change(table)

    def _index(self, number: str) -> int:
        if number not in map(str, range(1, len(self._table) + 1)):
            raise BadInputError(Message("referee.no_such_place", number=number[:20]))
        return int(number) - 1

    def _turn(self, indexes: Sequence[int]) -> None:
        table = list(self._table)
        for index in indexes:
            place = table[index]
            if place.card:
                table[index] = _Place(self._deck.turn(place.card.id), corners=place.corners)
            elif place.picture:
                table[index] = replace(place, picture=place.picture.rotate(-90, expand=True))
        self._change(table)

    def _change(self, table: list[_Place]) -> None:
        cards = [place.card for place in table]
        self._table = [
            each for index, each in enumerate(table) if not each.card or each.card not in cards[:index]
        ]
        self._is_changed = True
        if len(self._table) < len(table):
            self._say("counted_once")
        self._show()

    def _show(self) -> None:
        from judge.decks.photographs import write_sheet

        table = self._table
        if not table:
            return
        language = self._session.ui_language
        for number, place in enumerate(table, 1):
            if place.card and place.card.deck != PHOTOGRAPHED:
                self._screen.write(f"{number:>3}. {place.card.title.get(language, '')}")
        if new := [str(number) for number, place in enumerate(table, 1) if not place.card]:
            self._say("new_cards", numbers=", ".join(new))
        pictures = [place.picture or cast(Card, place.card).image(220) for place in table]
        sheet = cache_dir() / "table.jpg"
        try:
            write_sheet(sheet, [(str(number), picture) for number, picture in enumerate(pictures, 1)])
        except OSError as error:
            self._say("no_sheet", cause=error.strerror)
        else:
            self._say("found", count=len(table), new=len(new), sheet=sheet)

    def _begin(self, letter: str | None, roll: Roll | None) -> None:
        if self._is_changed:
            ids = [card.id for card in self._kept()]
            self._session.lay(self._deck.to_lay(ids, staying=ids), [place.corners for place in self._table])
            self._is_changed = False
        self._session.roll(letter, roll)

    def _kept(self) -> list[Card]:
        """The table's cards, once the new ones are stored and the judge has looked at them."""
        from cards.photo.cutting import jpeg

        new = [(index, place.picture) for index, place in enumerate(self._table) if not place.card]
        if new:
            self._say("looking", count=len(new))
        with progress("") as report:
            for done, (index, picture) in enumerate(new, 1):
                assert picture
                card = self._deck.keep(jpeg(picture))
                self._session.judge.suggest(card, self._session.game.settings.language, limit=1)
                self._table[index] = replace(self._table[index], card=card)
                report(done, len(new))
        return [place.card for place in self._table if place.card]

    def _say(self, key: str, **values: object) -> None:
        self._screen.write(*message(self._session.ui_language, f"referee.{key}", **values).splitlines())


def _verb(word: str) -> str | None:
    return _VERBS.get(fold(word.casefold()))


def _letter_and_roll(line: str) -> tuple[str, Roll] | None:
    found = _LETTER_AND_ROLL.fullmatch(line)
    if not found:
        return None
    said = found[2] or found[3]
    faces: dict[str | None, Roll] = {"star" if face == "special" else str(face): face for face in DIE}
    roll = faces.get(_verb(said) or said)
    if roll is None:
        raise BadInputError(Message("referee.bad_roll"))
    return found[1], roll


def _file(text: str) -> Path | None:
    """A terminal quotes or escapes the path of a file that is dragged into it."""
    spellings = [text, text.strip("\"'")]
    with suppress(ValueError):
        spellings += shlex.split(text)[:1]
    # Unlike Path's methods, these do not raise for an odd name.
    paths = (os.path.expanduser(each) for each in spellings)  # noqa: PTH111
    return next((Path(path) for path in paths if os.path.isfile(path)), None)  # noqa: PTH113
