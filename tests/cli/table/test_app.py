import threading

import pytest
from textual.events import Key

from cli.table.controls import CLOSE_UP_SECONDS, FLOOR_SECONDS
from tests.cli.table.sitting import piloted, sit
from tests.judge.play.fakes import SPOT, FakeJudge, start, statuses
from tests.judge.play.test_advice import knowing
from tests.judge.play.test_daily import challenge, play

EIGHT = ["Anna", "Boris", "Cyril", "Dana", "Eva", "Fero", "Gita", "Hugo"]


@piloted
async def test_a_game_to_the_winners_screen_and_a_rematch():
    first, second = start(length=2), start(3)
    async with sit(first, rematch=lambda: second) as seat:
        await seat.sees("A: name 2 cards", "like 3 fox")
        await seat.press(*"3 fox", "enter")
        await seat.sees("“fox”: accepted. Why.", "3 ✓ fox", "A: name 1 card")
        await seat.say("4 badger")
        await seat.sees("B answers")
        await seat.press("ctrl+n")
        await seat.sees("Press Enter to go on")
        assert not first.view().winners
        await seat.press("enter")
        await seat.sees("A wins!", "1. A 2 words", "badger, fox", "play again")
        await seat.press("enter")
        await seat.sees("A: name 3 cards")
        assert seat.app.controls.session is second


@pytest.mark.parametrize("language", ["en", "sk"])
@piloted
async def test_the_essentials_stay_in_view_at_every_size_and_on_every_panel(language):
    session = start(5, EIGHT, language=language, time_limit=90)
    letter = session.view().letter
    essentials = [
        f"Letter {letter} Die 5 Anna" if language == "en" else f"Písmeno {letter} Kocka 5 Hrajú Anna"
    ]
    async with sit(session) as seat:
        for size in [(200, 60), (120, 36), (90, 32), (30, 8), (80, 24)]:
            await seat.pilot.resize_terminal(*size)
            if size[0] >= 80:
                await seat.sees(*essentials, "1:30", " 12 ")
                assert seat.screen.count("0/30") == 4
                faces = [face.region for face in seat.app.board.spread.faces]
                assert all(seat.app.board.spread.region.contains_region(face) for face in faces)
                assert not any(one.overlaps(other) for one in faces for other in faces if one is not other)
        await seat.press("tab")
        await seat.sees(*essentials, "1:29")
        await seat.press("?")
        await seat.sees(*essentials, "F2 F4 F7 F9", "game is saved" if language == "en" else "ukončí hru")


@piloted
async def test_letters_with_diacritics_are_never_keys():
    session = start(language="sk")
    async with sit(session) as seat:
        await seat.press(*"1 ľščťžýáíéôäňú-qnyo", "enter")
        await seat.until(lambda: statuses(session) == ["accepted"])
    assert session.view().claims[0].word == "ľščťžýáíéôäňú-qnyo"


@piloted
async def test_a_click_picks_the_card_and_tab_enlarges_it():
    session = start()
    async with sit(session) as seat:
        board = seat.app.board
        await seat.pilot.click(board.spread.faces[4].picture)
        await seat.press("tab")
        await seat.until(lambda: board.zoom.picture.painting.rows)
        assert board.zoom.number == 5
        assert len(board.zoom.picture.painting.rows) >= 15
        await seat.press("tab", *"fox", "enter")
        await seat.sees("card 6, “fox”: accepted")
        await seat.until(lambda: all(face.picture.painting.rows for face in board.spread.faces))


@piloted
async def test_a_typed_number_replaces_the_one_filled_in():
    async with sit(start()) as seat:
        await seat.press("tab", *"12 fox", "enter")
        await seat.sees("card 12, “fox”: accepted")


