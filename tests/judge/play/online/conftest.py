from contextlib import closing

import pytest

from judge.store import open_database
from tests.judge.play.online.replicas import Replicas


@pytest.fixture(params=["sqlite", "postgresql"])
def replicas(request, tmp_path):
    on_file = request.param == "sqlite"
    url = f"sqlite:///{tmp_path}/games.sqlite3" if on_file else request.getfixturevalue("postgres_url")
    with closing(open_database(url)) as database:
        yield Replicas(database)
