"""Alphabets, spelling, lemmas and messages. Each language is a folder of data beside this file."""

from judge.language.reading import LANGUAGES, Language, Reading, Word, get_language, is_rude
from judge.language.text import MAX_WORD_LENGTH, clean

__all__ = ["LANGUAGES", "MAX_WORD_LENGTH", "Language", "Reading", "Word", "clean", "get_language", "is_rude"]
