"""The plain dialogue through a pipe, with a judge that goes by the word alone."""

import sys
import tempfile

import pytest
from PIL import Image

from cards import builtin_deck
from cli.plain.commands import Command, parse
from cli.plain.dialogue import run_plain
from judge.play.things import named_in
from tests.judge.play.fakes import SPOT, start, statuses
from tests.judge.play.test_advice import knowing


@pytest.fixture
def pipe(monkeypatch, capsys):
    def play(session, script):
        with tempfile.TemporaryFile("w+") as stdin:
            stdin.buffer.write(script if isinstance(script, bytes) else script.encode())
            stdin.seek(0)
            monkeypatch.setattr(sys, "stdin", stdin)
            run_plain(session, lambda: "Opened the pictures.")
        return capsys.readouterr().out

    return play


@pytest.mark.parametrize("line", ["3 red fox", " 3.  red fox\r\n", "3red fox", "#3: red fox", "red fox 3"])
def test_a_claim_is_read_however_it_is_typed(line):
    assert parse(line) == Command("claim", None, 3, "red fox")


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("B: 3 fox", Command("claim", "B", 3, "fox")),
        ("1:2 pass", Command("claim", "1", 2, "pass")),
        ("Eva Mária : PASS", Command("pass", "Eva Mária")),
        ("Áno", Command("yes")),
        ("dalej", Command("pass")),
        ("overrule [2]", Command("overrule", None, 2, "overrule")),
        ("appeal", Command("appeal")),
        ("tu 2 c4", Command("appeal", None, 2, point=SPOT)),
        ("appeal K9", Command("no_square")),
        ("3 appeal", Command("claim", None, 3, "appeal")),
        ("fox", Command("unclear")),
        ("B:", Command("unclear")),
        ("9" * 5000, Command("unclear")),
    ],
)
def test_other_lines(line, command):
    assert parse(line) == command


def test_a_card_may_be_dictated_in_the_games_language():
    assert parse("Eleven glass.", "en") == Command("claim", None, 11, "glass")
    assert parse("Ema: jedenásť pohár", "sk") == Command("claim", "Ema", 11, "pohár")
    assert parse("red glass", "en") == Command("unclear")


def test_a_game_to_the_finish_with_a_decision_and_an_overrule(pipe):
    session = start(length=2)
    out = pipe(session, "1 bad\n2 maybe\npass\nyes\noverrule 1\nB: 3 deer\npass\nnever read\n")
    assert "Answer yes or no first." in out
    assert "[1] A, card 1, “bad”: overruled, now accepted." in out
    assert out.endswith("Game over: A wins! 1 verdict was overruled in this game.\n")
    assert session.game.state.positions == (2, 1)


def test_no_typo_ends_the_game_or_costs_anything(pipe):
    session = start()
    before = session.game
    typos = [
        "",
        "fox",
        "3",
        "0 dog",
        "13 dog",
        "3 ???",
        "3 " + "a" * 500,
        "a" * 20_000 + " 3 dog",
        "B: 3 dog",
    ]
    typos += [
        "Z: 3 dog",
        "yes",
        "no",
        "overrule",
        "overrule 4",
        "help",
        "cards",
        "look",
        "\0\x1b[2J",
        "pass 3",
    ]
    out = pipe(session, "\n".join(typos).encode() + b"\n\x81\xff\n")
    assert session.game == before
    assert out.count("A: name 2 cards") == len(typos) + 2
    assert "Opened the pictures." in out
    assert out.endswith("Goodbye!\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1250"])
def test_a_script_saved_on_windows_plays_the_same(pipe, encoding):
    session = start(language="sk")
    pipe(session, "1 žaba\r\n\r\nďalej".encode(encoding))
    assert (session.view().cards[0].word, session.view().to_move) == ("žaba", (1,))


def test_d18_in_a_shared_round_a_name_says_who_speaks(pipe):
    session = start("special", ["Adam", "Bea", "Cyril", "Ľubo", "Eva"])
    pipe(session, "lubo: 1 dog\nE: 2 duck\n3 deer\nBea: pass\n4 dove\nquit\n5 door\n")
    assert [claim.pawn for claim in session.view().claims] == [1, 2, 0, 1]


def test_the_computer_races_a_pipe_by_turns_and_a_slip_gives_it_no_lead(pipe):
    session = start("special", "A", computer="hard")
    pipe(session, "1 typo\n1 dog\nComputer: pass\n")
    assert [claim.pawn for claim in session.view().claims] == [0, 0, 1]


def test_a_dead_judge_gets_one_sentence_a_try_and_costs_no_turn(pipe):
    session = start(players="A", computer="hard")
    session.judge.down = True
    out = pipe(session, "1 dog\npass\n\n")
    assert out.count("The judge cannot be reached.") == 3
    assert (statuses(session), session.view().to_move) == (["void"], (1,))


def test_the_cards_are_listed_and_names_cannot_control_the_terminal(pipe):
    session = start(players=["\x1b[2JA", "B"], ui_language="sk")
    out = pipe(session, "")
    assert "\x1b" not in out
    assert all(f"{card.number}. {card.title} ({card.id})" in out for card in session.view().cards)


def test_hints_the_way_out_of_a_hopeless_task_and_the_review(pipe):
    out = pipe(knowing({7: {"duck": "kačica"}}), "hint\nhint\npass\nhint\n")
    told = [
        "(or hint, or pass)",
        "look at card 7",
        "too few words",
        "“du…”",
        "7 duck (kačica)",
        "may name a card",
    ]
    assert sorted(told, key=out.index) == told


def test_a_cards_things_are_listed_in_slovak():
    card = next(card for card in builtin_deck().cards if "cow" in card.things)
    assert "krava" in named_in(card.things, "sk")
    assert all(named_in(card.things, "sk") for card in builtin_deck().cards)


def test_r21_a_line_that_was_half_typed_when_time_ran_out_is_not_the_next_players_try(monkeypatch, capsys):
    session = start(time_limit=30)
    lines = iter([None, "1 late", "2 own", "quit"])

    class SlowTypist:
        interactive = True

        def read(self, timeout):
            session.clock.now += 30
            return next(lines)

    monkeypatch.setattr("cli.plain.dialogue.Keyboard", SlowTypist)
    run_plain(session, str)
    assert "Press Enter to hand over to B." in capsys.readouterr().out
    assert [(claim.pawn, claim.word) for claim in session.view().claims] == [(1, "own")]


def test_an_appeal_names_a_square_and_leaves_the_grid_and_the_close_up_in_files(pipe):
    session = start("special", players="A")
    told = pipe(session, "1 bad\nappeal\n\nappeal\nQ1\nc4\n")
    assert "Is “bad” in the picture? Type appeal" in told
    assert "the appeal is dropped" in told
    assert "a column from A to H" in told
    assert statuses(session)[0] == "accepted"
    files = dict(line.split(": ") for line in told.splitlines() if line.endswith(".png"))
    sizes = {name: Image.open(file).size for name, file in files.items()}
    assert sizes == {"The card with its squares": (900, 900), "The close-up": (522, 522)}


def test_an_earlier_verdict_is_appealed_in_one_line(pipe):
    session = start(3)
    pipe(session, "1 bad\n2 speck\nappeal 1 C4\n")
    assert statuses(session) == ["accepted", "refused"]
