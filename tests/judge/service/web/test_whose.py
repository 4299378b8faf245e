"""One child, one paper, as teachers and pupils meet it."""

import io

import pypdf
from playwright.sync_api import expect

from judge.quiz.results import Terms
from judge.quiz.teacher import Teacher
from judge.service.routes.quizzes import decks_of
from judge.store import HOUSEHOLD
from tests.judge.service.routes.test_classes import act, listed
from tests.judge.service.routes.test_quizzes import kept_scores, opened
from tests.judge.service.routes.test_whose import on_disk
from tests.judge.service.web.conftest import look
from tests.judge.service.web.test_quiz import write
from tests.judge.service.web.test_quiz_mishaps import (  # noqa: F401
    phone,
    watch,
    words_of,
)

# ruff: noqa: F811


def test_a_classmate_who_took_emas_name_cannot_touch_her_paper(school, client, phone, watch):
    _, pupils = listed(school, "Ema Malá", "Oto")
    quiz, _ = opened(client)
    classmate = phone(quiz, "Ema")
    ema = phone(quiz, code=pupils["Ema Malá"]["code"])
    write(ema, "one", "two")
    write(classmate, "bad", "", "")
    classmate("dialog .button").press("Enter")
    expect(classmate("h1")).to_have_text("Handed in. Thank you!")
    write(ema, "three")
    words_of(ema).to_have_text(["one", "two", "three"])
    expect(ema(".quiz-saved")).to_have_text("Saved")
    teacher = watch(quiz)
    teacher.button("Whose paper is it? Ema (?)").click()
    teacher.field("Pupil").select_option(label="Oto")
    teacher.button("It is this pupil’s").click()
    expect(teacher(".quiz-register strong")).to_have_text(["Ema Malá", "Oto"])
    quiz.close()
    assert kept_scores(school) == {"Ema Malá": [3], "Oto": [0]}


def test_a_paper_begun_by_name_is_joined_to_the_one_by_code(school, client, phone, watch, tmp_path):
    _, pupils = listed(school, "Ema Malá", "Ema Veľká")
    quiz, _ = opened(client, forms=2)
    first = phone(quiz, "Ema")
    write(first, "one")
    expect(first(".quiz-saved")).to_have_text("Saved")
    first.context.set_offline(True)
    write(first, "unsent")
    second = phone(quiz, code=pupils["Ema Malá"]["code"])
    write(second, "two")
    expect(second(".quiz-saved")).to_have_text("Saved")
    teacher = watch(quiz)
    teacher.button("Whose paper is it? Ema (?)").click()
    teacher.button("Ema Malá (has another paper)").click()
    look(teacher, tmp_path / "join.png")
    teacher.button("Join the two papers").click()
    words_of(second).to_have_text(["two", "one"])
    first.context.set_offline(False)
    teacher.button("Late words: Ema Malá").click()
    teacher.button("Take them").click()
    words_of(second).to_have_text(["two", "one", "unsent"])
    quiz.close()
    assert kept_scores(school) == {"Ema Malá": [3], "Ema Veľká": []}


def test_practice_stops_when_the_repeat_opens(school, client, phone):
    quiz, _ = opened(client, unit="fruit")
    ema = phone(quiz, "Ema")
    write(ema, "xxx")
    expect(ema(".quiz-saved")).to_have_text("Saved")
    quiz.close()
    act(school, quiz, "/settings", practice=True)
    ema("a[href^='#exercise']").click()
    expect(ema(".quiz-head strong")).to_contain_text("2")
    act(school, quiz, "/repeat")
    ema(".quiz-turning button").first.click()
    expect(ema("main")).to_contain_text("practice has to wait until the teacher closes it")


def test_deleting_a_pupil_offers_the_doubtful_papers_too(school, client, visit, tmp_path):
    _, pupils = listed(school, "Xénia Zriedkavá", "Oto")
    quiz, join = opened(client)
    join(code=pupils["Xénia Zriedkavá"]["code"]).add(1, "one")
    join("Zriedkavá").add(1, "tajomstvo")
    join("Oto").add(1, "two")
    quiz.close()
    teacher = visit(f"{school.url}/#pupil={pupils['Xénia Zriedkavá']['id']}", key=school.key, locale="sk")
    teacher.button("Vymazať").click()
    teacher.page.get_by_label("Zriedkavá (?)").check()
    look(teacher, tmp_path / "delete.png")
    teacher("dialog").get_by_role("button", name="Vymazať").click()
    teacher.page.get_by_text("Údaje žiakov").click()
    expect(teacher("details .quiz-list strong")).to_have_text(["Oto"])
    everything = on_disk(school) + quiz.file("report.html").lower() + quiz.file("answers.csv").lower()
    assert b"zriedkav" not in everything and b"tajomstvo" not in everything


def test_two_classes_merge_and_their_namesakes_stay_two(school, client, visit, tmp_path):
    for class_name, words in (("4.A", ["one"]), ("4.B", ["one", "two"])):
        class_id, _ = listed(school, "Ján Novák", name=class_name)
        quiz, join = opened(client, class_name=class_name)
        join("Ján").add(1, *words)
        quiz.close()
    teacher = visit(f"{school.url}/#pupils={class_id}", key=school.key)
    teacher.button("Rename").click()
    teacher("dialog input").fill("4.A")
    teacher.button("Save").click()
    teacher.button("Merge them").click()
    labels = ["Ján Novák (4.A)", "Ján Novák (4.B)"]
    expect(teacher(".quiz-pupils a")).to_have_text(labels)
    with teacher.page.expect_download() as download:
        teacher.button("Print the codes").click()
    slips = pypdf.PdfReader(io.BytesIO(download.value.path().read_bytes())).pages[0].extract_text()
    assert all(label in slips for label in labels)

    service = school.app.state.service
    marker = Teacher(service.database, HOUSEHOLD, decks_of(service), lambda: service.judge)
    (tmp_path / "sheet.csv").write_text("pupil,card,word\nJán Novák,farmyard,three", "utf-8")
    results = marker.mark(marker.gradebook("4.A"), [], [tmp_path / "sheet.csv"], Terms("en"), None)
    results.record(results.compare(results.mark()))
    teacher.page.reload()
    teacher.button("Ján Novák (?)").click()
    teacher.field("Pupil").select_option(labels[1])
    look(teacher, tmp_path / "sheet.png")
    teacher.button("It is this pupil’s").click()
    expect(teacher.button("Ján Novák (?)")).to_have_count(0)
    assert kept_scores(school) == {labels[0]: [1], labels[1]: [2, 1]}


def test_the_first_page_fetches_older_quizzes_and_forms_when_asked(school, client, visit, tmp_path):
    for seed in range(14):
        client.create_quiz(unit="fruit", seed=seed, name=f"Week {seed}")
    teacher = visit(f"{school.url}/#teach=", key=school.key)
    expect(teacher("a[href^='#class=']")).to_have_count(12)
    teacher.page.screenshot(path=tmp_path / "desk.png", full_page=True)
    teacher.button("Show older ones").click()
    expect(teacher("a[href^='#class='] strong")).to_have_text([f"Week {n}" for n in reversed(range(14))])
    teacher.field("Tasks").select_option(label="Show older ones")
    expect(teacher.field("Tasks").locator("option")).to_have_count(15)
    expect(teacher.field("Tasks")).to_have_value("")
