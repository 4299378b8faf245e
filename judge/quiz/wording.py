"""Sentences that the sheet, the screen and the report share."""

import datetime
from collections.abc import Mapping
from typing import Any

from judge.messages import message
from judge.quiz.forms import Form

Rows = list[list[Any]]
GRADE_COLUMNS = ("points", "out_of", "percent", "grade")


def instructions(form: Form, language: str) -> str:
    recipe = form.recipe
    sentences = [sentence.text(language) for sentence in form.kind.instructions(recipe)]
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


def grade_cells(grade: Mapping[str, Any], language: str) -> list[Any]:
    """The `GRADE_COLUMNS` of a `Grade`, as a table shows them."""
    points = number(grade["points"], language, digits=2, trim=True)
    if grade["percent"] is None:
        return [points, "", "", ""]
    return [points, grade["out_of"], number(grade["percent"], language, trim=True), grade["grade"]]


def day(iso_date: str, language: str) -> str:
    from babel.dates import format_date

    return format_date(
        datetime.date.fromisoformat(iso_date), "long", "en_GB" if language == "en" else language
    )
