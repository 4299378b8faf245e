"""What the shipped vectors do to each score: `python -m bench.exactness PAIRS.csv...`.

The first run encodes every word of the knowledge table, which takes half an hour on two cores.
"""

import sys
from pathlib import Path

from judge.evaluation.measures import measure
from judge.evaluation.pairs import read_pairs
from judge.evaluation.runs import probabilities
from judge.scoring.scorer import Scorer


def main(files: list[Path]) -> None:
    scorers = [Scorer(None, print, use_shipped=use) for use in (True, False)]
    print("| Pairs | Shipped vectors | The models' own |\n| --- | --- | --- |")
    for file in files:
        pairs = read_pairs(file)
        related, pictures = [pair.related for pair in pairs], [pair.card.fingerprint for pair in pairs]
        scores = [measure(probabilities(each, pairs), related, pictures, "normal").score for each in scorers]
        print(f"| {file.stem} | {scores[0]:.2f} | {scores[1]:.2f} |", flush=True)


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
