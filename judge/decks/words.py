"""What people say of a picture. The library keeps one such record with it, and each deck one of its own."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, ClassVar

from cards import Card
from cards.deck import MAX_SHOWN, WORD_KINDS
from cards.wordlist import words_in
from judge import documents
from judge.errors import BadInputError
from judge.messages import Message

KINDS = ("title", *WORD_KINDS, "targets")

# A new title, or new lists of any kinds, in one language.
NewWords = Mapping[str, str | Sequence[str]]


@dataclass(frozen=True)
class Words:
    """`said` is by kind and then by language. A `described` picture is not sent to a vision model again."""

    FORMAT: ClassVar = documents.Format()

    said: Mapping[str, Mapping[str, str | tuple[str, ...]]] = field(default_factory=dict)
    described: bool = False

    @classmethod
    def of(cls, card: Card, *, described: bool = False) -> Words:
        return cls({kind: dict(getattr(card, kind)) for kind in KINDS if getattr(card, kind)}, described)

    def to_json(self) -> str:
        return json.dumps(documents.write(self))

    def over(self, other: Words) -> Words:
        """These words, and the other's where these have none of a kind in a language."""
        said = {kind: {**other.said.get(kind, {}), **self.said.get(kind, {})} for kind in KINDS}
        return Words({kind: each for kind, each in said.items() if each}, self.described or other.described)

    def joined(self, other: Words) -> Words:
        """The words of both. A title is the first one's."""
        both = self.over(other)
        said = {kind: dict(each) for kind, each in both.said.items()}
        for kind in other.said.keys() - {"title"}:
            for language, more in other.said[kind].items():
                said[kind][language] = tuple(dict.fromkeys((*said[kind][language], *more)))
        return replace(both, said=said)

    def without(self, language: str, kinds: Iterable[str]) -> Words:
        said = {kind: dict(each) for kind, each in self.said.items()}
        for kind in kinds:
            said.get(kind, {}).pop(language, None)
        return replace(self, said=said)

    def changed(self, language: str, new: NewWords) -> Words:
        tidy = {kind: words if isinstance(words, str) else words_in(words) for kind, words in new.items()}
        given = Words({kind: {language: words} for kind, words in tidy.items() if words})
        return given.over(self.without(language, new))

    def on(self, card: Card) -> Card:
        """The card with these words in place of its own."""
        said: dict[str, Any] = {kind: self.said.get(kind, {}) for kind in KINDS}
        return replace(card, **said)


@lru_cache(maxsize=16)  # Most pictures have none.
def read_words(text: str) -> Words:
    return documents.read(json.loads(text), Words)


def within_limit(card: Card) -> Card:
    """The card itself. Raises `BadInputError` if it has too many details and themes."""
    for language in {**card.details, **card.themes}:
        if (room := card.room(language)) < 0:
            fault = Message(
                "deck.too_many_shown", most=MAX_SHOWN, count=-room, card=card.id, language=language
            )
            raise BadInputError(fault, code="too_many_items")
    return card
