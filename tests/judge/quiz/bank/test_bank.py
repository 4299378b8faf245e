import json
from collections import Counter
from pathlib import Path
from statistics import mean, median_high

import pytest

from judge.errors import BadInputError
from judge.language import LANGUAGES, get_language
from judge.quiz.art import art_card
from judge.quiz.bank import LEVELS, entries, entry, lookup
from judge.quiz.bank.ready import ready_lists
from judge.quiz.bank.senses import read_topic
from judge.quiz.units import ready_units

# Right, though the dictionaries lack them.
UNLISTED = {"en": set(), "sk": {"nikam", "petriho"}}


def repeated(items):
    return [item for item, count in Counter(items).items() if count > 1]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_bank_reaches_from_small_children_to_adults_with_openmoji_alone(language):
    assert len({each.answers[language][0] for each in entries()}) >= 1500
    ages = [each.ages[language] for each in entries() if each.emoji]
    for youngest, oldest in ((2, 5), (5, 8), (8, 11), (11, 19)):
        assert sum(youngest <= age < oldest for age in ages) >= 50
    assert all(2 <= each.ages[language] <= 18 for each in entries())


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_answer_is_spelt_rightly_and_decent(language):
    tongue = get_language(language)
    words = {word for each in entries() for name in each.names[language] for word in name.split()}
    unknown = {word for word in words if len(word) > 1 and not tongue.read(word, exact=True).words}
    assert unknown == UNLISTED[language]
    assert not list(filter(tongue.is_vulgar, words))
    assert not [each.id for each in entries() if repeated(each.names[language])]


def test_ids_are_distinct_and_a_picture_has_one_name():
    assert not repeated(each.id for each in entries())
    assert not repeated(each.emoji or each.symbol for each in entries() if each.nameable)
    assert all(art_card(each.emoji).id == each.emoji for each in entries() if each.emoji)


def test_words_of_a_higher_level_are_learnt_later():
    ages = [mean(each.ages["en"] for each in entries() if each.cefr == level) for level in LEVELS]
    assert ages == sorted(ages)


@pytest.mark.parametrize(
    ("text", "language", "found"),
    [
        ("Refrigerator", "en", ["fridge/chladnička"]),
        ("iron", "en", ["iron/žehlička", "iron/žehliť", "iron/železo"]),
        ("how are you?", "en", ["how are you/ako sa máš"]),
        ("chladnicka", "sk", ["fridge/chladnička"]),
        ("sud", "sk", ["barrel/sud"]),
        ("súd", "sk", ["court/súd"]),
        ("jeans", "en", ["jeans/džínsy"]),
        ("wug", "en", []),
        ("", "sk", []),
    ],
)
def test_lookup(text, language, found):
    assert [each.id for each in lookup(text, language)] == found


def test_a_word_that_only_fits_the_picture_is_no_translation():
    trousers = entry("trousers/nohavice")
    assert trousers.answers["en"] == ("trousers", "pants")
    assert trousers.names["en"] == ("trousers", "jeans", "pants")


def test_a_topic_file_reads_as_an_editor_saves_it(tmp_path):
    path = tmp_path / "pets.txt"
    text = "# Ours\r\n\r\n[noun] \r\nReptile|plaz |7.5\t8| B2 |~🦎\r\nskirt | sukňa | 4 3 | A1 | skirt"
    path.write_text(text, "utf-8-sig")
    reptile, skirt = read_topic(path)
    assert (reptile.id, reptile.written["en"], reptile.topic) == ("reptile/plaz", "Reptile", "pets")
    assert (reptile.ages, reptile.art, reptile.nameable) == ({"en": 7.5, "sk": 8}, "1F98E", False)
    assert (skirt.symbol, skirt.art, skirt.nameable) == ("mulberry-skirt", "", True)


@pytest.mark.parametrize(
    "line",
    [
        "cow | krava",
        "cow | krava | 3 | A1",
        "cow | krava | 3 3 | D1",
        "cow, | krava | 3 3 | A1",
        "cow | | 3 3 | A1",
    ],
)
def test_a_faulty_line_is_named(tmp_path, line):
    path = tmp_path / "pets.txt"
    path.write_text(f"[noun]\n{line}\n")
    with pytest.raises(BadInputError, match=r"Line 2 of pets\.txt"):
        list(read_topic(path))


def test_forty_units_are_ready_and_none_asks_a_word_twice():
    assert len(ready_lists()) >= 40
    assert {each.level for each in ready_lists()} >= {"A1", "A2", "B1", "B2"}
    for language in LANGUAGES:
        assert not repeated(each.title[language] for each in ready_lists())
        for ready in ready_lists():
            assert not repeated(each.answers[language][0] for each in ready.entries), ready.id


def test_half_of_a_ready_units_words_are_at_most_one_level_above_it():
    for ready in ready_lists():
        middle = median_high(LEVELS.index(each.cefr) for each in ready.entries)
        assert 0 <= middle - LEVELS.index(ready.level) <= 1, ready.id


def test_the_first_twelve_units_keep_their_ids_pictures_and_answers():
    """Results are comparable only between quizzes with the very same answers."""
    first = json.loads(Path(__file__).with_name("first-units.json").read_text("utf-8"))
    now = {
        unit.id: [unit.title, [[w.art, list(w.targets["en"]), list(w.targets["sk"])] for w in unit.words]]
        for unit in ready_units()
    }
    assert {id: now[id] for id in first} == first
