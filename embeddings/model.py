"""A model that loads when it is first needed, and remembers what it has computed."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from embeddings.batching import TextBatcher
from embeddings.cache import VectorCache
from embeddings.download import check_files, damaged, fetch
from embeddings.encoder import Box, Encoder, Vectors
from embeddings.errors import ModelError, Notice, Notify, cause_of
from embeddings.spec import ModelSpec

if TYPE_CHECKING:
    from PIL.Image import Image

# transformers' lazy imports and weight loading are not safe from two threads at once.
_loading = threading.Lock()


def load_encoder(spec: ModelSpec, folder: Path) -> Encoder:
    # OpenMP's idle threads spin by default, which makes a model many times slower on a busy machine.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    try:
        if spec.backend == "open_clip":
            from embeddings.open_clip_backend import OpenClipEncoder

            return OpenClipEncoder(folder)
        from embeddings.sentence_transformers_backend import SentenceTransformersEncoder

        return SentenceTransformersEncoder(folder)
    except ModelError:
        raise
    except ImportError as error:
        raise ModelError("broken_library", cause=cause_of(error)) from error
    except Exception as error:  # Each loader has its own errors for a bad file.
        raise damaged(spec, folder, cause_of(error)) from error


class CachedModel:
    """Safe to share between threads."""

    def __init__(self, spec: ModelSpec, cache_folder: Path, notify: Notify) -> None:
        self.spec = spec
        self._notify = notify
        self._cache = VectorCache(cache_folder, spec.key)
        self._encoder: Encoder | None = None
        self._running = threading.Lock()
        self._batcher = TextBatcher(self._encode_texts)

    def check(self) -> Path:
        """Download the model if need be, and see that its files are whole."""
        folder = fetch(self.spec, self._notify)
        check_files(self.spec, folder)
        return folder

    def texts(self, texts: Sequence[str]) -> Vectors:
        found = self._cache.get([f"text:{text}" for text in texts])
        if missing := list(dict.fromkeys(text for text in texts if f"text:{text}" not in found)):
            found.update(
                zip((f"text:{text}" for text in missing), self._batcher.encode(missing), strict=True)
            )
        return np.stack([found[f"text:{text}"] for text in texts])

    def regions(self, content_key: str, draw: Callable[[], Image], boxes: Sequence[Box]) -> Vectors:
        """A vector for each box of a picture, which is drawn only if they are not cached."""
        key = f"regions:{content_key}:{list(boxes)}"
        if (stored := self._cache.get([key]).get(key)) is not None:
            return stored.reshape(len(boxes), -1)
        picture = draw()
        with self._running:
            vectors = self._loaded().encode_regions(picture, boxes)
        self._cache.put({key: vectors})
        return vectors

    def _encode_texts(self, texts: Sequence[str]) -> Vectors:
        with self._running:
            vectors = self._loaded().encode_texts(texts)
        self._cache.put({f"text:{text}": vector for text, vector in zip(texts, vectors, strict=True)})
        return vectors

    def _loaded(self) -> Encoder:
        if self._encoder is None:
            with _loading:
                folder = self.check()
                self._notify(Notice("loading", model=self.spec.short_name))
                self._encoder = load_encoder(self.spec, folder)
        return self._encoder
