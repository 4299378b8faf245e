"""Words for a letter: any that go with the card and start with its letter."""

import math
from collections.abc import Sequence
from dataclasses import replace

from cards import Card, Deck
from judge.errors import WordJudgeError
from judge.language import get_language
from judge.messages import Message, message
from judge.protocol import MISSPELT_CODES, SLIP_CODES, Judge, Verdict
from judge.quiz.findings import Asked, Finding, Progress, Rulings, WordState, state_of, verdicts_on
from judge.quiz.forms import Form, Recipe, Task, ease_gap
from judge.quiz.history import Result
from judge.quiz.kinds import dealing
from judge.quiz.kinds.kind import GetJudge, Kind, Materials
from judge.quiz.kinds.stock import one_stock_word_a_task
from judge.quiz.placing import Marker
from judge.quiz.reports.measures import BANDS, LINKED_FROM, MEASURES, OUTCOMES
from judge.quiz.scores import Score
from judge.quiz.wording import number
from judge.scoring.forms import plain_word

_WIDE_GAP = 0.05
# Parallel forms are not quite equally hard. Measured as a share of a pupil's error; a whole class has it.
_FORMS_OWN_ERROR = 0.4
_OUTCOME_OF_CODE = {
    "repeated": "repeats",
    "stock_spent": "repeats",
    "wrong_letter": "wrong_letters",
    "unknown_word": "misspellings",
    "other_language": "misspellings",
}


