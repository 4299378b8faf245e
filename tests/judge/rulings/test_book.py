import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

from judge.errors import StoreError
from judge.rulings.book import StoredRulings, household_rulings
from judge.store import HOUSEHOLD, class_owner, open_database
from judge.store.location import default_file

FARM = SimpleNamespace(id="farm", deck="default", fingerprint="abc", aliases=())


def test_a_ruling_is_for_one_owner_picture_language_and_lemma(database):
    book = StoredRulings(database, HOUSEHOLD)
    book.record(FARM, "sk", "most", accept=True)
    assert book.find(SimpleNamespace(id="renamed", fingerprint="abc", aliases=()), "sk", "most") is True
    assert book.find(SimpleNamespace(id="farm", fingerprint="redrawn", aliases=()), "sk", "most") is None
    assert book.find(FARM, "en", "most") is None
    assert book.find(FARM, "sk", "mosť") is None
    assert StoredRulings(database, class_owner("4.B")).find(FARM, "sk", "most") is None


def test_the_last_ruling_wins_and_only_its_owner_removes_it(database):
    book, other = StoredRulings(database, HOUSEHOLD), StoredRulings(database, class_owner("4.B"))
    book.record(FARM, "en", "milk", accept=True)
    book.record(FARM, "en", "milk", accept=False)
    other.remove_all(book.all())
    assert (other.remove("abc", "en", "milk"), other.all()) == (False, [])
    assert [(ruling.lemma, ruling.accept) for ruling in book.all()] == [("milk", False)]
    assert book.find(FARM, "en", "milk") is False
    assert book.remove("abc", "en", "milk")
    assert book.find(FARM, "en", "milk") is None


def test_looking_creates_nothing_and_sees_later_rulings(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path))
    book = household_rulings()
    assert book.find(FARM, "en", "milk") is None
    assert not default_file().exists()
    for accept in (True, False):
        household_rulings().record(FARM, "en", "milk", accept=accept)
        assert book.find(FARM, "en", "milk") is accept


def test_heavy_libraries_load_only_when_needed(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path))

    def loaded_by(call):
        code = (
            "import sys, types; from judge.rulings.book import *; from judge.store import *;"
            "card = types.SimpleNamespace(fingerprint='abc', aliases=());"
            f"{call}; print(*sorted({{'sqlalchemy', 'alembic'}} & set(sys.modules)))"
        )
        return subprocess.check_output([sys.executable, "-c", code], text=True).split()

    look = "household_rulings().find(card, 'en', 'milk')"
    assert loaded_by(look) == []
    open_database().close()
    assert loaded_by(look) == []
    assert loaded_by("open_database()") == ["sqlalchemy"]


@pytest.fixture
def ruled(tmp_path, monkeypatch):
    """A closed database with one ruling."""
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path))
    database = open_database()
    StoredRulings(database, HOUSEHOLD).record(FARM, "en", "milk", accept=True)
    database.close()
    return default_file()


def test_a_folder_that_cannot_be_written_is_read_and_left_alone(ruled, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # Permissions do not bind root, who may run this.
    book = household_rulings()
    assert book.find(FARM, "en", "milk") is True
    assert list(ruled.parent.iterdir()) == [ruled]


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ("UPDATE alembic_version SET version_num = '9999'", "database_too_new"),
        ("DROP TABLE rulings", "database_unavailable"),
        (None, "database_damaged"),
    ],
)
def test_a_database_that_cannot_be_read_is_an_error(ruled, change, code):
    if change:
        with closing(sqlite3.connect(ruled, isolation_level=None)) as connection:
            connection.execute(change)
    else:
        ruled.write_bytes(b"no database" * 100)
    with pytest.raises(StoreError) as raised:
        household_rulings().find(FARM, "en", "milk")
    assert raised.value.code == code
