"""Finding a ready unit and adding the symbols, in Slovak."""

from playwright.sync_api import expect

from tests.judge.quiz.mulberry import archive
from tests.judge.service.web.visitor import PHONE


def test_a_unit_is_found_by_a_word_and_gains_pictures(serve, visit, github, tmp_path):
    http = serve()
    teacher = visit(f"{http.url}/#teach=", locale="sk", key=http.key, device=PHONE)
    teacher.page.get_by_role("radio", name="Pomenúvanie obrázkov").check()
    teacher.field("Nájsť lekciu").fill("xyz")
    expect(teacher.page.get_by_text("Taký názov ani slovo")).to_be_visible()
    teacher.field("Nájsť lekciu").fill("Chladnicka")
    teacher.page.keyboard.press("Enter")
    expect(teacher.field("Lekcia").locator("option")).to_have_text(["V kuchyni"])
    teacher.page.screenshot(path=tmp_path / "desk.png")
    teacher.check_screen()

    teacher("a[href='#unit=kitchen']:visible").click()
    teacher.page.get_by_text("Viac obrázkov").click()
    github.status = 503
    teacher.button("Stiahnuť obrázky").click()
    expect(teacher(".quiz-symbols .problem")).to_contain_text("nepodarilo stiahnuť")
    teacher(".quiz-symbols").scroll_into_view_if_needed()
    teacher.page.screenshot(path=tmp_path / "offer.png")
    teacher.check_screen()
    file = {"name": "mulberry.zip", "mimeType": "application/zip", "buffer": archive()}
    with teacher.page.expect_response("**/art/mulberry-fridge/image*") as drawn:
        teacher.field("Pridať zo súboru").set_input_files(file)
    assert drawn.value.ok
    expect(teacher(".quiz-symbols")).to_contain_text("Steve Lee, CC BY-SA 4.0")
