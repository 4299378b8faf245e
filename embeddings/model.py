"""A model that loads when it is first needed, and remembers what it has computed."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from embeddings import faults
from embeddings.batching import TextBatcher
from embeddings.cache import VectorCache
from embeddings.download import fetch, fetch_text_config, folder_of
from embeddings.encoder import Box, Encoder, Vectors
from embeddings.errors import ModelError, Notify
from embeddings.fast.files import NETWORKS, NetworkFiles
from embeddings.spec import DEFAULT_MODEL, ModelSpec

if TYPE_CHECKING:
    from PIL.Image import Image

# transformers' lazy imports and weight loading are not safe from two threads at once.
_loading = threading.Lock()


def takes_fast_path(spec: ModelSpec) -> bool:
    """The default models do, unless the user asks for the reference back end or for a GPU."""
    chosen = os.environ.get("WORDJUDGE_BACKEND") or "fast"
    if chosen not in ("fast", "reference"):
        raise ModelError("bad_setting", name="WORDJUDGE_BACKEND", value=chosen, choices="fast, reference")
    return spec in NETWORKS and chosen == "fast" and (os.environ.get("WORDJUDGE_DEVICE") or "cpu") == "cpu"


def load_encoder(spec: ModelSpec, folder: Path, notify: Notify) -> Encoder:
    """The reference back end for this model."""
    # OpenMP's idle threads spin by default, which makes a model many times slower on a busy machine.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    with faults.importing():
        from embeddings.hardware import best_device

        if spec.backend == "open_clip":
            from embeddings.open_clip_backend import OpenClipEncoder
        else:
            from embeddings.sentence_transformers_backend import SentenceTransformersEncoder
    device = best_device(notify)
    with faults.reading(spec, folder):
        if spec.backend == "open_clip":
            return OpenClipEncoder(folder, device, fetch_text_config(folder, notify))
        return SentenceTransformersEncoder(folder, device)


class CachedModel:
    """Safe to share between threads."""

    def __init__(self, spec: ModelSpec, cache_folder: Path, notify: Notify) -> None:
        self.spec = spec
        self._notify = notify
        self._fast = takes_fast_path(spec)
        self._cache_folder = cache_folder
        self._cache = VectorCache(cache_folder, spec.key, notify)
        # The back ends give the same vectors for a picture, but only nearly the same for a text.
        self._text_key = ("fast text:{}" if self._fast else "text:{}").format
        self._files: NetworkFiles | None = None
        self._encoder: Encoder | None = None
        self._running = threading.Lock()
        self._batcher = TextBatcher(self._encode_texts)

    def check(self) -> Path:
        """Download the model and make its fast networks if need be, and see that its files are whole."""
        with faults.reading(self.spec, folder_of(self.spec)):
            folder = fetch(self.spec, self._notify)
            if self.spec.backend == "open_clip":
                fetch_text_config(folder, self._notify)
            if self._fast and self._files is None:
                files = NetworkFiles(self.spec, folder, self._cache_folder, self._notify)
                files.make_all()
                self._files = files
        return folder

    def get_ready(self) -> None:
        """Load now what a new text needs."""
        with self._using_encoder() as encoder:
            encoder.encode_texts(["ready"])

    def texts(self, texts: Sequence[str]) -> Vectors:
        keys = {text: self._text_key(text) for text in texts}
        found = self._cache.get(list(keys.values()))
        if missing := [text for text, key in keys.items() if key not in found]:
            found.update(zip((keys[text] for text in missing), self._batcher.encode(missing), strict=True))
        return np.stack([found[keys[text]] for text in texts])

    def regions(
        self, content_key: str, draw: Callable[[], Image], boxes: Sequence[Box], part: str = ""
    ) -> Vectors:
        """A vector for each box of a picture or a `part` of it, drawn only if they are not cached."""
        key = ":".join(filter(None, ("regions", content_key, part, str(list(boxes)))))
        if (stored := self._cache.get([key]).get(key)) is not None:
            return stored.reshape(len(boxes), -1)
        picture = draw()
        with self._using_encoder() as encoder:
            vectors = encoder.encode_regions(picture, boxes)
        self._cache.put({key: vectors}, content_key)
        return vectors

    def glance(self, picture: Image) -> Vectors:
        """A whole picture's vector. It is not cached, because nobody has agreed to keep the picture yet."""
        with self._using_encoder() as encoder:
            return encoder.encode_regions(picture, [(0, 0, 1, 1)])[0]  # type: ignore[no-any-return]

    def _encode_texts(self, texts: Sequence[str]) -> Vectors:
        with self._using_encoder() as encoder:
            vectors = encoder.encode_texts(texts)
        self._cache.put(dict(zip(map(self._text_key, texts), vectors, strict=True)))
        return vectors

    @contextmanager
    def _using_encoder(self) -> Iterator[Encoder]:
        with self._running:
            if self._encoder is None:
                self._encoder = self._load(self.check())
            with faults.running(self._encoder.device):
                yield self._encoder

    def _load(self, folder: Path) -> Encoder:
        if self._files is None:
            with _loading:
                self._notify("loading", {"model": self.spec.short_name})
                return load_encoder(self.spec, folder, self._notify)
        with faults.importing():
            from embeddings.fast.encoders import MiniLmEncoder, SiglipEncoder
        return (SiglipEncoder if self.spec == DEFAULT_MODEL else MiniLmEncoder)(folder, self._files)
