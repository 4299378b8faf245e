"""Who the pupils in a table are, and reading a class list."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, combinations
from pathlib import Path

from cards import CardsError
from cards.spreadsheet import Spreadsheet, Table, fold, named
from judge.errors import BadInputError, note_message, own_errors
from judge.messages import Message
from judge.quiz.pupil_names import in_spoken_order, pupil_name, tagged

NAME_COLUMNS = {
    "pupil": ["student", "name", "child", "pupil name", "student name", "full name", "name and surname",
              "your name", "pupils", "students", "names", "žiak", "žiačka", "meno", "meno žiaka", "celé meno",
              "meno a priezvisko", "priezvisko a meno", "priezvisko, meno", "meno, priezvisko", "tvoje meno",
              "meno a priezvisko žiaka", "študent", "dieťa", "žiaci", "mená",
              # A form's own question, which an export numbers if its heading is taken.
              "what is your name", "your full name", "ako sa voláš", "tvoje meno a priezvisko",
              "name1", "name2", "meno1", "meno2"],
    "first name": ["given name", "forename", "first", "krstné meno"],
    "surname": ["last name", "family name", "last", "priezvisko", "priezvisko žiaka"],
}  # fmt: skip
DETAIL_COLUMNS = {
    "class": ["trieda"],
    "group": ["skupina"],
    "year": ["ročník"],
    "number": ["no", "nr", "pupil number", "student number", "číslo", "č", "číslo žiaka", "katalógové číslo"],
    "id": ["pupil id", "student id", "id žiaka"],
    "row number": ["#", "row", "por", "por. č.", "p. č.", "poradie", "poradové číslo"],
    "email": ["mail", "email address", "e-mailová adresa"],
}
# Of each kind, the first that is filled in is used.
GROUP_COLUMNS = ("class", "group", "year")
NUMBER_COLUMNS = ("number", "id", "row number")
# Rows that Canvas and Moodle put among the pupils.
_NO_PUPIL = {
    "pointspossible", "moznebody", "studenttest", "teststudent", "overallaverage", "groupaverage",
    "celkovypriemer", "priemerskupiny",
}  # fmt: skip
_FILE_NAME = re.compile(r"[/\\]|\.([a-z]{2,7}|[A-Z]{3,4})$")
_NUMBER = re.compile(r"#?(\d+)[.)]?")
_CLASS = re.compile(r"(\d{1,2}|[IVX]+\.)\.? ?[A-Za-z]")
_TITLE = re.compile(
    r"\d|:$|\b(class|list|pupils|students|trieda|triedy|zoznam|žiaci|žiakov)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Person:
    """A pupil as a table gives them. `name` has the first name first.

    `group` is their `class_name`, or else their group or year.
    """

    name: str
    group: str = ""
    number: str = ""
    email: str = ""
    class_name: str = ""

    @classmethod
    def in_row(cls, cells: Mapping[str, str]) -> "Person":
        """From the cells of `NAME_COLUMNS` and `DETAIL_COLUMNS`."""
        name = cells["pupil"].split()
        first, last = (cells[column].split() for column in ("first name", "surname"))
        # A column of names may be the first names, or the whole names beside a column of their parts.
        if len(name) < 2 or not set(last) <= set(name):
            name += last
        if not set(first) <= set(name[: len(name) - (name == last) * len(last)]):
            name = first + name
        group, number = (
            next(filter(None, map(cells.get, kind)), "") for kind in (GROUP_COLUMNS, NUMBER_COLUMNS)
        )
        return cls(" ".join(name), group, number.rstrip("."), cells["email"], cells.get("class", ""))

    @property
    def details(self) -> tuple[str, str, str]:
        return self.group, self.number, self.email

    @property
    def key(self) -> tuple[str, ...]:
        """Without what does not tell pupils apart: letter case, `4. B` for `4.B`, `07` for `7`."""
        return self.name.casefold(), fold(self.group), self.number.lstrip("#0"), self.email.casefold()


@dataclass
class ClassList:
    """`names` are those of `people`, in the same order, with a detail added to each namesake's."""

    people: list[Person] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)