@piloted
async def test_typos_cost_nothing():
    session = start()
    async with sit(session) as seat:
        for line, answer in [
            ("fox", "number first"),
            ("99 fox", "no such card"),
            ("3", "The word is missing"),
            ("3 " + "a" * 500, "too long"),
            ("yes", "nothing to decide"),
            ("Z: 3 fox", "cannot tell who"),
        ]:
            await seat.say(line)
            await seat.sees(answer)
            await seat.press("escape")
        await seat.say("3 typo")
        await seat.until(lambda: seat.app.entry.selected_text == "3 typo")
    assert (session.view().to_move, session.view().pawns[0].tries_left) == ((0,), 3)


@piloted
async def test_players_text_is_neither_markup_nor_escape_codes():
    async with sit(start(players=["[b]A[/]", "[/x]"]), size=(120, 36)) as seat:
        seat.app.entry.insert_text_at_cursor("1 [red]x\x1b[2J")
        await seat.sees("[b]A[/] plays", "1 [red]x\ufffd[2J")
        await seat.press("enter")
        await seat.sees("[1] [b]A[/], card 1")
        await seat.say("2 fox")
        await seat.sees("[/x] answers")


@piloted
async def test_d16_people_settle_an_unsure_word():
    session = start(language="sk")
    async with sit(session) as seat:
        await seat.say("1 maybe")
        await seat.sees("Platí „maybe“")
        await seat.say("2 pes")
        await seat.sees("Najprv rozhodnite")
        await seat.press("escape", "a", "enter")
        await seat.sees("uznané hráčmi")
    session = start(language="sk")
    async with sit(session) as seat:
        await seat.say("2 maybe")
        await seat.sees("pre kartu 2?")
        rows = seat.screen.splitlines()
        y = next(y for y, row in enumerate(rows) if "pre kartu 2?" in row)
        await seat.pilot.click(offset=(rows[y].rindex("áno"), y))  # Sooner than anybody reads the question.
        session.clock.now += 1
        await seat.pilot.click(offset=(rows[y].rindex("nie"), y))
        await seat.until(lambda: statuses(session) == ["refused"])


@piloted
async def test_d14_d15_any_verdict_is_overruled_and_the_clock_waits():
    session = start(4, time_limit=60)
    async with sit(session) as seat:
        await seat.say("1 bad")
        await seat.sees("rejected")
        await seat.say("2 fox")
        await seat.sees("accepted")
        await seat.press("ctrl+o")
        await seat.sees("now rejected")
        await seat.press("up", "up")
        await seat.sees("Accept “bad” for card 1", "Paused")
        session.clock.now += 600
        await seat.press("ctrl+o")
        await seat.sees("now accepted", "A plays")
    assert statuses(session) == ["accepted", "refused"]
    assert session.view().clock_running


@piloted
async def test_r21_a_half_typed_word_does_not_spend_the_next_players_try():
    session = start(time_limit=30)
    async with sit(session) as seat:
        await seat.press(*"3 fo")
        session.clock.now += 30
        await seat.sees("Time is up for A", "B answers")
        await seat.press("x", "enter")
    assert (session.view().claims, session.view().to_move) == ((), (1,))


@piloted
async def test_a_key_pressed_twice_passes_once():
    session = start()
    async with sit(session) as seat:
        await seat.press("ctrl+n", "ctrl+n")
        assert session.view().to_move == (1,)
        await seat.press("ctrl+n", "enter")
        assert session.view().phase == "review"


@piloted
async def test_d18_buzzers_say_whose_word_it_is():
    session = start("special", "ABC")
    async with sit(session) as seat:
        await seat.sees("F2 A F4 B F7 C")
        await seat.say("1 fox")
        await seat.sees("Press your buzzer")
        await seat.press("f4", "f2")
        await seat.sees("B was quicker")
        await seat.press("enter")
        await seat.sees("B, card 1, “fox”: accepted")
        await seat.press("f2")
        await seat.sees("A buzzed")
        session.clock.now += FLOOR_SECONDS + 1
        await seat.sees("Buzz!")
        await seat.say("c: 2 dog")
        await seat.sees("C, card 2, “dog”: accepted")
        await seat.press("f7", "ctrl+n")
        assert session.view().to_move == (0, 1)
        await seat.press("ctrl+n")
        await seat.sees("End of the round")
    assert [pawn.square for pawn in session.view().pawns] == [0, 1, 1]


