"""Time a real table from the photograph to the first verdict: twelve new cards, and then three more.

python -m evaluation.first_verdict FOLDER
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from cards import builtin_deck
from cards.photo.cutting import jpeg
from evaluation.cutting import pictures_in
from evaluation.scenes import photograph
from judge import LocalJudge, Question, load_picture
from judge.decks.photographs import cut_cards, open_photo


def main() -> None:
    pictures = pictures_in(Path(sys.argv[1]), tuning=False)
    scene = {"table": "wood", "shape": (80, 120), "pieces": False, "width": 4000}
    photos = [photograph(pictures[first : first + 12], first, **scene).jpeg for first in (0, 3)]
    known = list(builtin_deck().cards)
    judge = LocalJudge()
    # The built-in cards' thumbnails are drawn once on each computer, and not in each game.
    cut_cards(open_photo(photos[0], "photo"), known, None)
    for photo in photos:
        clock = time.perf_counter()
        processor = time.process_time()
        cuts = cut_cards(open_photo(photo, "photo"), known, judge.turns_to_stand)
        new = [load_picture(jpeg(cut.picture)) for cut in cuts if not cut.known]
        judge.prepare(new)
        judge.judge(Question(new[0], "sky", "en"))
        known += new
        seconds = (
            f"{time.perf_counter() - clock:.1f} s, {time.process_time() - processor:.1f} processor seconds"
        )
        print(f"{len(cuts)} cards, {len(new)} new: {seconds}")


if __name__ == "__main__":
    # An empty cache, in which the judge has seen none of the cards.
    with tempfile.TemporaryDirectory() as home:
        os.environ["WORDJUDGE_HOME"] = home
        main()
