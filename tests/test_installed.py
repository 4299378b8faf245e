"""The package works away from the checkout. Dependencies are borrowed from this environment."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def built_wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("this is no git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_it_plays(source, tmp_path, real_judge):
    real_judge.check()
    site = tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, source(tmp_path)], check=True
    )

    def run(*command, typed=""):
        environment = os.environ | {"PYTHONPATH": str(site)}
        options = {"capture_output": True, "text": True, "check": True, "timeout": 600}
        return subprocess.run(command, input=typed, cwd=tmp_path, env=environment, **options).stdout

    assert run(sys.executable, "-c", "import judge; print(judge.__file__)").startswith(str(site))
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert run(site / "bin" / "wordjudge", "--version") == f"wordjudge {version}\n"
    assert (site / f"wordjudge-{version}.dist-info").is_dir()
    options = [
        "--plain",
        "--lang",
        "en",
        "--seed",
        "1",
        "--players",
        "Eva",
        "--computer",
        "hard",
        "--length",
        "3",
    ]
    assert "Computer wins" in run(site / "bin" / "wordjudge", "play", *options, typed="pass\n" * 40)
