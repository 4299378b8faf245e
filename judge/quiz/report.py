"""The report as plain data: report.json, from which the page and the tables are made."""

from __future__ import annotations

import datetime
import hashlib
from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from statistics import median
from typing import Any

from judge.errors import BadInputError
from judge.language.text import fold, tidy
from judge.messages import Message, message
from judge.quiz.forms import quiz_format
from judge.quiz.gradebook import Comparison
from judge.quiz.history import Result, Sitting
from judge.quiz.marking import Mark, Marking
from judge.quiz.measures import (
    BANDS,
    LINKED_FROM,
    MEASURES,
    Linked,
    chains,
    mean,
    measure,
    outcome,
)
from judge.quiz.pupils import pupil_key
from judge.quiz.settling import open_cases

Report = dict[str, Any]


def results_of(
    marking: Marking,
    linked: Linked,
    *,
    name: str = "",
    date: datetime.date | None = None,
    sitting_id: str = "",
    files: Sequence[str] = (),
    sources: Sequence[str] = (),
) -> list[Result]:
    """Each pupil's result, for a gradebook to keep or compare. For `files` and `sources`, see `Result`."""
    marker = marking.marker
    if not marking.pupils:
        raise BadInputError(Message("quiz.error_nothing_marked"), code="bad_answers")
    sitting = Sitting(sitting_id, name, (date or datetime.date.today()).isoformat(), 0, marker.language)
    return [
        Result(
            sitting,
            pupil,
            [
                f"{m.place.card.id}/{m.place.letter}/{tidy(m.answer.word)}"
                for m in own
                if m.place and m.verdict
            ],
            measure(own, marker.language, linked),
            _conditions(marking, own),
            files,
            sources,
        )
        for pupil, own in sorted(marking.pupils.items(), key=lambda pair: (fold(pair[0].casefold()), pair[0]))
    ]


def build_report(marking: Marking, linked: Linked, comparison: Comparison, class_name: str = "") -> Report:
    marker = marking.marker
    sitting = comparison.results[0].sitting
    pupils = [
        {
            "name": result.pupil,
            "forms": sorted({m.place.form for m in marking.pupils[result.pupil] if m.place} - {""}),
            "measures": dict(result.measures),
            "change": _change(result, comparison.previous.get(pupil_key(result.pupil))),
            "chains": chains(marking.pupils[result.pupil], linked),
            "answers": [answer_record(each) for each in marking.pupils[result.pupil]],
        }
        for result in comparison.results
    ]
    values = {
        "quiz": {"name": sitting.name, "date": sitting.date, "class": class_name},
        "marked_before": comparison.marked_before,
        "disclaimer": message(marker.ui_language, "report.disclaimer"),
        "conditions": _setting(marking),
        "class": _whole_class(pupils),
        "pupils": pupils,
        "cards": _cards(marking),
        "misspellings": _misspellings(marking),
        "unsure": [
            {
                "card": case.card.id,
                "word": case.verdict.word,
                "pupils": case.pupils,
                "reason": case.verdict.reason,
            }
            for case in open_cases(marking)
        ],
        "bad_rows": [
            {"file": m.answer.file, "row": m.answer.row, "problem": m.problem} for m in marking.bad_rows
        ],
        "notes": list(marking.notes),
        "formulas": _formulas(marker.ui_language),
    }
    return quiz_format("report").stamp | values


def answer_record(mark: Mark) -> dict[str, Any]:
    """The row as it was written, and what became of it."""
    answer, place, verdict = mark.answer, mark.place, mark.verdict
    return {
        "row": answer.row,
        "pupil": place.pupil if place else answer.pupil,
        "card": place.card.id if place else answer.card,
        "letter": (place.letter or "") if place else answer.letter,
        "word": answer.word,
        "verdict": verdict.verdict if verdict else "reject" if place else "",
        "code": verdict.code if verdict else "no_answer" if place else "bad_row",
        "outcome": outcome(mark) or "",
        "lemma": verdict.lemma if verdict else "",
        "likely_word": mark.spelling,
        "probability": verdict.probability if verdict else None,
        "source": verdict.source if verdict else "",
        "reason": verdict.reason if verdict else mark.problem,
        "form": place.form if place else answer.form,
    }


def _conditions(marking: Marking, own: Sequence[Mark]) -> str:
    places = [each.place for each in own if each.place]
    tasks = {place.form.partition("-")[0] or f"{place.card.fingerprint}/{place.letter}" for place in places}
    content = [sorted(tasks), marking.marker.strictness, marking.marker.exact_spelling]
    return hashlib.sha256(repr(content).encode()).hexdigest()[:16]


