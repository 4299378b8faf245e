"""What the judge found about each word, apart from what the teacher then decided.

A result keeps its findings. The class's rulings are laid over them whenever it is read, so that two
quizzes are always compared under the same rulings, and no picture is needed again.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Final, Literal, NamedTuple, Self

from cards import Card
from judge.errors import BadInputError, WordJudgeError
from judge.language import get_language, is_rude
from judge.messages import message
from judge.protocol import Judge, Outcome, Question, Source, Verdict
from judge.quiz.pictures import StandIn
from judge.quiz.placing import Marker
from judge.scoring.forms import plain_word

HALF: Final = "half"
# A teacher accepts a word, refuses it, or gives it what a misspelt one earns.
Ruled = bool | Literal["half"]
# By the picture's fingerprint, the language and the lemma.
Rulings = Mapping[tuple[str, str, str], Ruled]
WordState = Literal["known", "misspelt", "unsure", "missed"]
Progress = Callable[[int, int], None]
NO_PICTURE = "no_picture"
_BATCH = 200


class Asked(NamedTuple):
    """A cleaned word, written for a card."""

    card: Card
    letter: str
    text: str


@dataclass(frozen=True)
class Finding:
    """`text` is as it was written, and `word` as it was read.

    `meant` is the likely word behind a misspelling, and `meant_counts` says that it would have scored.
    A ruling on `picture` and one of `lemmas` decides; one on `other_lemmas`, which belong to other
    readings of the text, can only accept. A `stock` word, written or meant, is true of many cards;
    a finding that was stored before such words were limited has None for that.
    """

    card: str
    letter: str
    text: str
    word: str
    lemma: str
    verdict: Outcome
    code: str
    picture: str
    lemmas: tuple[str, ...]
    other_lemmas: tuple[str, ...] = ()
    probability: float = 0.0
    source: Source = "rule"
    reason: str = ""
    meant: str = ""
    meant_counts: bool = False
    judge: str = ""
    stock: bool | None = None

    @property
    def task(self) -> tuple[str, str]:
        return self.card, self.letter

    def slipped(self, code: str, reason: str) -> Self:
        """Refused by a rule, because of the pupil's other words."""
        return replace(self, verdict="reject", probability=0.0, code=code, reason=reason, source="rule")

    def ruling(self, rulings: Rulings, language: str) -> Ruled | None:
        """The teacher's decision on it, if there is one."""
        for lemma in self.lemmas:
            if (self.picture, language, lemma) in rulings:
                return rulings[self.picture, language, lemma]
        if any(rulings.get((self.picture, language, lemma)) is True for lemma in self.other_lemmas):
            return True
        return None

    def decided(self, code: str, *, accept: Ruled) -> Self:
        decided = replace(self, code=code, source="human", reason="", meant_counts=False, stock=False)
        if accept == HALF:
            return replace(decided, verdict="reject", probability=0.0, code=HALF, meant_counts=True)
        if accept:
            return replace(decided, verdict="accept", probability=1.0, meant="")
        return replace(decided, verdict="reject", probability=0.0)

    def explained(self, language: str, ui_language: str) -> str:
        if self.reason:
            return self.reason
        if self.code == HALF:
            return message(ui_language, "marks.reason_half")
        if is_rude(self.word, language):
            return message(ui_language, "marks.reason_rude")
        if self.source == "human":
            return message(ui_language, f"verdict.ruled_{self.verdict}", word=self.word)
        if self.code == NO_PICTURE:
            return message(ui_language, "quiz.reason_no_picture")
        return message(ui_language, f"quiz.reason_{self.verdict}", word=self.word)


def state_of(verdicts: Sequence[Finding]) -> WordState:
    """How a task went, by the best of its answers."""
    outcomes = {each.verdict for each in verdicts}
    if "accept" in outcomes:
        return "known"
    if any(each.meant_counts for each in verdicts):
        return "misspelt"
    return "unsure" if "unsure" in outcomes else "missed"


def verdicts_on(
    judge: Judge,
    marker: Marker,
    asked: Sequence[Asked],
    progress: Progress | None = None,
    *,
    stock_words: bool = True,
) -> dict[Asked, Verdict | WordJudgeError]:
    """The judge's own opinion. A word for a picture that is gone is left to the teacher."""
    verdicts: dict[Asked, Verdict | WordJudgeError] = {
        each: _unseen(each, marker) for each in asked if isinstance(each.card, StandIn)
    }
    # The judge keeps only so many pictures in mind, so finish with one before the next.
    seen = sorted((each for each in asked if each not in verdicts), key=lambda each: each.card.id)
    for start in range(0, len(seen), _BATCH):
        batch = seen[start : start + _BATCH]
        questions = [replace(_question(each, marker), stock_words=stock_words) for each in batch]
        verdicts.update(zip(batch, judge.judge_batch(questions), strict=True))
        if progress:
            progress(len(verdicts), len(asked))
    for verdict in verdicts.values():
        # A judge that fails is no fault of the pupil's row.
        if isinstance(verdict, WordJudgeError) and not isinstance(verdict, BadInputError):
            raise verdict
    return verdicts


def _question(asked: Asked, marker: Marker) -> Question:
    return Question(
        asked.card,
        asked.text,
        marker.language,
        asked.letter or None,
        strictness=marker.strictness,
        ui_language=marker.ui_language,
        exact_spelling=marker.exact_spelling,
        use_rulings=False,
    )


def _unseen(asked: Asked, marker: Marker) -> Verdict:
    tongue = get_language(marker.language)
    reading = tongue.read(asked.text, asked.letter or None, marker.exact_spelling)
    word = plain_word(reading, tongue)
    return Verdict(
        word=word.text,
        typed=asked.text,
        lemma=word.lemma,
        card=asked.card.id,
        language=marker.language,
        verdict="reject" if reading.problem else "unsure",
        probability=0.0,
        code=reading.problem or NO_PICTURE,
        reason="",
        source="rule",
        strictness=marker.strictness,
        judge="",
    )
