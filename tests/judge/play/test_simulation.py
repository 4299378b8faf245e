"""The script behind docs/computer.md still runs."""

from cards import builtin_deck
from tests.judge.play.fakes import FakeJudge
from tools.simulate import RememberingJudge, play_games


def test_a_simulated_person_and_a_computer_play_to_the_finish():
    [game] = play_games(("child", "hard"), "sk", 1, builtin_deck(), RememberingJudge(FakeJudge()))
    assert game.state.winners
    assert game.settings.language == "sk"
