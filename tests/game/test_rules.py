"""Rules that need letters or a judge (R3, R9, R22, D4, D5, D7, D9, D13) are in tests/judge/play."""

from collections import Counter

import pytest

from game import Game, IllegalMoveError, Player, SettingsError, chance, events
from tests.game.table import CARDS, Table, settings


def refused(code):
    return pytest.raises(IllegalMoveError, match=f"^{code}$")


def test_r1_cards_lie_face_up_and_the_rest_is_the_pile():
    state = Game.start(settings()).state
    assert sorted(state.table + state.pile) == sorted(CARDS)
    assert state.table != CARDS[:12]
    with refused("no_such_card"):
        Game.start(settings()).after(events.Claimed(state.active, state.pile[0], "dog"))


def test_r2_pawns_begin_on_start_and_more_than_four_players_pair_up():
    assert Game.start(settings("ABCD")).state.positions == (0, 0, 0, 0)
    assert [pawn.name for pawn in settings("ABCDEF").pawns] == ["A & B", "C & D", "E & F"]


def test_r4_the_letter_nearest_the_start_of_the_alphabet_begins():
    tiles = ("C", "Č", "D", "H", "CH")
    firsts = set()
    for seed in range(60):
        game = Game.start(settings(tiles=tiles, seed=seed))
        last_draw = game.events[0].draws[-1]
        assert game.state.active == min(last_draw, key=lambda drawn: tiles.index(drawn[1]))[0]
        firsts.add(game.state.active)
    assert firsts == {0, 1, 2}


def test_r5_the_active_player_draws_a_letter_and_rolls():
    states = [Game.start(settings(seed=seed)).state for seed in range(60)]
    assert {state.round.roll for state in states} == {2, 3, 4, 5, "special"}
    assert {state.round.letter for state in states} == set("DEF")
    assert all(state.round.letter not in state.bag for state in states)


@pytest.mark.parametrize("roll", [2, 3, 4, 5])
def test_r6_the_number_is_how_many_words_to_find(roll):
    table = Table(roll)
    table.name(0, *range(1, roll))
    assert table.state.phase == "task"
    table.name(0, roll)
    assert table.state.phase == "answers"


def test_r7_a_card_serves_once_in_a_turn():
    table = Table(2)
    table.name(0, 1)
    with refused("card_taken"):
        table.claim(0, 1)
    table.name(0, 2)
    with refused("card_taken"):
        table.claim(1, 1)


def test_r8_no_word_twice_in_a_turn_but_again_in_the_next():
    table = Table(2)
    table.say(0, 1, lemma="dog")
    table.say(0, 2, lemma="dog")
    assert table.statuses == ["accepted", "void"]
    table.close()
    table.say(1, 2, lemma="dog")
    assert table.statuses == ["accepted"]


def test_r10_a_full_task_moves_the_pawn_and_a_short_one_does_not():
    table = Table(3)
    table.name(0, 1, 2, 3)
    table.close(then=3)
    table.name(1, 1, 2)
    table.close()
    assert table.state.positions == (3, 0, 0)


def test_r11_named_cards_leave_even_when_the_task_fails():
    table = Table(3)
    table.name(0, 1)
    table.close()
    assert "card1" not in table.state.table


def test_r12_each_opponent_in_order_may_name_one_card():
    table = Table(2)
    with refused("not_your_turn"):
        table.claim(1, 1)
    table.give_up(0)
    with refused("not_your_turn"):
        table.claim(2, 1)
    table.name(1, 1)
    with refused("not_your_turn"):
        table.claim(1, 2)
    table.name(2, 2)
    assert (table.state.phase, table.state.positions) == ("review", (0, 1, 1))


def test_r13_everybody_searches_at_once():
    table = Table("special")
    assert table.state.to_move == (0, 1, 2)
    table.say(2, 1)
    table.say(1, 2, "reject")
    table.say(0, 2)
    taken = table.state.round.tally.taken
    assert {card: claim.pawn for card, claim in taken.items()} == {"card1": 2, "card2": 0}


def test_r14_a_shared_round_ends_at_three_cards():
    table = Table("special")
    table.name(1, 1, 2)
    assert table.state.phase == "shared"
    table.name(1, 3)
    with refused("round_over"):
        table.claim(0, 4)


def test_r14_a_shared_round_ends_when_no_card_is_left():
    table = Table("special", table_size=6)
    for pawn in range(3):
        table.name(pawn, 2 * pawn + 1, 2 * pawn + 2)
    assert table.state.phase == "review"


