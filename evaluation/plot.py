"""The calibration plot: of the pairs given a probability, how many people called related."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure
from sklearn.calibration import calibration_curve

from judge.scoring.calibration import THRESHOLDS


def save_plot(curves: Mapping[str, Sequence[tuple[float, bool]]], path: Path) -> None:
    figure = Figure(figsize=(5.5, 4.5), dpi=110, layout="constrained")
    axes = figure.subplots()
    axes.axvspan(*THRESHOLDS["normal"], color="#f3ead0", label="unsure at normal strictness")
    axes.plot([0, 1], [0, 1], color="grey", linestyle=":")
    for name, rows in curves.items():
        probabilities, related = zip(*rows, strict=True)
        observed, predicted = calibration_curve(related, probabilities, n_bins=10)
        axes.plot(predicted, observed, marker="o", label=name)
    axes.set(xlabel="The judge's probability", ylabel="Share that is related", title="Held-out pairs")
    axes.legend(loc="upper left")
    figure.savefig(path)
