"""What a user would write: transformers in float32, card vectors kept, each word encoded as it comes.

`python -m bench.baseline verdict|table|game PICTURES` or `python -m bench.baseline serve PICTURES PORT`.
"""

import sys
from pathlib import Path

import torch
from PIL import Image
from transformers import AutoModel, AutoProcessor, logging

from bench.server import serve
from embeddings.download import fetch
from embeddings.spec import DEFAULT_MODEL


class Baseline:
    def __init__(self, pictures: list[Path]) -> None:
        # Their notes would land in the middle of the table.
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        folder = fetch(DEFAULT_MODEL, print)
        self._model = AutoModel.from_pretrained(folder, dtype=torch.float32).eval()
        self._processor = AutoProcessor.from_pretrained(folder)
        pixels = self._processor(images=[Image.open(path) for path in pictures], return_tensors="pt")
        with torch.inference_mode():
            vectors = self._model.get_image_features(**pixels).pooler_output
        self._cards = {path.stem: vector for path, vector in zip(pictures, vectors, strict=True)}

    def score(self, card: str, word: str) -> float:
        tokens = self._processor(
            text=[word.lower()], padding="max_length", max_length=64, return_tensors="pt"
        )
        with torch.inference_mode():
            vector = self._model.get_text_features(**tokens).pooler_output[0]
        return float(torch.cosine_similarity(vector, self._cards[card], dim=0))


def main(mode: str, folder: str, *rest: str) -> None:
    pictures = sorted(Path(folder).glob("*.png"))
    baseline = Baseline(pictures[:1] if mode == "verdict" else pictures)
    if mode == "serve":
        serve(baseline.score, int(rest[0]))
    for word in rest if mode != "serve" else ():
        baseline.score(pictures[0].stem, word)
    print("ready", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
