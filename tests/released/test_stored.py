"""What earlier releases stored opens whole. `household.py` wrote each folder of `homes`."""

import json
import re
import shutil
import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
import sqlalchemy as sa

from cli.archive import deck_of
from judge import LocalJudge, Question, documents, load_deck
from judge.play.archive import Archive
from judge.play.summary import summarise
from judge.quiz.forms import Form, family_code
from judge.service.http.keys import configured_keys
from judge.store import HOUSEHOLD, migrations, open_database
from tests.judge.conftest import database_url, postgres_server_url, postgres_url  # noqa: F401
from tests.judge.service.conftest import running
from tests.released.household import PLACE, wordjudge

HOMES = [Path(__file__).with_name("homes") / commit for commit in ("6394ff9", "93b3611")]
# Wording, clocks and addresses, none of which is stored; and `naming`, which no manual showed.
NOT_STORED = {
    "naming",
    "text",
    "prompt",
    "things",
    "join_url",
    "close_in",
    "updated",
    "expires",
    "offline",
    "host_away",
    "host_away_in",
}


@pytest.fixture(params=HOMES, ids=lambda home: home.name)
def home(request, tmp_path, monkeypatch):
    """A copy of what the release wrote, with its data folder in use."""
    copy = shutil.copytree(request.param, tmp_path / request.param.name)
    for file in filter(Path.is_file, copy.iterdir()):
        file.write_text(file.read_text("utf-8").replace(PLACE, copy.as_posix()), "utf-8")
    (tmp_path / "data").mkdir()
    for file in copy.glob("deck-names.json"):
        shutil.copy(file, tmp_path / "data")
    for name, value in {"WORDJUDGE_HOME": str(tmp_path), "LC_ALL": "C.UTF-8", "TZ": "UTC"}.items():
        monkeypatch.setenv(name, value)
    return copy


since_6394ff9 = pytest.mark.parametrize("home", HOMES[:1], ids=lambda home: home.name, indirect=True)


def restore(home, url):
    """The release's database, as if it had been used a moment ago."""
    with closing(sqlite3.connect(":memory:")) as dump:
        dump.row_factory = sqlite3.Row
        dump.executescript((home / "database.sql").read_text("utf-8"))
        dump.execute("UPDATE online_games SET updated = ?", [time.time()])
        dump.execute("UPDATE pictures SET expires = ?", [time.time() + 3600])
        engine = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"), poolclass=sa.NullPool)
        with engine.begin() as connection:
            migrations.upgrade(connection, dump.execute("SELECT * FROM alembic_version").fetchone()[0])
            schema = sa.MetaData()
            schema.reflect(connection)
            for table in (table for table in schema.sorted_tables if table.name != "alembic_version"):
                rows = [dict(row) for row in dump.execute(f"SELECT * FROM {table.name}")]
                assert rows, f"the release stored nothing in {table.name}"
                connection.execute(table.insert(), rows)


