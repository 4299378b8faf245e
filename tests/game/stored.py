"""A whole game as plain data, by the same steps as its settings and events are stored."""

from game import Game, Settings, storage


def as_data(game):
    return {"settings": storage.write(game.settings), "events": list(map(storage.write_event, game.events))}


def from_data(data):
    settings = storage.read(data["settings"], Settings)
    return Game.replay(settings, *map(storage.read_event, data["events"]))
