import importlib
import pkgutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

import judge.store
from judge.errors import StoreError
from judge.rulings.book import StoredRulings, household_rulings
from judge.store import migrations, open_database
from judge.store.database import Database
from judge.store.location import MIGRATIONS, default_file, revisions
from judge.store.schema import metadata

CARD = SimpleNamespace(id="farm", deck="default", fingerprint="abc", aliases=())


def test_migrations_form_one_numbered_chain():
    chain = [script.revision for script in ScriptDirectory(str(MIGRATIONS)).walk_revisions()]
    assert chain[::-1] == list(revisions()) == [f"{n + 1:04}" for n in range(len(chain))]


def test_migrations_build_the_declared_tables(database):
    for module in pkgutil.iter_modules(judge.store.__path__):
        importlib.import_module(f"judge.store.{module.name}")
    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_the_first_schema_is_upgraded_with_its_data(database_url, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Database, "_upgrade", lambda self, in_place: None)
        old = open_database(database_url)
    with old.write() as connection:
        migrations.upgrade(connection, "0001")
    StoredRulings(old, "household").record(CARD, "sk", "mlieko", accept=True)
    old.close()
    monkeypatch.setenv("WORDJUDGE_DATABASE_URL", database_url)
    assert household_rulings().find(CARD, "sk", "mlieko") is True


def test_processes_that_start_together_all_succeed(database_url):
    code = "import sys; from judge.store import open_database; open_database(sys.argv[1]).check_ready()"
    replicas = [subprocess.Popen([sys.executable, "-c", code, database_url]) for _ in range(3)]
    assert [replica.wait(120) for replica in replicas] == [0, 0, 0]


def test_writers_that_name_one_lock_lose_no_update(database):
    with database.write() as connection:
        connection.exec_driver_sql("CREATE TABLE counter AS SELECT 0 AS n")

    def add_one(_):
        with database.write(lock="counter") as connection:
            n = connection.exec_driver_sql("SELECT n FROM counter").scalar()
            connection.execute(sa.text("UPDATE counter SET n = :n"), {"n": n + 1})

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add_one, range(40)))
    with database.read() as connection:
        assert connection.exec_driver_sql("SELECT n FROM counter").scalar() == 40


def test_a_failed_transaction_leaves_nothing(database):
    with pytest.raises(ZeroDivisionError), database.write() as connection:
        connection.exec_driver_sql("CREATE TABLE half (n INTEGER)")
        raise ZeroDivisionError
    assert not sa.inspect(database.engine).has_table("half")


def test_a_newer_database_is_refused(database, database_url):
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer wordjudge"):
        open_database(database_url)


@pytest.mark.parametrize("damage", [lambda data: b"not a database " * 99, lambda data: data[:5000]])
def test_a_damaged_file_is_named_and_left_alone(damage, tmp_path, monkeypatch):
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path))
    open_database().close()
    damaged = damage(default_file().read_bytes())
    default_file().write_bytes(damaged)
    with pytest.raises(StoreError, match=r"wordjudge\.sqlite3 is damaged"):
        household_rulings().find(CARD, "en", "milk")
    assert default_file().read_bytes() == damaged


@pytest.mark.parametrize("url", ["nonsense", "mysql://host/name", "sqlite://", "postgresql://host:port/x"])
def test_a_bad_url_says_what_a_good_one_looks_like(url):
    with pytest.raises(StoreError, match="must look like"):
        open_database(url)


def test_an_unreachable_server_is_named_without_its_password():
    pytest.importorskip("psycopg")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(StoreError, match="cannot be used") as caught:
            open_database(f"postgresql://ann:hunter2@127.0.0.1:{closed.getsockname()[1]}/x")
    assert "hunter2" not in str(caught.value)
