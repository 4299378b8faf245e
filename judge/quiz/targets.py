"""The right answers of a naming quiz, as teachers and textbooks write them: `sofa (n.)`, `(aero)plane`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice, product

from cards.word_text import BRACKET, plain, split_outside_brackets
from judge.language import LANGUAGES, MAX_WORD_LENGTH, get_language
from judge.language.data import LanguageData, naming_habits
from judge.language.inflection import NOUN, OTHER, PARTS, part_by_look
from judge.language.text import tidy
from judge.quiz.bank import Entry, lookup
from judge.scoring.concepts import knowledge

_MOST_CHOICES = 8
_COMMON_ZIPF = 5.0


@dataclass(frozen=True)
class Targets:
    """The right answers by language, the main one first. `part` is the part of speech, if a note gives it."""

    answers: Mapping[str, tuple[str, ...]]
    part: str = ""


def read_targets(written: Mapping[str, Iterable[str]]) -> Targets:
    """A translation that stands among the answers, or after one in brackets, goes to its own language.

    >>> read_targets({"en": ["(aero)plane (n.)", "lietadlo"]})
    Targets(answers={'en': ('aeroplane', 'plane'), 'sk': ('lietadlo',)}, part='noun')
    """
    answers: dict[str, list[str]] = {get_language(code).code: [] for code in written}
    strayed: list[tuple[str, str]] = []
    parts = []
    for name, texts in written.items():
        code = get_language(name).code
        for text in (each for whole in texts for each in split_outside_brackets(plain(whole), "/")):
            choices, notes = _choices(text, code)
            home = foreign_to(choices[0], code) if answers[code] and choices and len(answers) == 1 else ""
            if home:
                strayed += [(home, choice) for choice in choices]
            else:
                answers[code] += choices
            parts += [part_named(piece) for note in notes for piece in note.split(",")]
            strayed += [(home, tidy(note)) for note in notes if (home := _translates(note, code))]
    for code, text in strayed:
        answers.setdefault(code, []).append(text)
    part = next(filter(None, parts), "")
    return Targets({code: tuple(dict.fromkeys(own)) for code, own in answers.items() if own}, part)


def without_article(text: str, code: str) -> str:
    first, _, rest = tidy(text).partition(" ")
    return rest if rest and first in naming_habits(code)["articles"] else tidy(text)


def with_capitals(answer: str, source: str) -> str:
    """A tidy answer with the capitals that it has in the text that it was read from.

    >>> with_capitals("new york", "1. New York (n.)"), with_capitals("toys", "Toys: ball, toys")
    ('New York', 'toys')
    """
    found = re.findall(rf"(?<!\w){re.escape(answer)}(?!\w)", source, re.IGNORECASE)
    return answer if answer in found else next((each for each in found if tidy(each) == answer), answer)


def as_written(targets: Mapping[str, Sequence[str]], code: str, source: str = "") -> str:
    """The main answer with its capitals and marks, from the bank or else the `source`.

    Its translation tells the bank's sense.

    >>> as_written({"en": ["monday"]}, "en"), as_written({"en": ["earth"], "sk": ["hlina"]}, "en")
    ('Monday', 'earth')
    """
    text = targets[code][0]
    others = [(tidy(own[0]), language) for language, own in targets.items() if own and language != code]
    senses = lookup(text, code)
    agreeing = (each for each in senses if all(other in each.names[language] for other, language in others))
    sense = next(agreeing, senses[0] if len(senses) == 1 else None)
    in_bank = sense.written[code] if sense and tidy(sense.written[code]) == text else text
    return with_capitals(text, source) if in_bank == text else in_bank


def part_in_bank(sense: Entry) -> str:
    return sense.part if sense.part in PARTS else OTHER


def part_of(targets: Mapping[str, Sequence[str]], code: str) -> str:
    """The part of speech of the bank's sense, or that the targets show in any language, or the usual one."""
    main = [(own[0], language) for language, own in targets.items() if own]
    senses = lookup(without_article(targets[code][0], code), code)
    agreeing = [each for each in senses if all(text in each.names[language] for text, language in main)]
    # With nothing to tell the sense, a picture of `watch` shows the thing.
    heads = [each.name(code) for each in knowledge().named(main[0][0], code)]
    if len(main) == 1 and (main[0][0] in heads or any(each.part == NOUN for each in agreeing)):
        return NOUN
    if agreeing:
        return part_in_bank(agreeing[0])
    if shown := next(filter(None, (part_by_look(tidy(text), language) for text, language in main)), ""):
        return shown
    word = tidy(targets[code][0])
    if len(main) > 1 or knowledge().named(word, code):
        return NOUN
    usual = [(text, other) for other in LANGUAGES for text in knowledge().translations(word, code, other)[:1]]
    return next(filter(None, (part_by_look(*each) for each in usual)), NOUN)


