"""The table in a pseudo-terminal, which answers no queries unless a test does."""

import os
import re
import sys
import termios
import time
from pathlib import Path

import pexpect
import pyte
import pytest

from cards import builtin_deck
from judge import Question
from judge.play.options import GameOptions
from tests.judge.play.fakes import deal

ROOT = Path(__file__).parents[3]
PATIENCE = 180
NOISY_GAME = """
import logging, os, subprocess, sys, time
from cli.table.launch import run_table
sys.path.insert(0, "tests/judge/play")
from fakes import start

def meanwhile():
    print("NOISE"), logging.error("NOISE"), os.write(2, b"NOISE"), subprocess.run(["echo", "NOISE"])
    if session.judge.questions[-1].word == "forever":
        time.sleep(3600)

session = start()
session.judge.meanwhile = meanwhile
try:
    run_table(session)
except KeyboardInterrupt:
    sys.exit(130)
"""


class Terminal:
    def __init__(self, *arguments, **variables):
        env = {
            k: v for k, v in os.environ.items() if k not in ("TMUX", "WORDJUDGE_IMAGES", "COLUMNS", "LINES")
        }
        env |= {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", **variables}
        self.child = pexpect.spawn(sys.executable, list(arguments), env=env, cwd=ROOT, dimensions=(24, 80))
        self.screen, self.output = pyte.Screen(80, 24), b""
        self._stream = pyte.ByteStream(self.screen)

    @property
    def text(self):
        return " ".join(" ".join(self.screen.display).split())

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, "\n".join(self.screen.display)
            try:
                data = self.child.read_nonblocking(1 << 16, 0.1)
            except pexpect.TIMEOUT:
                continue
            self.output += data
            self._stream.feed(data)

    def sees(self, text):
        self.until(lambda: text in self.text)

    def insists(self, key, text):
        """The table ignores a key that comes right after a change of turn."""
        while text not in self.text:
            self.child.send(key)
            later = time.monotonic() + 1
            self.until(lambda: text in self.text or time.monotonic() > later)  # noqa: B023

    def ends_clean(self):
        self.child.expect(pexpect.EOF, timeout=PATIENCE)
        self.output += self.child.before
        modes = termios.tcgetattr(self.child.child_fd)[3]
        assert modes & termios.ECHO
        assert modes & termios.ICANON
        last = dict(re.findall(rb"\x1b\[\?(\d+)([hl])", self.output))
        assert (last[b"1049"], last[b"1000"], last[b"25"]) == (b"l", b"l", b"h")
        assert b"Traceback" not in self.output
        self.child.close()
        return self.child.exitstatus


@pytest.fixture
def run():
    terminals = []
    yield lambda *args, **env: terminals.append(Terminal(*args, **env)) or terminals[-1]
    for terminal in terminals:
        terminal.child.close(force=True)


def test_a_silent_terminal_starts_and_loses_no_key(run):
    terminal = run("-c", NOISY_GAME)
    terminal.until(lambda: b"\x1b[c" in terminal.output)
    terminal.child.send("3 f")
    terminal.sees("▄")
    terminal.child.send("ox\r")
    terminal.sees("card 3, “fox”: accepted")
    terminal.child.sendeof()
    assert terminal.ends_clean() == 0
    assert b"NOISE" not in terminal.output


def test_a_late_answer_is_not_typed_into_the_game(run):
    terminal = run("-c", NOISY_GAME)
    terminal.sees("like 3 fox")
    terminal.child.send("\x1b[?64;1;4;6c")
    time.sleep(0.5)
    terminal.child.send("3 fox\r")
    terminal.sees("card 3, “fox”: accepted")


def test_a_terminal_that_has_sixel_gets_pictures(run):
    terminal = run("-c", NOISY_GAME)
    terminal.child.delaybeforesend = None
    for _ in range(2):
        terminal.child.expect_exact("\x1b[c", timeout=PATIENCE)
        terminal.child.send("\x1b[?62;4c")
    for _ in range(12):
        terminal.child.expect_exact("\x1bP", timeout=PATIENCE)


@pytest.mark.parametrize(
    ("variables", "drawn"),
    [({"TMUX": "1"}, "▄"), ({"WORDJUDGE_IMAGES": "Blocks"}, "▄"), ({"TERM": "xterm-kitty"}, "\x1b_Ga=p")],
)
def test_a_known_terminal_is_asked_nothing(run, variables, drawn):
    terminal = run("-c", NOISY_GAME, **variables)
    terminal.child.expect_exact(drawn.encode(), timeout=PATIENCE)
    assert b"\x1b[c" not in terminal.child.before


def test_ctrl_c_leaves_at_once_while_the_judge_thinks(run):
    terminal = run("-c", NOISY_GAME)
    terminal.sees("like 3 fox")
    terminal.child.send("1 forever\r")
    terminal.sees("The judge is thinking")
    terminal.child.send("\x03")
    assert terminal.ends_clean() == 130


def test_a_closed_terminal_ends_the_game_even_under_nohup(run):
    terminal = run("-c", "import signal; signal.signal(signal.SIGHUP, signal.SIG_IGN)" + NOISY_GAME)
    terminal.sees("like 3 fox")
    terminal.child.ptyproc.fileobj.close()
    deadline = time.monotonic() + PATIENCE
    while terminal.child.isalive():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def two_card_task(judge, language):
    """A seed where A rolls 2, with a word that the judge accepts and one that it rejects."""
    deck = builtin_deck()
    for seed in range(500):
        options = GameOptions(language=language, players="AB", seed=seed, length=2)
        view = deal(options, deck, judge).view()
        if (view.active, view.roll) != (0, 2):
            continue
        cards = [deck.card(card.id) for card in view.cards]
        found = (
            (number, suggestion.word)
            for number, card in enumerate(cards, 1)
            for suggestion in judge.suggest(card, language, letter=view.letter, limit=1)
        )
        number, good = next(found, (None, None))
        for _, bad in found:
            for other, card in enumerate(cards, 1):
                question = Question(card, bad, language, view.letter, used=[good])
                if other != number and judge.judge(question).code == "unrelated":
                    return seed, f"{number} {good}\r", f"{other} {bad}\r"
    raise AssertionError("No seed gives such a task.")


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", ["like 3 fox", ": accepted", ": rejected", "B answers", "End of the round", "A wins!"]),
        ("sk", ["3 líška", ": uznané", ": zamietnuté", "Odpovedá B", "Koniec kola", "vyhráva A!"]),
    ],
)
def test_a_game_to_the_finish_with_the_real_judge_and_an_overrule(run, real_judge, language, words):
    ready, accepted, rejected, answers, round_over, won = words
    seed, good, bad = two_card_task(real_judge, language)
    options = f"play --lang {language} --seed {seed} --players A,B --length 2 --no-rulings"
    terminal = run("-m", "cli", *options.split())
    terminal.sees(ready)
    terminal.child.send(good.encode())
    terminal.sees(accepted)
    terminal.child.send(bad.encode())
    terminal.sees(rejected)
    terminal.child.sendcontrol("o")
    terminal.sees(answers)
    terminal.insists("\x0e", round_over)
    terminal.insists("\r", won)
    terminal.sees("1 verdi")
    terminal.child.send("\x03")
    assert terminal.ends_clean() == 0
