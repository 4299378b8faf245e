"""The report as plain data: report.json, from which the page and the tables are made."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from importlib.metadata import version
from statistics import median
from typing import Any

from judge.language.text import fold, tidy
from judge.messages import message
from judge.quiz.findings import HALF
from judge.quiz.forms import Task, quiz_format
from judge.quiz.gradebook import Comparison
from judge.quiz.growth import Standing, change_between, change_of, mean_level
from judge.quiz.history import Result, Sitting
from judge.quiz.marking import Mark, Marking
from judge.quiz.placing import Marker
from judge.quiz.reports.measures import (
    ADDED_MEASURES,
    MEASURES,
    Linked,
    chains,
    finer_outcome,
    is_known,
    mean,
    measure,
    outcome,
)
from judge.quiz.reports.polite import polite_marking, politely
from judge.quiz.scores import reliability
from judge.quiz.settling import open_cases
from judge.quiz.view import OfAKind

Report = dict[str, Any]
_ALL_MEASURES = (*MEASURES, *ADDED_MEASURES)


def results_of(marking: Marking, linked: Linked, sitting: Sitting) -> list[Result]:
    """Each pupil's result, for a gradebook to keep or compare."""
    marker = marking.marker
    forms = {form.code: form for form in marker.forms}
    tasks = _tasks_had(marking)
    results = []
    for pupil, own in sorted(marking.pupils.items(), key=lambda pair: (fold(pair[0].casefold()), pair[0])):
        codes = sorted({each.place.form for each in own if each.place} - {""})
        result = Result(
            sitting=sitting,
            pupil=pupil,
            answers=[
                f"{m.place.card.id}/{m.place.letter}/{tidy(m.answer.word)}"
                for m in own
                if m.place and m.found
            ],
            measures=measure(own, marker.language, linked)
            | marker.kind.measures(tasks[pupil], [each.verdict for each in own if each.verdict]),
            conditions=_conditions(marking, own),
            tasks=tasks[pupil],
            findings=tuple(replace(each.found, reason="") for each in own if each.found),
            forms=tuple(codes),
            deck=marker.forms[0].deck if marker.forms else marker.deck.name,
            lines=sum(forms[code].recipe.tasks * forms[code].recipe.words for code in codes) or None,
            kind=marker.kind.name,
            grading=marker.grading,
            full_marks=sum(forms[code].recipe.out_of for code in codes) or None,
            practice=any(forms[code].recipe.practice for code in codes),
        )
        results.append(result)
    return results


def build_report(marking: Marking, linked: Linked, comparison: Comparison, class_name: str = "") -> Report:
    as_written = marking.pupils
    marking = polite_marking(marking)
    marker = marking.marker
    sitting = comparison.results[0].sitting
    pupils = [
        {
            "name": result.pupil,
            "forms": list(result.forms),
            "measures": {name: result.measures.get(name) for name in _ALL_MEASURES},
            "grade": asdict(result.grade),
            "change": _change(result, comparison.previous.get(result.pupil_id)),
            "level": asdict(result.score.level) if result.score else None,
            "remarks": [each.text(marker.ui_language) for each in marker.kind.remarks(result)],
            "next_words": list(marker.kind.to_learn([result])),
            "chains": [
                [[politely(word, marker.language) for word in chain] for chain in run]
                for run in chains(as_written[result.pupil], linked)
            ],
            "answers": [answer_record(each, marker) for each in marking.pupils[result.pupil]],
        }
        for result in comparison.results
    ]
    values = {
        "quiz": {"name": sitting.name, "date": sitting.date, "class": class_name},
        "practice": any(result.practice for result in comparison.results),
        "marked_before": comparison.marked_before,
        "disclaimer": message(marker.ui_language, "report.disclaimer"),
        "conditions": _setting(marking),
        "class": _whole_class(pupils, marker.grading.names)
        | _class_growth(comparison)
        | {"next_words": list(marker.kind.to_learn(comparison.results))},
        "pupils": pupils,
        "absent": list(marking.absent),
        "cards": _cards(marking),
        "misspellings": _words(filter(_is_misspelt, marking.marks)),
        "other_language": _words(filter(_is_foreign, marking.marks)),
        "unsure": [
            {
                "card": case.card.id,
                "word": case.verdict.word,
                "pupils": case.pupils,
                "reason": case.verdict.explained(marker.language, marker.ui_language),
            }
            for case in open_cases(marking)
        ],
        "bad_rows": [
            {"file": m.answer.file, "row": m.answer.row, "problem": m.problem} for m in marking.bad_rows
        ],
        "notes": list(marking.notes),
        "formulas": marker.kind.formulas(marker.ui_language),
    }
    return quiz_format("report").stamp | values


