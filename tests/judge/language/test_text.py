import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.errors import BadInputError
from judge.language import MAX_WORD_LENGTH, clean
from judge.language.text import tidy


@pytest.mark.parametrize(
    ("typed", "cleaned"),
    [
        ("PES", "pes"),
        (" pes\t\n", "pes"),
        (unicodedata.normalize("NFD", "Žaba"), "žaba"),
        ("„pes“!", "pes"),
        ("'dog'.", "dog"),
        ("\ufeffpe\u200bs\u00ad\u3164", "pes"),
        ("z\u200d\u030caba", "žaba"),
        ("v\u00a0 lese", "v lese"),
        ("dog’s", "dog's"),
        ("dog´s", "dog's"),
        ("T–shirt", "t-shirt"),
        ("- red - car -", "red car"),
        ("red,car", "red car"),
        ("ﬁsh ｄｏｇ", "fish dog"),
        ("dog 🐕️™", "dog"),
        ("\x00dog\x1b", "dog"),
    ],
)
def test_clean(typed, cleaned):
    assert clean(typed) == cleaned


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("", "empty_word"),
        (" \u200b ", "empty_word"),
        ("?!-'", "empty_word"),
        ("\u0301", "empty_word"),
        ("\ud800", "empty_word"),
        ("a" * (MAX_WORD_LENGTH + 1), "word_too_long"),
        ("a" * 500, "word_too_long"),
        ("ž " * 100_000, "word_too_long"),
    ],
    ids=lambda value: ascii(value[:14]),
)
def test_refusals(typed, code):
    with pytest.raises(BadInputError) as caught:
        clean(typed)
    assert caught.value.code == code


def test_the_limit_counts_letters_as_people_do():
    word = "ž" * MAX_WORD_LENGTH
    assert clean(f"  {unicodedata.normalize('NFD', word)}  ") == word


@settings(derandomize=True, deadline=None)
@given(st.text(max_size=30))
def test_tidy_text_is_printable_and_stays_as_it_is(typed):
    text = tidy(typed)
    assert text.isprintable()
    assert tidy(text) == text
