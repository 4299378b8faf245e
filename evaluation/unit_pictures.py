"""Draw the pictures that a list's words would get, to count the wrong ones by looking.

    python -m evaluation.unit_pictures LIST SHEET.png

Each word is drafted alone.
"""

import argparse
from pathlib import Path

from PIL import Image, ImageDraw

from cards.word_card import word_card
from judge.quiz.art import art_card
from judge.quiz.drafting import draft_unit
from judge.referee.local import LocalJudge

SIDE = 110
COLUMNS = 7


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path)
    parser.add_argument("sheet", type=Path)
    arguments = parser.parse_args()
    judge = LocalJudge()
    lines = [line for line in arguments.list.read_text("utf-8").splitlines() if not line.startswith("#")]
    texts = [text for line in lines for text in line.split(", ") if text]
    words = [draft_unit(text, "en", lambda: judge).words[0] for text in texts]
    pictured = [word for word in words if word.art]
    bare = [text for text, word in zip(texts, words, strict=True) if len(word.targets) < 2 and not word.art]
    print(f"{len(words)} words, {len(pictured)} pictures; neither picture nor translation: {', '.join(bare)}")
    sheet = Image.new("RGB", (2 * SIDE * COLUMNS, SIDE * -(-len(pictured) // COLUMNS)), "white")
    for place, word in enumerate(pictured):
        label = " / ".join(own[0] for own in word.targets.values())
        x = place % COLUMNS * 2 * SIDE
        y = place // COLUMNS * SIDE
        sheet.paste(art_card(word.art).image(SIDE), (x, y))
        sheet.paste(word_card(label).image(SIDE), (x + SIDE, y))
        ImageDraw.Draw(sheet).rectangle((x, y, x + 2 * SIDE, y + SIDE), outline="grey")
    sheet.save(arguments.sheet)


if __name__ == "__main__":
    main()
