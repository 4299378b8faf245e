"""Whether time and memory grow faster than the work: `make bench-growth PAIRS=FOLDER`. Linux only."""

import argparse
import io
import itertools
import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from bench.processes import WORDJUDGE, megabytes, peak_megabytes, serving
from bench.words import Words
from cards import builtin_deck, folder_deck
from embeddings.cache import VectorCache
from embeddings.spec import DEFAULT_MODEL
from judge import LocalJudge, Question
from judge.paths import cache_dir
from judge.scoring.shipped import shipped
from judge.scoring.vectors import VIEWS

SERVE = [*WORDJUDGE, "serve", "--rate-limit", "0", "--port"]
Cost = tuple[float, float]


def compare(name: str, usual: int, cost: Callable[[int], Cost]) -> None:
    (seconds, size), (more_seconds, more_size) = cost(usual), cost(10 * usual)
    print(
        f"| {name} | {usual:,} → {10 * usual:,} | {seconds:.2f} → {more_seconds:.2f} s "
        f"({more_seconds / seconds:.1f}×) | {size:.0f} → {more_size:.0f} MB ({more_size / size:.1f}×) |",
        flush=True,
    )


def judge_every_card(folder: str) -> None:
    """Runs in a child. The model's time is the same for each picture, so the cache is filled beforehand."""
    cards, built_in = folder_deck(folder).cards, itertools.cycle(shipped("cards").rows)
    cache = VectorCache(cache_dir(), DEFAULT_MODEL.key)
    for card in cards:
        (views,) = shipped("cards").vectors([next(built_in)])
        cache.put({f"regions:{card.fingerprint}:{VIEWS}": np.resize(views, (len(VIEWS), views.shape[1]))})
    judge = LocalJudge()
    judge.prepare(cards)
    judge.judge_batch([Question(card, "cow", "en") for card in cards])


def deck(size: int) -> Cost:
    picture = builtin_deck().cards[0].image()
    with tempfile.TemporaryDirectory() as folder:
        content = io.BytesIO()
        picture.save(content, "JPEG")
        for number in range(size):
            # Bytes after a JPEG's end make it another file, and so another card.
            (Path(folder) / f"card{number}.jpg").write_bytes(content.getvalue() + b"%d" % number)
        started = time.perf_counter()
        code = f"from bench.growth import judge_every_card; judge_every_card({folder!r})"
        peak = peak_megabytes([sys.executable, "-c", code])
        return time.perf_counter() - started, peak


def questions(words: Words, count: int, chance: random.Random) -> list[dict[str, str]]:
    played = chance.choices(words.common, k=count)
    return [
        {"card": chance.choice(builtin_deck().cards).id, "word": w, "language": code} for w, code in played
    ]


def served(path: str, bodies: list[Any]) -> Cost:
    with serving(SERVE) as server:
        load = server.post_all(path, bodies, callers=1)
        return len(bodies) / load.per_second, megabytes(server.pid, "VmHWM")


def soak(words: Words, minutes: float) -> None:
    chance, sizes, answered = random.Random(0), [], 0
    with serving(SERVE) as server:
        started = time.monotonic()
        for tenth in range(1, 11):
            while time.monotonic() - started < minutes * 6 * tenth:
                server.post_all("/v1/judge", questions(words, 500, chance))
                answered += 500
            sizes.append(f"{megabytes(server.pid):.0f}")
    print(f"\nMemory through {minutes:g} minutes of load ({answered:,} verdicts): {', '.join(sizes)} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "pairs", type=Path, help="a folder of pair files, whose related rows supply the words"
    )
    parser.add_argument("--minutes", type=float, default=10, help="how long the steady load lasts")
    arguments = parser.parse_args()
    words = Words.read(arguments.pairs)
    print("| Work | Size | Time | Peak memory |\n| --- | --- | --- | --- |")
    compare("A folder deck, opened and each card judged", 120, deck)
    compare(
        "Ten batches",
        50,
        lambda size: served(
            "/v1/judge/batch", [{"items": questions(words, size, random.Random(seed))} for seed in range(10)]
        ),
    )
    compare("Open games", 20, lambda games: served("/v1/games", [{"players": ["Eva", "Jan"]}] * games))
    soak(words, arguments.minutes)


if __name__ == "__main__":
    main()
