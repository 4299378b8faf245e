"""Build each language's index of common forms: `python tools/build_forms.py [sk|en]`.

Run it after changing a word list, the knowledge table or the version of a dictionary.
"""

import argparse
import re
from pathlib import Path

from wordfreq import top_n_list

import judge
from judge.language import LANGUAGES
from judge.language.data import LanguageData
from judge.language.dictionaries import Dictionaries
from judge.language.index import INDEX_NAME, Form, write_index
from judge.language.text import fold, tidy

COMMONEST = 60_000
KNOWLEDGE = Path(judge.__file__).parent / "scoring" / "knowledge"


def knowledge_words(code: str) -> set[str]:
    """The words on this language's side of each `english=slovak` entry, and of each caption."""
    side = ("en", "sk").index(code)
    texts = []
    for path in KNOWLEDGE.glob("*.txt"):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("#") or "=" not in line:
                continue
            entries, *captions = line.split(":")[-1].split("|")
            texts += [entry.partition("=")[2 * side] for entry in entries.split(",")]
            texts += captions[side : side + 1]
    return {word for text in texts for word in tidy(text).split()}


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
