"""What comes after a quiz: the same again on a parallel form, or practice of what was missed."""

import secrets
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from cards import Deck
from judge.errors import RefusedError
from judge.messages import Message
from judge.quiz.forms import MAX_TASKS, Form, Recipe, Task, family_of
from judge.quiz.gradebook import Gradebook
from judge.quiz.kinds.dealing import compose_parallel
from judge.quiz.reports.progress import Attempt
from judge.referee.local import LocalJudge
from judge.store import quizzes


def forms_had(gradebook: Gradebook) -> dict[str, set[str]]:
    """The codes of the forms that each pupil of the class has written on."""
    with quizzes.reading(gradebook.database, gradebook.owner) as records:
        pupils = gradebook.school_class(records).pupils
        return {pupil.name: gradebook.forms_had(records, pupil.name) for pupil in pupils}


def forms_to_repeat(judge: LocalJudge, gradebook: Gradebook, taken: Sequence[Form], deck: Deck) -> list[Form]:
    """Forms parallel to those `taken`, among which each pupil has one that is new to them."""
    stored = [form for form in gradebook.forms() if form.series == taken[0].series]
    series = sorted(
        {form.code: form for form in (*stored, *taken)}.values(), key=lambda f: bool(f.parallel_to)
    )
    codes = {form.code for form in series}
    # Where nothing says who had which, everybody may have had any that was handed out.
    had = [own & codes for own in forms_had(gradebook).values() if own & codes] or [{f.code for f in taken}]
    fresh = [form for form in series if not all(form.code in own for own in had)]
    return [compose_parallel(judge, deck, series)] if codes in had else fresh


def next_form(forms: Sequence[Form], had: Collection[str], given: Iterable[str]) -> Form:
    """Of the forms that a pupil has not `had`, the one that has been `given` out least."""
    uses = Counter(given)
    return min(forms, key=lambda form: (form.code in had, uses[form.code]))


def practice_form(attempts: Sequence[Attempt], like: Recipe | None = None) -> Form:
    """The tasks that were missed or misspelt, those missed most first, of the kind that was missed last."""
    missed = [a for a in attempts if a.state in ("missed", "misspelt") and (a.result.naming or a.task.letter)]
    if not missed:
        raise RefusedError(Message("quiz.error_nothing_missed"), code="nothing_missed")
    last = max(missed, key=lambda each: (each.result.sitting.date, each.result.sitting.order))
    kind = (last.result.sitting.language, last.result.naming)
    missed = [each for each in missed if (each.result.sitting.language, each.result.naming) == kind]
    by_key = {each.key: each.task for each in missed}
    tasks: list[Task] = []
    for key, _ in Counter(each.key for each in missed).most_common(MAX_TASKS):
        task = by_key[key]
        # Two decks may each have a picture of one name.
        if any(
            each.card == task.card and (last.result.naming or each.fingerprint != task.fingerprint)
            for each in tasks
        ):
            task = replace(task, card=f"{task.card}-{len(tasks) + 1}")
        tasks.append(task)
    recipe = like or Recipe(kind[0], seed=0, words=1, naming=kind[1], hints=any(t.letter for t in tasks))
    return family_of(replace(recipe, seed=secrets.randbelow(10**9)), [tasks], last.result.deck)[0]
