"""What a player meant by text that is no word of the game's language."""

from collections.abc import Callable
from functools import cache, lru_cache

from judge.language import LANGUAGES, Language, Word, get_language
from judge.language.text import fold, letters
from judge.scoring.concepts import knowledge
from judge.scoring.forms import forms_to_weigh

_MOST_TRIED = 12
# Below this Zipf, few people know a word.
_OBSCURE = 3.0


def other_language(text: str, language: Language, read_as: Word | None) -> str | None:
    """The installed language that the text belongs to instead. `read_as` is the word that it makes here."""
    if language.is_listed_name(text):
        return None
    others = [get_language(code) for code in LANGUAGES if code != language.code]
    if read_as is None:
        return next((other.code for other in others if _is_everyday(text, other)), None)
    if _is_listed(read_as, language):
        return None
    here = max(language.zipf(read_as.text), language.zipf(read_as.lemma))
    if here >= _OBSCURE and not read_as.only_a_name:
        return None
    # Dictionaries hold obscure words and surnames that are plain words elsewhere: `koruna`, `Lev`.
    # A short frequency list lacks many good loanwords, so an unlisted word may be just below it.
    bar = here + 0.3 if read_as.only_a_name else (here or _OBSCURE) + 1
    listing = (other for other in others if knowledge().knows(text, other.code))
    return next((other.code for other in listing if other.zipf(text) >= bar), None)


def likely_word(
    text: str, language: Language, letter: str | None, suits: Callable[[Word], float]
) -> tuple[str | None, bool]:
    """The word that was meant, and whether it was the card that chose it. `suits` gives a probability."""
    candidates = _candidates(text, language.code, letter)
    # No word that suits the card is likelier than the typed one with its diacritics mended.
    candidates = [each for each in candidates if fold(each[0].text) == fold(text)] or candidates
    listed = [(word, distance) for word, distance in candidates if _is_listed(word, language)]
    tried = [(distance, suits(word), word.text) for word, distance in listed[:_MOST_TRIED]]
    if suiting := [(distance - fit, word) for distance, fit, word in tried if fit >= 0.5]:
        return min(suiting)[1], True
    # With no help from the card, a short word is one slip from too many others.
    most = 0.5 if len(text) < 7 else 1.0
    return next((word.text for word, distance in candidates if distance <= most), None), False


def may_hide_a_typo(word: Word, language: Language) -> bool:
    """Whether the word passed spelling only as the name of somebody whom the judge does not know."""
    return word.only_a_name and not _is_listed(word, language)


@lru_cache(maxsize=4096)
def _candidates(text: str, code: str, letter: str | None) -> list[tuple[Word, float]]:
    """Harmless words that fit the letter, each with its distance; nearest and then commonest first."""
    language = get_language(code)
    typos = language.typos
    near = [*language.corrections(text), *typos.similar(text, _vocabulary(code))]
    # Many a misspelling falls into two words by chance, so a missing space is the last resort.
    distances = dict.fromkeys(typos.parted(text), 1.0) | {word: typos.distance(text, word) for word in near}
    farthest = 1.0 if len(text) < 5 else 0.75 + len(text) / 8
    found = []
    for candidate, distance in sorted(distances.items(), key=lambda pair: (pair[1], " " in pair[0])):
        if candidate != text and distance <= farthest and not language.is_vulgar(candidate):
            found += [(word, distance) for word in language.read(candidate, letter, exact=True).words[-1:]]
    return found


@cache
def _vocabulary(code: str) -> dict[str, str]:
    return {word: letters(word) for word in knowledge().vocabulary(code)}


def _is_listed(word: Word, language: Language) -> bool:
    """A word of the knowledge table needs no model."""
    parts = forms_to_weigh(word, language.code)
    return not word.general and all(knowledge().knows(forms[0], language.code) for forms in parts)


def _is_everyday(text: str, language: Language) -> bool:
    """Any dictionary makes an obscure word of many a typo, so this asks for more than spelling."""
    return any(
        not word.only_a_name and (_is_listed(word, language) or language.zipf(word.text) >= _OBSCURE)
        for word in language.read(text).words
    )
