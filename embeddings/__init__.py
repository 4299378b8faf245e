"""Pictures and text to vectors. torch is imported only when a model first has to run."""

from embeddings.encoder import Encoder, Vectors, unit
from embeddings.errors import ModelError
from embeddings.model import CachedModel
from embeddings.spec import DEFAULT_MODEL, MEANING_MODEL, ModelSpec, parse_model

__all__ = [
    "DEFAULT_MODEL",
    "MEANING_MODEL",
    "CachedModel",
    "Encoder",
    "ModelError",
    "ModelSpec",
    "Vectors",
    "parse_model",
    "unit",
]
