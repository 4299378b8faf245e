"""Reading a class's answers as a teacher keeps them: a row for each task, or a column for each card."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from operator import itemgetter
from pathlib import Path
from string import digits

from cards import CardsError
from cards.spreadsheet import Row, Spreadsheet, Table, fold, named, split_items
from judge.errors import BadInputError, own_errors
from judge.language import Language, is_rude
from judge.messages import Message
from judge.quiz.sheets.class_list import (
    DETAIL_COLUMNS,
    NAME_COLUMNS,
    NUMBER_COLUMNS,
    Person,
    filled_columns,
    name_of,
    pupils_only,
    table_notes,
    tell_apart,
)
from judge.quiz.sheets.word_lists import MOST_SPLITS, split_by_letter

COLUMNS = {
    "pupil": NAME_COLUMNS["pupil"],
    "card": ["picture", "card id", "card number", "image", "karta", "kartička", "obrázok", "číslo karty"],
    "letter": ["initial", "first letter", "písmeno", "písmenko", "hláska", "začiatočné písmeno"],
    "word": ["answer", "words", "answers", "response", "slovo", "slová", "odpoveď", "odpovede"],
    "form": ["formulár", "quiz", "kvíz"],
}
_WHO = NAME_COLUMNS | DETAIL_COLUMNS
# Our own answer sheet numbers each task beside its card, for the teacher's eye.
_BY_TASK = _WHO | COLUMNS | {"task": ["úloha"]}
_BY_PUPIL = _WHO | {"form": COLUMNS["form"]}
_TASK_HEADING = re.compile(
    r"""(?: (?:card|picture|task|question|karta|obrázok|úloha|otázka) \s* (?=\d) | \d+[.)] \s* (?=\S{3}) )?
    (?P<card> .+? )
    (?: (?: \s*[(\[]\s* | \s*[,:–]\s* | \s+-\s+ | \s+(?=(?-i:[^\W\da-z]{1,2})$) )
        (?:(?:letter|písmeno|na)\s+)? (?P<letter> ch|dz|dž|[^\W\d] ) \s*[)\]]? )?
    (?: \s*[-–,]?\s* (?:word|slovo) \s* \d+ )? :?""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