@piloted
async def test_the_computer_moves_by_itself_and_people_close_the_round():
    session = start(players="A", computer="hard")
    async with sit(session) as seat:
        await seat.press("ctrl+n")
        await seat.sees("Computer is thinking")
        session.clock.now += 5
        await seat.sees("[1] Computer, card", "Press Enter to go on")


@piloted
async def test_a_slow_judge_is_announced_and_the_next_word_waits_its_turn():
    judge, awake = FakeJudge(), threading.Event()
    judge.meanwhile = awake.wait
    session = start(2, judge=judge)
    async with sit(session) as seat:
        await seat.say("1 fox")
        await seat.press(*"2 dog", "enter", *"3 cat", "enter")
        await seat.sees("The judge is thinking", "loading its model", "Next: 2 dog, 3 cat")
        awake.set()
        await seat.sees("B: you have one try")
        await seat.press("enter")
    assert statuses(session) == ["accepted", "accepted"]


@piloted
async def test_a_failing_judge_costs_nothing():
    judge = FakeJudge()
    session = start(judge=judge)
    async with sit(session) as seat:
        judge.down = True
        await seat.say("1 fox")
        await seat.sees("cannot be reached")
        await seat.until(lambda: seat.app.entry.value == "1 fox")
        judge.down, judge.meanwhile = False, lambda: 1 / 0
        await seat.press("enter")
        await seat.sees("The judge failed (ZeroDivisionError")
        await seat.until(lambda: seat.app.entry.value == "1 fox")
        judge.meanwhile = lambda: None
        await seat.press("enter")
        await seat.sees("accepted")
    assert session.view().pawns[0].tries_left == 3


@piloted
async def test_hints_a_nudge_to_pass_and_the_review():
    session = knowing({7: {"duck": "kačica"}})
    async with sit(session) as seat:
        await seat.sees("Ctrl+N passes", "Ctrl+T hint")
        await seat.press("ctrl+t")
        await seat.sees("look at card 7", "too few words")
        await seat.until(lambda: not seat.app.controls.jobs.busy)
        await seat.say("hint")
        await seat.sees("card 7, “du…”")
        await seat.press("ctrl+n")
        await seat.sees("Also possible: 7 duck (kačica).")


@piloted
async def test_a_lone_player_stuck_on_a_hopeless_task_is_told_to_pass():
    session = knowing({})
    async with sit(session) as seat:
        session.clock.now += 20
        await seat.sees("too few words for this task")
    assert session.hints == ()


@piloted
async def test_the_daily_challenge_ends_with_its_rows_and_enter_leaves():
    session = challenge()
    play(session, [2, 3, 2, 0, 5])
    async with sit(session) as seat:
        await seat.sees("10 of 17 squares", "🟨🟨⬜")
        await seat.press("enter")
        assert seat.app.return_code == 0


@piloted
async def test_keys_that_arrive_at_once_keep_their_order():
    session = start()
    async with sit(session) as seat:
        for key in [*"fpz", "backspace", "backspace", "x", "left", "o", "home", "3", "space", "enter"]:
            seat.app.post_message(Key(key, " " if key == "space" else None))
        await seat.until(lambda: session.view().claims)
    assert [claim.word for claim in session.view().claims] == ["fox"]


@piloted
async def test_a_line_that_is_typed_on_through_the_time_limit_stays_with_its_turn():
    session = start(time_limit=30)
    async with sit(session) as seat:
        session.clock.now += 28.5
        await seat.press("1")
        session.clock.now += 0.5
        await seat.sees("B answers")
        await seat.pilot.press(*"2 fox", "enter")
        await seat.sees("begun before the turn ended")
        assert (session.view().claims, seat.app.entry.value) == ((), "")
        await seat.press(*"2 fox", "enter")
        await seat.sees("B, card 2, “fox”: accepted")


