import json
from dataclasses import asdict, replace

import pytest

from judge.play.online import games, loaded, moves
from judge.play.online.room import Caller, read_room, write_room
from judge.play.online.viewer import Viewer
from judge.store.schema import metadata
from tests.judge.play.online.replicas import Screenful, refusal, seed_for


def finished(replicas, **options):
    a, b = replicas.phones(length=2, **options)
    a.claim(1, "one")
    a.claim(2, "two")
    b.move("pass")
    assert a.move("close").status == "over"
    return a, b


def test_a_lobby_fills_and_starts(replicas):
    host = replicas.create(lobby=True)
    assert refusal(host.move, "start") == "no_players"
    assert refusal(host.move, "pass") == "not_started"
    anna, pair = host.invited.join(" Anna "), host.invited.join("Ben", "Cyril")
    assert [(seat.name, seat.yours) for seat in pair.state().seats] == [
        ("Anna", False),
        ("Ben", True),
        ("Cyril", True),
    ]
    assert refusal(host.invited.join, "ANNA") == "name_taken"
    assert refusal(anna.join, "Dana") == "not_invited"
    assert refusal(anna.move, "start") == "host_only"
    assert host.move("start").you.pawns == ()
    assert (anna.state().you.pawns, pair.state().you.pawns) == ((0,), (1, 2))
    assert refusal(host.invited.join, "Dana") == refusal(host.move, "start") == "already_started"


