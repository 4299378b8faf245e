"""Levels on one scale over time, each with its interval: as SVG for pages, and as text for a terminal."""

import datetime
import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import jinja2

from judge.quiz.reports.page import templates
from judge.quiz.scores import Level
from judge.quiz.wording import figure, short_day

_WIDTH, _LEFT, _RIGHT = 480, 48, 476
_PLOT_HEIGHT, _LEGEND_ROW = 170, 22
_LEGEND_COLUMNS, _LEGEND_COLUMN = 3, 140
# Between the axis and the nearest point, between two points, and between two dates.
_INSET, _POINT_GAP, _DATE_GAP = 42, 46, 84
_MOST_TICKS = 5
_TEXT_WIDTH = 32


class Point(NamedTuple):
    """Points of one `line`, such as a class's name, are joined."""

    line: str
    date: str
    level: Level


def svg_plot(points: Sequence[Point], title: str, language: str) -> str:
    """`points` are oldest first."""
    lines = list(dict.fromkeys(sorted(point.line for point in points)))
    legend_rows = math.ceil(len(lines) / _LEGEND_COLUMNS) if len(lines) > 1 else 0
    top = 20 + _LEGEND_ROW * legend_rows
    bottom = top + _PLOT_HEIGHT
    most = top_of([point.level for point in points])
    unit = points[0].level.unit

    def y(value: float) -> float:
        return round(bottom - _PLOT_HEIGHT * value / most, 1)

    places = _places([point.date for point in points])
    has_room = len(points) * _POINT_GAP <= _RIGHT - _LEFT - _INSET
    marks = [
        {
            "line": lines.index(point.line),
            "x": x,
            "y": y(point.level.value),
            "low": y(point.level.low),
            "high": y(point.level.high),
            "label": figure(point.level.value, unit, language) if has_room else "",
        }
        for x, point in zip(places, points, strict=True)
    ]
    dates: dict[str, float] = {}
    for x, point in zip(places, points, strict=True):
        if point.date not in dates and x - max(dates.values(), default=-math.inf) >= _DATE_GAP:
            dates[point.date] = x
    step = _step(most)
    ticks = [step * count for count in range(int(most / step) + 1)]
    return _template(language).render(
        title=title,
        width=_WIDTH,
        left=_LEFT,
        right=_RIGHT,
        bottom=bottom,
        marks=marks,
        lines=lines,
        legend=[
            (
                _LEFT + 8 + _LEGEND_COLUMN * (at % _LEGEND_COLUMNS),
                12 + _LEGEND_ROW * (at // _LEGEND_COLUMNS),
                line,
            )
            for at, line in enumerate(lines if legend_rows else ())
        ],
        ticks=[(y(tick), figure(tick, unit, language)) for tick in ticks],
        dates=[(x, short_day(date, language)) for date, x in dates.items()],
    )


def text_plot(level: Level, most: float) -> str:
    """
    >>> text_plot(Level(6, 4, 8, "points", 12), 12)
    '..........[-----o----]..........'
    """
    low, value, high = (round((_TEXT_WIDTH - 1) * end / most) for end in (level.low, level.value, level.high))
    signs = {low: "[", high: "]", value: "o"}
    return "".join(signs.get(at, "-" if low < at < high else ".") for at in range(_TEXT_WIDTH))


def top_of(levels: Sequence[Level]) -> float:
    """Where the axis ends."""
    return max(1, *(max(level.high, level.out_of or 0) for level in levels))


@cache
def _template(language: str) -> jinja2.Template:
    return templates(language).get_template("plot.svg")


def _step(most: float) -> int:
    steps = (digit * int(10**power) for power in range(9) for digit in (1, 2, 3, 5))
    return next(step for step in steps if most / step <= _MOST_TICKS)


def _places(dates: Sequence[str]) -> list[float]:
    """In proportion to time, once each point has room of its own."""
    days = [datetime.date.fromisoformat(date).toordinal() for date in dates]
    width = _RIGHT - _LEFT - 2 * _INSET
    gaps = max(1, len(days) - 1)
    if days[0] == days[-1]:
        gap = min(3 * _POINT_GAP, width / gaps)
        start = _LEFT + _INSET + (width - gap * (len(days) - 1)) / 2
        return [round(start + gap * at, 1) for at in range(len(days))]
    gap = min(_POINT_GAP, width / gaps / 2)
    a_day = (width - gap * gaps) / (days[-1] - days[0])
    return [round(_LEFT + _INSET + gap * at + a_day * (day - days[0]), 1) for at, day in enumerate(days)]
