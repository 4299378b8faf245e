"""How likely it is that people would say a word relates to a picture."""

import hashlib
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path

import numpy as np

from cards import Card
from cards.spots import Point, box_around
from embeddings.encoder import Vectors
from embeddings.spec import parse_model
from judge.language import Word
from judge.messages import Message
from judge.protocol import CLOSE_UPS
from judge.scoring import colours
from judge.scoring.calibration import (
    CHECKS,
    THRESHOLDS,
    Calibration,
    Checks,
    calibration_path,
    log_odds_of,
    probability_of,
    read_fitted,
)
from judge.scoring.close_up import look_closely
from judge.scoring.concepts import NAMING, PIVOT, knowledge
from judge.scoring.description import description_of
from judge.scoring.evidence import KINDS, Evidence, EvidenceFinder, Signals
from judge.scoring.forms import forms_to_weigh
from judge.scoring.sense import Senses, spoken_as
from judge.scoring.sight import CLEARLY_SEEN, Sight, look_at
from judge.scoring.stock import STOCK_WORDS, stock_words
from judge.scoring.vectors import VectorSource, caption, likeness

# Raise it when a change of code can change a verdict.
_METHOD = 3
_REJECTED, _ACCEPTED = THRESHOLDS["normal"]
# What is essential to a plainly seen thing relates to it, even if the word is common: water, for a frog.
_ESSENTIAL_AND_SEEN = 0.85
_NAMED_BY_THE_CARD = 0.92
_PART_OF_ITS_THING = 0.8
_CROSSED_OUT = 0.01
# Below this agreement of the two models, a word that the table lacks is guesswork.
_UNDERSTOOD = 0.3
# Neither a close look nor a phrase around it helps such a word.
RULED_OUT = ("crossed_out", "not_understood")
# People link `cat` with a dog, but would not let it pass: a near miss stays just under an even bet.
# So does a word that the judge does not understand.
_NEAR_MISS = 0.48
# A miss needs something to be near to: another thing of its kind, with several times its share.
_PLAINLY_OUTSHONE = 1.5


@dataclass(frozen=True)
class Assessment:
    probability: float
    decided_by: str
    """A kind of evidence (`link`, `near`, `look`), or the rule or check that had the last word."""
    about: str
    """The form that was weighed."""
    sight: Sight
    evidence: Evidence | None = None
    strength: float = 0
    """The log odds of the evidence, before any check or floor."""
    checked: dict[str, Signals] = field(default_factory=dict)
    """The check that gave the probability, if one did, with its signals. Fitting reads this."""


