"""Answers of several classes that are marked together stay each with its own class."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from cards.spreadsheet import fold
from judge.quiz.classes import class_key
from judge.quiz.sheets.answers import Answer, AnswerSet
from judge.quiz.sheets.class_list import tell_apart


def by_class(found: AnswerSet, named: str, known: Sequence[str]) -> dict[str, AnswerSet]:
    """By the class's name, from a column or else from a file that is named after a `known` class.

    A class that the teacher `named`, and that no row does, is a group drawn from several, and stays whole.
    """
    known_as = {fold(name): name for name in known if name}
    spelt = {class_key(name): name for name in known if name}
    groups: dict[str, list[Answer]] = {}
    above: dict[str, str] = {}
    for answer in found.answers:
        # A class is often written once, at the head of its rows.
        if answer.person and answer.person.class_name:
            above[answer.file] = answer.person.class_name
        name = above.get(answer.file) or known_as.get(fold(PurePath(answer.file).stem), named)
        groups.setdefault(spelt.setdefault(class_key(name), name), []).append(answer)
    if named and spelt.get(class_key(named)) not in groups:
        return {named: found}
    if len(groups) == 1:
        (name,) = groups
        return {name if name in known else named: found}
    notes = [note for note in found.notes if note.key != "sheets.namesakes"]
    parts = {}
    for name, answers in sorted(groups.items()):
        names, namesakes = tell_apart(each.person for each in answers if each.person)
        own = [replace(each, pupil=names[each.person]) if each.person else each for each in answers]
        told = [note for note in namesakes if note.key == "sheets.namesakes"]
        parts[name] = replace(found, answers=own, notes=notes + told)
    return parts
