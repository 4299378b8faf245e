"""Decks' files, lone pictures and photographed cards become one library. Games and units refer to it."""

import json
import secrets
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import op

from cards import CardsError, Deck, folder_deck
from cards.deck import digest
from cards.folder import LITTER, PICTURE_ENDINGS
from judge.errors import StoreError, note_message
from judge.messages import Message

revision = "0017"
down_revision = "0016"

_KINDS = ("title", "labels", "details", "themes", "accept", "refuse", "targets")
_NO_WORDS = json.dumps({"format": 1, "said": {}, "described": False})
_UNTIL_ERASED = 1e18
# The deck in which the page kept the pictures of all units.
_UNITS = "units"
# What reading a damaged record may raise. Such a record is left as it is.
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError)

# By owner and name: the credit, and each card's fingerprint by id.
_Decks = dict[tuple[str, str], tuple[str, dict[str, str]]]


def upgrade() -> None:
    _create_tables()
    decks: _Decks = {}
    for owner, name in _run("SELECT owner, name FROM decks ORDER BY owner, name").all():
        if deck := _move_deck(owner, name):
            decks[owner, name] = (deck.credit, dict(deck.fingerprints))
    for table, column, meaning in (
        ("pictures", "expires", "kept_until"),
        ("photographed_cards", "seen", "on_table"),
    ):
        for owner, fingerprint, moment in _run(f"SELECT owner, fingerprint, {column} FROM {table}").all():
            key = {"owner": owner, "id": fingerprint}
            content = _run(
                f"SELECT content FROM {table} WHERE owner = :owner AND fingerprint = :id", **key
            ).scalar()
            _set(owner, _keep(owner, fingerprint, bytes(content), ""), meaning, moment)
    _point_games(decks)
    for owner in _point_units(decks):
        _dissolve_units_deck(owner)
    for (owner,) in _run("SELECT DISTINCT owner FROM library_pictures").all():
        _insert("library_revisions", owner=owner, revision=secrets.token_hex(8))
    for table in ("deck_files", "decks", "pictures", "photographed_cards"):
        op.drop_table(table)


def _create_tables() -> None:
    def table(name: str, keys: str, /, nullable: str = "", **columns: Any) -> None:
        op.create_table(
            f"library_{name}",
            *(sa.Column(key, sa.Text, primary_key=True) for key in keys.split()),
            *(sa.Column(each, kind, nullable=each == nullable) for each, kind in columns.items()),
        )

    table(
        "pictures",
        "owner id",
        nullable="on_table",
        name=sa.Text,
        look=sa.Text,
        orientation=sa.Integer,
        turns=sa.Integer,
        size=sa.BigInteger,
        words=sa.Text,
        added=sa.Double,
        kept_until=sa.Double,
        on_table=sa.Double,
    )
    table("files", "owner picture", padding=sa.LargeBinary, content=sa.LargeBinary)
    table("fingerprints", "owner fingerprint", picture=sa.Text)
    table("decks", "owner name", content=sa.Text)
    table("cards", "owner deck id", fingerprint=sa.Text, number=sa.Integer, words=sa.Text)
    table("revisions", "owner", revision=sa.Text)
    table("erased", "owner fingerprint", at=sa.Double)
    op.create_index("ix_library_fingerprints_picture", "library_fingerprints", ["owner", "picture"])
    op.create_index("ix_library_cards_fingerprint", "library_cards", ["owner", "fingerprint"])


def _run(statement: str, /, **values: object) -> Any:
    return op.get_bind().execute(sa.text(statement), values)


def _insert(table: str, /, **row: object) -> None:
    _run(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join(f':{each}' for each in row)})", **row)


def _set(owner: str, picture: str, column: str, value: object) -> None:
    _run(
        f"UPDATE library_pictures SET {column} = :value WHERE owner = :owner AND id = :id",
        owner=owner,
        id=picture,
        value=value,
    )


def _known(owner: str, fingerprint: str) -> Any:
    query = "SELECT picture FROM library_fingerprints WHERE owner = :owner AND fingerprint = :fingerprint"
    return _run(query, owner=owner, fingerprint=fingerprint).scalar()


def _keep(owner: str, fingerprint: str, content: bytes, name: str) -> str:
    """The picture's id. Files that differ only in their metadata are one picture."""
    from cards.metadata import UPRIGHT, bare_file, oriented

    if picture := _known(owner, fingerprint):
        return str(picture)
    try:
        bare, orientation = bare_file(content, name)
    except CardsError:  # It is kept as it is, for a computer that can read it.
        bare = content
        orientation = UPRIGHT
    look = digest(oriented(bare, orientation, 0))
    if picture := _known(owner, look):
        _insert("library_fingerprints", owner=owner, fingerprint=fingerprint, picture=picture)
        return str(picture)
    _insert(
        "library_pictures",
        owner=owner,
        id=fingerprint,
        name=name[:60],
        look=look,
        orientation=orientation,
        turns=0,
        size=len(bare),
        words=_NO_WORDS,
        added=time.time(),
        kept_until=0,
    )
    _insert("library_files", owner=owner, picture=fingerprint, padding=bytes(4096), content=bare)
    for each in {fingerprint, look}:
        _insert("library_fingerprints", owner=owner, fingerprint=each, picture=fingerprint)
    return fingerprint


