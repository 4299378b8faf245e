"""Revision 0014 stored pictures three ways, with their metadata, and named cards in games and units."""

import json
import time
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic import op

from cards import CardsError, Deck, picture_card, pictures
from cards.deck import digest
from judge.decks.library import Library
from judge.decks.lists import OwnDecks
from judge.errors import note_message
from judge.play.online.room import Room, read_room, write_room
from judge.play.options import GameOptions
from judge.play.real_cards import game_deck
from judge.quiz.teacher import Teacher
from judge.rulings.book import StoredRulings
from judge.service.decks import ServedDecks
from judge.store import HOUSEHOLD, migrations, open_database
from tests.cards.test_metadata import PLACE, photograph
from tests.judge.service.conftest import drawing

PHOTO = photograph(orientation=6)
DISCS = {f"{number}.png": drawing((number * 40, 0, 0)) for number in range(1, 6)}
DESCRIBED = f"card,labels,fingerprint\ndog,collar,{digest(PHOTO)}\n"
DECKS = {
    "pets": {
        "dog.jpg": PHOTO,
        **DISCS,
        "cards.csv": b"card,language,target\ndog,en,dog\n",
        "described.csv": DESCRIBED.encode(),
        "credit.txt": b"By Ema",
        "notes.txt": b"stray",
    },
    "colours": {"brown.jpg": PHOTO, "cards.csv": b"card,language,target\nbrown,en,brown\n"},
    "units": {"image.jpg": drawing("blue", "JPEG"), "spare.jpg": drawing("pink", "JPEG")},
    "broken": {"a.png": drawing("olive"), "cards.csv": b"no table"},
}


def old_room():
    cards = (picture_card(content, name[:-4]) for name, content in {"dog.jpg": PHOTO, **DISCS}.items())
    room, _ = Room.of(GameOptions(deck="pets"), "token").dealt(Deck("pets", tuple(cards)), 0, 0, {})
    record = json.loads(write_room(room))
    return json.dumps({key: value for key, value in record.items() if key not in ("pictures", "credit")})


@pytest.fixture
def old_url(database_url):
    word = {"targets": {"en": ["ball"]}, "art": "", "deck": "units", "card": "image"}
    unit = {"format": "wordjudge-unit", "version": 1, "id": "u", "title": {"en": "Toys"}, "words": [word]}
    game = {"id": "g", "version": 0, "status": "playing", "created": 0, "updated": 0, "number": 1}
    ruling = {"language": "en", "lemma": "leash", "accept": True, "deck": "pets", "card": "dog"}
    rows = {
        "decks": [{"name": name, "digest": "", "version": "", "cards": 0, "size": 0} for name in DECKS],
        "deck_files": [
            {"deck": deck, "name": name, "content": content}
            for deck, files in DECKS.items()
            for name, content in files.items()
        ],
        "pictures": [
            {"fingerprint": digest(PHOTO), "expires": time.time() + 99, "size": 1, "content": PHOTO}
        ],
        "photographed_cards": [
            {"fingerprint": digest(drawing("teal")), "seen": 5, "content": drawing("teal")}
        ],
        "quiz_units": [{"id": "u", "content": json.dumps(unit)}],
        "online_games": [game | {"room": old_room()}],
        "rulings": [ruling | {"fingerprint": digest(PHOTO)}],
    }
    engine = sa.create_engine(
        database_url.replace("postgresql:", "postgresql+psycopg:"), poolclass=sa.NullPool
    )
    with engine.begin() as connection:
        migrations.upgrade(connection, "0014")
        schema = sa.MetaData()
        schema.reflect(connection)
        for table, each in rows.items():
            connection.execute(schema.tables[table].insert(), [row | {"owner": HOUSEHOLD} for row in each])
    return database_url


@pytest.fixture
def database(old_url):
    with closing(open_database(old_url)) as opened:
        yield opened


def test_an_upgrade_that_is_interrupted_changes_nothing_and_is_done_the_next_time(old_url, monkeypatch):
    drop_table = op.drop_table

    def interrupted(name):
        drop_table(name)
        if name == "pictures":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(op, "drop_table", interrupted)
        open_database(old_url)
    with closing(open_database(old_url)) as database:
        assert len(Library(database, HOUSEHOLD).all()) == 10


def test_decks_keep_their_cards_words_and_rulings_and_lose_the_metadata(database):
    decks = OwnDecks(Library(database, HOUSEHOLD))
    assert decks.names() == ["broken", "colours", "pets"]
    pets = decks.open("pets")
    dog = pets.card("dog")
    assert (dog.fingerprint, dog.number, dog.labels) == (digest(PHOTO), 6, {"en": ("collar",)})
    assert (pets.credit, pets.described, len(pets.notes)) == ("By Ema", {dog.fingerprint}, 1)
    assert [dog.targets, decks.open("colours").card("brown").targets] == [
        {"en": ("dog",)},
        {"en": ("brown",)},
    ]
    assert dog.image() == picture_card(PHOTO).image()
    assert StoredRulings(database, HOUSEHOLD).find(dog, "en", "leash")
    assert "cards.csv" in str(note_message(decks.open("broken").notes[0]))
    assert PLACE.encode() not in dog.file_content()
    for file in database.file.parent.glob(f"{database.file.name}*") if database.file else ():
        assert PLACE.encode() not in file.read_bytes()


def test_games_and_units_outlive_their_decks_and_nothing_else_is_lost(database):
    library = Library(database, HOUSEHOLD)
    assert len(library.all()) == 10
    OwnDecks(library).delete("pets")
    assert len(library.all()) == 10
    with database.read() as connection:
        room = read_room(connection.scalar(sa.text("SELECT room FROM online_games")))
    deck = game_deck(room, None, library)
    assert (deck.card("3").file_content(), deck.credit) == (DISCS["3.png"], "By Ema")
    with closing(ServedDecks(database, lambda cards: None)) as served:
        (task,) = Teacher(database, HOUSEHOLD, served.for_quiz, None).units.tasks("Toys", "en")
    assert task.fingerprint == digest(DECKS["units"]["image.jpg"])
    assert library.picture(digest(drawing("teal"))).stored.on_table == 5


def test_files_that_a_deck_skips_are_kept_and_a_slow_one_is_drawn_later(monkeypatch, request, database_url):
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="9" height="9"/></svg>'
    skipped = {"slow.svg": svg, "torn.jpg": PHOTO[:300], "torn.png": drawing("navy")[:40], "empty.gif": b""}
    monkeypatch.setitem(DECKS, "pets", DECKS["pets"] | skipped)
    read_picture = pictures.read_picture

    def busy(content, name, side):
        if content == svg:
            raise CardsError("too_slow", name=name, seconds=1)
        return read_picture(content, name, side)

    with monkeypatch.context() as patch:
        patch.setattr("cards.pictures.read_picture", busy)
        patch.setattr("cards.metadata.read_picture", busy)
        library = Library(request.getfixturevalue("database"), HOUSEHOLD)
    library.free_unused()
    assert library.find(map(digest, skipped.values())).keys() == set(map(digest, skipped.values()))
    assert library.picture(digest(svg)).card.image(9).getpixel((4, 4)) == (0, 0, 0)
