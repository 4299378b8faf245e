import os
import uuid

import pytest
import sqlalchemy as sa

from judge.store import open_database
from tests.judge.postgres import postgres_server
from tests.judge.quiz.mulberry import offered


@pytest.fixture(scope="session")
def postgres_server_url():
    """WORDJUDGE_TEST_POSTGRES_URL names a server that tests may use; otherwise they start their own."""
    if given := os.environ.get("WORDJUDGE_TEST_POSTGRES_URL"):
        yield given
        return
    with postgres_server() as url:
        yield url


@pytest.fixture
def postgres_url(postgres_server_url):
    """An empty database."""
    url = sa.make_url(postgres_server_url).set(drivername="postgresql+psycopg")
    name = f"test_{uuid.uuid4().hex}"
    with sa.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool).connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield url.set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'test.sqlite3'}"
    return request.getfixturevalue("postgres_url")


@pytest.fixture
def database(database_url):
    opened = open_database(database_url)
    yield opened
    opened.close()


@pytest.fixture
def github(monkeypatch, tmp_path):
    """A local server in place of the one that has the Mulberry symbols."""
    with offered(monkeypatch, tmp_path / "data") as server:
        yield server
