"""Talking to a service: `HttpJudge` stands in for the local judge, and `Client` calls its routes."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from cards import Card
from cards.deck import WORD_KINDS
from judge.errors import BadInputError, NotFoundError, WordJudgeError, own_errors
from judge.protocol import Question, Strictness, Suggestion, Verdict
from judge.rulings.book import Ruling
from judge.service.client.api import CardOptions, Client
from judge.service.http import limits

__all__ = ["Client", "HttpJudge"]

T = TypeVar("T")


class HttpJudge:
    """A `Judge` behind HTTP. A card of one's own is uploaded when the service says that it lacks it."""

    def __init__(self, url: str, api_key: str | None = None, *, ui_language: str | None = None) -> None:
        self._client = Client(url, api_key, ui_language=ui_language)

    def judge(self, question: Question) -> Verdict:
        return self._ask(question.card, lambda: self._client.judge(**_item(question)))

    def judge_batch(self, questions: Sequence[Question]) -> list[Verdict | WordJudgeError]:
        return [answer for part in _within_limits(questions) for answer in self._judge_part(part)]

    def suggest(
        self,
        card: Card,
        language: str,
        *,
        letter: str | None = None,
        limit: int = 10,
        strictness: Strictness = "normal",
    ) -> list[Suggestion]:
        ask = partial(
            self._client.suggest, card.id, language, letter=letter, limit=limit, strictness=strictness
        )
        return self._ask(card, lambda: ask(**_card_options(card)))

    def remember(self, card: Card, word: str, language: str, *, accept: bool) -> None:
        options = _card_options(card)
        self._ask(card, lambda: self._client.add_ruling(card.id, word, language, accept=accept, **options))

    def forget(self, card: Card, word: str, language: str) -> None:
        # A ruling is removed by its lemma, which the service tells when it is asked about the word.
        lemma = self.judge(Question(card, word, language)).lemma
        try:
            self._client.remove_ruling(Ruling(card.look, language, lemma, False, card.deck, card.id))
        except NotFoundError as error:
            if error.code != "unknown_ruling":
                raise

    def close(self) -> None:
        self._client.close()

    def _ask(self, card: Card, request: Callable[[], T]) -> T:
        try:
            return request()
        except NotFoundError as error:
            if not _lacks_picture(error):
                raise
        self._client.upload_picture(_picture_file(card))
        return request()

    def _judge_part(self, questions: Sequence[Question]) -> list[Verdict | WordJudgeError]:
        try:
            answers = self._client.judge_batch([_item(question) for question in questions])
        except BadInputError as error:
            if len(questions) > 1 or error.code != "body_too_large":
                raise
            return [error]
        lacking = [index for index, answer in enumerate(answers) if _lacks_picture(answer)]
        failures: dict[str, WordJudgeError] = {}
        for fingerprint, card in {questions[i].card.fingerprint: questions[i].card for i in lacking}.items():
            try:
                self._client.upload_picture(_picture_file(card))
            except BadInputError as error:
                failures[fingerprint] = error
        if lacking:
            again = self._client.judge_batch([_item(questions[index]) for index in lacking])
            for index, answer in zip(lacking, again, strict=True):
                answers[index] = failures.get(questions[index].card.fingerprint, answer)
        return answers


def _lacks_picture(answer: object) -> bool:
    return isinstance(answer, NotFoundError) and answer.code == "unknown_picture"


def _is_built_in(card: Card) -> bool:
    # Not by the deck's name: a folder may be called "default" too.
    return bool(card.things)


def _card_options(card: Card) -> CardOptions:
    if _is_built_in(card):
        return {}
    words = {kind: dict(getattr(card, kind)) for kind in WORD_KINDS}
    return {"deck": card.deck, "picture": {"id": card.look, **words}}


def _item(question: Question) -> dict[str, Any]:
    """A request has a question's fields, with the card named as the service knows it."""
    card = question.card
    return {**vars(question), "used": list(question.used), "card": card.id, **_card_options(card)}


def _within_limits(questions: Sequence[Question]) -> Iterator[list[Question]]:
    part: list[Question] = []
    pictures: set[str] = set()
    size = len('{"items": []}')
    for question in questions:
        own_size = len(json.dumps(_item(question))) + len(", ")
        own_picture = set() if _is_built_in(question.card) else {question.card.fingerprint}
        if part and (
            len(part) == limits.BATCH_ITEMS
            or sum(each.point is not None for each in (*part, question)) > limits.BATCH_POINTS
            or size + own_size > limits.BODY_BYTES
            or len(pictures | own_picture) > limits.PICTURES_AT_ONCE
        ):
            yield part
            part, pictures, size = [], set(), len('{"items": []}')
        part.append(question)
        pictures |= own_picture
        size += own_size
    if part:
        yield part


def _picture_file(card: Card) -> bytes:
    with own_errors():
        return card.file_content()
