"""How close in meaning the words of one language are to each other."""

from collections.abc import Sequence

import numpy as np

from embeddings.encoder import Vectors, unit
from judge.language import get_language
from judge.scoring.concepts import knowledge
from judge.scoring.forms import forms_to_weigh, plain_word
from judge.scoring.sense import blended, spoken_as
from judge.scoring.vectors import VectorSource


def meanings(vectors: VectorSource, words: Sequence[str], language: str) -> Vectors:
    """A unit vector for each word or phrase. The forms are those that a verdict weighs, so none is new."""
    tongue = get_language(language)
    rows = []
    for text in words:
        parts = []
        for form, *_ in forms_to_weigh(plain_word(tongue.read(text), tongue), language):
            stand_ins, _ = spoken_as(form, language)
            parts.append(blended(vectors.meanings(stand_ins)))
        rows.append(np.sum(parts, axis=0))
    return unit(np.stack(rows))


def categories(text: str, language: str) -> frozenset[str]:
    """The kinds of thing that a word names, such as `animal`. Vectors alone put `cow` far from `cat`."""
    tongue = get_language(language)
    forms = [part[0] for part in forms_to_weigh(plain_word(tongue.read(text), tongue), language)]
    return frozenset().union(*(each.kinds for form in forms for each in knowledge().named(form, language)))
