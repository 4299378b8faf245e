"""The three networks of the default models, written out from their weights.

Nearly all of a rare word's time goes to the text tower, which reads 64 positions however short the text is.
Plain dynamic int8 spoils its vectors (cosines down to 0.85), because a few huge numbers, the same for every
text, set the scale. So each linear layer's mean input at each position, over the sample texts, is multiplied
out beforehand in float32, and only a text's difference from it is rounded. Each row has its own step, so a
vector does not depend on its batch. The other two networks stay in float32: rounding pictures even to
bfloat16 moves a score by 0.6.

Raise `files.FORMAT` with any change here or in `graph`.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from embeddings.encoder import Vectors
from embeddings.fast.graph import Graph
from embeddings.fast.inputs import CAPTION_LENGTH, GRID, PATCH, CaptionReader, model_weights
from embeddings.fast.runtime import Network

_LAYERS = range(12)
_WIDTH = 768
_SIGLIP_EPSILON = 1e-6
_BERT_EPSILON = 1e-12
# The text tower's first layer copies a text into some of its positions. These others then hold little that
# the rest do not, so they are not computed: their keys and values are estimated from the rest.
_IDLE = [0, 1, 2, 3, 4, 5, 7, 9, 10, 11, 15, 20, 22, 31, 32, 37, 38, 41, 42, 43, 44, 52, 59, 62]
_RIDGE = 1e-3
# Any varied short texts would do: only the mean and covariance of what they cause are kept.
_SAMPLE_WORDS = {
    "a picture of {}": """barn, anchor, sorrow, juggling, velvet, a harbour at night, thermostat, purple,
        grandmother, marzipan, slippery, archipelago, tax, wheelbarrow, ferret, democracy, steam engine,
        whisper, goalkeeper, lichen, sunburnt, xylophonist, oath, pickled herring, phantasmagoria, ombudsman,
        hullabaloo, bric-a-brac, ne'er-do-well, kohlrabi, jack-in-the-box, susurration""",
    "na obrázku je {}": """komín, závisť, čučoriedka, plávať, drevený, železničná stanica, kováč, hmla,
        svadba, lopúch, ponorka, rozprávkový, chvost, bryndza, spravodlivosť, vŕtačka, jazvec, tichý,
        námestie, gombík, ľahostajnosť, štvorlístok, poľnohospodárstvo, zmrzlinárka, dážďovka, ošúchaný,
        krasokorčuľovanie, šťavnatý, veľkonočný korbáč, hvezdáreň, rušňovodič, mäsožravý""",
    "{}": "a simple drawing of a kite, a photo of two dogs running on a beach, lantern, stará lipa",
}
_SAMPLE = [form.format(word.strip()) for form, words in _SAMPLE_WORDS.items() for word in words.split(",")]


@dataclass(frozen=True)
class _Usual:
    """What the text tower's linear layers are given, over the sample."""

    means: dict[str, Vectors]
    """Positions × width."""
    covariances: dict[str, NDArray[np.float64]]
    """Positions × positions, for the layers that make queries."""

    def estimator(self, layer: str, held: list[int]) -> NDArray[np.float64]:
        """By least squares: how every position differs from its mean, given how those `held` do."""
        covariance = self.covariances[layer]
        among_held = covariance[np.ix_(held, held)]
        ridge = _RIDGE * among_held.diagonal().mean() * np.eye(len(held))
        estimator = covariance[:, held] @ np.linalg.inv(among_held + ridge)
        estimator[held] = np.eye(len(held))
        return estimator


def captions(folder: Path) -> bytes:
    """SigLIP's text tower, in whole numbers: `tokens` (texts × positions × width) to a vector a text."""
    usual = _usual_inputs(folder)
    graph = Graph(model_weights(folder))
    state = graph.input("tokens", [None, CAPTION_LENGTH, _WIDTH])
    held = list(range(CAPTION_LENGTH))
    for number in _LAYERS:
        # Only the last position is read in the end.
        wanted = held[-1:] if number == _LAYERS[-1] else [each for each in held if each not in _IDLE]
        state = _rounded_layer(graph, state, f"text_model.encoder.layers.{number}", usual, held, wanted)
        held = wanted
    return graph.finish(_text_vector(graph, state))


