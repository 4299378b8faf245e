"""What the judge found about each word, apart from what the teacher then decided.

A result keeps its findings. The class's rulings are laid over them whenever it is read, so that two
quizzes are always compared under the same rulings, and no picture is needed again.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from cards import Card
from cards.deck import digest
from judge.errors import BadInputError, WordJudgeError
from judge.language import get_language
from judge.messages import message
from judge.protocol import MISSPELT_CODES, Judge, Outcome, Question, Source, Verdict
from judge.quiz.pictures import StandIn
from judge.quiz.placing import Marker
from judge.scoring.forms import plain_word

# Whether a word was accepted, by the picture's fingerprint, the language and the lemma.
Rulings = Mapping[tuple[str, str, str], bool]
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
    readings of the text, can only accept.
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

    def under(self, rulings: Rulings, language: str, *, naming: bool) -> Self:
        """As it stands once the teacher has had the last word. No ruling mends a wrong letter."""

        def ruled(lemmas: Sequence[str]) -> list[bool]:
            keys = ((self.picture, language, lemma) for lemma in lemmas)
            return [rulings[key] for key in keys if key in rulings]

        if not rulings or self.code == "wrong_letter":
            return self
        decisions = ruled(self.lemmas) or [True] * any(ruled(self.other_lemmas))
        if not decisions:
            if self.meant and not naming and (on_meant := ruled([get_language(language).lemma(self.meant)])):
                return replace(self, meant_counts=on_meant[0])
            return self
        decided = replace(self, source="human", reason="", meant_counts=False)
        if decisions[0]:
            code = "right" if naming else "related"
            return replace(decided, verdict="accept", probability=1.0, code=code, meant="")
        if naming:
            code = {"right": "wrong", "misspelt": "wrong", "synonym": "related"}.get(self.code, self.code)
        else:
            code = self.code if self.code in MISSPELT_CODES else "unrelated"
        return replace(decided, verdict="reject", probability=0.0, code=code)

    def explained(self, ui_language: str) -> str:
        if self.reason:
            return self.reason
        if self.source == "human":
            return message(ui_language, f"verdict.ruled_{self.verdict}", word=self.word)
        if self.code == NO_PICTURE:
            return message(ui_language, "quiz.reason_no_picture")
        return message(ui_language, f"quiz.reason_{self.verdict}", word=self.word)


def ruling_key(card: Card, word: str, language: str, *, naming: bool) -> tuple[str, str]:
    """The fingerprint and lemma under which a decision on a cleaned word is kept.

    That milk goes with a cow does not make it the cow's name, so decisions on names are kept apart. They
    are on the very spelling, or refusing `dogs` would refuse `dog`.
    """
    if naming:
        return digest(ascii((card.fingerprint, card.targets.get(language))).encode()), word
    tongue = get_language(language)
    return card.fingerprint, plain_word(tongue.read(word), tongue).lemma


def find_all(
    judge: Judge, marker: Marker, asked: Sequence[Asked], progress: Progress | None = None
) -> dict[Asked, Finding | WordJudgeError]:
    """Findings for words that must go with their cards and start with their letters."""
    found: dict[Asked, Finding | WordJudgeError] = {}
    meant: dict[Asked, Asked] = {}
    for each, verdict in verdicts_on(judge, marker, asked, progress).items():
        if isinstance(verdict, WordJudgeError):
            found[each] = verdict
            continue
        found[each] = _finding(each, verdict, marker)
        if verdict.likely_word and verdict.code == "unknown_word":
            meant[each] = each._replace(text=verdict.likely_word)
    on_meant = verdicts_on(judge, marker, list(dict.fromkeys(meant.values())))
    for each, likely_word in meant.items():
        finding, verdict = found[each], on_meant[likely_word]
        if isinstance(finding, Finding) and isinstance(verdict, Verdict):
            found[each] = replace(finding, meant_counts=verdict.verdict == "accept")
    return found


def verdicts_on(
    judge: Judge, marker: Marker, asked: Sequence[Asked], progress: Progress | None = None
) -> dict[Asked, Verdict | WordJudgeError]:
    """The judge's own opinion. A word for a picture that is gone is left to the teacher."""
    verdicts: dict[Asked, Verdict | WordJudgeError] = {
        each: _unseen(each, marker) for each in asked if isinstance(each.card, StandIn)
    }
    # The judge keeps only so many pictures in mind, so finish with one before the next.
    seen = sorted((each for each in asked if each not in verdicts), key=lambda each: each.card.id)
    for start in range(0, len(seen), _BATCH):
        batch = seen[start : start + _BATCH]
        verdicts.update(
            zip(batch, judge.judge_batch([_question(each, marker) for each in batch]), strict=True)
        )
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


def _finding(asked: Asked, verdict: Verdict, marker: Marker) -> Finding:
    readings = (
        get_language(marker.language).read(asked.text, asked.letter or None, marker.exact_spelling).words
    )
    _, shown = ruling_key(asked.card, verdict.word, marker.language, naming=False)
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
    )