# Moodle's heading for the answer to its Nth question.
_RESPONSE = re.compile(r"(?:response|answer|odpoved|odpovede)(\d+)")
# What form services add to an export, and what teachers write beside the answers.
_NO_TASK = re.compile(
    r"""timestamp | date | time | (start|completion|last\ modified)\ time | submi.* | username
    | časová\ pečiatka | dátum | čas | čas\ (začatia|dokončenia|poslednej).*
    | (total|celkové|celkový|celkom|spolu)\b.* | score | skóre | points | body | grade | známka
    | notes? | comments? | poznámk[ay] | komentár | (quiz\ )?feedback
    | (points|body|feedback|spätná\ väzba)\ [-–].* | .*\[(score|skóre|feedback|spätná\ väzba)\]""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True)
class Answer:
    """One word, as written; `word` is empty for a line left blank. `row` is the spreadsheet's number.

    `pupil` is a name that no other `person` has. A `split` row had more cells than the header, and cannot be
    trusted.
    """

    row: int
    pupil: str
    card: str
    letter: str
    word: str
    form: str = ""
    file: str = ""
    split: bool = False
    person: Person | None = None


@dataclass
class AnswerSet:
    """`carried` are the columns whose empty cells were read as the cell above."""

    answers: list[Answer] = field(default_factory=list)
    carried: list[str] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)


def read_answers(sources: Sequence[Path | bytes]) -> AnswerSet:
    """Raises only if a file as a whole is unusable. What is wrong with a row shows when it is marked."""
    found = AnswerSet()
    for source in sources:
        with own_errors("bad_answers"):
            file = Spreadsheet(source)
            answers = _read_file(file, found)
        if not any(answer.word for answer in answers):
            raise BadInputError(Message("sheets.no_words", name=name_of(file)), code="bad_answers")
        found.answers += (
            (replace(each, file=str(name_of(file))) for each in answers) if len(sources) > 1 else answers
        )
    names, notes = tell_apart(answer.person for answer in found.answers if answer.person)
    found.answers = [
        replace(each, pupil=names[each.person]) if each.person and names[each.person] != each.pupil else each
        for each in found.answers
    ]
    found.notes += notes
    return found


def split_at_spaces(
    found: AnswerSet, language: Language, letter_of: Callable[[Answer], str | None]
) -> AnswerSet:
    """Part `cow cattle calf` too, which takes the language and each task's letter."""
    answers = []
    parted = []
    for answer in found.answers:
        words = split_by_letter(answer.word, language, letter_of(answer)) if " " in answer.word else []
        if len(words) > 1:
            parted += [] if is_rude(answer.word, language.code) else [answer.word]
        answers += [replace(answer, word=word) for word in words] if len(words) > 1 else [answer]
    notes = [Message("sheets.split_at_spaces", texts=named(parted))] if parted else []
    return AnswerSet(answers, found.carried, found.notes + notes)


def _read_file(file: Spreadsheet, found: AnswerSet) -> list[Answer]:
    optional = [*DETAIL_COLUMNS, "letter", "form", "task"]
    try:
        table = file.table(_BY_TASK, optional=optional, one_of=NAME_COLUMNS, lists=["word"])
    except CardsError as error:
        if error.code != "no_column" or not (tasks := _task_columns(file)):
            raise
        columns: dict[str, list[str]] = _BY_PUPIL | {heading: [] for heading in tasks}
        table = pupils_only(file.table(columns, optional=optional, one_of=NAME_COLUMNS, lists=tasks))
        found.notes += table_notes(table)
        return list(_by_pupil(table, tasks))
    return list(_by_task(table, found))


def _by_task(table: Table, found: AnswerSet) -> Iterator[Answer]:
    rows = table.rows
    # A pupil has many rows, which then share one record.
    person_in = cache(lambda cells: Person.in_row(dict(zip(_WHO, cells, strict=True))))
    people = list(map(person_in, map(itemgetter(*_WHO), (row.cells for row in rows))))
    values = {"pupil": [person.name for person in people]}
    values |= {column: [row[column] for row in rows] for column in ("card", "letter")}
    carried = [column for column, cells in values.items() if _is_written_once(rows, cells)]
    found.carried += [column for column in carried if column not in found.carried]
    for index in range(1, len(rows)):
        if "pupil" in carried and not people[index].name:
            people[index] = people[index - 1]
        for column in carried:
            values[column][index] = values[column][index] or values[column][index - 1]
    unused = [] if all(row["task"].isdecimal() for row in rows if row["task"]) else ["task"]
    if not _numbers_are_pupils(table, people, values["card"]):
        people = [replace(person, number="") for person in people]
        unused += filled_columns(table, NUMBER_COLUMNS)[:1]
    found.notes += table_notes(table, unused)
    for row, person, card, letter in zip(rows, people, values["card"], values["letter"], strict=True):
        if row["word"] or person.name or row.problem:
            yield from _answers(row, person, card, letter, row["word"])


def _by_pupil(table: Table, tasks: dict[str, tuple[str, str]]) -> Iterator[Answer]:
    first_rows: dict[tuple[str, ...], int] = {}
    for row in table.rows:
        person = Person.in_row(row.cells)
        if person.name and any(row[heading] for heading in tasks):
            first = first_rows.setdefault((*person.key, row["form"]), row.number)
            if first != row.number:
                values = {"name": name_of(table), "pupil": person.name, "first": first, "second": row.number}
                raise BadInputError(Message("sheets.sent_twice", **values), code="bad_answers")
        for heading, (card, letter) in tasks.items():
            # A lone dash is how Moodle shows that nothing was answered.
            yield from _answers(row, person, card, letter, "" if row[heading] == "-" else row[heading])


def _answers(row: Row, person: Person, card: str, letter: str, cell: str) -> Iterator[Answer]:
    for word in split_items(cell, MOST_SPLITS) or [cell]:
        yield Answer(row.number, person.name, card, letter, word, row["form"], "", bool(row.problem), person)


def _task_columns(file: Spreadsheet) -> dict[str, tuple[str, str]]:
    """The card and letter of each heading such as `farmyard (K)`; none if the table has another layout."""
    try:
        table = file.table(_BY_PUPIL, optional=_BY_PUPIL, one_of=NAME_COLUMNS)
    except CardsError:
        return {}
    headings = {fold(heading): heading for heading in table.other_headers}
    if not headings.keys().isdisjoint(_spellings("card", "letter", "task")):
        return {}
    responses = filter(None, map(_RESPONSE.fullmatch, headings))
    if numbered := {headings[response[0]]: (response[1], "") for response in responses}:
        return numbered
    if not _spellings("word").isdisjoint(key.strip(digits) for key in headings):
        return {}
    tasks = {}
    # An anonymous form leaves its own column of names empty, beside the one that asks for the name.
    who = _spellings(*_BY_PUPIL)
    for heading in (heading for key, heading in headings.items() if key not in who):
        text = unicodedata.normalize("NFKC", heading[:200])
        if not _NO_TASK.fullmatch(text) and (match := _TASK_HEADING.fullmatch(text)):
            tasks[heading] = (match["card"], match["letter"] or "")
    return {heading: task for heading, task in tasks.items() if task[1]} or tasks


def _spellings(*columns: str) -> set[str]:
    return {fold(heading) for column in columns for heading in (column, *_BY_TASK[column])}


def _numbers_are_pupils(table: Table, people: Sequence[Person], cards: Sequence[str]) -> bool:
    """Whether a column of numbers says who the pupil is, and does not count the rows or the tasks."""
    names = defaultdict(set)
    own_cards = defaultdict(list)
    for person, card in zip(people, cards, strict=True):
        name, group, number, _ = person.key
        if number and name:
            names[group, number].add(name)
            own_cards[name, group].append(card)
    if any(len(sharing) > 1 for sharing in names.values()):
        return False
    repeated = [listed for listed in own_cards.values() if len(listed) > 1]
    if not repeated or len(names) < sum(map(len, own_cards.values())):
        return True
    # Every row has a number of its own, and some share a name.
    numbers = [int(number) for _, number in names if number.isdecimal() and len(number) < 10]
    in_sequence = len(numbers) == len(names) and all(below == above + 1 for above, below in pairwise(numbers))
    several_cards = any(len(set(listed)) > 1 for listed in repeated)
    mostly_repeated = len(repeated) == len(own_cards) > 1
    return (
        filled_columns(table, NUMBER_COLUMNS) != ["row number"]
        and not several_cards
        and not (in_sequence and mostly_repeated)
    )


def _is_written_once(rows: Sequence[Row], cells: Sequence[str]) -> bool:
    """Whether a value heads a block of rows that leave it out, and is not just forgotten here and there."""
    values = [cell for row, cell in zip(rows, cells, strict=True) if row["word"]]
    repeats = any(value and value == below for value, below in pairwise(values))
    return bool(cells and cells[0]) and not repeats and values.count("") >= max(2, len(values) / 2)
