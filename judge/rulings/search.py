"""Finding rulings by what a person calls them. The card need not exist any more."""

from collections.abc import Sequence
from pathlib import PurePath

from cards.deck import id_key
from judge.language import clean, get_language
from judge.rulings.book import Ruling


def select_rulings(
    rulings: Sequence[Ruling], *, card: str | None, word: str | None, language: str | None, deck: str | None
) -> list[Ruling]:
    """What is None is not narrowed by. A card may be given as its file, and a deck as its folder."""
    found = list(rulings)
    if language is not None:
        code = get_language(language).code
        found = [ruling for ruling in found if ruling.language == code]
    if deck is not None:
        found = [
            ruling for ruling in found if id_key(ruling.deck) in (id_key(deck), id_key(PurePath(deck).name))
        ]
    if card is not None:
        by_id = [ruling for ruling in found if id_key(ruling.card) == id_key(card)]
        found = by_id or [ruling for ruling in found if id_key(ruling.card) == id_key(PurePath(card).stem)]
    if word is not None:
        as_listed = [ruling for ruling in found if ruling.lemma == clean(word)]
        found = as_listed or [ruling for ruling in found if ruling.lemma in _lemmas(word, ruling.language)]
    return found


def _lemmas(word: str, code: str) -> set[str]:
    language = get_language(code)
    return {language.lemma(word), *(reading.lemma for reading in language.read(word).words[:1])}
