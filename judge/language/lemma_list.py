"""simplemma's list of forms and their lemmas, searched without diacritics."""

from collections.abc import Iterator

from judge.language.data import locate
from judge.language.index import compiled
from judge.language.text import fold


class LemmaList:
    def __init__(self, code: str) -> None:
        self._code = code
        source = locate(f"simplemma/strategies/dictionaries/data/{code}.plzma")
        self._index = compiled(f"lemmas-{code}", [source], self._read)

    def entries(self, key: str) -> list[tuple[str, str]]:
        """Each form, with its lemma, that is `key` with any diacritics and perhaps a capital first."""
        pairs = (field.partition("|") for field in self._index.get(key) or ())
        return [(form, lemma) for form, _, lemma in pairs]

    def _read(self) -> Iterator[tuple[str, str]]:
        from simplemma.strategies.dictionaries import DefaultDictionaryFactory

        for form, lemma in DefaultDictionaryFactory(cache_max_size=0).get_dictionary(self._code).items():
            if form[1:] == form[1:].lower():
                yield fold(form.lower()), f"{form}|{lemma}"
