"""A card's number and a word as a phone's dictation writes them: "Three fox.", "Karta tri, líška"."""

from functools import cache

from game import State
from game.claims import Claim
from judge.errors import BadInputError
from judge.language import get_language
from judge.language.text import fold, tidy
from judge.messages import Message, message


def card_and_word(state: State, pawn: int, picked: int | str | None, typed: str) -> tuple[int | str, str]:
    """The card that is meant, by its number or id, and the word for it. Raises `BadInputError`.

    A number at the start of the text may name a card ("eleven glass") or belong to a phrase ("two cows").
    """
    spoken = number_and_word(typed, state.settings.language)
    if picked is None:
        if spoken is None:
            raise BadInputError(Message("referee.which_card"), code="which_card")
        return spoken
    on_table = {number: card for number, card in enumerate(state.table, 1) if card}
    picked_id = picked if isinstance(picked, str) else on_table.get(picked)
    if spoken is None or spoken[0] not in on_table or picked_id not in on_table.values():
        return picked, typed

    number, word = spoken
    letter_of = get_language(state.settings.language).letter_of
    has_no_letter = pawn in state.to_move and "no_letter" in state.settings.pawns[pawn].handicaps
    may_be_phrase = has_no_letter or letter_of(typed) == state.letter
    may_be_word = has_no_letter or letter_of(word) == state.letter
    is_real = state.settings.referee
    if on_table[number] == picked_id:
        # People touch card 3 and still say "three fox". But for the letter T, "three bears" is a phrase.
        return spoken if is_real and (may_be_word or not may_be_phrase) else (picked, typed)

    slip = _latest_slip(state, pawn)
    if slip and slip.card == picked_id:
        # A screen keeps the card of a slip picked, so nobody has chosen it for this word.
        earlier = number_and_word(slip.typed, state.settings.language)
        is_said_again = earlier is not None and earlier[0] == number
        if not may_be_phrase:
            return spoken if is_real or (may_be_word and not is_said_again) else (picked, typed)
        is_preposition = not has_no_letter and letter_of(typed.split()[0]) != state.letter  # "to fly"
        names_card = is_real and may_be_word and not (is_said_again or is_preposition)
        return spoken if names_card else (picked, typed)
    if is_real and not may_be_phrase:
        # "Two cows" on card 5 must not cost a try on card 2.
        doubt = Message("referee.two_cards", picked=state.table.index(picked_id) + 1, said=number)
        raise BadInputError(doubt, code="which_card")
    return picked, typed


def number_and_word(text: str, language: str) -> tuple[int, str] | None:
    """None unless the text is a number followed by something more.

    >>> number_and_word("Twenty-one, fox.", "en")
    (21, 'fox')
    """
    words = tidy(text).split()
    if words and fold(words[0]) in fold(message(language, "referee.spoken_card")).split():
        words = words[1:]
    for length in (2, 1):
        spoken = fold("".join(words[:length])).replace("-", "")
        is_digits = length == 1 and spoken.isdecimal() and len(spoken) < 6
        number = int(spoken) if is_digits else _numbers(language).get(spoken)
        if number and words[length:]:
            return number, " ".join(words[length:])
    return None


def _latest_slip(state: State, pawn: int) -> Claim | None:
    """The pawn's latest claim in this round, if that was a slip."""
    claims = [claim for claim in state.round.claims if claim.pawn == pawn] if state.round else []
    return claims[-1] if claims and claims[-1].status == "slip" else None


@cache
def _numbers(language: str) -> dict[str, int]:
    listed = message(language, "referee.spoken_numbers").split(",")
    return {fold(word): number for number, words in enumerate(listed, 1) for word in words.split()}