def _change(result: Result, before: Result | None) -> dict[str, Any] | None:
    if before is None:
        return None
    pairs = {name: (result.measures[name], before.measures.get(name)) for name in MEASURES}
    return {
        "since": {"name": before.sitting.name, "date": before.sitting.date},
        "comparable": before.conditions == result.conditions,
        "measures": {
            name: None if None in pair else round(pair[0] - pair[1], 2) for name, pair in pairs.items()
        },
    }


def _setting(marking: Marking) -> dict[str, Any]:
    marker = marking.marker
    verdicts = [each.verdict for each in marking.marks if each.verdict]
    judge = verdicts[0].judge if verdicts else ""
    ruled = {(v.card, v.lemma): v.verdict == "accept" for v in verdicts if v.source == "human"}
    return {
        "wordjudge": version("wordjudge"),
        "model": judge.partition("/")[0],
        "judge": judge,
        "deck": marker.deck.name,
        "deck_version": marker.deck.version,
        "language": marker.language,
        "ui_language": marker.ui_language,
        "strictness": marker.strictness,
        "exact_spelling": marker.exact_spelling,
        "forms": [{"code": form.code, "ease": form.ease, **asdict(form.recipe)} for form in marker.forms],
        "rulings": [
            {"card": card, "lemma": lemma, "accept": ruled[card, lemma]} for card, lemma in sorted(ruled)
        ],
    }


def _whole_class(pupils: Sequence[dict[str, Any]]) -> dict[str, Any]:
    def known(records: Sequence[dict[str, Any]], name: str) -> list[float]:
        return [each["measures"][name] for each in records if each["measures"][name] is not None]

    changes = [pupil["change"] for pupil in pupils if pupil["change"]]
    lemmas = {
        answer["lemma"] for pupil in pupils for answer in pupil["answers"] if answer["outcome"] == "valid"
    }
    return {
        "pupils": len(pupils),
        "vocabulary": len(lemmas),
        "median_valid": median(known(pupils, "valid")),
        "mean": {name: mean(known(pupils, name)) for name in MEASURES},
        "compared_pupils": len(changes),
        "mean_change": {name: mean(known(changes, name)) for name in MEASURES},
    }


def _cards(marking: Marking) -> list[dict[str, Any]]:
    """Hardest first. On a form, a card with no row is one that the pupil had and found nothing for."""
    marker = marking.marker
    tasks = {
        form.code: [
            (card.id, task.letter) for card, task in zip(form.cards(marker.deck), form.tasks, strict=True)
        ]
        for form in marker.forms
    }
    scores: dict[str, dict[str, int]] = {}
    letters: dict[str, set[str]] = {}
    for name, own in marking.pupils.items():
        places = [each.place for each in own if each.place]
        had = {(place.card.id, place.letter or "") for place in places}
        for card, letter in had.union(*(tasks.get(form, ()) for form in {place.form for place in places})):
            scores.setdefault(card, {})[name] = 0
            letters.setdefault(card, set()).add(letter)
        for each in own:
            if each.place and outcome(each) == "valid":
                scores[each.place.card.id][name] += 1
    cards: list[dict[str, Any]] = [
        {
            "card": card,
            "title": marker.deck.card(card).title.get(marker.ui_language, card),
            "letters": sorted(letters[card] - {""}),
            "pupils": len(valid),
            "valid_per_pupil": mean(list(valid.values())),
            "pupils_with_none": sum(count == 0 for count in valid.values()),
        }
        for card, valid in scores.items()
    ]
    return sorted(cards, key=lambda card: (card["valid_per_pupil"], -card["pupils"], card["card"]))


def _misspellings(marking: Marking) -> list[dict[str, Any]]:
    writers: dict[tuple[str, str], set[str]] = {}
    for name, own in marking.pupils.items():
        for each in own:
            if outcome(each) == "misspellings":
                writers.setdefault((each.answer.word.lower(), each.spelling), set()).add(name)
    commonest = sorted(writers, key=lambda pair: (-len(writers[pair]), pair))
    return [
        {"word": word, "likely_word": likely, "pupils": len(writers[word, likely])}
        for word, likely in commonest
    ]


def _formulas(ui_language: str) -> dict[str, str]:
    cosine = str(LINKED_FROM).replace(".", message(ui_language, "report.decimal_mark"))
    limits = {name: int(lowest) for name, lowest in BANDS.items()}
    return {
        name: message(ui_language, f"report.formula_{name}", cosine=cosine, **limits)
        for name in (*MEASURES, "change", "valid_per_pupil", "vocabulary")
    }
