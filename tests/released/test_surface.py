"""What a release made public keeps working: Python signatures, commands, and the OpenAPI document."""

import pytest

from tests.released import surface
from tests.released.compatibility import breaks


@pytest.fixture(scope="module")
def now(tmp_path_factory):
    return surface.current(tmp_path_factory.mktemp("surface"))


def test_nothing_released_is_broken(now):
    assert breaks(surface.recorded(), now) == []


def test_whatever_is_new_is_recorded(now):
    assert breaks(now, surface.recorded()) == [], "Run python -m tests.released.record"


def members(found, name):
    return found["types"][name]["properties"]


def arguments(found, call):
    return found["calls"][call]["takes"]


@pytest.mark.parametrize(
    "change, fault",
    [
        (lambda s: s["calls"].pop("GET /ready"), "GET /ready is gone"),
        (lambda s: members(s, "Verdict").pop("lemma"), "lemma is gone"),
        (lambda s: members(s, "Verdict").update(word={"type": "null"}), "word: type was string"),
        (lambda s: members(s, "judge.protocol.Verdict").pop("typed"), "typed is gone"),
        (
            lambda s: members(s, "JudgeRequest")["strictness"]["enum"].remove("strict"),
            "no longer takes strict",
        ),
        (lambda s: members(s, "JudgeRequest")["used"].update(maxItems=5), "maxItems is down to 5"),
        (lambda s: s["types"]["JudgeRequest"]["required"].append("letter"), "letter has become required"),
        (lambda s: arguments(s, "judge.Question")["properties"]["used"].update(position=9), "position was 4"),
        (lambda s: arguments(s, "judge.load_picture")["properties"].pop("name"), "name is gone"),
        (lambda s: arguments(s, "wordjudge play")["properties"].pop("--solo"), "--solo is gone"),
    ],
)
def test_each_kind_of_break_is_noticed(change, fault):
    changed = surface.recorded()
    change(changed)
    assert any(fault in line for line in breaks(surface.recorded(), changed))
