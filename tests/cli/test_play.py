"""`wordjudge play --plain` as people run it: a process, a pseudo-terminal and the real judge."""

import os
import re
import socket
import subprocess
import sys

import httpx
import pexpect
import pytest

from cards import builtin_deck
from judge.messages import message

COMMAND = [sys.executable, "-m", "cli", "play"]
PATIENCE = 300


@pytest.fixture
def home(tmp_path):
    return {**os.environ, "WORDJUDGE_HOME": str(tmp_path), "LC_ALL": "C.UTF-8"}


class Terminal:
    def __init__(self, env, *options):
        arguments = [*COMMAND[1:], "--plain", *options]
        self.child = pexpect.spawn(COMMAND[0], arguments, env=env, encoding="utf-8", timeout=PATIENCE)
        self.shown = ""
        self.read()

    def read(self):
        """Read up to the next prompt; `speaker` is the name in it, or None once the game has ended."""
        ended = self.child.expect([r"\n(\w*)> $", pexpect.EOF])
        self.speaker = None if ended else self.child.match[1]
        self.latest = self.child.before
        self.shown += self.latest
        return self.latest

    def type(self, line):
        self.child.sendline(line)
        return self.read()

    def exit_status(self):
        self.child.close()
        return self.child.exitstatus


def run(env, script, *options):
    return subprocess.run(
        [*COMMAND, *options], input=script, env=env, capture_output=True, text=True, timeout=PATIENCE
    )


@pytest.mark.parametrize("language", ["en", "sk"])
def test_a_game_to_the_finish_with_one_overruled_verdict(home, real_judge, language):
    def text(key, **values):
        return message(language, f"play.{key}", **values)

    def next_claim():
        """A word not yet tried in this round, for a card read off the screen."""
        this_round = re.split(r"\n(?:Turn|Ťah) \d+:", terminal.shown)[-1]
        letter = re.search(r"(?:letter|písmeno) (\w+)", this_round)[1]
        for number, card in re.findall(r"^ *(\d+)\. .*\(([\w-]+)\)", this_round, re.MULTILINE):
            if not re.search(rf"^{number} ", this_round, re.MULTILINE):
                for found in real_judge.suggest(builtin_deck().card(card), language, letter=letter):
                    if found.word not in this_round.partition("\n[")[2]:
                        return f"{number} {found.word}"
        return None

    terminal = Terminal(home, "--lang", language, "--seed", "6", "--players", "A,B", "--length", "6")
    assert text("verdict_accepted") in terminal.type(next_claim())
    assert text("overruled_refused") in terminal.type("overrule")
    for _ in range(200):
        if terminal.speaker is None:
            break
        if text("plain_how_to_decide") in terminal.latest:
            terminal.type("yes")
        else:
            terminal.type((terminal.speaker and next_claim()) or "pass")
    assert re.search("Game over|Koniec hry", terminal.latest)
    assert text("with_overrules", count=1) in terminal.latest
    assert terminal.exit_status() == 0


@pytest.mark.parametrize(("key", "status"), [("c", 130), ("d", 0)])
@pytest.mark.slow
def test_ctrl_c_and_ctrl_d_leave_cleanly(home, key, status):
    terminal = Terminal(home, "--players", "A,B")
    terminal.child.sendcontrol(key)
    assert (
        terminal.read().strip().endswith("Goodbye!\r\nThe game is saved. To go on: wordjudge play --resume 1")
    )
    assert terminal.exit_status() == status


@pytest.mark.slow
def test_r21_time_runs_out_while_nobody_types(home):
    terminal = Terminal(home, "--players", "A,B", "--seed", "0", "--time-limit", "1")
    if "Time is up" not in terminal.shown:
        assert "Time is up" in terminal.read()
    assert "A: you have one try" in terminal.type("1 half")
    terminal.type("quit")


@pytest.mark.slow
def test_look_serves_the_numbered_table(home):
    terminal = Terminal(
        home | dict.fromkeys(["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"], ""), "--players", "A,B"
    )
    site, token = re.search(r"(http://127\.0\.0\.1:\d+)/#watch=([\w-]+)", terminal.type("look")).groups()
    state = httpx.get(f"{site}/v1/games/terminal?token={token}", trust_env=False, timeout=PATIENCE).json()
    cards = state["table"]["cards"]
    assert len(cards) == 12
    assert all(f"{card['number']}. {card['title']}" in terminal.shown for card in cards)
    terminal.type("quit")


@pytest.mark.slow
def test_a_pipe_gets_the_plain_game_against_the_computer_and_a_seed_repeats(home):
    first, again = (run(home, "", "--seed", "6") for _ in range(2))
    assert (first.returncode, first.stdout) == (0, again.stdout)
    assert "Track: Player 0, Computer 0; the finish is at 30." in first.stdout


def test_an_unreachable_judge_gets_one_sentence_before_the_game(home):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        result = run(home, "", "--judge-url", f"http://127.0.0.1:{not_listening.getsockname()[1]}")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)


@pytest.mark.parametrize(
    "options",
    [("--players", "A,a"), ("--length", "0"), ("--letters-out", "A,7"), ("--deck", "no-such-folder")],
)
def test_a_bad_option_gets_one_sentence(home, options):
    result = run(home, "", *options)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
