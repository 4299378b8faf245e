import io

import pytest
from pypdf import PdfReader

from judge.quiz.classes import Pupil, SchoolClass
from judge.quiz.sheets.printing import codes_pdf


def slip_of(name):
    slips = codes_pdf(SchoolClass("4.B", pupils=(Pupil(name),)), "sk")
    return PdfReader(io.BytesIO(slips)).pages[0].extract_text()


@pytest.mark.parametrize("name", ["Олена", "李明", "김민준", "さくら", "عمر", "שרה", "कमल", "สมชาย"])
def test_a_name_is_printed_in_its_own_script(name):
    assert set(name) <= set(slip_of(name))


def test_a_script_that_no_font_has_is_spelt_in_latin_letters():
    assert "Aram" in slip_of("Արամ")
