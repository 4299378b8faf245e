"""What comes after a quiz: the same again on a parallel form, or practice of what was missed."""

import secrets
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from cards import Deck
from judge.errors import RefusedError
from judge.messages import Message
from judge.quiz.corrections import Corrections
from judge.quiz.findings import Rulings
from judge.quiz.forms import MAX_TASKS, VARIANTS, Form, Recipe, Task, family_of, kind_named
from judge.quiz.history import Result, by_pupil, when
from judge.quiz.kinds.kind import GetJudge
from judge.quiz.reports.progress import attempts


def forms_to_repeat(
    judge: GetJudge, deck: Deck, taken: Sequence[Form], stored: Sequence[Form], had: Iterable[set[str]]
) -> list[Form]:
    """Forms parallel to those `taken`, with a new one for each pupil. `had` holds each pupil's codes."""
    by_code = {form.code: form for form in (*stored, *taken) if form.series == taken[0].series}
    series = sorted(by_code.values(), key=lambda form: bool(form.parallel_to))
    codes = set(by_code)
    # Where nothing says who had which, everybody may have had any that was handed out.
    used = [own & codes for own in had if own & codes] or [{form.code for form in taken}]
    if codes not in used:
        return [form for form in series if not all(form.code in own for own in used)]
    first = series[0]
    recipe = replace(first.recipe, seed=first.recipe.seed + len(series), variants=1)
    (form,) = family_of(recipe, [first.kind.parallel(judge, deck, recipe, series)], first.deck, first.judge)
    return [replace(form, variant=VARIANTS[len(series) % len(VARIANTS)], parallel_to=first.series)]


def next_form(forms: Sequence[Form], had: Collection[str], given: Iterable[str]) -> Form:
    """Of the forms that a pupil has not `had`, the one that has been `given` out least."""
    uses = Counter(given)
    return min(forms, key=lambda form: (form.code in had, uses[form.code]))


def practice_form(
    results: Sequence[Result], rulings: Rulings, corrections: Corrections, like: Recipe | None = None
) -> Form:
    """The tasks that were missed or misspelt, those missed most first, of the kind that was missed last."""
    taught = [result for result in results if kind_named(result.kind).taught]
    if results and not taught:
        raise RefusedError(Message("level.error_no_practice"), code="no_practice")
    missed = [
        each
        for history in by_pupil(taught).values()
        for each in attempts(history, rulings)
        if each.state in ("missed", "misspelt")
        and kind_named(each.result.kind).can_ask(each.task, each.result.sitting.language)
    ]
    if not missed:
        raise RefusedError(Message("quiz.error_nothing_missed"), code="nothing_missed")
    last = max((each.result for each in missed), key=lambda result: when(result.sitting))
    language = last.sitting.language
    missed = [a for a in missed if (a.result.sitting.language, a.result.kind) == (language, last.kind)]
    by_key = {each.key: each.task for each in missed}
    by_key = dict(zip(by_key, corrections.tasks(list(by_key.values()), language), strict=True))
    tasks: list[Task] = []
    for key, _ in Counter(each.key for each in missed).most_common(MAX_TASKS):
        task = by_key[key]
        if task in tasks:  # It was missed both before and after its word was corrected.
            continue
        # Two decks may each have a picture of one name.
        namesakes = (each for each in tasks if each.card == task.card)
        if any((each.fingerprint, each.targets) != (task.fingerprint, task.targets) for each in namesakes):
            task = replace(task, card=f"{task.card}-{len(tasks) + 1}")
        tasks.append(task)
    recipe = like or Recipe(language, seed=0, words=1, kind=last.kind, hints=any(t.letter for t in tasks))
    recipe = replace(recipe, seed=secrets.randbelow(10**9), practice=True, full_marks=None)
    return family_of(recipe, [tasks], last.deck)[0]
