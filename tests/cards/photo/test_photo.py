import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from cards import builtin_deck
from cards.photo.cutting import Photo, jpeg
from cards.photo.recognising import KnownCards, thumbnail
from evaluation.scenes import TABLES, photograph, true_cards


@pytest.fixture(scope="module")
def pictures():
    """Neighbours in the deck, several of which share a backdrop."""
    return [card.image(240) for card in builtin_deck().cards[:18]]


@pytest.mark.parametrize("border", [True, False])
@pytest.mark.parametrize("table", TABLES)
def test_cards_are_found_in_reading_order_and_cut_to_their_true_shape(pictures, table, border):
    scene = photograph(pictures[:12], 7 + border, table=table, border=border, shape=(63, 88), width=1200)
    photo = Photo(scene.jpeg, "table.jpg")
    places = photo.find()
    assert [truth and truth[0] for truth in true_cards(scene, places)] == list(range(12))
    shapes = [min(card.size) / max(card.size) for card in photo.cut(places)]
    # A side may follow the inner or the outer edge of a border of 4 mm.
    assert all(55 / 88 - 0.02 < shape < 63 / 80 + 0.02 for shape in shapes)


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("seed", [3, 133, 140])
def test_pawns_dice_and_checks_on_an_empty_table_are_no_cards(table, seed):
    assert Photo(photograph([], seed, table=table, width=800).jpeg, "table.jpg").find() == []


@pytest.mark.parametrize("size", [(1, 1), (3000, 20), (640, 480)])
def test_a_blank_picture_of_any_size_has_no_cards(size):
    assert Photo(jpeg(Image.new("RGB", size)), "black.jpg").find() == []


def test_no_table_is_left_on_a_cut_card():
    card = Image.new("RGB", (100, 100), (20, 60, 220))
    card.paste("white", (40, 40, 60, 60))
    photo = Photo(photograph([card], 5, table="wood", border=False, width=1200).jpeg, "one.jpg")
    (cut,) = photo.cut(photo.find())
    red, _, blue = np.asarray(cut, dtype=int).transpose(2, 0, 1)
    rim = np.concatenate([(blue - red)[[0, -1]].ravel(), (blue - red)[:, [0, -1]].ravel()])
    assert (rim > 20).mean() > 0.8


def test_a_card_in_poor_light_is_brightened(pictures):
    scene = photograph(pictures[:2], 1, table="wood", border=True, pieces=False, width=800)
    dim = Image.open(io.BytesIO(scene.jpeg)).point(lambda value: value * 0.7)
    photo = Photo(jpeg(dim), "dim.jpg")
    brightest = [np.percentile(card, 99) for card in photo.cut(photo.find())]
    assert len(brightest) == 2
    assert min(brightest) > np.max(dim)


def test_a_photograph_is_read_the_way_up_that_the_phone_was_held(pictures):
    scene = photograph(pictures[:6], 1, table="wood", width=1200)
    exif = Image.Exif()
    exif[0x0112] = 6
    file = io.BytesIO()
    Image.open(io.BytesIO(scene.jpeg)).rotate(90, expand=True).save(file, "JPEG", exif=exif)
    places = Photo(file.getvalue(), "phone.jpg").find()
    assert [truth and truth[0] for truth in true_cards(scene, places)] == list(range(6))


def test_touched_corners_are_put_in_order_and_moved_onto_the_card(pictures):
    scene = photograph(pictures[:6], 1, table="dark cloth", border=True, turned=False, width=1200)
    photo = Photo(scene.jpeg, "table.jpg")
    touched = (scene.corners[4] + 0.008)[[2, 0, 3, 1]]
    assert np.array(photo.fit(touched)) == pytest.approx(scene.corners[4], abs=0.004)
    assert photo.fit(((0.5, 0.5),) * 4) is None


def test_a_card_is_known_again_whichever_way_up_and_no_other_is_taken_for_it(pictures):
    first = Photo(photograph(pictures[:12], 2, table="wood", turned=False, width=1200).jpeg, "first.jpg")
    known = KnownCards()
    for index, card in enumerate(first.cut(first.find())):
        known.add(str(index), thumbnail(card))
    scene = photograph(pictures[6:], 4, table="pale cloth", turned=False, width=1200)
    later = Photo(scene.jpeg, "later.jpg")
    cards = [card.rotate(90 * place, expand=True) for place, card in enumerate(later.cut(later.find()))]
    found = [match and (int(match.key), match.turns) for match in known.recognise(cards)]
    assert found == [(6 + place, place % 4) for place in range(6)] + [None] * 6


@pytest.mark.parametrize("seed", range(4))
def test_sixteen_cards_round_a_board_are_found_clockwise_and_the_pile_is_not(pictures, seed):
    scene = photograph(pictures[:16], seed, table=TABLES[seed], board=True, shape=(80, 120), width=1400)
    truths = true_cards(scene, Photo(scene.jpeg, "board.jpg").find())
    assert None not in truths
    # The scene lays them side by side from the near edge, and each side from its left.
    assert [card for card, _ in truths] == [11, 10, 9, 8, 15, 14, 13, 12, 3, 2, 1, 0, 7, 6, 5, 4]


def test_face_down_cards_are_left_out(pictures):
    lattice = np.indices((240, 240)).sum(axis=0) // 5 % 2 ^ np.indices((240, 240))[0] // 5 % 2
    back = Image.fromarray(np.uint8(np.where(lattice[..., None], (170, 30, 40), (235, 220, 220))))
    scene = photograph(
        [back, pictures[0], back, back, pictures[1], back], 2, table="wood", border=True, width=1200
    )
    assert [truth and truth[0] for truth in true_cards(scene, Photo(scene.jpeg, "table.jpg").find())] == [
        1,
        4,
    ]


def of_one_design(word="", ink="red", fill=None):
    card = Image.new("RGB", (240, 240), (240, 225, 200))
    pen = ImageDraw.Draw(card)
    pen.rectangle((20, 20, 220, 220), outline=(150, 130, 100), width=3)
    if word:
        pen.rectangle((30, 135, 210, 205), "white")
        pen.text((120, 170), word, "black", ImageFont.load_default(44), anchor="mm", stroke_width=1)
    else:
        pen.ellipse((70, 50, 170, 190), fill, ink, 8)
    return card


def test_cards_of_one_design_are_told_apart_by_a_word_a_colour_or_a_filling():
    words = [of_one_design(word) for word in ("RIVER", "CLOUD", "LIVER", "CLOWN")]
    cards = [*words[:2], of_one_design(), *words[2:], of_one_design(ink="purple"), of_one_design(fill="red")]
    tidy = {"shape": (70, 70), "border": False, "turned": False, "pieces": False, "width": 1200}
    first = Photo(photograph(cards[:3], 1, table="dark cloth", **tidy).jpeg, "first.jpg")
    known = KnownCards()
    for index, card in enumerate(first.cut(first.find())):
        known.add(str(index), thumbnail(card))
    later = Photo(photograph(cards, 3, table="wood", **tidy).jpeg, "later.jpg")
    found = [match and match.key for match in known.recognise(later.cut(later.find()))]
    assert found == ["0", "1", "2", None, None, None, None]
