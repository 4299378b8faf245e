import os
import uuid

import pytest
import sqlalchemy as sa

from judge.store import open_database


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """An empty database of each kind. WORDJUDGE_TEST_POSTGRES_URL names a server that tests may use."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path / 'test.sqlite3'}"
        return
    server = os.environ.get("WORDJUDGE_TEST_POSTGRES_URL")
    if not server:
        pytest.skip("WORDJUDGE_TEST_POSTGRES_URL is not set")
    url, name = sa.make_url(server).set(drivername="postgresql+psycopg"), f"test_{uuid.uuid4().hex}"
    admin = sa.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    with admin.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield url.set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def database(database_url):
    opened = open_database(database_url)
    yield opened
    opened.close()
