import pytest

from game import Game, IllegalMoveError, Player, chance, events
from tests.game.stored import as_data, from_data
from tests.game.table import CARDS, Table, settings


def real_table(cards=CARDS[:4]):
    table = Table()
    table.game = Game.start(settings("AB", cards=(), referee=True))
    table.push(events.Laid, cards)
    return table


def refusal(table, kind, *values):
    with pytest.raises(IllegalMoveError) as raised:
        table.push(kind, *values)
    return raised.value.code


def test_people_deal_and_roll_and_the_game_waits_for_them():
    table = real_table()
    assert (table.state.phase, table.state.active) == ("setup", 0)
    table.push(events.Rolled, "X", 2)
    table.name(0, 1, 2)
    table.name(1, 4)
    table.game = table.game.close_round()
    assert (table.state.phase, table.state.active, table.state.squares) == ("setup", 1, (2, 1))
    assert table.state.table == (None, None, CARDS[2], None)
    assert from_data(as_data(table.game)) == table.game
    table.game = table.game.after(chance.roll(table.state, 0))
    assert table.state.round.cards == {CARDS[2]}


def test_a_roll_is_taken_back_only_before_the_first_move():
    table = real_table()
    table.push(events.Rolled, "D", 5)
    assert refusal(table, events.Laid, CARDS[:6]) == "out_of_order"
    table.push(events.TakenBack)
    table.push(events.Laid, CARDS[:6])
    table.push(events.Rolled, "E", 2)
    assert (table.state.round.letter, table.state.turn, len(table.state.round.cards)) == ("E", 1, 6)
    table.say(0, 1, "reject")
    assert refusal(table, events.TakenBack) == "round_begun"


@pytest.mark.parametrize("cards", [(), ("a", "a"), CARDS[:31]])
def test_a_table_has_a_few_different_cards(cards):
    assert refusal(real_table(), events.Laid, cards) == "bad_table"


def test_nobody_rolls_at_an_empty_table():
    table = real_table(CARDS[:1])
    table.roll(2)
    table.name(0, 1)
    table.push(events.Closed)
    assert refusal(table, events.Rolled, "D", 2) == "empty_table"


def test_a_dealt_game_takes_no_roll_back():
    assert refusal(Table(), events.TakenBack) == "out_of_order"


@pytest.mark.parametrize("roll", [2, 5])
def test_d20_one_card_fewer_is_worth_the_whole_roll_and_only_to_that_pawn(roll):
    table = Table(roll, players=(Player("Ema", handicaps=("fewer_cards",)), Player("Dad")))
    table.name(0, *range(1, roll))
    assert (table.state.phase, table.state.positions) == ("answers", (roll, 0))
    table.close(then=2)
    table.name(1, 1)
    assert (table.state.phase, table.state.positions) == ("task", (roll, 0))
    table.give_up(1)
    table.name(0, 2)
    assert table.state.positions == (roll + 1, 0)
