"""Namesakes at the command line."""

from pathlib import Path

from tests.cli.teaching.test_teaching import at_a_terminal, classroom, run  # noqa: F401


def test_namesakes_are_told_apart_and_deleting_one_offers_the_doubtful_sheet():
    run("pupils add Jan,Jan,Ema,Ema --class 4.A")
    Path("a.csv").write_text("pupil,card,letter,word\nJan,farmyard,C,cow\nEma,farmyard,C,cow\n")
    run("mark a.csv --lang en --class 4.A --out marked")
    assert "say which: Jan (1), Jan (2)" in run("pupils delete Jan", status=2).stderr
    listed = run("pupils add Jan --class 4.A").stdout.splitlines()
    ema, _, jan, other_jan = (line.split()[-1] for line in listed[1:])

    assert "Jan (?)" in run(f"pupils delete {jan}").stdout
    asked = at_a_terminal(f"pupils delete {other_jan}")
    asked.expect("may be the same child")
    asked.sendline("y")
    asked.expect("Results: 1")
    asked.wait()
    assert "Results: 1" in run(f"pupils delete {ema} --doubtful").stdout
    assert [line[:7] for line in run("pupils list").stdout.splitlines()[1:]] == ["Ema (2)"]
