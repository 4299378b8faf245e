"""What an owner's open quizzes ask, in whichever class. No practice may give those answers away."""

from collections.abc import Iterable

from judge.language.text import fold
from judge.quiz.forms import Task
from judge.quiz.quizzes import open_quizzes
from judge.store.quizzes import Records


class OpenTasks:
    def __init__(self, records: Records) -> None:
        tasks: list[Task] = []
        for quiz in open_quizzes(records):
            tasks += (task for form in quiz.forms for task in form.tasks)
            if quiz.forms[0].tasks[0].item:  # A test that adapts gives each paper words of its own.
                tasks += (task for paper in quiz.papers(records) for task in paper.tasks)
        self._asked = {key for task in tasks for key in _keys(task)}

    def asks(self, task: Task) -> bool:
        return not self._asked.isdisjoint(_keys(task))

    def is_answer(self, word: str, language: str) -> bool:
        return _word(word, language) in self._asked


def _keys(task: Task) -> Iterable[tuple[str, ...]]:
    """A word is the same under any picture, and its picture or translation tells it in any language."""
    if task.fingerprint:
        yield "picture", task.fingerprint, "" if task.targets else task.letter
    for language, words in task.targets.items():
        yield from (_word(word, language) for word in words)


def _word(word: str, language: str) -> tuple[str, ...]:
    return "word", language, fold(word.casefold())
