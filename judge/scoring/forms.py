"""Which forms of a player's text are weighed against the picture."""

from judge.language import Language, Reading, Word
from judge.language.derivation import base_words
from judge.scoring.concepts import knowledge

_EVERYDAY_ZIPF = 4.5


def likely_words(reading: Reading, language: Language) -> list[Word]:
    """Restoring diacritics also finds obscure words that nobody meant; each would cost a run of the model."""
    if len(reading.words) < 2:
        return list(reading.words)
    likely = [
        word
        for word in reading.words
        if word.text == reading.text
        or language.zipf(word.text) >= _EVERYDAY_ZIPF
        or all(knowledge().knows(forms[0], language.code) for forms in forms_to_weigh(word, language.code))
    ]
    return likely or list(reading.words)


def plain_word(reading: Reading, language: Language) -> Word:
    """The word as it was typed if it is one, else its likeliest spelling, else the text unchecked."""
    if reading.words:
        return min(reading.words, key=lambda word: word.text != reading.text)
    lemma = language.lemma(reading.text) or reading.text
    return Word(reading.text, lemma, tuple(lemma.split()), (lemma,), general=False)


def forms_to_weigh(word: Word, language: str) -> list[list[str]]:
    """For each part of a word or phrase, the forms to try. A phrase that the table knows is one part."""
    whole = [text for text in (word.text, *word.lemmas) if knowledge().knows(text, language)]
    if whole or len(word.parts) == 1:
        return [list(dict.fromkeys(whole)) or [_known_base(word.lemma, language)]]
    return [[_known_base(part, language)] for part in word.parts]


def _known_base(lemma: str, language: str) -> str:
    return next((b for b in (lemma, *base_words(lemma, language)) if knowledge().knows(b, language)), lemma)
