"""The forms of a word as one part of speech, and the false forms that a learner makes of it.

A naming.toml may have `forms` for each part of speech: `endings`, in whose place an `irregular` word has its
own forms, and endings that `always` apply. Where it has none, the dictionary's lemmas decide, and
`false_forms` has the endings of the mistakes, and those mistakes that the dictionary accepts. `parts` has the
patterns that give a part of speech away.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from judge.language.data import naming_habits
from judge.language.reading import Language

NOUN = "noun"
OTHER = "other"
PARTS = (NOUN, "verb", "adjective", OTHER)


@dataclass(frozen=True)
class Forms:
    """`right` are the forms that could be listed, and any form of `lemmas` is right too."""

    right: frozenset[str]
    false: frozenset[str]
    lemmas: frozenset[str] = frozenset()


def part_by_look(text: str, code: str) -> str:
    """The part of speech that the text itself gives away, if any.

    >>> part_by_look("plávať", "sk"), part_by_look("to swim", "en"), part_by_look("swim", "en")
    ('verb', 'verb', '')
    """
    return next(
        (part for part, pattern in naming_habits(code)["parts"].items() if re.search(pattern, text)), ""
    )


@lru_cache(maxsize=4096)
def forms_of(text: str, language: Language, part: str) -> Forms:
    """The text may itself be a form, such as a plural."""
    habits = naming_habits(language.code)
    if "forms" not in habits:
        return _by_lemma(text, language, habits["false_forms"]["endings"])
    words = text.split()
    place = habits["forms"][part].get("place", 0) % len(words)
    right, false = _of_word(words[place], language, part)

    def phrases(forms: Iterable[str]) -> frozenset[str]:
        return frozenset(" ".join([*words[:place], form, *words[place + 1 :]]) for form in forms)

    return Forms(phrases(right), phrases(false))


def _by_lemma(text: str, language: Language, endings: Sequence[Sequence[str]]) -> Forms:
    lemmas = [lemma for word in language.read(text, exact=True).words for lemma in word.lemmas]
    # `hodiny`, a clock, is a word of its own before it is many hours.
    own = [text] if text in lemmas else lemmas[:1]
    false = {form for form in _with(endings, text) if not language.read(form, exact=True).words}
    false |= {form for lemma in own for form in _wrongly_accepted(lemma, language)} - {text}
    return Forms(frozenset([text]), frozenset(false), frozenset(own))


def _wrongly_accepted(lemma: str, language: Language) -> set[str]:
    """The dictionary also declines some words as if their stem never changed: `pesy` beside `psy`."""
    habits = naming_habits(language.code)["false_forms"]
    listed = set(habits["listed"].get(lemma, "").split())
    stem = re.sub(habits["fleeting_vowel"], "", lemma)
    if stem == lemma:
        return listed

    def declined(base: str) -> set[str]:
        forms = (base + ending for ending in habits["cases"].split())
        readings = (word for form in forms for word in language.read(form, exact=True).words)
        return {word.text for word in readings if lemma in word.lemmas}

    kept = declined(lemma)
    # If people write any form with the vowel, it is the short stem that may be the dictionary's mistake.
    is_false = declined(stem) and not any(map(language.zipf, kept))
    return listed | kept if is_false else listed


def _of_word(word: str, language: Language, part: str) -> tuple[set[str], set[str]]:
    irregular = _irregular(language.code, part)
    bases = [] if word in irregular else [base for base, forms in irregular.items() if word in forms]
    for base in [] if word in irregular else [*bases, language.lemma(word)]:
        right, false = _of_base(base, language, part)
        if word in right:
            return right, (false | (_with(_endings(language, part), word) if bases else set())) - right
    right, false = _of_base(word, language, part)
    listed = naming_habits(language.code)["forms"][part].get("false", "").split()
    return right, false | {base for base in listed if word in _with(_endings(language, part), base)}


def _of_base(base: str, language: Language, part: str) -> tuple[set[str], set[str]]:
    irregular = _irregular(language.code, part)
    regular = _with(_endings(language, part), base)
    always = _with(naming_habits(language.code)["forms"][part].get("always", []), base)
    lemmas = {
        guess: {lemma for word in language.read(guess, exact=True).words for lemma in word.lemmas}
        for guess in regular | always
    }
    allowed = always if base in irregular else regular | always
    right = {base, *irregular.get(base, ()), *(guess for guess in allowed if base in lemmas[guess])}
    # `cares` is no false plural of car, but a word of its own.
    false = {guess for guess in lemmas if not lemmas[guess] or base in lemmas[guess]}
    doubled = _with(_endings(language, part)[:1], *irregular.get(base, ()))
    return right, (false | {guess for guess in doubled if not language.is_word(guess)}) - right


def _endings(language: Language, part: str) -> Sequence[Sequence[str]]:
    endings: Sequence[Sequence[str]] = naming_habits(language.code)["forms"][part].get("endings", [])
    return endings


def _with(endings: Sequence[Sequence[str]], *words: str) -> set[str]:
    return {re.sub(old, new, word, count=1) for word in words for old, new in endings} - set(words)


@cache
def _irregular(code: str, part: str) -> dict[str, list[str]]:
    entries = (entry.split(":") for entry in naming_habits(code)["forms"][part].get("irregular", "").split())
    return {base: list(filter(None, forms.split(","))) for base, forms in entries}
