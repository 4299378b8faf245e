"""The word bank: ordinary vocabulary in each language, with difficulties and pictures. All model-labelled."""

from judge.quiz.bank.senses import LEVELS, PARTS, Entry, entries, entry, lookup

__all__ = ["LEVELS", "PARTS", "Entry", "entries", "entry", "lookup"]
