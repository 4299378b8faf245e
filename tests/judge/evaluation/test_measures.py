import numpy as np
import pytest
from PIL import Image, ImageDraw

from judge import BadInputError
from judge.evaluation.fitting import check_enough, fit
from judge.evaluation.measures import measure
from judge.scoring.calibration import Calibration, as_text, read_fitted
from judge.scoring.colours import NAMES, palette_of
from judge.scoring.evidence import SIGNALS


def test_the_score_passes_five_per_cent_of_unrelated_pairs():
    unrelated, related = [0.01] * 96 + [0.9] * 4, [0.005] * 20 + [0.5] * 30 + [0.99] * 50
    found = measure(unrelated + related, [False] * 100 + [True] * 100, list(map(str, range(200))), "normal")
    assert (found.score, found.unrelated_accepted, found.related_rejected, found.unsure) == (80, 4, 20, 15)
    assert found.interval[0] < 80 < found.interval[1]


def test_a_fit_learns_and_survives_being_stored(tmp_path):
    rows = np.random.default_rng(0).normal(5, 2, (1500, len(SIGNALS)))
    signals = [dict(zip(SIGNALS, row, strict=True)) for row in rows]
    related = rows[:, 3] > 5
    fitted = fit(SIGNALS, signals[:1000], related[:1000])
    (tmp_path / "fit.json").write_text(as_text(Calibration(fitted.bias, fitted.signals, "model")))
    found = np.array(list(map(read_fitted(tmp_path / "fit.json", Calibration).probability, signals[1000:])))
    assert ((found > 0.5) == related[1000:]).mean() > 0.95


def test_too_few_pairs_and_a_damaged_fit_are_refused(tmp_path):
    with pytest.raises(BadInputError, match="at least 100"):
        check_enough([True] * 10 + [False] * 10)
    (tmp_path / "fit.json").write_text("{")
    with pytest.raises(BadInputError, match="calibrate again"):
        read_fitted(tmp_path / "fit.json", Calibration)


@pytest.mark.parametrize(
    ("paint", "name"),
    [
        ("#d22", "red"),
        ("#f80", "orange"),
        ("#fd2", "yellow"),
        ("#3a4", "green"),
        ("#27d", "blue"),
        ("#83b", "purple"),
        ("#f9b", "pink"),
        ("#753", "brown"),
        ("#111", "black"),
        ("#888", "grey"),
    ],
)
def test_only_the_colour_that_is_there_counts_and_not_the_blank_page(paint, name):
    page = Image.new("RGB", (160, 160), "white")
    ImageDraw.Draw(page).ellipse((40, 40, 120, 120), paint)
    assert [colour for colour in NAMES if palette_of(page).probability(colour) > 0.2] == [name]
