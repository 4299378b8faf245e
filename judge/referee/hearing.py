"""One question on its way to a verdict: the rules, then people's rulings, then the picture."""

from dataclasses import replace
from functools import lru_cache
from typing import get_args

from judge.errors import BadInputError
from judge.language import LANGUAGES, Language, Word, get_language
from judge.language.text import fold
from judge.messages import Message, message
from judge.protocol import (
    MISSPELT_CODES,
    Outcome,
    Question,
    RulingBook,
    Source,
    Strictness,
    Verdict,
    VerdictCode,
)
from judge.referee import spelling
from judge.referee.reasons import explain
from judge.scoring.calibration import outcome_of
from judge.scoring.forms import likely_words, plain_word
from judge.scoring.scorer import RULED_OUT, Scorer

MAX_USED_WORDS = 200
_CODES: dict[Outcome, VerdictCode] = {"accept": "related", "unsure": "borderline", "reject": "unrelated"}
_PREFERENCE = {"reject": 0, "unsure": 1, "accept": 2}


def check_strictness(strictness: str) -> None:
    if strictness not in get_args(Strictness):
        fault = Message("errors.bad_strictness", strictness=strictness[:20])
        raise BadInputError(fault, code="bad_strictness")


def check_point(point: tuple[float, float] | None) -> None:
    if point is not None and (len(point) != 2 or not all(0 <= share <= 1 for share in point)):
        raise BadInputError(Message("verdict.bad_point"), code="bad_point")


@lru_cache(maxsize=32)
def _read_used(used: tuple[str, ...], code: str) -> list[tuple[str, frozenset[str]]]:
    """Each used word with its keys. One word put to a whole table brings the same list for every card."""
    language = get_language(code)
    return [(text, language.repeat_keys(language.lemma(text))) for text in used]


