import pytest
from typer.testing import CliRunner

from cli.app import build_app
from judge.decks import find_card, household_library, load_deck
from judge.decks.lists import OwnDecks
from judge.errors import NotFoundError
from judge.rulings.book import household_rulings
from tests.cards.test_metadata import photograph
from tests.judge.service.conftest import drawing
from tests.released.household import wordjudge

DECK = ("--deck", "ema-s-pictures")


@pytest.fixture(autouse=True)
def browsers_deck(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    decks = OwnDecks(household_library())
    for name, content in (("dog.jpg", photograph()), ("red.png", drawing()), ("twin.png", drawing("maroon"))):
        decks.add_file("Ema's pictures", name, content)


def test_the_terminal_opens_a_browsers_deck_and_turns_merges_and_erases_its_pictures():
    assert "Ema's pictures" in wordjudge("deck", "list")
    for card in ("dog", "twin"):
        wordjudge("rulings", "add", card, "violin", "--lang", "en", *DECK)
    wordjudge("picture", "turn", "dog")
    wordjudge("picture", "merge", "3", "2", *DECK)
    deck = load_deck("Ema's pictures")
    assert (deck.card("dog").image().size, find_card(deck, "3").id) == ((40, 60), "red")
    assert [household_rulings().find(card, "en", "violin") for card in deck.cards] == [True, True]
    assert "the deck “Ema's pictures”, 1 ruling" in wordjudge("picture", "erase", "dog", "--yes")
    assert [each.stored.name for each in household_library().all()] == ["red"]


def test_erasing_a_folders_card_says_where_its_only_copy_is(tmp_path):
    (tmp_path / "discs").mkdir()
    (tmp_path / "discs" / "blue.png").write_bytes(drawing("blue"))
    erase = ["picture", "erase", "blue", "--deck", str(tmp_path / "discs"), "--yes"]
    with pytest.raises(NotFoundError, match="delete its file from the deck's folder"):
        CliRunner().invoke(build_app("picture"), erase, catch_exceptions=False)
    assert (tmp_path / "discs" / "blue.png").exists()
