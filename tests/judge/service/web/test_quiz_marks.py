"""What the marks say, as a teacher meets it."""

import io
import re
import zipfile

import pytest
from playwright.sync_api import expect

from judge.quiz.reports.exports import NAMES
from judge.service.client import Client
from tests.judge.service.routes.test_classes import act, following, listed, naming, targets
from tests.judge.service.routes.test_quizzes import opened
from tests.judge.service.tables import ok


@pytest.fixture
def screen(school, visit):
    return lambda fragment, **options: visit(f"{school.url}/#{fragment}", key=school.key, **options)


def answer(school, quiz, paper, right, misspelt=0):
    for number, word in enumerate(targets(school, quiz)[: right + misspelt], 1):
        paper.add(number, word if number <= right else word + word[-1])


def cells(teacher, name):
    return expect(teacher(".quiz-scores tbody tr").filter(has_text=name).locator("td"))


def test_practice_is_labelled_and_is_no_grade_or_baseline(school, client, screen, visit):
    test, join = naming(client)
    answer(school, test, join("Ema"), 1)
    join("Ján").add(1, "zzz")
    test.close()
    link = act(school, test, "/practise")
    practice = client.quiz(link["id"])
    expect(visit(link["join_url"])(".quiz-rules")).to_contain_text("This is practice, and gets no grade.")
    answer(school, practice, practice.join(link["join_token"], "Ema"), 12)
    practice.close()
    teacher = screen(f"class={practice.id}")
    expect(teacher(".advice")).to_contain_text("This is practice")
    cells(teacher, "Ema").to_have_text(["12", "0", "0", "12/12"])
    assert "Ema,12,12,,practice" in practice.file("grades.csv").decode()

    retest, join = following(school, client, test, "/repeat")
    answer(school, retest, join("Ema"), 8)
    retest.close()
    teacher.page.goto(f"{school.url}/#class={retest.id}")
    cells(teacher, "Ema").to_have_text(["8", "0", "0", "8/12", "66.6", "3", "+7 ↑"])
    teacher.page.get_by_role("link", name="Ema").click()
    expect(teacher(".marks-results tbody tr")).to_contain_text(["1/12", "practice", "+7 ↑"])
    teacher.page.goto(f"{school.url}/#teach=")
    expect(teacher(".quiz-list li").filter(has_text="practice")).to_have_count(1)


def test_a_late_word_pushes_out_only_the_word_that_the_teacher_chooses(school, client, screen):
    quiz, join = opened(client, words=2)
    join("Ema").add(1, "one", "bad", "late")
    (paper,) = quiz.close().pupils
    refused = school.post(f"/v1/quizzes/{quiz.id}/papers/{paper.paper}/late", json={"take": True})
    assert (refused.status_code, refused.json()["code"]) == (409, "card_full")
    teacher = screen(f"class={quiz.id}")
    teacher.button("Late words: Ema").click()
    expect(teacher("dialog")).to_contain_text("On this card now: one, bad")
    expect(teacher.button("Take them")).to_have_count(0)
    teacher.check_screen()
    teacher.button("“late” instead of “bad”").click()
    expect(teacher(".quiz-scores td span")).to_have_text(["2"])
    teacher.button("Class").click()
    teacher(".quiz-register button").click()
    teacher.button("“bad” instead of “late”").click()
    teacher.button("Results").click()
    expect(teacher(".quiz-scores td span")).to_have_text(["1"])


def test_a_word_is_right_half_wrong_or_the_judges_at_any_time(school, client, screen):
    quiz, join = naming(client)
    answer(school, quiz, join("Ema"), 0, misspelt=1)
    quiz.close()
    (word,) = quiz.marks().words
    teacher = screen(f"class={quiz.id}")
    teacher.button("Words").click()
    teacher.page.get_by_text("All other words").click()
    shown = "half"
    for pressed, mark, points in (
        ("Right", "right", 1),
        ("Wrong", "wrong", 0),
        ("Half", "half", 0.5),
        ("Wrong", "wrong", 0),
        ("The judge’s mark: half", "half", 0.5),
    ):
        teacher.button(f"{word.word}: {shown}").dblclick()
        teacher.button(pressed).click()
        expect(teacher.button(f"{word.word}: {mark}")).to_be_visible()
        assert quiz.marks().pupils[0].grade.points == points
        shown = mark
    assert not quiz.marks().words[0].decided
    teacher.button(f"{word.word}: half").click()
    teacher.check_screen()


def test_change_is_in_points_and_has_a_colour_only_beyond_the_error(school, client, screen):
    test, join = naming(client)
    for name, right, misspelt in (("Ema", 6, 1), ("Ján", 11, 0)):
        answer(school, test, join(name), right, misspelt)
    test.close()
    retest, join = following(school, client, test, "/repeat")
    for name, right, misspelt in (("Ema", 6, 5), ("Ján", 2, 0)):
        answer(school, retest, join(name), right, misspelt)
    retest.close()
    teacher = screen(f"class={retest.id}", locale="sk")
    expect(teacher(".marks-change")).to_have_text(["+2 (nejasné)", "−9 ↓"])
    colours = teacher(".marks-change").evaluate_all("all => all.map(each => getComputedStyle(each).color)")
    assert colours == ["rgb(101, 86, 112)", "rgb(189, 47, 55)"]
    teacher.check_screen()


