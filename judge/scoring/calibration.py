"""Fitted coefficients: from signals to a probability, and from that to a verdict."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from embeddings import Vectors
from judge.errors import BadInputError
from judge.paths import data_dir
from judge.protocol import Outcome, Strictness
from judge.scoring.evidence import SIGNALS

SHIPPED = Path(__file__).parent / "calibration.json"
_FORMAT = 1
# Rejected below the first probability, accepted from the second.
THRESHOLDS: dict[Strictness, tuple[float, float]] = {
    "lenient": (0.12, 0.45),
    "normal": (0.22, 0.66),
    "strict": (0.45, 0.88),
}
_ARRAYS = ("unrelated", "hidden_weights", "hidden_bias", "weights")


def outcome_of(probability: float, strictness: Strictness) -> Outcome:
    reject_below, accept_from = THRESHOLDS[strictness]
    return "accept" if probability >= accept_from else "reject" if probability < reject_below else "unsure"


@dataclass(frozen=True)
class Calibration:
    """A network with one hidden layer. `unrelated` holds each signal's mean over unrelated pairs."""

    model: str
    unrelated: Vectors
    hidden_weights: Vectors
    hidden_bias: Vectors
    weights: Vectors
    bias: float

    def log_odds(self, signals: Vectors) -> Vectors:
        return np.maximum(signals @ self.hidden_weights + self.hidden_bias, 0) @ self.weights + self.bias  # type: ignore[no-any-return]

    def probability(self, signals: Vectors) -> Vectors:
        return 1 / (1 + np.exp(-np.clip(self.log_odds(signals), -30, 30)))  # type: ignore[no-any-return]

    def to_json(self) -> str:
        arrays = {name: getattr(self, name).astype(float).round(5).tolist() for name in _ARRAYS}
        head = {"format": _FORMAT, "model": self.model, "signals": SIGNALS, "bias": round(self.bias, 5)}
        return json.dumps(head | arrays) + "\n"

    @classmethod
    def read(cls, path: Path) -> Calibration:
        try:
            stored = json.loads(path.read_text("utf-8"))
            if stored["format"] != _FORMAT:
                raise ValueError("a newer wordjudge wrote it")
            arrays = {name: np.array(stored[name], np.float32) for name in _ARRAYS}
            # Signals are found by name, and one added since the fit carries no weight.
            chosen = np.array([[old == new for old in stored["signals"]] for new in SIGNALS], np.float32)
            arrays |= {name: chosen @ arrays[name] for name in ("unrelated", "hidden_weights")}
            return cls(stored["model"], bias=float(stored["bias"]), **arrays)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise BadInputError(
                f"The calibration {path} cannot be read ({error}); delete it, or calibrate again."
            ) from error


def own_calibration_path(model_key: str) -> Path:
    return data_dir() / "calibrations" / f"{hashlib.sha256(model_key.encode()).hexdigest()[:16]}.json"


def calibration_path(model_key: str) -> Path:
    """The user's own fit for the model; else the default model's, which is a fair guess for any."""
    own = own_calibration_path(model_key)
    return own if own.exists() else SHIPPED
