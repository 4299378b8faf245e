"""Which forms of a player's text are weighed against the picture."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice

from judge.language import Language, Reading, Word
from judge.language.derivation import base_words, is_verb
from judge.scoring.concepts import PIVOT, knowledge

_EVERYDAY_ZIPF = 4.5
_STEM = 4
_TRANSLATIONS_COMPARED = 3
_MOST_BASES = 2
_MOST_SYNONYMS = 2


def likely_words(reading: Reading, language: Language) -> list[Word]:
    """Restoring diacritics also finds obscure words that nobody meant; each would cost a run of the model."""
    words = [_with_known_lemma(word, language.code) for word in _whole_or_apart(reading, language.code)]
    if len(words) < 2:
        return words
    likely = [
        word
        for word in words
        if word.text == reading.text
        or language.zipf(word.text) >= _EVERYDAY_ZIPF
        or all(knowledge().knows(forms[0], language.code) for forms in forms_to_weigh(word, language.code))
    ]
    return likely or words


def _whole_or_apart(reading: Reading, language: str) -> Sequence[Word]:
    """`bee hive` is `beehive` and never its halves; but `black bird` may be any black bird."""
    joined = [word for word in reading.words if word.joined]
    apart = [word for word in reading.words if not word.joined]
    if not joined or any(
        knowledge().knows(text, language) for word in apart for text in (word.text, word.lemma)
    ):
        return apart
    is_colour = "colour" in knowledge().mentions(apart[0].parts[0], language).relations.values()
    return reading.words if is_colour else joined


def _with_known_lemma(word: Word, language: str) -> Word:
    """Of a form's readings, one that names something comes first: `pudla` is a poodle's, not a `pudlo`'s."""
    known = [lemma for lemma in word.lemmas if knowledge().knows(lemma, language)]
    if not known or known[0] == word.lemma or knowledge().knows(word.text, language):
        return word
    return replace(
        word, lemma=known[0], parts=(known[0],), lemmas=tuple(dict.fromkeys([*known, *word.lemmas]))
    )


def plain_word(reading: Reading, language: Language) -> Word:
    """The word as it was typed if it is one, else its likeliest spelling, else the text unchecked."""
    if reading.words:
        return min(reading.words, key=lambda word: word.text != reading.text)
    lemma = language.lemma(reading.text) or reading.text
    return Word(reading.text, lemma, tuple(lemma.split()), (lemma,), general=False)


def forms_to_weigh(word: Word, language: str) -> list[list[str]]:
    """For each part of a word or phrase, the forms to try. A phrase that the table knows is one part."""
    # A compound that no dictionary has, such as `four-legged`, is read without its hyphen.
    texts = (word.text, word.text.replace(" ", "-"), *word.lemmas)
    whole = [text for text in texts if knowledge().knows(text, language)]
    if whole or len(word.parts) == 1:
        families = (_family(text, language) for text in whole or [word.lemma])
        return [list(dict.fromkeys(chain(*families)))]
    return [list(_family(part, language)) for part in word.parts]


@lru_cache(maxsize=8192)
def _family(lemma: str, language: str) -> tuple[str, ...]:
    """The words of the table that say the same: `upiecť` is `piecť`, but `zabiť` is not `biť`."""
    table = knowledge()
    bases = (guess for guess in base_words(lemma, language) if table.knows(guess, language))
    if table.knows(lemma, language):
        own = _english_stems(lemma, language)
        if table.mentions(lemma, language).relations:
            bases = (base for base in bases if is_verb(base, language))
        found = [
            lemma,
            *islice((base for base in bases if own & _english_stems(base, language)), _MOST_BASES),
        ]
    else:
        found = list(islice(bases, 1)) or [lemma]
        if found != [lemma] and is_verb(found[0], language):
            return _family(found[0], language)
    return tuple(dict.fromkeys([*found, *_synonymous_verbs(found[0], language)]))


def _english_stems(word: str, language: str) -> set[str]:
    """Enough of each translation to tell that `baked` and `bake` are one word."""
    translations = knowledge().translations(word, language, PIVOT)[:_TRANSLATIONS_COMPARED]
    return {text[:_STEM].rstrip("e") for text in translations}


def _synonymous_verbs(word: str, language: str) -> list[str]:
    """The listed verbs with the same main translation. No rule finds `hádzať` from `hodiť`."""
    table = knowledge()
    meaning = table.translations(word, language, PIVOT)[:1]
    if not meaning or not is_verb(word, language):
        return []
    verbs = [
        verb
        for verb in table.translations(meaning[0], PIVOT, language)
        if is_verb(verb, language)
        and table.translations(verb, language, PIVOT)[:1] == meaning
        and table.mentions(verb, language).relations
    ]
    return [verb for verb in verbs if verb != word][:_MOST_SYNONYMS]