class Scorer:
    def __init__(
        self, model: str | None, notify: Callable[[Message], None], *, use_shipped: bool = True
    ) -> None:
        self.vectors = VectorSource(parse_model(model), notify, use_shipped=use_shipped)
        self._senses = Senses(self.vectors)
        self._finder = EvidenceFinder(self.vectors)
        self.sight = lru_cache(maxsize=256)(self._look_at)
        self._close_up = lru_cache(maxsize=64)(lambda card, point: look_closely(card, point, self.vectors))
        self._palette = lru_cache(maxsize=512)(lambda card: colours.palette_of(card.image(colours.SIDE)))

    @cached_property
    def calibration(self) -> Calibration:
        return read_fitted(calibration_path(self.vectors.spec.key), Calibration)

    @cached_property
    def checks(self) -> Checks:
        return read_fitted(CHECKS, Checks)

    def use(self, calibration: Calibration) -> None:
        """Judge with these coefficients and styles from now on."""
        self.calibration = calibration
        vars(self).pop("_styles", None)
        self.sight.cache_clear()

    def forget_pictures(self) -> None:
        for remembered in (self.sight, self._close_up, self._palette):
            remembered.cache_clear()

    @property
    def is_calibrated(self) -> bool:
        return self.calibration.model == self.vectors.spec.key

    @cached_property
    def version(self) -> str:
        spec = self.vectors.spec
        fitted = b"".join(path.read_bytes() for path in (calibration_path(spec.key), CHECKS, STOCK_WORDS))
        content = spec.key.encode() + fitted + knowledge().digest.encode()
        version = f"{Path(spec.name).name}/{_METHOD}.{hashlib.sha256(content).hexdigest()[:8]}"
        return version if self.is_calibrated else f"{version}/uncalibrated"

    def prepare(self, cards: Sequence[Card], progress: Callable[[int, int], None] | None) -> None:
        for done, card in enumerate(cards, 1):
            self.vectors.views(card)
            if not card.things:
                self._senses.learn(description_of(card).words.values())
            if progress:
                progress(done, len(cards))

    def learn_words(self, words: Iterable[tuple[Word, str]]) -> None:
        self._senses.learn(
            (form, code) for word, code in words for forms in forms_to_weigh(word, code) for form in forms
        )

    def evidence(self, card: Card, form: str, language: str) -> Evidence:
        return self._finder.find(self.sight(card), self._senses.of(form, language))

    def assess(self, card: Card, word: Word, language: str, point: Point | None = None) -> Assessment:
        """With a `point`, the judge also looks closely there. That may give less than no point does."""
        head, *rest = self._assess_parts(card, word, language, point)
        if not rest:
            return head
        best = max(rest, key=_probability)
        if head.decided_by == "colour" and best.probability >= _REJECTED:
            return min(best, self._assess_colour_of(head, best.about, language), key=_probability)
        weakest = min(best, head, key=_probability)
        # A phrase counts if its first word does (D7), and one other. Only if not does it need the model.
        if weakest.probability >= _ACCEPTED or weakest.decided_by in RULED_OUT:
            return weakest
        return self._assess_whole(card, word, language, [head, *rest])

    def names_a_sure_thing(self, card: Card, word: Word, language: str) -> bool:
        """Whether the word is a name for something that is surely there, as `farby` is for paints."""
        links = (
            link
            for text in (word.text, *word.lemmas)
            for link in knowledge().mentions(text, language).relations.items()
        )
        named = [place for place, relation in links if relation in NAMING]
        return bool(named) and not self.sight(card).sure.isdisjoint(named)

    def marks_out(self, card: Card, word: Word, language: str, readings: Iterable[Word]) -> bool:
        """Whether a word that fits the card is no stock word, or fits it better than it does most cards.

        `readings` are all the words that the player's text could be.
        """
        stock = stock_words()
        senses = stock.count(chain(*(forms_to_weigh(each, language)[0] for each in readings)), language)

        def is_telling(part: Assessment) -> bool:
            form, code = part.about, language
            mentions = knowledge().mentions(form, language)
            if mentions.translations and not mentions.relations:  # It is weighed as its translation.
                form, code = mentions.translations[0], PIVOT
            return part.strength > stock.bar(form, code, senses or 1, is_listed=bool(card.things))

        head, *rest = self._assess_parts(card, word, language)
        if not rest or (head.probability >= _ACCEPTED and is_telling(head)):
            return is_telling(head)
        # Behind a stock word, a string of guesses would find something on any card.
        return all(part.probability >= _REJECTED for part in rest) and any(map(is_telling, rest))

    def assess_form(self, card: Card, form: str, language: str) -> Assessment:
        sight = self.sight(card)
        evidence = self.evidence(card, form, language)
        signals = evidence.signals
        strength = self.calibration.log_odds(signals)
        place, relation = evidence.link or (0, None)
        # `orange` is a fruit before it is a colour only if the fruit is there.
        is_seen_thing = relation in NAMING and sight.peak[place] >= CLEARLY_SEEN
        if (colour := colours.colour_named(form)) and not is_seen_thing:
            found = self._palette(card).signals(colour)
            found |= {"strength": strength, "looks_like": signals["looks_like"]}
            floor = self._palette(card).least_probability(colour, is_expected=bool(signals["usual_colour"]))
            probability = _rounded(max(self.checks.colour.probability(found), floor))
            return Assessment(
                probability, "colour", form, sight, strength=strength, checked={"colour": found}
            )
        related = max(probability_of(strength), _ESSENTIAL_AND_SEEN * signals["essential"] ** 2)
        near_miss = 1 - self.checks.no_near_miss.probability(signals)
        near_miss *= min(signals["outshone"] / _PLAINLY_OUTSHONE, 1)
        if signals["name_told"] or signals["part_told"]:
            related = max(related, _NAMED_BY_THE_CARD if signals["name_told"] else _PART_OF_ITS_THING)
            near_miss = 0
        probability = (1 - near_miss) * related + near_miss * min(related, _NEAR_MISS)
        decided_by = "near_miss" if min(near_miss, related) > 0.5 else self._weightiest(sight, evidence)
        if signals["name_crossed_out"]:
            probability = _CROSSED_OUT
            decided_by = "crossed_out"
        elif self._senses.of(form, language).understanding < _UNDERSTOOD and not signals["name_told"]:
            probability = min(probability, _NEAR_MISS)
            decided_by = "not_understood"
        return Assessment(_rounded(probability), decided_by, form, sight, evidence, strength)

    def _look_at(self, card: Card) -> Sight:
        return look_at(card, self.vectors, self._senses, self._styles)

    @cached_property
    def _styles(self) -> Vectors:
        """Another model's vectors mean nothing to this one."""
        return np.array(self.calibration.styles if self.is_calibrated else [], np.float32)

    def _assess_parts(
        self, card: Card, word: Word, language: str, point: Point | None = None
    ) -> list[Assessment]:
        parts = []
        for forms in forms_to_weigh(word, language):
            found = [self.assess_form(card, form, language) for form in forms]
            if point:
                found += [self.assess_at(card, point, each, language) for each in found]
            parts.append(max(found, key=_probability))
        return parts

    def assess_at(self, card: Card, point: Point, first: Assessment, language: str) -> Assessment:
        """What a close look makes of a form that has been assessed on the whole picture."""
        if first.decided_by in RULED_OUT:
            return first
        if first.decided_by == "colour":
            picture = card.image(colours.SIDE * 4)
            spot = picture.crop(box_around(point, CLOSE_UPS[0], picture.size))
            probability = colours.palette_of(spot).probability_when_shown(
                colours.colour_named(first.about) or ""
            )
            return replace(first, probability=_rounded(probability))
        close_up = self._close_up(card, point)
        sense = self._senses.of(first.about, language)
        found = close_up.signals(first.sight, sense) | {
            "strength": min(first.strength, log_odds_of(_ACCEPTED))
        }
        probability = self.checks.pointed.probability(found)
        if close_up.outshone(first.sight, sense) > _PLAINLY_OUTSHONE * (first.decided_by != "near_miss"):
            probability = min(probability, _NEAR_MISS)
        return replace(
            first, probability=_rounded(probability), decided_by="point", checked={"pointed": found}
        )

    def _weightiest(self, sight: Sight, evidence: Evidence) -> str:
        """The kind of evidence that adds most to the odds."""
        if evidence.link and sight.peak[evidence.link[0]] >= CLEARLY_SEEN:
            # The other kinds then repeat the link: a listed word is also nearest to itself.
            return "link"
        kinds = ("link", "near", "look") if evidence.link else ("near", "look")
        return max(kinds, key=lambda kind: self.calibration.contribution(evidence.signals, KINDS[kind]))

    def _assess_whole(self, card: Card, word: Word, language: str, parts: list[Assessment]) -> Assessment:
        """A weak word need not sink a phrase, if the picture is more like the phrase than like its parts."""
        spoken = [spoken_as(part.about, language) for part in parts]
        text, code = word.text, language
        if language != PIVOT and all(tongue == PIVOT for _, tongue in spoken):
            text, code = " ".join(names[0] for names, _ in spoken), PIVOT
        whole = self.assess_form(card, text, code)
        head, *rest = parts
        best = max(rest, key=_probability)
        weakest, strongest = sorted((head, best), key=_probability)
        look = self._senses.of(text, code).look
        weak, strong = (self._senses.of(part.about, language) for part in (weakest, strongest))
        views = whole.sight.views
        of_weak = self.evidence(card, weakest.about, language).signals
        found = {
            "whole": whole.strength,
            "weakest": log_odds_of(weakest.probability),
            "strongest": min(log_odds_of(strongest.probability), 3),
            "gain": float(likeness(views, look).max() - likeness(views, strong.look).max()),
            "belong_together": float(weak.meaning @ strong.meaning),
            # A word of many uses, such as `fresh`, is weak alone on any card; another thing's name is wrong.
            "weak_uses": math.log1p(len(weak.relations)),
            **{f"weak_{name}": of_weak[name] for name in ("name_unlinked", "looks_like", "near_word")},
        }
        probability = _rounded(self.checks.phrase.probability(found))
        shown = weakest
        if probability >= _ACCEPTED:
            shown = max(replace(whole, about=word.text), strongest, key=_probability)
            if shown.decided_by in ("near_miss", "colour"):
                shown = replace(whole, about=word.text, decided_by="look")
        return replace(shown, probability=probability, checked={"phrase": found})

    def _assess_colour_of(self, colour: Assessment, thing: str, language: str) -> Assessment:
        """A blue sky does not make a brown dog a `blue dog`: compare colours where the thing shows best."""
        (name, *_), code = spoken_as(thing, language)
        views = colour.sight.views
        showing = views[np.argsort(-likeness(views, self.vectors.looks([name], code)[0]))[:3]].mean(axis=0)
        match = self.vectors.captions([caption(f"{each} {name}", PIVOT) for each in colours.NAMES]) @ showing
        claimed = match[list(colours.NAMES).index(colours.colour_named(colour.about) or "")]
        found = {
            "behind": float((match.max() - claimed) / match.std()),
            "ahead": float((claimed - match.mean()) / match.std()),
            "colour": min(log_odds_of(colour.probability), 2),
        }
        probability = _rounded(self.checks.colour_of.probability(found))
        return replace(colour, probability=probability, decided_by="colour_of", checked={"colour_of": found})


def _probability(assessment: Assessment) -> float:
    return assessment.probability


def _rounded(probability: float) -> float:
    """0 and 1 are kept for rules and people."""
    return min(max(round(probability, 4), 0.0001), 0.9999)
