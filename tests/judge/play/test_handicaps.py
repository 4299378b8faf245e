import pytest

from cards import builtin_deck
from cli.play import game_options
from judge.errors import BadInputError
from judge.play.options import GameOptions
from judge.play.setup import make_settings
from judge.play.summary import summarise
from tests.judge.play.fakes import FakeJudge, deal, start


def at_the_farm(judge, letter, handicaps, **options):
    chosen = GameOptions(players=["Ema", "Dad"], referee=True, handicaps={"ema": handicaps}, **options)
    session = deal(chosen, builtin_deck(), judge)
    session.lay(["farmyard", "pond", "forest"])
    session.roll(letter, "special")
    return session


def said(session, pawn, word):
    session.play(pawn, "farmyard", word)
    claim = session.view().claims[-1]
    return claim.word, claim.status


@pytest.mark.parametrize(
    ("handicap", "letter", "typed", "read", "options"),
    [
        ("no_letter", "B", "tractor", "tractor", {}),
        ("spelling", "T", "tracktor", "tractor", {}),
        ("spelling", "K", "kravicka", "kravička", {"language": "sk", "exact_spelling": True}),
    ],
)
def test_d20_what_is_a_slip_for_an_adult_counts_for_the_child(
    real_judge, handicap, letter, typed, read, options
):
    session = at_the_farm(real_judge, letter, [handicap], **options)
    assert said(session, 1, typed)[1] == "slip"
    assert said(session, 0, typed) == (read, "accepted")


def test_d20_no_handicap_excuses_a_word_that_does_not_fit(real_judge):
    session = at_the_farm(real_judge, "B", ["no_letter", "spelling", "lenient"])
    assert said(session, 0, "trombbone") == ("trombone", "refused")


def test_d20_only_the_childs_words_are_judged_leniently():
    session = at_the_farm(FakeJudge(), "B", ["lenient"], strictness="strict")
    said(session, 0, "bad")
    said(session, 1, "bad")
    assert [question.strictness for question in session.judge.questions] == ["lenient", "strict"]


def test_d20_the_prompt_and_the_result_say_so_and_it_sets_no_record():
    session = start(2, length=2, handicaps={"A": ["no_letter", "fewer_cards"]})
    assert session.view().prompt == "A: name 1 card, with any word that fits."
    session.play(0, 1, "fine")
    session.give_up(1)
    session.close_round()
    assert session.view().prompt == "Game over: A wins! Handicap for A: one card fewer, no letter."
    assert not summarise(session.game, ()).standard


def handicaps_of(text, players="Ema,Ben Bell,Dad"):
    settings = make_settings(game_options({"players": players, "handicaps": text}), builtin_deck())
    return [pawn.handicaps for pawn in settings.pawns]


def test_the_flag_names_each_player_and_then_their_handicaps():
    expected = [("lenient", "no_letter"), ("spelling",), ()]
    assert handicaps_of("ema: No-Letter, lenient; Ben Bell:spelling") == expected
    assert handicaps_of("spelling", players="") == [("spelling",), ()]
    assert handicaps_of("B:lenient", players="A,B,C,D,E") == [("lenient",), (), ()]


@pytest.mark.parametrize(("text", "advice"), [("Eva:lenient", "Ema, Ben Bell"), ("Ema:easy", "fewer-cards")])
def test_a_wrong_name_or_handicap_is_refused_with_the_right_ones(text, advice):
    with pytest.raises(BadInputError, match=advice):
        handicaps_of(text)
