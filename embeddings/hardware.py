"""Making a network run well on this machine."""

import os
import warnings
from contextlib import nullcontext
from typing import Any

import torch

from embeddings import faults
from embeddings.errors import ModelError, Notify, cause_of


def best_device(notify: Notify) -> str:
    """A GPU counts only if it can compute: torch also calls one available that it has no kernels for."""
    if chosen := os.environ.get("WORDJUDGE_DEVICE"):
        with faults.running(chosen):
            _try_out(chosen)
        return chosen
    for device, backend in (("cuda", torch.cuda), ("mps", torch.backends.mps)):
        if backend.is_available():
            try:
                _try_out(device)
            except Exception as error:  # A driver's faults have many classes.
                notify("gpu_unusable", {"device": device, "cause": cause_of(error)})
            else:
                return device
    return "cpu"


def _try_out(device: str) -> None:
    # torch warns at length of a card that it does not support.
    with warnings.catch_warnings(action="ignore"):
        ones = torch.ones(2, 2, device=device)
        (ones @ ones).sum().item()


def text_precision(device: str) -> Any:
    """bfloat16 is only faster where the processor has instructions for it.

    Pictures stay in float32: each is encoded once, and its rounding would reach every verdict on it.
    """
    chosen = os.environ.get("WORDJUDGE_PRECISION")
    if chosen in ("float32", "bfloat16"):
        return getattr(torch, chosen)
    if chosen:
        raise ModelError("bad_setting", name="WORDJUDGE_PRECISION", value=chosen, choices="float32, bfloat16")
    return torch.bfloat16 if device == "cpu" and has_bfloat16() else torch.float32


def has_bfloat16() -> bool:
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)())


def computing_in(precision: Any, device: str) -> Any:
    """A context in which matrix products take this precision; sums and norms stay in float32."""
    if precision == torch.float32:
        return nullcontext()
    return torch.autocast(torch.device(device).type, precision)
