import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cards.exports import plain_text, unguarded, write_csv

TEXTS = st.text("=+-@'\",; a\x1b", max_size=8)


def cells(content, delimiter):
    return next(csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=delimiter))


@settings(derandomize=True, deadline=None)
@given(TEXTS, st.sampled_from(",;"), st.sampled_from(",;"))
def test_no_cell_is_a_formula_whichever_separator_the_spreadsheet_uses(text, written, opened):
    for cell in cells(write_csv([["a", text]], written), opened):
        assert not cell.lstrip().startswith(("=", "+", "-", "@"))


@settings(derandomize=True, deadline=None)
@given(TEXTS.map(str.strip))
def test_a_guarded_cell_reads_back_unchanged(text):
    assert unguarded(cells(write_csv([["a", text]]), ",")[1]) == text


@pytest.mark.parametrize(
    ("text", "plain"), [("a\u202eb", "a b"), ("a\r\nb", "a  b"), ("\x1b[2J", "_x001B_[2J"), ("ťava", "ťava")]
)
def test_control_and_direction_characters_never_reach_an_export(text, plain):
    assert plain_text(text) == plain
    assert cells(write_csv([[text, -2]]), ",") == [plain, "-2"]
