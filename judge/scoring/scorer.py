"""How likely it is that people would say a word relates to a picture."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from cards import Card
from embeddings.spec import parse_model
from judge.language import Word
from judge.scoring import colours
from judge.scoring.calibration import NEAR_MISSES, Calibration, calibration_path, held_back
from judge.scoring.concepts import NAMING, knowledge
from judge.scoring.evidence import KINDS, SIGNALS, Evidence, EvidenceFinder
from judge.scoring.forms import forms_to_weigh
from judge.scoring.sense import Senses, spoken_as
from judge.scoring.sight import CLEARLY_SEEN, Sight, look_at
from judge.scoring.vectors import VectorSource, caption

# Raise it when a change of code can change a verdict.
_METHOD = 1
_KIND_MASKS = {kind: np.isin(SIGNALS, KINDS[kind]) for kind in ("link", "near", "look")}
# What is essential to a plainly seen thing relates to it, even if the word is common: water, for a frog.
_ESSENTIAL_AND_SEEN = 0.85
# A colour this many standard deviations behind the thing's likeliest colour is an even bet.
_COLOUR_BEHIND = 1.2


@dataclass(frozen=True)
class Assessment:
    """`about` is the form that was weighed."""

    probability: float
    decided_by: str
    """A kind of evidence (`link`, `near`, `look`), `near_miss`, `colour` or `colour_of`."""
    about: str
    sight: Sight
    evidence: Evidence | None = None


class Scorer:
    def __init__(self, model: str | None, notify: Callable[[str], None], *, use_shipped: bool = True) -> None:
        self.vectors = VectorSource(parse_model(model), notify, use_shipped=use_shipped)
        self._senses = Senses(self.vectors)
        self._finder = EvidenceFinder(self.vectors)
        self.sight = lru_cache(maxsize=512)(lambda card: look_at(card, self.vectors))
        self._colours = lru_cache(maxsize=512)(
            lambda card: colours.colour_probabilities(card.image(colours.SIDE))
        )

    @cached_property
    def calibration(self) -> Calibration:
        return Calibration.read(calibration_path(self.vectors.spec.key))

    @cached_property
    def near_misses(self) -> Calibration:
        """Tells a fitting word from the name of a look-alike. It serves every model."""
        return Calibration.read(NEAR_MISSES)

    @property
    def is_calibrated(self) -> bool:
        return self.calibration.model == self.vectors.spec.key

    @cached_property
    def version(self) -> str:
        spec = self.vectors.spec
        coefficients = calibration_path(spec.key).read_bytes() + NEAR_MISSES.read_bytes()
        content = spec.key.encode() + coefficients + knowledge().digest.encode()
        version = f"{Path(spec.name).name}/{_METHOD}.{hashlib.sha256(content).hexdigest()[:8]}"
        return version if self.is_calibrated else f"{version}/uncalibrated"

    def prepare(self, cards: Sequence[Card], progress: Callable[[int, int], None] | None) -> None:
        for done, card in enumerate(cards, 1):
            self.vectors.views(card)
            if progress:
                progress(done, len(cards))

    def learn_words(self, words: Iterable[tuple[Word, str]]) -> None:
        self._senses.learn(
            (form, code) for word, code in words for forms in forms_to_weigh(word, code) for form in forms
        )

    def evidence(self, card: Card, form: str, language: str) -> Evidence:
        return self._finder.find(self.sight(card), self._senses.of(form, language))

    def assess(self, card: Card, word: Word, language: str) -> Assessment:
        """A phrase is as good as its first word (D7), and as the best of the others."""
        head, *rest = (
            max((self._assess_form(card, form, language) for form in forms), key=_probability)
            for forms in forms_to_weigh(word, language)
        )
        if not rest:
            return head
        best = max(rest, key=_probability)
        weakest = min(best, head, key=_probability)
        if head.decided_by == "colour" and weakest.probability > 0.2:
            return min(weakest, self._assess_colour_of(head, best.about, language), key=_probability)
        return weakest

    def _assess_form(self, card: Card, form: str, language: str) -> Assessment:
        sight, evidence = self.sight(card), self.evidence(card, form, language)
        place, relation = evidence.link or (0, None)
        # `orange` is a fruit before it is a colour only if the fruit is there.
        is_seen_thing = relation in NAMING and sight.peak[place] >= CLEARLY_SEEN
        if (colour := colours.colour_named(form)) and not is_seen_thing:
            return Assessment(_rounded(self._colours(card)[colour]), "colour", form, sight)
        related, no_near_miss = (
            each.probability(evidence.signals) for each in (self.calibration, self.near_misses)
        )
        if relation and sight.concepts[place].is_essential(form, language):
            related = max(related, _ESSENTIAL_AND_SEEN * float(sight.peak[place]))
        decided_by = "near_miss" if no_near_miss < 0.5 < related else self._weightiest(sight, evidence)
        return Assessment(_rounded(held_back(related, no_near_miss)), decided_by, form, sight, evidence)

    def _weightiest(self, sight: Sight, evidence: Evidence) -> str:
        """The kind of evidence that adds most to the odds."""
        if evidence.link and sight.peak[evidence.link[0]] >= CLEARLY_SEEN:
            # The other kinds then repeat the link: a listed word is also nearest to itself.
            return "link"
        kinds = [kind for kind in _KIND_MASKS if kind != "link" or evidence.link]
        contributions = self.calibration.contributions(evidence.signals)
        return max(kinds, key=lambda kind: float(contributions @ _KIND_MASKS[kind]))

    def _assess_colour_of(self, colour: Assessment, thing: str, language: str) -> Assessment:
        """A blue sky does not make a brown dog a `blue dog`: compare colours where the thing shows best."""
        (name, *_), code = spoken_as(thing, language)
        views = colour.sight.views
        view = views[int((views @ self.vectors.looks([name], code)[0]).argmax())]
        match = self.vectors.captions([caption(f"{each} {name}", "en") for each in colours.NAMES]) @ view
        claimed = match[list(colours.NAMES).index(colours.colour_named(colour.about) or "")]
        behind = float((match.max() - claimed) / match.std())
        probability = _rounded(float(1 / (1 + np.exp(3 * (behind - _COLOUR_BEHIND)))))
        return replace(colour, probability=probability, decided_by="colour_of")


def _probability(assessment: Assessment) -> float:
    return assessment.probability


def _rounded(probability: float) -> float:
    """0 and 1 are kept for rules and people."""
    return min(max(round(probability, 4), 0.0001), 0.9999)
