import os
import uuid

import pytest
import sqlalchemy as sa

from tests.judge.postgres import postgres_server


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
