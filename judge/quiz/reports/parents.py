"""A page for a parent, to be printed: level, growth, words known and words to learn, and no classmate."""

import datetime
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from judge.messages import message
from judge.quiz.bank import lookup
from judge.quiz.forms import kind_named
from judge.quiz.growth import Standing, change_of
from judge.quiz.history import Result
from judge.quiz.reports.page import templates
from judge.quiz.reports.plot import Point, svg_plot
from judge.quiz.view import PupilPage, PupilResult, PupilSeries
from judge.quiz.wording import day, figure, level_figures, series_title, whole

# What fits one sheet.
_MOST_SERIES, _MOST_PLOTS = 3, 2
_MOST_KNOWN, _MOST_TO_LEARN = 48, 24


class Step(NamedTuple):
    """One of a pupil's results that has a score."""

    result: Result
    standing: Standing
    shown: PupilResult


def pupil_series(steps: Sequence[Step], language: str) -> PupilSeries:
    """The `steps` are on one scale, oldest first."""
    last = steps[-1]
    level = last.standing.level
    title = series_title(last.result.kind, last.result.sitting, level.unit, language)
    figures = level_figures(level, language) | {"out_of": whole(level.out_of, language)}
    remarks = [message(language, "marks.level_date", date=day(last.result.sitting.date, language))]
    if level.unit == "words":
        sentences = [message(language, "marks.level_words", **figures)]
    else:
        # A good pupil may earn more than full marks.
        is_part = level.out_of and level.value <= level.out_of
        sentences = [
            message(language, "marks.level_points" if is_part else "marks.level_points_only", **figures)
        ]
        remarks.append(
            message(language, "marks.level_points_interval", low=round(level.low), high=round(level.high))
        )
    if grade := last.shown.grade.grade:
        sentences.append(message(language, "marks.level_grade", grade=grade))
    points = [Point("", each.result.sitting.date, each.standing.level) for each in steps]
    return PupilSeries(
        title=title,
        results=[each.shown for each in steps],
        level=" ".join(sentences),
        growth=_growth([each.standing for each in steps], language),
        remarks=remarks + [each.text(language) for each in kind_named(last.result.kind).remarks(last.result)],
        plot=svg_plot(points, title, language) if len(steps) > 1 else None,
    )


def _growth(standings: Sequence[Standing], language: str) -> str:
    first, last = standings[0], standings[-1]
    change = change_of([(first, last)] if len(standings) > 1 else [])
    if change is None:
        return message(language, "marks.growth_first")
    before, now = (figure(each.level.value, each.level.unit, language) for each in (first, last))
    key = "same" if before == now else change.direction
    return message(
        language, f"marks.growth_{key}", date=day(first.sitting.date, language), before=before, now=now
    )


def parents_pages(pages: Sequence[PupilPage], language: str) -> bytes:
    """One HTML file that loads nothing, with a sheet for each pupil."""
    template = templates(language).get_template("parents.html")
    return template.render(
        language=language,
        say=partial(message, language),
        today=datetime.date.today().isoformat(),
        sheets=[_sheet(page, language) for page in pages],
    ).encode()


def _sheet(page: PupilPage, language: str) -> dict[str, object]:
    series = page.series[:_MOST_SERIES]
    newest_first = sorted(page.words, key=lambda each: each.date, reverse=True)
    known = [each for each in newest_first if each.state == "known"]
    by_language = sorted(known[:_MOST_KNOWN], key=lambda each: (each.language, each.word))
    misspelt = [each.word for each in newest_first if each.state == "misspelt"]
    missed = [
        _explained(each.word, {each.language}, language) for each in newest_first if each.state == "missed"
    ]
    # Half the room is for what a level test proposes, and the rest for what was asked in class.
    tested = {each.language for each in page.results if each.level and each.level.unit == "words"}
    proposed = [_explained(word, tested, language) for word in page.to_learn]
    to_learn = list(dict.fromkeys([*proposed[: _MOST_TO_LEARN // 2], *missed, *proposed]))
    return {
        "name": page.name,
        "class_name": page.class_name,
        "series": series,
        "plotted": [each for each in series if each.plot][:_MOST_PLOTS],
        "known": [[each.word for each in own] for _, own in groupby(by_language, lambda each: each.language)],
        "known_count": len(known),
        "known_shown": len(by_language),
        "to_learn": to_learn[:_MOST_TO_LEARN],
        "misspelt": misspelt[: _MOST_TO_LEARN // 2],
    }


def _explained(word: str, languages: set[str], ui_language: str) -> str:
    """A foreign word with its meaning, where it is clear which language and which sense it is."""
    senses = [sense for language in languages - {ui_language} for sense in lookup(word, language)]
    return f"{word} – {senses[0].written[ui_language]}" if len(languages) == len(senses) == 1 else word
