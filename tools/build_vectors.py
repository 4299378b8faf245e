"""Build the vectors that ship with the package: `make vectors`. Vectors already in the cache are reused."""

import sys

import numpy as np
from wordfreq import top_n_list

from cards import builtin_deck
from embeddings.spec import DEFAULT_MODEL, MEANING_MODEL
from judge.language import LANGUAGES, get_language
from judge.scoring.concepts import knowledge
from judge.scoring.forms import forms_to_weigh, likely_words
from judge.scoring.sense import spoken_as
from judge.scoring.shipped import save_table
from judge.scoring.vectors import VectorSource, caption, concept_captions, sample_words

COMMONEST_FORMS = {"en": 5000, "sk": 3000}


def words_to_ship() -> list[tuple[str, str]]:
    """The words, with their language, whose vectors stand for the table's words and the commonest ones."""
    words = {(word, code) for code in LANGUAGES for word in sample_words(code)}
    words |= {(thing, "en") for card in builtin_deck().cards for thing in card.things}
    for code in LANGUAGES:
        language = get_language(code)
        forms = set(knowledge().vocabulary(code))
        for text in [*forms, *filter(str.isalpha, top_n_list(code, COMMONEST_FORMS[code]))]:
            readings = likely_words(language.read(text), language)
            for word in (word for word in readings if not word.general):
                forms.update(form for part in forms_to_weigh(word, code) for form in part)
        for form in forms:
            stand_ins, spoken_in = spoken_as(form, code)
            words.update((text, spoken_in) for text in stand_ins)
    return sorted(words)


def main() -> None:
    source = VectorSource(DEFAULT_MODEL, lambda note: print(note, file=sys.stderr), use_shipped=False)
    cards = builtin_deck().cards
    views = np.stack([source.views(card) for card in cards])
    save_table("cards", DEFAULT_MODEL.key, [card.fingerprint for card in cards], views)
    words = words_to_ship()
    texts = sorted({text for text, _ in words})
    save_table("meanings", MEANING_MODEL.key, texts, source.raw_meanings(texts))
    captions = sorted({caption(*word) for word in words} | set(concept_captions()))
    save_table("looks", DEFAULT_MODEL.key, captions, source.captions(captions))
    print(f"{len(cards)} cards, {len(texts)} meanings, {len(captions)} looks")


if __name__ == "__main__":
    main()