def label_of(text: str) -> str:
    """What a dictionary's label stands for: a part of speech, or another key of `labels`; else nothing."""
    return _labels().get(tidy(text), "")


def part_named(label: str) -> str:
    return label_of(label) if label_of(label) in PARTS else ""


@lru_cache(maxsize=4096)
def fit(text: str, code: str) -> int:
    """How surely the text is in that language: 2 if the judge or anybody knows it, 1 if a dictionary does."""
    text = tidy(BRACKET.sub("", text))
    if not text or len(text) > MAX_WORD_LENGTH:
        return 0
    language = get_language(code)
    words = [word for word in language.read(text).words if not word.only_a_name]
    known = any(
        language.zipf(word.text) >= _COMMON_ZIPF or all(knowledge().knows(part, code) for part in word.parts)
        for word in words
    )
    return 2 if known or knowledge().knows(text, code) else int(bool(words))


def foreign_to(text: str, code: str) -> str:
    """The other language that the text plainly belongs to, if any."""
    here = fit(text, code)
    return "" if here == 2 else next((other for other in LANGUAGES if fit(text, other) > here), "")


def _translates(note: str, code: str) -> str:
    return "" if label_of(note.split(",")[0]) else foreign_to(note, code)


def _choices(text: str, code: str) -> tuple[list[str], list[str]]:
    """The answers with and without what is optional, the fullest first; and the notes."""
    pieces = BRACKET.split(text)
    options: list[tuple[str, ...]] = []
    notes = []
    for place, piece in enumerate(pieces):
        inside = piece[1:-1].strip()
        if place % 2 == 0:
            options.append((piece,))
        elif _is_optional(inside, "".join(pieces[:place:2]), "".join(pieces[place + 1 :: 2]), code):
            options.append((inside.lstrip("-"), ""))
        else:
            notes.append(inside)
    found = []
    for choice in islice(product(*options), _MOST_CHOICES):
        words = "".join(choice).split()
        # With no brackets, only its full stop or its length tells a label from a word: `vitamin c`.
        while (
            len(words) > 1 and label_of(words[-1]) and (words[-1].endswith(".") or _is_long_label(words[-1]))
        ):
            notes.append(words.pop())
        kept = [word for word in words if label_of(word) != "placeholders"] or words
        found.append(tidy(" ".join(kept)))
    return list(filter(None, found)) or list(filter(None, [tidy(text)])), notes


def _is_long_label(word: str) -> bool:
    return word in ("n", "v") or (len(word) > 2 and not any(fit(word, code) for code in LANGUAGES))


def _is_optional(inside: str, before: str, after: str, code: str) -> bool:
    """Letters of the word, or words of its phrase: `colo(u)r`, `(mobile) phone`, `hrať (sa)`."""
    if before[-1:].isalpha() and after[:1].isalpha():
        return True
    if (
        (before[-1:].isalpha() or inside[:1] == "-")
        and tidy(inside)
        and fit(before.rstrip() + inside.lstrip("-"), code)
    ):
        return before[-1:].isalpha()
    if label_of(inside) or "," in inside or not any(map(str.isalpha, inside)):
        return not before.strip() and after[:1].isalpha() and len(inside) > 2
    if after.strip():
        return not foreign_to(inside, code) or not before.strip()
    phrase = tidy(f"{before} {inside}")
    if tidy(inside) in small_words(code) or knowledge().knows(phrase, code):
        return True
    # After a verb comes its object, and after a noun a gloss: `ride (a bike)`, `bat (an animal)`.
    is_verb = part_by_look(phrase, code) == "verb" or (
        tidy(inside).partition(" ")[0] in small_words(code) and part_of({code: [before]}, code) == "verb"
    )
    return is_verb and not foreign_to(inside, code)


@cache
def _labels() -> dict[str, str]:
    tables = (naming_habits(code)["labels"] for code in reversed(LANGUAGES))
    return {
        tidy(label): part for table in tables for part, labels in table.items() for label in labels.split(",")
    }


@cache
def small_words(code: str) -> frozenset[str]:
    return LanguageData(code).function_words
