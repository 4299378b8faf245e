"""Nothing is lost, and nothing is given to the wrong child."""

import json
from functools import partial

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from cli.app import build_app
from judge.quiz import lesson
from judge.service.client import Client
from tests.judge.service.classes import ClassFake
from tests.judge.service.conftest import drawing
from tests.judge.service.routes.test_classes import act, listed
from tests.judge.service.routes.test_quizzes import kept_scores, opened
from tests.judge.service.web.test_quiz import write
from tests.judge.service.web.visitor import PHONE


@pytest.fixture
def phone(visit):
    def join(quiz, name="", code=""):
        pupil = visit(quiz.link.join_url, device=PHONE)
        pupil.field("Your name").fill(name)
        pupil.field("Or your code").fill(code)
        pupil.button("Start").click()
        expect(pupil.field("Your word")).to_be_focused()
        return pupil

    return join


@pytest.fixture
def watch(school, visit):
    return lambda quiz: visit(f"{school.url}/#class={quiz.id}", key=school.key)


def words_of(pupil):
    return expect(pupil(".quiz-words li:not(.blank)"))


def scores(teacher):
    return expect(teacher(".quiz-scores td span"))


def saved(teacher, name):
    with teacher.page.expect_download() as download:
        teacher.button(name).click()
    return download.value.path().read_text("utf-8-sig")


def test_words_written_offline_arrive_late_and_the_teacher_has_the_say(
    school, client, phone, watch, monkeypatch
):
    monkeypatch.setattr(lesson, "OFFLINE_AFTER_SECONDS", 1)
    quiz, _ = opened(client, time_limit=600)
    teacher = watch(quiz)
    ema = phone(quiz, "Ema")
    ema.context.set_offline(True)
    write(ema, "one", "two", "three", "", "four")
    ema.page.wait_for_function("() => [...document.images].every(i => i.complete && i.naturalWidth)")
    ema.page.keyboard.type("five")
    expect(teacher.button("Offline: Ema")).to_be_visible()
    ema.page.evaluate(
        "() => { const now = performance.now.bind(performance); performance.now = () => now() + 7e5 }"
    )
    expect(ema("main")).to_contain_text("Some of your words are still on this device")
    teacher.button("Close the quiz").click()
    teacher.button("Close it now").click()
    expect(teacher(".quiz-absent")).to_contain_text("Ema")

    ema.context.set_offline(False)
    expect(ema("main")).to_contain_text("Your teacher will decide on 5 more words.")
    teacher.button("Late words: Ema").click()
    expect(teacher(".quiz-late strong")).to_have_text(["one", "two", "three", "four", "five"])
    teacher.check_screen()
    teacher.button("Take them").click()
    scores(teacher).to_have_text(["5"])
    teacher.button("Reopen").click()
    words_of(ema).to_have_text(["four", "five"])


def test_when_time_is_up_the_teacher_can_give_more(client, visit, watch):
    quiz, join = opened(client, time_limit=1)
    token = join("Ema").token
    ema, teacher = visit(quiz.link.join_url), watch(quiz)
    # As the first release left it in a browser.
    kept = json.dumps({"token": token, "place": 0, "unsent": {}})
    ema.page.evaluate(
        "([key, kept]) => localStorage.setItem(key, kept)", [f"wordjudge.v1.quiz.paper.{quiz.id}", kept]
    )
    ema.page.reload()
    expect(ema("h1")).to_have_text("Time is up!")
    teacher.button("More time").click()
    teacher.button("+5 min").click()
    expect(ema(".quiz-clock")).to_contain_text("4:")


def test_the_first_phones_unsent_words_are_merged_after_a_rejoin(client, phone, watch):
    quiz, _ = opened(client)
    teacher, first = watch(quiz), phone(quiz, "Ema")
    first.context.set_offline(True)
    write(first, "one")
    first.page.keyboard.type("two")
    teacher(".quiz-register button").click()
    teacher.button("Let them rejoin").click()
    second = phone(quiz, code=teacher(".quiz-code").inner_text())
    write(second, "three")
    expect(second(".quiz-saved")).to_have_text("Saved")
    first.context.set_offline(False)
    expect(first("main")).to_contain_text("Every word that you wrote here has been sent")
    words_of(second).to_have_text(["three", "one", "two"])


