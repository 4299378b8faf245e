"""The letter tile, the die and the cup, in pixels of half a character."""

from collections.abc import Mapping, Sequence

from rich.text import Text

from cli.table.colours import FELT, GOLD, TEXT

SIDE = 10
# Five rows of five pixels, each row a number in base 32.
_LETTERS = {
    "A": "ehvhh", "B": "uhuhu", "C": "fgggf", "D": "uhhhu", "E": "vgugv", "F": "vgugg", "G": "fgjhf",
    "H": "hhvhh", "I": "e444e", "J": "722ic", "K": "hisih", "L": "ggggv", "M": "hrlhh", "N": "hpljh",
    "O": "ehhhe", "P": "uhugg", "Q": "ehlid", "R": "uhuih", "S": "fge1u", "T": "v4444", "U": "hhhhe",
    "V": "hhha4", "W": "hhlrh", "X": "ha4ah", "Y": "ha444", "Z": "v248v",
}  # fmt: skip
_WITH_CARON = {"Č": "C", "Š": "S", "Ž": "Z"}
_PIPS = {2: "a.. ... ..a", 3: "a.. .a. ..a", 4: "a.a ... a.a", 5: "a.a .a. a.a"}
_STAR = "........... .....#..... .....#..... ....###.... .#########. ..#######.. ...#####... ...##.##... ..##...##.. ..........."  # noqa: E501
_CUP = """
...############...
######o###########
#..###o########..#
#..###o########..#
.#.###o########.#.
..#####o########..
.....########.....
.......####.......
........##........
........##........
......######......
....##########....
"""


def tile(letter: str) -> list[Text]:
    base = _WITH_CARON.get(letter, letter)
    if not all(character in _LETTERS for character in base):
        return [Text((letter if y == 2 else "").center(11), f"bold {FELT} on {GOLD}") for y in range(5)]
    rows = ["0".join(f"{int(_LETTERS[character][y], 32):05b}" for character in base) for y in range(5)]
    rows = ["", "01010", "00100", "", *rows, ""] if letter in _WITH_CARON else ["", "", *rows, "", "", ""]
    width = 13 if len(base) > 1 else 11
    return _pixels([row.center(width, "0") for row in rows], {"0": GOLD, "1": FELT})


def die(roll: int | str) -> list[Text]:
    if not isinstance(roll, int):
        return _pixels(_STAR.split(), {".": TEXT, "#": "#d7005f"})
    rows = ["." * SIDE]
    for pips in _PIPS[roll].split():
        rows += ["." + "".join(pip * 2 + "." for pip in pips)] * 2 + ["." * SIDE]
    return _pixels(rows, {".": TEXT, "a": FELT})


def cup() -> list[Text]:
    return _pixels(_CUP.split(), {".": FELT, "#": GOLD, "o": TEXT})


def _pixels(rows: Sequence[str], colours: Mapping[str, str]) -> list[Text]:
    return [
        Text.assemble(
            *(
                (" " if top == bottom else "▄", f"{colours[bottom]} on {colours[top]}")
                for top, bottom in zip(upper, lower, strict=True)
            )
        )
        for upper, lower in zip(rows[::2], rows[1::2], strict=True)
    ]
