"""One answer in a naming quiz: is this the picture's target word, and if not, how near is it?"""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

from rapidfuzz.distance import OSA

from cards import Card
from judge.language import LANGUAGES, Language
from judge.language.text import could_mean, fold, tidy
from judge.quiz.findings import Asked
from judge.scoring.concepts import NAMING, knowledge

# A pupil who writes a word rarer than this has more likely misspelt the target than meant it.
_KNOWN_TO_PUPILS_ZIPF = 3.3
# With a hint on the sheet, a letter or two show no knowledge.
_SHORTEST_TRY = 3


class Name:
    """One answer, set beside its card's targets."""

    def __init__(self, asked: Asked, language: Language, every_target: Iterable[str]) -> None:
        self._card: Card = asked.card
        self._language = language
        self._targets = [_bare(language, target) for target in asked.card.targets[language.code]]
        self._rivals = {_bare(language, target) for target in every_target} - set(self._targets)
        self._text = _bare(language, asked.text)
        self._concepts = [each for t in self._targets for each in knowledge().named(t, language.code)]
        self._is_a_word = bool(language.read(self._text, exact=True).words)
        self._lemma = language.lemma(self._text)

    def code(self, exact_spelling: bool) -> tuple[str, str]:
        """The answer's code, and the target that it is nearest to. The first test that fits decides."""
        text = self._text
        nearest = min(self._targets, key=lambda target: self._slips(text, target))
        for target in self._targets:
            if self._is_right(target, exact_spelling):
                return "right", target
        synonyms = self._synonyms()
        translations = self._translations()
        if text in self._rivals and text not in synonyms:
            return "wrong", nearest
        if text in synonyms or (self._is_a_word and self._lemma in synonyms):
            return "synonym", nearest
        # `banan` is one slip from `banana`, but `zirafa` is `žirafa` rather than `giraffe`.
        unaccented = self._slips(text, nearest) > 1 and any(could_mean(text, each) for each in translations)
        if text in translations or unaccented:
            return "other_language", nearest
        if self._is_misspelt(nearest):
            return "misspelt", nearest
        if self._holds(nearest) or any(self._is_misspelt(synonym) for synonym in synonyms):
            return "synonym", nearest
        if any(self._lemma in concept.words(self._language.code) for concept in self._concepts):
            return "related", nearest
        if self._language.read(text).words or not self._is_foreign():
            return "wrong", nearest
        return "other_language", nearest

    def _is_right(self, target: str, exact_spelling: bool) -> bool:
        """Any form of the target is right: `dogs`, `psa`."""
        if self._text == target or (not exact_spelling and could_mean(self._text, target)):
            return True
        if self._is_a_word and _joined(self._text) == _joined(target):
            return True
        if self._is_a_word and self._is_variant(target):
            return True
        readings = self._language.read(self._text, exact=exact_spelling or self._is_a_word).words
        return self._text not in self._rivals and any(target in word.lemmas for word in readings)

    def _is_variant(self, target: str) -> bool:
        """`harbor` for `harbour`."""
        keys = self._language.repeat_keys
        return (
            " " not in self._text + target
            and bool(keys(self._text) & keys(target))
            and self._text not in self._rivals
        )

    def _is_misspelt(self, target: str) -> bool:
        """A real, everyday word is a misspelling only if it sounds like the target: `see` for `sea`."""
        text = self._text
        if self._by_ear(text) == self._by_ear(target) or fold(_joined(text)) == fold(_joined(target)):
            return len(text) > 1
        if len(text) < _SHORTEST_TRY or (
            self._is_a_word and self._language.zipf(text) >= _KNOWN_TO_PUPILS_ZIPF
        ):
            return False
        near = any(OSA.distance(*pair) <= _slips_allowed(pair[1]) for pair in self._spellings(text, target))
        return near and not any(self._slips(text, each) < self._slips(text, target) for each in self._rivals)

    def _slips(self, text: str, target: str) -> int:
        """Letters added, dropped, changed or swapped, as written or by ear, whichever are fewer."""
        return min(OSA.distance(*pair) for pair in self._spellings(text, target))

    def _spellings(self, text: str, target: str) -> list[tuple[str, str]]:
        return [(fold(spelt(text)), fold(spelt(target))) for spelt in (_joined, self._by_ear)]

    def _by_ear(self, text: str) -> str:
        sounds = _joined(text)
        for pattern, sound in _habits(self._language.code)["by_ear"]:
            sounds = re.sub(pattern, sound, sounds)
        return sounds

    def _holds(self, target: str) -> bool:
        """`red apple` for `apple`, or `bear` for `polar bear`."""
        return f" {target} " in f" {self._text} " or target.endswith(f" {self._text}")

    def _synonyms(self) -> set[str]:
        code = self._language.code
        names = {
            word
            for concept in self._concepts
            for word, relation in concept.words(code).items()
            if relation in NAMING
        }
        for other in self._other_languages():
            for translation in self._card.targets.get(other, ()):
                names.update(knowledge().translations(translation, other, code)[:2])
        return names

    def _translations(self) -> set[str]:
        found: set[str] = set()
        for other in self._other_languages():
            found.update(map(tidy, self._card.targets.get(other, ())))
            for target in self._targets:
                found.update(knowledge().translations(target, self._language.code, other))
        return found

    def _is_foreign(self) -> bool:
        return any(knowledge().knows(self._text, other) for other in self._other_languages())

    def _other_languages(self) -> list[str]:
        return [code for code in LANGUAGES if code != self._language.code]


def _slips_allowed(target: str) -> int:
    """One up to five letters, two up to nine, and so on."""
    return max(1, (len(target) + 2) // 4)


def _joined(text: str) -> str:
    return re.sub("[ -]", "", text)


def _bare(language: Language, text: str) -> str:
    """Without an article."""
    first, _, rest = tidy(text).partition(" ")
    return rest if rest and first in _habits(language.code)["articles"] else tidy(text)


@cache
def _habits(language: str) -> dict[str, Any]:
    return tomllib.loads((files("judge.language") / language / "naming.toml").read_text("utf-8"))
