"""The slow path: simplemma, Hunspell, wordfreq and our own lists, joined into one answer."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from judge.language.data import SHARED_NAMES, LanguageData, locate
from judge.language.frequency import listed_spellings, zipf
from judge.language.hunspell import Analysis, Hunspell, read_entries
from judge.language.index import Form
from judge.language.lemma_list import LemmaList
from judge.language.text import fold

_COMMON_ABROAD = 3.7


class Rules(NamedTuple):
    """The `[spelling]` table of a language.toml."""

    hunspell: list[str]
    """Dictionaries, each as `package/folder/file`."""
    names_from: list[str]
    """Other languages' dictionaries, whose names count here if people write them."""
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
    name_flags: list[list[str]]
    """The same for a name."""
    fleeting_vowel: str
    """A pattern for a vowel that may fall out before an ending, as in `sveter`, `svetra`."""
    fleeting_endings: list[str]
    possessives: list[list[str]]
    """A possessive's suffix, and then the endings that its base must take to name an owner."""
    possessive_endings: list[str]
    participles: list[list[str]]
    """The suffix of a participle or verbal noun, its lemma's ending, and then those of the infinitive."""
    participle_endings: dict[str, list[str]]
    """For each such lemma's ending, those of its forms."""


class Dictionaries:
    """Takes seconds to build the first time on a computer, and is then only read."""

    def __init__(self, data: LanguageData) -> None:
        self._data = data
        self._rules = rules = Rules(**data.settings["spelling"])
        self._word_shape = re.compile(rules.word_shape)
        self._lemma_list = LemmaList(data.code)
        main, *others = rules.hunspell
        sources = [
            Path(__file__),
            SHARED_NAMES,
            data.folder / "language.toml",
            *sorted(data.folder.glob("*.txt")),
        ]
        sources += [locate(f"{name}.dic") for name in rules.names_from]
        self._hunspells = [Hunspell(main, self._own_entries, sources), *map(Hunspell, others)]
        self._own_words: dict[str, set[str]] = defaultdict(set)
        for word in {*data.general, *data.extra_words, *data.lemmas, *map(str.capitalize, data.names)}:
            self._own_words[fold(word.lower())].add(word)

    def forms(self, key: str) -> tuple[Form, ...]:
        """Every spelling of an unaccented key, commonest first."""
        analyses = self._analyses(key)
        listed = {
            form: lemma.lower()
            for form, lemma in self._lemma_list.entries(key)
            if form in analyses or len(key) > self._rules.confirm_up_to
        }
        borrowed = {form for form in analyses if form not in listed and self._is_foreign(analyses[form])}
        spellings = set(filter(self._is_word, {*listed, *analyses} - borrowed))
        own = self._own_words.get(key, set())
        spellings |= own

        ordinary = sorted(filter(str.islower, spellings))
        lemmas = {form: self._lemmas(form, listed.get(form), analyses[form]) for form in ordinary}
        for name in sorted(spellings.difference(ordinary)):
            text = name.lower()
            if text in lemmas:
                if listed.get(name) == text and re.search(self._rules.name_first, text):
                    lemmas[text] = tuple(dict.fromkeys([text, *lemmas[text]]))
            # An obscure surname must not compete with an ordinary word.
            elif not ordinary or self._zipf(text) or name in own:
                lemmas[text] = self._lemmas(text, listed.get(name), [] if name in listed else analyses[name])
        names = lemmas.keys() - ordinary
        for text, lemma in self._possessives(key):
            lemmas[text] = tuple(dict.fromkeys([*lemmas.get(text, ()), lemma]))
        if not lemmas:
            lemmas = {text: (lemma,) for text, lemma in self._participles(key)}

        texts = {*lemmas, *listed_spellings(self._data.code, key)}
        forms = (Form(text, self._zipf(text), lemmas.get(text, ()), text in names) for text in texts)
        return tuple(sorted(forms, key=lambda form: (-form.zipf, form.text)))

    def _own_entries(self) -> Iterator[str]:
        """Our words and names as Hunspell entries, so that they inflect."""

        def flags(word: str, patterns: list[list[str]]) -> str:
            return next((flags for ending, flags in patterns if re.search(ending, word)), "")

        for word in sorted(self._data.extra_words):
            yield f"{word}/{flags(word, self._rules.extra_flags)}"
        abroad = {entry.partition("/")[0] for name in self._rules.names_from for entry in read_entries(name)}
        # `House` is a surname, but whoever types it means the word.
        names = {name.lower() for name in abroad if name.istitle() and len(name) > 3} - abroad
        names = {name for name in names if self._zipf(name)} | self._data.names
        at_home = {fold(entry.partition("/")[0].lower()) for entry in read_entries(self._rules.hunspell[0])}
        for name in sorted(names):
            if fold(name) in at_home or (self._lemma_list.entries(name) and name not in self._data.names):
                continue  # `Strom` must not give the word `strom` a person's endings.
            yield f"{name.capitalize()}/{flags(name, self._rules.name_flags)}"

    def _analyses(self, key: str) -> dict[str, list[Analysis]]:
        analyses: dict[str, list[Analysis]] = defaultdict(list)
        for hunspell in self._hunspells:
            # The first dictionary that has a form analyses it.
            for found in [found for found in hunspell.analyses(key) if found.form not in analyses]:
                if not self._keeps_fleeting_vowel(found):
                    analyses[found.form].append(found)
        for found in self._without_fleeting_vowel(key):
            analyses[found.form].append(found)
        return analyses

    def _keeps_fleeting_vowel(self, found: Analysis) -> bool:
        """Whether this is one of the forms that Hunspell invents, such as `svetera`."""
        if not found.suffix_flag or not found.form.startswith(found.stem):
            return False
        shortened = re.sub(self._rules.fleeting_vowel, "", found.stem)

        def attested(base: str) -> int:
            forms = (base + ending for ending in self._rules.fleeting_endings)
            return sum((form, found.stem) in self._lemma_list.entries(fold(form)) for form in forms)

        return shortened != found.stem and attested(shortened) > attested(found.stem)

    def _without_fleeting_vowel(self, key: str) -> Iterator[Analysis]:
        """The right forms in place of those: `pudla` for Hunspell's `pudela`."""
        for ending in filter(key.endswith, self._rules.fleeting_endings):
            place = len(key) - len(ending) - 1
            for found in self._hunspells[0].analyses(f"{key[:place]}e{key[place:]}"):
                if len(found.stem) == place + 2 and self._keeps_fleeting_vowel(found):
                    yield found._replace(form=found.form[:place] + found.form[place + 1 :])

    def _possessives(self, key: str) -> Iterator[tuple[str, str]]:
        """Each form with its lemma. Any person or animal makes a possessive, but dictionaries list few."""
        for (suffix, *signs), ending in product(self._rules.possessives, self._rules.possessive_endings):
            if (base := key.removesuffix(fold(suffix + ending))) != key:
                for owner in sorted(set.intersection(*(self._bases(base, sign) for sign in signs))):
                    yield owner + suffix + ending, owner + suffix

    def _participles(self, key: str) -> Iterator[tuple[str, str]]:
        """Each form with its lemma. A verb has a participle and a verbal noun, listed or not."""
        for suffix, lemma_ending, *infinitives in self._rules.participles:
            for ending, infinitive in product(self._rules.participle_endings[lemma_ending], infinitives):
                if (base := key.removesuffix(fold(suffix + ending))) == key:
                    continue
                for verb in self._hunspells[0].analyses(base + fold(infinitive)):
                    if verb.stem_flags and verb.form == verb.stem and verb.form.endswith(infinitive):
                        stem = verb.form.removesuffix(infinitive) + suffix
                        yield stem + ending, stem + lemma_ending

    def _bases(self, key: str, sign: str) -> set[str]:
        """The spellings of `key` that make a noun with the ending `sign`. `^` before it asks for a name."""
        ending = sign.lstrip("^")
        found = self._hunspells[0].analyses(key + fold(ending))
        forms = {each.form for each in found if each.suffix_flag not in set(self._rules.stem_first_flags)}
        wanted = (form for form in forms if form.endswith(ending) and (ending == sign or form.istitle()))
        return {form.lower().removesuffix(ending) for form in wanted}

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
        return any(zipf(code, text) > bar for code in self._rules.neighbours)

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