def long_captions(folder: Path) -> bytes:
    """`captions` in float32, for a text that is longer than those which its shortcuts were fitted on."""
    graph = Graph(model_weights(folder), borrowing=True)
    state, _ = _exact_text_tower(graph)
    return graph.finish(_text_vector(graph, state))


def pictures(folder: Path) -> bytes:
    """SigLIP's picture tower: one picture's `patches` to a vector for each mask in `boxes`."""
    graph = Graph(model_weights(folder), borrowing=True)
    patches = graph.input("patches", [1, GRID**2, 3 * PATCH**2])
    boxes = graph.input("boxes", [1, None, GRID**2], np.int32)
    embedding = "vision_model.embeddings.patch_embedding"
    matrix = graph.apply("Flatten", graph.weight(f"{embedding}.weight"))
    state = graph.affine(patches, matrix, graph.weight(f"{embedding}.bias"))
    state = graph.apply("Add", state, graph.weight("vision_model.embeddings.position_embedding.weight"))
    for number in _LAYERS:
        state, _ = _exact_layer(graph, state, f"vision_model.encoder.layers.{number}")
    state = graph.norm(state, "vision_model.post_layernorm", _SIGLIP_EPSILON)
    return graph.finish(_pooled(graph, state, boxes))


def meanings(folder: Path) -> bytes:
    """MiniLM, a BERT: `tokens` (texts × positions × width) and their `mask` to a vector for each token."""
    graph = Graph(model_weights(folder))
    mask = graph.input("mask", [None, None], np.int32)
    state = graph.norm(graph.input("tokens", [None, None, None]), "embeddings.LayerNorm", _BERT_EPSILON)
    for layer in (f"encoder.layer.{number}" for number in _LAYERS):
        queries, keys, values = (
            graph.linear(state, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")
        )
        change = graph.linear(graph.attention(queries, keys, values, mask), f"{layer}.attention.output.dense")
        state = graph.apply("Add", state, change)
        state = graph.norm(state, f"{layer}.attention.output.LayerNorm", _BERT_EPSILON)
        hidden = graph.apply("Gelu", graph.linear(state, f"{layer}.intermediate.dense"))
        state = graph.apply("Add", state, graph.linear(hidden, f"{layer}.output.dense"))
        state = graph.norm(state, f"{layer}.output.LayerNorm", _BERT_EPSILON)
    return graph.finish(state)


def _exact_layer(graph: Graph, state: str, layer: str) -> tuple[str, dict[str, str]]:
    """A SigLIP layer in float32: its output, and what each of its linear layers is given."""
    normed = graph.norm(state, f"{layer}.layer_norm1", _SIGLIP_EPSILON)
    attended = graph.attention(*(graph.linear(normed, f"{layer}.self_attn.{part}_proj") for part in "qkv"))
    state = graph.apply("Add", state, graph.linear(attended, f"{layer}.self_attn.out_proj"))
    normed_again = graph.norm(state, f"{layer}.layer_norm2", _SIGLIP_EPSILON)
    hidden = graph.apply("FastGelu", graph.linear(normed_again, f"{layer}.mlp.fc1"))
    given = {
        f"{layer}.self_attn.q_proj": normed,
        f"{layer}.self_attn.out_proj": attended,
        f"{layer}.mlp.fc1": normed_again,
        f"{layer}.mlp.fc2": hidden,
    }
    return graph.apply("Add", state, graph.linear(hidden, f"{layer}.mlp.fc2")), given


def _exact_text_tower(graph: Graph) -> tuple[str, dict[str, str]]:
    """Its last layer's output, and what each of its linear layers is given."""
    state = graph.input("tokens", [None, CAPTION_LENGTH, _WIDTH])
    given: dict[str, str] = {}
    for number in _LAYERS:
        state, more = _exact_layer(graph, state, f"text_model.encoder.layers.{number}")
        given |= more
    return state, given


def _text_vector(graph: Graph, state: str) -> str:
    last = graph.apply("Gather", state, graph.constant(-1, np.int64), axis=1)
    return graph.linear(graph.norm(last, "text_model.final_layer_norm", _SIGLIP_EPSILON), "text_model.head")


def _usual_inputs(folder: Path) -> _Usual:
    graph = Graph(model_weights(folder), borrowing=True)
    _, given = _exact_text_tower(graph)
    network = Network(graph.finish(*given.values()), graph.weights)
    sums: dict[str, Any] = dict.fromkeys(given, 0)
    products: dict[str, Any] = {layer: 0 for layer in given if layer.endswith("q_proj")}
    for tokens in CaptionReader(folder).read(_SAMPLE):
        for layer, (rows,) in zip(given, network.run(tokens=tokens[None]), strict=True):
            exact = rows.astype(np.float64)
            sums[layer] += exact
            if layer in products:
                products[layer] += exact @ exact.T
    means = {layer: total / len(_SAMPLE) for layer, total in sums.items()}
    return _Usual(
        {layer: mean.astype(np.float32) for layer, mean in means.items()},
        {layer: total / len(_SAMPLE) - means[layer] @ means[layer].T for layer, total in products.items()},
    )


def _rounded_layer(
    graph: Graph, state: str, layer: str, usual: _Usual, held: list[int], wanted: list[int]
) -> str:
    """`_exact_layer` in whole numbers. `state` has the positions `held`, and the result those `wanted`."""

    def narrowed(value: str) -> str:
        rows = [held.index(position) for position in wanted]
        return value if wanted == held else graph.apply("Gather", value, graph.integers(*rows), axis=1)

    def linear(value: str, part: str) -> str:
        mean = usual.means[f"{layer}.{part}"][wanted]
        return graph.rounded_linear(graph.rounded(value, mean), mean, f"{layer}.{part}")

    def for_all_positions(part: str) -> str:
        difference = graph.rounded_product(rounded, f"{layer}.{part}")
        if len(held) < CAPTION_LENGTH:
            estimator = graph.constant(usual.estimator(f"{layer}.self_attn.q_proj", held))
            difference = graph.apply("MatMul", estimator, difference)
        return graph.with_usual(difference, usual_normed, f"{layer}.{part}")

    usual_normed = usual.means[f"{layer}.self_attn.q_proj"]
    rounded = graph.rounded(graph.norm(state, f"{layer}.layer_norm1", _SIGLIP_EPSILON), usual_normed[held])
    asking = (narrowed(rounded[0]), narrowed(rounded[1]))
    queries = graph.rounded_linear(asking, usual_normed[wanted], f"{layer}.self_attn.q_proj")
    keys = for_all_positions("self_attn.k_proj")
    attended = graph.attention(queries, keys, for_all_positions("self_attn.v_proj"))
    state = graph.apply("Add", narrowed(state), linear(attended, "self_attn.out_proj"))
    hidden = linear(graph.norm(state, f"{layer}.layer_norm2", _SIGLIP_EPSILON), "mlp.fc1")
    return graph.apply("Add", state, linear(graph.apply("FastGelu", hidden), "mlp.fc2"))


def _pooled(graph: Graph, patches: str, boxes: str) -> str:
    """SigLIP's pooling head, whose one query looks at the patches of each box in turn."""
    head = "vision_model.head"
    matrices = np.split(graph.weights[f"{head}.attention.in_proj_weight"], 3)
    biases = np.split(graph.weights[f"{head}.attention.in_proj_bias"], 3)
    query = graph.constant(graph.weights[f"{head}.probe"] @ matrices[0].T + biases[0])
    one_for_each_box = graph.apply("Concat", graph.apply("Shape", boxes, end=2), graph.integers(1), axis=0)
    keys = graph.affine(patches, graph.constant(matrices[1]), graph.constant(biases[1]))
    values = graph.affine(patches, graph.constant(matrices[2]), graph.constant(biases[2]))
    attended = graph.attention(graph.apply("Expand", query, one_for_each_box), keys, values, boxes)
    state = graph.linear(attended, f"{head}.attention.out_proj")
    hidden = graph.linear(graph.norm(state, f"{head}.layernorm", _SIGLIP_EPSILON), f"{head}.mlp.fc1")
    return graph.apply("Add", state, graph.linear(graph.apply("FastGelu", hidden), f"{head}.mlp.fc2"))
