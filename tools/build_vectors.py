"""Build the vectors that ship with the package: `make vectors`. Only what they lack is encoded."""

import argparse
import sys
from collections.abc import Callable

import numpy as np
from wordfreq import top_n_list

from cards import builtin_deck
from embeddings.encoder import Vectors
from embeddings.spec import DEFAULT_MODEL, MEANING_MODEL, ModelSpec
from judge.language import LANGUAGES, get_language
from judge.scoring.concepts import knowledge
from judge.scoring.description import description_of
from judge.scoring.forms import forms_to_weigh, likely_words
from judge.scoring.sense import spoken_as
from judge.scoring.shipped import save_table, shipped, update_table
from judge.scoring.vectors import VectorSource, caption, concept_captions, sample_words

COMMONEST_FORMS = {"en": 5000, "sk": 3000}
TABLES = ("cards", "meanings", "looks")
STEP = 256

Encode = Callable[[list[str]], Vectors]


def words_to_ship() -> list[tuple[str, str]]:
    """The words, with their language, whose vectors stand for the table's words and the commonest ones."""
    words = {(word, code) for code in LANGUAGES for word in sample_words(code)}
    own_words = {word for card in builtin_deck().cards for word in description_of(card).words.values()}
    for code in LANGUAGES:
        language = get_language(code)
        forms = {*knowledge().vocabulary(code), *(word for word, tongue in own_words if tongue == code)}
        readings = [word for text in forms for word in language.read(text, exact=True).words]
        for text in [*forms, *filter(str.isalpha, top_n_list(code, COMMONEST_FORMS[code]))]:
            readings += likely_words(language.read(text), language)
        for word in (word for word in readings if not word.general):
            forms.update(form for part in forms_to_weigh(word, code) for form in part)
        for form in forms:
            stand_ins, spoken_in = spoken_as(form, code)
            words.update((text, spoken_in) for text in stand_ins)
    return sorted(words)


def build(name: str, model: ModelSpec, keys: list[str], encode: Encode, *, afresh: bool) -> None:
    def in_steps(wanted: list[str]) -> Vectors:
        # Each step goes to the cache, so an interrupted build resumes.
        print(f"{name}: encoding {len(wanted):,} of {len(keys):,}", file=sys.stderr)
        return np.concatenate([encode(wanted[at : at + STEP]) for at in range(0, len(wanted), STEP)])

    if afresh or shipped(name).model != model.key:
        save_table(name, model.key, keys, in_steps(keys))
    else:
        update_table(name, keys, in_steps)


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the vectors that ship with the package.")
    parser.add_argument("--afresh", nargs="+", default=[], choices=TABLES, help="encode these tables whole")
    afresh = parser.parse_args().afresh
    source = VectorSource(DEFAULT_MODEL, lambda note: print(note, file=sys.stderr), use_shipped=False)
    cards = {card.fingerprint: card for card in builtin_deck().cards}
    words = words_to_ship()
    texts = sorted({text for text, _ in words})
    captions = sorted({caption(*word) for word in words} | set(concept_captions()))

    def views(fingerprints: list[str]) -> Vectors:
        return np.stack([source.views(cards[fingerprint]) for fingerprint in fingerprints])

    build("cards", DEFAULT_MODEL, list(cards), views, afresh="cards" in afresh)
    build("meanings", MEANING_MODEL, texts, source.raw_meanings, afresh="meanings" in afresh)
    build("looks", DEFAULT_MODEL, captions, source.captions, afresh="looks" in afresh)
    print(f"{len(cards)} cards, {len(texts)} meanings, {len(captions)} looks")


if __name__ == "__main__":
    main()
