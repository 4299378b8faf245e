"""Finding the pupil, card and letter that a row of answers is about."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePath
from typing import TYPE_CHECKING

from cards import Card, Deck
from cards.deck import id_key, number_in
from cards.spreadsheet import fold
from judge.decks import find_card
from judge.errors import BadInputError, NotFoundError
from judge.language import get_language
from judge.messages import DEFAULT_LANGUAGE, Message
from judge.protocol import Strictness
from judge.quiz.forms import DEFAULT_KIND, Form, kind_named
from judge.quiz.grading import Grading
from judge.quiz.pupil_names import MAX_NAME, pupil_key, pupil_name
from judge.quiz.sheets.answers import Answer

if TYPE_CHECKING:
    from judge.quiz.kinds.kind import Kind


@dataclass(frozen=True)
class Marker:
    """How to mark. With no `forms`, any card and letter may be answered."""

    deck: Deck
    language: str
    ui_language: str
    strictness: Strictness = "normal"
    exact_spelling: bool = False
    forms: Sequence[Form] = ()
    grading: Grading = field(default_factory=Grading)

    @property
    def kind(self) -> Kind:
        return self.forms[0].kind if self.forms else kind_named(DEFAULT_KIND)

    @property
    def finder(self) -> CardFinder:
        """Finds any card that may be answered. One with targets is known only to its form."""
        if self.forms and self.forms[0].tasks[0].targets:
            return CardFinder(self.forms[0].cards(self.deck))
        return DeckFinder(self.deck)


@dataclass(frozen=True)
class Place:
    pupil: str
    card: Card
    letter: str | None
    form: str
    kind: Kind


class CardFinder:
    """A card by its id, its file's name, its title, or its number among `cards`.

    Where files are named by numbers, a number is a name, also once Excel has dropped its leading zeros.
    """

    def __init__(self, cards: Sequence[Card]) -> None:
        self._cards = cards
        self._numbered = {card.id.lstrip("0"): card for card in cards if card.id.isdecimal()}
        self._by_id = self._numbered | {id_key(card.id): card for card in cards}
        named = {(fold(name), card) for card in cards for name in (card.id, *card.title.values())}
        uses = Counter(name for name, _ in named)
        self._by_name = {name: card for name, card in named if name and uses[name] == 1}

    def label(self, card: Card, ui_language: str) -> str:
        """What to call a card in a table that is read back: its title, where that finds it again."""
        title = card.title.get(ui_language, card.id)
        return title if ui_language != DEFAULT_LANGUAGE and self.find(title) == card else card.id

    def number(self, text: str) -> int | None:
        digits = _bare(text)
        if self._numbered or id_key(text) in self._by_id or not (digits.isdecimal() and len(digits) < 6):
            return None
        return int(digits) if 1 <= int(digits) <= len(self._cards) else None

    def find(self, text: str) -> Card | None:
        if number := self.number(text):
            return self._cards[number - 1]
        by_id = self._by_id.get(id_key(text)) or self._by_id.get(id_key(PurePath(text).stem))
        return by_id or self._by_name.get(fold(text))


class DeckFinder(CardFinder):
    """A number is the one printed on the card, which need not be its place in the deck."""

    def __init__(self, deck: Deck) -> None:
        super().__init__(deck.cards)
        self._by_number = cache(lambda digits: find_card(deck, digits))

    def find(self, text: str) -> Card | None:
        if number_in(_bare(text)) is None:
            return super().find(text)
        try:
            return self._by_number(_bare(text))
        except NotFoundError:
            return None


def _bare(number: str) -> str:
    return number.lstrip("#").rstrip(".")


class Placer:
    def __init__(self, marker: Marker, answers: Sequence[Answer]) -> None:
        self._marker = marker
        self._kind = marker.kind
        self._forms = {fold(form.code): form for form in marker.forms}
        self._cards = {form.code: form.cards(marker.deck) for form in marker.forms}
        self._finders = {code: CardFinder(cards) for code, cards in self._cards.items()}
        self._finders[""] = DeckFinder(marker.deck)
        self._lettered = {answer.file for answer in answers if answer.letter}
        self._names: dict[str, str] = {}
        self._written: Counter[Place] = Counter()
        self._tile = cache(get_language(marker.language).tile)

    def place(self, answer: Answer) -> Place:
        """Raises `BadInputError`. Call it once for each answer, in order."""
        place = self._locate(answer)
        if place.form:
            most = self._forms[fold(place.form)].recipe.words
            self._written[place] += any(map(str.isalnum, answer.word))
            if answer.word and self._written[place] > most:
                raise self._bad("too_many", count=most)
        return place

    def letter_of(self, answer: Answer) -> str | None:
        """The row's own, or its task's."""
        try:
            return self._locate(answer).letter
        except BadInputError:
            return None

    def _locate(self, answer: Answer) -> Place:
        if answer.split:
            raise self._bad("split")
        pupil, letter, form = self._pupil(answer), self._letter(answer), self._form(answer)
        if not answer.card:
            raise self._bad("no_card")
        finder = self._finders[form.code if form else ""]
        card = finder.find(answer.card)
        if card is None:
            where = {"form": form.code} if form else {"deck": self._marker.deck.name}
            raise self._bad("card_not_in_form" if form else "unknown_card", card=answer.card[:60], **where)
        if form is None:
            if letter is None and answer.file in self._lettered:
                raise self._bad("no_letter")
            return Place(pupil, card, letter, "", self._kind)
        number = finder.number(answer.card)
        tasks = enumerate(zip(form.tasks, self._cards[form.code], strict=True), 1)
        letters = [task.letter for place, (task, own) in tasks if own is card and number in (None, place)]
        if not self._kind.letter_binds:
            letter = None  # It was only a hint.
        if letter not in letters and (letter or len(letters) > 1):
            raise self._bad("other_letter", card=card.id, letters=", ".join(letters))
        return Place(pupil, card, letter or letters[0] or None, form.code, self._kind)

    def _pupil(self, answer: Answer) -> str:
        try:
            return self._names.setdefault(pupil_key(answer.pupil), pupil_name(answer.pupil))
        except BadInputError:
            raise self._bad("bad_pupil" if answer.pupil else "no_pupil", most=MAX_NAME) from None

    def _letter(self, answer: Answer) -> str | None:
        try:
            return self._tile(answer.letter) if answer.letter else None
        except BadInputError:
            raise self._bad("bad_letter", letter=answer.letter[:20]) from None

    def _form(self, answer: Answer) -> Form | None:
        forms = self._marker.forms
        if not forms or (len(forms) == 1 and not answer.form):
            return forms[0] if forms else None
        by_variant = [form for form in forms if form.variant == answer.form.upper()]
        form = by_variant[0] if len(by_variant) == 1 else self._forms.get(fold(answer.form))
        if form is None:
            raise self._bad("other_form", forms=", ".join(form.code for form in forms))
        return form

    def _bad(self, key: str, **values: object) -> BadInputError:
        return BadInputError(Message(f"quiz.row_{key}", **values))