class Letters(Kind):
    name = "letters"
    options = ("words", "letters", "difficulty")
    default_tasks = 10
    letter_binds = True
    hides_cards = False
    replaces_answer = False
    needs_pictures = True
    picture_side = 42
    outcome_of_code = _OUTCOME_OF_CODE
    named_codes = ("stock_spent",)
    bars = OUTCOMES
    figures = (*MEASURES, "known")
    sections = ("vocabulary", "bands")

    def coded(self, recipe: Recipe) -> dict[str, object]:
        return {} if recipe.difficulty == "normal" else {"difficulty": recipe.difficulty}

    def compose(self, recipe: Recipe, materials: Materials) -> tuple[list[Form], list[Message]]:
        forms = list(materials.made_before)
        notes = [Message("quiz.made_before")] if forms else []
        forms = forms or dealing.compose(
            materials.judge(),
            materials.deck,
            recipe,
            deck_source=materials.source,
            progress=materials.progress,
        )
        if ease_gap(forms) > _WIDE_GAP:
            notes.append(Message("quiz.badly_matched"))
        return forms, notes

    def parallel(
        self, judge: GetJudge, deck: Deck, recipe: Recipe, earlier: Sequence[Form]
    ) -> Sequence[Task]:
        return dealing.deal_parallel(judge(), deck, recipe, earlier)

    def can_ask(self, task: Task, language: str) -> bool:
        return task.letter in get_language(language).alphabet and not task.targets.get(language)

    def summary(self, forms: Sequence[Form], ui_language: str) -> list[str]:
        size = {"tasks": forms[0].recipe.tasks, "words": forms[0].recipe.words}
        lines = [
            message(ui_language, "quiz.made", form=form.code, ease=number(form.ease, ui_language), **size)
            for form in forms
        ]
        lines.append(message(ui_language, "marks.full_marks", points=forms[0].recipe.out_of))
        if len(forms) > 1:
            lines.append(message(ui_language, "quiz.matched", gap=number(100 * ease_gap(forms), ui_language)))
        return lines

    def instructions(self, recipe: Recipe) -> list[Message]:
        tongue = Message(f"spelling.in_{recipe.language}")
        task = Message("quiz.instructions", count=recipe.words, tongue=tongue)
        return [task, Message("quiz.instructions_stock")] if recipe.words > 1 else [task]

    def prompt(self, task: Task) -> Message:
        return Message("quiz.words_with", letter=task.letter)

    def in_words(self, card: Card, task: Task, language: str, ui_language: str) -> Message:
        return Message("quiz.task_plain", title=card.title.get(ui_language, card.id), letter=task.letter)

    def example(self, judge: Judge, card: Card, task: Task, recipe: Recipe) -> str:
        found = judge.suggest(
            card, recipe.language, letter=task.letter, limit=1, strictness=recipe.strictness
        )
        return found[0].word if found else ""

    def find(
        self, judge: Judge, marker: Marker, asked: Sequence[Asked], progress: Progress | None
    ) -> dict[Asked, Finding | WordJudgeError]:
        found: dict[Asked, Finding | WordJudgeError] = {}
        meant: dict[Asked, Asked] = {}
        for each, verdict in _best_verdicts(judge, marker, asked, progress).items():
            if isinstance(verdict, WordJudgeError):
                found[each] = verdict
                continue
            found[each] = _finding(each, verdict, marker)
            if verdict.likely_word and verdict.code == "unknown_word":
                meant[each] = each._replace(text=verdict.likely_word)
        on_meant = _best_verdicts(judge, marker, list(dict.fromkeys(meant.values())))
        for each, likely_word in meant.items():
            finding, verdict = found[each], on_meant[likely_word]
            if isinstance(finding, Finding) and isinstance(verdict, Verdict):
                found[each] = replace(finding, meant_counts=verdict.verdict == "accept", stock=verdict.stock)
        return found

    def ruling_key(self, card: Card, word: str, language: str) -> tuple[str, str]:
        tongue = get_language(language)
        return card.fingerprint, plain_word(tongue.read(word), tongue).lemma

    def mark(
        self, found: Sequence[Finding], rulings: Rulings, language: str, ui_language: str
    ) -> list[Finding]:
        used = _UsedWords(language, ui_language)
        ruled = [_overruled(each, rulings, language) for each in found]
        verdicts = [used.checked(each) for each in one_stock_word_a_task(ruled, used.key_of, ui_language)]
        # A misspelt word has only what is left: a word that is not used, and a task with no stock word.
        spent = {each.task for each in verdicts if each.stock and each.verdict == "accept"}
        for place, each in enumerate(verdicts):
            if each.meant_counts:
                has_room = not (each.stock and each.task in spent)
                word = each.meant or each.word
                counts = has_room and used.claim(get_language(language).lemma(word), word)
                verdicts[place] = replace(each, meant_counts=counts)
                if counts and each.stock:
                    spent.add(each.task)
        return verdicts

    def comparable_by(self, form: Form) -> set[str]:
        return {form.series}

    def topic(self, task: Task, language: str) -> tuple[str, ...]:
        return task.fingerprint, task.letter

    def words_shown(
        self, task: Task, verdicts: Sequence[Finding], language: str, ui_language: str
    ) -> dict[str, WordState]:
        """Those that the pupil found, and where they found none, some that would have scored."""
        words: dict[str, list[Finding]] = {}
        for each in verdicts:
            if state_of([each]) != "missed":
                words.setdefault(each.meant if each.meant_counts and each.meant else each.word, []).append(
                    each
                )
        if state_of(verdicts) == "missed":
            return dict.fromkeys(task.examples, "missed")
        return {word: state_of(own) for word, own in words.items()}

    def score(self, result: Result) -> Score | None:
        """Before stock words were limited, the same answers scored more: that is another scale."""
        score = super().score(result)
        assert score  # Points always give one.
        if not result.tasks or any(each.stock is None for each in result.findings):
            score = replace(score, scale=replace(score.scale, key=f"{score.scale.key}/unlimited"))
        shared = _FORMS_OWN_ERROR * score.error
        return replace(score, error=math.hypot(score.error, shared), shared=shared)

    def formulas(self, ui_language: str) -> dict[str, str]:
        limits = {name: int(lowest) for name, lowest in BANDS.items()}
        cosine = number(LINKED_FROM, ui_language)
        return {
            name: message(ui_language, f"report.formula_{name}", cosine=cosine, **limits)
            for name in (*self.figures, "points", "change", "valid_per_pupil", "vocabulary")
        }


