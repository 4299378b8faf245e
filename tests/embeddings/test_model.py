"""Choosing, finding, caching and sharing a model: logic that needs no real weights."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from safetensors.numpy import save_file

import embeddings.model
from embeddings.batching import TextBatcher
from embeddings.errors import ModelError
from embeddings.model import CachedModel
from embeddings.spec import DEFAULT_MODEL, ModelSpec, parse_model


class Lengths:
    device = "cpu"

    def __init__(self):
        self.batches = []

    def encode_texts(self, texts):
        self.batches.append(list(texts))
        return np.array([[len(text), 1] for text in texts], np.float32)

    def encode_regions(self, image, boxes):
        return np.full((len(boxes), 2), image, np.float32)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "model").mkdir()
    save_file({"weight": np.ones(100, np.float32)}, tmp_path / "model" / "model.safetensors")
    return tmp_path / "model"


@pytest.fixture
def fake(monkeypatch):
    encoder = Lengths()
    monkeypatch.setattr(embeddings.model, "load_encoder", lambda spec, folder, notify: encoder)
    return encoder


def model_in(folder):
    return CachedModel(parse_model(str(folder)), folder.parent / "cache", print)


def test_names():
    assert parse_model(None) == parse_model(DEFAULT_MODEL.name) == DEFAULT_MODEL
    assert len(DEFAULT_MODEL.revision) == 40
    assert parse_model("open_clip:a/b@v2") == ModelSpec("a/b", "v2", "open_clip")
    with pytest.raises(ModelError, match="no_such_folder"):
        parse_model("./nowhere")


def test_vectors_are_cached_by_content_across_processes(folder, fake):
    model_in(folder).texts(["a", "bb", "a"])
    assert model_in(folder).texts(["bb", "ccc"])[:, 0].tolist() == [2, 3]
    assert fake.batches == [["a", "bb"], ["ccc"]]
    boxes = [(0, 0, 1, 1)]
    model_in(folder).regions("picture", lambda: 7, boxes)
    assert model_in(folder).regions("picture", pytest.fail, boxes).tolist() == [[7, 7]]


def test_other_weights_do_not_share_the_cache(folder, fake):
    model_in(folder).texts(["a"])
    save_file({"weight": np.ones(200, np.float32)}, folder / "model.safetensors")
    model_in(folder).texts(["a"])
    assert fake.batches == [["a"], ["a"]]


def test_a_damaged_cache_starts_afresh(folder, fake):
    model_in(folder).texts(["a"])
    next((folder.parent / "cache").iterdir()).write_bytes(b"junk" * 500)
    assert model_in(folder).texts(["a"]).tolist() == model_in(folder).texts(["a"]).tolist() == [[1, 1]]
    assert len(fake.batches) == 2


def test_a_cache_that_cannot_be_written_is_said_so_once(folder, fake):
    (folder.parent / "cache").touch()
    notices = []
    model = CachedModel(parse_model(str(folder)), folder.parent / "cache", lambda *told: notices.append(told))
    assert [model.texts([text])[0, 0] for text in ("a", "bb")] == [1, 2]
    assert [code for code, _ in notices] == ["loading", "cache_unusable"]


def test_half_a_model_is_refused_by_name(folder):
    weights = folder / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-50])
    with pytest.raises(ModelError, match=r"incomplete_folder.*model\.safetensors"):
        model_in(folder).check()


def test_a_folder_that_holds_no_model_is_refused(folder):
    with pytest.raises(ModelError, match="damaged_folder"):
        model_in(folder).texts(["a"])


def test_waiting_callers_share_one_batch():
    encoder, started, go_on = Lengths(), threading.Event(), threading.Event()

    def slow(texts):
        started.set()
        go_on.wait(30)
        return encoder.encode_texts(texts)

    batcher = TextBatcher(slow)
    with ThreadPoolExecutor(9) as pool:
        answers = [pool.submit(batcher.encode, ["x"])]
        started.wait(30)
        answers += [pool.submit(batcher.encode, ["x" * length]) for length in range(2, 10)]
        deadline = time.monotonic() + 30
        while len(batcher._waiting) < 9 and time.monotonic() < deadline:
            time.sleep(0.01)
        go_on.set()
    assert [answer.result(30)[0, 0] for answer in answers] == list(range(1, 10))
    assert [len(batch) for batch in encoder.batches] == [1, 8]


def test_a_failed_batch_does_not_block_the_next():
    batcher = TextBatcher(lambda texts: np.array([[1 / len(text)] for text in texts]))
    with pytest.raises(ZeroDivisionError):
        batcher.encode([""])
    assert batcher.encode(["ab"]).tolist() == [[0.5]]
