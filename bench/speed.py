"""Each measure beside its baseline, in one run: `make bench PAIRS=FOLDER`. Linux only."""

import argparse
import json
import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path

from bench.processes import BASELINE, WORDJUDGE, Load, empty_home, peak_megabytes, seconds_until, serving
from bench.words import Played, Words
from cards import Card, builtin_deck
from embeddings.download import fetch
from embeddings.spec import DEFAULT_MODEL
from judge import LocalJudge, Question

TABLE = builtin_deck().cards[:12]
_WARM_UP = 3
_PLAY = [*WORDJUDGE, "play", "--lang", "en", "--seed", "1", "--players", "Eva"]


def row(measure: str, ours: float, baseline: float, unit: str, *, more_is_better: bool = False) -> None:
    ratio = ours / baseline if more_is_better else baseline / ours
    print(f"| {measure} | {ours:,.4g} {unit} | {baseline:,.4g} {unit} | {ratio:.1f}× |", flush=True)


def starting(pictures: str) -> None:
    def median(text: str, command: Sequence[str]) -> float:
        return statistics.median(seconds_until(text, command) for _ in range(3))

    verdict = median("cow:", [*WORDJUDGE, "judge", TABLE[0].id, "cow"])
    row("Start to first verdict", verdict, median("ready", [*BASELINE, "verdict", pictures, "cow"]), "s")
    baseline = median("ready", [*BASELINE, "table", pictures])
    row("Start to a playable table", median("Ctrl+N", _PLAY), baseline, "s")


def warm(pictures: str, words: Words) -> None:
    from bench.baseline import Baseline

    def ours(card: Card, played: Played) -> object:
        return judge.judge(Question(card, *played))

    def theirs(card: Card, played: Played) -> object:
        return baseline.score(card.id, played[0])

    baseline = Baseline(sorted(Path(pictures).glob("*.png")))
    with empty_home() as environment:
        os.environ["WORDJUDGE_HOME"] = environment["WORDJUDGE_HOME"]
        judge = LocalJudge()
        _mean_ms(_warming_words(words), ours)
        _mean_ms(words.common[:_WARM_UP], theirs)
        common = _mean_ms(words.common[50:550], ours) + _mean_ms(words.common[50:90], theirs)
        row("A new common word, warm", *common, "ms")
        row("A new rare word, warm", *_mean_ms(words.rare[10:110], ours, theirs), "ms")


def _mean_ms(played: Sequence[Played], *askers: Callable[[Card, Played], object]) -> list[float]:
    """The askers take turns at each word, so that a slow spell of the machine hits them alike."""
    seconds = [0.0] * len(askers)
    for card, each in zip(cycle(TABLE), played):
        for place, ask in enumerate(askers):
            started = time.perf_counter()
            ask(card, each)
            seconds[place] += time.perf_counter() - started
    return [1000 * total / len(played) for total in seconds]


def _warming_words(words: Words) -> list[Played]:
    """Both languages' dictionaries and both models get loaded; none of these words is timed."""
    return [*words.common[:50], *words.rare[:10], ("synagógový", "sk"), ("zeugma", "en")]


def throughput(pictures: str, words: Words) -> None:
    def bodies(played: Sequence[Played]) -> list[dict[str, str]]:
        chance = random.Random(0)
        return [{"card": chance.choice(TABLE).id, "word": word, "language": code} for word, code in played]

    def load(command: Sequence[str], warming: Sequence[Played], played: Sequence[Played]) -> Load:
        with serving(command) as server:
            server.post_all("/v1/judge", bodies(warming), callers=1)
            return server.post_all("/v1/judge", bodies(played))

    ours, theirs = [*WORDJUDGE, "serve", "--port"], [*BASELINE, "serve", pictures]
    for name, many, few in (
        ("words as people give them", words.given[-3000:], words.given[-128:]),
        ("only new rare words", words.rare[10:138], words.rare[10:138]),
    ):
        mine, baseline = load(ours, _warming_words(words), many), load(theirs, words.common[:_WARM_UP], few)
        row(f"32 callers, {name}", mine.per_second, baseline.per_second, "a second", more_is_better=True)
        row("… their p99", mine.p99_seconds, baseline.p99_seconds, "s")


def against_infinity(command: str, words: Words) -> None:
    """infinity-emb only embeds the word, so it does less than either of the others."""
    os.environ["DO_NOT_TRACK"] = "1"
    options = ["--served-model-name", "siglip", "--engine", "torch", "--device", "cpu", "--host", "127.0.0.1"]
    options += ["--no-bettertransformer", "--no-model-warmup", "--port"]
    bodies = [{"model": "siglip", "input": [word]} for word, _ in words.given[-131:]]
    with tempfile.TemporaryDirectory() as folder:
        # It will not start unless the configuration names an architecture, and the published one does not.
        for file in fetch(DEFAULT_MODEL, print).iterdir():
            if file.name == "config.json":
                config = json.loads(file.read_text()) | {"architectures": ["SiglipModel"]}
                (Path(folder) / file.name).write_text(json.dumps(config))
            else:
                (Path(folder) / file.name).symlink_to(file.resolve())
        with serving([command, "v2", "--model-id", folder, *options]) as server:
            server.post_all("/embeddings", bodies[:_WARM_UP], callers=1)
            load = server.post_all("/embeddings", bodies[_WARM_UP:])
    print(f"\ninfinity-emb, 32 callers: {load.per_second:.1f} words a second, p99 {load.p99_seconds:.2f} s")


def memory(pictures: str, words: Words) -> None:
    english = [word for word, code in words.common if code == "en"]
    baseline = peak_megabytes([*BASELINE, "game", pictures, *english[:10]])
    # Every turn is tried with a word for each letter and then passed, until the computer has won.
    tries = [next(w for w in english if w.startswith(letter)) for letter in "abcdefghijklmnoprstuvw"]
    turn = "".join(f"{number % 12 + 1} {word}\n" for number, word in enumerate(tries)) + "pass\n"
    game = [*_PLAY, "--plain", "--computer", "hard"]
    row("Peak memory, a game of common words", peak_megabytes(game, turn * 60), baseline, "MB")
    rare = "".join(f"1 {word}\n" for word, code in words.rare if code == "en")
    row("Peak memory, a game with rare words", peak_megabytes(game, rare + turn * 60), baseline, "MB")


def main() -> None:
    parts = {
        "starting": lambda pictures, _: starting(pictures),
        "warm": warm,
        "throughput": throughput,
        "memory": memory,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "pairs", type=Path, help="a folder of pair files, whose related rows supply the words"
    )
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--infinity", metavar="COMMAND", help="infinity_emb, from an environment of its own")
    arguments = parser.parse_args()
    words = Words.read(arguments.pairs)
    print(f"{words.share_without_model:.1%} of {len(words.given):,} related words need no model.\n")
    print("| Measure | wordjudge | Baseline | Better by |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as pictures:
        for card in TABLE:
            (Path(pictures) / f"{card.id}.png").write_bytes(card.png())
        for name in arguments.only or parts:
            parts[name](pictures, words)
    if arguments.infinity:
        against_infinity(arguments.infinity, words)


if __name__ == "__main__":
    main()
