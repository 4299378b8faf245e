"""A real table in the terminal, through a pipe, with the real judge."""

import subprocess
import sys

import pytest
from PIL import Image
from skimage import data

from cards import builtin_deck
from evaluation.scenes import photograph


def run(home, monkeypatch, arguments, *lines):
    monkeypatch.setenv("WORDJUDGE_HOME", str(home))
    command = [sys.executable, "-m", "cli", *arguments.split()]
    done = subprocess.run(command, input="\n".join(lines), capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@pytest.mark.slow
def test_a_game_is_photographed_left_and_resumed(tmp_path, monkeypatch):
    cat, coffee, rocket = (Image.fromarray(getattr(data, name)()) for name in ("chelsea", "coffee", "rocket"))
    farm = builtin_deck().card("farmyard").image()
    scene = {
        "table": "wood",
        "shape": (70, 70),
        "border": True,
        "turned": False,
        "pieces": False,
        "width": 1200,
    }
    (tmp_path / "first one.jpg").write_bytes(
        photograph([cat.rotate(90, expand=True), coffee, rocket, farm], 1, **scene).jpeg
    )
    (tmp_path / "second.jpg").write_bytes(photograph([farm, cat.rotate(180)], 2, **scene).jpeg)

    options = "referee --lang en --players Anna,Ema --handicaps Ema:no-letter --length 3"
    moves = [
        "C 2",
        f"'{tmp_path}/first one.jpg'",
        *["turn 2"] * 4,
        "turn 4",
        "remove 3",
        "C 6",
        "D 5",
        "back",
        "c 2",
    ]
    told = run(tmp_path, monkeypatch, options, *moves, "One cat.", "2 coffee", "pass", "pass", "quit")
    for expected in (
        "There are no cards on the table",
        "4 cards, 3 new",
        "The built-in cards cannot be changed",
        "The die shows 2, 3, 4, 5",
        "The roll is taken back",
        "card 1, “cat”: accepted",
        "Anna moves 2 squares",
    ):
        assert expected in told

    moves = [f"{tmp_path}/second.jpg", "new 2", f"{tmp_path}/second.jpg", f"add {tmp_path}/second.jpg"]
    moves += ["Z *", "Ema: 1 tractor", "Ema: 2 cat", "pass"]
    moves += ["pick 1", "add 2 3", "draw", "quit"]
    told = run(tmp_path, monkeypatch, "play --resume", *moves)
    assert "2 cards, 0 new" in told
    assert "2 cards, 1 new" in told
    assert "A card that is there twice counts once." in told
    assert "(farmyard)" not in told
    assert "Ema moves 2 squares" in told
    assert "3 cards lie on the table" in told

    assert "2 photographed cards were deleted" in run(
        tmp_path, monkeypatch, "referee --forget-cards --lang en"
    )