def _move_deck(owner: str, name: str) -> Deck | None:
    """A picture file that gives no card is kept until somebody erases it: it may only have been slow."""
    key = {"owner": owner, "deck": name}
    where = "FROM deck_files WHERE owner = :owner AND deck = :deck"
    try:
        with tempfile.TemporaryDirectory(prefix="wordjudge-upload-") as place:
            files = [Path(place) / file for (file,) in _run(f"SELECT name {where}", **key).all()]
            for file in files:
                file.write_bytes(
                    _run(f"SELECT content {where} AND name = :name", **key, name=file.name).scalar()
                )
            deck = _opened(place, name)
            for card in deck.cards if deck else ():
                _keep(owner, card.fingerprint, card.file_content(), card.id)
            listed = set(deck.fingerprints.values()) if deck else set()
            for file in (each for each in files if each.suffix.lower() in PICTURE_ENDINGS):
                content = file.read_bytes()
                fingerprint = digest(content)
                if fingerprint not in listed and not LITTER.fullmatch(file.name):
                    _set(owner, _keep(owner, fingerprint, content, file.stem), "kept_until", _UNTIL_ERASED)
    except OSError as error:
        raise StoreError(Message("library.no_room_to_upgrade", cause=error.strerror)) from error
    if deck:
        _list_deck(owner, deck)
    return deck


def _opened(place: str, name: str) -> Deck | None:
    """Without its table of words, if only that no longer opens."""
    try:
        return folder_deck(place, name)
    except CardsError as error:
        fault = error
    for file in Path(place).iterdir():
        if file.suffix.lower() not in PICTURE_ENDINGS:
            file.unlink()
    with suppress(CardsError):
        deck = folder_deck(place, name)
        return Deck(name, deck.cards, notes=(*deck.notes, CardsError("skipped_broken", why=fault)))
    return None


def _list_deck(owner: str, deck: Deck) -> None:
    notes = [
        {language: note_message(note).text(language) for language in ("sk", "en")} for note in deck.notes
    ]
    cover = {"format": 1, "credit": deck.credit, "notes": notes, "gone": list(deck.gone.items())}
    _insert("library_decks", owner=owner, name=deck.name, content=json.dumps(cover))
    for card in deck.cards:
        said = {kind: dict(getattr(card, kind)) for kind in _KINDS if getattr(card, kind)}
        words = json.dumps({"format": 1, "said": said, "described": card.fingerprint in deck.described})
        place = {"id": card.id, "fingerprint": card.fingerprint, "number": card.number}
        _insert("library_cards", owner=owner, deck=deck.name, words=words, **place)


def _point_games(decks: _Decks) -> None:
    for game, owner, text in _run("SELECT id, owner, room FROM online_games").all():
        with suppress(*_DAMAGE):
            room = json.loads(text)
            credit, pictures = decks[owner, room["options"]["deck"]]
            dealt = (room.get("settings") or {}).get("cards") or pictures
            if not room.get("folder"):
                # A card that had left the deck, which stopped the game, is blank now.
                room |= {"pictures": {card: pictures.get(card, "") for card in dealt}, "credit": credit}
                _run(
                    "UPDATE online_games SET room = :room WHERE id = :game", game=game, room=json.dumps(room)
                )


def _point_units(decks: _Decks) -> set[str]:
    """Gives the owners whose units had their pictures in the hidden deck."""
    owners = set()
    for owner, unit_id, text in _run("SELECT owner, id, content FROM quiz_units").all():
        with suppress(*_DAMAGE):
            unit = json.loads(text)
            for word in unit["words"]:
                _credit, pictures = decks.get((owner, word.get("deck")), ("", {}))
                by_key = {card.casefold(): fingerprint for card, fingerprint in pictures.items()}
                if picture := not word.get("art") and by_key.get(word.get("card", "").strip().casefold()):
                    word["picture"] = picture
                    if word["deck"] == _UNITS:
                        word |= {"deck": "", "card": ""}
                        owners.add(owner)
            values = {"owner": owner, "id": unit_id, "content": json.dumps(unit, ensure_ascii=False)}
            _run("UPDATE quiz_units SET content = :content WHERE owner = :owner AND id = :id", **values)
    return owners


def _dissolve_units_deck(owner: str) -> None:
    """Its pictures keep their words. One that no unit has stays until somebody erases it."""
    key = {"owner": owner, "deck": _UNITS}
    units = " ".join(_run("SELECT content FROM quiz_units WHERE owner = :owner", owner=owner).scalars())
    for fingerprint, words in _run(
        "SELECT fingerprint, words FROM library_cards WHERE owner = :owner AND deck = :deck", **key
    ).all():
        picture = _known(owner, fingerprint)
        _set(owner, picture, "words", words)
        if fingerprint not in units:
            _set(owner, picture, "kept_until", _UNTIL_ERASED)
    _run("DELETE FROM library_cards WHERE owner = :owner AND deck = :deck", **key)
    _run("DELETE FROM library_decks WHERE owner = :owner AND name = :deck", **key)
