"""`quiz units` and `symbols`."""

from typer.testing import CliRunner

from cli.app import build_app
from judge.errors import NotFoundError
from tests.judge.quiz.mulberry import archive, offered


def run(*words):
    return CliRunner().invoke(build_app(words[0]), words)


def test_a_unit_is_found_by_level_title_or_word():
    def found(text):
        return run("quiz", "units", "--lang", "en", text).stdout.splitlines()[1:]

    assert len(found("")) >= 40
    assert {line.split()[0] for line in found("b1")} == {"B1"}
    assert found("CHLADNICKA") == found("in the kitchen") != []
    assert isinstance(run("quiz", "units", "--lang", "en", "xyz").exception, NotFoundError)


def test_symbols_come_from_a_file_and_then_need_no_download(monkeypatch, tmp_path):
    (tmp_path / "m.zip").write_bytes(archive())
    with offered(monkeypatch, tmp_path / "data") as server:
        assert "ready for units: 5" in run("symbols", str(tmp_path / "m.zip")).stdout
        assert "CC BY-SA 4.0" in run("symbols").stdout
        assert server.asked == 0
