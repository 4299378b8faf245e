import json
from functools import partial

import pytest

from cards import builtin_deck
from judge.protocol import Question
from judge.rulings.book import Ruling, household_rulings

FARM = builtin_deck().card("farmyard")
FIRST_EXPORT = """{"format": "wordjudge-rulings", "version": 1, "rulings": [
 {"fingerprint": "0123456789abcdef", "language": "sk",
  "lemma": "žaba", "accept": true, "deck": "pets", "card": "pond"}]}"""


@pytest.fixture
def rulings(command):
    return partial(command, "rulings")


def stored():
    return [(ruling.language, ruling.lemma, ruling.accept) for ruling in household_rulings().all()]


def test_the_judge_follows_a_ruling_until_it_is_removed(rulings, real_judge):
    judge, question = real_judge.with_rulings(household_rulings()), Question(FARM, "krava", "sk")
    assert rulings("add", "farmyard", "Kravy", "--lang", "sk", "--reject")[0] == 0
    assert rulings("list")[1].splitlines()[1].split() == ["default", "farmyard", "sk", "krava", "reject"]
    assert (judge.judge(question).verdict, judge.judge(question).source) == ("reject", "human")
    assert rulings("remove", "farmyard", "kravy") == (0, "Removed 1 ruling.\n")
    assert judge.judge(question).verdict == "accept"
    assert rulings("remove", "farmyard", "kravy")[0] == 2


def test_a_class_has_its_own(rulings):
    rulings("add", "farmyard", "cheese", "--lang", "en", "--class", "4.B")
    assert rulings("remove", "--all")[1] == "Removed 0 rulings.\n"
    assert rulings("remove", "--class", "4.B")[0] == 2
    assert json.loads(rulings("list", "--json", "--class", " 4.b")[1])["lemma"] == "cheese"


@pytest.mark.parametrize("name", ["out.json", "out.csv"])
def test_an_export_comes_back_whole(rulings, tmp_path, name):
    odd = Ruling("12345678e9012345", "sk", "ťava", False, "=1+1", "\x1b[31m'a;b")
    household_rulings().save([odd, Ruling(FARM.fingerprint, "en", "cheese", True, "default", "farmyard")])
    before = household_rulings().all()
    assert "\x1b" not in rulings("list")[1]
    rulings("export", tmp_path / name)
    assert "\n=1+1" not in (tmp_path / name).read_text("utf-8")
    rulings("remove", "--all")
    assert rulings("import", tmp_path / name) == (0, "Imported 2 rulings.\n")
    assert household_rulings().all() == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250"])
def test_the_first_export_format_stays_readable(rulings, tmp_path, encoding):
    (tmp_path / "old.json").write_text(FIRST_EXPORT, encoding)
    assert rulings("import", tmp_path / "old.json")[0] == 0
    assert stored() == [("sk", "žaba", True)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FIRST_EXPORT.replace('"version": 1', '"version": 2'), "newer wordjudge; upgrade"),
        (FIRST_EXPORT.replace("true", '"maybe"'), "Ruling 1: 'accept'"),
        (FIRST_EXPORT[:50], "not valid JSON"),
        ("card,word,ruling\nfarmyard,cow,yes\n", "language"),
        ("card,word,ruling,language,version\nfarmyard,cow,yes,en,2\n", "newer wordjudge; upgrade"),
    ],
)
def test_an_unusable_file_changes_nothing(rulings, tmp_path, text, message):
    (tmp_path / "file").write_text(text, "utf-8")
    status, output = rulings("import", tmp_path / "file")
    assert (status, stored()) == (2, [])
    assert message in output


def test_a_teachers_table_is_read_and_its_bad_rows_are_named(rulings, tmp_path):
    rows = ["Rozhodnutia 4.B;;", ";;", "Karta;Slovo;Uznať", "Farmyard;Žaby;áno", "farmyard;syr;NIE"]
    rows += ["nope;syr;áno", "farmyard;pes;možno", "farmyard;mačka;áno", "farmyard;mačky;nie"]
    (tmp_path / "table.csv").write_text("\r\n".join(rows), "cp1250")
    status, output = rulings("import", tmp_path / "table.csv", "--lang", "sk", "--ui-lang", "en")
    assert status == 2
    assert stored() == [("sk", "syr", False), ("sk", "žaba", True)]
    assert all(part in output for part in ("Row 6:", "Row 7:", "Rows 8 and 9 disagree"))


def test_each_word_of_a_row_is_a_ruling_and_what_is_left_is_named(rulings, tmp_path):
    rows = "card,ruling,who,word 1,word 2\nfarmyard,yes,Eva,hens / cheese,• milk\n"
    (tmp_path / "table.csv").write_text(rows + "farmyard,no,Eva,sun moon star,\n", "utf-8")
    status, output = rulings("import", tmp_path / "table.csv", "--lang", "en")
    assert status == 0
    assert [lemma for _, lemma, accept in stored() if accept] == ["cheese", "hen", "milk"]
    assert "'who' is not used" in output
    assert "one phrase: 'sun moon star'" in output


@pytest.mark.parametrize("version", ["1.0", '"1"'])
def test_an_export_that_another_program_passed_on_is_read(rulings, tmp_path, version):
    (tmp_path / "old.json").write_text(FIRST_EXPORT.replace('"version": 1', f'"version": {version}'), "utf-8")
    assert rulings("import", tmp_path / "old.json") == (0, "Imported 1 ruling.\n")


def test_the_list_speaks_slovak(rulings):
    rulings("add", "farmyard", "krava", "--lang", "sk", "--reject")
    assert rulings("list", "--ui-lang", "sk")[1].split()[4::5] == ["ROZHODNUTIE", "neuznať"]
