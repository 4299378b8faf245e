"""Build each language's index of common forms: `make forms`.

Run it after changing a word list, the knowledge table or the version of a dictionary.
"""

import argparse
import re

from wordfreq import top_n_list

from judge.language import LANGUAGES
from judge.language.data import LanguageData
from judge.language.dictionaries import Dictionaries
from judge.language.index import INDEX_NAME, Form, write_index
from judge.language.text import fold, tidy
from judge.scoring.concepts import knowledge

COMMONEST = 60_000


def knowledge_words(code: str) -> set[str]:
    return {word for text in knowledge().vocabulary(code) for word in tidy(text).split()}


def build(code: str) -> None:
    data = LanguageData(code)
    dictionaries = Dictionaries(data)
    known = knowledge_words(code)
    words = {*top_n_list(code, COMMONEST), *known, *data.lemmas}
    words |= data.general | data.extra_words | data.not_words
    words |= {piece for word in words for piece in word.split("-")}

    entries: dict[str, tuple[Form, ...]] = {}

    def add(texts: set[str]) -> None:
        for key in set(map(fold, texts)) - entries.keys():
            if re.fullmatch("[a-z]+(?:['-]+[a-z]+)*", key):
                entries[key] = dictionaries.forms(key)

    add(words)
    # Players name what they see in the plural too, which is often too rare for a frequency list.
    endings = data.settings["plural_endings"]
    guesses = {
        re.sub(ending, plural, word) for word in known | data.extra_words for ending, plural in endings
    }
    for key in set(map(fold, guesses)) - entries.keys():
        if key.isalpha() and any(form.lemmas for form in dictionaries.forms(key)):
            add({key})
    add({lemma for forms in entries.values() for form in forms for lemma in form.lemmas})

    path = data.folder / INDEX_NAME
    write_index(path, entries)
    print(f"{code}: {len(entries):,} keys, {path.stat().st_size / 1000:,.0f} kB")
    spelt = {form.text for forms in entries.values() for form in forms if form.lemmas}
    unknown = sorted(word for word in known - spelt if not spelt.issuperset(word.split("-")))
    print(f"{code}: {len(unknown)} words of the knowledge table are in no dictionary:", *unknown)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build the index of common forms.")
    parser.add_argument("language", nargs="?", choices=LANGUAGES, help="only this one")
    chosen = parser.parse_args().language
    for language in [chosen] if chosen else LANGUAGES:
        build(language)
