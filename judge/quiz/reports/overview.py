"""A class over the year, and classes side by side. Each scale has a series of its own."""

import datetime
from collections.abc import Iterator, Sequence

from judge.messages import message
from judge.quiz import view
from judge.quiz.classes import SchoolClass
from judge.quiz.growth import Standing, change_of, lead_of, mean_level
from judge.quiz.history import when
from judge.quiz.register import Register
from judge.quiz.reports.plot import Point, svg_plot
from judge.quiz.wording import Rows, change_cell, figure, headings, level_figures, series_title, short_day

_ONE_OCCASION = datetime.timedelta(days=30)


def overview(register: Register, classes: Sequence[SchoolClass], ui_language: str) -> view.Growth:
    """Of several classes, only the scales on which two or more have results. The latest comes first."""
    classes = list({each.id: each for each in classes}.values())
    by_scale: dict[str, list[tuple[Standing, view.ClassResult]]] = {}
    for school_class in classes:
        for standing, result in _class_results(register, school_class, ui_language):
            by_scale.setdefault(standing.scale, []).append((standing, result))
    series = []
    unshared = 0
    for found in by_scale.values():
        found.sort(key=lambda pair: (pair[1].date, pair[1].class_name))
        if len({result.class_id for _, result in found}) < min(2, len(classes)):
            unshared += len(found)
        else:
            series.append(_series(found[-1][0], [result for _, result in found], ui_language))
    series.sort(key=lambda each: (len(each.results) > 1, each.results[-1].date), reverse=True)
    return view.Growth(series, unshared)


def growth_rows(growth: view.Growth, language: str) -> Rows:
    columns = ("scale", "class", "date", "quiz", "pupils", "mean", "score_low", "score_high", "change")
    rows = [headings(language, *columns)]
    for series in growth.series:
        for each in series.results:
            figures = level_figures(each.level, language).values()
            about = (series.title, each.class_name, each.date, each.name, each.pupils)
            rows.append([*about, *figures, change_text(each.change, language)])
    return rows


def change_text(change: view.Change | None, language: str) -> str:
    return change_cell(change.amount, change.direction, change.unit, language) if change else ""


def _class_results(
    register: Register, school_class: SchoolClass, ui_language: str
) -> Iterator[tuple[Standing, view.ClassResult]]:
    """The mean of each sitting, with one of its standings. Change is that of the pupils who had both."""
    gradebook = register.gradebook(school_class.name)
    sittings: dict[tuple[str, str], dict[str, Standing]] = {}
    for pupil_id, standing in gradebook.standings():
        sittings.setdefault((standing.sitting.id, standing.scale), {})[pupil_id] = standing
    latest: dict[tuple[str, str], Standing] = {}
    for (_, scale), pupils in sittings.items():
        pairs = [(latest[key, scale], now) for key, now in pupils.items() if (key, scale) in latest]
        latest |= {(key, scale): now for key, now in pupils.items()}
        standings = list(pupils.values())
        sitting = max((each.sitting for each in standings), key=when)
        result = view.ClassResult(
            class_id=school_class.id,
            class_name=school_class.name or message(ui_language, "marks.no_class"),
            name=sitting.name,
            date=sitting.date,
            pupils=len(standings),
            level=mean_level(standings),
            change=change_of(pairs),
        )
        yield standings[0], result


def _series(last: Standing, results: list[view.ClassResult], ui_language: str) -> view.ClassSeries:
    title = series_title(last.kind, last.sitting, last.level.unit, ui_language)
    points = [Point(each.class_name, each.date, each.level) for each in results]
    return view.ClassSeries(
        kind=last.kind,
        language=last.sitting.language,
        title=title,
        results=results,
        findings=_leads(results, ui_language),
        plot=svg_plot(points, title, ui_language) if len(results) > 1 else None,
    )


def _leads(results: Sequence[view.ClassResult], language: str) -> list[str]:
    """Each class against the first one, by its latest result that is not just a few absentees'."""
    most: dict[str, int] = {}
    latest: dict[str, view.ClassResult] = {}
    for each in results:
        most[each.class_id] = max(most.get(each.class_id, 0), each.pupils)
        if 2 * each.pupils >= most[each.class_id]:
            latest[each.class_id] = each
    dates = [datetime.date.fromisoformat(each.date) for each in latest.values()]
    is_one_occasion = max(dates) - min(dates) <= _ONE_OCCASION

    def named(result: view.ClassResult) -> str:
        """A class that was tested months later may lead only by those months."""
        date = "" if is_one_occasion else f" ({short_day(result.date, language)})"
        return result.class_name + date

    first, *others = sorted(latest.values(), key=lambda each: -each.level.value)
    return [
        message(
            language,
            "marks.lead_unclear" if lead_of(first.level, other.level) == "unclear" else "marks.lead",
            first=named(first),
            other=named(other),
            amount=figure(first.level.value - other.level.value, first.level.unit, language),
            unit=message(language, f"marks.in_{first.level.unit}"),
        )
        for other in others
    ]
