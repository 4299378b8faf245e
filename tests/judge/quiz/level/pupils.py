"""Pupils who know exactly the words of the bank up to some age."""

from judge.quiz.bank import entries, lookup
from judge.quiz.level.choices import LETTERS


def entry_of(task, language):
    return next(each for each in lookup(task.card, language) if each.art == task.art)


def right_answer(task):
    return LETTERS[task.choices.index(task.art)] if task.choices else task.card


def answer(task, language, age):
    if entry_of(task, language).ages[language] <= age:
        return right_answer(task)
    return LETTERS[len(task.card) % len(LETTERS)] if task.choices else "-"


def words_known(language, age):
    return sum(entry.ages[language] <= age for entry in entries())
