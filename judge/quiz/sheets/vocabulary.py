"""Reading a list of words as a teacher types or pastes one, with or without their translations."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path

from cards.files import decode_text, read_limited
from cards.spreadsheet import FENCE, INVISIBLE, MAX_BYTES, WORKBOOK_SIGNATURES, Spreadsheet, named
from cards.word_text import BRACKET, plain, split_outside_brackets
from judge.errors import BadInputError, own_errors
from judge.language import LANGUAGES, MAX_WORD_LENGTH, get_language
from judge.language.data import naming_habits
from judge.language.text import fold, tidy
from judge.messages import Message
from judge.quiz.targets import Targets, fit, foreign_to, label_of, part_named, read_targets
from judge.scoring.concepts import knowledge

MAX_UNIT_WORDS = 200
MAX_ANSWERS = 10
MAX_TEXT = 40_000
# What parts a word from its translation, and what parts two words.
_SIDES = r"\t| {3,}|\s[-‐]+>?\s|\s[-‐](?=\w)|(?<=[\w)])[-‐]\s|[–—=:|→]>?|->|\.{3,}|…"
_ITEMS = r"[,;•◦▪●·]|(?<!\S)\d{1,3}[.)](?!\d)"
_BULLET = re.compile(r"^\s*(?:\(?(?:\d{1,3}[.)]|[a-z]\))(?!\d)|\d{1,3}(?=\s+[^\W\d])|[-–—*+•◦▪●·\uf0b7])\s*")
_HEADER_WITHIN = 5
_TABLES = (".csv", ".tsv")


@dataclass(frozen=True)
class Vocabulary:
    """`language` is that of the words, as against their translations. `notes` name whatever was left out."""

    language: str
    words: list[Targets]
    notes: list[Message]


def text_in(path: Path) -> str:
    """A file's list as it would be pasted: a table has tabs between its cells."""
    with own_errors("bad_unit"):
        content = read_limited(path, path.name, MAX_BYTES)
        if not content.startswith(WORKBOOK_SIGNATURES) and path.suffix.lower() not in _TABLES:
            return decode_text(content, path.name)
        rows = Spreadsheet(content, path.name).grid()
    return "\n".join("\t".join(" ".join(cell.split()) for cell in row) for row in rows)


def read_vocabulary(text: str, language: str | None = None) -> Vocabulary:
    """The words decide the language. `language` is for where they leave it open, as a list in two does.

    >>> [dict(word.answers) for word in read_vocabulary("1. pear - hruška\\n2. plum (n.), lemon").words]
    [{'en': ('pear',), 'sk': ('hruška',)}, {'en': ('plum',)}, {'en': ('lemon',)}]
    """
    wished = language and get_language(language).code
    lines = [
        line
        for line in plain(FENCE.sub("", text[: MAX_TEXT + 1])).translate(INVISIBLE).splitlines()
        if tidy(line)
    ]
    # What stands above a table's header is about the table.
    top = next((place for place, line in enumerate(lines[:_HEADER_WITHIN]) if _is_header(line)), 0)
    skipped = [
        line.strip() for place, line in enumerate(lines) if place < top or _is_header(line) or _is_title(line)
    ]
    rows = [row for line in lines if line.strip() not in skipped for row in _rows_of(line)]
    if len(text) > MAX_TEXT or len(rows) > 2 * MAX_UNIT_WORDS:
        raise too_many_words()
    first = _first_language(rows, wished)
    found: dict[object, Targets] = {}
    for row in _paired(rows, first):
        word = _word(row, first, skipped)
        if word and all(len(text) <= MAX_WORD_LENGTH for own in word.answers.values() for text in own):
            found.setdefault((word.part, *sorted(word.answers.items())), word)
        else:
            skipped.append(" ".join(row))
    words = list(found.values())
    if len(words) > MAX_UNIT_WORDS:
        raise too_many_words()
    has_wished = wished and sum(wished in word.answers for word in words) > len(words) / 2
    notes = [Message("units.skipped", texts=named(skipped))] if skipped else []
    return Vocabulary(wished if wished and has_wished else first, words, notes)


def too_many_words() -> BadInputError:
    return BadInputError(Message("units.too_many_words", most=MAX_UNIT_WORDS), code="bad_unit")


def _is_header(line: str) -> bool:
    cells = split_outside_brackets(line, f"{_SIDES}|{_ITEMS}")
    headings = {each for code in LANGUAGES for each in naming_habits(code)["lists"]["headings"].split(", ")}
    return sum(fold(tidy(cell)) in headings for cell in cells) > 1 and not _translate_each_other(cells)


def _is_title(line: str) -> bool:
    """Such as `Unit 3`, or a line that ends in a colon."""
    cells = split_outside_brackets(line, f"{_SIDES}|{_ITEMS}")
    titles = (naming_habits(code)["lists"]["title"] for code in LANGUAGES)
    is_title = any(re.match(pattern, fold(tidy(line))) for pattern in titles)
    return (len(cells) == 1 and line.rstrip().endswith(":")) or (is_title and len(cells) <= 2)


def _translate_each_other(cells: Sequence[str]) -> bool:
    """`word - slovo` is a word with its translation, unlike `word - preklad`."""
    first, second = map(tidy, cells[:2])
    pairs = ((code, get_language(code).translated_into) for code in LANGUAGES)
    return any(second in knowledge().translations(first, *pair) for pair in pairs)


