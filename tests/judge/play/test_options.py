import pytest

from cards import builtin_deck
from judge.errors import BadInputError
from judge.play.options import GameOptions
from judge.play.setup import make_settings


def settings(**options):
    return make_settings(GameOptions(**options), builtin_deck())


def test_d4_each_language_has_its_bag():
    assert " ".join(settings(language="sk").tiles) == "A B C Č D E F G H CH I J K L M N O P R S Š T U V Z Ž"
    assert "".join(settings(language="en").tiles) == "ABCDEFGHIJKLMNOPQRSTUVWYZ"


def test_r3_d4_any_letter_can_be_taken_out_or_put_back():
    tiles = settings(language="sk", letters_out=["ch", "Ž"], letters_in=["w"]).tiles
    assert " ".join(tiles) == "A B C Č D E F G H I J K L M N O P R S Š T U V W Z"


def test_d3_a_lone_player_meets_the_computer_or_plays_alone():
    assert [pawn.computer for pawn in settings().pawns] == [None, "easy"]
    assert [pawn.computer for pawn in settings(solo=True).pawns] == [None]
    assert [pawn.computer for pawn in settings(players="AB").pawns] == [None, None]
    assert [pawn.computer for pawn in settings(players="AB", computer="hard").pawns] == [None, None, "hard"]


def test_default_names_are_in_the_language_of_messages_and_never_clash():
    assert [pawn.name for pawn in settings(ui_language="SK").pawns] == ["Hráč", "Počítač"]
    assert [pawn.name for pawn in settings(players=["computer"]).pawns] == ["computer", "Computer*"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"players": "AB", "solo": True}, "one player"),
        ({"players": "ABCD", "computer": "easy"}, "at most 4"),
        ({"players": ["Eva", " eva "]}, "different name"),
        ({"computer": "genius"}, "easy, medium, hard"),
        ({"letters_out": "ABCDEFGHIJKLMNOPQRSTUVWYZ"}, "at least one letter"),
        ({"letters_out": "A", "letters_in": "a"}, "choose one"),
        ({"letters_out": "7"}, "not a letter"),
    ],
)
def test_impossible_options_are_explained(options, complaint):
    with pytest.raises(BadInputError, match=complaint):
        settings(**options)
