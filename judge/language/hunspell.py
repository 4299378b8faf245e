"""A Hunspell dictionary searched without diacritics.

spylls reads the affix rules. Its own look-up needs the exact spelling, and a Slovak word of ten letters
can be accented in thousands of ways, so the affixes are stripped here, from the unaccented word.
Compounds and chained suffixes are left out: our dictionaries use them only for numbers such as 21st.
"""

from collections import defaultdict
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from spylls.hunspell.readers import FileReader, read_aff

from judge.errors import JudgeUnavailableError
from judge.language.text import fold
from judge.messages import Message


class Analysis(NamedTuple):
    """One way to make `form`, in the dictionary's letter case, from the entry `stem`."""

    form: str
    stem: str
    stem_flags: str
    suffix_flag: str


def locate(name: str) -> Path:
    """The path, without an ending, of a dictionary named as `package/folder/file`."""
    package, _, rest = name.partition("/")
    spec = find_spec(package)
    if spec is None or not spec.submodule_search_locations:
        raise JudgeUnavailableError(Message("errors.missing_dictionary", package=package))
    return Path(spec.submodule_search_locations[0], rest)


class Hunspell:
    def __init__(self, name: str) -> None:
        path = locate(name)
        rules, _ = read_aff(FileReader(f"{path}.aff"))
        self._only_in_compounds = rules.ONLYINCOMPOUND
        self._prefixes = [rule for group in rules.PFX.values() for rule in group]
        # What a suffix adds, then what it strips, both unaccented, and then its flag.
        self._suffixes: dict[str, dict[str, dict[str, list[Any]]]] = {}
        for flag, group in rules.SFX.items():
            for rule in group:
                by_strip = self._suffixes.setdefault(fold(rule.add), {})
                by_strip.setdefault(fold(rule.strip), defaultdict(list))[flag].append(rule)
        self._longest_suffix = max(map(len, self._suffixes))

        # Entries stay unparsed: as objects they take five times the time and memory.
        self._entries: dict[str, str] = {}
        with path.with_suffix(".dic").open(encoding=rules.SET) as lines:
            next(lines)
            for line in lines:
                if entry := line.partition("\t")[0].strip():
                    self.add(entry)

    def add(self, entry: str) -> None:
        """Take in a line of a dictionary, `stem/flags`."""
        key = fold(entry.partition("/")[0].lower())
        self._entries[key] = f"{self._entries[key]}\n{entry}" if key in self._entries else entry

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
        if key not in self._entries:
            return []
        entries = (entry.partition("/") for entry in self._entries[key].split("\n"))
        return [(stem, flags) for stem, _, flags in entries if self._only_in_compounds not in set(flags)]