def test_a_letter_quiz_has_a_difficulty_reachable_full_marks_and_lists_words(serve, visit):
    http = serve()
    teacher = visit(f"{http.url}/#teach=", key=http.key)
    teacher.page.get_by_role("radio", name="Words for a letter").check()
    teacher.page.get_by_role("group", name="Cards").get_by_role("radio", name="3", exact=True).check()
    teacher.choose("Difficulty", "Easy")
    teacher.button("Open the quiz").click()
    expect(teacher.button("Close the quiz")).to_be_visible()
    quiz_id, token = teacher.field("Join link").input_value().partition("#quiz=")[2].split(".")
    with Client(http.url, http.key) as client:
        quiz = client.quiz(quiz_id)
        paper = quiz.join(token, "Ema")
        written = []
        for number, task in enumerate(paper.read().tasks, 1):
            asked = {"card": task.card, "language": "en", "letter": task.letter, "limit": 3}
            words = [each["word"] for each in ok(http.post("/v1/suggestions", json=asked))["suggestions"]]
            paper.add(number, *words)
            written += words
        quiz.close()
        assert quiz.progress().quiz.full_marks < 9
    teacher.page.reload()
    expect(teacher(".quiz-scores td b")).to_have_text("1")
    teacher.page.get_by_role("link", name="Ema").click()
    expect(teacher(".quiz-chips [data-state=known]").first).to_be_visible()
    assert set(teacher(".quiz-chips [data-state=known]").all_inner_texts()) <= set(written)


def test_a_repeat_and_practice_ask_the_corrected_word(school, client, screen):
    def unit(word):
        words = [{"targets": {"en": [word]}, "art": "1F418"}, {"targets": {"en": ["dog"]}, "art": "1F415"}]
        return {"title": "Zoo", "words": words}

    made = ok(school.put("/v1/units/0123456789ab", json=unit("elefant")))
    link = client.create_quiz(unit=made["id"], class_name="4.B", hints=True)
    quiz = client.quiz(link.id)
    quiz.join(link.join_token, "Ema").add(1, "zzz")
    quiz.close()
    ok(school.put(f"/v1/units/{made['id']}", json=unit("jumbo")))
    practice, _ = following(school, client, quiz, "/practise")
    teacher = screen(f"class={quiz.id}")
    teacher.button("Repeat this quiz").click()
    expect(teacher.button("Close the quiz")).to_be_visible()
    quiz_id, token = teacher.field("Join link").input_value().partition("#quiz=")[2].split(".")
    repeat = client.quiz(quiz_id)
    assert sorted(targets(school, repeat)) == sorted(targets(school, practice)) == ["dog", "jumbo"]
    assert sorted(task.letter for task in repeat.join(token, "Ema").read().tasks) == ["D", "J"]
    assert "elefant" in targets(school, quiz)


@pytest.mark.parametrize("options", [{"unit": "farm-animals"}, {"cards": 3, "letters": ["C"]}], ids=str)
def test_no_report_or_pupils_page_repeats_a_rude_word(serve, visit, options):
    http = serve()
    with Client(http.url, http.key) as client:
        link = client.create_quiz(class_name="4.B", seed=1, **options)
        quiz = client.quiz(link.id)
        paper = quiz.join(link.join_token, "Ema")
        for number, word in enumerate(("cunt", "Fucking cow!", "kokot"), 1):
            paper.add(number, word)
        quiz.close()
        rude = next(each for each in quiz.marks().words if each.word == "cunt")
        quiz.decide(rude.card, rude.word, accept=True)
        files = {name: quiz.file(name) for name in NAMES}
    with zipfile.ZipFile(io.BytesIO(files.pop("report.xlsx"))) as book:
        files |= {name: book.read(name) for name in book.namelist()}
    teacher = visit(f"{http.url}/#pupil={listed(http)[1]['Ema']['id']}", key=http.key)
    expect(teacher(".quiz-chips").first).to_be_visible()
    files["screen"] = teacher.page.content().encode()
    shown = {name: re.sub(rb"base64,[^\"]*", b"", content) for name, content in files.items()}
    assert [name for name, content in shown.items() if re.search(b"(?i)cunt|fuck|kokot", content)] == []
    assert files["answers.csv"].count(b"***,") >= 3


def test_the_form_names_the_words_that_will_not_be_asked(school, screen):
    words = [
        {"targets": {"en": ["dog"]}, "art": "1F415"},
        {"targets": {"en": ["London"], "sk": ["Londýn"]}},
        {"targets": {"en": ["Narnia"]}},
    ]
    ok(school.put("/v1/units/5e1f07c2", json={"title": "Places", "words": words}))
    teacher = screen("teach=")
    teacher.choose("Kind of quiz", "Naming pictures")
    expect(teacher("main")).to_contain_text("dog, London, Narnia")
    expect(teacher("small.problem")).to_have_text(
        "Not asked until they get a translation or a picture: Narnia."
    )
