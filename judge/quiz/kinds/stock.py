"""One stock word counts for each task (rule D19). Which one is chosen so that the pupil scores most."""

from collections.abc import Callable, Mapping, Sequence

from judge.messages import message
from judge.quiz.findings import Finding

CardAndLetter = tuple[str, str]


def one_stock_word_a_task(
    verdicts: Sequence[Finding], key_of: Callable[[Finding], str], ui_language: str
) -> list[Finding]:
    """One pupil's verdicts, with every stock word refused but the one that each task is given.

    A word scores once in a quiz, so a task's allowance is not spent on one that can score elsewhere.
    """
    accepted = [each for each in verdicts if each.verdict == "accept"]
    ordinary = {key_of(each) for each in accepted if not each.stock}
    offered: dict[CardAndLetter, dict[str, Finding]] = {}
    for each in accepted:
        if each.stock and key_of(each) not in ordinary:
            offered.setdefault(each.task, {}).setdefault(key_of(each), each)
    task_of: dict[str, CardAndLetter] = {}
    for task in offered:
        _give_a_word(task, offered, task_of, set())
    chosen = {task: offered[task][key] for key, task in task_of.items()}

    def limited(each: Finding) -> Finding:
        if not each.stock or each.verdict != "accept" or chosen.get(each.task) is each:
            return each
        if key_of(each) in ordinary or key_of(each) in task_of:
            return each.slipped("repeated", message(ui_language, "quiz.repeated", earlier=each.word))
        reason = message(ui_language, "quiz.stock_spent", word=each.word, other=chosen[each.task].word)
        return each.slipped("stock_spent", reason)

    return [limited(each) for each in verdicts]


def _give_a_word(
    task: CardAndLetter,
    offered: Mapping[CardAndLetter, Mapping[str, Finding]],
    task_of: dict[str, CardAndLetter],
    tried: set[str],
) -> bool:
    """Its first free word, or else one whose task can take another: a step of Kuhn's matching."""
    for key in sorted(offered[task], key=lambda key: key in task_of):
        if key not in tried:
            tried.add(key)
            if key not in task_of or _give_a_word(task_of[key], offered, task_of, tried):
                task_of[key] = task
                return True
    return False
