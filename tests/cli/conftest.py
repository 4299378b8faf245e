import sys

import pytest

from cli.app import main


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `wordjudge ...` in an empty home, and returns its exit status and all it wrote."""
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path / "home"))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["wordjudge", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, "".join(capsys.readouterr())

    return run
