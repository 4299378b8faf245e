"""A school on one service: classes save their papers while games go on.

Compares the wait for a save among 300 pupils with that among 30, in one run. Set WORDJUDGE_DATABASE_URL to
measure an empty PostgreSQL database in place of SQLite.
"""

import argparse
import asyncio
import itertools
import json
import os
import random
import secrets
import statistics
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bench.processes import Server, serving

CLASS_SIZE = 30
GAMES = 25
TARGET = 5
# The seconds between one person's actions.
PAUSES = {"save": (2.0, 4.0), "move": (2.0, 4.0), "progress": (2.0, 2.0)}
# Common words, which need no model.
WORDS = """apple bird cat dog egg fish girl house ice jump key lamp man nose orange pig queen rain sun tree
umbrella village water xylophone yellow zoo"""
WORD_FOR = {word[0].upper(): word for word in WORDS.split()}


@dataclass
class Results:
    waits: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: Counter[str] = field(default_factory=Counter)
    seconds: float = 0
    processor_seconds: float = 0

    def p95(self, kind: str) -> float:
        return statistics.quantiles(self.waits[kind], n=20)[-1]


@dataclass
class Device:
    """One kept-alive connection. It speaks HTTP itself, as a library would take much of the processor."""

    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    token: str

    @classmethod
    async def connect(cls, port: int, token: str = "") -> "Device":
        return cls(*await asyncio.open_connection("127.0.0.1", port), token)

    def send(self, method: str, path: str, body: object = None) -> None:
        content = b"" if body is None else json.dumps(body).encode()
        head = f"{method} /v1{path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {self.token}\r\n"
        head += f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n"
        self.writer.write(head.encode() + content)

    async def ask(self, method: str, path: str, body: object = None) -> Any:
        self.send(method, path, body)
        head = await asyncio.wait_for(self.reader.readuntil(b"\r\n\r\n"), 120)
        length = int(head.lower().partition(b"content-length:")[2].split()[0])
        answer = json.loads(await self.reader.readexactly(length))
        if not head.startswith(b"HTTP/1.1 2"):
            raise RefusedError(f"{answer['status']} {answer['code']}")
        return answer


class RefusedError(Exception):
    """The service answered with a problem."""


Action = Callable[[], Awaitable[object]]


async def pupil(port: int, link: Any, name: str) -> Action:
    device = await Device.connect(port, link["join_token"])
    joined = await device.ask("POST", f"/quizzes/{link['id']}/papers", {"name": name})
    device.token = joined["token"]
    tasks = range(1, len(joined["paper"]["tasks"]) + 1)
    unwritten = itertools.cycle(itertools.product((False, True), ("cat", "dog"), tasks))

    def save() -> Awaitable[object]:
        """One word, as the page saves it. A full paper is rubbed out again, word by word."""
        remove, word, task = next(unwritten)
        edit = {"task": task, "word": word, "remove": remove, "id": secrets.token_hex(8)}
        return device.ask("POST", f"/quizzes/{link['id']}/paper/edits", {"edits": [edit]})

    return save


async def teacher(server: Server, link: Any) -> Action:
    device = await Device.connect(server.port, server.key)
    return lambda: device.ask("GET", f"/quizzes/{link['id']}")


async def game(port: int, streams: list[asyncio.Task[None]]) -> Action:
    """Two people, whose screens both follow it."""
    host = await Device.connect(port)
    new = await host.ask("POST", "/games", {"players": ["Anna", "Ben"], "length": 60})
    host.token = new["token"]
    path = f"/games/{new['id']}"
    state = new["state"]

    async def follow() -> None:
        screen = await Device.connect(port, host.token)
        screen.send("GET", f"{path}/events")
        while await screen.reader.read(65536):
            pass

    async def move() -> None:
        nonlocal state
        state = await host.ask("POST", f"{path}/moves?since={state['version']}", next_move(state["table"]))

    streams += [asyncio.create_task(follow()) for _ in range(2)]
    return move


