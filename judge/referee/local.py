"""The referee in this process."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from cards import Card
from embeddings.encoder import Vectors
from judge.errors import BadInputError, WordJudgeError, own_errors
from judge.language import get_language
from judge.messages import Message
from judge.protocol import Question, RulingBook, Strictness, Suggestion, Verdict
from judge.referee.hearing import Hearing, check_strictness
from judge.referee.readiness import Readiness
from judge.referee.suggestions import suggest
from judge.scoring.forms import plain_word
from judge.scoring.kinship import meanings
from judge.scoring.scorer import Scorer
from judge.scoring.sight import Sight
from judge.scoring.upright import turns_to_stand

if TYPE_CHECKING:
    from PIL.Image import Image


class LocalJudge:
    """A `Judge` that runs here. It loads a model only for a new picture or a rare word.

    `model` is a Hugging Face name or a folder. `notify` is told of downloads and other waits.
    """

    def __init__(
        self,
        model: str | None = None,
        *,
        rulings: RulingBook | None = None,
        notify: Callable[[Message], None] | None = None,
    ) -> None:
        notify = notify or (lambda _: None)
        with own_errors():
            self._scorer = Scorer(model, notify)
        self._readiness = Readiness(self._scorer.vectors, notify)
        self._rulings = rulings

    @property
    def version(self) -> str:
        """Changes whenever the model, the coefficients or the judge's knowledge does."""
        return self._scorer.version

    def with_rulings(self, rulings: RulingBook | None) -> LocalJudge:
        """The same judge, sharing its model, for other people."""
        view = copy.copy(self)
        view._rulings = rulings
        return view

    def check(self) -> None:
        """Download and prepare the models if need be. Raises `JudgeUnavailableError` if that fails."""
        with own_errors():
            self._readiness.set_up()

    def get_ready(self, language: str) -> None:
        """Start loading in the background what a rare word needs, and return at once."""
        self._readiness.begin(get_language(language).code)

    def prepare(self, cards: Sequence[Card], progress: Callable[[int, int], None] | None = None) -> None:
        """Look at the pictures now, so that no verdict has to wait for it."""
        with own_errors():
            self._scorer.prepare(cards, progress)

    def forget_pictures(self) -> None:
        """Drop from memory all that was made from pictures, as one has been erased."""
        self._scorer.forget_pictures()

    def turns_to_stand(self, pictures: Sequence[Image]) -> list[int]:
        """For each card of one table, the quarter turns clockwise that stand it upright."""
        with own_errors():
            return turns_to_stand(pictures, self._scorer.vectors)

    def judge(self, question: Question) -> Verdict:
        with own_errors():
            return Hearing(question, self._scorer, self._rulings).verdict()

    def judge_batch(self, questions: Sequence[Question]) -> list[Verdict | WordJudgeError]:
        hearings: list[Hearing | WordJudgeError] = []
        for question in questions:
            try:
                hearings.append(Hearing(question, self._scorer, self._rulings))
            except BadInputError as error:
                hearings.append(error)
        with own_errors():
            self._scorer.learn_words(
                (word, hearing.language.code)
                for hearing in hearings
                if isinstance(hearing, Hearing)
                for word in hearing.likely_words
                if not word.general
            )
        return [_answer(hearing) for hearing in hearings]

    def suggest(
        self,
        card: Card,
        language: str,
        *,
        letter: str | None = None,
        limit: int = 10,
        strictness: Strictness = "normal",
    ) -> list[Suggestion]:
        check_strictness(strictness)
        code = get_language(language).code

        def ask(word: str) -> Verdict:
            # A suggestion must count under any rules. Read as if it lacked diacritics, it has more senses.
            question = Question(card, word, code, letter, strictness=strictness, stock_words=False)
            exact = self.judge(replace(question, exact_spelling=True))
            is_ambiguous = " " not in word and len(get_language(code).read(word, letter).words) > 1
            if exact.verdict == "accept" and is_ambiguous:
                forgiving = self.judge(question)
                return exact if forgiving.verdict == "accept" else forgiving
            return exact

        with own_errors():
            return suggest(self._scorer.sight(card), card, get_language(code), letter, limit, ask)

    def remember(self, card: Card, word: str, language: str, *, accept: bool) -> None:
        """Without a book of rulings, nothing is kept."""
        tongue = get_language(language)
        lemma = plain_word(tongue.read(word), tongue).lemma
        if self._rulings is not None:
            self._rulings.record(card, tongue.code, lemma, accept=accept)

    def forget(self, card: Card, word: str, language: str) -> None:
        tongue = get_language(language)
        if self._rulings is not None:
            self._rulings.forget(card, tongue.code, plain_word(tongue.read(word), tongue).lemma)

    def _sight(self, card: Card) -> Sight:
        with own_errors():
            return self._scorer.sight(card)

    def meanings(self, words: Sequence[str], language: str) -> Vectors:
        """A unit vector for each word; words that are close in meaning have close vectors."""
        with own_errors():
            return meanings(self._scorer.vectors, words, language)


def _answer(hearing: Hearing | WordJudgeError) -> Verdict | WordJudgeError:
    if isinstance(hearing, WordJudgeError):
        return hearing
    try:
        with own_errors():
            return hearing.verdict()
    except BadInputError as error:
        return error
