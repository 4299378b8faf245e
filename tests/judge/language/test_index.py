import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from judge.errors import JudgeUnavailableError
from judge.language import LANGUAGES, Language, dictionaries, get_language
from judge.language.data import LanguageData
from judge.language.index import INDEX_NAME, Form, FormIndex, write_index
from judge.language.text import fold


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_shipped_index_agrees_with_the_dictionaries(code):
    data, lexicon = LanguageData(code), get_language(code)._lexicon
    listed = {
        fold(word)
        for word in [*data.general, *data.extra_words, *data.not_words, *data.lemmas, *data.names]
        if " " not in word
    }
    keys = [*random.Random(1).sample(list(lexicon.index), 1000), *sorted(listed)]
    stale = [key for key in keys if lexicon.index.get(key) != lexicon.dictionaries().forms(key)]
    assert stale == [], "run tools/build_forms.py"


def test_the_indexes_are_small():
    assert sum((LanguageData(code).folder / INDEX_NAME).stat().st_size for code in LANGUAGES) <= 2_000_000


def test_common_words_load_no_dictionary():
    script = """
import sys
from judge.language import get_language
for code, words in {"sk": ["zaba", "v lese", "psy", "the"], "en": ["a dog", "colour", "t shirt"]}.items():
    language = get_language(code)
    for word in words:
        language.read(word), language.is_vulgar(word)
        language.zipf(word), language.zipf(language.lemma(word))
print(sorted({"simplemma", "spylls", "wordfreq"} & set(sys.modules)))
"""
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[3],
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.strip() == "[]"


def test_threads_share_one_load_of_the_dictionaries(monkeypatch):
    loads = []
    real = dictionaries.Dictionaries
    monkeypatch.setattr(dictionaries, "Dictionaries", lambda data: loads.append(data) or real(data))
    with ThreadPoolExecutor(8) as pool:
        lemmas = set(pool.map(Language("en").lemma, ["ornithologically"] * 16))
    assert (lemmas, len(loads)) == ({"ornithologically"}, 1)


def test_every_key_is_read_back(tmp_path):
    entries = {f"k{n}": (Form(f"k{n}", 4.37, (f"k{n}", "x")), Form("ž", 0.0, ())) for n in range(500)}
    entries["empty"] = ()
    write_index(tmp_path / "index", entries)
    index = FormIndex(tmp_path / "index")
    assert {key: index.get(key) for key in index} == entries
    assert [index.get(key) for key in ["a", "k", "k1x", "z"]] == [None] * 4


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"",
        lambda whole: whole[:-5],
        lambda whole: whole.replace(b'"version":1', b'"version":9'),
    ],
)
def test_a_damaged_index_is_named(tmp_path, damage):
    path = tmp_path / "index"
    write_index(path, {"pes": (Form("pes", 4.0, ("pes",)),)})
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(JudgeUnavailableError, match="damaged"):
        FormIndex(path).get("pes")
