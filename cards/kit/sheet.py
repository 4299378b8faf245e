"""What the kit's pages share: its wording, colours and shapes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cards.pdf import INK, QUIET, RULE, Sheet

Colour = tuple[int, int, int]

# The layout fits both A4 and Letter, which is wider and shorter.
WIDTH = 180
WHITE, SAND, GOLD, TEAL = (255, 255, 255), (247, 241, 227), (240, 176, 40), (20, 116, 124)
BRIGHT = ((214, 72, 62), (46, 112, 190), (62, 146, 84), (226, 152, 20))
PALE = ((250, 212, 204), (204, 224, 248), (208, 234, 206), (253, 232, 178), (226, 214, 244))


@dataclass(frozen=True)
class Kit:
    """`say` gives the text for a key, in `language`. In `die`, None is the star."""

    say: Callable[[str], str]
    language: str
    paper: str
    tiles: Sequence[str]
    spare_tiles: Sequence[str]
    die: Sequence[int | None]
    length: int


class KitSheet(Sheet):
    def __init__(self, kit: Kit, credit: str) -> None:
        super().__init__(kit.say("title"), credit, kit.language)
        self.kit, self.say = kit, kit.say
        self.c_margin = 0

    @property
    def left(self) -> float:
        return (self.w - WIDTH) / 2

    def new_page(self, bookmark: str | None = None) -> None:
        self.add_page(format=self.kit.paper)
        if bookmark:
            self.start_section(bookmark)

    def heading(self, text: str, x: float, y: float, width: float = WIDTH) -> None:
        self.pen(13, bold=True, colour=TEAL)
        self.label(x, y, width, 7, text)

    def paragraph(self, text: str, x: float, y: float, width: float, leading: float = 4.7) -> float:
        """Returns where the text ends."""
        self.set_xy(x, y)
        self.multi_cell(width, leading, self.printable(text), align="L")
        return self.get_y()

    def centred(self, text: str, x: float, y: float, size: float, colour: Colour = INK) -> None:
        """Bold capitals or digits, with their middle at (x, y)."""
        self.pen(size, bold=True, colour=colour)
        self.text(x - self.get_string_width(text) / 2, y + size / self.k * 0.325, text)

    def stroke(self, colour: Colour, width: float) -> None:
        self.set_draw_color(*colour)
        self.set_line_width(width)

    def disc(self, x: float, y: float, radius: float, colour: Colour, style: str = "F") -> None:
        self.set_fill_color(*colour)
        self.ellipse(x - radius, y - radius, 2 * radius, 2 * radius, style)

    def panel(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        self.set_fill_color(*colour)
        self.rect(x, y, width, height, "F", round_corners=True, corner_radius=2.5)

    def five_point_star(self, x: float, y: float, radius: float, colour: Colour = GOLD) -> None:
        self.set_fill_color(*colour)
        spokes = ((radius * (0.45 if step % 2 else 1), step * math.pi / 5) for step in range(10))
        self.polygon([(x + r * math.sin(angle), y - r * math.cos(angle)) for r, angle in spokes], style="F")

    def cut_grid(self, top: float, side: float, columns: int, rows: int) -> None:
        """Faint lines for scissors, and marks outside them for a guillotine."""
        left, right, bottom = self.left, self.left + columns * side, top + rows * side
        xs = [left + column * side for column in range(columns + 1)]
        ys = [top + row * side for row in range(rows + 1)]
        self.stroke(RULE, 0.08)
        for x in xs:
            self.line(x, top, x, bottom)
        for y in ys:
            self.line(left, y, right, y)
        self.stroke(QUIET, 0.2)
        for x in xs:
            self.line(x, top - 4.5, x, top - 1.5)
            self.line(x, bottom + 1.5, x, bottom + 4.5)
        for y in ys:
            self.line(left - 4.5, y, left - 1.5, y)
            self.line(right + 1.5, y, right + 4.5, y)
