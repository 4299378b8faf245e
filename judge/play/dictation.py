"""A card's number and a word as a phone's dictation writes them: "Three fox.", "Karta tri, líška"."""

from functools import cache

from judge.language.text import fold, tidy
from judge.messages import message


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


@cache
def _numbers(language: str) -> dict[str, int]:
    listed = message(language, "referee.spoken_numbers").split(",")
    return {fold(word): number for number, words in enumerate(listed, 1) for word in words.split()}
