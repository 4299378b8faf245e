from dataclasses import replace
from typing import get_args

from cards import builtin_deck
from game.errors import Obstacle
from judge.messages import messages_of
from judge.play.narration import Narrator
from judge.play.session import Session
from tests.game.test_record import random_game
from tests.judge.play.fakes import FakeJudge, narrated, start


def test_an_overrule_is_told_with_all_that_follows_from_it():
    session = start(2)
    for pawn, card, word in [(0, 1, "dog"), (0, 2, "duck"), (1, 3, "deer")]:
        session.play(pawn, card, word)
    narrator = Narrator(session.log, "en", since=len(session.game.events))
    session.overrule(2)
    assert [line.text for line in narrator.news(session.log)] == [
        "[2] A, card 2, “duck”: overruled, now rejected.",
        "[3] B, card 3, “deer”: void, as an earlier verdict changed the course of play. It costs nothing.",
        "A goes back to square 0.",
        "B goes back to square 0.",
    ]
    assert narrator.news(session.log) == []


def test_slovak_counts_squares_in_its_own_plurals():
    told = []
    for roll in (2, 5):
        session = start(roll, ui_language="sk")
        for card in range(1, roll + 2):
            session.play(int(card > roll), card, f"slovo{card}")
        told += [line.text for line in narrated(session) if line.kind == "move"]
    assert told[:3] == [
        "A postupuje o 2 políčka, na 2.",
        "B postupuje o 1 políčko, na 1.",
        "A postupuje o 5 políčok, na 5.",
    ]


def test_any_game_can_be_shown_and_told_in_both_languages():
    class AnyDeck:
        cards = tuple(replace(builtin_deck().cards[0], id=f"card{n}") for n in range(41))

        def card(self, _):
            return self.cards[0]

    for seed in range(12):
        for game in random_game(seed):
            session = Session(game, AnyDeck(), FakeJudge())
            assert session.view("sk").prompt != session.view("en").prompt
        for language in ("sk", "en"):
            assert narrated(session, language)[-1].text == session.view(language).prompt


def test_both_languages_have_every_message_and_explain_every_obstacle():
    english = messages_of("en", "play")
    assert english.keys() == messages_of("sk", "play").keys()
    only_void_a_claim = {"repeated", "stock_spent", "withdrawn", "already_judged"}
    assert {f"error_{code}" for code in set(get_args(Obstacle)) - only_void_a_claim} <= english.keys()