def as_before(now, then):
    """`now`, less what the earlier answer did not have."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_before(now[key], then[key]) for key in then.keys() & now.keys() - NOT_STORED}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [as_before(*pair) for pair in zip(now, then, strict=True)]
    return now


def said(home, part):
    return json.loads((home / "answers.json").read_text("utf-8")).get(part, "")


@pytest.fixture
def own_computer(home, tmp_path):
    restore(home, f"sqlite:///{tmp_path}/data/wordjudge.sqlite3")


@pytest.fixture
def service(home, database_url, real_judge, monkeypatch):  # noqa: F811
    restore(home, database_url)
    monkeypatch.setenv("WORDJUDGE_API_KEYS", said(home, "keys"))
    with running(real_judge, database_url, keys=configured_keys()) as http:
        http.headers.update(said(home, "routes")[0]["headers"])
        yield http


def test_a_service_answers_as_the_release_did(home, service):
    for asked in said(home, "routes"):
        then = asked["answer"]
        now = service.get(asked["path"], headers=asked["headers"]).json()
        if asked["path"] == "/v1/quizzes":  # Those that were taken at a terminal have joined them.
            earlier = {quiz["id"] for quiz in then["quizzes"]}
            now["quizzes"] = [quiz for quiz in now["quizzes"] if quiz["id"] in earlier]
        if asked["path"] == "/v1/units":
            now["units"] = [unit for unit in now["units"] if not unit["ready"]]
        if asked["path"].startswith("/v1/pupils/"):  # A card with its letter gave way to the word found.
            cards = [each for each in then["words"] if each["word"].endswith(")")]
            found = [each | {"word": each["written"][0]} for each in cards if each["state"] != "missed"]
            then["words"] = found + [each for each in then["words"] if each not in cards]
        if asked["path"] == "/v1/stats?player=Anna":  # Her two unfinished games now count as begun.
            then["languages"][0]["games"] += 2
        if then.get("table") and all(card["id"].startswith("photo-") for card in then["table"]["cards"]):
            then["credit"] = ""  # The deck's artists have no part in a family's own cards.
        assert as_before(now, then) == as_before(then, then), asked["path"]


def test_every_unfinished_game_of_a_service_goes_on(home, service):
    games = [asked for asked in said(home, "routes") if asked["path"].startswith("/v1/games/")]
    for game in (game for game in games if game["answer"]["status"] == "playing"):
        table = game["answer"]["table"]
        move = {"type": "pass", "pawn": table["to_move"][0]} if table["to_move"] else {"type": "roll"}
        moved = service.post(game["path"] + "/moves", json=move, headers=game["headers"]).raise_for_status()
        assert moved.json()["version"] > game["answer"]["version"]
        for card in table["cards"][:2]:
            assert service.get(f"{game['path']}/cards/{card['id']}/image").is_success


def test_every_unfinished_game_of_the_terminal_goes_on_in_a_browser(service):
    listed = service.get("/v1/games?status=playing").json()["games"]
    games = [game for game in listed if game["in_terminal"]]
    assert 2 in [game["number"] for game in games]
    for game in games:
        path = f"/v1/games/{game['id']}"
        new = service.post(f"{path}/host", json={}).raise_for_status().json()
        host = {"Authorization": f"Bearer {new['token']}"}
        table = new["state"]["table"]
        move = {"type": "pass", "pawn": table["to_move"][0]} if table["to_move"] else {"type": "close"}
        service.post(f"{path}/moves", json=move, headers=host).raise_for_status()
        assert service.get(f"{path}/cards/{table['cards'][0]['id']}/image", headers=host).is_success


def test_every_game_opens_in_the_terminal_with_the_options_of_its_settings(home, database_url):  # noqa: F811
    restore(home, database_url)
    with closing(open_database(database_url)) as database:
        archive = Archive(database, HOUSEHOLD)
        for match in (match for match in archive.matches() if match.has_moves):
            game, log = archive.load(match)
            assert summarise(log.game, log.hints).finished == match.summary.finished
            if not game.room.day:
                _room, rematch = game.room.dealt(deck_of(game.room, archive), 0, 0, {})
                settings = log.game.settings
                same = {"seed": settings.seed, "deck_version": settings.deck_version, "cards": settings.cards}
                assert replace(rematch.game.settings, **same) == settings


def test_every_quiz_of_a_service_gives_its_report(home, service):
    quizzes = next(asked for asked in said(home, "routes") if asked["path"] == "/v1/quizzes")["answer"]
    for quiz in quizzes["quizzes"]:
        if quiz["status"] != "closed":
            service.post(f"/v1/quizzes/{quiz['id']}/close").raise_for_status()
        assert "Oto" in service.get(f"/v1/quizzes/{quiz['id']}/files/report.csv").text


def test_the_commands_print_the_same_facts(home, database_url, monkeypatch):  # noqa: F811
    def facts(printed):
        return re.findall(r'\d+|[“„"]\w+[”“"]|\b(?:Eva|Ján|Ema|Zuzka)\b|(?<=,)[\w-]+', printed)

    restore(home, database_url)
    monkeypatch.setenv("WORDJUDGE_DATABASE_URL", database_url)
    for asked in said(home, "commands"):
        now = iter(facts(wordjudge(*asked["arguments"])))
        then = asked["printed"].replace("Missed (3): Art class (S),", "Missed (2):")  # A card is no word.
        assert [fact for fact in facts(then) if fact not in now] == [], asked["arguments"]


def test_a_saved_game_goes_on(own_computer, real_judge):
    real_judge.check()
    assert "Ťah" in wordjudge("play", "--resume", "2", "--plain", typed="\npass\n")


@since_6394ff9
@pytest.mark.slow
@pytest.mark.parametrize(
    "command, typed, told",
    [
        ("daily --plain --player Ján --date 2026-11-30", "pass\n" * 12, "/17"),
        ("play --resume 5 --plain", "pass\nC 2\n2 chick\n", "“chick”: accepted"),
        ("play --resume 6 --plain", "pass\n", "Eva passes"),
        ("daily --plain --player Ben --date 2026-12-02", "pass\n" * 12, "2026-12-02 EN: "),
    ],
    ids=["daily", "real table", "own deck", "a browser's daily"],
)
def test_every_kind_of_saved_game_goes_on(own_computer, command, typed, told):
    assert told in wordjudge(*command.split(), typed=typed)


@since_6394ff9
def test_a_named_deck_keeps_its_words_and_printed_numbers(home):
    printed = json.loads((home / "files" / "discs" / "printed-numbers.json").read_text("utf-8"))["cards"]
    deck = load_deck("discs")
    assert not deck.notes
    assert {card.id: card.number for card in deck.cards} == {card["id"]: card["number"] for card in printed}
    red = deck.card("red")
    words = [red.labels["en"], red.accept["en"], red.refuse["en"], red.targets["en"]]
    assert words == [("ball",), ("sun",), ("square",), ("red",)]


@since_6394ff9
@pytest.mark.slow
def test_an_own_calibration_still_judges(home, tmp_path):
    def verdicts():
        judge = LocalJudge()
        return [
            judge.judge(Question(load_deck().card("farmyard"), word, "en")) for word in ("plough", "violin")
        ]

    shipped = verdicts()
    shutil.copytree(home / "files" / "calibrations", tmp_path / "data" / "calibrations")
    own = verdicts()
    assert [each.verdict for each in own] == ["accept", "reject"]
    assert own[0].judge != shipped[0].judge


def test_exported_rulings_are_imported(own_computer, home):
    wordjudge("rulings", "import", home / "files" / "rulings.json", "--class", "new")
    assert json.loads(wordjudge("rulings", "list", "--json", "--class", "new"))["lemma"] == "violin"


@pytest.mark.slow
def test_the_codes_on_printed_sheets_stay(own_computer, home, tmp_path):
    files = sorted((home / "files").glob("*-[AB].json"))
    forms = [documents.read(json.loads(file.read_text("utf-8")), Form) for file in files]
    assert [form.code for form in forms] == [file.stem for file in files]
    assert family_code(forms[0].recipe, [form.tasks for form in forms]) == forms[0].family

    options = ["--lang", "sk", "--seed", 1, "--forms", 2, "--cards", 2, "--letters", "S"]
    wordjudge("quiz", "new", *options, "--out", tmp_path / "again")
    assert sorted(file.name for file in (tmp_path / "again").glob("*.json")) == [file.name for file in files]


@pytest.mark.slow
def test_a_new_result_is_compared_with_the_stored_one(own_computer, home, tmp_path):
    form = next((home / "files").glob("*-A.json"))
    answers = tmp_path / "third.csv"
    answers.write_text("pupil,card,word\nJán,1,sliepka\nJán,2,socha\n", "utf-8")
    wordjudge(
        "mark", answers, "--form", form, "--class", "4.B", "--date", "2099-01-01", "--out", tmp_path / "r"
    )
    assert "Druhý" in (tmp_path / "r" / "report.json").read_text("utf-8")
