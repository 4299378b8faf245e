import base64
import io
import re

import pytest
from PIL import Image

from cards import builtin_deck
from cli.table import art
from cli.table.blocks import block_rows
from cli.table.painter import Order, Painter
from cli.table.spread import best_grid
from cli.table.terminal import Graphics
from judge.language import LANGUAGES, get_language


def paint(**graphics):
    return Painter(Graphics(**graphics)).paint(Order(builtin_deck().cards[0], 20, 10, (10, 20), False))


def test_a_block_takes_the_shape_of_what_it_covers():
    picture = Image.new("RGB", (16, 8), "blue")
    picture.paste("red", (0, 6, 8, 8))
    picture.paste("red", (12, 0, 16, 4))
    [row] = block_rows(picture, 2, 1)
    assert [cell.text for cell in row] == ["▂", "▝"]
    assert {(cell.style.color.name, cell.style.bgcolor.name) for cell in row} == {("#ff0000", "#0000ff")}


def test_a_sixel_keeps_to_the_terminals_limits_and_selects_each_colour():
    sixel = paint(method="sixel", colours=16, max_side=100).overlay
    assert '"1;1;100;96' in sixel
    colours = re.findall(r"#(\d+);2;\d+;\d+;\d+(?:#(\d+))?", sixel)
    assert 1 < len(colours) <= 16
    assert all(defined == selected for defined, selected in colours)


def test_kitty_gets_a_png_that_later_commands_name():
    painting = paint(method="kitty")
    data = "".join(re.findall(r";([^\x1b]*)\x1b\\", painting.upload))
    assert Image.open(io.BytesIO(base64.b64decode(data))).size == (200, 200)
    commands = painting.upload, painting.overlay, painting.conceal, painting.release
    assert len({re.search(r",i=(\d+)", command)[1] for command in commands}) == 1
    assert "c=20,r=10" in painting.overlay


@pytest.mark.parametrize("room", [(80, 14), (100, 20), (120, 23), (90, 60), (240, 50)])
def test_every_table_size_fits(room):
    for count in range(6, 31):
        grid = best_grid(count, *room, (10, 20))
        assert grid.columns * grid.rows >= count
        assert grid.columns * (grid.width + 1) - 1 <= room[0]
        assert grid.height >= 3
        assert grid.rows * grid.height <= room[1]


def test_every_tile_has_its_own_picture():
    letters = {letter for code in LANGUAGES for letter in get_language(code).alphabet}
    pictures = {repr([row.spans for row in art.tile(letter)]) for letter in letters}
    assert len(pictures) == len(letters)
