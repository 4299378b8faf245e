"""Every example in docs/api.md, and in that page as it was released, runs and prints what the page says."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cards import builtin_deck
from tests.judge.service.web.conftest import give_up

PAGE = Path(__file__).parents[3] / "docs" / "api.md"
RELEASED = PAGE.parents[1] / "tests" / "released" / "examples" / "6394ff9.md"
# The changelog's upgrade steps: a move's `round` is now its `moment`, and a quiz needs the key.
UPGRADES = {
    "const { table } =": "const { table, moment } =",
    "round: table.round": "moment",
    'with Client("http://127.0.0.1:8000") as client:\n    link =': (
        'import os\nwith Client("http://127.0.0.1:8000", os.environ["KEY"]) as client:\n    link ='
    ),
}
EXAMPLE = re.compile(r"```(sh|js|python)\n(.*?)```\n(?:\n```(json|text)\n(.*?)```)?", re.DOTALL)
STRICT_CURL = 'curl() { command curl --silent --show-error --fail --noproxy "*" "$@"; }\n'
UNDICI = PAGE.parents[1] / "node_modules" / "undici" / "index.js"
RUNNERS = {
    "sh": ("curl", lambda code: ["sh", "-ec", STRICT_CURL + code]),
    "js": ("node", lambda code: ["node", "--input-type=module", "-e", with_event_source(code)]),
    "python": (sys.executable, lambda code: [sys.executable, "-c", code]),
}


def with_event_source(code):
    """Browsers have it, and Debian 12's Node has not."""
    if "EventSource" not in code:
        return code
    if not UNDICI.exists():
        give_up("This test needs the packages that `npm ci` installs.")
    return f'import {{ EventSource }} from "{UNDICI.as_uri()}";\n{code}'


def fits(shown, actual):
    """The page may leave out fields and items, and its figures and "…" stand for any."""
    if isinstance(shown, dict):
        return all(key in actual and fits(value, actual[key]) for key, value in shown.items())
    if isinstance(shown, list):
        return len(shown) <= len(actual) and all(map(fits, shown, actual))
    return shown == "…" or shown == actual or (isinstance(shown, float) and isinstance(actual, int | float))


def released_page():
    page = RELEASED.read_text("utf-8")
    for old, new in UPGRADES.items():
        assert page.count(old) == 1
        page = page.replace(old, new)
    return page


@pytest.mark.parametrize("language", RUNNERS)
@pytest.mark.parametrize("page", [PAGE.read_text("utf-8"), released_page()], ids=["guide", "released"])
def test_examples(serve, tmp_path, monkeypatch, page, language):
    program, command = RUNNERS[language]
    if not shutil.which(program):
        give_up(f"This test needs {program}.")
    monkeypatch.setenv("PYTHONPATH", str(PAGE.parents[1]))
    (tmp_path / "photos").mkdir()
    for name in ("farm.jpg", "photos/farm.jpg", "photos/yard.png"):
        builtin_deck().card("farmyard").image().save(tmp_path / name)
    http = serve()
    monkeypatch.setenv("KEY", http.key)
    examples = [found[1:] for found in EXAMPLE.findall(page) if found[0] == language]
    assert examples
    for code, kind, shown in examples:
        local = code.replace("http://127.0.0.1:8000", http.url)
        if module := re.match(r"// (\w+\.mjs)\n", code):
            (tmp_path / module[1]).write_text(local, "utf-8")
        run = subprocess.run(command(local), cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=600)
        assert run.returncode == 0, code + run.stderr
        if kind == "json":
            assert fits(json.loads(shown), json.loads(run.stdout)), code + run.stdout
        elif kind == "text":
            assert run.stdout == shown
