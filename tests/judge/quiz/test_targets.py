import pytest
from PIL import Image

from cards import folder_deck
from judge.quiz.kinds.naming import naming_task
from judge.quiz.targets import read_targets


@pytest.mark.parametrize(
    ("written", "answers", "part"),
    [
        ("desk (n.)", ["desk"], "noun"),
        ("desk(n)", ["desk"], "noun"),
        ("park v.", ["park"], "verb"),
        ("tall [adj, A1]", ["tall"], "adjective"),
        ("(tele)phone", ["telephone", "phone"], ""),
        ("colo(u)r", ["colour", "color"], ""),
        ("sock(s)", ["socks", "sock"], ""),
        ("(mobile) phone", ["mobile phone", "phone"], ""),
        ("(to) jump", ["to jump", "jump"], ""),
        ("ride (a bike)", ["ride a bike", "ride"], ""),
        ("listen (to)", ["listen to", "listen"], ""),
        ("bat (an animal)", ["bat"], ""),
        ("go (went, gone)", ["go"], ""),
        ("lift (BrE) / elevator (AmE)", ["lift", "elevator"], ""),
        ("look after sb", ["look after"], ""),
        ("<b>ice&nbsp;cream</b>&amp;nbsp;", ["ice cream"], ""),
        ("chair /tʃeə/", ["chair"], ""),
        ("chair [tʃeə]", ["chair"], ""),
        ("vitamin C", ["vitamin c"], ""),
        ("proper noun", ["proper noun"], ""),
    ],
)
def test_a_target_is_read_as_a_teacher_means_it(written, answers, part):
    read = read_targets({"en": [written]})
    assert (read.answers, read.part) == ({"en": tuple(answers)}, part)


def test_slovak_has_its_own_notes():
    read = read_targets({"sk": ["hrať (sa) (nedok.)"]})
    assert (read.answers, read.part) == ({"sk": ("hrať sa", "hrať")}, "verb")


@pytest.mark.parametrize(
    "cell", ["pear - hruška", "pear\thruška", "pear=hruška", "pear (hruška)", "pear&nbsp;(n., C) – hruška"]
)
def test_a_translation_in_a_decks_target_is_no_right_answer(tmp_path, cell):
    Image.new("RGB", (64, 64), "green").save(tmp_path / "a.png")
    (tmp_path / "cards.csv").write_text(f'card,language,target\na,en,"{cell}"\n', "utf-8")
    (card,) = folder_deck(tmp_path).cards
    assert naming_task(card, card.targets).targets == {"en": ("pear",), "sk": ("hruška",)}
