"""Random games, and their stored form."""

import json
import random
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest

from game import Game, IllegalMoveError, events
from judge.errors import BadInputError
from tests.game.stored import as_data, from_data
from tests.game.table import CARDS, settings

SAVED = Path(__file__).with_name("format-1.json")


def random_event(dice, state, now):
    """Often an illegal one. Few words and cards make for many clashes."""
    pawn = dice.choice(state.to_move or [0]) if dice.random() < 0.8 else dice.randrange(5)
    claim = dice.choice([claim.id for claim in state.round.claims] or [0])
    waiting = dice.choice([claim.id for claim in (*state.open_claims, state.appeal) if claim] or [claim])
    word = f"word{dice.randrange(12)}"
    outcome = dice.choice(["accept", "accept", "accept", "reject", "unsure", "slip"])
    stock = dice.random() < 0.3
    weighted = {
        events.Claimed(pawn, dice.choice(state.table) or "", word, at=now): 10,
        events.Judged(waiting, events.Verdict(outcome, word, word, dice.random(), stock=stock), at=now): 10,
        events.Decided(waiting, dice.random() < 0.5, at=now): 3,
        events.Overruled(claim, dice.random() < 0.5, at=now): 3,
        events.Passed(pawn, at=now): 1,
        events.Appealed(claim, dice.choice([None, (0.5, 0.5)]), at=now): 3,
        events.Withdrawn(waiting, at=now): 0.5,
        events.Paused(at=now): 0.3,
        events.Resumed(at=now): 0.3,
    }
    return dice.choices(list(weighted), list(weighted.values()))[0]


def random_game(seed):
    """Yields the game after each step, to the finish."""
    dice = random.Random(seed)
    agreed = settings(
        "ABCDEFGH"[: dice.randint(1, 8)],
        cards=CARDS[: dice.choice([6, 7, 13, 40])],
        tiles=tuple("DEF"[: dice.randint(1, 3)]),
        table_size=dice.choice([6, 12]),
        length=dice.randint(1, 12),
        narrow_r16=dice.random() < 0.5,
        time_limit=60,
        seed=seed,
    )
    game = Game.start(agreed)
    for now in range(20_000):
        yield game
        if game.state.winners:
            return
        if game.state.phase == "review" and not game.state.appeal and dice.random() < 0.3:
            game = game.close_round(now)
            continue
        with suppress(IllegalMoveError):
            game = game.after(random_event(dice, game.state, now))
    raise AssertionError("The game did not end.")


@pytest.mark.parametrize("seed", range(60))
def test_no_card_or_tile_is_lost_or_doubled_and_no_round_breaks_a_rule(seed):
    for game in random_game(seed):
        state, round_ = game.state, game.state.round
        assert Counter(filter(None, state.table + state.pile)) == Counter(game.settings.cards)
        tiles = filter(None, (*state.bag, *state.set_aside, state.letter))
        assert Counter(tiles) == Counter(game.settings.tiles)
        if round_:
            tally = round_.tally
            accepted = [claim for claim in round_.claims if tally.status(claim) == "accepted"]
            assert len({claim.card for claim in accepted} - set(tally.held)) == len(accepted)
            assert len({claim.lemma for claim in tally.used}) == len(tally.used)
            stock = [claim.pawn for claim in accepted if claim.stock]
            assert len(stock) == len(set(stock))
            assert all(tally.named[pawn] <= round_.goal(pawn) for pawn in round_.order)
            assert all(tally.refusals[pawn] <= round_.tries(pawn) for pawn in round_.order)
            assert state.to_move or state.open_claims or state.appeal or state.phase == "review"


def test_a_replay_from_json_gives_the_same_game_also_with_overrules():
    overrules = 0
    for seed in range(40):
        steps = list(random_game(seed))
        for game in (steps[len(steps) // 2], steps[-1]):
            assert from_data(as_data(game)) == game
        overrules += steps[-1].state.overrules
    assert overrules > 20


def test_a_seed_means_the_same_game_for_ever():
    saved = from_data(json.loads(SAVED.read_text(encoding="utf-8")))
    assert Game.start(saved.settings).events == saved.events[:2]


def test_a_game_stored_in_format_1_still_opens():
    game = from_data(json.loads(SAVED.read_text(encoding="utf-8")))
    real = from_data(json.loads(Path(__file__).with_name("format-1-real-table.json").read_text()))
    assert (real.state.phase, real.state.squares, real.state.table) == ("setup", (2, 0), ("farmyard", None))
    kinds = {type(event) for event in (*game.events, *real.events)}
    assert kinds == set(events.Event.__subclasses__()) - {events.Appealed}
    assert (game.state.positions, game.state.winners, game.state.overrules) == ((3, 1, 1), (0,), 2)


def test_an_appeal_stored_in_format_2_still_opens():
    data = as_data(Game.start(settings("A")))
    said = {"word": "dog", "lemma": "dog", "source": "model", "repeat_keys": ["dog"]}
    data["events"] += [
        {"type": "claimed", "pawn": 0, "card": data["events"][0]["cards"][0], "typed": "dog"},
        {"type": "judged", "claim": 1, "verdict": {"outcome": "reject", "probability": 0.1, **said}},
        {"type": "appealed", "claim": 1, "point": None},
        {"type": "appealed", "claim": 1, "point": [0.25, 1]},
        {"type": "judged", "claim": 1, "verdict": {"outcome": "accept", "probability": 0.9, **said}},
    ]
    [claim] = from_data(data).state.round.claims
    assert (claim.status, claim.appeal.point) == ("accepted", (0.25, 1.0))


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda data: data["events"][1].update(roll=7), "damaged"),
        (lambda data: data["events"][1].update(at=float("nan")), "damaged"),
        (lambda data: data["events"].append({"type": "danced"}), "unknown kind"),
        (lambda data: data["events"].append(3), "unknown kind"),
    ],
)
def test_a_damaged_game_gets_a_clear_error(damage, complaint):
    data = as_data(Game.start(settings()))
    damage(data)
    with pytest.raises(BadInputError, match=complaint):
        from_data(data)
