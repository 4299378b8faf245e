import shutil
import subprocess
import sys

import pytest
from PIL import Image, ImageOps
from skimage import data
from typer.testing import CliRunner

from cards.photo.cutting import jpeg
from cards.photo.recognising import KnownCards, thumbnail
from cli.app import build_app
from evaluation.scenes import photograph
from judge.decks import household_library, load_deck
from judge.decks.lists import OwnDecks
from judge.decks.photographs import cut_cards, open_photo
from judge.rulings.book import household_rulings

NAMES = ("astronaut", "chelsea", "coffee", "rocket", "immunohistochemistry", "camera", "coins", "retina")


@pytest.fixture(scope="module")
def pictures():
    return [Image.fromarray(getattr(data, name)()).convert("RGB") for name in NAMES]


def run(*arguments):
    return CliRunner().invoke(build_app("deck"), ["deck", *map(str, arguments)])


def shoot(path, pictures, seed, **scene):
    path.write_bytes(photograph(pictures, seed, **{"width": 1400, "shape": (80, 120)} | scene).jpeg)
    return path


@pytest.mark.slow
def test_photographs_become_a_deck_in_which_each_card_is_once(tmp_path, pictures):
    first = shoot(tmp_path / "first.jpg", pictures[:6], 1, table="wood", border=True)
    second = shoot(tmp_path / "second.jpg", pictures[:2:-1], 2, table="dark cloth", border=True)
    out = tmp_path / "ours"
    assert "first.jpg: 6 cards, 6 new" in run("cut", first, "--out", out).output
    before = load_deck(out).cards
    assert "second.jpg: 5 cards, 2 new" in run("cut", second, "--out", out).output
    deck = load_deck(out)
    assert [card.id for card in deck.cards] == list("12345678")
    assert deck.cards[:6] == before
    assert deck.notes == ()
    assert sorted(sheet.name for sheet in (out / "check").iterdir()) == ["first.jpg", "second.jpg"]


@pytest.mark.slow
def test_a_bad_photograph_is_explained_and_the_others_are_still_cut(tmp_path, pictures):
    empty = shoot(tmp_path / "empty.jpg", [], 1, table="wood")
    good = shoot(tmp_path / "good.jpg", pictures[:3], 1, table="wood")
    result = run("cut", empty, tmp_path / "missing.jpg", good, "--out", tmp_path / "ours")
    assert result.exit_code == 2
    assert "more light" in result.output
    assert "missing.jpg" in result.output
    assert len(load_deck(tmp_path / "ours").cards) == 3


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler")
@pytest.mark.slow
def test_printed_cards_are_recognised_as_the_cards_they_are(tmp_path, pictures):
    own = tmp_path / "own"
    own.mkdir()
    for name, picture in zip(NAMES[:6], pictures, strict=False):
        picture.save(own / f"{name}.jpg")
    assert run("print", own, "--out", tmp_path / "own.pdf").exit_code == 0
    render = ["pdftoppm", "-f", "4", "-l", "4", "-r", "101.6", "-singlefile", "-png", "own.pdf", "page"]
    subprocess.run(render, cwd=tmp_path, check=True, timeout=60)
    page = Image.open(tmp_path / "page.png")  # Four pixels to the millimetre, and cards of 60.
    corners = [(60 + 240 * column, 90 + 240 * row) for row in range(2) for column in range(3)]
    printed = [page.crop((x, y, x + 240, y + 240)) for x, y in corners]
    table = shoot(tmp_path / "table.jpg", printed[::-1], 3, table="wood", border=False, shape=(60, 60))
    output = run("cut", table, "--deck", own, "--out", tmp_path / "again").output
    for card in load_deck(own).cards:
        assert f"is the printed card {card.number} ({card.id})" in output


@pytest.mark.slow
def test_cards_round_a_board_are_stood_upright(tmp_path, pictures):
    # The tall cards show the middle of each picture. Four lie on each side of the board, facing it.
    plain = [ImageOps.fit(picture, (240, 360)) for picture in (*pictures[:4], pictures[5])]
    cards = [*plain, *map(ImageOps.mirror, plain)]
    table = shoot(
        tmp_path / "board.jpg", cards, 3, table="wood", border=False, board=True, pieces=False, width=2000
    )
    assert "10 cards, 10 new" in run("cut", table, "--out", tmp_path / "ours").output
    originals = KnownCards()
    for index, card in enumerate(cards):
        originals.add(str(index), thumbnail(card))
    matches = originals.recognise([card.image(320) for card in load_deck(tmp_path / "ours").cards])
    assert sorted((int(match.key), match.turns) for match in matches) == [(index, 0) for index in range(10)]


def test_only_a_photograph_loads_the_vision_library():
    code = "import sys, cli.deck, cli.plain.laying, judge.service.app; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], timeout=120).returncode == 0


@pytest.mark.slow
def test_cards_that_were_refereed_with_stay_the_same_cards_in_a_folder(tmp_path, pictures, monkeypatch):
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path))
    library = household_library()
    table = shoot(tmp_path / "table.jpg", pictures[:3], 1, table="wood", border=True)
    kept = [
        library.keep_photographed(jpeg(cut.picture))
        for cut in cut_cards(open_photo(table, "table"), [], None)
    ]
    for picture in kept:
        household_rulings().record(picture.card, "en", "violin", accept=True)
        library.reword(picture.id, "en", {"labels": ["drum"]})
    library.turn(kept[0].id, 1)
    later = shoot(tmp_path / "later.jpg", pictures[:3], 2, table="dark cloth", border=True)
    for new in (3, 0):
        assert f"3 cards, {new} new" in run("cut", later, "--out", tmp_path / "ours").output
    assert library.forget_photographed() == 0
    for card in load_deck(tmp_path / "ours").cards:
        assert (household_rulings().find(card, "en", "violin"), card.labels) == (True, {"en": ("drum",)})
    assert len(library.all()) == 3


@pytest.mark.slow
@pytest.mark.parametrize("is_folder", [True, False])
def test_cards_of_ones_own_deck_keep_their_rulings_in_a_folder(tmp_path, pictures, monkeypatch, is_folder):
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path))
    own = tmp_path / "own"
    own.mkdir()
    names = ["1.jpg", "2.png", "3.webp"]
    printed = [ImageOps.fit(picture, (240, 360)) for picture in pictures[:3]]
    for name, picture in zip(names, printed, strict=True):
        picture.save(own / name)
    if not is_folder:
        OwnDecks(household_library()).replace("mine", [(name, (own / name).read_bytes()) for name in names])
    deck = own if is_folder else "mine"
    for card in load_deck(deck).cards:
        household_rulings().record(card, "en", "violin", accept=True)
    table = shoot(tmp_path / "table.jpg", printed, 1, table="wood", border=False)
    out = tmp_path / "ours"
    for new in (3, 0):
        assert f"3 cards, {new} new" in run("cut", table, "--deck", deck, "--out", out).output
    assert [household_rulings().find(card, "en", "violin") for card in load_deck(out).cards] == [True] * 3
    assert (out / ("3.webp" if is_folder else "3.png")).exists()