@pytest.mark.parametrize(("options", "room"), [({}, 8), ({"computer": "hard"}, 3), ({"solo": True}, 1)])
def test_a_full_lobby_refuses_and_can_start(replicas, options, room):
    host = replicas.create(lobby=True, **options)
    seats = [host.invited.join(f"P{n}") for n in range(room)]
    assert refusal(host.invited.join, "Late") == "game_full"
    host.move("start")
    assert [seat.state().you.pawns for seat in seats] == [(n // 2 if room == 8 else n,) for n in range(room)]


def test_names_are_visible_and_short(replicas):
    host = replicas.create(lobby=True)
    for name in ("", " ", "x" * 41, "a\x00", "\x1b[2J", "\ud800", "\u202eAnna", "\u200d"):
        assert refusal(host.invited.join, name) == "bad_name"
    assert host.invited.join("👩‍🚀 Ľubica <b>").state().seats[0].name == "👩‍🚀 Ľubica <b>"


def test_a_retried_join_gets_the_same_seat_even_after_the_start(replicas):
    host = replicas.create(lobby=True)
    first = host.invited.join("Ben", id="r" * 16)
    host.move("start")
    assert host.invited.join("Ben", id="r" * 16).caller == first.caller


def test_a_seat_is_removed_by_itself_or_the_host_and_its_token_dies(replicas):
    host = replicas.create(lobby=True)
    anna, ben = host.invited.join("Anna"), host.invited.join("Ben")
    assert refusal(anna.move, "unseat", player="Ben") == "not_your_seat"
    assert [seat.name for seat in anna.move("unseat", player="anna").seats] == ["Ben"]
    assert host.move("unseat", player="Ben").seats == ()
    assert refusal(anna.state) == refusal(ben.state) == "unknown_game"


def test_a_token_acts_for_its_own_seats_only(replicas):
    a, b = replicas.phones()
    for stranger in (b, a.invited):
        assert refusal(stranger.claim, 1, "word", pawn=0) == "not_your_seat"
        assert refusal(stranger.move, "pass", pawn=0) == "not_your_seat"
        assert refusal(stranger.move, "hint", pawn=0) == "not_your_seat"
    assert refusal(b.claim, 1, "word") == "not_your_turn"
    a.move("pass")
    assert refusal(a.claim, 1, "word", pawn=1) == "not_your_seat"


def test_a_shared_screen_names_the_pawn_only_in_a_race(replicas):
    task, race = (replicas.create(players=["A", "B"], seed=seed_for(roll)) for roll in (2, "special"))
    task.move("pass")
    assert task.claim(1, "word").table.claims[0].pawn == 1
    assert refusal(race.claim, 1, "word") == "which_pawn"
    assert race.claim(1, "word", pawn=1).table.cards[0].taken_by == 1


def test_only_the_host_decides_and_overrules(replicas):
    a, b = replicas.phones()
    card = a.claim(1, "maybe").table.cards[0].id
    for other in (b, a.invited):
        for kind in ("decide", "overrule", "pause", "resume", "rematch"):
            assert refusal(other.move, kind, claim=1, accept=True) == "host_only"
        assert refusal(other.games.delete, a.id, other.caller) == "host_only"
    assert not b.state().table.claims[0].settled
    claim = a.move("decide", claim=1, accept=True).table.claims[0]
    assert (claim.settled, claim.overruled) == (True, False)
    assert b.statuses() == ["accepted"]
    a.move("overrule", claim=1, accept=False)
    assert b.statuses() == ["refused"]
    assert replicas.judge.rulings == [(card, "maybe", True), (card, "maybe", False)]


def test_only_the_host_is_invited_to_overrule(replicas):
    a, b = replicas.phones()
    a.move("pass")
    assert "tell the host" in b.move("pass").table.prompt
    assert "Overrule a verdict" in a.state().table.prompt


def test_a_player_closes_the_round_once_the_host_has_had_time_to_dispute(replicas):
    a, b = replicas.phones()
    a.move("pass")
    assert b.move("pass").you.close_in == moves.DISPUTE_SECONDS
    assert refusal(b.move, "close") == "host_closes"
    a.move("pause")
    replicas.wait(100)
    assert refusal(b.move, "close") == "host_closes"
    a.move("resume")
    replicas.wait(moves.DISPUTE_SECONDS)
    assert refusal(a.invited.move, "close") == "not_your_seat"
    assert b.move("close").table.round == 2


def test_a_token_admits_to_one_game_and_a_key_to_its_own(replicas):
    (a, b), elsewhere = replicas.phones(), replicas.create(lobby=True)
    for holder in (a, b, a.invited):
        lost = Screenful(replicas, elsewhere.id, holder.caller.token)
        assert refusal(lost.state) == refusal(lost.join, "C") == "unknown_game"
    assert refusal(replicas.one.read, a.id, Caller(owner="school"), Viewer()) == "unknown_game"
    assert replicas.one.owned_by("school") == []
    assert replicas.one.read(a.id, Caller(owner="home"), Viewer()).you.host
    assert {game.id for game in replicas.other.owned_by("home")} == {a.id, elsewhere.id}


def test_no_token_is_stored(replicas):
    a, b = replicas.phones()
    a.claim(1, "word", id="move")
    with replicas.database.read() as connection:
        tables = [table for name, table in metadata.tables.items() if name.startswith("online_")]
        stored = str([connection.execute(table.select()).all() for table in tables])
    assert "word" in stored
    assert not any(holder.caller.token[4:] in stored for holder in (a, b, a.invited))


def test_the_state_gives_away_neither_pile_nor_seed(replicas):
    host = replicas.create(players=["A", "B"])
    repository = replicas.one.repository
    game = repository.session(repository.find(host.id)).game
    state = asdict(host.state())
    # A thing on one card, such as a castle, may be called as another card is.
    shown = json.dumps({**state, "things": list(state["things"])})
    assert game.settings.seed > 2**64
    assert str(game.settings.seed) not in shown
    assert not [card for card in game.state.pile if f'"{card}"' in shown]


def test_each_screen_has_its_language(replicas):
    a, b = replicas.phones()
    assert a.state().log[-1].text != b.state(language="sk").log[-1].text
    with pytest.raises(Exception, match="Na rade je iný hráč"):
        b.move("pass", language="sk")


def test_the_log_resumes_from_any_version_with_hints_among_the_moves(replicas):
    a, b = replicas.phones()
    followed = b.state()
    lines = list(followed.log)
    for step in (["hint"], ["claim", 1, "bad"], ["hint"], ["hint"], ["claim", 2, "bad"], ["pass"]):
        a.claim(*step[1:]) if step[1:] else a.move(*step)
        followed = b.state(since=followed.version)
        assert followed.log
        lines += followed.log
    b.games = replicas.fresh()
    assert lines == list(b.state().log)
    assert [line.kind for line in lines].count("hint") == followed.table.hints == 3
    assert "common for" not in json.dumps(asdict(followed))


def test_a_hint_points_at_its_card_until_that_is_taken(replicas):
    a, b = replicas.phones()
    state = a.move("hint")
    assert b.state().hint == state.hint
    assert (state.hint.pawn, state.hint.text) == (0, state.log[-1].text)
    assert a.claim(state.hint.card_number, "word").hint is None


def test_screen_readers_are_told_what_the_cards_show(replicas):
    host = replicas.create(players=["A", "B"])
    english, slovak = host.state().things, host.state(language="sk").things
    assert english == {card.id: replicas.deck.card(card.id).things for card in host.state().table.cards}
    assert all(slovak[card] not in ((), things) for card, things in english.items())


def test_the_review_waits_for_the_end_of_the_round(replicas):
    a, b = replicas.phones()
    assert b.games.review(b.id, b.caller, Viewer()).missed == ()
    a.move("pass")
    b.move("pass")
    review = b.games.review(b.id, b.caller, Viewer())
    assert review.missed[0].word in review.text


def test_a_rematch_keeps_the_seats_and_deals_again(replicas):
    a, b = finished(replicas)
    over = b.state()
    assert refusal(b.move, "pass") == "game_over"
    a.move("rematch", id="again")
    a.move("rematch", id="again")
    assert refusal(a.move, "rematch") == "not_over"
    new = b.state()
    assert (new.status, new.match, new.seats, new.table.round) == ("playing", 2, over.seats, 1)
    assert new.table.cards != over.table.cards
    assert min(line.version for line in new.log) > over.version


def test_a_game_waits_for_its_deck(replicas):
    a, _ = replicas.phones()
    whole = replicas.deck
    replicas.deck = replace(whole, cards=whole.cards[1:])
    assert refusal(a.state) == refusal(a.claim, 1, "word") == "deck_changed"
    replicas.deck = whole
    assert a.claim(1, "word").table.cards[0].taken_by == 0


def test_at_the_limit_finished_games_make_room_and_open_ones_do_not(replicas, monkeypatch):
    monkeypatch.setattr(loaded, "GAMES_PER_OWNER", 2)
    done, _ = finished(replicas)
    replicas.create(), replicas.create(lobby=True)
    assert refusal(done.state) == "unknown_game"
    assert refusal(replicas.create) == "too_many_games"
    replicas.create(owner="school")


def test_a_game_cannot_grow_for_ever(replicas, monkeypatch):
    monkeypatch.setattr(moves, "MAX_CHANGES_IN_MATCH", 4)
    a, _ = replicas.phones()
    a.move("pause"), a.move("resume")
    assert refusal(a.move, "pause") == "game_too_long"


def test_untouched_games_expire_with_all_their_rows(replicas):
    old, _ = replicas.phones()
    old.claim(1, "word", id="move")
    replicas.clock.now += games.KEPT_SECONDS
    recent = replicas.create(lobby=True)
    replicas.clock.now += 1
    replicas.other.expire()
    assert (refusal(old.state), recent.state().status) == ("unknown_game", "lobby")
    with replicas.database.read() as connection:
        for name in ("online_events", "online_receipts"):
            assert connection.execute(metadata.tables[name].select()).all() == []


def test_a_room_with_an_option_of_a_newer_release_still_opens(replicas):
    room = replicas.one.repository.find(replicas.phones()[0].id).room
    stored = json.loads(write_room(room))
    stored["novelty"] = stored["options"]["novelty"] = stored["seats"][0]["novelty"] = True
    assert read_room(json.dumps(stored)) == room
    assert refusal(read_room, json.dumps({**stored, "format": 99})) == "database_unavailable"


def test_a_private_hint_reaches_only_the_pawn_that_asked(replicas):
    a, b = replicas.phones()
    a.move("hint", private=True)
    state = a.move("hint", private=True)
    assert state.hint.text == state.log[-1].text
    assert "“co…”" in state.hint.text
    for other in (b, a.invited):
        assert other.state().hint is None
        assert [line.text for line in other.state().log[-2:]] == ["A takes a hint."] * 2
