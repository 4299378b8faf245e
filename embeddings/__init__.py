"""Pictures and text to vectors. torch is imported only when a model first has to run."""

from embeddings.encoder import Box, Encoder, Vectors, unit
from embeddings.errors import ModelError
from embeddings.model import CachedModel
from embeddings.spec import DEFAULT_MODEL, MEANING_MODEL, ModelSpec, parse_model

__all__ = [
    "DEFAULT_MODEL",
    "MEANING_MODEL",
    "Box",
    "CachedModel",
    "Encoder",
    "ModelError",
    "ModelSpec",
    "Vectors",
    "parse_model",
    "unit",
]
