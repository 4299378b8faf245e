"""A teacher's browser: its link, its lock, and a pupil who sits down at it."""

import re

import pytest
from playwright.sync_api import expect

from judge.service.client import Client
from judge.service.web.pages import play_link
from tests.judge.service.classes import ClassFake
from tests.judge.service.conftest import wait_until
from tests.judge.service.routes.test_quizzes import opened
from tests.judge.service.tables import bearer, ok
from tests.judge.service.web.visitor import PHONE

LOCKED = "This browser is locked"


@pytest.fixture
def school(serve):
    http = serve(ClassFake())
    http.school_class = ok(http.post("/v1/classes", json={"name": "4.B", "pupils": "Ema Malá"}))
    http.ema = http.school_class["pupils"][0]
    http.keyring = http.app.state.keyring
    return http


@pytest.fixture
def quiz(school):
    with Client(school.url, school.key) as client:
        yield opened(client, language="en")[0]


def link(school):
    return play_link(school.url, school.keyring.link_key)


def unlocked(visit, school, **options):
    teacher = visit(link(school), **options)
    expect(teacher(".mode")).to_have_count(4)
    return teacher


def tab(visitor, address):
    page = visitor.context.new_page()
    page.goto(address)
    return page


def lock(teacher):
    teacher.button("Lock this browser").click()
    teacher.button("Lock").click()


def expect_locked(page):
    expect(page.locator("h1")).to_have_text(LOCKED)
    assert "Ema" not in page.content()


def test_without_the_link_this_computer_plays_but_does_not_teach(visit, school):
    stranger = visit(school.url)
    expect(stranger(".mode")).to_have_count(4)
    expect(stranger.button("Lock this browser")).to_have_count(0)
    stranger.page.get_by_role("link", name="For teachers").click()
    expect_locked(stranger.page)
    stranger.check_screen()
    expect(stranger("[type=password]")).to_have_count(0)
    stranger.field("Key").fill(f" {link(school)} ")
    stranger.button("Unlock").click()
    expect(stranger("main")).to_contain_text("4.B")


def test_the_question_whether_to_lock_outlasts_a_screen_that_is_loading(visit, school):
    teacher = unlocked(visit, school)
    held = []
    teacher.page.route("**/v1/classes", lambda route: held.append(route), times=1)
    teacher.page.goto(f"{school.url}/#teach=")
    wait_until(lambda: teacher.page.wait_for_timeout(20) or held)
    teacher.button("Lock this browser").click()
    held[0].continue_()
    expect(teacher("main")).to_contain_text("4.B")
    expect(teacher("dialog")).to_be_visible()
    teacher.button("Lock").click()
    expect_locked(teacher.page)


def test_locking_leaves_nothing_in_any_tab_or_behind_back(visit, school):
    old_link, key = link(school), school.keyring.link_key
    teacher = unlocked(visit, school, device=PHONE)
    teacher.check_screen()
    assert key not in teacher.page.evaluate("navigation.entries().map(entry => entry.url).join()")
    other = tab(teacher, f"{school.url}/#pupils={school.school_class['id']}")
    expect(other.locator("main")).to_contain_text("Ema Malá")
    growth = tab(teacher, f"{school.url}/#growth={school.school_class['id']}")
    expect(growth.locator("main")).to_contain_text("4.B")
    away = tab(teacher, f"{school.url}/#pupil={school.ema['id']}")
    expect(away.locator("h1")).to_contain_text("Ema Malá")
    assert "Ema" not in away.title()
    away.goto(f"{school.url}/health")
    for fragment in (f"pupil={school.ema['id']}", "teach="):
        teacher.page.goto(f"{school.url}/#{fragment}")
        expect(teacher("main")).to_contain_text("Ema Malá")

    lock(teacher)
    expect_locked(teacher.page)
    expect_locked(other)
    expect_locked(growth)
    for page in (teacher.page, away):
        page.go_back()
        expect_locked(page)
    assert not re.search(f"{key}|Ema", str(teacher.context.storage_state()))

    # The browser's history still has the link.
    wait_until(lambda: link(school) != old_link)
    assert school.get("/v1/pupils", headers=bearer(key)).status_code == 401
    teacher.page.goto(old_link)
    expect(teacher("main")).to_contain_text("That link no longer unlocks")
    teacher.page.goto(link(school))
    expect(other.locator("main")).to_contain_text("Ema Malá")
    # Nor does it take the place of a good one.
    teacher.page.goto(old_link)
    expect(teacher(".mode")).to_have_count(4)
    expect(teacher.button("Lock this browser")).to_be_visible()


def test_a_browser_locks_without_the_network_and_ends_its_link_later(visit, school):
    old_link = link(school)
    teacher = unlocked(visit, school)
    teacher.page.goto(f"{school.url}/#pupil={school.ema['id']}")
    expect(teacher("h1")).to_contain_text("Ema Malá")
    teacher.context.set_offline(True)
    lock(teacher)
    expect(teacher("main")).to_contain_text("cannot be reached")
    assert "Ema" not in teacher.page.content()
    teacher.context.set_offline(False)
    wait_until(lambda: link(school) != old_link, 60)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"], ids=["same address", "another address"])
def test_a_pupil_writes_only_once_the_browser_is_locked(visit, school, quiz, host):
    school.app.state.network.is_open = True
    teacher = unlocked(visit, school)
    teacher.page.goto(f"{school.url}/#pupil={school.ema['id']}")
    expect(teacher("h1")).to_contain_text("Ema Malá")
    pupil = tab(teacher, quiz.link.join_url.replace("127.0.0.1", host))
    expect(pupil.locator("h1")).to_have_text("Lock this browser first")
    expect(pupil.locator("input")).to_have_count(0)
    pupil.get_by_role("button", name="Lock and go on").dblclick()
    pupil.get_by_label("Your name").fill("Ján")
    expect_locked(teacher.page)
    pupil.get_by_role("button", name="Start").click()
    expect(pupil.get_by_label("Your word", exact=True)).to_be_focused()

    # The paper that is still open neither takes words beside the key, nor locks the teacher out again.
    teacher.page.goto(link(school))
    expect(pupil.locator("h1")).to_have_text("Lock this browser first")
    expect(teacher.button("Lock this browser")).to_be_visible()


def test_so_does_one_who_practises(visit, school):
    pupil = visit(f"{school.url}/#exercise=1.wjq_a", key=school.key, locale="sk", device=PHONE)
    expect(pupil("h1")).to_have_text("Najprv treba zamknúť prehliadač")
    pupil.check_screen()


def test_a_lesson_closes_when_its_link_is_ended_elsewhere(visit, school, quiz):
    teacher = visit(f"{school.url}/#class={quiz.id}", key=school.keyring.link_key)
    expect(teacher.button("Close the quiz")).to_be_visible()
    lock(unlocked(visit, school))
    expect_locked(teacher.page)
