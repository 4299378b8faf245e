"""A paper: what one pupil writes on a form, in a terminal or a browser. Times are seconds since the epoch."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from judge.errors import BadInputError, RefusedError
from judge.language import MAX_WORD_LENGTH
from judge.messages import Message
from judge.quiz.answers import Answer, AnswerSet
from judge.quiz.forms import Form, quiz_format

# A word sent as the clock runs out is still on its way.
GRACE_SECONDS = 2
NO_ANSWER = "-"


@dataclass(frozen=True)
class Paper:
    """`words` holds a list for each task. The clock runs from `started`, also while the pupil is away.

    A paper in a browser has an `id`, and belongs to whoever holds the token with `token_hash`.
    """

    FORMAT: ClassVar = quiz_format("paper")

    form: str
    pupil: str
    started: float
    words: tuple[tuple[str, ...], ...]
    handed_in: bool = False
    id: str = ""
    token_hash: str = ""

    @classmethod
    def blank(cls, form: Form, pupil: str, now: float) -> Paper:
        return cls(form.code, pupil, now, ((),) * len(form.tasks))

    @property
    def count(self) -> int:
        return sum(map(len, self.words))

    def seconds_left(self, form: Form, now: float) -> float | None:
        limit = form.recipe.seconds
        return None if limit is None else max(0.0, self.started + limit - now)

    def is_open(self, form: Form, now: float) -> bool:
        return not self.handed_in and self.seconds_left(form, now) != 0

    def written(self, form: Form, task: int, words: Sequence[str], now: float) -> Paper:
        """With these words for a task (counted from 0) in place of the old, so a retry is harmless."""
        if not self.is_open(form, now - GRACE_SECONDS):
            raise RefusedError(Message("quiz.error_paper_closed"), code="paper_closed")
        if not 0 <= task < len(self.words):
            raise BadInputError(Message("quiz.error_bad_task", most=len(self.words)), code="bad_task")
        kept = tuple(filter(None, ("".join(filter(str.isprintable, word)).strip() for word in words)))
        if len(kept) > form.recipe.words:
            raise BadInputError(
                Message("quiz.error_too_many_words", most=form.recipe.words), code="too_many_words"
            )
        if any(len(word) > MAX_WORD_LENGTH for word in kept):
            raise BadInputError(Message("quiz.row_long", most=MAX_WORD_LENGTH), code="word_too_long")
        return replace(self, words=(*self.words[:task], kept, *self.words[task + 1 :]))


def as_answers(forms: Sequence[Form], papers: Iterable[Paper]) -> AnswerSet:
    """The rows that a teacher would have typed, numbered as under a header."""
    by_code = {form.code: form for form in forms}
    rows = [
        (paper.pupil, task.card, task.letter, word, paper.form)
        for paper in papers
        for task, words in zip(by_code[paper.form].tasks, paper.words, strict=True)
        for word in words or [NO_ANSWER]
    ]
    return AnswerSet([Answer(number, *row) for number, row in enumerate(rows, 2)])
