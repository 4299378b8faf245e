"""Each measure beside its baseline and its peer, in one run: `make bench PAIRS=FOLDER`. Linux only."""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path

from PIL import ImageOps

from bench.processes import BASELINE, WORDJUDGE, Load, empty_home, peak_megabytes, seconds_until, serving
from bench.words import Played, Words
from cards import Card, builtin_deck
from judge import LocalJudge, Question, load_picture
from judge.language import LANGUAGES, get_language

TABLE = builtin_deck().cards[:12]
# What the benchmark makes once and keeps.
BUILD = Path(__file__).parents[1] / "build" / "bench"
PEER = [sys.executable, "-m", "bench.peer"]
_WARM_UP = 3
_TRIES = 3
_PLAY = [*WORDJUDGE, "play", "--lang", "en", "--seed", "1", "--players", "Eva"]
# The end of the model's confidence in a printed verdict.
_VERDICT = "%)"


def row(measure: str, unit: str, ours: float, baseline: float, peer: float | None = None) -> None:
    ratio = ours / baseline if unit == "a second" else baseline / ours
    figures = [
        "" if each is None else f"{each:,.{0 if each >= 100 else 2}f} {unit}"
        for each in (ours, baseline, peer)
    ]
    print(f"| {measure} | {figures[0]} | {figures[1]} | {ratio:.1f}× | {figures[2]} |", flush=True)


def verdicts(pictures: str, words: Words) -> None:
    """The baseline does the same for every kind of first verdict: it looks at a picture and at a word."""
    judge = [*WORDJUDGE, "judge"]
    picture = str(min(Path(pictures).glob("*.png")))
    tries = []
    for turn in range(_TRIES):
        english, slovak = (words.rarest(code)[turn] for code in ("en", "sk"))
        tries.append(
            [
                seconds_until("ready", [*BASELINE, "verdict", pictures, "cow"]),
                seconds_until("ready", [*PEER, "game", str(BUILD), "cow"]),
                seconds_until(_VERDICT, [*judge, TABLE[0].id, "cow"]),
                seconds_until(_VERDICT, [*judge, TABLE[0].id, english]),
                seconds_until(_VERDICT, [*judge, TABLE[0].id, slovak, "--lang", "sk"]),
                seconds_until(_VERDICT, [*judge, picture, "cow"]),
            ]
        )
    baseline, peer, common, rare_english, rare_slovak, new = map(statistics.median, zip(*tries, strict=True))
    row("Start to a verdict on a common word", "s", common, baseline, peer)
    row("Start to a verdict on a rare English word", "s", rare_english, baseline, peer)
    row("Start to a verdict on a rare Slovak word", "s", rare_slovak, baseline, peer)
    row("Start to a verdict on a new picture", "s", new, baseline)


def table(pictures: str, words: Words) -> None:
    baseline = [*BASELINE, "table", pictures]
    tries = [(seconds_until("Ctrl+N", _PLAY), seconds_until("ready", baseline)) for _ in range(_TRIES)]
    row("Start to a playable table", "s", *map(statistics.median, zip(*tries, strict=True)))


def warm(pictures: str, words: Words) -> None:
    from bench.baseline import Baseline
    from bench.peer import Peer

    def ours(card: Card, played: Played) -> object:
        return judge.judge(Question(card, *played))

    def theirs(card: Card, played: Played) -> object:
        return baseline.score(card.id, played[0])

    def peers(card: Card, played: Played) -> object:
        return peer.score(card.id, played[0])

    baseline = Baseline(sorted(Path(pictures).glob("*.png")))
    peer = Peer(BUILD)
    with empty_home() as environment:
        os.environ["WORDJUDGE_HOME"] = environment["WORDJUDGE_HOME"]
        judge = LocalJudge()
        _mean_ms(words.for_warming, ours)
        _mean_ms(words.common[:_WARM_UP], theirs, peers)
        common = _mean_ms(words.common[50:550], ours) + _mean_ms(words.common[50:70], theirs)
        rare = _mean_ms(words.timed_rare[:60], ours, theirs)
        # The peer's threads spin on after a word, so it takes no turns with the others.
        (peer_ms,) = _mean_ms(words.timed_rare[:30], peers)
    row("A new common word, warm", "ms", *common, peer_ms)
    row("A new rare word, warm", "ms", *rare, peer_ms)


def appeal(pictures: str, words: Words) -> None:
    """Against our own verdict on a picture that is new, in turns, so here 0.5× means two pictures' time."""
    with empty_home() as environment:
        os.environ["WORDJUDGE_HOME"] = environment["WORDJUDGE_HOME"]
        judge = LocalJudge()
        seconds = []
        for card in map(load_picture, sorted(Path(pictures).glob("*.png"))):
            pair = []
            for point in (None, (0.3, 0.6)):
                started = time.perf_counter()
                judge.judge(Question(card, "submarine", "en", point=point))
                pair.append(time.perf_counter() - started)
            seconds.append(pair)
    new, pointed = map(statistics.median, zip(*seconds[1:], strict=True))
    row("An appeal, beside our verdict on a new picture", "s", pointed, new)


