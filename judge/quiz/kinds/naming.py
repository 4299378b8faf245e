"""Naming pictures: the one word that was taught for each."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from cards import Card, Deck
from cards.deck import digest
from game.chance import shuffled
from judge.errors import BadInputError, WordJudgeError
from judge.language import get_language, is_rude
from judge.language.text import could_mean, tidy
from judge.messages import Message, message
from judge.protocol import Judge, Outcome, Verdict
from judge.quiz.findings import Asked, Finding, Progress, Ruled, Rulings, verdicts_on
from judge.quiz.forms import MAX_TASKS, Form, Recipe, Task, family_of
from judge.quiz.kinds.kind import GetJudge, Kind, Materials
from judge.quiz.kinds.names import Name
from judge.quiz.placing import Marker
from judge.quiz.targets import as_written, read_targets, with_capitals

# It stands for a hidden letter of a clue. No translation has one, since tidying takes it out.
GAP = "_"
_VERDICTS: dict[str, Outcome] = {"right": "accept", "synonym": "unsure"}
_CODE_ONCE_REFUSED = {"right": "wrong", "misspelt": "wrong", "synonym": "related"}
_OUTCOME_OF_CODE = {"misspelt": "misspellings"}
_ORDERS_TRIED = 24
_CARDS_LISTED = 10


class Naming(Kind):
    name = "naming"
    options: Collection[str] = ("unit", "hints")
    default_tasks = MAX_TASKS
    letter_binds = False
    hides_cards = True
    replaces_answer = True
    needs_pictures = False
    picture_side = 35  # A unit's twelve pictures fit one page.
    outcome_of_code = _OUTCOME_OF_CODE
    named_codes = ("related", "other_language", "wrong")
    bars: Sequence[str] = ("valid", "misspellings", "unsure", *named_codes)
    figures: Sequence[str] = (*bars, "known")
    sections = ("every_word",)

    def languages_in(self, deck: Deck) -> set[str]:
        return {language for card in deck.cards for language in card.targets}

    def coded(self, recipe: Recipe) -> dict[str, object]:
        return {"naming": True, "hints": recipe.hints}

    def compose(self, recipe: Recipe, materials: Materials) -> tuple[list[Form], list[Message]]:
        """Each picture is asked once, up to `recipe.tasks` of them. Parallel forms differ only in order."""
        language = get_language(recipe.language)
        tasks, notes = (materials.unit, []) if materials.unit else _tasks_in(materials.deck, language.code)
        if len(tasks) > recipe.tasks:
            notes.append(Message("quiz.some_pictures", tasks=recipe.tasks, total=len(tasks)))
        asked = list(shuffled(tasks, recipe.seed, "naming")[: recipe.tasks])
        if recipe.hints:
            # With right answers under several letters, the hint is for the first.
            asked = [replace(t, letter=language.letter_of(t.targets[language.code][0]) or "") for t in asked]
        orders: list[Sequence[Task]] = []
        for _ in range(recipe.variants):
            orders.append(_new_order(asked, orders, recipe.seed))
        return family_of(replace(recipe, words=1), orders, materials.source), notes

    def parallel(
        self, judge: GetJudge, deck: Deck, recipe: Recipe, earlier: Sequence[Form]
    ) -> Sequence[Task]:
        return _new_order(earlier[0].tasks, [form.tasks for form in earlier], recipe.seed)

    def can_ask(self, task: Task, language: str) -> bool:
        return task.letter in ("", *get_language(language).alphabet) and bool(task.targets.get(language))

    def summary(self, forms: Sequence[Form], ui_language: str) -> list[str]:
        return [message(ui_language, "quiz.made_naming", form=f.code, tasks=len(f.tasks)) for f in forms]

    def instructions(self, recipe: Recipe) -> list[Message]:
        task = Message("quiz.instructions_naming", tongue=Message(f"spelling.in_{recipe.language}"))
        return [task, Message("quiz.instructions_hints")] if recipe.hints else [task]

    def prompt(self, task: Task) -> Message:
        if GAP in task.clue:
            return Message("units.complete", clue=task.clue)
        if task.clue:
            key = "units.translate_with" if task.letter else "units.translate"
            return Message(key, clue=task.clue, letter=task.letter)
        return Message("quiz.name_it_with" if task.letter else "quiz.name_it", letter=task.letter)

    def in_words(self, card: Card, task: Task, language: str, ui_language: str) -> Message:
        """A picture to be named can be described only in another language."""
        if task.clue:
            return self.prompt(task)
        clues = (title for title in card.title.values() if tidy(title) not in card.targets[language])
        return Message("quiz.clue", clue=next(clues, Message("quiz.see_picture")), prompt=self.prompt(task))

    def example(self, judge: Judge, card: Card, task: Task, recipe: Recipe) -> str:
        return self.label(task, recipe.language, recipe.language)

    def find(
        self, judge: Judge, marker: Marker, asked: Sequence[Asked], progress: Progress | None
    ) -> dict[Asked, Finding | WordJudgeError]:
        """Only telling a related word from a wrong one needs the judge, and so the picture."""
        language = get_language(marker.language)
        targets = {t for form in marker.forms for task in form.tasks for t in task.targets[language.code]}
        tasks = [task for form in marker.forms for task in form.tasks]
        parts = {task.card: task.part for task in tasks}
        names = {each: Name(each, language, targets, parts.get(each.card.id, "")) for each in asked}
        codes = {each: name.code(marker.exact_spelling) for each, name in names.items()}
        pictured = {task.card for task in tasks if not task.clue}
        wrong = (each for each, (code, _) in codes.items() if code == "wrong" and each.card.id in pictured)
        others = {each: each._replace(letter="") for each in wrong if not is_rude(each.text, language.code)}
        verdicts = verdicts_on(judge, marker, list(others.values()), progress)
        found: dict[Asked, Finding | WordJudgeError] = {}
        for each, (code, target) in codes.items():
            verdict = verdicts[others[each]] if each in others else None
            if isinstance(verdict, Verdict) and verdict.verdict == "accept":
                code = "related"
            finding = _finding(each, code, target, marker)
            found[each] = replace(finding, judge=verdict.judge) if isinstance(verdict, Verdict) else finding
        return found

    def ruling_key(self, card: Card, word: str, language: str) -> tuple[str, str]:
        """That milk goes with a cow does not make it the cow's name, so decisions on names are kept apart.

        They are on the very spelling, or refusing `dogs` would refuse `dog`.
        """
        return digest(ascii((card.fingerprint, card.targets.get(language))).encode()), word

    def mark(
        self, found: Sequence[Finding], rulings: Rulings, language: str, ui_language: str
    ) -> list[Finding]:
        return [_overruled(each, each.ruling(rulings, language)) for each in found]

    def comparable_by(self, form: Form) -> set[str]:
        return {f"{task.targets[form.recipe.language]}/{task.letter}" for task in form.tasks}

    def topic(self, task: Task, language: str) -> tuple[str, ...]:
        """A target is the same word under any picture."""
        return task.targets[language][:1]

    def label(self, task: Task, language: str, ui_language: str) -> str:
        return as_written(task.targets, language, task.title.get(language, ""))

    def formulas(self, ui_language: str) -> dict[str, str]:
        names = (*self.figures, "points", "change")
        return {name: message(ui_language, f"report.naming_formula_{name}") for name in names}


def naming_task(card: Card, targets: Mapping[str, Sequence[str]]) -> Task:
    read = read_targets({language: listed for language, listed in targets.items() if listed})
    title = {
        language: with_capitals(listed[0], " ".join(targets.get(language, ())))
        for language, listed in read.answers.items()
    }
    return Task(card.id, card.fingerprint, "", 0.0, title, read.answers, part=read.part)


def _tasks_in(deck: Deck, language: str) -> tuple[Sequence[Task], list[Message]]:
    """One for each picture that has a target in the language, and a note on those that have none."""
    tasks = [naming_task(card, card.targets) for card in deck.cards if card.targets.get(language)]
    if not tasks:
        problem = Message("quiz.error_no_targets", deck=deck.name, language=language)
        raise BadInputError(problem, code="no_targets")
    bare = [card.id for card in deck.cards if not card.targets.get(language)]
    listed = ", ".join(bare[:_CARDS_LISTED]) + ("…" if len(bare) > _CARDS_LISTED else "")
    return tasks, [Message("quiz.no_target", count=len(bare), cards=listed)] if bare else []


def _new_order(tasks: Sequence[Task], earlier: Sequence[Sequence[Task]], seed: int) -> Sequence[Task]:
    """Unlike the earlier ones, unless there are too few tasks for that."""
    orders = [tuple(shuffled(tasks, seed, "naming order", attempt)) for attempt in range(_ORDERS_TRIED)]
    return min(orders, key=lambda order: order in map(tuple, earlier))


def _overruled(found: Finding, accept: Ruled | None) -> Finding:
    if accept is None:
        return found
    return found.decided("right" if accept else _CODE_ONCE_REFUSED.get(found.code, found.code), accept=accept)


def _finding(asked: Asked, code: str, target: str, marker: Marker) -> Finding:
    picture, key = marker.kind.ruling_key(asked.card, asked.text, marker.language)
    # What is right is the teacher's own word, however it sounds.
    rude = code != "right" and is_rude(asked.text, marker.language)
    reason = "units.reason_rude" if rude else f"quiz.naming_{code}"
    title = asked.card.title.get(marker.language, "")
    shown = as_written({**asked.card.targets, marker.language: [target]}, marker.language, title)
    return Finding(
        card=asked.card.id,
        letter=asked.letter,
        text=asked.text,
        word=target if code == "right" and could_mean(asked.text, target) else asked.text,
        lemma=target if code == "right" else asked.text,
        verdict=_VERDICTS.get(code, "reject"),
        code=code,
        picture=picture,
        lemmas=(key,),
        probability=float(code == "right"),
        reason=message(marker.ui_language, reason, word=asked.text, target=shown),
        meant=target if code == "misspelt" else "",
        meant_counts=code == "misspelt",
    )
