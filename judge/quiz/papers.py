"""A paper: what one pupil writes on a form, in a terminal or a browser. Times are seconds since the epoch."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

from judge.errors import BadInputError, RefusedError
from judge.language import MAX_WORD_LENGTH
from judge.messages import Message
from judge.quiz.classes import Pupil, new_id
from judge.quiz.forms import Form, Task, quiz_format
from judge.quiz.sheets.answers import Answer, AnswerSet

# A word sent as the clock runs out is still on its way.
GRACE_SECONDS = 2
NO_ANSWER = "-"
_EDITS_REMEMBERED = 100
_DEVICES_REMEMBERED = 10
# For each line of the form: a word, and taking back the one before it.
_LATE_PER_LINE = 4


@dataclass(frozen=True)
class Edit:
    """One word added to a task (counted from 0), or taken off it. An edit with a known `id` is a retry."""

    task: int
    word: str
    remove: bool = False
    id: str = ""


@dataclass(frozen=True)
class Paper:
    """`words` holds a list for each task. The clock runs from `started`, also while the pupil is away.

    In a browser it belongs to whoever holds the token with `token_hash`; one from a terminal has none. Its
    `former_tokens` say when each device that it has left came back with its last words, and whatever comes
    with one of the `outside_tokens` is late. `late` edits wait for the teacher, and `left` ones were turned
    down. `seen` is the device's last sign of life.

    It is stored with no name, and `of` gives it these: `pupil`, the label of the one with `pupil_id`, and
    `typed`, their `alias` for this paper. Until it is `matched`, it waits for the teacher to say whose it is.

    A paper that adapts has its own `tasks`, more than are answered, and `queue` says which should come first.
    `had` are the words that its pupil was asked before. One that is `typed_in` was a printed sheet.
    """

    FORMAT: ClassVar = quiz_format("paper")

    form: str
    pupil: str
    started: float
    words: tuple[tuple[str, ...], ...]
    handed_in: bool = False
    id: str = ""
    token_hash: str = ""
    former_tokens: Mapping[str, float | None] = field(default_factory=dict)
    rejoin_hash: str = ""
    typed: str = ""
    by_code: bool = False
    matched: bool = True
    extra_seconds: float = 0
    seen: float | None = None
    late: tuple[Edit, ...] = ()
    left: tuple[Edit, ...] = ()
    edit_ids: tuple[str, ...] = ()
    pupil_id: str = ""
    alias: str = ""
    outside_tokens: tuple[str, ...] = ()
    tasks: tuple[Task, ...] = ()
    queue: tuple[int, ...] = ()
    had: tuple[str, ...] = ()
    typed_in: bool = False

    @classmethod
    def blank(cls, form: Form, now: float) -> Paper:
        return cls(form.code, "", now, ((),) * len(form.tasks), id=new_id())

    def of(self, pupil: Pupil) -> Paper:
        typed = pupil.aliases.get(self.alias, pupil.name)
        return replace(self, pupil_id=pupil.id, pupil=pupil.name, typed=typed, matched=not pupil.waiting)

    @property
    def nameless(self) -> Paper:
        return replace(self, pupil_id="", pupil="", typed="", matched=True)

    @property
    def count(self) -> int:
        return sum(map(len, self.words))

    @property
    def is_blank(self) -> bool:
        return not (self.count or self.late or self.left)

    def on(self, form: Form) -> Form:
        """The form as this paper has it."""
        return replace(form, tasks=self.tasks, adapted=True) if self.tasks else form

    def with_tasks(self, form: Form, tasks: Iterable[Task]) -> Paper:
        """Those that it lacks come last, so that every earlier task keeps its number."""
        held = self.tasks or form.tasks
        cards = {task.card for task in held}
        new = tuple(task for task in tasks if task.card not in cards)
        queue = (*(self.queue or range(len(held))), *range(len(held), len(held) + len(new)))
        return replace(self, tasks=(*held, *new), words=self.words + ((),) * len(new), queue=queue)

    def asked(self, form: Form) -> list[tuple[Task, tuple[str, ...]]]:
        """Each task with its words. Of a paper's own tasks, only those that were answered were ever shown."""
        pairs = zip(self.tasks or form.tasks, self.words, strict=True)
        return [(task, words) for task, words in pairs if words or not self.tasks or not self.count]

    def written(self, form: Form) -> list[int]:
        """The number of words for each task that the pupil has to answer."""
        counts = list(map(len, self.words))
        return sorted(counts, reverse=True)[: form.recipe.tasks] if self.tasks else counts

    def deadline(self, form: Form) -> float | None:
        limit = form.recipe.seconds
        return None if limit is None else self.started + limit + self.extra_seconds

    def seconds_left(self, form: Form, now: float) -> float | None:
        deadline = self.deadline(form)
        return None if deadline is None else max(0.0, deadline - max(now, self.started))

    def is_open(self, form: Form, now: float) -> bool:
        return not self.handed_in and self.seconds_left(form, now) != 0

    def edited(self, form: Form, edits: Iterable[Edit], *, in_time: bool) -> Paper:
        """No word is dropped: one that is not `in_time`, or finds its card full, waits for the teacher."""
        paper = self
        for edit in edits:
            if not edit.id or edit.id not in self.edit_ids:
                paper = paper._edited(form, replace(edit, word=self._checked(edit.task, edit.word)), in_time)
        if len(paper.late) + len(paper.left) > _LATE_PER_LINE * form.recipe.words * len(form.tasks):
            problem = Message("quiz.error_too_many_words", most=form.recipe.words)
            raise BadInputError(problem, code="too_many_words")
        return paper

    def settled(
        self, form: Form, edits: Sequence[Edit], *, take: bool, instead_of: Sequence[Edit] = ()
    ) -> Paper:
        """Take or leave late edits. A word that is taken off the paper is left, so it can be taken again.

        Raises if a word finds its card full: the teacher must say which one it comes `instead_of`.
        """
        late = tuple(edit for edit in self.late if edit not in edits)
        left = tuple(edit for edit in self.left if edit not in edits)
        if not take:
            return replace(self, late=late, left=(*left, *dict.fromkeys(edits)))
        paper = replace(self, late=late, left=left)
        places = {edit.task for edit in edits}
        gone = [edit for edit in edits if edit.remove] + [edit for edit in instead_of if edit.task in places]
        for edit in gone:
            if edit.word in paper.words[edit.task]:
                paper = paper._with(edit.task, [word for word in paper.words[edit.task] if word != edit.word])
                paper = replace(paper, left=(*paper.left, Edit(edit.task, edit.word)))
        for edit in edits:
            words = paper.words[edit.task]
            if edit.remove or edit.word in words:
                continue
            if len(words) >= form.recipe.words:
                full = Message("marks.card_full", task=edit.task + 1, word=edit.word, words=", ".join(words))
                raise RefusedError(full, code="card_full")
            paper = paper._with(edit.task, [*words, edit.word])
        return paper

    def offered(self, form: Form, edits: Iterable[Edit]) -> Paper:
        """Words from a device that may not write here. They take back nothing, and leave the pupil room."""
        paper = self
        for edit in edits:
            late = Edit(edit.task, self._checked(edit.task, edit.word))
            is_known = late.word in paper.words[edit.task] or late in (*paper.late, *paper.left)
            if late.word and not edit.remove and not is_known:
                paper = replace(paper, late=(*paper.late, late))
        room = _LATE_PER_LINE * form.recipe.words * len(form.tasks) // 2
        if len(paper.late) > max(room, len(self.late)):
            problem = Message("quiz.error_too_many_words", most=form.recipe.words)
            raise BadInputError(problem, code="too_many_words")
        return paper

    def joined(self, form: Form, other: Paper, places: Sequence[int]) -> Paper:
        """With all that is on the `other`, whose tasks stand at `places`. A word with no room is late.

        The clock is that of the one begun first, so that a second paper gains nobody time.
        """
        paper = self
        for place, words in zip(places, other.words, strict=False):
            for word in words:
                paper = paper._edited(form, Edit(place, word), in_time=True)
        late = (replace(edit, task=places[edit.task]) for edit in other.late)
        left = (replace(edit, task=places[edit.task]) for edit in other.left)
        tokens = (*self.outside_tokens, *other.outside_tokens, *other.former_tokens, other.token_hash)
        return replace(
            paper,
            started=min(self.started, other.started),
            extra_seconds=max(self.extra_seconds, other.extra_seconds),
            late=tuple(dict.fromkeys((*paper.late, *late))),
            left=tuple(dict.fromkeys((*paper.left, *left))),
            outside_tokens=tuple(filter(None, tokens))[-_DEVICES_REMEMBERED:],
        )

    def held_by(self, token_hash: str) -> Paper:
        """On another device. The one before may still deliver its last words."""
        if token_hash == self.token_hash:
            return self
        former = [*self.former_tokens.items(), *[(self.token_hash, None)] * bool(self.token_hash)]
        return replace(
            self, token_hash=token_hash, former_tokens=dict(former[-_DEVICES_REMEMBERED:]), rejoin_hash=""
        )

    def with_time(self, form: Form, seconds: float, now: float) -> Paper:
        """If time is up already, the seconds count from now."""
        overdue = max(0.0, now - (self.deadline(form) or now))
        return replace(self, extra_seconds=self.extra_seconds + overdue + seconds)

    def _edited(self, form: Form, edit: Edit, in_time: bool) -> Paper:
        paper = replace(self, edit_ids=(*self.edit_ids, edit.id)[-_EDITS_REMEMBERED:]) if edit.id else self
        words = self.words[edit.task]
        others = tuple(each for each in self.late if (each.task, each.word) != (edit.task, edit.word))
        paper = replace(paper, late=others)
        if not edit.word or (edit.word in words) != edit.remove:
            return paper
        if self.tasks:
            # The next tasks betray whether an answer was right, so it is final.
            in_time = in_time and not edit.remove and self.count < form.recipe.tasks
        if in_time and edit.remove:
            return paper._with(edit.task, [word for word in words if word != edit.word])
        if in_time and len(words) < form.recipe.words:
            return paper._with(edit.task, [*words, edit.word])
        return replace(paper, late=(*others, replace(edit, id="")))

    def _checked(self, task: int, word: str) -> str:
        if not 0 <= task < len(self.words):
            raise BadInputError(Message("quiz.error_bad_task", most=len(self.words)), code="bad_task")
        text = "".join(filter(str.isprintable, word)).strip()
        if len(text) > MAX_WORD_LENGTH:
            raise BadInputError(Message("quiz.row_long", most=MAX_WORD_LENGTH), code="word_too_long")
        return text

    def _with(self, task: int, words: Sequence[str]) -> Paper:
        return replace(self, words=(*self.words[:task], tuple(words), *self.words[task + 1 :]))


