"""Getting ready for rare words in the background."""

import subprocess
import sys
import threading

import pytest

from cards import builtin_deck
from embeddings.fast.runtime import Network
from judge import LocalJudge, Question
from judge.referee import readiness


def wait_for_readiness():
    for thread in threading.enumerate():
        if thread.name == "readiness":
            thread.join(120)
            assert not thread.is_alive()


@pytest.mark.slow
def test_a_ready_judge_loads_no_network_for_a_rare_word(monkeypatch, tmp_path):
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path))
    monkeypatch.setattr(readiness, "_DELAY_SECONDS", 0)
    judge = LocalJudge()
    judge.with_rulings(None).get_ready("en")
    wait_for_readiness()
    monkeypatch.setattr(Network, "__init__", lambda *_: pytest.fail("loaded late"))
    assert judge.judge(Question(builtin_deck().card("farmyard"), "zeugma", "en")).source == "model"
    assert list((tmp_path / "cache").glob("vectors-*")), "the word was not rare"
    monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("begun twice"))
    judge.get_ready("en")


@pytest.mark.slow
def test_dictionaries_are_compiled_with_the_first_set_up_only(monkeypatch, tmp_path):
    monkeypatch.setattr(readiness, "compiled_dir", lambda: tmp_path)
    monkeypatch.setattr(readiness, "_open_dictionaries", lambda code: (tmp_path / code).touch(exist_ok=False))
    notes = []
    for _ in range(2):
        LocalJudge(notify=notes.append).check()
    assert {path.name for path in tmp_path.iterdir()} == {"en", "sk"}
    assert [note.key for note in notes].count("model.preparing_dictionaries") == 1
    assert notes[-1].text("sk").startswith("Pripravujú sa slovníky")


def test_a_program_that_ends_first_does_not_wait_for_it():
    code = """
from judge import LocalJudge
from judge.referee import readiness
readiness._DELAY_SECONDS = 600
readiness.get_language = None
LocalJudge().get_ready("sk")
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=120)
    assert (result.returncode, result.stderr) == (0, b"")
