import pytest

from embeddings.download import fetch
from embeddings.model import load_encoder
from embeddings.spec import DEFAULT_MODEL


@pytest.fixture(scope="package")
def reference():
    """The default model in sentence-transformers and float32."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORDJUDGE_PRECISION", "float32")
        return load_encoder(DEFAULT_MODEL, fetch(DEFAULT_MODEL, print), print)


def cosines(first, second):
    return (first * second).sum(axis=1)
