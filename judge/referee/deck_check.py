"""What the judge makes of a deck: what it sees on each card, and which letters have too few words."""

from collections.abc import Callable
from dataclasses import dataclass

from cards import Card, Deck
from game.settings import DEFAULT_TABLE_SIZE
from judge.language import Language
from judge.messages import message
from judge.referee.local import LocalJudge
from judge.referee.reasons import describe
from judge.scoring.concepts import knowledge
from judge.scoring.sight import Sight

# The die's lowest number. A letter is weak if an average table has fewer cards than this for it.
LOWEST_TASK = 2
_THINGS_NAMED = 5
_IDEAS = 4
# Things of which a teacher can easily find a picture.
_EASY_KINDS = {"animal", "bird", "food", "fruit", "plant", "vehicle", "tool", "toy", "instrument", "clothes"}


@dataclass(frozen=True)
class CardCheck:
    """`words` has an accepted word for each letter with one. `copy_of` has the same picture."""

    card: Card
    sight: str
    is_clear: bool
    words: dict[str, str]
    copy_of: Card | None


@dataclass(frozen=True)
class LetterCheck:
    """`words` has one for each card that the letter fits."""

    letter: str
    words: list[str]
    is_weak: bool


@dataclass(frozen=True)
class DeckCheck:
    cards: list[CardCheck]
    letters: list[LetterCheck]


def check_deck(
    judge: LocalJudge, deck: Deck, language: Language, ui: str, progress: Callable[[int, int], None]
) -> DeckCheck:
    bag = [tile for tile in language.alphabet if tile not in language.default_out]
    firsts: dict[str, Card] = {}
    cards = []
    for done, card in enumerate(deck.cards, 1):
        sight = judge._sight(card)
        places, is_clear = _seen(sight)
        words = {
            tile: found.word
            for tile in bag
            for found in judge.suggest(card, language.code, letter=tile, limit=1)
        }
        first = firsts.setdefault(card.fingerprint, card)
        seen = describe(sight, places[:_THINGS_NAMED], ui) if places else message(ui, "verdict.see_nothing")
        cards.append(CardCheck(card, seen, is_clear, words, None if first is card else first))
        progress(done, len(deck.cards))
    return DeckCheck(cards, [_letter(tile, cards) for tile in bag])


def things_seen(judge: LocalJudge, card: Card, language: str) -> tuple[list[str], bool]:
    """The names of what the judge sees, clearest first, and whether that is more than its best guess."""
    sight = judge._sight(card)
    description = sight.description
    places, is_clear = _seen(sight)
    # A card's details and themes are shown as its maker wrote them.
    things = (place for place in places if place not in description.details + description.themes)
    return list(dict.fromkeys(sight.concepts[place].name(language) for place in things)), is_clear


def _seen(sight: Sight) -> tuple[list[int], bool]:
    """What the judge is sure of, or else its one best guess. No guess follows one that is crossed out."""
    sure = sorted(sight.sure, key=lambda place: (-sight.sharp[place] * sight.peak[place], place))
    if sure:
        return sure, True
    return [] if sight.description.crossed_out else sight.clearest(1), False


def is_weak(fitting: int, cards: int) -> bool:
    return fitting * min(DEFAULT_TABLE_SIZE, cards) < LOWEST_TASK * cards


def picture_ideas(letter: str, language: Language) -> list[str]:
    """The commonest things with this letter that the judge can recognise."""
    names = {concept.name(language.code) for concept in knowledge().concepts if concept.kinds & _EASY_KINDS}
    fitting = [
        name
        for name in sorted(names)
        if " " not in name and language.letter_of(name) == letter and not language.is_vulgar(name)
    ]
    return sorted(fitting, key=language.zipf, reverse=True)[:_IDEAS]


def _letter(tile: str, cards: list[CardCheck]) -> LetterCheck:
    words = [card.words[tile] for card in cards if tile in card.words]
    return LetterCheck(tile, words, is_weak(len(words), len(cards)))
