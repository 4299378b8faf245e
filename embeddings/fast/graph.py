"""Writing the layers of a transformer as an ONNX graph. A value is known by its name in the graph."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from onnx import helper, numpy_helper

from embeddings.encoder import Vectors
from embeddings.weights import Weights

_RUNTIME = "com.microsoft"
_RUNTIMES_OWN = {"FastGelu", "FusedMatMul", "MatMulIntegerToFloat", "MultiHeadAttention"}
_HEADS = 12
# With all eight bits, a sum of two products overflows on processors that have AVX2 but no VNNI.
_LARGEST_WEIGHT = 63


class Graph:
    """With `borrowing`, weights are left in the model's file and become inputs; else they are copied in."""

    def __init__(self, weights: Weights, *, borrowing: bool = False) -> None:
        self.weights = weights
        self._borrowing = borrowing
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)]
        self._model = helper.make_model(helper.make_graph([], "network", [], []), opset_imports=opsets)
        self._model.ir_version = 9
        self._graph = self._model.graph

    def input(self, name: str, shape: Sequence[int | None], dtype: Any = np.float32) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def constant(self, value: ArrayLike, dtype: Any = np.float32) -> str:
        name = f"constant{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def weight(self, name: str) -> str:
        tensor = self.weights[name]
        return self.input(name, tensor.shape) if self._borrowing else self.constant(tensor)

    def apply(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"value{len(self._graph.node)}"
        domain = _RUNTIME if operator in _RUNTIMES_OWN else ""
        self._graph.node.append(helper.make_node(operator, inputs, [name], domain=domain, **attributes))
        return name

    def integers(self, *numbers: int) -> str:
        return self.constant(numbers, np.int64)

    def norm(self, value: str, layer: str, epsilon: float) -> str:
        scale = self.weight(f"{layer}.weight")
        return self.apply("LayerNormalization", value, scale, self.weight(f"{layer}.bias"), epsilon=epsilon)

    def linear(self, value: str, layer: str) -> str:
        return self.affine(value, self.weight(f"{layer}.weight"), self.weight(f"{layer}.bias"))

    def affine(self, value: str, matrix: str, bias: str) -> str:
        return self.apply("Add", self.apply("FusedMatMul", value, matrix, transB=1), bias)

    def attention(self, queries: str, keys: str, values: str, mask: str = "") -> str:
        """`mask` is 1 for each key that may be looked at: a row for each text, or for each of its queries."""
        masking = ("", mask) if mask else ()
        return self.apply("MultiHeadAttention", queries, keys, values, *masking, num_heads=_HEADS)

    def rounded(self, value: str, usual: Vectors) -> tuple[str, str]:
        """How `value` differs from `usual` (positions × width), as bytes, and the step of each row's bytes.

        A row has its own step, so that a text's vector does not depend on the rest of its batch.
        """
        difference = self.apply("Sub", value, self.constant(usual))
        rows = self.apply("Reshape", difference, self.integers(-1, usual.shape[1]))
        highest = self.apply("ReduceMax", rows, self.integers(1), keepdims=0)
        lowest = self.apply("ReduceMin", rows, self.integers(1), keepdims=0)
        reach = self.apply("Max", highest, self.apply("Neg", lowest), self.constant(1e-9))
        step = self.apply("Div", reach, self.constant(127))
        zero = self.apply("Expand", self.constant(128, np.uint8), self.apply("Shape", step))
        as_bytes = self.apply("QuantizeLinear", rows, step, zero, axis=0)
        return (
            self.apply("Reshape", as_bytes, self.integers(-1, *usual.shape)),
            self.apply("Reshape", step, self.integers(-1, len(usual), 1)),
        )

    def rounded_linear(self, rounded: tuple[str, str], usual: Vectors, layer: str) -> str:
        """`linear` in whole numbers. The usual part is multiplied now, so rounding touches only the rest."""
        return self.with_usual(self.rounded_product(rounded, layer), usual, layer)

    def rounded_product(self, rounded: tuple[str, str], layer: str) -> str:
        as_bytes, step = rounded
        matrix = self.weights[f"{layer}.weight"]
        matrix_step: NDArray[np.float32] = np.abs(matrix).max(axis=1) / _LARGEST_WEIGHT
        return self.apply(
            "MatMulIntegerToFloat",
            as_bytes,
            self.constant(np.round(matrix.T / matrix_step), np.int8),
            step,
            self.constant(matrix_step),
            self.constant(128, np.uint8),
        )

    def with_usual(self, difference: str, usual: Vectors, layer: str) -> str:
        """Adds what the linear layer makes of its usual input."""
        output = usual @ self.weights[f"{layer}.weight"].T + self.weights[f"{layer}.bias"]
        return self.apply("Add", difference, self.constant(output))

    def finish(self, *outputs: str) -> bytes:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(np.float32))
        self._graph.output.extend(helper.make_tensor_value_info(name, kind, None) for name in outputs)
        return self._model.SerializeToString()  # type: ignore[no-any-return]