def test_two_tabs_add_and_remove_single_words(client, phone):
    quiz, _ = opened(client)
    ema = phone(quiz, "Ema")
    other = ema.context.new_page()
    other.goto(quiz.link.join_url)
    expect(other.get_by_label("Your word", exact=True)).to_be_visible()
    write(ema, "one", "two")
    other.get_by_label("Your word", exact=True).fill("three")
    other.keyboard.press("Enter")
    ema.page.get_by_role("button", name="one").click()
    words_of(ema).to_have_text(["two", "three"])
    expect(other.locator(".quiz-words li:not(.blank)")).to_have_text(["two", "three"])
    expect(ema(".quiz-saved")).to_have_text("Saved")
    assert quiz.progress().pupils[0].written == [2, 0]


def test_a_word_left_in_the_field_of_a_full_card_is_not_dropped(client, phone):
    quiz, _ = opened(client, words=1)
    ema = phone(quiz, "Ema")
    write(ema, "one", "two")
    ema.button("Next").click()
    ema.page.keyboard.type("three")
    ema.page.reload()
    expect(ema.field("Your word")).to_have_value("three")
    ema.button("Hand in").click()
    ema("dialog .button").click()
    expect(ema("main")).to_contain_text("your paper has 2 words. Your teacher will decide on 1 more word.")


def test_each_child_gets_their_own_result_whatever_they_type(school, client, phone, watch, visit):
    _, pupils = listed(school, "Ema Malá", "Ema Veľká", "Ján Novák")
    quiz, _ = opened(client, class_name="4. B")
    teacher = watch(quiz)
    for who, words in (
        ({"name": "Ema"}, "a"),
        ({"code": pupils["Ema Malá"]["code"]}, "a,b"),
        ({"name": "Jan"}, "a,b,c"),
    ):
        pupil = phone(quiz, **who)
        write(pupil, words)
        expect(pupil(".quiz-saved")).to_have_text("Saved")
    assert "Novák" not in pupil.page.content()
    teacher.button("Whose paper is it? Ema (?)").click()
    teacher("dialog").get_by_role("button", name="Ema Veľká").click()
    expect(teacher(".quiz-register strong")).to_have_text(["Ema Malá", "Ema Veľká", "Ján Novák"])

    stranger = visit(quiz.link.join_url)
    stranger.field("Your name").fill("Jan")
    stranger.button("Start").click()
    expect(stranger.page.get_by_role("alert")).to_contain_text("use your code")
    quiz.close()
    assert kept_scores(school) == {"Ema Malá": [2], "Ema Veľká": [1], "Ján Novák": [3]}


def test_a_pupil_under_two_names_is_merged(school, client, visit):
    for name in ("Janko", "Ján"):
        quiz, join = opened(client)
        join(name).add(1, "one")
        quiz.close()
    teacher = visit(f"{school.url}/#teach=", key=school.key)
    teacher.page.get_by_role("link", name="4.B 2 pupils").click()
    teacher(".quiz-pupils").get_by_role("link", name="Janko").click()
    teacher.button("Rename or merge").click()
    teacher.field("New name").fill("Ján")
    teacher.button("Save").click()
    teacher.button("Merge them").click()
    expect(teacher("h1")).to_have_text("Ján")
    expect(teacher(".quiz-scores tbody tr")).to_have_count(2)


def test_a_word_accepted_in_the_second_week_is_no_gain(client, watch):
    for _ in range(2):
        quiz, join = opened(client)
        join("Ema").add(1, "one", "maybe")
        quiz.close()
    teacher = watch(quiz)
    teacher.button("Words").click()
    teacher.button("It counts: maybe").click()
    expect(teacher(".quiz-cases li")).to_contain_text("It counts now")
    teacher.button("Results").click()
    teacher.page.get_by_text("More files").click()
    before = saved(teacher, "report.json")
    assert json.loads(before)["pupils"][0]["change"]["measures"]["valid"] == 0
    client.quiz(client.quizzes()[1].id).file("report.html")
    assert saved(teacher, "report.json") == before