def as_asked(forms: Sequence[Form], papers: Sequence[Paper]) -> list[Form]:
    """The forms that these papers are marked by: where some have adapted, with all that was asked."""
    found = []
    for form in forms:
        own = [paper for paper in papers if paper.form == form.code]
        asked = {task.card: task for paper in own for task, _ in paper.asked(form)}
        has_adapted = any(paper.tasks for paper in own)
        found.append(replace(form, tasks=tuple(asked.values()), adapted=True) if has_adapted else form)
    return found


def as_answers(forms: Sequence[Form], papers: Sequence[Paper]) -> AnswerSet:
    """The rows that a teacher would have typed, numbered as under a header. A blank paper is an absence."""
    by_code = {form.code: form for form in forms}
    rows = [
        (paper.pupil, task.card, task.letter, word, paper.form)
        for paper in papers
        for task, words in paper.asked(by_code[paper.form])
        for word in words or [NO_ANSWER if paper.count else ""]
    ]
    late = ", ".join(paper.pupil for paper in papers if paper.late)
    notes = [Message("quiz.note_late", pupils=late)] if late else []
    if waiting := ", ".join(paper.pupil for paper in papers if paper.count and not paper.matched):
        notes.append(Message("quiz.note_waiting", pupils=waiting))
    return AnswerSet([Answer(number, *row) for number, row in enumerate(rows, 2)], notes=notes)