def names_given(text: str) -> ClassList:
    """The class list at a path, or the names in a text such as `Ema, Ján`."""
    path = os.path.expanduser(text.strip())  # noqa: PTH111 (Path's own raises on `~nobody`)
    if os.path.exists(path) or _FILE_NAME.search(path):  # noqa: PTH110 (False for a name that is too long)
        return read_class_list(Path(path))
    return _listed([Person(name) for name in re.split("[,;\r\n]", text) if name.strip()], [])


def read_class_list(source: Path | bytes, name: str | None = None) -> ClassList:
    """A table with a column of names, or of their parts; or bare names, one to a row."""
    with own_errors("bad_pupil"):
        file = Spreadsheet(source, name)
        try:
            table = file.table(NAME_COLUMNS | DETAIL_COLUMNS, optional=DETAIL_COLUMNS, one_of=NAME_COLUMNS)
        except CardsError as error:
            if error.code != "no_column":
                raise
            people, notes = _without_header(file)
        else:
            table = pupils_only(table)
            people = [Person.in_row(row.cells) for row in table.rows]
            notes = table_notes(table)
            if split := next((row for row in table.rows if row.problem), None):
                raise _bad("split_row", name=name_of(file), row=split.number)
            if rows := [str(row.number) for row, who in zip(table.rows, people, strict=True) if not who.name]:
                notes.append(
                    Message("sheets.rows_unnamed", name=name_of(file), rows=named(rows, quoted=False))
                )
    if not any(person.name for person in people):
        raise _bad("no_pupils", name=name_of(file))
    people = [replace(person, name=in_spoken_order(person.name)) for person in people if person.name]
    return _listed(people, notes)


def name_of(file: Spreadsheet | Table) -> str | Message:
    """What a message calls it."""
    return file.name if isinstance(file.name, str) else note_message(file.name)


def pupils_only(table: Table) -> Table:
    """Without the rows of a school system's export that only look like a pupil's."""
    rows = (row for row in table.rows if fold("".join(map(row.__getitem__, NAME_COLUMNS))) not in _NO_PUPIL)
    return replace(table, rows=tuple(rows))


def table_notes(table: Table, unused: Iterable[str] = ()) -> list[Message]:
    """The reader's notes, and one on the `unused` columns and on details that another column overrides."""
    kinds = (filled_columns(table, kind) for kind in (GROUP_COLUMNS, NUMBER_COLUMNS))
    headings = [table.columns[column] for column in chain(unused, *(filled[1:] for filled in kinds))]
    own = Message("cards.columns_unused", name=name_of(table), columns=named(headings), count=len(headings))
    return [*map(note_message, table.notes), *([own] if headings else [])]


def filled_columns(table: Table, columns: Iterable[str]) -> list[str]:
    return [
        column for column in columns if column in table.columns and any(row[column] for row in table.rows)
    ]


def tell_apart(people: Iterable[Person]) -> tuple[dict[Person, str], list[Message]]:
    """A name for each that only the same pupil shares, and notes on namesakes and on names turned round."""
    by_name: dict[str, list[Person]] = defaultdict(list)
    for person in dict.fromkeys(people):
        by_name[person.key[0]].append(person)
    names: dict[Person, str] = {}
    notes = []
    orders: dict[tuple[str, ...], str] = {}
    for key, same in by_name.items():
        own = _with_details(same) if key else dict.fromkeys(same, "")
        names |= own
        if len(told := dict.fromkeys(name.casefold() for name in own.values())) > 1:
            notes.append(Message("sheets.namesakes", count=len(told), names=named(own.values())))
        words = key.replace(",", " ").split()
        other = orders.setdefault(tuple(sorted(words)), same[0].name)
        if in_spoken_order(other) != in_spoken_order(same[0].name):
            notes.append(Message("sheets.name_turned", first=other, second=same[0].name))
    return names, notes