def _rows_of(line: str) -> Iterator[list[str]]:
    """Each word of a line, with what stands beside it."""
    line = _BULLET.sub("", line)
    cells = [cell for cell in split_outside_brackets(line, _SIDES) if any(map(str.isalpha, cell))]
    if len(cells) < 2 or ("\t" in line and _is_one_language(cells)):
        yield from ([item] for cell in cells for item in split_outside_brackets(cell, _ITEMS) if tidy(item))
        return
    items = list(map(_items, cells))
    # In `colours: red, blue`, nothing translates anything.
    if len(items[-1]) > 1 and _is_one_language(every := [item for own in items for item in own]):
        yield from ([item] for item in every)
        return
    if "\t" in line or "|" in line or not all(items) or any(len(middle) < 2 for middle in items[1:-1]):
        yield cells
        return
    # Commas part words as well as translations: `pear, plum - slivka, big - veľký, obrovský, small`.
    words = items[0]
    for place, (first, *rest) in enumerate(items[1:], 2):
        answers = [word for word in words[:-1] if _translate_each_other([word, first])] + words[-1:]
        yield from ([word] for word in words if word not in answers)
        more = list(takewhile(partial(_is_like, first), rest if place == len(items) else rest[:-1]))
        yield [", ".join(answers), ", ".join([first, *more])]
        words = rest[len(more) :]
    yield from ([word] for word in words)


def _items(cell: str) -> list[str]:
    """A sentence keeps its comma: `Hello, how are you?`"""
    return [cell] if re.fullmatch(r"[^,?!]*,[^,?!]*[?!]", cell) else split_outside_brackets(cell, _ITEMS)


def _is_like(first: str, text: str) -> bool:
    """Whether the text may be in the language of the first."""
    return not _home(text) or _home(text) == _home(first)


def _is_one_language(cells: Sequence[str]) -> bool:
    """Whether a table's row holds several words, and no translation."""
    homes = [home for cell in cells if not label_of(cell) and (home := _home(cell))]
    return len(homes) > 1 and len(set(homes)) == 1 and not any(map(label_of, cells))


def _first_language(rows: Sequence[Sequence[str]], wished: str | None) -> str:
    """That of the first column. Where words and translations take turns, that of the first word."""
    firsts = [_first_item(row[0]) for row in rows]
    homes = [_home(text) or _home(re.split("[ -]", text)[0]) for text in firsts]
    opening = next(filter(None, homes), wished or LANGUAGES[0])
    if 3 * homes.count(opening) >= len(list(filter(None, homes))):
        return opening
    return max(LANGUAGES, key=homes.count)


def _home(text: str) -> str:
    """The one language that the text fits best, if there is one."""
    # `bat` is English before it is `báť` without its diacritics.
    fits = {code: (fit(text, code), get_language(code).is_word(tidy(text))) for code in LANGUAGES}
    best = [code for code in LANGUAGES if fits[code] == max(fits.values())]
    return best[0] if len(best) == 1 else ""


def _paired(rows: Sequence[list[str]], language: str) -> Iterator[list[str]]:
    """With the translations that no dash sets off: after a space, hyphen or comma, or on the next line."""
    # One stray word among many is no translation of its neighbour.
    takes_turns = 4 * sum(bool(foreign_to(row[0], language)) for row in rows) >= len(rows)
    row: list[str] = []
    for following in rows:
        is_beside = len(following) == 1 and row and not foreign_to(row[0], language)
        if (
            is_beside
            and foreign_to(following[0], language)
            and (takes_turns or _translate_each_other([row[0], *following]))
        ):
            row = [row[0], ", ".join([*row[1:2], following[0]]), *row[2:]]
            continue
        yield from [row] if row else []
        row = _parted(following[0], language) if len(following) == 1 else following
    yield from [row] if row else []


def _parted(text: str, language: str) -> list[str]:
    other = get_language(language).translated_into
    if fit(text, language) < 2 and not fit(text, other) and len(text) <= 2 * MAX_WORD_LENGTH:
        hidden = BRACKET.sub(lambda found: "_" * len(found[0]), text)
        cuts = [[text[: gap.start()], text[gap.end() :]] for gap in re.finditer("[ -](?!_)", hidden)]
        for word, translation in cuts:
            if fit(word, language) and foreign_to(translation, language) and fit(translation, other) > 1:
                return [word, translation]
    return [text]


def _word(row: Sequence[str], language: str, skipped: list[str]) -> Targets | None:
    """Its translation is the cell that is most like one. `skipped` gets the others, such as an example."""
    word, *beside = row
    other = get_language(language).translated_into
    parts = [part_named(cell) for cell in beside if label_of(cell)]
    beside = [cell for cell in beside if not label_of(cell)]
    if foreign_to(_first_item(word), language) and all(
        foreign_to(_first_item(cell), other) for cell in beside
    ):
        language, other = other, language
    written = {language: _items(word)}
    if beside:
        best = max(beside, key=lambda cell: fit(_first_item(cell), other) - fit(_first_item(cell), language))
        skipped += [cell for cell in beside if cell is not best]
        # In `sofa - couch`, the second is another answer.
        is_same = fit(_first_item(best), language) == 2 and not fit(_first_item(best), other)
        side = written.setdefault(language if is_same else other, [])
        side += _items(best)
    read = read_targets(written)
    answers = {code: own[:MAX_ANSWERS] for code, own in read.answers.items()}
    return Targets(answers, read.part or next(filter(None, parts), "")) if language in answers else None


def _first_item(cell: str) -> str:
    return next(iter(split_outside_brackets(cell, "[,;/]")), "")
