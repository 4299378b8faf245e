"""A Hunspell dictionary searched without diacritics.

spylls reads the affix rules. Its own look-up needs the exact spelling, and a Slovak word of ten letters
can be accented in thousands of ways, so the affixes are stripped here, from the unaccented word.
Compounds and chained suffixes are left out: our dictionaries use them only for numbers such as 21st.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from spylls.hunspell.readers import FileReader, read_aff

from judge.language.data import locate
from judge.language.index import compiled
from judge.language.text import fold


class Analysis(NamedTuple):
    """One way to make `form`, in the dictionary's letter case, from the entry `stem`."""

    form: str
    stem: str
    stem_flags: str
    suffix_flag: str


def read_entries(name: str) -> Iterator[str]:
    """The lines of a dictionary named as `package/folder/file`, each `stem/flags`."""
    rules, _ = read_aff(FileReader(str(locate(f"{name}.aff"))))
    with locate(f"{name}.dic").open(encoding=rules.SET) as lines:
        next(lines)
        yield from filter(None, (line.partition("\t")[0].strip() for line in lines))


class Hunspell:
    def __init__(
        self, name: str, more: Callable[[], Iterable[str]] = tuple, more_sources: Sequence[Path] = ()
    ) -> None:
        """`more` gives further entries, which it reads from `more_sources`."""
        rules, _ = read_aff(FileReader(str(locate(f"{name}.aff"))))
        self._only_in_compounds = rules.ONLYINCOMPOUND
        self._prefixes = [rule for group in rules.PFX.values() for rule in group]
        # What a suffix adds, then what it strips, both unaccented, and then its flag.
        self._suffixes: dict[str, dict[str, dict[str, list[Any]]]] = {}
        for flag, group in rules.SFX.items():
            for rule in group:
                by_strip = self._suffixes.setdefault(fold(rule.add), {})
                by_strip.setdefault(fold(rule.strip), defaultdict(list))[flag].append(rule)
        self._longest_suffix = max(map(len, self._suffixes))

        def keyed() -> Iterator[tuple[str, str]]:
            for entry in chain(read_entries(name), more()):
                yield fold(entry.partition("/")[0].lower()), entry

        self._entries = compiled(Path(name).name, [locate(f"{name}.dic"), *more_sources], keyed)

    def analyses(self, key: str) -> Iterator[Analysis]:
        """Every form that is `key` in lower case and without diacritics."""
        for found, _ in self._with_suffix(key):
            yield found
        for rule in self._prefixes:
            if not key.startswith(rule.add):
                continue
            for found, combines in self._with_suffix(rule.strip + key[len(rule.add) :]):
                allowed = rule.flag in found.stem_flags and rule.cond_regexp.search(found.form)
                if allowed and (not found.suffix_flag or (combines and rule.crossproduct)):
                    form = rule.add + found.form[len(rule.strip) :]
                    yield found._replace(form=form, stem=rule.add + found.stem)

    def _with_suffix(self, key: str) -> Iterator[tuple[Analysis, bool]]:
        for stem, flags in self._stems(key):
            yield Analysis(stem, stem, flags, ""), True
        for cut in range(max(1, len(key) - self._longest_suffix), len(key) + 1):
            for strip, by_flag in self._suffixes.get(key[cut:], {}).items():
                for stem, flags in self._stems(key[:cut] + strip):
                    for rule in (rule for flag in flags for rule in by_flag.get(flag, ())):
                        if stem.endswith(rule.strip) and rule.cond_regexp.search(stem):
                            form = stem.removesuffix(rule.strip) + rule.add
                            yield Analysis(form, stem, flags, rule.flag), rule.crossproduct

    def _stems(self, key: str) -> list[tuple[str, str]]:
        entries = (entry.partition("/") for entry in self._entries.get(key) or ())
        return [(stem, flags) for stem, _, flags in entries if self._only_in_compounds not in set(flags)]
