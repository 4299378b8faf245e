"""A form never changes, but its unit or deck may be corrected. Whatever asks its words again asks today's."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from cards import Deck
from judge.errors import BadInputError
from judge.language import get_language
from judge.quiz.forms import Form, Task, family_of
from judge.quiz.kinds.naming import naming_task
from judge.quiz.units import Units


class Corrections:
    """A task whose unit or deck is gone stays as it was."""

    def __init__(self, units: Units, find_deck: Callable[[str], Deck]) -> None:
        self._units = units
        self._find_deck = find_deck

    def tasks(self, tasks: Sequence[Task], language: str, deck: str = "") -> list[Task]:
        """Each as it is today. `deck` holds the pictures of those that name none."""
        sources = [(task.unit, "" if task.unit else task.deck or deck) for task in tasks]
        asks_a_word = [bool(task.targets.get(language)) for task in tasks]
        today = {
            source: self._today(*source, language)
            for source in {source for source, asks in zip(sources, asks_a_word, strict=True) if asks}
        }
        return [
            _corrected(task, today[source], language) if asks else task
            for task, source, asks in zip(tasks, sources, asks_a_word, strict=True)
        ]

    def forms(self, forms: Sequence[Form]) -> list[Form]:
        """A new family with today's words, in another order; none if no word has changed."""
        first = forms[0]
        forms = self._with_unit(forms)
        variants = [self.tasks(form.tasks, form.recipe.language, form.deck) for form in forms]
        if variants == [list(form.tasks) for form in forms]:
            return []
        return family_of(first.recipe, [tasks[::-1] for tasks in variants], first.deck, first.judge)

    def _with_unit(self, forms: Sequence[Form]) -> Sequence[Form]:
        """Earlier releases did not note the unit. It is the one with just these pictures, if only one has."""
        tasks = forms[0].tasks
        if any(task.unit or not (task.art or task.deck) for task in tasks):
            return forms
        arts = Counter(task.art for task in tasks)
        pictures = {task.fingerprint for task in tasks}
        units = [
            unit.id
            for unit in self._units.all()
            if Counter(word.art for word in unit.words) == arts
            if {task.fingerprint for task in self._today(unit.id, "", forms[0].recipe.language)} == pictures
        ]
        if len(units) != 1:
            return forms
        return [
            replace(form, tasks=tuple(replace(task, unit=units[0]) for task in form.tasks)) for form in forms
        ]

    def _today(self, unit: str, deck: str, language: str) -> list[Task]:
        with suppress(BadInputError):
            if unit:
                return self._units.tasks(unit, language)
            if deck:
                cards = self._find_deck(deck).cards
                return [naming_task(card, card.targets) for card in cards if card.targets.get(language)]
        return []


def _corrected(task: Task, today: Sequence[Task], language: str) -> Task:
    """It is known by its picture, or if that was swapped, by its word."""
    same_picture = (each for each in today if each.fingerprint == task.fingerprint)
    same_word = (each for each in today if each.targets[language][0] == task.targets[language][0])
    new = next(same_picture, None) or next(same_word, None)
    if new is None or (new.fingerprint, new.targets[language]) == (task.fingerprint, task.targets[language]):
        return task
    hint = task.letter and (get_language(language).letter_of(new.targets[language][0]) or "")
    return replace(new, letter=hint, deck=new.deck if new.unit else task.deck)
