"""Looking back over a game."""

from collections.abc import Iterator

from game import Game
from game.events import Closed, Rolled
from game.round import Round


def rewound(game: Game, events: int = 0) -> Game:
    """The game as it stood after that many events, under its own rules."""
    return game.replay(game.settings, *game.events[:events])


def closed_rounds(game: Game) -> Iterator[Round]:
    """Each round as it was when people made it final."""
    past = rewound(game)
    for index, event in enumerate(game.events):
        if isinstance(event, Closed):
            past = past.after(*game.events[len(past.events) : index])
            assert past.state.round
            yield past.state.round


def start_of_round(game: Game) -> int:
    """The index of the latest roll; in the first round 0, for the draw belongs to it."""
    rolls = [index for index, event in enumerate(game.events) if isinstance(event, Rolled)]
    return rolls[-1] if len(rolls) > 1 else 0
