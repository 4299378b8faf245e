"""A fault of a library, a device or memory is never blamed on the model's files."""

import builtins
import re
from pathlib import Path

import pytest
import torch

import embeddings
from embeddings import faults, hardware
from embeddings.download import fetch
from embeddings.errors import ModelError
from embeddings.model import CachedModel, load_encoder
from embeddings.spec import DEFAULT_MODEL, MEANING_MODEL
from judge import JudgeUnavailableError, LocalJudge
from judge.messages import messages_of

NO_KERNELS = "CUDA error: no kernel image is available for execution on the device\nFor debugging consider…"


def failing(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.fixture
def gpu(monkeypatch):
    """torch says that there is a card, and computing on it works."""
    ones = torch.ones
    monkeypatch.delenv("WORDJUDGE_DEVICE", raising=False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", lambda *size, device=None, **more: ones(*size, **more))


def test_a_gpu_is_used_if_there_is_one(gpu):
    assert hardware.best_device(pytest.fail) == "cuda"


def test_a_gpu_without_kernels_gives_way_to_the_processor_unless_it_was_asked_for(gpu, monkeypatch):
    monkeypatch.setattr(torch, "ones", failing(RuntimeError(NO_KERNELS)))
    notices = []
    assert hardware.best_device(lambda *told: notices.append(told)) == "cpu"
    assert [(code, values["cause"]) for code, values in notices] == [
        ("gpu_unusable", NO_KERNELS.splitlines()[0])
    ]
    monkeypatch.setenv("WORDJUDGE_DEVICE", "cuda")
    with pytest.raises(ModelError, match="device_failed"):
        hardware.best_device(pytest.fail)


@pytest.mark.slow
def test_a_gpu_that_fails_under_the_model_is_named(gpu, monkeypatch):
    from sentence_transformers import SentenceTransformer

    def move(model, device):
        if device != "cpu":
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return model

    monkeypatch.setattr(SentenceTransformer, "to", move)
    with pytest.raises(ModelError, match="device_failed"):
        load_encoder(MEANING_MODEL, fetch(MEANING_MODEL, print), print)


@pytest.mark.parametrize(
    ("backend", "error"),
    [
        ("reference", OSError('[WinError 126] Error loading "c10.dll" or one of its dependencies.')),
        ("reference", RuntimeError("operator torchvision::nms does not exist")),
        ("fast", ImportError("DLL load failed while importing onnxruntime_pybind11_state")),
    ],
)
@pytest.mark.slow
def test_a_library_that_does_not_load_is_named(backend, error, monkeypatch, tmp_path):
    def broken_import(name, *rest, real=builtins.__import__, **more):
        if name in ("embeddings.hardware", "embeddings.fast.encoders"):
            raise error
        return real(name, *rest, **more)

    monkeypatch.setenv("WORDJUDGE_BACKEND", backend)
    monkeypatch.setattr(builtins, "__import__", broken_import)
    with pytest.raises(ModelError, match="broken_library"):
        CachedModel(MEANING_MODEL, tmp_path, print).texts(["cow"])


def test_running_out_of_memory_is_named(tmp_path):
    with pytest.raises(ModelError, match="no_memory"), faults.reading(DEFAULT_MODEL, tmp_path):
        torch.empty(2**58, dtype=torch.uint8)


def test_a_fault_is_worded_in_both_languages(monkeypatch):
    monkeypatch.setenv("WORDJUDGE_BACKEND", "quick")
    with pytest.raises(JudgeUnavailableError, match="WORDJUDGE_BACKEND is “quick”") as caught:
        LocalJudge()
    assert "má hodnotu „quick“" in caught.value.text("sk")


def test_the_catalogue_has_every_code_and_no_other():
    source = "".join(path.read_text("utf-8") for path in Path(embeddings.__file__).parent.rglob("*.py"))
    raised = set(re.findall(r'(?:ModelError|notify|_naming|_tell_once)\(\s*"(\w+)"', source))
    assert (
        raised
        <= messages_of("en", "model").keys() - {"preparing_dictionaries"}
        <= set(re.findall(r'"(\w+)"', source))
    )
