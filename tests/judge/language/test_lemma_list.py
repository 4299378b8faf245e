from itertools import islice

import pytest
from simplemma.strategies.dictionaries import StreamDictionaryFactory

from judge.language import LANGUAGES
from judge.language.lemma_list import LemmaList
from judge.language.text import fold


@pytest.mark.parametrize("code", LANGUAGES)
def test_forms_from_all_over_the_list_are_found_without_diacritics(code):
    lemmas = StreamDictionaryFactory().get_dictionary(code)
    ours = LemmaList(code)
    sample = [form for form in islice(lemmas, 0, None, 997) if form.isalpha() and form[1:].islower()]
    assert len(sample) > 100
    assert [form for form in sample if (form, lemmas[form]) not in ours.entries(fold(form.lower()))] == []
