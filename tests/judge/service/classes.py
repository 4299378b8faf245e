"""A judge for class quizzes that goes by the word alone."""

import numpy as np

from tests.judge.service.tables import ServedFake


class ClassFake(ServedFake):
    version = "fake"

    def meanings(self, words, language):
        return np.eye(len(words))
