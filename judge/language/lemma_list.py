"""simplemma's list of forms and their lemmas, searched without diacritics."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from io import StringIO

from simplemma.strategies.dictionaries import StreamDictionaryFactory

from judge.language.text import fold


class LemmaList:
    def __init__(self, code: str, accented: str) -> None:
        # The default factory holds Slovak in 120 MB; this one reads it from 5 MB.
        self._lemmas = StreamDictionaryFactory().get_dictionary(code)
        self._letters: dict[str, str] = defaultdict(str)
        for letter in accented:
            self._letters[fold(letter)] += letter

        # The forms come sorted. One string and its offsets take a fifth of the memory of a list.
        forms = StringIO()
        self._starts = array("I", [0])
        for form in self._lemmas:
            self._starts.append(self._starts[-1] + forms.write(form))
        self._forms = forms.getvalue()

    def entries(self, key: str) -> list[tuple[str, str]]:
        """Each form, with its lemma, that is `key` with any diacritics and perhaps a capital first."""
        starts = [""]
        for letter in key:
            choices = letter + self._letters.get(letter, "")
            if starts == [""]:
                choices += choices.upper()
            starts = [start + choice for start in starts for choice in choices if self._opens(start + choice)]
        return [(form, lemma) for form in starts if (lemma := self._lemmas.get(form))]

    def _opens(self, start: str) -> bool:
        count = len(self._starts) - 1
        place = bisect_left(range(count), start, key=self._form)
        return place < count and self._form(place).startswith(start)

    def _form(self, place: int) -> str:
        return self._forms[self._starts[place] : self._starts[place + 1]]
