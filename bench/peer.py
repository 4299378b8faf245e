"""The quickest ready-made way to right vectors: the text tower exported as it is, on plain ONNX Runtime.

It only embeds the word and takes a cosine with a stored vector, so it looks at no picture.
`python -m bench.peer export FOLDER`, then `python -m bench.peer game FOLDER WORD...` or `serve FOLDER PORT`.
"""

import os
import sys
from pathlib import Path

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from bench.server import serve
from embeddings.download import fetch
from embeddings.spec import DEFAULT_MODEL


class Peer:
    def __init__(self, folder: Path) -> None:
        # This file pads to the 64 tokens that the model needs.
        self._tokenizer = Tokenizer.from_file(str(fetch(DEFAULT_MODEL, print) / "tokenizer.json"))
        self._session = onnxruntime.InferenceSession(folder / "text.onnx", providers=["CPUExecutionProvider"])
        self._card = np.load(folder / "cow.npy")

    def score(self, card: str, word: str) -> float:
        tokens = np.array([self._tokenizer.encode(word.lower()).ids])
        vector = self._session.run(["vector"], {"tokens": tokens})[0][0]
        return float(vector @ self._card / np.linalg.norm(vector))


def export(folder: Path) -> None:
    """`cow.npy` is written last, and so marks a finished export."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    source = fetch(DEFAULT_MODEL, print)
    tower = AutoModel.from_pretrained(
        source, dtype=torch.float32, attn_implementation="eager"
    ).text_model.eval()
    tokens = AutoTokenizer.from_pretrained(source)(
        ["cow"], padding="max_length", max_length=64, return_tensors="pt"
    )
    folder.mkdir(parents=True, exist_ok=True)
    with torch.no_grad():
        names = {"input_names": ["tokens"], "output_names": ["states", "vector"]}
        torch.onnx.export(tower, (tokens["input_ids"],), folder / "text.onnx", dynamo=False, **names)
        cow = tower(tokens["input_ids"]).pooler_output[0]
    np.save(folder / "cow.npy", (cow / cow.norm()).numpy())


def main(mode: str, folder: str, *rest: str) -> None:
    if mode == "export":
        return export(Path(folder))
    peer = Peer(Path(folder))
    if mode == "serve":
        if peer.score("", "cow") < 0.9999:
            raise SystemExit(f"The export in {folder} gives wrong vectors; delete it.")
        return serve(peer.score, int(rest[0]))
    for word in rest:
        peer.score("", word)
    return print("ready", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
