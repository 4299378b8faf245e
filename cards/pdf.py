"""What every printed sheet shares: A4 in millimetres, a font with Slovak letters, cards, and the credit."""

import io
import unicodedata
from importlib.resources import files

from anyascii import anyascii
from fpdf import FPDF

from cards.deck import Card

FONT = "sans"
MARGIN = 14
FOOTER_HEIGHT = 16
INK, QUIET, RULE = (30, 34, 42), (100, 106, 118), (176, 181, 190)
_DOTS_PER_MM = 10
_FONT_FILES = {"": "SourceSansPro-Regular.ttf", "B": "SourceSansPro-Bold.ttf"}
# For the scripts that it lacks: a package and its font, by the first word of a character's Unicode name.
_SCRIPT_FONTS = {
    "ARABIC": ("fontpkg_noto_sans_arabic", "files/NotoSansArabic[wdth,wght].ttf"),
    "DEVANAGARI": ("fontpkg_noto_sans_devanagari", "files/NotoSansDevanagari[wdth,wght].ttf"),
    "HEBREW": ("pylopdf_fonts_he", "NotoSerifHebrew-Variable.ttf"),
    "THAI": ("fontpkg_noto_sans_thai", "files/NotoSansThai[wdth,wght].ttf"),
    **dict.fromkeys(
        ("CJK", "HANGUL", "HIRAGANA", "IDEOGRAPHIC", "KATAKANA", "KATAKANA-HIRAGANA"),
        ("noto_cjk_sans_jp_regular", "NotoSansCJKjp-Regular.otf"),
    ),
}


class Sheet(FPDF):
    """Pages never break by themselves. `credit` is printed at the foot of each."""

    def __init__(self, title: str, credit: str = "", language: str = "en") -> None:
        super().__init__(format="A4")
        self._credit = credit
        for style, name in _FONT_FILES.items():
            self.add_font(FONT, style, str(files("font_source_sans_pro") / "files" / name))
        self.set_title(title)
        self.set_creator("wordjudge")
        self.set_lang(language)
        self.set_margin(MARGIN)
        self.set_auto_page_break(False)
        self.pen(11)

    def pen(self, size: float, *, bold: bool = False, colour: tuple[int, int, int] = INK) -> None:
        self.set_font(FONT, "B" if bold else "", size)
        self.set_text_color(*colour)

    def printable(self, text: str) -> str:
        """One line. A script that no font has is spelt in Latin letters."""
        line = " ".join(unicodedata.normalize("NFC", text).split())
        return "".join(char if self._can_draw(char) else anyascii(char) for char in line)

    def _can_draw(self, char: str) -> bool:
        """Takes up another script's font when it is first needed, since opening one is slow."""
        if ord(char) in self.fonts[FONT].cmap:  # type: ignore[union-attr]
            return True
        package, name = _SCRIPT_FONTS.get(unicodedata.name(char, "").partition(" ")[0], ("", ""))
        if package and package not in self.fonts:
            self.add_font(package, "", str(files(package) / name))
            self.set_fallback_fonts(
                [key for key in self.fonts if not key.startswith(FONT)], exact_match=False
            )
            self.set_text_shaping(True)
        return bool(package) and ord(char) in self.fonts[package].cmap  # type: ignore[union-attr]

    def label(self, x: float, y: float, width: float, height: float, text: str, align: str = "L") -> None:
        """One line in a box, cut short if it does not fit."""
        line = self.printable(text[:300])
        while len(line) > 1 and self.get_string_width(line) > width:
            line = line[:-2] + "…"
        self.set_xy(x, y)
        self.cell(width, height, line, align=align)

    def card(self, card: Card, x: float, y: float, width: float, height: float) -> None:
        """The whole picture, centred in a box."""
        picture = io.BytesIO()
        card.image(round(max(width, height) * _DOTS_PER_MM)).save(picture, "JPEG", quality=88, subsampling=0)
        self.image(picture, x, y, width, height, keep_aspect_ratio=True)

    def footer(self) -> None:
        self.set_xy(MARGIN, self.h - FOOTER_HEIGHT + 2)
        self.pen(7, colour=QUIET)
        self.multi_cell(0, 3, self.printable(self._credit[:450]), align="C")

    def content(self) -> bytes:
        return bytes(self.output())
