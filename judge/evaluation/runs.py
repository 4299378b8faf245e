"""Measuring or calibrating one model on files of pairs."""

from collections.abc import Callable, Sequence
from pathlib import Path

from cards.exports import write_csv
from judge.errors import BadInputError, own_errors
from judge.evaluation.fitting import by_picture, calibrate
from judge.evaluation.measures import Measures, measure
from judge.evaluation.pairs import Pair, read_pairs
from judge.messages import Message
from judge.protocol import Strictness
from judge.scoring.calibration import as_text, outcome_of, own_calibration_path
from judge.scoring.scorer import Scorer


def probabilities(scorer: Scorer, pairs: Sequence[Pair]) -> list[float]:
    scorer.learn_words((pair.word, pair.language) for pair in pairs)
    found = [0.0] * len(pairs)
    for place in by_picture(pairs):
        found[place] = scorer.assess(pairs[place].card, pairs[place].word, pairs[place].language).probability
    return found


class Evaluation:
    """Bad files are refused on creation, before any slow work."""

    def __init__(
        self,
        files: Sequence[Path],
        model: str | None,
        notify: Callable[[Message], None],
        out: Path | None = None,
    ) -> None:
        if out and any(out.resolve() == file.resolve() for file in files):
            raise BadInputError(Message("measuring.out_is_input", path=out))
        if out and out.is_dir():
            raise BadInputError(Message("measuring.out_is_folder", path=out))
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
        results = []
        rows = []
        for file, pairs in self._files:
            with own_errors():
                found = probabilities(self._scorer, pairs)
            results.append((file, len(pairs), measure_pairs(pairs, found, strictness)))
            rows += [
                {**pair.cells, "probability": f"{each:.4f}", "verdict": outcome_of(each, strictness)}
                for pair, each in zip(pairs, found, strict=True)
            ]
        if self._out:
            columns = list(dict.fromkeys(column for row in rows for column in row))
            table = write_csv([columns, *([row.get(column, "") for column in columns] for row in rows)])
            # Scripts read this file, and would take a byte order mark for part of the first heading.
            _write(self._out, table.decode("utf-8-sig"))
        return results

    def calibrate(self) -> Path:
        with own_errors():
            calibration = calibrate(self._scorer, self._pairs)
        path = own_calibration_path(calibration.model)
        _write(path, as_text(calibration))
        return path


def measure_pairs(pairs: Sequence[Pair], found: Sequence[float], strictness: Strictness) -> Measures:
    return measure(found, [pair.related for pair in pairs], [p.card.fingerprint for p in pairs], strictness)


def _write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8", newline="")
    except OSError as error:
        raise BadInputError(Message("measuring.cannot_write", path=path, fault=error.strerror)) from error
