import hashlib
import json

import pytest
from PIL import Image

from cards import builtin_deck, folder_deck
from cards.numbers import NUMBERS_FILE, keep_numbers
from tests.cards.wording import notes_of, refused


def paint(folder, *names):
    for name in names:
        Image.new("RGB", (8, 8), tuple(hashlib.sha256(name.encode()).digest()[:3])).save(
            folder / f"{name}.png"
        )


def numbers(folder):
    return {card.id: card.number for card in folder_deck(folder).cards}


@pytest.fixture
def printed(tmp_path):
    paint(tmp_path, "koza", "pes", "žaba")
    keep_numbers(folder_deck(tmp_path), tmp_path)
    return tmp_path


def test_built_in_numbers_are_those_already_on_paper():
    cards = builtin_deck().cards[:144]
    assert [card.number for card in cards] == list(range(1, 145))
    assert hashlib.sha256(" ".join(card.id for card in cards).encode()).hexdigest()[:16] == "6cd961eeb472d6b5"


def test_a_picture_named_by_a_number_gets_it(tmp_path):
    paint(tmp_path, "auto", "2", "007", "7", "010", "0", "20240101")
    assert numbers(tmp_path) == {"0": 1, "2": 2, "007": 3, "7": 7, "010": 10, "20240101": 4, "auto": 5}


def test_a_number_is_never_moved_or_used_again(printed):
    paint(printed, "auto")
    (printed / "pes.png").unlink()
    keep_numbers(folder_deck(printed), printed)
    paint(printed, "aaa")
    assert numbers(printed) == {"koza": 1, "žaba": 3, "auto": 4, "aaa": 5}
    assert (folder_deck(printed).gone, folder_deck(printed).notes) == ({2: "pes"}, ())


def test_a_number_follows_the_picture_not_its_name(printed):
    (printed / "pes.png").rename(printed / "dunčo.png")
    (printed / "koza.png").rename(printed / "pes.png")
    (printed / "a copy.png").write_bytes((printed / "žaba.png").read_bytes())
    assert numbers(printed) == {"pes": 1, "dunčo": 2, "žaba": 3, "a copy": 4}


def test_an_edited_picture_keeps_its_number_with_a_note_until_printed_again(printed):
    Image.new("RGB", (8, 8)).save(printed / "pes.png")
    assert numbers(printed)["pes"] == 2
    assert "'pes' has changed" in notes_of(folder_deck(printed))[0]
    keep_numbers(folder_deck(printed), printed)
    assert folder_deck(printed).notes == ()


def test_the_first_format_opens(tmp_path):
    paint(tmp_path, "pes")
    card = {"number": 9, "id": "dog", "fingerprint": folder_deck(tmp_path).cards[0].fingerprint}
    (tmp_path / NUMBERS_FILE).write_text(json.dumps({"version": 1, "cards": [card]}), "utf-8-sig")
    assert numbers(tmp_path) == {"pes": 9}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "damaged"),
        ("[]", "damaged"),
        ('{"version": 1, "cards": [{"number": "1", "id": "a", "fingerprint": "b"}]}', "damaged"),
        ('{"version": 2}', "later release"),
    ],
)
def test_unreadable_numbers_are_never_guessed(printed, content, cause):
    (printed / NUMBERS_FILE).write_text(content)
    with refused(cause):
        folder_deck(printed)
