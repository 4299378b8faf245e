"""The slow path: simplemma, Hunspell, wordfreq and our own lists, joined into one answer."""

import re
from collections import defaultdict
from typing import NamedTuple

from judge.language.data import LanguageData
from judge.language.frequency import listed_spellings, zipf
from judge.language.hunspell import Analysis, Hunspell
from judge.language.index import Form
from judge.language.lemma_list import LemmaList
from judge.language.text import fold

_COMMON_ABROAD = 3.7


class Rules(NamedTuple):
    """The `[spelling]` table of a language.toml."""

    hunspell: list[str]
    """Dictionaries, each as `package/folder/file`."""
    accented: str
    word_shape: str
    """A pattern that every word matches, and most abbreviations do not."""
    shortest_name: int
    confirm_up_to: int
    """A form of simplemma's this short counts only if Hunspell knows it too."""
    neighbours: list[str]
    """Languages whose words have strayed into the Hunspell dictionary."""
    inflection_flags: str
    """The suffix flags that make a form of the same word, not a new word."""
    ambiguous_forms: bool
    """Whether a form often belongs to several words. If not, Hunspell's further stems are accidents."""
    stem_first_flags: str
    """A form made by one of these belongs to its stem before it is anything else."""
    stem_margin: float
    """How much commoner, in Zipf, Hunspell's stem must be to come before simplemma's lemma."""
    name_first: str
    """A pattern for the names that come before an ordinary reading of the same letters."""
    extra_flags: list[list[str]]
    """How an extra word inflects: by the flags of the first pattern that it matches."""


class Dictionaries:
    """Takes seconds to build, and is then only read."""

    def __init__(self, data: LanguageData) -> None:
        self._data = data
        self._rules = rules = Rules(**data.settings["spelling"])
        self._word_shape = re.compile(rules.word_shape)
        self._lemma_list = LemmaList(data.code, rules.accented)
        self._hunspells = [Hunspell(name) for name in rules.hunspell]
        for word in sorted(data.extra_words):
            flags = next((flags for ending, flags in rules.extra_flags if re.search(ending, word)), "")
            self._hunspells[0].add(f"{word}/{flags}")
        self._own_words: dict[str, set[str]] = defaultdict(set)
        for word in data.general | data.extra_words | data.lemmas.keys():
            self._own_words[fold(word)].add(word)

    def forms(self, key: str) -> tuple[Form, ...]:
        """Every spelling of an unaccented key, commonest first."""
        analyses: dict[str, list[Analysis]] = defaultdict(list)
        for hunspell in self._hunspells:
            # The first dictionary that has a form analyses it.
            for found in [found for found in hunspell.analyses(key) if found.form not in analyses]:
                analyses[found.form].append(found)
        listed = {
            form: lemma.lower()
            for form, lemma in self._lemma_list.entries(key)
            if form in analyses or len(key) > self._rules.confirm_up_to
        }
        borrowed = {form for form in analyses if form not in listed and self._is_foreign(analyses[form])}
        spellings = set(filter(self._is_word, {*listed, *analyses} - borrowed))
        spellings |= self._own_words.get(key, set())

        ordinary = sorted(filter(str.islower, spellings))
        lemmas = {form: self._lemmas(form, listed.get(form), analyses[form]) for form in ordinary}
        for name in sorted(spellings.difference(ordinary)):
            text = name.lower()
            if text in lemmas:
                if listed.get(name) == text and re.search(self._rules.name_first, text):
                    lemmas[text] = tuple(dict.fromkeys([text, *lemmas[text]]))
            # An obscure surname must not compete with an ordinary word.
            elif not ordinary or self._zipf(text):
                lemmas[text] = self._lemmas(text, listed.get(name), [] if name in listed else analyses[name])

        texts = {*lemmas, *listed_spellings(self._data.code, key)}
        forms = (Form(text, self._zipf(text), lemmas.get(text, ())) for text in texts)
        return tuple(sorted(forms, key=lambda form: (-form.zipf, form.text)))

    def _is_word(self, form: str) -> bool:
        """Dictionaries also hold letters, abbreviations, symbols and quoted foreign words."""
        text = form.lower()
        return (
            len(form) >= (3 if form == text else self._rules.shortest_name)
            and form[1:] == text[1:]
            and text not in self._data.not_words
            and self._word_shape.fullmatch(text) is not None
        )

    def _is_foreign(self, analyses: list[Analysis]) -> bool:
        """Hunspell lists pieces of foreign names and titles, as bare entries that do not inflect."""
        if any(found.stem_flags for found in analyses):
            return False
        text = analyses[0].form.lower()
        # A word that is rare there too, such as `koala`, belongs to every language.
        bar = max(self._zipf(text) + 0.3, _COMMON_ABROAD)
        return any(zipf(code, text, "small") > bar for code in self._rules.neighbours)

    def _lemmas(self, text: str, listed: str | None, analyses: list[Analysis]) -> tuple[str, ...]:
        """The likeliest lemma, and then the other readings that Hunspell allows."""
        if text in self._data.lemmas:
            return self._data.lemmas[text]
        stems = self._stems(text, analyses)
        is_headword = any(map(self._is_headword, analyses))
        if listed and self._word_shape.fullmatch(listed):
            first = self._likeliest(text, listed, stems)
        else:
            first = text if is_headword else next(iter(stems), text)
        first = self._data.lemmas.get(first, (first,))[0]
        others = [stem for stem in stems if self._zipf(stem) or not self._zipf(first)]
        if first != text and not self._rules.ambiguous_forms:
            others = []
        return tuple(dict.fromkeys([first, *[text] * is_headword, *others]))

    def _stems(self, text: str, analyses: list[Analysis]) -> dict[str, str]:
        """The words that `text` is a form of, commonest first, each with the flag that makes it."""
        inflected = [found for found in analyses if found.suffix_flag in set(self._rules.inflection_flags)]
        flags = {found.stem.lower(): found.suffix_flag for found in inflected if self._is_word(found.stem)}
        stems = sorted(flags.keys() - {text}, key=lambda stem: (-self._zipf(stem), stem))
        if not self._rules.ambiguous_forms:
            # `coping` is made from both `cope` and `cop`, and belongs to the one that lost its e.
            stems = sorted(stems, key=text.startswith)[:1] if len(stems) > 1 else stems
        return {stem: flags[stem] for stem in stems}

    def _likeliest(self, text: str, listed: str, stems: dict[str, str]) -> str:
        """simplemma keeps one lemma for a form, and now and then an odd one: `mamy` from `mam`."""
        bar = self._zipf(listed)
        for stem, flag in stems.items():
            if flag in self._rules.stem_first_flags and self._zipf(stem) >= bar - 0.7:
                return stem
            if listed != text and self._zipf(stem) > bar + self._rules.stem_margin:
                return stem
        return listed

    def _is_headword(self, found: Analysis) -> bool:
        """A derived word or an entry that inflects. A bare entry may be just an irregular form."""
        if found.suffix_flag:
            return found.suffix_flag not in self._rules.inflection_flags
        return bool(found.stem_flags)

    def _zipf(self, text: str) -> float:
        return zipf(self._data.code, text)
