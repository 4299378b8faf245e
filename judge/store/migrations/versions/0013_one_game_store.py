"""The terminal's games become rooms, and keep their numbers. Other games get the numbers after them."""

import json
import secrets
from collections import Counter
from contextlib import suppress
from pathlib import PurePath
from typing import Any

import sqlalchemy as sa
from alembic import op

from judge.errors import BadInputError
from judge.language import get_language

revision = "0013"
down_revision = "0012"

# What reading a damaged record may raise. Such a record is carried over as it is.
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, BadInputError)


def upgrade() -> None:
    op.add_column("online_games", sa.Column("number", sa.Integer, nullable=False, server_default="0"))
    op.add_column("online_games", sa.Column("kept", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("online_games", sa.Column("summary", sa.Text))
    op.add_column("online_results", sa.Column("number", sa.Integer, nullable=False, server_default="0"))
    op.create_table(
        "seen_cards",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("card", sa.Text, primary_key=True),
        sa.Column("seen", sa.Double, nullable=False),
    )
    _number_online_games()
    _write_down_stock_words()
    for saved in _run("SELECT * FROM saved_games").all():
        _move(saved)
    op.drop_table("saved_moves")
    op.drop_table("saved_games")
    op.create_index("ix_online_games_number", "online_games", ["owner", "number"], unique=True)


def _run(statement: str, **values: object) -> Any:
    return op.get_bind().execute(sa.text(statement), values)


def _number_online_games() -> None:
    last = Counter(dict(_run("SELECT owner, max(number) FROM saved_games GROUP BY owner").all()))
    for owner, game in _run(
        "SELECT owner, id FROM (SELECT owner, id, created FROM online_games "
        "UNION ALL SELECT owner, game, played FROM online_results) AS played "
        "GROUP BY owner, id ORDER BY min(created)"
    ).all():
        last[owner] += 1
        values = {"owner": owner, "game": game, "number": last[owner]}
        _run("UPDATE online_games SET number = :number WHERE id = :game", **values)
        _run("UPDATE online_results SET number = :number WHERE owner = :owner AND game = :game", **values)


def _write_down_stock_words() -> None:
    """Games from before that option allowed them, which is no longer the default."""
    for game, text in _run("SELECT id, room FROM online_games WHERE room NOT LIKE '%stock_words%'").all():
        with suppress(*_DAMAGE):
            room = json.loads(text)
            for agreed in filter(None, (room["options"], room["settings"])):
                agreed["stock_words"] = True
            _run("UPDATE online_games SET room = :room WHERE id = :game", game=game, room=json.dumps(room))


def _move(saved: Any) -> None:
    row = {**saved._mapping, "id": secrets.token_hex(6), "room": saved.heading, "status": "playing"}
    with suppress(*_DAMAGE):
        row["room"] = json.dumps(_room(json.loads(saved.heading)))
    with suppress(*_DAMAGE):
        summary = json.loads(saved.summary)
        row["status"] = "over" if summary["finished"] else "playing"
        if summary["day"] and "rows" not in summary:  # It is made again from the moves.
            row["summary"] = None
    _run(
        "INSERT INTO online_games "
        "(id, owner, number, kept, version, status, room, summary, created, updated) "
        "VALUES (:id, :owner, :number, true, :moves, :status, :room, :summary, :played, :played)",
        **row,
    )
    _run(
        "INSERT INTO online_events (game, version, content) "
        "SELECT :id, position + 1, content FROM saved_moves WHERE owner = :owner AND game = :number",
        **row,
    )
    if row["status"] == "over" and row["summary"]:
        _run(
            "INSERT INTO online_results (owner, game, match, number, played, summary) "
            "VALUES (:owner, :id, 1, :number, :played, :summary)",
            **row,
        )


def _room(heading: dict[str, Any]) -> dict[str, Any]:
    """Its options, which a rematch is dealt by, are worked out from its settings."""
    settings = {"stock_words": True} | heading["game"]["settings"]
    language = get_language(settings["language"])
    people = [player for player in settings["players"] if not player["computer"]]
    levels = [player["computer"] for player in settings["players"] if player["computer"]]
    folder = "" if settings["deck"] == "default" else settings["deck"]
    options = {name: settings[name] for name in settings.keys() - {"players", "cards", "tiles", "seed"}} | {
        "ui_language": heading["ui_language"],
        "deck": PurePath(folder).name or "default",
        "computer": levels[0] if levels else None,
        "solo": len(settings["players"]) == 1 and not settings.get("referee"),
        "letters_out": sorted(set(language.alphabet) - language.default_out - set(settings["tiles"])),
        "letters_in": sorted(language.default_out.intersection(settings["tiles"])),
        "handicaps": {player["name"]: player["handicaps"] for player in people if player.get("handicaps")},
    }
    day = str(settings["seed"]).zfill(8)
    return {
        "format": max(heading["format"], heading["game"]["format"]),
        "options": options,
        # No token has this hash.
        "host": "terminal",
        "invited": "terminal",
        "seats": [{"name": player["name"], "holder": "terminal"} for player in people],
        "match": 1,
        "settings": settings,
        "day": f"{day[:4]}-{day[4:6]}-{day[6:]}" if heading["daily"] else None,
        "in_terminal": True,
        "folder": folder,
        "model": heading["model"],
        "judge_url": heading["judge_url"],
    }
