from dataclasses import dataclass
from typing import ClassVar

import pytest

from judge import documents
from judge.documents import Format
from judge.errors import BadInputError


@dataclass(frozen=True)
class Score:
    FORMAT: ClassVar = Format(
        version=3,
        upgrades={1: lambda old: {"total": old["sum"]}, 2: lambda old: {"points": old["total"]}},
        damaged="bad_score",
        too_new="score_too_new",
    )
    points: float
    words: tuple[str, ...] = ()


def test_a_record_comes_back_from_its_data():
    data = documents.write(Score(2.5, ("žaba",)))
    assert data == {"format": 3, "points": 2.5, "words": ["žaba"]}
    assert documents.read(data, Score) == Score(2.5, ("žaba",))


def test_an_old_version_goes_through_each_upgrade():
    assert documents.read({"format": 1, "sum": 4}, Score) == Score(4)


def test_a_field_from_a_later_release_is_ignored():
    assert documents.read({"format": 3, "points": 1, "bonus": True}, Score) == Score(1)


@pytest.mark.parametrize(
    "data, code",
    [
        ({"format": 4, "points": 1}, "score_too_new"),
        ({"format": 3, "points": float("nan")}, "bad_score"),
        ({"format": 3, "points": "many"}, "bad_score"),
        ({"format": True, "sum": 1}, "bad_score"),
        ({"format": 1}, "bad_score"),
        ({"points": 1}, "bad_score"),
        ([], "bad_score"),
    ],
)
def test_what_cannot_be_read_is_refused_in_the_readers_language(data, code):
    with pytest.raises(BadInputError) as caught:
        documents.read(data, Score)
    assert caught.value.code == code
    assert caught.value.text("sk") != caught.value.text("en") == str(caught.value)
