"""A game as the plain data that is stored of it."""

import json

from game import Game, Settings
from judge import documents
from judge.play.log import read_entries, write_entries


def as_data(game):
    events = [json.loads(text) for text in write_entries(game.events)]
    return {"settings": documents.write(game.settings), "events": events}


def from_data(data):
    events = read_entries([json.dumps(event) for event in data["events"]])
    return Game.replay(documents.read(data["settings"], Settings), *events)