def test_answers_marked_again_under_a_new_name_and_date_are_two_results(school, visit, tmp_path, monkeypatch):
    monkeypatch.setenv("WORDJUDGE_DATABASE_URL", f"sqlite:///{tmp_path}/service.sqlite3")
    (tmp_path / "a.csv").write_text("pupil,card,letter,word\nEma,farmyard,C,cow\n")
    mark = ["mark", str(tmp_path / "a.csv"), "--lang", "en", "--class", "4.B", "--out", str(tmp_path / "out")]
    for name, date in (("May", "2026-05-01"), ("June", "2026-06-01")):
        assert CliRunner().invoke(build_app("mark"), [*mark, "--name", name, "--date", date]).exit_code == 0
    teacher = visit(f"{school.url}/#pupil={listed(school)[1]['Ema']['id']}", key=school.key)
    expect(teacher(".quiz-scores tbody tr")).to_contain_text(["May", "June"])


def test_a_double_click_makes_one_decision_which_can_be_undone(client, watch):
    quiz, join = opened(client)
    ema = join("Ema")
    for task in (1, 2):
        ema.add(task, "maybe")
    teacher = watch(quiz)
    teacher.button("Words").click()
    box = teacher.button("It counts: maybe").first.bounding_box()
    click = partial(teacher.page.mouse.click, box["x"] + 20, box["y"] + 20)
    click(click_count=2)
    expect(teacher.button("Undo: maybe")).to_be_visible()
    click()  # A slow second click.
    assert sorted(word.verdict for word in quiz.marks().words) == ["accept", "unsure"]
    teacher.button("Undo: maybe").click()
    expect(teacher.button("It counts: maybe")).to_have_count(2)
    assert [word.decided for word in quiz.marks().words] == [False, False]


def test_results_open_on_a_service_that_lacks_the_deck(serve, visit, tmp_path):
    (tmp_path / "discs").mkdir()
    for colour in ("red", "blue"):
        (tmp_path / "discs" / f"{colour}.png").write_bytes(drawing(colour))
    http = serve(ClassFake(), decks=[tmp_path / "discs"])
    with Client(http.url, http.key) as client:
        quiz, join = opened(client, deck="discs")
        join("Ema").add(1, "one", "two", "bad", "maybe")
        quiz.close()
        before = quiz.file("report.csv", ui_language="en").decode("utf-8-sig").splitlines()[1].split(",")
    teacher = visit(f"{serve(ClassFake()).url}/#class={quiz.id}", key=http.key)
    scores(teacher).to_have_text(["2"])
    assert "Ema" in saved(teacher, "Download the report")
    teacher.page.get_by_text("More files").click()
    assert saved(teacher, "report.csv").splitlines()[1].split(",")[:19] == before[:19]
    teacher.button("Words").click()
    teacher.button("It counts: maybe").click()
    expect(teacher(".quiz-cases li")).to_contain_text("It counts now")
    teacher.button("Results").click()
    scores(teacher).to_have_text(["3"])


def test_absent_is_not_zero_and_figures_are_for_each_task(school, client, phone, watch, tmp_path):
    (tmp_path / "one").mkdir()
    (tmp_path / "one" / "disc.png").write_bytes(drawing())
    client.upload_deck("one", tmp_path / "one")
    quiz, join = opened(client, deck="one")
    join("Ema").add(1, "one", "two")
    phone(quiz, "Oto")
    act(school, quiz, "/close")
    teacher = watch(quiz)
    scores(teacher).to_have_text(["2"])
    expect(teacher(".quiz-absent")).to_contain_text("Oto")
    teacher.page.get_by_text("More files").click()
    report = json.loads(saved(teacher, "report.json"))
    assert (report["class"]["mean"]["valid"], report["absent"]) == (2, ["Oto"])
    assert [row.split(",")[4] for row in saved(teacher, "cards.csv").splitlines()[1:]] == ["0.0", "2.0"]


def test_a_second_stock_word_is_shown_and_can_be_counted(school, client, watch):
    quiz, join = opened(client)
    join("Ema").add(1, "blue", "green")
    join("Jan").add(1, "green")
    teacher = watch(quiz)
    teacher.button("Words").click()
    expect(teacher(".quiz-cases li")).to_contain_text(["greenno point for 1 pupil"])
    teacher.button("It counts: green").click()
    expect(teacher(".quiz-cases li")).to_contain_text(["It counts now"])
    quiz.close()
    assert kept_scores(school) == {"Ema": [2], "Jan": [1]}
    teacher(".quiz-cases").get_by_role("button", name="Undo").click()
    expect(teacher(".quiz-cases li")).to_contain_text(["no point for 1 pupil"])