def test_r15_everybody_then_moves_a_square_for_each_card():
    table = Table("special")
    table.name(0, 1)
    table.name(2, 2, 3)
    assert table.state.positions == (0, 0, 0)
    table.name(2, 4)
    assert table.state.positions == (1, 0, 3)


def test_r16_the_roller_carries_on_until_a_turn_of_their_own():
    table = Table("special")
    table.close(then="special")
    table.close(then=2)
    assert (table.state.active, table.state.turn) == (0, 1)
    table.close()
    assert (table.state.active, table.state.turn) == (1, 2)


def test_r17_used_cards_go_under_the_pile_and_the_table_is_filled():
    table = Table(2)
    table.name(0, 5, 2)
    table.close()
    assert table.state.pile[-2:] == ("card5", "card2")
    assert table.state.table == ("card1", "card13", "card3", "card4", "card14", *CARDS[5:12])


def test_r18_letters_are_set_aside_until_the_bag_is_empty():
    table = Table(2)
    table.close()
    table.close()
    assert (table.state.set_aside, table.state.letter, table.state.bag) == (("D", "E"), "F", ())
    table.close()
    assert (table.state.set_aside, table.state.letter, table.state.bag) == ((), "D", ("E", "F"))


def test_r19_the_next_player_clockwise_takes_over():
    table = Table(2)
    orders = []
    for _ in range(3):
        table.close()
        orders.append(table.state.round.order)
    assert orders == [(1, 2, 0), (2, 0, 1), (0, 1, 2)]


def test_r20_the_first_to_the_finish_wins_and_nothing_follows():
    table = Table(2, length=2)
    table.name(0, 1, 2)
    table.close()
    assert (table.state.phase, table.state.winners) == ("over", (0,))
    with refused("game_over"):
        table.give_up(1)


def test_r20_d12_an_answer_in_the_same_turn_shares_the_win():
    table = Table(2, length=1)
    table.name(0, 1, 2)
    table.give_up(1)
    table.name(2, 3)
    table.close()
    assert table.state.winners == (0, 2)


def test_d12_a_shared_round_is_a_round_of_its_own():
    table = Table("special", length=1)
    table.name(1, 1)
    table.name(2, 2)
    table.close()
    assert table.state.winners == (1, 2)


def test_r21_the_task_has_a_time_limit_and_the_answers_have_none():
    table = Table(2, time_limit=60)
    assert [table.state.time_left(now) for now in (0, 45, 99)] == [60, 15, 0]
    table.give_up(0)
    assert table.state.time_left(0) is None
    assert Table(2).state.time_left(0) is None


def test_d1_twelve_cards_thirty_squares_and_overshooting_counts():
    table = Table(4, "A")
    assert len(table.state.table) == 12
    while not table.state.winners:
        table.name(0, 1, 2, 3, 4)
        table.close(then=4)
    assert (table.state.turn, table.state.positions) == (8, (30,))


def test_d1_a_small_deck_shows_all_its_cards():
    table = Table(2, cards=CARDS[:6])
    table.name(0, 1, 2)
    table.close()
    assert (sorted(table.state.table), table.state.pile) == (list(CARDS[:6]), ())


@pytest.mark.parametrize(
    "changes",
    [
        {"cards": CARDS[:5]},
        {"cards": CARDS + CARDS[:1]},
        {"tiles": ()},
        {"length": 0},
        {"table_size": 5},
        {"time_limit": 0},
        {"time_limit": float("nan")},
    ],
)
def test_d1_a_game_needs_six_cards_a_letter_and_sane_numbers(changes):
    with pytest.raises(SettingsError):
        settings(**changes)


def test_d2_the_die_has_two_special_faces():
    rolls = Counter(Game.start(settings("A", cards=CARDS[:6], seed=s)).state.round.roll for s in range(1200))
    assert rolls["special"] == pytest.approx(400, abs=60)
    assert [rolls[number] for number in (2, 3, 4, 5)] == pytest.approx([200] * 4, abs=45)


def test_d3_one_to_eight_people_and_an_odd_one_plays_alone():
    sizes = [[len(pawn.people) for pawn in settings("ABCDEFGH"[:n]).pawns] for n in (1, 4, 5, 7, 8)]
    assert sizes == [[1], [1, 1, 1, 1], [2, 2, 1], [2, 2, 2, 1], [2, 2, 2, 2]]
    for names in ("", "ABCDEFGHI", "Aa", [" "]):
        with pytest.raises(SettingsError):
            settings(names)


