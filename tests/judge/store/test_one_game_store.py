"""The migration of the terminal's games, in the cases that the released homes do not hold."""

import json
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from judge.errors import BadInputError
from judge.play.archive import Archive
from judge.play.summary import UNREADABLE
from judge.store import HOUSEHOLD, migrations, open_database

SAVED = json.loads(Path(__file__).with_name("saved-format-1.json").read_text("utf-8"))


def migrated(url, saved_games, results=()):
    engine = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"), poolclass=sa.NullPool)
    with engine.begin() as connection:
        migrations.upgrade(connection, "0012")
        old = sa.MetaData()
        old.reflect(connection)

        def insert(table, **row):
            connection.execute(old.tables[table].insert(), {"owner": HOUSEHOLD, **row})

        for number, changes in saved_games.items():
            game = {name: SAVED[name] for name in ("name", "heading", "summary")} | changes
            insert("saved_games", number=number, played=number, moves=len(SAVED["log"]), **game)
            for position, content in enumerate(SAVED["log"]):
                insert("saved_moves", game=number, position=position, content=content)
        for game, match, played in results:
            insert("online_results", game=game, match=match, played=played, summary=SAVED["summary"])
    return closing(open_database(url))


def test_a_challenge_of_the_first_format_keeps_its_result_and_its_rules(database_url):
    with migrated(database_url, {1: {}}) as database:
        archive = Archive(database, HOUSEHOLD)
        [match] = archive.matches()
        game, log = archive.load(match)
    assert match.summary.result_to_paste("en").startswith("wordjudge 2026-03-14 EN: 10/17, 1 hint\n🟩")
    assert (log.size, str(game.room.day), game.stored.kept) == (len(SAVED["log"]), "2026-03-14", True)
    assert log.game.settings.stock_words and game.room.options.stock_words


def test_numbers_stay_and_a_damaged_game_spoils_no_other(database_url):
    newer = json.dumps(json.loads(SAVED["heading"]) | {"format": 99})
    saved = {1: {"heading": "{", "summary": "["}, 2: {"heading": newer}, 7: {}}
    with migrated(database_url, saved, [("late", 1, 30), ("early", 1, 20), ("early", 2, 40)]) as database:
        archive = Archive(database, HOUSEHOLD)
        matches = archive.matches()[::-1]
        assert [match.number for match in matches] == [1, 2, 7, 8, 9, 8]
        assert [match.has_moves for match in matches] == [True] * 3 + [False] * 3
        assert matches[0].summary == UNREADABLE
        for match, cause in zip(matches, ("damaged", "newer"), strict=False):
            with pytest.raises(BadInputError, match=f"Game {match.number}: .*{cause}"):
                archive.load(match)
        assert archive.load(matches[2])[1].game.state.squares == (10,)
