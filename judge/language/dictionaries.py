"""The slow path: simplemma, Hunspell, wordfreq and our own lists, joined into one answer."""

import re
from collections import defaultdict

from judge.language.data import LanguageData
from judge.language.frequency import listed_spellings, zipf
from judge.language.hunspell import Analysis, Hunspell
from judge.language.index import Form
from judge.language.lemma_list import LemmaList
from judge.language.text import fold


class Dictionaries:
    """Takes seconds to build, and is then only read."""

    def __init__(self, data: LanguageData) -> None:
        self._data = data
        rules = data.settings["spelling"]
        self._lemma_list = LemmaList(data.code, rules["accented"])
        self._hunspells = [Hunspell(name) for name in rules["hunspell"]]
        self._word_shape = re.compile(rules["word_shape"])
        self._inflections = {"", *rules["inflection_flags"]}
        self._confirm_up_to: int = rules["confirm_up_to"]
        self._own_words: dict[str, set[str]] = defaultdict(set)
        for word in data.general | data.extra_words | data.lemmas.keys():
            self._own_words[fold(word)].add(word)

    def forms(self, key: str) -> tuple[Form, ...]:
        """Every spelling of an unaccented key, commonest first."""
        listed = self._lemma_list.entries(key)
        analyses = [found for hunspell in self._hunspells for found in hunspell.analyses(key)]
        own = self._own_words.get(key, set())
        confirmed = {found.form for found in analyses}
        if len(key) <= self._confirm_up_to:
            listed = [(form, lemma) for form, lemma in listed if form in confirmed]

        spellings = {form for form in confirmed.union(dict(listed)) if self._is_word(form)} | own
        ordinary = {form for form in spellings if form.islower()}
        # An obscure surname must not compete with an ordinary word.
        names = {form for form in spellings - ordinary if not ordinary or self._zipf(form.lower())}
        words = {form.lower(): form for form in [*sorted(names), *ordinary]}

        forms = [
            Form(text, self._zipf(text), self._lemmas(form, dict(listed).get(form), analyses))
            for text, form in words.items()
        ]
        forms += [
            Form(text, self._zipf(text), ())
            for text in listed_spellings(self._data.code, key)
            if text not in words
        ]
        return tuple(sorted(forms, key=lambda form: (-form.zipf, form.text)))

    def _is_word(self, form: str) -> bool:
        """Dictionaries also hold letters, abbreviations, symbols and quoted foreign words."""
        text = form.lower()
        return (
            len(form) > 2
            and form[1:] == text[1:]
            and text not in self._data.not_words
            and self._word_shape.fullmatch(text) is not None
        )

    def _lemmas(self, form: str, listed: str | None, analyses: list[Analysis]) -> tuple[str, ...]:
        """simplemma's one lemma, then the other readings that Hunspell allows."""
        text = form.lower()
        if text in self._data.lemmas:
            return self._data.lemmas[text]
        ours = [found for found in analyses if found.form == form]
        # An entry with no flags may be just an irregular form, and one with flags is a headword.
        is_headword = any(
            found.suffix_flag not in self._inflections or (not found.suffix_flag and found.stem_flags)
            for found in ours
        )
        inflected = {f.stem.lower() for f in ours if f.suffix_flag and f.suffix_flag in self._inflections}
        stems = sorted(filter(self._is_word, inflected), key=lambda stem: (-self._zipf(stem), stem))

        if listed and listed.replace("-", "").isalpha():
            first = listed.lower()
        else:
            first = stems[0] if stems and not is_headword else text
        others = [text] * is_headword + [stem for stem in stems if self._zipf(stem) or not self._zipf(first)]
        return tuple(dict.fromkeys([first, *others]))

    def _zipf(self, text: str) -> float:
        return zipf(self._data.code, text)
