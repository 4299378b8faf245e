"""The database beside a frozen process, on a full disk, and in a folder that cannot be written."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from types import SimpleNamespace

import pytest

from judge.errors import StoreError
from judge.rulings.book import StoredRulings
from judge.store import database as database_module
from judge.store import location, migrations, open_database
from judge.store.database import Database

CARD = SimpleNamespace(id="farm", deck="default", fingerprint="abc", aliases=())

# One thread holds the lock, and eight more wait for it, as the requests of a busy replica do.
HOLDER = """
import sys, threading, time
from judge.store import open_database

database, held = open_database(sys.argv[1]), threading.Event()

def hold():
    with database.write(lock="quiz:1"):
        held.set()
        time.sleep(120)

for _ in range(9):
    threading.Thread(target=hold).start()
held.wait(60)
time.sleep(0.5)
print("held", flush=True)
"""


@contextmanager
def frozen_holder(url):
    with subprocess.Popen([sys.executable, "-c", HOLDER, url], stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline() == b"held\n"
            process.send_signal(signal.SIGSTOP)
            yield
        finally:
            process.kill()


def write_nothing(database, lock):
    with database.write(lock=lock):
        pass


def test_a_frozen_replica_loses_its_lock_and_holds_up_nobody_else(postgres_url):
    with closing(open_database(postgres_url)) as healthy, ThreadPoolExecutor(42) as pool:  # noqa: SIM117
        with frozen_holder(postgres_url):
            same_quiz = [pool.submit(write_nothing, healthy, "quiz:1") for _ in range(40)]
            pool.submit(write_nothing, healthy, "quiz:2").result(20)
            pool.submit(healthy.check_ready).result(20)
            # Had its nine writers each taken a turn, this would be 45 seconds.
            assert not wait(same_quiz, 25).not_done
            assert [each.exception() for each in same_quiz] == [None] * 40


def test_a_writer_that_waits_too_long_is_told_that_the_database_is_busy(database_url, monkeypatch):
    monkeypatch.setattr(database_module, "BUSY_SECONDS", 0.3)
    monkeypatch.setattr(database_module, "_LOCK_SECONDS", 0.3)
    with (
        closing(open_database(database_url)) as one,
        closing(open_database(database_url)) as other,
        ThreadPoolExecutor() as pool,
        one.write(lock="quiz:1"),
    ):
        for waiting in (one, other):
            with pytest.raises(StoreError, match="too busy"):
                pool.submit(write_nothing, waiting, "quiz:1").result(20)


def test_a_silent_writer_is_ended_and_a_slow_reader_is_not(postgres_url, monkeypatch):
    with closing(open_database(postgres_url)) as database:
        monkeypatch.setattr(database_module, "_IDLE_SECONDS", 0.2)
        with pytest.raises(StoreError), database.write() as connection:
            connection.exec_driver_sql("DELETE FROM alembic_version")
            time.sleep(1)
        with database.read() as connection:
            connection.exec_driver_sql("SELECT 1")
            time.sleep(1)
            assert connection.exec_driver_sql("SELECT count(*) FROM alembic_version").scalar() == 1


def test_a_further_lock_is_held_until_the_transaction_ends(database):
    entered = threading.Event()

    def enter():
        with database.write(lock="quiz:1"):
            entered.set()

    with ThreadPoolExecutor() as pool:
        with database.write(lock="quizzes") as connection:
            database.lock(connection, "quiz:1")
            pool.submit(enter)
            assert not entered.wait(0.3)
        assert entered.wait(20)


def test_a_full_disk_is_named_and_is_not_ready_for_a_while(tmp_path, monkeypatch):
    with closing(open_database(f"sqlite:///{tmp_path}/full.sqlite3")) as database:
        database.check_ready()
        with pytest.raises(StoreError, match="disk is full"), database.write() as connection:
            connection.exec_driver_sql("PRAGMA max_page_count = 1")
            connection.exec_driver_sql("CREATE TABLE large AS SELECT zeroblob(1000000)")
        with pytest.raises(StoreError, match="disk is full"):
            database.check_ready()
        monkeypatch.setattr(database_module, "_FULL_SECONDS", 0)
        database.check_ready()
        monkeypatch.setattr(shutil, "disk_usage", lambda _path: SimpleNamespace(free=4096))
        with pytest.raises(StoreError, match="disk is full"):
            database.check_ready()


def test_a_read_only_server_is_not_ready(postgres_url):
    open_database(postgres_url).close()
    with closing(open_database(postgres_url + "?options=-cdefault_transaction_read_only%3Don")) as standby:
        with pytest.raises(StoreError, match="read-only"):
            standby.check_ready()
        with pytest.raises(StoreError, match="read-only"):
            StoredRulings(standby, "household").record(CARD, "en", "milk", accept=True)


@pytest.mark.parametrize("found", ["current", "with a log", "older", "missing"])
def test_a_read_only_folder_is_read_and_left_as_it_is(found, tmp_path, monkeypatch):
    folder = tmp_path / "čo? #1"
    folder.mkdir()
    monkeypatch.setattr(location, "data_dir", lambda: folder)
    file = location.default_file()
    if found != "missing":
        with monkeypatch.context() as patch:
            patch.setattr(Database, "_upgrade", lambda self, in_place: None)
            earlier = Database()
        with earlier.write() as connection:
            migrations.upgrade(connection, "0001" if found == "older" else "head")
            connection.exec_driver_sql(
                "INSERT INTO rulings (owner, fingerprint, language, lemma, accept, deck, card) "
                "VALUES ('household', 'abc', 'en', 'milk', 1, 'default', 'farm')"
            )
        if found != "with a log":
            earlier.close()
    before = {path: path.read_bytes() for path in folder.iterdir() if not path.name.endswith("-shm")}
    # Permissions do not bind root, who may be running this.
    monkeypatch.setattr(os, "access", lambda _path, mode: mode != os.W_OK)

    with closing(Database()) as database:
        rulings = StoredRulings(database, "household")
        assert [ruling.lemma for ruling in rulings.all()] == ([] if found == "missing" else ["milk"])
        with pytest.raises(StoreError, match="read-only"):
            rulings.record(CARD, "en", "cow", accept=True)
        with pytest.raises(StoreError, match="read-only"):
            database.check_ready()
    if found != "missing":
        with closing(sqlite3.connect(location.sqlite_uri(file), uri=True)) as reader:
            assert reader.execute("SELECT lemma FROM rulings").fetchall() == [("milk",)]
    assert before == {path: path.read_bytes() for path in folder.iterdir() if not path.name.endswith("-shm")}


def test_a_database_opened_on_a_full_disk_is_read_and_then_written_once_there_is_room(tmp_path, monkeypatch):
    url = f"sqlite:///{tmp_path}/data.sqlite3"
    with closing(open_database(url)) as earlier:
        StoredRulings(earlier, "household").record(CARD, "en", "milk", accept=True)
    disk = SimpleNamespace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda _path: disk)
    with closing(open_database(url)) as database:
        rulings = StoredRulings(database, "household")
        assert len(rulings.all()) == 1
        assert [path.name for path in tmp_path.iterdir()] == ["data.sqlite3"]
        with pytest.raises(StoreError, match="disk is full"):
            rulings.record(CARD, "en", "cow", accept=True)
        disk.free = 10**9
        rulings.record(CARD, "en", "cow", accept=True)
        assert len(rulings.all()) == 2