def next_move(table: Any) -> dict[str, object]:
    if table["unsure"]:
        return {"type": "decide", "claim": table["unsure"], "accept": True}
    if not table["to_move"]:
        return {"type": "close"}
    pawn = table["to_move"][0]
    if random.random() < 0.3:
        return {"type": "pass", "pawn": pawn}
    card = random.choice([card for card in table["cards"] if card["taken_by"] is None])
    return {"type": "claim", "pawn": pawn, "card": card["number"], "word": WORD_FOR[table["letter"]]}


async def keep_doing(kind: str, action: Action, seconds: float, results: Results) -> None:
    """A wait counts from when the action was due, so a slow service does not get less to do."""
    due = time.perf_counter() + random.uniform(0, statistics.mean(PAUSES[kind]))
    end = time.perf_counter() + seconds
    while due < end:
        await asyncio.sleep(due - time.perf_counter())
        try:
            await action()
        except RefusedError as error:
            results.errors[f"{kind}: {error}"] += 1
        results.waits[kind].append(time.perf_counter() - due)
        due += random.uniform(*PAUSES[kind])


def processor_seconds(server: Server) -> float:
    """Linux only."""
    user, system = Path(f"/proc/{server.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


async def measure(server: Server, pupils: int, seconds: float, rounds: int) -> dict[int, Results]:
    """One class and the whole school take turns, so that both meet the same machine."""
    port = server.port
    office = await Device.connect(port, server.key)
    streams: list[asyncio.Task[None]] = []
    links = [
        await office.ask("POST", "/quizzes", {"language": "en", "class_name": f"{number}.A", "seed": 1})
        for number in range(pupils // CLASS_SIZE)
    ]
    classes = [
        [("progress", await teacher(server, link))]
        + [("save", await pupil(port, link, f"Pupil {number}")) for number in range(CLASS_SIZE)]
        for link in links
    ]
    games = [("move", await game(port, streams)) for _ in range(GAMES)]

    async def take_turn(count: int, found: Results) -> None:
        people = games + [person for each in classes[:count] for person in each]
        found.seconds -= time.perf_counter()
        found.processor_seconds -= processor_seconds(server)
        await asyncio.gather(*(keep_doing(kind, action, seconds, found) for kind, action in people))
        found.seconds += time.perf_counter()
        found.processor_seconds += processor_seconds(server)

    # Not counted: the first words wait for dictionaries, which would flatter the comparison.
    for _ in range(2):
        await take_turn(1, Results())
    results = {1: Results(), len(classes): Results()}
    for _ in range(rounds):
        for count, found in results.items():
            await take_turn(count, found)
    return {count * CLASS_SIZE: found for count, found in results.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pupils", type=int, default=300, help="in classes of 30")
    parser.add_argument("--seconds", type=float, default=15, help="of each turn")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    random.seed(1)
    with serving([sys.executable, "-m", "cli", "serve", "--port"]) as server:
        results = asyncio.run(measure(server, arguments.pupils, arguments.seconds, arguments.rounds))
    print("| Pupils | Saves | Median | p95 | p95 of a game's move | Of one core | Errors |")
    print("|---" * 7 + "|")
    for pupils, found in results.items():
        saves = found.waits["save"]
        waits = (statistics.median(saves), found.p95("save"), found.p95("move"))
        share = f"{found.processor_seconds / found.seconds:.0%}"
        milliseconds = (f"{wait * 1000:.0f} ms" for wait in waits)
        cells = (pupils, len(saves), *milliseconds, share, dict(found.errors) or 0)
        print("|", " | ".join(map(str, cells)), "|")
    ratio = results[max(results)].p95("save") / results[CLASS_SIZE].p95("save")
    print(f"\np95 of a save: {ratio:.1f} times that among {CLASS_SIZE} pupils (target: at most {TARGET})")


if __name__ == "__main__":
    main()