def _with_details(same: Sequence[Person]) -> dict[Person, str]:
    """People of one name, each with the fewest details that make the difference."""
    keys = {person: person.key[1:] for person in same}
    differing = [place for place in range(3) if len({key[place] for key in keys.values()} - {""}) > 1]

    def kinds(places: Sequence[int]) -> int:
        return len({tuple(key[place] for place in places) for key in keys.values()})

    filled = [place for place in differing if all(key[place] for key in keys.values())]
    # Where a detail is missing, it does not matter only if the others already say whose row it is.
    for place in set(differing) - set(filled):
        owners = {(tuple(key[each] for each in filled), key[place]) for key in keys.values() if key[place]}
        if len(owners) > len({others for others, _ in owners}):
            raise _bad(
                "which_namesake",
                name=same[0].name,
                details=named(p.details[place] for p in same if p.details[place]),
            )
    choices = (places for size in range(len(filled) + 1) for places in combinations(filled, size))
    chosen = next(places for places in choices if kinds(places) == kinds(filled))
    if not chosen:
        return {person: person.name for person in same}
    spelt: dict[tuple[str, ...], str] = {}
    names = {}
    for person, key in keys.items():
        name = f"{person.name} ({', '.join(person.details[place] for place in chosen)})"
        names[person] = spelt.setdefault(tuple(key[place] for place in chosen), name)
    return names


def _listed(people: list[Person], notes: list[Message]) -> ClassList:
    people = [Person(pupil_name(person.name), *person.details) for person in people]
    names, namesakes = tell_apart(people)
    counts = Counter(names[person].casefold() for person in people)
    seen: Counter[str] = Counter()
    labels = []
    for person in people:
        key = names[person].casefold()
        seen[key] += 1
        tag = ", ".join(filter(None, [names[person][len(person.name) + 2 : -1], str(seen[key])]))
        labels.append(tagged(names[person], tag) if counts[key] > 1 else pupil_name(names[person]))
    if numbered := [
        label for label, who in zip(labels, people, strict=True) if counts[names[who].casefold()] > 1
    ]:
        namesakes.append(Message("sheets.namesakes", count=len(numbered), names=named(numbered)))
    return ClassList(people, labels, notes + namesakes)


def _without_header(file: Spreadsheet) -> tuple[list[Person], list[Message]]:
    """Each cell is told by its look. One or two that look like nothing else are the name."""
    rows = [(number, list(filter(None, row))) for number, row in enumerate(file.grid(), 1) if any(row)]
    if len(rows) == 1 and len(rows[0][1]) > 2:
        rows = [(rows[0][0], [cell]) for cell in rows[0][1]]
    people = [(number, _by_look(cells, name_of(file), number)) for number, cells in rows]
    notes = []
    while len(people) > 1 and (not people[0][1].name or _TITLE.search(people[0][1].name)):
        if all(_TITLE.search(person.name) for _, person in people):
            break
        number, _ = people.pop(0)
        notes.append(
            Message(
                "sheets.title_row", name=name_of(file), row=number, text=" ".join(dict(rows)[number])[:60]
            )
        )
    if unnamed := [str(number) for number, person in people if not person.name]:
        notes.append(Message("sheets.rows_unnamed", name=name_of(file), rows=named(unnamed, quoted=False)))
    if people:
        notes.append(Message("sheets.no_header", name=name_of(file), first=people[0][1].name))
    return [person for _, person in people], notes


def _by_look(cells: list[str], file: str | Message, row: int) -> Person:
    found = dict.fromkeys(("group", "number", "email"), "")
    parts = []
    for cell in cells:
        if numbered := re.fullmatch(r"(?:(\d+)[.)]?\s|[-•*])\s*([^\W\d]{2}.*)", cell):
            found["number"] = numbered[1] or found["number"]
            parts.append(numbered[2])
        elif (number := _NUMBER.fullmatch(cell)) and not found["number"]:
            found["number"] = number[1]
        elif _CLASS.fullmatch(cell) and not found["group"]:
            found["group"] = cell
        elif "@" in cell[1:] and not found["email"]:
            found["email"] = cell
        else:
            parts.append(cell)
    # Two whole names side by side may be two pupils.
    if len(parts) > 2 or (len(parts) == 2 and all(" " in part for part in parts)):
        raise _bad("needs_header", name=file, row=row, cells=named(parts))
    return Person(" ".join(parts), **found)


def _bad(key: str, **values: object) -> BadInputError:
    return BadInputError(Message(f"sheets.{key}", **values), code="bad_pupil")
