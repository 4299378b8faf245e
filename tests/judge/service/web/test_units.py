"""A teacher pastes a textbook's list, in Slovak, and gives that quiz."""

import pytest
from playwright.sync_api import expect

from judge.quiz.quizzes import any_quiz
from tests.judge.service.web.test_quiz import write
from tests.judge.service.web.visitor import PHONE

LIST = (
    "fridge, cooker, cupboard, skirt, go swimming, hungry, under, sofa, wardrobe, trousers, kitchen, "
    "have breakfast"
)

pytestmark = pytest.mark.usefixtures("github")


def values(fields):
    return [field.input_value() for field in fields.all()]


def test_a_pasted_list_becomes_a_quiz_and_practice(serve, visit, tmp_path):
    http = serve()
    teacher = visit(f"{http.url}/#teach=", locale="sk", key=http.key)
    teacher.page.get_by_role("link", name="Nová lekcia").click()
    teacher.field("Zoznam slov").fill(LIST)
    teacher.button("Nájsť obrázky").click()
    expect(teacher(".quiz-unit li")).to_have_count(12)
    expect(teacher.page.get_by_role("radio", name="English")).to_be_checked()
    expect(teacher(".quiz-unit img")).to_have_count(3)
    expect(teacher.button("Iný obrázok: under")).to_have_text("Prelož:pod")
    teacher.field("Preklad: kitchen").fill("kuchynka")
    teacher.page.screenshot(path=tmp_path / "unit.png", full_page=True)
    teacher.check_screen()
    teacher.button("Uložiť lekciu").click()
    teacher.button("Otvoriť kvíz").click()

    link = teacher.field("Odkaz s pozvánkou").input_value()
    (form,) = any_quiz(http.app.state.service.database, link.partition("#quiz=")[2].split(".")[0]).forms
    asked = [task.card for task in form.tasks]
    assert sorted(asked) == sorted(LIST.split(", "))
    ema = visit(link, locale="sk", device=PHONE)
    ema.field("Tvoje meno").fill("Ema")
    assert "fridge" not in ema("main").inner_text()
    ema.button("Začať").click()
    expect(ema.field("Tvoje slovo")).to_be_focused()
    for word in asked:
        if word == "kitchen":
            expect(ema(".quiz-prompt strong")).to_have_text("Prelož: kuchynka")
            ema.page.wait_for_function("() => [...document.images].every(i => i.naturalWidth)")
            ema.page.screenshot(path=tmp_path / "phone.png")
            ema.check_screen()
        write(ema, "kičn" if word == "kitchen" else word)
    ema("dialog .button").click()
    expect(ema("h1")).to_have_text("Odovzdané. Ďakujeme!")
    teacher.button("Ukončiť kvíz").click()
    teacher.button("Ukončiť teraz").click()
    expect(teacher(".quiz-scores")).to_contain_text("11,5/12")
    teacher.page.get_by_role("checkbox", name="Dovoliť žiakom").check()
    ema.page.get_by_role("link", name="Precvič si slová").click()
    expect(ema(".quiz-prompt strong")).to_have_text("Prelož: kuchynka")
    write(ema, "kitchen")
    expect(ema(".quiz-feedback")).to_have_text("„kitchen“ je správne.")


def test_the_teacher_sees_how_each_word_will_be_asked_and_is_led_to_one_that_is_not(serve, visit):
    http = serve()
    teacher = visit(f"{http.url}/#unit=new", locale="sk", key=http.key)
    teacher.field("Zoznam slov").fill("monday, hotel, blorf")
    teacher.button("Nájsť obrázky").click()
    expect(teacher.button("Iný obrázok: Monday")).to_have_text("Prelož:pondelok")
    expect(teacher.button("Iný obrázok: hotel")).to_contain_text("doplnia písmená")
    teacher.button("Uložiť lekciu").click()
    expect(teacher.page.get_by_role("link", name="Monday, hotel, blorf")).to_be_visible()
    warning = teacher.page.get_by_role("link", name="neskúšajú sa: blorf.")
    warning.click()
    teacher.field("Preklad: blorf").fill("čudo")
    teacher.button("Uložiť lekciu").click()
    expect(teacher.button("Otvoriť kvíz")).to_be_visible()
    expect(warning).to_have_count(0)


def test_a_list_survives_a_change_of_language_and_gains_the_symbols(serve, visit):
    http = serve()
    teacher = visit(f"{http.url}/#unit=new", locale="sk", key=http.key)
    answers = teacher.field("Správne odpovede")
    teacher.field("Zoznam slov").fill("blorf, zwick")
    teacher.page.reload()
    teacher.button("Nájsť obrázky").click()
    expect(teacher(".quiz-remarks")).to_contain_text("neskúšajú: blorf, zwick")
    teacher.page.get_by_role("radio", name="English").check()
    assert values(answers) == ["blorf", "zwick"]

    teacher.field("Zoznam slov").fill("fridge\tchladnička")
    teacher.button("Nájsť obrázky").click()
    expect(answers).to_have_count(3)
    expect(teacher(".quiz-unit img")).to_have_count(0)
    teacher(".quiz-symbols summary").click()
    teacher.button("Stiahnuť obrázky").click()
    expect(teacher.button("Iný obrázok: fridge").locator("img")).to_be_visible()
    teacher.button("Iný obrázok: fridge").click()
    teacher.button("Bez obrázka, skúšať prekladom").click()
    expect(teacher.button("Iný obrázok: fridge")).to_contain_text("chladnička")
    teacher.button("Uložiť lekciu").click()
    expect(teacher("main")).to_contain_text("blorf, zwick, fridge")
