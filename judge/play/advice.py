"""Help from the judge: hints during a round, and the words that were missed after it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from game import Game, State
from game.chance import shuffled
from game.round import Round
from judge.language.text import tidy
from judge.messages import message
from judge.play.pairs import about_people
from judge.protocol import Suggestion

# A card's words for the round's letter, best first.
Suggest = Callable[[str], Sequence[Suggestion]]

WORDS_IN_REVIEW = 3
_CARDS_COMPARED = 5
_BEST_WORDS = 3
_EVERYDAY_ZIPF = 3.5


@dataclass(frozen=True)
class Hint:
    """Given after `event` events. Show only `hint_text`: of `word`, the player has seen `shown` letters.

    A `private` hint is for its pawn's eyes only. Hints are stored, so add fields and never rename them.
    """

    event: int
    round: int
    pawn: int
    card: str
    word: str
    shown: int = 0
    private: bool = False


@dataclass(frozen=True)
class MissedWord:
    """A good word that nobody said."""

    card: str
    """The card's id."""
    card_number: int
    """The card's `number` on the table."""
    word: str
    """The word."""
    translation: str
    """Into the other language; it may be empty."""


def next_hint(game: Game, pawn: int, given: Sequence[Hint], suggest: Suggest) -> Hint | None:
    """First a card, then its word's first letters, then one more each time, but never the last."""
    state, round_ = game.state, game.state.round
    if round_ is None:
        return None
    last = next((hint for hint in reversed(given) if (hint.round, hint.pawn) == (state.rounds, pawn)), None)
    if last and last.card in free_cards(round_) and tidy(last.word) not in spent_words(round_):
        shown = min(max(last.shown, len(round_.letter)) + 1, len(last.word) - 1)
        return last if shown == last.shown else replace(last, event=len(game.events), shown=shown)
    for card, found in _easiest(state, round_, _plain(suggest)) or _easiest(state, round_, suggest):
        return Hint(len(game.events), state.rounds, pawn, card, found.word)
    return None


def hint_text(hint: Hint, state: State, language: str) -> str:
    """`state` is any in the hint's round."""
    return about_people(
        state.settings.pawns[hint.pawn].people,
        language,
        "play.hint_letters" if hint.shown else "play.hint_card",
        name=state.settings.pawns[hint.pawn].name,
        card=state.table.index(hint.card) + 1,
        start=hint.word[: hint.shown],
        count=sum(map(str.isalpha, hint.word)),
    )


def within_reach(state: State, pawn: int, suggest: Suggest) -> bool:
    """Whether the judge's own words would complete the pawn's task. Imagination may find more."""
    round_ = state.round
    if round_ is None or round_.shared:
        return True
    needed = round_.goal(pawn) - round_.tally.named[pawn]
    words = ([found.word for found in unspent(round_, suggest(card))] for card in free_cards(round_))
    return most_cards(words, needed) >= needed


def most_cards(words_of_cards: Iterator[Sequence[str]], enough: int) -> int:
    """How many cards can each get a word of their own (R7, R8), counting no further than `enough`."""
    holders: dict[str, Sequence[str]] = {}

    def place(words: Sequence[str], tried: set[str]) -> bool:
        for word in words:
            if word not in tried:
                tried.add(word)
                if word not in holders or place(holders[word], tried):
                    holders[word] = words
                    return True
        return False

    for words in words_of_cards:
        if place(words, set()) and len(holders) >= enough:
            break
    return len(holders)


def missed_words(state: State, suggest: Suggest) -> list[MissedWord]:
    """Good words for the cards that are left. None while they could still be played."""
    round_ = state.round
    if round_ is None or not state.played_out or (round_.shared and state.settings.narrow_r16):
        return []
    missed = [
        MissedWord(card, state.table.index(card) + 1, found.word, found.translation)
        for card, found in _easiest(state, round_, _plain(suggest))[:WORDS_IN_REVIEW]
    ]
    return sorted(missed, key=lambda word: word.card_number)


def review_text(missed: Sequence[MissedWord], language: str) -> str:
    """Empty if nothing was missed."""
    words = [
        f"{each.card_number} {each.word}"
        + (f" ({each.translation})" if each.translation not in ("", each.word) else "")
        for each in missed
    ]
    return message(language, "play.missed", words=", ".join(words)) if words else ""


def free_cards(round_: Round) -> list[str]:
    return sorted(round_.cards - round_.tally.taken.keys() - round_.tally.held.keys())


def spent_words(round_: Round) -> set[str]:
    """Every form of what has been said in this turn, whatever its verdict."""
    tally = round_.tally
    heard = [claim for claim in round_.claims if tally.void.get(claim.id) in (None, "repeated")]
    return {text for claim in (*tally.used, *heard) for text in (claim.typed, claim.word, claim.lemma)}


def unspent(round_: Round, suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    spent = spent_words(round_)
    return [found for found in suggestions if tidy(found.word) not in spent]


def _plain(suggest: Suggest) -> Suggest:
    """Without loose associations, which count in play but are odd to teach: november for a turkey."""
    return lambda card: [found for found in suggest(card) if not found.loose]


def _easiest(state: State, round_: Round, suggest: Suggest) -> list[tuple[str, Suggestion]]:
    """A few free cards, each with a different word. Not all are asked about: a new picture is slow."""

    def offers() -> Iterator[tuple[str, Suggestion]]:
        offered: set[str] = set()
        for card in shuffled(free_cards(round_), state.settings.seed, "advice", state.rounds):
            if words := [found for found in unspent(round_, suggest(card)) if found.word not in offered]:
                best = max(words[:_BEST_WORDS], key=lambda found: min(found.zipf, _EVERYDAY_ZIPF))
                offered.add(best.word)
                yield card, best

    return sorted(islice(offers(), _CARDS_COMPARED), key=lambda offer: -_ease(offer[1]))


def _ease(found: Suggestion) -> float:
    return found.probability * min(found.zipf, _EVERYDAY_ZIPF) * (1 if found.word.isalpha() else 0.5)