def _best_verdicts(
    judge: Judge, marker: Marker, asked: Sequence[Asked], progress: Progress | None = None
) -> dict[Asked, Verdict | WordJudgeError]:
    """A text that can be read as a stock word and as another fair word is taken for the other."""
    verdicts = verdicts_on(judge, marker, asked, progress)
    stock = [each for each, verdict in verdicts.items() if isinstance(verdict, Verdict) and verdict.stock]
    for each, other in verdicts_on(judge, marker, stock, stock_words=False).items():
        if isinstance(other, Verdict) and other.verdict == "accept":
            verdicts[each] = other
    return verdicts


def _overruled(found: Finding, rulings: Rulings, language: str) -> Finding:
    """As it stands once the teacher has had the last word. No ruling mends a wrong letter."""
    if not rulings or found.code == "wrong_letter":
        return found
    accept = found.ruling(rulings, language)
    if accept is not None:
        refusal = found.code if found.code in MISSPELT_CODES else "unrelated"
        return found.decided("related" if accept else refusal, accept=accept)
    if found.meant:
        on_meant = rulings.get((found.picture, language, get_language(language).lemma(found.meant)))
        return found if on_meant is None else replace(found, meant_counts=bool(on_meant), stock=False)
    return found


class _UsedWords:
    """One pupil's words so far. As in the game (R8, D8), only a word that counted is used up."""

    def __init__(self, language: str, ui_language: str) -> None:
        self._keys = get_language(language).repeat_keys
        self._ui_language = ui_language
        self._counted: dict[str, str] = {}
        self._waiting: dict[tuple[str, str], str] = {}

    def key_of(self, verdict: Finding) -> str:
        """The same for all forms of a word."""
        return max(sorted(self._keys(verdict.lemma)), key=len, default="")

    def checked(self, verdict: Finding) -> Finding:
        if verdict.code in SLIP_CODES:
            return verdict
        case = (verdict.card, self.key_of(verdict))
        if first := self._earlier(verdict.lemma) or self._waiting.get(case):
            return verdict.slipped("repeated", message(self._ui_language, "quiz.repeated", earlier=first))
        if verdict.verdict == "accept":
            self.claim(verdict.lemma, verdict.word)
        elif verdict.verdict == "unsure":
            self._waiting[case] = verdict.word
        return verdict

    def claim(self, lemma: str, word: str) -> bool:
        """Use a word up. False if it was used up already."""
        if self._earlier(lemma):
            return False
        self._counted |= dict.fromkeys(self._keys(lemma), word)
        return True

    def _earlier(self, lemma: str) -> str | None:
        return next(filter(None, map(self._counted.get, sorted(self._keys(lemma)))), None)


def _finding(asked: Asked, verdict: Verdict, marker: Marker) -> Finding:
    readings = (
        get_language(marker.language).read(asked.text, asked.letter or None, marker.exact_spelling).words
    )
    _, shown = marker.kind.ruling_key(asked.card, verdict.word, marker.language)
    own = [lemma for word in readings if word.text in (verdict.word, asked.text) for lemma in word.lemmas]
    lemmas = tuple(dict.fromkeys([shown, verdict.lemma, *own]))
    return Finding(
        card=asked.card.id,
        letter=asked.letter,
        text=asked.text,
        word=verdict.word,
        lemma=verdict.lemma,
        verdict=verdict.verdict,
        code=verdict.code,
        picture=asked.card.fingerprint,
        lemmas=lemmas,
        other_lemmas=tuple(lemma for word in readings for lemma in word.lemmas if lemma not in lemmas),
        probability=verdict.probability,
        source=verdict.source,
        reason=verdict.reason,
        meant=verdict.likely_word or "",
        judge=verdict.judge,
        stock=verdict.stock,
    )