def _mean_ms(played: Sequence[Played], *askers: Callable[[Card, Played], object]) -> list[float]:
    """The askers take turns at each word, so that a slow spell of the machine hits them alike."""
    seconds = [0.0] * len(askers)
    for card, each in zip(cycle(TABLE), played):
        for place, ask in enumerate(askers):
            started = time.perf_counter()
            ask(card, each)
            seconds[place] += time.perf_counter() - started
    return [1000 * total / len(played) for total in seconds]


def callers(pictures: str, words: Words) -> None:
    """The baseline and the peer do the same work for any word, so each is loaded once."""

    def bodies(played: Sequence[Played]) -> list[dict[str, str]]:
        chance = random.Random(0)
        return [{"card": chance.choice(TABLE).id, "word": word, "language": code} for word, code in played]

    def load(command: Sequence[str], warming: Sequence[Played], played: Sequence[Played]) -> Load:
        with serving(command) as server:
            server.post_all("/v1/judge", bodies(warming), callers=1)
            return server.post_all("/v1/judge", bodies(played))

    ours = [*WORDJUDGE, "serve", "--port"]
    given = load(ours, words.for_warming, words.given[-3000:])
    rare = load(ours, words.for_warming, words.timed_rare)
    baseline = load([*BASELINE, "serve", pictures], words.common[:_WARM_UP], words.timed_rare)
    peer = load([*PEER, "serve", str(BUILD)], words.common[:_WARM_UP], words.timed_rare)
    for name, mine in (("words as people give them", given), ("only new rare words", rare)):
        row(f"32 callers, {name}", "a second", mine.per_second, baseline.per_second, peer.per_second)
        row("… their p99", "s", mine.p99_seconds, baseline.p99_seconds, peer.p99_seconds)


def memory(pictures: str, words: Words) -> None:
    english = [word for word, code in words.common if code == "en"]
    baseline = peak_megabytes([*BASELINE, "game", pictures, *english[:10]])
    peer = peak_megabytes([*PEER, "game", str(BUILD), *english[:10]])
    # Every turn is tried with a word for each letter and then passed, until the computer has won.
    tries = [next(w for w in english if w.startswith(letter)) for letter in "abcdefghijklmnoprstuvw"]
    turn = "".join(f"{number % 12 + 1} {word}\n" for number, word in enumerate(tries)) + "pass\n"
    game = [*_PLAY, "--plain", "--computer", "hard"]
    row("Peak memory, a scripted game of common words", "MB", peak_megabytes(game, turn * 60), baseline, peer)
    rare = "".join(f"1 {word}\n" for word, code in words.rare if code == "en")
    row("Peak memory, a game with rare words", "MB", peak_megabytes(game, rare + turn * 60), baseline, peer)


def start_again_with_avx2_only() -> None:
    library = BUILD / "avx2_only.so"
    if os.environ.get("LD_PRELOAD") != str(library):
        subprocess.run(
            ["cc", "-shared", "-fPIC", "-o", library, Path(__file__).with_name("avx2_only.c")], check=True
        )
        os.execve(sys.executable, sys.orig_argv, os.environ | {"LD_PRELOAD": str(library)})


def main() -> None:
    parts = {part.__name__: part for part in (verdicts, table, warm, appeal, callers, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="a folder of pair files, whose related rows are the words")
    parser.add_argument("--only", choices=parts, action="append", help="these rows alone; may be repeated")
    parser.add_argument("--avx2", action="store_true", help="hide bfloat16, VNNI and AVX-512 from all")
    arguments = parser.parse_args()
    BUILD.mkdir(parents=True, exist_ok=True)
    if arguments.avx2:
        start_again_with_avx2_only()
    LocalJudge(notify=print).check()
    for code in LANGUAGES:
        get_language(code).load_dictionaries()
    if not (BUILD / "cow.npy").exists():
        subprocess.run([*PEER, "export", BUILD], check=True)
    words = Words.read(arguments.pairs)
    print(f"{words.share_without_model:.1%} of {len(words.given):,} related words need no model.\n")
    print("| Measure | wordjudge | Baseline | Better by | Plain ONNX Runtime |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as pictures:
        for card in TABLE:
            # Mirrored, it is a picture that the judge has never seen.
            ImageOps.mirror(card.image()).save(Path(pictures) / f"{card.id}.png")
        for name in arguments.only or parts:
            parts[name](pictures, words)


if __name__ == "__main__":
    main()