class Hearing:
    def __init__(self, question: Question, scorer: Scorer, rulings: RulingBook | None) -> None:
        check_strictness(question.strictness)
        if isinstance(question.used, str) or len(question.used) > MAX_USED_WORDS:
            raise BadInputError(Message("errors.too_many_used", limit=MAX_USED_WORDS))
        check_point(question.point)
        self.language: Language = get_language(question.language)
        self.reading = self.language.read(question.word, question.letter, question.exact_spelling)
        self.likely_words = likely_words(self.reading, self.language)
        self._question, self._scorer = question, scorer
        self._rulings = rulings if question.use_rulings else None
        self._ui = get_language(question.ui_language or question.language).code

    def verdict(self) -> Verdict:
        verdict = self._heard()
        return self._for_vulgar(verdict) if self._is_vulgar(verdict) else verdict

    def _is_vulgar(self, verdict: Verdict) -> bool:
        # Text that is no word of the game's language may be a rude word of another.
        codes = LANGUAGES if verdict.code in MISSPELT_CODES else [self.language.code]
        return any(get_language(code).is_vulgar(verdict.word) for code in codes)

    def _for_vulgar(self, verdict: Verdict) -> Verdict:
        """Only a person can allow a vulgar word, and no reason repeats it."""
        if verdict.source == "human" and verdict.verdict == "accept":
            return replace(verdict, reason=message(self._ui, "verdict.vulgar_allowed"))
        reason = message(self._ui, "verdict.vulgar")
        if verdict.source != "model" and verdict.code != "too_general":
            return replace(verdict, reason=reason, likely_word=None)
        return replace(
            verdict, verdict="reject", probability=0.0, code="vulgar", reason=reason, source="rule"
        )

    def _heard(self) -> Verdict:
        question, reading = self._question, self.reading
        if reading.words:
            # Of several readings, the one that suits the card best is taken (D13).
            words = [
                *self.likely_words,
                *(w for w in reading.words if w not in self.likely_words and self._ruled(w)),
            ]
            words.sort(key=lambda word: word.text != reading.text)
            heard = [
                (self._ruled(word) or self._misread(word) or self._weighed(word), word) for word in words
            ]
            verdict, word = max(heard, key=lambda pair: self._merit(pair[0]))
            return self._repeated(word) or verdict
        word = plain_word(reading, self.language)
        wanted = question.letter and self.language.tile(question.letter)
        if reading.problem == "wrong_letter":
            return self._refused(word, "wrong_letter", letter=wanted, actual=reading.letter)
        # People may allow a word that the dictionary lacks (D9).
        ruled = self._ruled(word) if wanted in (None, reading.letter) else None
        if ruled and ruled.verdict == "accept":
            return self._repeated(word) or ruled
        likely, _ = self._likely_word()
        # Where spelling must be exact, `zaba` is a misspelling of `žaba` whatever else it may be.
        restorable = likely is not None and fold(likely) == fold(reading.text)
        other = None if restorable else spelling.other_language(reading.text, self.language, None)
        return (
            replace(self._foreign(word, other), likely_word=likely) if other else self._unknown(word, likely)
        )

    def _misread(self, word: Word) -> Verdict | None:
        """A slip for text that passed the spelling check by accident."""
        if other := spelling.other_language(self.reading.text, self.language, word):
            return self._foreign(word, other)
        if spelling.may_hide_a_typo(word, self.language):
            likely, suits_the_card = self._likely_word()
            if likely and suits_the_card and self.language.typos.distance(word.text, likely) < 1:
                return self._unknown(word, likely)
        return None

    def _likely_word(self) -> tuple[str | None, bool]:
        def suits(word: Word) -> float:
            ruled = self._ruled(word)
            return (ruled or self._scorer.assess(self._question.card, word, self.language.code)).probability

        return spelling.likely_word(self.reading.text, self.language, self._question.letter, suits)

    def _unknown(self, word: Word, likely: str | None) -> Verdict:
        verdict = self._refused(word, "unknown_word")
        offer = f" {message(self._ui, 'spelling.likely_word', word=likely)}" if likely else ""
        return replace(verdict, reason=verdict.reason + offer, likely_word=likely)

    def _foreign(self, word: Word, other: str) -> Verdict:
        reason = message(
            self._ui,
            "spelling.other_language",
            word=word.text,
            its_language=Message(f"spelling.language_{other}"),
            language=Message(f"spelling.in_{self.language.code}"),
        )
        return self._verdict(word, "reject", 0.0, "other_language", reason, "rule")

    def _merit(self, verdict: Verdict) -> tuple[bool, int, float]:
        # A ruling on the word as typed stands, or another spelling would undo it.
        binding = verdict.source == "human" and verdict.word == self.reading.text
        return (
            binding,
            _PREFERENCE[verdict.verdict],
            0 if verdict.verdict == "reject" else verdict.probability,
        )

    def _repeated(self, word: Word) -> Verdict | None:
        own = self.language.repeat_keys(*word.lemmas)
        for earlier, keys in _read_used(tuple(self._question.used), self.language.code):
            if not own.isdisjoint(keys) or earlier == word.text:
                return self._refused(word, "repeated", earlier=earlier)
        return None

    def _ruled(self, word: Word) -> Verdict | None:
        card, code = self._question.card, self.language.code
        for lemma in word.lemmas if self._rulings else ():
            if self._rulings and (accepted := self._rulings.find(card, code, lemma)) is not None:
                return self._by_human(word, accepted, "ruled")
        for accepted, listed in ((False, card.refuse), (True, card.accept)):
            if any(self.language.lemma(text) in word.lemmas for text in listed.get(code, ())):
                return self._by_human(word, accepted, "listed")
        return None

    def _weighed(self, word: Word) -> Verdict:
        if word.general and not self._scorer.names_a_sure_thing(
            self._question.card, word, self.language.code
        ):
            return self._refused(word, "too_general", head=word.parts[0])
        question, code = self._question, self.language.code
        assessment = self._scorer.assess(question.card, word, code)
        is_accepted = outcome_of(assessment.probability, question.strictness) == "accept"
        if question.point and not is_accepted:
            closer = self._scorer.assess(question.card, word, code, (question.point[0], question.point[1]))
            assessment = max(assessment, closer, key=lambda each: each.probability)
        outcome = outcome_of(assessment.probability, question.strictness)
        is_stock = outcome != "reject" and not self._marks_out(word)
        if is_stock and not question.stock_words:
            return replace(self._refused(word, "stock_spent"), stock=True)
        if question.point and outcome != "accept" and assessment.decided_by not in RULED_OUT:
            reason = message(self._ui, "verdict.point_no", word=self._quoted(word))
        else:
            reason = explain(assessment, outcome, self._quoted(word), code, self._ui)
        if not self._scorer.is_calibrated:
            reason += " " + message(self._ui, "verdict.uncalibrated")
        verdict = self._verdict(word, outcome, assessment.probability, _CODES[outcome], reason, "model")
        return replace(verdict, stock=is_stock)

    def _quoted(self, word: Word) -> str:
        """A name keeps the capitals that it was typed with, also where its diacritics were restored."""
        typed = {fold(part.lower()): part for part in self._question.word.split()}
        parts = []
        for part in word.text.split():
            pattern = typed.get(fold(part), part)
            if len(pattern) == len(part) and not pattern.islower():
                part = "".join(b.upper() if a.isupper() else b for a, b in zip(pattern, part, strict=True))
            elif word.only_a_name:
                part = part.capitalize()
            parts.append(part)
        return " ".join(parts)

    def _marks_out(self, word: Word) -> bool:
        return self._scorer.marks_out(self._question.card, word, self.language.code, self.likely_words)

    def _by_human(self, word: Word, accepted: bool, how: str) -> Verdict:
        outcome: Outcome = "accept" if accepted else "reject"
        reason = message(self._ui, f"verdict.{how}_{outcome}", word=self._quoted(word))
        return self._verdict(word, outcome, float(accepted), _CODES[outcome], reason, "human")

    def _refused(self, word: Word, code: VerdictCode, **values: object) -> Verdict:
        key = f"unknown_word_{self.language.code}" if code == "unknown_word" else code
        reason = message(self._ui, f"verdict.{key}", word=self._quoted(word), **values)
        return self._verdict(word, "reject", 0.0, code, reason, "rule")

    def _verdict(
        self, word: Word, outcome: Outcome, probability: float, code: VerdictCode, reason: str, source: Source
    ) -> Verdict:
        return Verdict(
            word=word.text,
            typed=self._question.word,
            lemma=word.lemma,
            card=self._question.card.id,
            language=self.language.code,
            verdict=outcome,
            probability=probability,
            code=code,
            reason=reason,
            source=source,
            strictness=self._question.strictness,
            judge=self._scorer.version,
        )
