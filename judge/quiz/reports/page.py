"""The report as one HTML page that loads nothing and runs no script."""

import base64
import io
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2

from cards import Card
from cards.exports import plain_text
from judge.errors import own_errors
from judge.messages import message, messages_of
from judge.quiz.pictures import StandIn
from judge.quiz.placing import Marker
from judge.quiz.reports.measures import BANDS, FOR_RESEARCHERS
from judge.quiz.reports.report import Report
from judge.quiz.scores import Level
from judge.quiz.wording import change_cell, day, duration, figure, level_figures, number

_PICTURED_CARDS = 10
_PICTURE_SIDE = 300
_MOST_BARS = 9


def templates(language: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        finalize=_plain,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    for function in (number, day, duration, figure, change_cell):
        environment.filters[function.__name__] = partial(function, language=language)
    return environment


def report_page(report: Report, marker: Marker) -> str:
    language = report["conditions"]["ui_language"]
    environment = templates(language)
    environment.globals |= {
        "say": partial(_say, language, marker.kind.wordings),
        "MEASURES": [name for name in marker.kind.figures if name not in FOR_RESEARCHERS],
        "FOR_RESEARCHERS": [name for name in marker.kind.figures if name in FOR_RESEARCHERS],
        "level_figures": lambda level: level_figures(Level(**level), language),
        "OUTCOMES": marker.kind.bars,
        "SECTIONS": marker.kind.sections,
        "BANDS": list(BANDS),
        "by_task": _by_task,
    }
    on_forms = {card.id: card for form in marker.forms for card in form.cards(marker.deck)}
    hardest = report["cards"][: None if "every_word" in marker.kind.sections else _PICTURED_CARDS]
    with own_errors():
        cards = [on_forms.get(each["card"]) or marker.deck.card(each["card"]) for each in hardest]
        pictures = {card.id: _picture(card) for card in cards if not isinstance(card, StandIn)}
    return environment.get_template("report.html").render(
        report=report,
        language=language,
        pictures=pictures,
        hardest=hardest,
        titles={card["card"]: card["title"] for card in report["cards"]},
        targets={card["card"]: card["target"] for card in report["cards"]},
        histogram=_histogram([pupil["measures"]["valid"] for pupil in report["pupils"]]),
        credit=marker.forms[0].credit(marker.deck) if marker.forms else marker.deck.credit,
    )


def _say(language: str, wordings: Sequence[str], key: str, /, **values: object) -> str:
    """A kind of quiz may have its own wording, under the key with one of its `wordings` in front."""
    known = messages_of(language, "report")
    own = next((name for wording in wordings if (name := f"{wording}_{key}") in known), key)
    return message(language, f"report.{own}", **values)


def _plain(value: object) -> object:
    """A no-break space stays, or `1 720` would be parted at the end of a line."""
    if type(value) is not str or value.replace("\u00a0", " ").isprintable():
        return value
    return plain_text(value)


def _picture(card: Card) -> str:
    content = io.BytesIO()
    card.image(_PICTURE_SIDE).save(content, "JPEG", quality=82)
    return "data:image/jpeg;base64," + base64.b64encode(content.getvalue()).decode()


def _histogram(scores: list[int]) -> list[tuple[str, int]]:
    step = max(scores) // _MOST_BARS + 1
    counts = Counter(score // step for score in scores)
    return [
        (f"{bar * step}–{bar * step + step - 1}" if step > 1 else str(bar), counts[bar])
        for bar in range(max(counts) + 1)
    ]


def _by_task(answers: list[dict[str, Any]]) -> list[tuple[str, str, list[dict[str, Any]]]]:
    tasks = groupby(answers, lambda answer: (answer["card"], answer["letter"]))
    return [(card, letter, [answer for answer in own if answer["outcome"]]) for (card, letter), own in tasks]
