import pytest

from judge import Question
from tests.judge.referee.pictures import lone, on_white, saved


@pytest.fixture
def ask(real_judge):
    return lambda card, word, language="en", **more: real_judge.judge(Question(card, word, language, **more))


@pytest.fixture(scope="module")
def dog():
    return saved(on_white(lone("1F415")))