def test_d6_only_those_who_tie_draw_again():
    starts = [chance.start(settings(tiles=("A", "B"), seed=seed), 0) for seed in range(30)]
    assert any(len(start.draws) > 1 for start in starts)
    for start in starts:
        drawing = [0, 1, 2]
        for draw in start.draws:
            assert [pawn for pawn, _ in draw] == drawing
            drawing = [pawn for pawn, tile in draw if tile == min(tile for _, tile in draw)]
        assert drawing == [start.first]


def test_d6_with_a_single_letter_chance_decides():
    assert {Game.start(settings(tiles=("A",), seed=seed)).state.active for seed in range(30)} == {0, 1, 2}


def test_d8_a_word_binds_all_players():
    table = Table(2)
    table.say(0, 1, lemma="pes")
    table.give_up(0)
    table.say(1, 2, lemma="pes")
    table.say(1, 2, lemma="psík")
    assert table.statuses == ["accepted", "void", "accepted"]


def test_d10_a_refusal_costs_no_card_and_the_third_ends_the_task():
    table = Table(2)
    for _ in range(3):
        assert table.state.to_move == (0,)
        table.say(0, 1, "reject")
    table.say(1, 1, "reject")
    table.say(2, 1)
    assert table.state.positions == (0, 0, 1)


def test_d10_three_refusals_put_a_player_out_of_a_shared_round():
    table = Table("special")
    for _ in range(3):
        table.say(1, 1, "reject")
    with refused("out_of_round"):
        table.claim(1, 1)
    assert table.state.to_move == (0, 2)


def test_d10_a_slip_is_no_refusal():
    table = Table(2)
    table.give_up(0)
    for _ in range(5):
        table.say(1, 1, "slip")
    assert table.state.to_move == (1,)


def test_d11_after_a_shared_round_the_table_is_filled_and_a_new_letter_drawn():
    table = Table("special")
    table.name(1, 1)
    table.close()
    assert (table.state.table[0], table.state.set_aside, table.state.letter) == ("card13", ("D",), "E")


def test_d11_the_narrow_reading_keeps_letter_gaps_and_used_words():
    table = Table("special", narrow_r16=True)
    table.say(1, 1, lemma="dog")
    table.close()
    assert (table.state.table[0], table.state.letter, table.state.active) == (None, "D", 0)
    table.say(0, 2, lemma="dog")
    assert table.statuses == ["void"]
    table.close()
    table.say(1, 2, lemma="dog")
    assert (table.state.table[0], table.state.letter, table.statuses) == ("card13", "E", ["accepted"])


def test_d15_the_clock_stops_for_the_judge_and_for_disputes():
    table = Table(3, time_limit=60)
    table.now = 10
    claim = table.claim(0, 1)
    table.now = 100
    table.judge(claim, "unsure")
    table.now = 200
    table.push(events.Decided, claim, True)
    table.now = 205
    table.push(events.Paused)
    assert table.state.time_left(300) == 45
    table.now = 300
    table.push(events.Resumed)
    assert table.state.time_left(320) == 25


def test_d16_people_settle_an_unsure_verdict_and_that_is_no_overrule():
    table = Table(2)
    claim = table.say(0, 1, "unsure", probability=0.9)
    with refused("claim_open"):
        table.give_up(0)
    table.push(events.Decided, claim, False)
    assert table.statuses == ["refused"]
    with refused("not_unsure"):
        table.push(events.Decided, claim, True)
    table.close()
    assert table.state.overrules == 0


@pytest.mark.parametrize(
    "players",
    [
        (Player("A"),),
        (Player("A"), Player("C", "easy")),
        (Player("C", "easy"), Player("A"), Player("B")),
    ],
)
def test_d16_alone_and_for_a_computer_the_probability_decides(players):
    table = Table(3, players=players)
    table.say(0, 1, "unsure", probability=0.55)
    table.say(0, 2, "unsure", probability=0.45)
    assert table.statuses == ["accepted", "refused"]


def test_d17_a_shared_round_ends_when_every_pawn_has_passed_or_is_out():
    table = Table("special")
    table.give_up(0, 2)
    for _ in range(3):
        assert table.state.phase == "shared"
        table.say(1, 1, "reject")
    assert table.state.phase == "review"
