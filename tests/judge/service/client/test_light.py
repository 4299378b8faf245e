"""The client works with only the libraries that docs/api.md says to install."""

import re
import subprocess
import sys
from pathlib import Path

from tests.judge.service.classes import ClassFake

ROOT = Path(__file__).parents[4]
# It can import only the libraries named on its command line, and those that they need.
PROGRAM = """
import sys
from importlib.metadata import packages_distributions, requires
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

url, key, *wanted = sys.argv[1:]
for name in wanted:
    needs = map(Requirement, requires(name) or ())
    wanted += [canonicalize_name(need.name) for need in needs if not need.marker or need.marker.evaluate()]
for module, distributions in packages_distributions().items():
    if not {*wanted, "wordjudge"} & set(map(canonicalize_name, distributions)):
        sys.modules[module] = None
assert sys.modules["numpy"] is None

from judge.errors import NotFoundError
from judge.service.client import Client, HttpJudge

with Client(url, key) as client:
    assert client.judge("farmyard", "cow", "en").word == "cow"
    client.import_rulings(client.add_ruling("farmyard", "cow", "en", accept=True))
    new = client.create_game(players=["Anna"], lobby=True)
    assert next(client.game(new.id, new.token).follow()).status == "lobby"
    link = client.create_quiz(language="en", cards=1)
    assert client.quiz(link.id).join(link.join_token, "Ema").write(1, "cow").tasks[0].words == ["cow"]
    try:
        client.deck("nothing")
    except NotFoundError as error:
        print(error.code)
"""


def test_the_client_needs_only_the_documented_libraries(serve):
    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    libraries = re.search(r"pip install (.*)\npip install --no-deps", page)[1].split()
    http = serve(ClassFake())
    command = [sys.executable, "-c", PROGRAM, http.url, http.key, *libraries]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert run.stdout == "unknown_deck\n", run.stderr
