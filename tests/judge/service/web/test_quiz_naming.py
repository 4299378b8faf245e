"""A new teacher's first two weeks, in Slovak, with the real judge."""

import io

from playwright.sync_api import expect

from cards.builtin.art import art_card
from judge.quiz.quizzes import any_quiz
from judge.service.client import Client
from tests.judge.service.web.test_quiz import write
from tests.judge.service.web.visitor import PHONE

WORDS = ["elephant", "giraffe", "sofa", "umbrella", "banana"]
FIRST_NAMES = ["Ema", "Ján", "Zuzana", "Ľubomír", "Oto", "Nina"]
NAMES = [f"{first} {last}" for first in FIRST_NAMES for last in ("Kováč", "Tóth", "Varga", "Baláž", "Lukáč")]
MISTAKES = {"elephant": "elefant", "giraffe": "žirafa", "sofa": "couch", "umbrella": "rain", "pizza": ""}


def test_from_a_list_of_words_to_grades_and_next_weeks_retest(serve, visit, tmp_path):
    def look(visitor, name):
        visitor.page.wait_for_function("() => [...document.images].every(i => i.complete && i.naturalWidth)")
        visitor.page.screenshot(path=tmp_path / f"{name}.png")
        visitor.check_screen()

    def lesson():
        expect(teacher.button("Ukončiť kvíz")).to_be_visible()
        link = teacher.field("Odkaz s pozvánkou").input_value()
        quiz_id, token = link.partition("#quiz=")[2].split(".")
        (form,) = any_quiz(http.app.state.service.database, quiz_id).forms
        return link, client.quiz(quiz_id), token, [task.card for task in form.tasks]

    def close():
        teacher.button("Ukončiť kvíz").click()
        teacher.button("Ukončiť teraz").click()

    http = serve()
    client = Client(http.url, http.key)
    teacher = visit(f"{http.url}/#teach=", locale="sk", key=http.key)
    teacher.page.get_by_role("link", name="Nová lekcia").click()
    teacher.field("Názov lekcie").fill("Lekcia 3")
    teacher.page.get_by_role("radio", name="English").check()
    teacher.field("Zoznam slov").fill("\n".join(WORDS))
    teacher.button("Nájsť obrázky").click()
    teacher.button("Iný obrázok: umbrella").click()
    expect(teacher.button("Obrázok 2")).to_be_visible()
    look(teacher, "swap")
    teacher.button("Obrázok 2").click()
    photo = io.BytesIO()
    art_card("1F355").image().save(photo, "JPEG")
    teacher("input[type=file][multiple]").set_input_files(
        {"name": "IMG_7.jpg", "mimeType": "image/jpeg", "buffer": photo.getvalue()}
    )
    expect(teacher.field("Správne odpovede").nth(5)).to_have_value("pizza")
    teacher.page.reload()
    expect(teacher(".quiz-unit li")).to_have_count(6)
    look(teacher, "unit")
    teacher.button("Uložiť lekciu").click()

    teacher.page.get_by_role("link", name="Nová trieda").click()
    # The screen before has a field for the class too, so begin with the one that only this screen has.
    teacher.field("Žiaci").fill("\n".join(NAMES))
    teacher.field("Trieda").fill("4.B")
    teacher.button("Uložiť").click()
    expect(teacher(".quiz-pupils li")).to_have_count(30)
    with teacher.page.expect_download() as download:
        teacher.button("Vytlačiť kódy").click()
    download.value.save_as(tmp_path / "codes.pdf")
    codes = {each["name"]: each["code"] for each in http.get("/v1/classes").json()["classes"][0]["pupils"]}
    teacher.page.get_by_role("link", name="Všetky kvízy").click()
    expect(teacher("main")).to_contain_text("elephant, giraffe, sofa")
    look(teacher, "desk")
    teacher.button("Otvoriť kvíz").click()

    link, quiz, token, asked = lesson()
    ema = visit(link, locale="sk", device=PHONE)
    ema.field("Alebo kód").fill(codes[NAMES[0]].lower())
    look(ema, "join")
    ema.button("Začať").click()
    expect(ema.field("Tvoje slovo")).to_be_focused()
    assert not any(word in ema.page.content() for word in asked)
    look(ema, "naming")
    write(ema, *(MISTAKES.get(word, word) for word in asked))
    ema("dialog .button").click()
    expect(ema("h1")).to_have_text("Odovzdané. Ďakujeme!")
    for place, name in enumerate(NAMES[1:], 1):
        paper = quiz.join(token, code=codes[name])
        for number, word in enumerate(asked, 1):
            paper.add(number, MISTAKES.get(word, word) if place % (number + 1) == 0 else word)
    expect(teacher(".quiz-register button")).to_have_count(30)
    look(teacher, "class")
    teacher.button("Slová").click()
    teacher.button("Uznať: couch").click()
    expect(teacher(".quiz-cases li")).to_contain_text("Uznané")
    look(teacher, "words")
    close()
    row = teacher(".quiz-scores tr").filter(has_text=NAMES[0]).locator("td")
    expect(row).to_have_text(["2", "1", "0", "2,5/6", "41,6", "4"])
    teacher.button("Stupnica").click()
    teacher.choose("Body za správne slovo s chybou", "1")
    look(teacher, "grading")
    teacher.button("Uložiť").click()
    expect(row).to_have_text(["2", "1", "0", "3/6", "50", "3"])
    teacher.page.get_by_role("checkbox", name="Dovoliť žiakom").check()
    look(teacher, "results")
    with teacher.page.expect_download() as download:
        teacher.button("Stiahnuť správu").click()
    download.value.save_as(tmp_path / "report.html")

    ema.page.get_by_role("link", name="Precvič si slová").click()
    missed = [word for word in asked if word not in ("sofa", "banana")]
    ema.button("Neviem").click()
    expect(ema(".quiz-feedback")).to_contain_text(f"„{missed[0]}“")
    look(ema, "exercise")
    for word in [*missed[1:], missed[0]]:
        write(ema, "", word)
        expect(ema(".quiz-feedback")).to_have_text(f"„{word}“ je správne.")
    write(ema, "")
    expect(ema("h1")).to_have_text("Výborne!")

    teacher.button("Zopakovať kvíz").click()
    _, again, token, reordered = lesson()
    assert reordered != asked and sorted(reordered) == sorted(asked)
    paper = again.join(token, "ema kovac")
    for number, word in enumerate(reordered, 1):
        paper.add(number, word.replace("giraffe", "žirafa"))
    close()
    teacher.page.get_by_role("link", name=NAMES[0]).click()
    expect(teacher(".marks-results tbody tr")).to_contain_text(["3/6", "5/6"])
    expect(teacher(".marks-plot img")).to_be_visible()
    expect(teacher(".quiz-chips [data-state=missed]")).to_have_text("giraffežirafa")
    look(teacher, "pupil")
    teacher.page.get_by_role("link", name="4.B").click()
    expect(teacher(".quiz-grid tbody tr")).to_have_count(31)
    teacher(".quiz-grid").scroll_into_view_if_needed()
    look(teacher, "grid")
    client.close()
