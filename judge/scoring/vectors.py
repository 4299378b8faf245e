"""Every vector that scoring needs: shipped with the package if it is, else from a model."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from cards import Card
from embeddings.encoder import Box, Vectors, unit
from embeddings.model import CachedModel
from embeddings.spec import MEANING_MODEL, ModelSpec
from judge.messages import Message
from judge.paths import cache_dir
from judge.scoring.concepts import knowledge
from judge.scoring.shipped import ShippedTable, shipped

# A bare `pes` or `list` could be in either language; a sentence settles it.
_CAPTIONS = {"en": "a picture of {}", "sk": "na obrázku je {}"}
_PATCHES = 14
_SAMPLE_SIZE = 128


def _windows(side: int, starts: Sequence[int]) -> list[Box]:
    """Square windows on the network's grid of patches."""
    edges = [(round(start / _PATCHES, 3), round((start + side) / _PATCHES, 3)) for start in starts]
    return [(left, top, right, bottom) for top, bottom in edges for left, right in edges]


# The whole picture, then overlapping windows, because a scene hides its small things.
COARSE_VIEWS: list[Box] = [(0, 0, 1, 1), *_windows(5, (0, 3, 6, 9))]
VIEWS = COARSE_VIEWS + _windows(3, (0, 2, 4, 6, 8, 10, 11))


def caption(word: str, language: str) -> str:
    return _CAPTIONS[language].format(word)


def likeness(rows: Vectors, vector: Vectors) -> Vectors:
    """`rows @ vector`, but without waking BLAS's threads, which go on spinning and slow the model down."""
    return np.einsum("ij,j->i", rows, vector)  # type: ignore[no-any-return]


def concept_captions() -> list[str]:
    """Two for each concept. Their mean names things better than either, in photographs too."""
    names = [concept.as_seen("en") for concept in knowledge().concepts]
    return [f"{medium} of {name}" for medium in ("a picture", "a simple drawing") for name in names]


def sample_words(language: str) -> list[str]:
    """A fixed spread of words, whose mean vector is what all words have in common."""
    concepts = knowledge().concepts
    return [concept.name(language) for concept in concepts[:: len(concepts) // _SAMPLE_SIZE]]


class VectorSource:
    """A word's *look* is its vector in the picture model; its *meaning*, in the word-to-word model."""

    def __init__(
        self, spec: ModelSpec, notify: Callable[[Message], None], *, use_shipped: bool = True
    ) -> None:
        def tell(code: str, values: dict[str, object]) -> None:
            notify(Message(f"model.{code}", **values))

        self.spec = spec
        self._use_shipped = use_shipped
        self._picture_model = CachedModel(spec, cache_dir(), tell)
        self._meaning_model = CachedModel(MEANING_MODEL, cache_dir(), tell)
        self.regions = self._picture_model.regions
        self.glance = self._picture_model.glance
        self._common_looks: dict[str, Vectors] = {}

    def check(self) -> None:
        self._picture_model.check()
        self._meaning_model.check()

    def get_ready(self) -> None:
        """Load now what a word that is not shipped needs."""
        self._picture_model.get_ready()
        self._meaning_model.get_ready()

    def views(self, card: Card) -> Vectors:
        """A built-in card lists all its small parts, and needs no small windows to find them."""
        if not card.things:
            return self.regions(card.look, card.image, VIEWS)
        table = self._table("cards", self._picture_model)
        if table and card.fingerprint in table.rows:
            return table.vectors([card.fingerprint])[0]  # type: ignore[no-any-return]
        return self.regions(card.fingerprint, card.image, COARSE_VIEWS)

    def captions(self, texts: Sequence[str]) -> Vectors:
        return self._texts("looks", self._picture_model, texts)

    def raw_meanings(self, words: Sequence[str]) -> Vectors:
        return self._texts("meanings", self._meaning_model, words)

    def looks(self, words: Sequence[str], language: str) -> Vectors:
        if language not in self._common_looks:
            sample = [caption(word, language) for word in sample_words(language)]
            self._common_looks[language] = self.captions(sample).mean(axis=0)
        return unit(self.captions([caption(word, language) for word in words]) - self._common_looks[language])

    def meanings(self, words: Sequence[str]) -> Vectors:
        return unit(self.raw_meanings(words) - self._common_meaning)

    @cached_property
    def concept_looks(self) -> Vectors:
        pictures, drawings = np.split(self.captions(concept_captions()), 2)
        return unit(pictures + drawings)

    def company(self, concepts: Sequence[int]) -> Vectors:
        """How these concepts look on the whole, unlike concepts in general."""
        return unit(self._distinct_looks[list(concepts)].sum(axis=0))

    def likeness_to_concepts(self, look: Vectors) -> Vectors:
        return likeness(self._distinct_looks, look)

    @cached_property
    def _distinct_looks(self) -> Vectors:
        return unit(self.concept_looks - self.concept_looks.mean(axis=0))

    @cached_property
    def _common_meaning(self) -> Vectors:
        return self.raw_meanings(sample_words("en")).mean(axis=0)  # type: ignore[no-any-return]

    def _table(self, name: str, model: CachedModel) -> ShippedTable | None:
        return shipped(name) if self._use_shipped and shipped(name).model == model.spec.key else None

    def _texts(self, name: str, model: CachedModel, texts: Sequence[str]) -> Vectors:
        table = self._table(name, model)
        if table is None:
            return model.texts(texts)
        missing = [text for text in texts if text not in table.rows]
        if not missing:
            return table.vectors(texts)
        computed = dict(zip(missing, model.texts(missing), strict=True))
        return np.stack([computed[text] if text in computed else table.vectors([text])[0] for text in texts])
