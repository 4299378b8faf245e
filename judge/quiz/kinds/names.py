"""One answer in a naming quiz: is this the picture's target word, and if not, how near is it?"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from cards import Card
from judge.language import LANGUAGES, Language, is_rude
from judge.language.inflection import forms_of
from judge.language.sounds import sounds_of
from judge.language.text import could_mean, letters, tidy
from judge.quiz.bank import lookup
from judge.quiz.findings import Asked
from judge.quiz.targets import part_of, without_article
from judge.scoring.concepts import NAMING, knowledge

# A pupil who writes a word rarer than this has more likely misspelt the target than meant it.
_KNOWN_TO_PUPILS_ZIPF = 3.3
_IN_USE_ZIPF = 2.5
_EVERYDAY_ZIPF = 3.7
# With a hint on the sheet, a letter or two show no knowledge.
_SHORTEST_TRY = 3
# How far from the target an answer may sound, for each of the target's sounds; see `Sounds.distance`.
_BY_EAR = 0.38
_HARDLY_HEARD = 0.5
# How much nearer to another word an answer must be, to be taken for a try at that one.
_MARGIN = 0.75
_NEIGHBOURS = 30


class Name:
    """One answer, set beside its card's targets. `part` is their part of speech, if the teacher gave it."""

    def __init__(self, asked: Asked, language: Language, every_target: Iterable[str], part: str = "") -> None:
        self._card: Card = asked.card
        self._language = language
        self._sounds = sounds_of(language.code)
        self._targets = [
            without_article(target, language.code) for target in asked.card.targets[language.code]
        ]
        self._part = part or part_of(asked.card.targets, language.code)
        self._rivals = {without_article(target, language.code) for target in every_target} - set(
            self._targets
        )
        self._text = without_article(asked.text, language.code)
        self._concepts = [each for t in self._targets for each in knowledge().named(t, language.code)]
        self._is_a_word = bool(language.read(self._text, exact=True).words)
        self._lemma = language.lemma(self._text)

    def code(self, exact_spelling: bool) -> tuple[str, str]:
        """The answer's code, and the target that it is nearest to. The first test that fits decides."""
        text = self._text
        nearest = min(self._targets, key=self._apart)
        for target in self._targets:
            if self._is_right(target, exact_spelling):
                return "right", target
        synonyms = self._synonyms()
        translations = self._translations()
        if text in self._rivals and text not in synonyms:
            return "wrong", nearest
        spellings = {text, *(word.text for word in self._language.read(text, exact=self._is_a_word).words)}
        for target in self._targets:
            false = forms_of(target, self._language, self._part).false
            if not false.isdisjoint(spellings) and text not in translations:
                return "misspelt", target
        if text in synonyms or (self._lemma in synonyms and self._is_right(self._lemma, exact_spelling)):
            return "synonym", nearest
        if is_rude(text, self._language.code):
            return "wrong", nearest
        # `banan` is one slip from `banana`, but `zirafa` is `žirafa` rather than `giraffe`.
        near = OSA.distance(letters(text), letters(nearest)) <= 1 or self._sounds.same(text, nearest)
        if text in translations or (not near and any(could_mean(text, each) for each in translations)):
            return "other_language", nearest
        if meant := next((target for target in (nearest, *self._targets) if self._is_misspelt(target)), None):
            return "misspelt", meant
        if self._holds(nearest) or any(self._is_misspelt(synonym) for synonym in synonyms):
            return "synonym", nearest
        if self._lemma in (*self._targets, *synonyms):
            return "wrong", nearest  # The word as another part of speech: `training` for a train.
        if any(self._lemma in concept.words(self._language.code) for concept in self._concepts):
            return "related", nearest
        if self._language.read(text).words or not self._is_foreign():
            return "wrong", nearest
        return "other_language", nearest

    def _is_right(self, target: str, exact_spelling: bool) -> bool:
        """Any form of the target, as its part of speech, is right: `dogs`, `psa`."""
        text = self._text
        if text == target or (not exact_spelling and could_mean(text, target)):
            return True
        if self._is_a_word and _joined(text) == _joined(target):
            return True
        if text in self._rivals:
            return False
        forms = forms_of(target, self._language, self._part)
        if text in forms.right or (
            self._is_a_word and any(self._is_spelling_of(text, form) for form in forms.right)
        ):
            return True
        readings = self._language.read(text, exact=exact_spelling or self._is_a_word).words
        true = (word for word in readings if word.text not in forms.false)
        return any(not forms.lemmas.isdisjoint(word.lemmas) for word in true)

    def _is_misspelt(self, target: str) -> bool:
        """An everyday word is a misspelling only if it sounds just like the target: `see` for `sea`."""
        text = self._text
        if self._sounds.same(text, target):
            return len(text) > 1
        if len(text) < _SHORTEST_TRY or self._is_another_word(target):
            return False
        forms = forms_of(target, self._language, self._part).right
        near = [form for form in forms if self._is_near(form, form == target)]
        if not near:
            return False
        bar = min(map(self._apart, near))
        others = (word for word in _neighbours(text, self._language) if word not in forms and word != text)
        if any(self._apart(rival) < bar for rival in self._rivals):
            return False
        # `kat` is a try at cat, and no knowledge of coat. One small slip is the target's, though.
        if (
            OSA.distance(letters(text), letters(target)) <= 1
            or self._sounds.distance(text, target) < _HARDLY_HEARD
        ):
            return True
        return not any(
            self._apart(word) <= bar - _MARGIN for word in others if not self._is_spelling_of(word, target)
        )

    def _is_spelling_of(self, word: str, target: str) -> bool:
        """`harbor` of `harbour`."""
        return self._language.one_spelling(word) == self._language.one_spelling(target)

    def _is_another_word(self, target: str) -> bool:
        """One that a pupil may know, a thing's name, or a rarer one that does not sound like the target."""
        language = self._language
        if letters(self._text) == letters(target) and not self._is_a_word:
            return False
        for word in language.read(self._text, exact=self._is_a_word).words:
            zipf = max(language.zipf(word.text), language.zipf(word.lemma))
            known = zipf >= _KNOWN_TO_PUPILS_ZIPF or knowledge().named(word.lemma, language.code)
            if known and not word.only_a_name:
                return True
            is_in_use = zipf >= _IN_USE_ZIPF or knowledge().knows(word.lemma, language.code)
            if is_in_use and self._sounds.distance(word.text, target) > _HARDLY_HEARD:
                return True
        return False

    def _is_near(self, form: str, is_target: bool) -> bool:
        """By ear, or by a slip of the pen. Beside another form than the one asked, only a small slip."""
        by_ear = self._sounds.distance(self._text, form)
        slips = OSA.distance(letters(self._text), letters(form))
        if not is_target:
            return by_ear <= _HARDLY_HEARD or (slips <= 1 and len(form) > 5)
        jumbled = sorted(self._text) == sorted(form) and self._text[0] == form[0] and slips <= 2
        return jumbled or by_ear <= _BY_EAR * len(self._sounds.key(form)) or slips <= _slips_allowed(form)

    def _apart(self, word: str) -> float:
        """By ear, and at half the weight as written."""
        return self._sounds.distance(self._text, word) + OSA.distance(letters(self._text), letters(word)) / 2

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
            for translation in self._card.targets.get(other, ())[:1]:
                names.update(name for sense in lookup(translation, other) for name in sense.answers[code])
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


@lru_cache(maxsize=4096)
def _neighbours(text: str, language: Language) -> list[str]:
    """The everyday words that are spelt or sound most like the text."""
    spelt, heard = _everyday(language)
    searches = ((letters(text), spelt), (sounds_of(language.code).key(text), heard))
    found = (
        process.extract(key, keys, scorer=OSA.distance, score_cutoff=2, limit=_NEIGHBOURS)
        for key, keys in searches
    )
    return list(dict.fromkeys(word for matches in found for _, _, word in matches))


@cache
def _everyday(language: Language) -> tuple[dict[str, str], dict[str, str]]:
    """The letters and the sounds of the common words that the judge knows."""
    words = [word for word in knowledge().vocabulary(language.code) if word.isalpha()]
    words = [word for word in words if language.is_common(word) and language.zipf(word) >= _EVERYDAY_ZIPF]
    return {word: letters(word) for word in words}, {
        word: sounds_of(language.code).key(word) for word in words
    }


def _slips_allowed(target: str) -> int:
    """One up to five letters, two up to nine, and so on."""
    return max(1, (len(target) + 2) // 4)


def _joined(text: str) -> str:
    return re.sub("[ -]", "", text)