def answer_record(mark: Mark, marker: Marker) -> dict[str, Any]:
    """The row as it was written, and what became of it."""
    ui_language = marker.ui_language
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
        "reason": verdict.explained(marker.language, ui_language) if verdict else mark.problem,
        "form": place.form if place else answer.form,
        "title": place.card.title.get(ui_language, place.card.id) if place else "",
        "kind": finer_outcome(mark) or "",
        "known": is_known(mark),
    }


def _tasks_had(marking: Marking) -> dict[str, tuple[Task, ...]]:
    """For each pupil. On a form, a task with no row is one that the pupil had and found nothing for."""
    marker = marking.marker
    on_form = {
        form.code: [
            replace(task, card=card.id, title=card.title)
            for card, task in zip(form.cards(marker.deck), form.tasks, strict=True)
        ]
        for form in marker.forms
    }
    had = {}
    for name, own in marking.pupils.items():
        places = dict.fromkeys(each.place for each in own if each.place)
        tasks = [task for code in dict.fromkeys(p.form for p in places if p.form) for task in on_form[code]]
        if any(form.adapted for form in marker.forms):
            answered = {place.card.id for place in places}
            tasks = [task for task in tasks if task.card in answered]
        tasks += [
            Task(p.card.id, p.card.fingerprint, p.letter or "", 0, p.card.title) for p in places if not p.form
        ]
        had[name] = tuple({(task.card, task.letter): task for task in tasks}.values())
    return had


def _conditions(marking: Marking, own: Sequence[Mark]) -> str:
    marker = marking.marker
    places = [each.place for each in own if each.place]
    codes = {place.form for place in places}
    tasks = {f"{place.card.fingerprint}/{place.letter}" for place in places if not place.form}
    tasks.update(*(form.kind.comparable_by(form) for form in marker.forms if form.code in codes))
    content = [sorted(tasks), marker.strictness, marker.exact_spelling]
    return hashlib.sha256(repr(content).encode()).hexdigest()[:16]


def _change(result: Result, before: Result | None) -> dict[str, Any] | None:
    change = change_between(before, result)
    if before is None or change is None:
        return None
    pairs = {name: (result.measures.get(name), before.measures.get(name)) for name in _ALL_MEASURES}
    return {
        "since": {"name": before.sitting.name, "date": before.sitting.date},
        "comparable": change.amount is not None,
        "direction": change.direction,
        "amount": change.amount,
        "measures": {
            name: None if now is None or then is None else round(now - then, 2)
            for name, (now, then) in pairs.items()
        },
    }


def _setting(marking: Marking) -> dict[str, Any]:
    marker = marking.marker
    verdicts = [each.verdict for each in marking.marks if each.verdict]
    judge = next((each.judge for each in verdicts if each.judge), "")
    ruled = {
        (v.card, v.lemma): HALF if v.code == HALF else v.verdict == "accept"
        for v in verdicts
        if v.source == "human"
    }
    kind = asdict(OfAKind(kind=marker.kind.name))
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
        **kind,
        "grading": asdict(marker.grading) | {"grades": marker.grading.names},
        "forms": [
            {"code": form.code, "ease": form.ease, **asdict(form.recipe), **kind} for form in marker.forms
        ],
        "rulings": [
            {"card": card, "lemma": lemma, "accept": accept is True, "half": accept == HALF}
            for (card, lemma), accept in sorted(ruled.items())
        ],
    }


