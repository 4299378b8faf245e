"""Making a network run well on this machine."""

import os
import types
import warnings
from contextlib import nullcontext
from typing import Any

import torch

from embeddings import faults
from embeddings.errors import ModelError, Notify, cause_of

# Private to PyTorch, so they are used only where they exist.
_ONEDNN = ("_linear_pointwise", "_reorder_linear_weight", "_is_mkldnn_bf16_supported")
_USUAL_ROWS = 64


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


def use_onednn(network: Any) -> None:
    """Send linear layers to oneDNN, which beats PyTorch's default by a third on short texts."""
    if not (
        torch.backends.mkldnn.is_available() and all(hasattr(torch.ops.mkldnn, name) for name in _ONEDNN)
    ):
        return
    for layer in network.modules():
        if type(layer) is torch.nn.Linear and layer.weight.is_cpu and layer.weight.dtype == torch.float32:
            layer.packed = {}
            layer.forward = types.MethodType(_onednn_forward, layer)


def _onednn_forward(layer: Any, inputs: Any) -> Any:
    precision = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else torch.float32
    if precision == torch.bfloat16 and not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        return torch.nn.Linear.forward(layer, inputs)
    # Laid out on first use, so that a tower that never runs is never read from disk.
    if precision not in layer.packed:
        weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach().to(precision), _USUAL_ROWS)
        layer.packed[precision] = weight, None if layer.bias is None else layer.bias.detach().to(precision)
    return torch.ops.mkldnn._linear_pointwise(inputs.to(precision), *layer.packed[precision], "none", [], "")
