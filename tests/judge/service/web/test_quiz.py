from playwright.sync_api import expect

from judge.store import HOUSEHOLD
from tests.judge.service.classes import ClassFake
from tests.judge.service.web.visitor import PHONE

# Not loopback, so that the page draws the QR code; nobody goes there.
PUBLIC_URL = "http://school.example"


def write(pupil, *entries):
    for entry in entries:
        pupil.page.keyboard.type(entry)
        pupil.page.keyboard.press("Enter")


def test_a_teacher_and_two_pupils_take_a_quiz_from_the_link_to_the_report(serve, visit, tmp_path):
    def look(visitor, name):
        visitor.page.wait_for_function("() => [...document.images].every(i => i.complete && i.naturalWidth)")
        visitor.page.screenshot(path=tmp_path / f"{name}.png")
        visitor.check_screen()

    http = serve(ClassFake(), keys={"secret": HOUSEHOLD}, public_url=PUBLIC_URL)
    teacher = visit(f"{http.url}/#key=secret")
    teacher.page.get_by_role("link", name="For teachers").click()
    teacher.field("Class").fill("4.B")
    teacher.choose("Cards", "3")
    teacher.choose("Time for each pupil", "20 min")
    look(teacher, "desk")
    teacher.button("Open the quiz").click()
    link = teacher.field("Join link").input_value().replace(PUBLIC_URL, http.url)

    ema, jan = visit(link, locale="sk", device=PHONE), visit(link)
    ema.field("Tvoje meno").fill("Ema <i>")
    look(ema, "join")
    ema.button("Začať").click()
    expect(ema.field("Tvoje slovo")).to_be_focused()
    expect(jan.field("Your name")).to_be_focused()
    write(jan, "ema <i>")
    expect(jan.page.get_by_role("alert")).to_contain_text("Somebody has begun under that name")
    jan.field("Your name").fill("")
    write(jan, "Ján")
    expect(jan.field("Your word")).to_be_focused()

    # Words written with no connection arrive once it is back, and a reload goes on at the same card.
    write(ema, "maybe")
    ema.context.set_offline(True)
    write(ema, "apple, bad")
    expect(ema(".quiz-saved")).to_have_text("Ukladám")
    ema.context.set_offline(False)
    expect(ema(".quiz-saved")).to_have_text("Uložené")
    look(ema, "writing-phone")
    ema.field("Tvoje slovo").fill("unentered")
    ema.button("Ďalej").click()
    ema.page.reload()
    expect(ema(".quiz-prompt")).to_contain_text("Karta 2/3")
    ema.button("Späť").click()
    expect(ema(".quiz-words li")).to_have_text(["maybe", "apple", "bad", "unentered"])
    expect(ema(".quiz-clock")).to_contain_text(":")

    write(jan, "maybe", "pear")
    look(jan, "writing")
    write(jan, "", "plum", "", "")
    expect(jan("dialog")).to_contain_text("1 card has no word yet.")
    jan("dialog .button").press("Enter")
    expect(jan("h1")).to_have_text("Handed in. Thank you!")

    expect(teacher(".quiz-register strong")).to_have_text(["Ema <i>", "Ján"])
    expect(teacher(".quiz-register small").last).to_have_text("3 words · handed in")
    expect(teacher("main")).not_to_contain_text("apple")
    look(teacher, "class")
    teacher.button("Words").click()
    expect(teacher(".quiz-cases li")).to_contain_text(["from 2 pupils"])
    teacher.page.get_by_text("All other words").click()
    look(teacher, "words")
    teacher.button("It counts: maybe").click()
    expect(teacher("h2").filter(has_text="No word is waiting")).to_be_visible()
    teacher.button("plum: right").click()
    teacher.button("Wrong").click()
    expect(teacher.button("plum: wrong")).to_be_visible()

    teacher.button("Close the quiz").click()
    teacher.button("Close it now").click()
    expect(ema("h1")).to_have_text("Kvíz sa skončil")
    expect(teacher(".quiz-scores td span")).to_have_text(["3", "2"])
    with teacher.page.expect_download() as download:
        teacher.button("Download the report").click()
    assert "Ema &lt;i&gt;" in download.value.path().read_text("utf-8")
    look(teacher, "results")
    teacher.page.set_viewport_size(PHONE["viewport"])
    look(teacher, "results-phone")

    teacher.page.get_by_role("link", name="All quizzes").click()
    teacher.page.get_by_text("Pupils’ data").click()
    teacher.button("Delete: Ján").click()
    teacher.button("Delete").click()
    expect(teacher("details .quiz-list strong")).to_have_text(["Ema <i>"])
    look(teacher, "desk-phone")