def _whole_class(pupils: Sequence[dict[str, Any]], grades: Sequence[str]) -> dict[str, Any]:
    def known(records: Sequence[dict[str, Any]], name: str) -> list[float]:
        return [each["measures"][name] for each in records if each["measures"][name] is not None]

    changes = [pupil["change"] for pupil in pupils if pupil["change"] and pupil["change"]["comparable"]]
    lemmas = {
        answer["lemma"] for pupil in pupils for answer in pupil["answers"] if answer["outcome"] == "valid"
    }
    graded = [pupil["grade"] for pupil in pupils if pupil["grade"]["grade"]]
    given = Counter(each["grade"] for each in graded)
    return {
        "pupils": len(pupils),
        "mean_percent": mean([each["percent"] for each in graded]),
        "grades": {name: given[name] for name in grades} if graded else {},
        "vocabulary": len(lemmas),
        "median_valid": median(known(pupils, "valid")),
        "mean": {name: mean(known(pupils, name)) for name in _ALL_MEASURES},
        "compared_pupils": len(changes),
        "mean_change": {name: mean(known(changes, name)) for name in _ALL_MEASURES},
    }


def _class_growth(comparison: Comparison) -> dict[str, Any]:
    standings = []
    pairs = []
    for result in comparison.results:
        before = comparison.previous.get(result.pupil_id)
        if now := Standing.of(result):
            standings.append(now)
            if then := before and Standing.of(before):
                pairs.append((then, now))
    change = change_of(pairs)
    on_one_scale = len({each.scale for each in standings}) == 1
    return {
        "level": asdict(mean_level(standings)) if on_one_scale else None,
        "change": asdict(change) if change else None,
        "reliability": reliability([each.score for each in comparison.results if each.score]),
    }


def _cards(marking: Marking) -> list[dict[str, Any]]:
    """A row for each task, hardest first. A small deck may have one picture in several tasks."""
    marker = marking.marker
    tasks: dict[tuple[str, str], Task] = {}
    marks: dict[tuple[str, str], list[list[Mark]]] = {}
    for name, had in _tasks_had(marking).items():
        own: dict[tuple[str, str], list[Mark]] = {(task.card, task.letter): [] for task in had}
        for each in marking.pupils[name]:
            if each.verdict:
                own[each.verdict.card, each.verdict.letter].append(each)
        for task, (key, written) in zip(had, own.items(), strict=True):
            tasks[key] = task
            marks.setdefault(key, []).append(written)
    cards: list[dict[str, Any]] = []
    for key, task in tasks.items():
        valid = [sum(outcome(each) == "valid" for each in written) for written in marks[key]]
        card = {
            "card": task.card,
            "title": task.title.get(marker.ui_language, task.card),
            "letters": [task.letter] if task.letter else [],
            "pupils": len(valid),
            "valid_per_pupil": mean(valid),
            "pupils_with_none": valid.count(0),
            "known_per_pupil": mean([sum(map(is_known, written)) for written in marks[key]]),
            "target": ", ".join(task.targets.get(marker.language, ())),
        }
        cards.append(card)
    return sorted(cards, key=lambda c: (c["valid_per_pupil"], -c["pupils"], c["card"], c["letters"]))


def _is_misspelt(mark: Mark) -> bool:
    """A teacher may give half a point to a word that is spelt right."""
    is_other_half = mark.verdict is not None and mark.verdict.code == HALF and not mark.spelling
    return outcome(mark) == "misspellings" and not _is_foreign(mark) and not is_other_half


def _is_foreign(mark: Mark) -> bool:
    return mark.verdict is not None and mark.verdict.code == "other_language"


def _words(marks: Iterable[Mark]) -> list[dict[str, Any]]:
    """Each distinct word, commonest first."""
    writers: dict[tuple[str, str], set[str]] = {}
    for each in marks:
        writers.setdefault((each.answer.word.lower(), each.spelling), set()).add(each.answer.pupil.casefold())
    commonest = sorted(writers, key=lambda pair: (-len(writers[pair]), pair))
    return [
        {"word": word, "likely_word": likely, "pupils": len(writers[word, likely])}
        for word, likely in commonest
    ]
