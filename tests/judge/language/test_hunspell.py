import random

import pytest
from spylls.hunspell import Dictionary
from wordfreq import top_n_list

from judge.errors import JudgeUnavailableError
from judge.language import LANGUAGES
from judge.language.data import LanguageData, locate
from judge.language.hunspell import Hunspell
from judge.language.text import fold


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_search_without_diacritics_agrees_with_spylls(code):
    name = LanguageData(code).settings["spelling"]["hunspell"][0]
    ours, reference = Hunspell(name), Dictionary.from_files(str(locate(name)))
    words = [word for word in random.Random(1).sample(top_n_list(code, 50_000), 1500) if word.isalpha()]
    found = {analysis.form for word in words for analysis in ours.analyses(fold(word))}
    assert [form for form in found if not reference.lookup(form)] == []
    assert [word for word in words if reference.lookup(word) and word not in found] == []


def test_a_missing_dictionary_is_named():
    with pytest.raises(JudgeUnavailableError, match="no_such_package"):
        Hunspell("no_such_package/sk_SK")
