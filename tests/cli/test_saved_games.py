"""Resuming, replaying, the daily challenge and statistics, as people run them."""

import os
import re
import signal
import subprocess
import sys
from datetime import date, timedelta

import pytest

from cards import builtin_deck
from cli.archive import saved_matches
from cli.sitting import Sitting
from cli.system_language import chosen_language
from judge.errors import BadInputError
from judge.play.options import GameOptions
from judge.service.client import Client
from tests.cli.test_play import PATIENCE, Terminal
from tests.judge.play.fakes import FakeJudge, start
from tests.judge.service.conftest import running
from tests.judge.service.tables import ServedFake


@pytest.fixture
def home(tmp_path):
    return {**os.environ, "WORDJUDGE_HOME": str(tmp_path / "home"), "LC_ALL": "C.UTF-8"}


def run(env, *arguments, script=""):
    command = [sys.executable, "-m", "cli", *arguments]
    return subprocess.run(command, input=script, env=env, capture_output=True, text=True, timeout=PATIENCE)


@pytest.mark.parametrize("death", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_game_goes_on_and_can_be_replayed(home, real_judge, death):
    twin = start(2, "A", solo=True, length=2, letters_out=list("AEGIJKNOQUVYZ"))
    view = twin.view()
    words = {}
    for card in view.cards:
        for found in real_judge.suggest(twin.deck.card(card.id), "en", letter=view.letter, limit=1):
            words.setdefault(found.word, card.number)
    (first, first_card), (second, second_card), *_ = words.items()
    options = ["--solo", "--players", "A", "--length", "2", "--letters-out", ",".join("AEGIJKNOQUVYZ")]
    terminal = Terminal(home, *options, "--seed", str(twin.game.settings.seed))
    assert "accepted" in terminal.type(f"{first_card} {first}")
    hint = re.search(r"Hint for A: look at card \d+", terminal.type("hint"))[0]
    terminal.child.kill(death)
    terminal.read()

    resumed = run(home, "play", "--resume", script=f"{second_card} {second}\npass\n")
    assert all(text in resumed.stdout for text in (f"“{first}”: accepted", hint, "A: name 1 card"))
    assert resumed.stdout.endswith("A wins in 1 turn! 1 hint was given.\n")
    assert "no unfinished game" in run(home, "play", "--resume").stderr
    replayed = run(home, "replay").stdout
    assert all(
        text in replayed for text in (f"“{first}”", hint, f"“{second}”", "A wins", view.cards[0].title)
    )
    assert "A 2/2; finished; 1 hint" in run(home, "games").stdout
    assert "2 different words" in run(home, "stats").stdout


@pytest.mark.slow
def test_the_daily_challenge_is_resumed_and_never_played_twice(home):
    assert "Turn 3" in run(home, "daily", script="pass\n" * 4).stdout
    rest = run(home, "daily", script="pass\n" * 6).stdout
    assert "Turn 1" not in rest
    result = rest[rest.index("Paste this") :]
    assert re.search(r"wordjudge \d{4}-\d\d-\d\d EN: 0/17\n⬜⬜\n", result)
    again = run(home, "daily", script="1 dog\n").stdout
    assert again.startswith("You have played") and again.endswith(result)


@pytest.mark.slow
def test_each_name_has_one_challenge_and_games_and_players_can_be_erased(home):
    for name in ("Eva", "Ján"):
        assert "EN: 0/17" in run(home, "daily", "--player", name, script="pass\n" * 10).stdout
    assert run(home, "daily", "--player", "jan").stdout.startswith("You have played")
    run(home, "daily", script="pass\n" * 4)
    assert "Ťah 3" in run(home, "daily", "--ui-lang", "sk").stdout
    assert "Daily challenges: 2" in run(home, "stats").stdout

    assert "Game 1 is erased" in run(home, "games", "--erase", "1").stdout
    assert "Ján is erased" in run(home, "stats", "--erase", "Ján").stdout
    assert [line.split()[0] for line in run(home, "games").stdout.splitlines()] == ["3"]
    assert "Daily challenges" not in run(home, "stats").stdout


@pytest.mark.slow
def test_erasing_a_player_asks_about_the_games_that_others_would_lose(home):
    for players in ("Eva,Ján", "Eva", "Ben,Ema"):
        run(home, "play", "--players", players)
    for answer in ("", "\n", "n\n"):
        asked = run(home, "stats", "--erase", "eva", script=answer)
        assert (asked.returncode, re.findall(r"^ +(\d) ", asked.stdout, re.MULTILINE)) == (1, ["1"])
    assert len(run(home, "games").stdout.splitlines()) == 3
    assert "je vymazané" in run(home, "stats", "--erase", "eva", "--ui-lang", "sk", script="Ano\n").stdout
    assert "Ben is erased" in run(home, "stats", "--erase", "Ben", "--yes").stdout
    assert "Ema" not in run(home, "games").stdout


def test_a_browsers_game_on_an_uploaded_deck_goes_on_and_is_replayed_in_the_terminal(
    home, tmp_path, monkeypatch, capsys
):
    folder = tmp_path / "deck"
    folder.mkdir()
    for card in builtin_deck().cards[:6]:
        (folder / f"our {card.id}.png").write_bytes(card.png(64))
    monkeypatch.setenv("WORDJUDGE_HOME", home["WORDJUDGE_HOME"])
    monkeypatch.setattr("cli.sitting.open_judge", lambda *_, **__: FakeJudge())
    script = tmp_path / "script"
    script.write_text("1 word\n")
    with running(ServedFake(), None) as http, Client(http.url) as client, script.open() as typed:
        monkeypatch.setattr(sys, "stdin", typed)
        client.upload_deck("ours", folder)
        new = client.create_game(players=["Eva"], solo=True, deck="ours")
        Sitting(plain=True).resume(saved_matches()[0], None)
        assert "“word”: accepted" in capsys.readouterr().out
        hosted = client.request("POST", f"/v1/games/{new.id}/host", {})
        assert hosted["state"]["table"]["cards"][0]["taken_by"] == 0
    assert "our farmyard" in run(home, "replay", "1").stdout
    assert "deck ours; Eva" in run(home, "games").stdout


def test_a_moved_deck_is_asked_for_and_a_replay_needs_none(home, tmp_path, monkeypatch, capsys):
    folder, moved = tmp_path / "deck", tmp_path / "moved"
    folder.mkdir()
    for number, card in enumerate(builtin_deck().cards[:6]):
        (folder / f"{number}.png").write_bytes(card.png(64))
    monkeypatch.setenv("WORDJUDGE_HOME", home["WORDJUDGE_HOME"])
    monkeypatch.setattr("cli.sitting.open_judge", lambda *_, **__: FakeJudge())
    monkeypatch.setattr(sys, "stdin", None)
    sitting = Sitting(plain=True)
    sitting.begin(GameOptions(deck=str(folder), players=("Ema", "Ben")))
    folder.rename(moved)
    with pytest.raises(BadInputError, match=r"Game 1 cannot go on.*--deck"):
        Sitting(plain=True).resume(saved_matches()[0], None)
    assert "The game stops here" in run(home, "replay", "1").stdout

    (moved / "0.png").write_bytes(builtin_deck().cards[7].png(64))
    Sitting(plain=True).resume(saved_matches()[0], None, str(moved))
    assert "The deck has changed" in capsys.readouterr().out
    (moved / "0.png").rename(moved / "other.png")
    Sitting(plain=True).resume(saved_matches()[0], None, str(moved))
    assert "Missing picture" in capsys.readouterr().out


@pytest.mark.parametrize(
    "arguments",
    [
        ("play", "--resume"),
        ("play", "--resume", "7"),
        ("play", "7"),
        ("replay",),
        ("games", "--erase", "7"),
        ("stats", "--erase", "Eva"),
        ("stats", "--erase", "Eva", "--lang", "sk"),
        ("daily", "--date", "tomorrow"),
        ("daily", "--date", str(date.today() + timedelta(2))),
    ],
)
def test_what_is_not_there_gets_one_sentence(home, arguments):
    result = run(home, *arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)


@pytest.mark.parametrize(
    ("system", "given", "expected"),
    [("sk_SK.UTF-8", None, "sk"), ("sk_SK", "EN", "en"), ("de_DE", None, "en"), ("C", None, "en")],
)
def test_the_system_language_is_the_default(monkeypatch, system, given, expected):
    monkeypatch.setenv("LC_ALL", system)
    assert chosen_language(given) == expected
