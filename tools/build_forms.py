"""Build each language's index of common forms: `make forms`.

Run it after changing a word list, the knowledge table or the version of a dictionary.
"""

import argparse
import re
import textwrap

from wordfreq import top_n_list

from cards import builtin_deck
from cards.deck import SHOWN
from judge.language import LANGUAGES
from judge.language.data import LanguageData
from judge.language.dictionaries import Dictionaries
from judge.language.index import INDEX_NAME, Form, write_index
from judge.language.text import fold, tidy
from judge.scoring.concepts import knowledge

COMMONEST = 60_000


def list_table_words(code: str) -> None:
    """Write the knowledge table's words that no dictionary has, so that they pass the spelling check."""
    data = LanguageData(code)
    path = data.folder / "table_words.txt"
    heading = "# Written by `make forms`: words of the knowledge table that no dictionary has.\n"
    path.write_text(heading, "utf-8")
    dictionaries = Dictionaries(data)

    def is_spelt(word: str) -> bool:
        pieces = word.split("-")
        whole = any(form.text == word and form.lemmas for form in dictionaries.forms(fold(word)))
        return whole or (len(pieces) > 1 and all(map(is_spelt, pieces)))

    texts = {tidy(text) for text in knowledge().vocabulary(code)} - data.not_words - data.names
    readable = (text for text in sorted(texts) if re.fullmatch("[a-z][a-z' -]+[a-z]", fold(text)))
    missing = sorted(text.replace(" ", "_") for text in readable if not all(map(is_spelt, text.split())))
    path.write_text(heading + textwrap.fill(" ".join(missing), 120, break_on_hyphens=False) + "\n", "utf-8")
    print(f"{code}: {len(missing)} words in {path}; read the new ones, since a misspelling there would pass")


def build(code: str) -> None:
    data = LanguageData(code)
    dictionaries = Dictionaries(data)
    known = {word for text in knowledge().vocabulary(code) for word in tidy(text).split()}
    for card in builtin_deck().cards:
        known |= {
            word for kind in SHOWN for text in getattr(card, kind).get(code, ()) for word in text.split()
        }
    words = {*top_n_list(code, COMMONEST), *known, *data.lemmas}
    words |= data.general | data.extra_words | data.not_words | data.names
    words |= {piece for word in words for piece in word.split()}
    words |= {piece for word in words for piece in word.split("-")}

    entries: dict[str, tuple[Form, ...]] = {}

    def add(texts: set[str]) -> None:
        for key in sorted(set(map(fold, texts)) - entries.keys()):
            if re.fullmatch("[a-z]+(?:['-]+[a-z]+)*", key):
                entries[key] = dictionaries.forms(key)

    add(words)
    # Players name what they see in the plural too, which is often too rare for a frequency list.
    endings = data.settings["plural_endings"]
    guesses = {
        re.sub(ending, plural, word) for word in known | data.extra_words for ending, plural in endings
    }
    for key in sorted(set(map(fold, guesses)) - entries.keys()):
        if key.isalpha() and any(form.lemmas for form in dictionaries.forms(key)):
            add({key})
    add({lemma for forms in entries.values() for form in forms for lemma in form.lemmas})

    path = data.folder / INDEX_NAME
    write_index(path, entries)
    print(f"{code}: {len(entries):,} keys, {path.stat().st_size / 1000:,.0f} kB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build the index of common forms.")
    parser.add_argument("language", nargs="?", choices=LANGUAGES, help="only this one")
    chosen = parser.parse_args().language
    for language in [chosen] if chosen else LANGUAGES:
        list_table_words(language)
        build(language)
