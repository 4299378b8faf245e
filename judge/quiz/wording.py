"""Sentences that the sheet, the screen and the report share."""

import datetime
from collections.abc import Mapping
from typing import Any

from judge.messages import message
from judge.quiz.forms import Form
from judge.quiz.history import Sitting
from judge.quiz.kinds.naming import GAP
from judge.quiz.scores import Direction, Level, Unit

Rows = list[list[Any]]
GRADE_COLUMNS = ("points", "out_of", "percent", "grade")


def instructions(form: Form, language: str) -> str:
    recipe = form.recipe
    sentences = [sentence.text(language) for sentence in form.kind.instructions(recipe)]
    if any(GAP in task.clue for task in form.tasks):
        sentences.insert(1, message(language, "units.instructions_gaps"))
    if any(task.clue for task in form.tasks):
        sentences.insert(1, message(language, "units.instructions"))
    if recipe.practice:
        sentences.insert(0, message(language, "marks.practice_about"))
    if recipe.exact_spelling and recipe.language == "sk":
        sentences.append(message(language, "quiz.mind_diacritics"))
    if recipe.seconds:
        sentences.append(message(language, "quiz.time_allowed", time=duration(recipe.seconds, language)))
    return " ".join(sentences)


def duration(seconds: int, language: str) -> str:
    if seconds % 60:
        return message(language, "quiz.seconds", count=seconds)
    return message(language, "quiz.minutes", count=seconds // 60)


def number(
    value: float | None, language: str, *, signed: bool = False, digits: int = 1, trim: bool = False
) -> str:
    """With `trim`, zeros after the decimal mark are dropped."""
    if value is None:
        return "–"
    rounded = round(value, digits)
    text = str(abs(rounded)) if isinstance(value, int) else f"{abs(rounded):.{digits}f}"
    if trim and "." in text:
        text = text.rstrip("0").rstrip(".")
    sign = "−" if rounded < 0 else "+" if signed and rounded > 0 else ""
    return sign + text.replace(".", message(language, "report.decimal_mark"))


def headings(language: str, *columns: str) -> list[Any]:
    return [message(language, f"report.column_{name}") for name in columns]


def grade_cells(grade: Mapping[str, Any], language: str, *, practice: bool = False) -> list[Any]:
    """The `GRADE_COLUMNS` of a `Grade`, as a table shows them."""
    points = number(grade["points"], language, digits=2, trim=True)
    if practice:
        return [points, grade["out_of"], "", message(language, "marks.practice")]
    if grade["percent"] is None:
        return [points, "", "", ""]
    return [points, grade["out_of"], number(grade["percent"], language, trim=True), grade["grade"]]


def figure(value: float | None, unit: Unit, language: str, *, signed: bool = False) -> str:
    """Words known are an estimate, and so are given in tens."""
    if unit == "points" or value is None:
        return number(
            value, language, signed=signed, trim=True, digits=2 if value and value % 0.25 == 0 else 1
        )
    tens = round(value, -1)
    sign = "−" if tens < 0 else "+" if signed and tens > 0 else ""
    return sign + whole(abs(tens), language)


def whole(value: float | None, language: str) -> str:
    """With its thousands set apart."""
    from babel.numbers import format_decimal

    return "–" if value is None else format_decimal(round(value), locale=language)


def level_figures(level: Level, language: str) -> dict[str, str]:
    """Its `value`, and the `low` and `high` of its interval, which need no exact quarters."""
    ends = {"low": round(level.low, 1), "high": round(level.high, 1)}
    return {
        name: figure(value, level.unit, language) for name, value in {"value": level.value, **ends}.items()
    }


def change_cell(amount: float | None, called: Direction, unit: Unit, language: str) -> str:
    """Such as `+7 ↑`, or `+2 (unclear)` within the error."""
    if amount is None:
        return message(language, "marks.change_unlike")
    return message(language, f"marks.change_{called}", amount=figure(amount, unit, language, signed=True))


def day(iso_date: str, language: str) -> str:
    from babel.dates import format_date

    return format_date(
        datetime.date.fromisoformat(iso_date), "long", "en_GB" if language == "en" else language
    )


def short_day(iso_date: str, language: str) -> str:
    from babel.dates import format_date

    return format_date(datetime.date.fromisoformat(iso_date), message(language, "marks.short_day"), language)


def series_title(kind: str, last: Sitting, unit: Unit, language: str) -> str:
    """Points depend on the tasks, which the quiz's name tells. Words known are the same in any test."""
    name = last.name if unit == "points" and last.name else message(language, f"report.kind_{kind}")
    return f"{name} ({message(language, f'report.language_{last.language}')})"
