"""Making a network run well on this machine."""

import os
import types
from typing import Any

import torch

from embeddings.errors import ModelError

# Private to PyTorch, so they are used only where they exist.
_ONEDNN = ("_linear_pointwise", "_reorder_linear_weight")
_USUAL_ROWS = 64


def best_device() -> str:
    if chosen := os.environ.get("WORDJUDGE_DEVICE"):
        return chosen
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def best_precision(device: str) -> Any:
    """bfloat16 is exact enough, but only faster where the processor has instructions for it."""
    chosen = os.environ.get("WORDJUDGE_PRECISION")
    if chosen in ("float32", "bfloat16"):
        return getattr(torch, chosen)
    if chosen:
        raise ModelError(f"WORDJUDGE_PRECISION is {chosen!r}; set it to float32 or bfloat16, or unset it.")
    return torch.bfloat16 if device == "cpu" and has_bfloat16() else torch.float32


def has_bfloat16() -> bool:
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)())


def use_onednn(network: Any) -> None:
    """Send float32 linear layers to oneDNN, which beats PyTorch's default by a third on short texts."""
    if not (
        torch.backends.mkldnn.is_available() and all(hasattr(torch.ops.mkldnn, name) for name in _ONEDNN)
    ):
        return
    for layer in network.modules():
        if type(layer) is torch.nn.Linear and layer.weight.is_cpu and layer.weight.dtype == torch.float32:
            layer.forward = types.MethodType(_onednn_forward, layer)


def _onednn_forward(layer: Any, inputs: Any) -> Any:
    # Laid out on first use, so that a tower that never runs is never read from disk.
    if not hasattr(layer, "packed_weight"):
        layer.packed_weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), _USUAL_ROWS)
    return torch.ops.mkldnn._linear_pointwise(inputs, layer.packed_weight, layer.bias, "none", [], "")