@piloted
async def test_a_misspelt_word_comes_back_corrected_for_one_key():
    async with sit(start()) as seat:
        await seat.say("3 braed")
        await seat.until(lambda: seat.app.entry.value == "3 bread")
        await seat.press("enter")
        await seat.sees("3 ✓ bread")


@pytest.mark.parametrize(
    ("size", "options", "shown"),
    [((200, 60), {}, False), ((200, 60), {"show_titles": True}, True), ((80, 24), {}, True)],
)
@piloted
async def test_titles_wait_for_the_review_unless_the_pictures_are_too_coarse(size, options, shown):
    session = start(players="A", solo=True, **options)
    start_of_title = f"1 {session.view().cards[0].title[:5]}"
    async with sit(session, size) as seat:
        await seat.sees("A: name 2 cards")
        assert (start_of_title in " ".join(seat.screen.split())) == shown
        await seat.press("ctrl+n")
        await seat.sees(start_of_title)


@piloted
async def test_an_appeal_by_a_square_of_the_grid_stops_the_clock_and_shows_the_close_up():
    session = start(3, time_limit=60)
    async with sit(session) as seat:
        await seat.say("2 bad")
        await seat.sees("Ctrl+P shows the judge where “bad” is")
        await seat.press("ctrl+p")
        await seat.sees("show the judge where “bad” is on card 2", "A B C D E F G H")
        assert not session.view().clock_running
        await seat.press(*"z9", "enter")
        await seat.sees("a column from A to H")
        await seat.press(*"c4", "enter")
        await seat.sees("appeal won, accepted", "A: name 2 cards")
        assert (seat.app.board.panel, session.view().claims[0].appeal.point) == ("appeal", SPOT)
        session.clock.now += CLOSE_UP_SECONDS + 1
        await seat.sees("2 ✓ bad")


@piloted
async def test_a_square_counts_however_quickly_enter_follows_it():
    session = start(3)
    async with sit(session) as seat:
        await seat.say("2 bad")
        await seat.sees("Ctrl+P shows the judge where")
        await seat.press("ctrl+p")
        await seat.sees("A B C D E F G H")
        seat.app.entry.value = "c4"
        seat.app.action_enter()
        await seat.sees("appeal won, accepted")


@piloted
async def test_an_appeal_by_a_click_is_exact_and_can_be_dropped_or_lost():
    session = start(3)
    async with sit(session) as seat:
        await seat.say("2 maybe")
        await seat.sees("The judge is unsure")
        await seat.press("ctrl+p", "escape")
        await seat.sees("the appeal is dropped", "The judge is unsure")
        await seat.press("ctrl+p")
        await seat.sees("Click the spot")
        picture = seat.app.board.pointer.picture
        await seat.until(lambda: picture.size.width > 8)
        width, height = picture.size
        await seat.pilot.click(picture, offset=(width - 1, 0))
        await seat.until(lambda: seat.app.entry.value == "H1")
        await seat.press("enter")
        await seat.sees("appeal lost", "The judge is unsure")
        assert session.view().claims[0].appeal.point == (1 - 0.5 / width, 0.5 / height)
        await seat.press("ctrl+p")
        await seat.sees("has lost an appeal")
        await seat.press("y", "enter")
        await seat.sees("accepted by the players")


@piloted
async def test_a_claim_on_a_taken_card_comes_back_selected_so_that_typing_replaces_it():
    session = start(3)
    async with sit(session) as seat:
        await seat.say("1 fox")
        await seat.sees("1 ✓ fox")
        await seat.say("1 fur")
        await seat.sees("already taken")
        await seat.press(*"2 fig", "enter")
        await seat.sees("2 ✓ fig")


@piloted
async def test_a_wrong_letter_is_not_allowed_by_one_key():
    session = start(3)
    async with sit(session) as seat:
        await seat.say("1 elsewhere")
        await seat.sees("a slip")
        await seat.press("ctrl+o")
        await seat.sees("Accept “elsewhere” for card 1 after all?")
        assert statuses(session) == ["slip"]
        await seat.press("ctrl+o")
        await seat.sees("overruled, now accepted")
