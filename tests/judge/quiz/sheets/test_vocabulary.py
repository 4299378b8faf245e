import openpyxl
import pytest

from judge import BadInputError
from judge.quiz.sheets.vocabulary import MAX_UNIT_WORDS, read_vocabulary, text_in

PAIRS = [("pear", "hruška"), ("ice cream", "zmrzlina"), ("get up", "vstávať")]


def pairs(text, language=None):
    words = read_vocabulary(text, language).words
    return [tuple("/".join(word.answers.get(code, ())) for code in ("en", "sk")) for word in words]


@pytest.mark.parametrize("lines", ["\n", "\r\n\r\n", ", ", "; "])
@pytest.mark.parametrize(
    "sides", [" - ", " – ", "—", " = ", "=", ": ", " -> ", " → ", " ... ", "-", " ", ",", ";", "\n"]
)
def test_a_word_and_its_translation_are_told_apart_however_they_are_written(sides, lines):
    assert pairs(lines.join(map(sides.join, PAIRS))) == PAIRS


@pytest.mark.parametrize(
    "text",
    [
        "pear\thruška\nice cream\tzmrzlina\t\nget up\tvstávať",
        "hruška - pear\nzmrzlina - ice cream\nvstávať - get up",
        "pear - hruška\nzmrzlina - ice cream\nget up - vstávať",
        "1. Pear (n.) /peə/ - hruška\n2) ice&nbsp;cream - zmrzlina\n• get up (phr v) – vstávať",
        "1\tpear\t[peə]\tn.\thruška\n2\tice cream\t\tn.\tzmrzlina\n3\tget up\t\tv.\tvstávať",
        "```text\n| pear | hruška |\n|---|---|\n| ice cream | zmrzlina |\n| get up | vstávať |\n```",
        "pear (hruška), ice cream (zmrzlina), get up (vstávať)",
        "pear - hruška\npear - hruška\nice cream - zmrzlina\nget up - vstávať",
    ],
)
def test_untidy_lists_read_like_the_clean_one(text):
    assert pairs(text) == PAIRS
    assert read_vocabulary(text).notes == []


@pytest.mark.parametrize("between", [", ", ";", "\n", "\t", " • ", "\n- "])
def test_bare_words_keep_their_phrases_and_hyphens(between):
    words = ["t-shirt", "have a shower", "most", "wombat", "blorf"]
    assert pairs(between.join(words), "sk") == [(word, "") for word in words]


def test_several_answers_and_several_translations_stay_with_their_word():
    text = "lift / elevator - výťah\nbig - veľký, obrovský\nsofa - couch\nhotel - hotel\napple - яблуко"
    found = pairs(text)
    assert found[:2] == [("lift/elevator", "výťah"), ("big", "veľký/obrovský")]
    assert found[2:] == [("sofa/couch", ""), ("hotel", "hotel"), ("apple", "яблуко")]


def test_what_is_no_word_is_named():
    text = "Unit 3: Food\nEnglish\tSlovak\tExample\nFruit:\npear\thruška\tI like pears.\n"
    text += "long " * 30 + "\nword - slovo"
    read = read_vocabulary(text)
    assert pairs(text) == [PAIRS[0], ("word", "slovo")]
    assert all(
        each in str(read.notes[0]) for each in ("Unit 3", "Slovak", "Fruit", "I like pears", "long long")
    )


@pytest.mark.parametrize(
    ("text", "wished", "language"),
    [
        ("pear, plum", "sk", "en"),
        ("hruška, slivka", "en", "sk"),
        ("hruška - pear", None, "sk"),
        ("hruška - pear", "en", "en"),
        ("hotel", "en", "en"),
    ],
)
def test_the_words_decide_the_language_where_they_can(text, wished, language):
    assert read_vocabulary(text, wished).language == language


def test_files_read_like_pasted_text(tmp_path):
    book = openpyxl.Workbook()
    for row in [("Anglicky", "Slovensky"), *PAIRS]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    (tmp_path / "a.csv").write_text("".join(f'"{en}";{sk}\n' for en, sk in PAIRS), "cp1250")
    (tmp_path / "a.txt").write_text("\n".join(map(" - ".join, PAIRS)), "utf-16")
    assert [pairs(text_in(path)) for path in tmp_path.iterdir()] == [PAIRS] * 3


@pytest.mark.parametrize(
    "text", [", ".join(f"w{n}" for n in range(MAX_UNIT_WORDS + 1)), "cat " * 1_000_000], ids=["words", "text"]
)
def test_too_long_a_list_is_refused_and_never_cut(text):
    with pytest.raises(BadInputError, match=str(MAX_UNIT_WORDS)):
        read_vocabulary(text)


def test_one_line_may_translate_only_some_of_its_words():
    assert pairs("pear, bat - pálka, raketa, plum, big, large - veľký, lemon") == [
        ("pear", ""),
        ("bat", "pálka/raketa"),
        ("plum", ""),
        ("big/large", "veľký"),
        ("lemon", ""),
    ]


def test_a_sentence_keeps_its_comma_and_a_category_translates_nothing():
    assert pairs("Hi, how are you? - Ahoj, ako sa máš?\ncolours: red, blue") == [
        ("hi how are you", "ahoj ako sa máš"),
        *((word, "") for word in ("colours", "red", "blue")),
    ]
