"""What the shortcuts do to each score: `python -m bench.exactness [--unshipped] PAIRS.csv...`.

Each way keeps its own vectors under build/, so a run that was stopped goes on where it was.
"""

import argparse
import os
from pathlib import Path

from judge.evaluation.measures import measure
from judge.evaluation.pairs import read_pairs
from judge.evaluation.runs import probabilities
from judge.scoring.scorer import Scorer


def scorer_on(backend: str, *, use_shipped: bool = True) -> Scorer:
    home = Path(__file__).parents[1] / "build" / "exactness" / backend
    os.environ.update(WORDJUDGE_BACKEND=backend, WORDJUDGE_PRECISION="float32", WORDJUDGE_HOME=str(home))
    return Scorer(None, lambda note: None, use_shipped=use_shipped)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--unshipped", action="store_true", help="also without shipped vectors: half an hour")
    arguments = parser.parse_args()
    scorers = {"As it runs": scorer_on("fast"), "The reference back end": scorer_on("reference")}
    if arguments.unshipped:
        scorers["The same, and no shipped vectors"] = scorer_on("reference", use_shipped=False)
    print(f"| Pairs | {' | '.join(scorers)} |\n|---|{'---|' * len(scorers)}")
    for file in arguments.files:
        pairs = read_pairs(file)
        related = [pair.related for pair in pairs]
        pictures = [pair.card.fingerprint for pair in pairs]
        found = [
            measure(probabilities(each, pairs), related, pictures, "normal") for each in scorers.values()
        ]
        print(f"| {file.stem} | {' | '.join(f'{each.score:.2f}' for each in found)} |", flush=True)


if __name__ == "__main__":
    main()
