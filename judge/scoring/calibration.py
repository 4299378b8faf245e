"""Fitted coefficients: from signals to a probability, and from that to a verdict."""

import hashlib
import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, TypeVar

from judge import documents
from judge.documents import Data, Format
from judge.errors import BadInputError
from judge.messages import Message
from judge.paths import data_dir
from judge.protocol import Outcome, Strictness

FOLDER = Path(__file__).parent / "fitted"
SHIPPED = FOLDER / "calibration.json"
CHECKS = FOLDER / "checks.json"
# Rejected below the first probability, accepted from the second.
THRESHOLDS: dict[Strictness, tuple[float, float]] = {
    "lenient": (0.15, 0.5),
    "normal": (0.3, 0.7),
    "strict": (0.5, 0.9),
}

Record = TypeVar("Record")


def outcome_of(probability: float, strictness: Strictness) -> Outcome:
    reject_below, accept_from = THRESHOLDS[strictness]
    return "accept" if probability >= accept_from else "reject" if probability < reject_below else "unsure"


def probability_of(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def log_odds_of(probability: float) -> float:
    return math.log(probability / (1 - probability))


@dataclass(frozen=True)
class Coefficient:
    weight: float
    unrelated: float = 0
    """The signal's mean over the unrelated pairs."""


@dataclass(frozen=True)
class Logistic:
    """A logistic model. A signal that it does not name carries no weight."""

    bias: float
    signals: dict[str, Coefficient]

    def log_odds(self, signals: Mapping[str, float]) -> float:
        return self.bias + sum(each.weight * signals.get(name, 0) for name, each in self.signals.items())

    def probability(self, signals: Mapping[str, float]) -> float:
        return probability_of(self.log_odds(signals))

    def contribution(self, signals: Mapping[str, float], names: Iterable[str]) -> float:
        """What these signals add to the log odds, against those of an average unrelated pair."""
        known = ((signals[name], self.signals[name]) for name in names if name in self.signals)
        return sum((value - each.unrelated) * each.weight for value, each in known)


def _from_format_1(old: Data) -> Data:
    """Format 1 weighed other signals. Each of those is predicted from today's, and hands its weight on."""
    predictions = json.loads((FOLDER / "format-1-signals.json").read_text("utf-8"))
    usual = read_fitted(SHIPPED, Calibration).signals
    bias = old["bias"]
    weights = dict.fromkeys(usual, 0.0)
    for name in predictions.keys() & dict(old["signals"]):
        weight = old["signals"][name]["weight"]
        bias += weight * predictions[name]["bias"]
        for signal, share in predictions[name]["shares"].items():
            weights[signal] += weight * share
    signals = {name: {"weight": weights[name], "unrelated": usual[name].unrelated} for name in usual}
    return {"model": old["model"], "bias": bias, "signals": signals}


@dataclass(frozen=True)
class Calibration(Logistic):
    """Whether a word relates to a picture, for one picture model."""

    FORMAT: ClassVar = Format(version=2, upgrades={1: _from_format_1})

    model: str
    styles: list[list[list[float]]] = field(default_factory=list)
    """The outlines of the kinds of picture that it was fitted on; see `judge.scoring.styles`."""


@dataclass(frozen=True)
class Checks:
    """The small models for special cases. They serve every picture model."""

    FORMAT: ClassVar = Format()

    no_near_miss: Logistic
    colour: Logistic
    colour_of: Logistic
    phrase: Logistic
    pointed: Logistic


def read_fitted(path: Path, kind: type[Record]) -> Record:
    try:
        return documents.read(json.loads(path.read_text("utf-8")), kind)
    except (OSError, ValueError, BadInputError) as error:
        fault = error.message if isinstance(error, BadInputError) else error
        raise BadInputError(Message("measuring.damaged_calibration", path=path, fault=fault)) from error


def as_text(fitted: object) -> str:
    """JSON with a line for each field."""
    fields = (f' "{name}": {json.dumps(value)}' for name, value in documents.write(fitted).items())
    return "{\n" + ",\n".join(fields) + "\n}\n"


def own_calibration_path(model_key: str) -> Path:
    return data_dir() / "calibrations" / f"{hashlib.sha256(model_key.encode()).hexdigest()[:16]}.json"


def calibration_path(model_key: str) -> Path:
    """The user's own fit for the model; else the default model's, which is a fair guess for any."""
    own = own_calibration_path(model_key)
    return own if own.exists() else SHIPPED
