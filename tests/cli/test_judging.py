"""`judge`, `eval` and `calibrate`, run as a user would."""

import csv
import json
import os
import subprocess
import sys

import pytest

from cards import builtin_deck
from embeddings.cache import VectorCache
from embeddings.download import fetch
from embeddings.spec import DEFAULT_MODEL, parse_model
from judge import LocalJudge, Question, load_picture
from judge.paths import cache_dir
from judge.scoring.concepts import knowledge
from judge.scoring.shipped import shipped


def run(*arguments, python=(), **environment):
    command = [sys.executable, *python, "-m", "cli", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, timeout=1800)


def imported(result):
    return {line.split("|")[-1].strip() for line in result.stderr.splitlines()}


@pytest.fixture(autouse=True)
def downloaded(real_judge):
    real_judge.check()


def test_help_imports_nothing_heavy():
    result = run("--help", python=("-X", "importtime"))
    assert "typer" in imported(result) and "judge" in result.stdout
    assert not imported(result) & {"torch", "numpy", "fastapi", "sqlalchemy", "textual"}


def test_common_words_need_no_model_and_no_network():
    result = run(
        *["judge", "farmyard", "krava", "husle", "--lang", "sk", "--json"],
        python=("-X", "importtime"),
        HF_HUB_OFFLINE="1",
    )
    verdicts = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.returncode == 0
    assert [verdict["verdict"] for verdict in verdicts] == ["accept", "reject"]
    fields = "word typed lemma card language verdict probability code reason source strictness judge"
    assert list(verdicts[0]) == [*fields.split(), "likely_word", "stock"]
    assert "numpy" in imported(result) and not imported(result) & {"torch", "simplemma"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["farmyrd", "cow"], "farmyard"),
        (["nowhere.png", "cow"], "nowhere.png"),
        (["farmyard", "a" * 500], "80"),
        (["farmyard", "cow", "--lang", "de"], "'de'"),
        (["farmyard", "cow", "--letter", "7"], "'7'"),
    ],
)
def test_bad_input_is_one_sentence_and_exit_2(arguments, cause):
    result = run("judge", *arguments)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert cause in result.stderr


def test_a_missing_model_is_said_so(tmp_path):
    result = run("judge", "farmyard", "cow", HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1")
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert "could not be downloaded" in result.stderr


def test_escape_codes_stay_text():
    for flags in ([], ["--json"]):
        assert not {"\x1b", "\x9b"} & set(run("judge", "farmyard", "\x1b[2J\x9b2Jcow", *flags).stdout)


@pytest.fixture
def pairs(tmp_path):
    builtin_deck().card("farmyard").image().save(tmp_path / "farm.png")
    rows = "Picture;Word;Language;Related;note\nfarm.png;ošípaná;sk;1;=1+1\n\nfarm.png;violin;EN;0;\n"
    (tmp_path / "pairs.csv").write_text(rows, "cp1250")
    return tmp_path / "pairs.csv"


def test_eval_repeats_the_rows_with_verdicts(pairs):
    result = run("eval", pairs, "--out", pairs.with_name("out.csv"), HF_HUB_OFFLINE="1")
    assert "100.0" in result.stdout
    rows = list(csv.DictReader(pairs.with_name("out.csv").read_text("utf-8").splitlines()))
    assert [(row["word"], row["verdict"], row["note"]) for row in rows] == [
        ("ošípaná", "accept", "'=1+1"),
        ("violin", "reject", ""),
    ]


def test_eval_names_a_bad_row_and_keeps_its_input(pairs):
    assert "one of the pair files" in run("eval", pairs, "--out", pairs).stderr
    pairs.write_text("picture,word,language,related\nfarm.png,cow,en,maybe\n")
    result = run("eval", pairs)
    assert result.returncode == 2 and "row 2" in result.stderr and "'maybe'" in result.stderr


def test_another_model_says_it_is_uncalibrated_until_it_is(tmp_path, monkeypatch):
    """The same weights under another name are another model; its cache is seeded, to save encoding."""
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path))
    model = tmp_path / "mine"
    model.mkdir()
    for file in fetch(DEFAULT_MODEL, print).iterdir():
        (model / file.name).symlink_to(file.resolve())
    keys = list(shipped("looks").rows)
    vectors = zip((f"text:{key}" for key in keys), shipped("looks").vectors(keys), strict=True)
    VectorCache(cache_dir(), parse_model(str(model)).key).put(dict(vectors))
    rows = ["picture,word,language,related"]
    cards = builtin_deck().cards[::24]
    for card, other in zip(cards, [*cards[1:], cards[0]], strict=True):
        card.image().save(tmp_path / f"{card.id}.png")
        for picture, related in ((card, 1), (other, 0)):
            words = knowledge().named(card.things[0], "en")[0].words("en")
            rows += [f"{picture.id}.png,{word},en,{related}" for word in words]
    (tmp_path / "pairs.csv").write_text("\n".join(rows))

    assert run("calibrate", tmp_path / "pairs.csv", "--model", model).returncode == 0
    question = Question(load_picture(tmp_path / f"{cards[0].id}.png"), cards[0].things[0], "en")
    after = LocalJudge(str(model)).judge(question)
    assert after.verdict == "accept" and "calibrated" not in after.judge + after.reason
    next((tmp_path / "data" / "calibrations").iterdir()).unlink()
    before = LocalJudge(str(model)).judge(question)
    assert before.judge.endswith("uncalibrated") and "not calibrated" in before.reason


@pytest.mark.parametrize("point", ["0.3,0.8", "0.3, 0.8", "0,3;0,8", "0,3 0,8"])
def test_a_point_is_read_as_people_write_it(point):
    assert "I have looked closely" in run("judge", "farmyard", "violin", "--point", point).stdout


@pytest.mark.parametrize("point", ["left", "30,80", "0,3,0,8"])
def test_a_bad_point_is_explained(point):
    result = run("judge", "farmyard", "violin", "--point", point)
    assert (result.returncode, "two numbers from 0 to 1" in result.stderr) == (2, True)
