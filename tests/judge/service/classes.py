"""A judge for class quizzes that goes by the word alone, but keeps rulings as the real one does."""

from dataclasses import replace

import numpy as np

from tests.judge.service.tables import ServedFake


class ClassFake(ServedFake):
    def __init__(self, book=None):
        super().__init__()
        self.book = book

    def with_rulings(self, rulings):
        return ClassFake(rulings)

    def judge(self, question):
        verdict = super().judge(question)
        ruled = self.book and self.book.find(question.card, question.language, question.word)
        if ruled is None:
            return verdict
        return replace(verdict, verdict="accept" if ruled else "reject", source="human")

    def meanings(self, words, language):
        return np.eye(len(words))

    def remember(self, card, word, language, *, accept):
        self.book.record(card, language, word, accept=accept)
