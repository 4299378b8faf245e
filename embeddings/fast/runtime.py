"""Running a network on the processor."""

import os
from pathlib import Path

from numpy.typing import NDArray

from embeddings.encoder import Vectors
from embeddings.weights import Weights

# ONNX Runtime reports its use to its makers, unless it is told otherwise before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

onnxruntime.disable_telemetry_events()

# One word is too little work to share among more.
_MOST_THREADS = 8


class Network:
    """An input that is named after a tensor of `weights` is given that tensor, straight from its file."""

    def __init__(self, source: Path | bytes, weights: Weights) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = _threads()
        # Waking a thread for each small step wastes it, but one that spins for long stalls a busy machine.
        options.add_session_config_entry("session.intra_op.spin_duration_us", "100")
        # The graphs are written as they should run, and a search for better ones only delays the start.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])
        names = [each.name for each in self._session.get_inputs()]
        self._borrowed = {name: weights[name] for name in names if name in weights}

    def run(self, **inputs: NDArray) -> list[Vectors]:  # type: ignore[type-arg]
        return self._session.run(None, inputs | self._borrowed)  # type: ignore[no-any-return]


def _threads() -> int:
    if (chosen := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return int(chosen)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)
