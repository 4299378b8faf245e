"""Downloads, by the hub's real client from a mock of the hub, into a cache of the test's own."""

import hashlib
import json
import os
import re
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import numpy as np
import pytest
from huggingface_hub import constants
from PIL import Image
from safetensors.numpy import save

from embeddings.download import fetch, folder_of
from embeddings.errors import ModelError
from embeddings.model import CachedModel
from embeddings.spec import ModelSpec

COMMIT = "c0ffee00" * 5
SPEC = ModelSpec("maker/model")
WEIGHTS = save({"weight": np.arange(50_000, dtype=np.float32)})


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Answer)
        self.repositories = {SPEC.name: {"config.json": b"{}", "model.safetensors": WEIGHTS}}
        # A status and headers for each of the next requests, or None to answer one as usual.
        self.refusals = []
        self.cut_at = None
        self.etag = lambda content: hashlib.sha256(content).hexdigest()
        self.garbling = False
        self.requests = 0
        self.sent = []

    def publish(self, name, folder):
        files = (path for path in folder.rglob("*") if path.is_file())
        self.repositories[name] = {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def listed(path, content):
    entry = {"type": "file", "path": path, "size": len(content), "oid": "0" * 40}
    large = {"oid": hashlib.sha256(content).hexdigest(), "size": len(content), "pointerSize": 130}
    return entry | ({"lfs": large} if path.endswith(".safetensors") else {})


class Answer(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        if self.path == "/":
            return self.reply(404, {}, b"")
        if self.server.refusals and (refusal := self.server.refusals.pop(0)):
            return self.reply(*refusal, b"")
        if "Authorization" in self.headers:
            return self.reply(401, {"X-Error-Message": "Invalid credentials in Authorization header"}, b"")
        if self.path.startswith("/api/models/"):
            name = self.path.removeprefix("/api/models/").partition("/tree/")[0]
            files = [listed(*file) for file in self.server.repositories[name].items()]
            return self.reply(200, {}, json.dumps(files).encode())
        name, file = re.split(r"/resolve/\w+/", self.path[1:])
        content = self.server.repositories[name][file]
        headers = {"ETag": f'"{self.server.etag(content)}"', "X-Repo-Commit": COMMIT}
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        if self.command == "GET":
            self.server.sent.append((file, start))
        if start:
            headers["Content-Range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
        content = content[:-1] + b"?" if self.server.garbling and len(content) > 2 else content
        end = None if start else self.server.cut_at
        return self.reply(206 if start else 200, headers, content[start:], end)

    do_HEAD = do_GET

    def reply(self, status, headers, content, end=None):
        self.send_response(status)
        for header in (headers | {"Content-Length": str(len(content))}).items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content[:end])

    def log_message(self, *_):
        pass


@pytest.fixture
def mock(monkeypatch, tmp_path):
    server = Hub()
    address = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    for name, value in {
        "ENDPOINT": address,
        "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        "DOWNLOAD_CHUNK_SIZE": 1000,
    }.items():
        monkeypatch.setattr(constants, name, value)
    server.pauses = []
    monkeypatch.setattr(time, "sleep", server.pauses.append)
    yield server
    server.shutdown()
    server.server_close()


def told(spec=SPEC):
    notices = []
    fetch(spec, lambda *told: notices.append(told))
    return [code for code, _ in notices if "downloading" not in code]


def fault(spec=SPEC):
    with pytest.raises(ModelError) as caught:
        fetch(spec, print)
    return caught.value.code


def stored(name="model.safetensors"):
    return (folder_of(SPEC) / name).read_bytes()


def test_one_copy_of_the_weights_is_fetched_once_where_the_hubs_client_finds_it(mock):
    extras = ["pytorch_model.bin", "onnx/model.onnx", "openvino/config.json", "../outside.json"]
    mock.repositories[SPEC.name] |= dict.fromkeys(extras, b"x")
    folder = fetch(SPEC, print)
    assert mock.sent == [("config.json", 0), ("model.safetensors", 0)]
    requests = mock.requests
    assert fetch(SPEC, pytest.fail) == folder and mock.requests == requests
    found = huggingface_hub.hf_hub_download(SPEC.name, "model.safetensors", local_files_only=True)
    assert found == str(folder / "model.safetensors")
    assert not huggingface_hub.scan_cache_dir().warnings


def test_a_dropped_connection_goes_on_where_it_stopped(mock):
    mock.cut_at = 120_000
    told()
    assert mock.sent[1:] == [("model.safetensors", 0), ("model.safetensors", 120_000)]
    assert stored() == WEIGHTS


def test_a_stale_token_does_not_hide_a_public_model(mock, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", False)
    monkeypatch.setenv("HF_TOKEN", "hf_expired")
    assert told() == ["stale_token"]
    assert stored() == WEIGHTS


def test_a_mirrors_own_etag_is_not_taken_for_a_checksum(mock):
    mock.etag = lambda content: hashlib.blake2s(content).hexdigest()
    assert told() == []
    assert stored() == WEIGHTS


def test_a_garbled_file_is_not_kept(mock):
    mock.garbling = True
    assert fault() == "garbled"
    mock.garbling = False
    told()
    assert stored() == WEIGHTS


@pytest.mark.parametrize(
    "answered_before, status, headers",
    [
        *((before, 429, {"RateLimit": '"api";r=0;t=55'}) for before in (0, 2)),
        (0, 503, {"Retry-After": "55"}),
    ],
)
def test_a_busy_hub_is_left_alone_for_as_long_as_it_asks(mock, answered_before, status, headers):
    mock.refusals = [None] * answered_before + [(status, headers)]
    told()
    assert stored() == WEIGHTS and max(mock.pauses) >= 55


def test_so_it_is_when_a_file_is_looked_up(mock):
    mock.refusals = [None] + [(429, {"RateLimit": '"resolvers";r=0;t=55'})] * 2
    told()
    assert stored() == WEIGHTS and max(mock.pauses) >= 55


@pytest.mark.parametrize(
    ("refusals", "code"),
    [
        ([None, (401, {"X-Error-Code": "GatedRepo"})], "gated"),
        ([None, (403, {})], "refused"),
        ([None] + [(503, {})] * 50, "hub_down"),
        ([(404, {"X-Error-Code": "RepoNotFound"})], "no_such_model"),
        ([(401, {})], "no_such_model"),
        ([(404, {"X-Error-Code": "RevisionNotFound"})], "no_such_revision"),
        ([(403, {})], "refused"),
        ([(429, {})] * 50, "hub_down"),
    ],
)
def test_each_refusal_has_its_own_advice(mock, refusals, code):
    mock.refusals = list(refusals)
    assert fault() == code


def test_so_do_offline_mode_a_bad_cache_and_a_repository_without_weights(mock, monkeypatch, tmp_path):
    mock.repositories["maker/export"] = {"config.json": b"{}", "onnx/model.onnx": b"x"}
    assert fault(ModelSpec("maker/export")) == "no_weights" and not mock.sent
    (tmp_path / "hub").touch()
    assert fault() == "cannot_store"
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert fault() == "offline_mode"


def test_no_network_is_reported_without_a_wait(mock):
    mock.shutdown()
    mock.server_close()
    assert fault() == "offline"
    assert mock.pauses == []


def test_one_shard_of_two_is_no_model(mock):
    first, second = (f"model-0000{number}-of-00002.safetensors" for number in (1, 2))
    mock.repositories[SPEC.name] = {first: save({"bias": np.ones(3)}), second: WEIGHTS}
    folder = fetch(SPEC, print)
    (folder / second).resolve().unlink()
    (folder / second).unlink()
    with pytest.raises(ModelError, match=f"incomplete_folder.*{second}"):
        fetch(ModelSpec(str(folder), is_folder=True), print)
    mock.sent = []
    told()
    assert mock.sent == [(second, 0)] and stored(second) == WEIGHTS


def test_a_damaged_blob_is_never_linked_back(mock):
    weights = huggingface_hub.hf_hub_download(SPEC.name, "model.safetensors", revision=COMMIT)
    spec = ModelSpec(SPEC.name, COMMIT)
    with open(weights, "r+b") as blob:  # noqa: PTH123
        blob.truncate(1000)
    shutil.rmtree(folder_of(spec))
    assert told(spec) == ["cut_file"]
    assert (folder_of(spec) / "model.safetensors").read_bytes() == WEIGHTS


def test_a_cut_file_is_fetched_again(mock):
    os.truncate(fetch(SPEC, print) / "model.safetensors", 1000)
    assert told() == ["cut_file"]
    assert stored() == WEIGHTS


def test_callers_that_start_together_download_once(mock):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(told, [SPEC] * 3, timeout=60))
    assert mock.sent == [("config.json", 0), ("model.safetensors", 0)]


TINY = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}


def assert_it_encodes(spec, cache):
    model = CachedModel(spec, cache, print)
    texts = model.texts(["a", "b a"])
    regions = model.regions("red", lambda: Image.new("RGB", (50, 40), "red"), [(0, 0, 1, 1), (0, 0, 0.5, 1)])
    assert texts.shape == regions.shape == (2, 16)
    assert texts[0] @ texts[1] < 0.9999


def test_a_clip_model_with_its_weights_in_a_subfolder_loads(mock, tmp_path):
    """The layout of sentence-transformers/clip-ViT-B-32, with small random weights."""
    from transformers import CLIPConfig, CLIPImageProcessor, CLIPModel, CLIPProcessor, CLIPTokenizer

    part = tmp_path / "clip" / "0_CLIPModel"
    vocabulary = {"a</w>": 0, "b</w>": 1, "<|startoftext|>": 3, "<|endoftext|>": 4}
    text = TINY | {"vocab_size": 5, "bos_token_id": 3, "eos_token_id": 4}
    CLIPModel(CLIPConfig(text_config=text, vision_config=TINY, projection_dim=16)).save_pretrained(part)
    CLIPProcessor(CLIPImageProcessor(), CLIPTokenizer(vocabulary, [])).save_pretrained(part)
    module = {"idx": 0, "name": "0", "path": part.name, "type": "sentence_transformers.models.CLIPModel"}
    (part.parent / "modules.json").write_text(json.dumps([module]))
    mock.publish("maker/clip", part.parent)
    assert_it_encodes(ModelSpec("maker/clip"), tmp_path)


def test_an_open_clip_model_with_a_borrowed_text_tower_loads_without_the_network(mock, tmp_path):
    """The layout of open_clip's XLM-R models, with small random weights."""
    import open_clip
    from safetensors.torch import save_model
    from transformers import XLMRobertaConfig, XLMRobertaTokenizer

    tower, own = tmp_path / "tower", tmp_path / "own"
    XLMRobertaConfig(vocab_size=8, **TINY).save_pretrained(tower)
    pieces = [(piece, 0.0) for piece in ("<s>", "<pad>", "</s>", "<unk>", "▁a", "▁b", "<mask>")]
    XLMRobertaTokenizer(pieces).save_pretrained(own)
    text = {"hf_tokenizer_name": "maker/tower", "hf_pooler_type": "mean_pooler"}
    config = {"embed_dim": 16, "vision_cfg": {"image_size": 32, "layers": 1, "width": 64, "patch_size": 16}}
    local_tower = text | {"hf_model_name": str(tower), "hf_model_pretrained": False}
    save_model(open_clip.CustomTextCLIP(**config, text_cfg=local_tower), own / "open_clip_model.safetensors")
    config |= {"custom_text": True, "text_cfg": text | {"hf_model_name": "maker/tower"}}
    (own / "open_clip_config.json").write_text(json.dumps({"model_cfg": config}))
    mock.publish("maker/tower", tower)
    mock.publish("maker/xlm", own)
    spec = ModelSpec("maker/xlm", backend="open_clip")
    CachedModel(spec, tmp_path, print).check()
    requests = mock.requests
    assert_it_encodes(spec, tmp_path)
    assert mock.requests == requests
