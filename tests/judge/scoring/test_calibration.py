import json
from pathlib import Path

import pytest

from judge import BadInputError, LocalJudge, Question, load_deck
from judge.scoring.calibration import CHECKS, SHIPPED, Calibration, Checks, own_calibration_path, read_fitted
from judge.scoring.evidence import NEAR_MISS_SIGNALS, SIGNALS

FORMAT_1 = json.loads((Path(__file__).parent / "calibration-format-1.json").read_text())


@pytest.fixture
def judge_with(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path))

    def install(stored):
        path = own_calibration_path(FORMAT_1["model"])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(stored))
        judge = LocalJudge()
        return lambda word: judge.judge(Question(load_deck().card("farmyard"), word, "en"))

    return install


def test_the_shipped_fit_weighs_just_the_signals_that_there_are():
    assert tuple(read_fitted(SHIPPED, Calibration).signals) == SIGNALS
    assert tuple(read_fitted(CHECKS, Checks).no_near_miss.signals) == NEAR_MISS_SIGNALS


def test_a_calibration_in_format_1_still_judges(judge_with):
    ask = judge_with(FORMAT_1)
    assert [ask(word).verdict for word in ("plough", "violin")] == ["accept", "reject"]
    assert "uncalibrated" not in ask("violin").judge


def test_its_own_bias_and_weights_still_count(judge_with):
    assert judge_with(FORMAT_1 | {"bias": 30})("violin").probability > 0.4
    opposite = {name: {**each, "weight": -each["weight"]} for name, each in FORMAT_1["signals"].items()}
    assert judge_with(FORMAT_1 | {"signals": opposite})("violin").probability > 0.4


@pytest.mark.parametrize(
    "damage", [{"format": 3}, {"bias": "high"}, {"signals": [1]}, {"bias": float("nan")}]
)
def test_a_damaged_or_newer_one_is_refused_with_the_fix(judge_with, damage):
    with pytest.raises(BadInputError, match="calibrate again"):
        judge_with(FORMAT_1 | damage)("cow")
