"""Measuring or calibrating one model on files of pairs."""

import csv
import io
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from judge.errors import BadInputError, own_errors
from judge.evaluation.fitting import check_enough, fit, signals_of
from judge.evaluation.measures import Measures, measure
from judge.evaluation.pairs import Pair, read_pairs
from judge.protocol import Strictness
from judge.scoring.calibration import outcome_of, own_calibration_path
from judge.scoring.scorer import Scorer

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def probabilities(scorer: Scorer, pairs: Sequence[Pair]) -> list[float]:
    scorer.learn_words((pair.word, pair.language) for pair in pairs)
    return [scorer.assess(pair.card, pair.word, pair.language).probability for pair in pairs]


class Evaluation:
    """Bad files are refused on creation, before any slow work."""

    def __init__(
        self, files: Sequence[Path], model: str | None, notify: Callable[[str], None], out: Path | None = None
    ) -> None:
        if out and any(out.resolve() == file.resolve() for file in files):
            raise BadInputError(f"{out} is one of the pair files; give --out another name.")
        if out and out.is_dir():
            raise BadInputError(f"{out} is a folder; give --out the name of a file.")
        self._files = [(file, read_pairs(file)) for file in files]
        self._pairs = [pair for _, pairs in self._files for pair in pairs]
        self._out = out
        with own_errors():
            self._scorer = Scorer(model, notify)

    @property
    def version(self) -> str:
        return self._scorer.version

    def look(self, progress: Callable[[int, int], None]) -> None:
        with own_errors():
            self._scorer.vectors.check()
            self._scorer.prepare(list(dict.fromkeys(pair.card for pair in self._pairs)), progress)

    def measure(self, strictness: Strictness) -> list[tuple[Path, int, Measures]]:
        """Each file's number of pairs and its measures; the rows are written out if that was asked for."""
        results, rows = [], []
        for file, pairs in self._files:
            with own_errors():
                found = probabilities(self._scorer, pairs)
            related, pictures = [p.related for p in pairs], [p.card.fingerprint for p in pairs]
            results.append((file, len(pairs), measure(found, related, pictures, strictness)))
            rows += [
                {**pair.cells, "probability": f"{each:.4f}", "verdict": outcome_of(each, strictness)}
                for pair, each in zip(pairs, found, strict=True)
            ]
        if self._out:
            _write(self._out, _as_csv(rows))
        return results

    def calibrate(self) -> Path:
        related = np.array([pair.related for pair in self._pairs])
        check_enough(related)
        with own_errors():
            signals, places = signals_of(self._scorer, self._pairs)
        key = self._scorer.vectors.spec.key
        path = own_calibration_path(key)
        _write(path, fit(key, signals, related[places]).to_json())
        return path


def _as_csv(rows: list[dict[str, str]]) -> str:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for cells in (columns, *([row.get(column, "") for column in columns] for row in rows)):
        writer.writerow(f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell for cell in cells)
    return text.getvalue()


def _write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    except OSError as error:
        raise BadInputError(f"{path} cannot be written ({error.strerror}); choose another place.") from error
