"""Two classes in September and June, in Slovak: the year, the comparison and a parent's page."""

import datetime
import io

import pypdf
from playwright.sync_api import expect

from judge import load_deck
from judge.quiz.results import Terms
from judge.quiz.teacher import Order, Teacher
from judge.store import HOUSEHOLD
from tests.judge.service.classes import ClassFake
from tests.judge.service.web.visitor import PHONE

NAMES = ["Ema Malá", "Ján Novák", "Ľubomír Ďurčo", "Nina Tóthová", "Oto Kráľ", "Žaneta <i>"]


def test_a_year_two_classes_and_a_page_for_a_parent(serve, visit, tmp_path):
    def sit(class_name, date, least, unit="farm-animals"):
        forms, _ = school.compose(Order("naming", "en", unit=unit, seed=1))
        rows = [
            f"{name},{task.card},{task.card if place < least + number % 4 else '-'}"
            for number, name in enumerate(NAMES)
            for place, task in enumerate(forms[0].tasks)
        ]
        file = tmp_path / f"{class_name} {date}.csv"
        file.write_text("\n".join(["pupil,card,word", *rows]), "utf-8")
        terms = Terms(date=datetime.date.fromisoformat(date), name="Farma" if unit != "fruit" else "Ovocie")
        results = school.mark(school.gradebook(class_name), forms, [file], terms, None)
        results.record(results.compare(results.mark()))

    def look(name):
        teacher.page.wait_for_function("() => [...document.images].every(i => i.complete && i.naturalWidth)")
        teacher.page.screenshot(path=tmp_path / f"{name}.png")
        teacher.check_screen()

    def printed(button):
        with teacher.page.expect_download() as download:
            teacher.button(button).click()
        sheet = teacher.context.new_page()
        sheet.set_content(download.value.path().read_text("utf-8"))
        content = sheet.pdf(path=tmp_path / f"{button}.pdf", prefer_css_page_size=True)
        sheet.close()
        return [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(io.BytesIO(content)).pages]

    http = serve(ClassFake())
    school = Teacher(http.app.state.service.database, HOUSEHOLD, lambda _, name: load_deck(name), ClassFake)
    sit("4.A", "2025-09-15", 2)
    sit("4.B", "2025-09-16", 3)
    sit("4.A", "2026-01-20", 5, unit="fruit")
    sit("4.A", "2026-06-15", 9)
    sit("4.B", "2026-06-17", 4)

    teacher = visit(f"{http.url}/#teach=", key=http.key, locale="sk")
    teacher.page.get_by_role("link", name="Vývoj a porovnanie").click()
    expect(teacher("h1")).to_have_text("Porovnanie tried")
    expect(teacher(".marks-change")).to_have_text(["+7 ↑", "+1 (nejasné)"])
    expect(teacher("main")).to_contain_text("4.A má lepší výsledok ako 4.B")
    expect(teacher("main")).not_to_contain_text("Ovocie")
    look("side-by-side")
    with teacher.page.expect_download() as download:
        teacher.button("Stiahnuť ako tabuľku").click()
    assert "4.A;2026-06-15;Farma;6;10,2;8,9;11,4" in download.value.path().read_text("utf-8-sig")
    teacher.page.get_by_role("checkbox", name="4.B").click()
    expect(teacher("h2")).to_have_text(["Farma (angličtina)", "Kvízy písané raz"])
    look("year")
    teacher.page.set_viewport_size(PHONE["viewport"])
    look("year-phone")
    teacher.page.set_viewport_size({"width": 1100, "height": 1100})

    teacher.page.get_by_role("link", name="Všetky kvízy").click()
    teacher.page.get_by_role("link", name="4.A").click()
    sheets = printed("Strany pre rodičov")
    assert [[name for name in NAMES if name in sheet] for sheet in sheets] == [[name] for name in NAMES]
    teacher.page.get_by_role("link", name=NAMES[0]).first.click()
    expect(teacher(".marks-series")).to_contain_text("skutočný pokrok")
    look("pupil")
    (sheet,) = printed("Strana pre rodiča")
    for told in ("Body: 9 z 12. Známka: 2.", "vtedy 2, teraz 9", "dieťa vedelo", "rooster – kohút"):
        assert told in sheet
    assert "zhluk" not in sheet.lower()
