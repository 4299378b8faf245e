"""Fitted coefficients: from signals to a probability, and from that to a verdict."""

from __future__ import annotations

import hashlib
import json
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from embeddings.encoder import Vectors
from judge.errors import BadInputError
from judge.paths import data_dir
from judge.protocol import Outcome, Strictness
from judge.scoring.evidence import SIGNALS

SHIPPED = Path(__file__).parent / "calibration.json"
NEAR_MISSES = Path(__file__).parent / "near_misses.json"
_FORMAT = 1
# Rejected below the first probability, accepted from the second.
THRESHOLDS: dict[Strictness, tuple[float, float]] = {
    "lenient": (0.12, 0.5),
    "normal": (0.2, 0.78),
    "strict": (0.5, 0.93),
}


def outcome_of(probability: float, strictness: Strictness) -> Outcome:
    reject_below, accept_from = THRESHOLDS[strictness]
    return "accept" if probability >= accept_from else "reject" if probability < reject_below else "unsure"


def held_back(related: float, no_near_miss: float) -> float:
    """People link `cat` with a dog, but would not let it pass: a near miss stays just under an even bet."""
    as_near_miss = min(related, 0.38 + 0.05 * related)
    return no_near_miss * related + (1 - no_near_miss) * as_near_miss


@dataclass(frozen=True)
class Calibration:
    """A logistic model. `unrelated` holds each signal's mean over the unrelated pairs."""

    model: str
    weights: Vectors
    bias: float
    unrelated: Vectors

    def probability(self, signals: Vectors) -> float:
        return 0.5 + 0.5 * math.tanh((float(signals @ self.weights) + self.bias) / 2)

    def contributions(self, signals: Vectors) -> Vectors:
        """What each signal adds to the log odds, against those of an average unrelated pair."""
        return (signals - self.unrelated) * self.weights

    def to_json(self) -> str:
        signals = {
            name: {"weight": round(float(weight), 5), "unrelated": round(float(mean), 5)}
            for name, weight, mean in zip(SIGNALS, self.weights, self.unrelated, strict=True)
        }
        stored = {"format": _FORMAT, "model": self.model, "bias": round(self.bias, 5), "signals": signals}
        return json.dumps(stored, indent=1) + "\n"

    @classmethod
    def read(cls, path: Path) -> Calibration:
        try:
            stored = json.loads(path.read_text("utf-8"))
            if stored["format"] != _FORMAT:
                raise ValueError("a newer wordjudge wrote it")
            # A signal that was added since the fit carries no weight.
            rows = [stored["signals"].get(name, {"weight": 0, "unrelated": 0}) for name in SIGNALS]
            weights, unrelated = (
                np.array([r[key] for r in rows], np.float32) for key in ("weight", "unrelated")
            )
            return cls(stored["model"], weights, float(stored["bias"]), unrelated)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise BadInputError(
                f"The calibration {path} cannot be read ({error}); delete it, or calibrate again."
            ) from error


def own_calibration_path(model_key: str) -> Path:
    return data_dir() / "calibrations" / f"{hashlib.sha256(model_key.encode()).hexdigest()[:16]}.json"


def calibration_path(model_key: str) -> Path:
    """The user's own fit for the model; else the default model's, which is a fair guess for any."""
    own = own_calibration_path(model_key)
    return own if own.exists() else SHIPPED
