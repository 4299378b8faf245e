"""Item response theory: a Rasch model with guessing, in which each difficulty is known only roughly.

Abilities and difficulties are in logits. A pupil knows a word with probability σ(ability − difficulty).
Averaged over a normal error in the difficulty that curve is flatter, so a doubtful word tells less.
catsim, mirt and adaptivetesting take difficulties as exact when they score, so this is written on numpy.

>>> words = [Item(difficulty) for difficulty in range(-5, 6)]
>>> belief = Belief.after([Response(word, word.difficulty < 2) for word in words], guess=0.0)
>>> 1 < belief.ability < 2, round(belief.error)
(True, 1)
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

# Fitted by `python -m evaluation.level`: the logits in a unit of log age, and the error that then remains.
LOGITS_PER_LOG_AGE = 6.4
LABEL_DOUBT = 1.4
# The English labels are wrong by 1.7, and a test that adapts to them is surer than it should be.
# Chosen on `python -m evaluation.level_simulation --seed 0`. It widens the error and moves no level.
_ERROR_PER_SPREAD = 1.2
# A pupil who knows the word still taps beside it, or mistypes it past recognition, this often.
SLIP = 0.02
ABILITIES: Array = np.linspace(-14, 14, 141)
_AGE_AT_ZERO = 6.0
# Wide, and the same for everybody, so that a result depends on the pupil's own answers alone.
_LOG_PRIOR = -0.5 * (ABILITIES / 4.0) ** 2
# However many answer a word, it is not quite as hard in the next class.
_LEAST_DOUBT = 0.4
_NEGLIGIBLE = 1e-4
_FEWEST_ANSWERS = 10
_FEWEST_REFINED = 10


class Item(NamedTuple):
    """`doubt` is the standard deviation of the difficulty's error."""

    difficulty: float
    doubt: float = LABEL_DOUBT

    @classmethod
    def learnt_at(cls, age: float) -> Self:
        return cls(round(LOGITS_PER_LOG_AGE * math.log(age / _AGE_AT_ZERO), 2))


class Response(NamedTuple):
    """`right` is 1 or 0, or the worth of a blind guess for a choice that was left blank."""

    item: Item
    right: float


@dataclass(frozen=True)
class Belief:
    """How likely each of `ABILITIES` is. `guess` is the chance of a right answer to an unknown word."""

    weights: Array
    guess: float

    @classmethod
    def after(cls, responses: Sequence[Response], guess: float) -> Self:
        return cls(_normalised(_LOG_PRIOR + _log_likelihoods(responses, guess).sum(axis=0)), guess)

    @property
    def ability(self) -> float:
        return float(self.weights @ ABILITIES)

    @property
    def spread(self) -> float:
        return math.sqrt(self.weights @ (ABILITIES - self.ability) ** 2)

    @property
    def error(self) -> float:
        """The standard error that a pupil's result states."""
        return _ERROR_PER_SPREAD * self.spread

    def information(self, items: Sequence[Item]) -> Array:
        """How much an answer to each is expected to tell."""
        likely = self.weights > _NEGLIGIBLE
        knows = chance_to_know(items, ABILITIES[likely])
        right = _chance_right(knows, self.guess)
        gradient = (1 - SLIP - self.guess) * _slopes(items) * knows * (1 - knows)
        information: Array = (gradient**2 / (right * (1 - right))) @ self.weights[likely]
        return information

    def shared_error(self, items: Sequence[Item]) -> float:
        """The part of `error` that is due to wrong difficulties, and so common to all who had the items."""
        information = self.information(items)
        doubts = np.array([item.doubt for item in items])
        return min(self.spread, float(np.linalg.norm(information * doubts)) * self.spread**2)


def chance_to_know(items: Sequence[Item], abilities: Array | float) -> Array:
    """A row for each item, and a column for each ability."""
    difficulties = np.array([item.difficulty for item in items], float)[:, None]
    chances: Array = 1 / (1 + np.exp(_slopes(items) * (difficulties - abilities)))
    return chances


def refined(
    labelled: Mapping[str, Item], papers: Sequence[Mapping[str, float]], guess: float
) -> dict[str, Item]:
    """Better items for the words that many have answered. A paper says how right each word's answer was.

    It always starts from the labels, and takes out any common shift or stretch. So words change places,
    but the scale stays where it is, however able the school is and however often this is done.
    """
    found = _estimates(labelled, papers, guess)
    if len(found) < _FEWEST_REFINED:
        return {}
    before = np.array([labelled[word].difficulty for word in found])
    after, doubts = np.array(list(found.values())).T
    trend = np.column_stack([np.ones_like(before), before])
    after -= trend @ np.linalg.lstsq(trend, after - before, rcond=None)[0]
    return {
        word: Item(round(float(difficulty), 2), round(math.hypot(doubt, _LEAST_DOUBT), 2))
        for word, difficulty, doubt in zip(found, after, doubts, strict=True)
    }


def _estimates(
    labelled: Mapping[str, Item], papers: Sequence[Mapping[str, float]], guess: float
) -> dict[str, Item]:
    """Each answer is weighed against the pupil's other answers. Difficulties share the abilities' grid."""
    right_at = _chance_right(chance_to_know([Item(each, 0) for each in ABILITIES], ABILITIES), guess).T
    evidence: dict[str, Array] = {}
    answers: dict[str, int] = {}
    for paper in papers:
        responses = {
            word: Response(labelled[word], right) for word, right in paper.items() if word in labelled
        }
        likelihoods = _log_likelihoods(list(responses.values()), guess)
        chances = _normalised(_LOG_PRIOR + likelihoods.sum(axis=0) - likelihoods) @ right_at
        for (word, (_, right)), chance in zip(responses.items(), chances, strict=True):
            evidence[word] = evidence.get(word, 0) + right * np.log(chance) + (1 - right) * np.log1p(-chance)
            answers[word] = answers.get(word, 0) + 1
    found = {}
    for word, log_likelihood in evidence.items():
        if answers[word] >= _FEWEST_ANSWERS:
            label, doubt = labelled[word]
            belief = Belief(_normalised(log_likelihood - 0.5 * ((ABILITIES - label) / doubt) ** 2), guess)
            found[word] = Item(belief.ability, belief.spread)
    return found


def _slopes(items: Sequence[Item]) -> Array:
    doubts = np.array([item.doubt for item in items], float)[:, None]
    slopes: Array = 1 / np.sqrt(1 + math.pi * doubts**2 / 8)
    return slopes


def _chance_right(knows: Array, guess: float) -> Array:
    return guess + (1 - SLIP - guess) * knows


def _log_likelihoods(responses: Sequence[Response], guess: float) -> Array:
    chances = _chance_right(chance_to_know([each.item for each in responses], ABILITIES), guess)
    right = np.array([each.right for each in responses], float)[:, None]
    likelihoods: Array = right * np.log(chances) + (1 - right) * np.log1p(-chances)
    return likelihoods


def _normalised(log_weights: Array) -> Array:
    weights = np.exp(log_weights - log_weights.max(axis=-1, keepdims=True))
    normalised: Array = weights / weights.sum(axis=-1, keepdims=True)
    return normalised
