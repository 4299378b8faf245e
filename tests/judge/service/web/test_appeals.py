"""Appeals in Chromium. What the judge sees in a close-up is tested elsewhere; here the spot decides."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from judge.referee.local import LocalJudge
from judge.service.client import Client
from tests.judge.service.conftest import drawing
from tests.judge.service.tables import ServedFake
from tests.judge.service.web.test_playing import on_one_screen, on_two_devices
from tests.judge.service.web.visitor import PHONE

ABSENT = {"en": ["baboon", "cockroach", "platypus", "scorpion"], "sk": ["bizón", "cvrček", "pavián", "sob"]}


@pytest.fixture
def points(monkeypatch):
    """The points that the judge is given. It sees whatever is pointed at in the upper half."""
    given, judge = [], LocalJudge.judge

    def see_above(self, question):
        verdict = judge(self, replace(question, point=None))
        if question.point is None:
            return verdict
        given.append(question.point)
        return (
            replace(verdict, verdict="accept", reason="There it is.") if question.point[1] < 0.5 else verdict
        )

    monkeypatch.setattr(LocalJudge, "judge", see_above)
    return given


def be_refused(visitor, http, language):
    word = next(word for word in ABSENT[language] if word[0].upper() == visitor.letter)
    items = [{"card": card, "word": word, "language": language} for card in visitor.free_cards.values()]
    results = http.post("/v1/judge/batch", json={"items": items}).json()["results"]
    verdict = visitor.name_card(min(results, key=lambda result: result["probability"])["card"], word)
    expect(verdict).to_have_attribute("data-status", "refused")
    return word, verdict


def test_a_guest_touches_the_spot_and_everybody_sees_the_close_up_and_the_answer(visit, http, points):
    host, guest = on_two_devices(visit, http, "sk", rolls=[3])
    host.button("Vzdávam sa").click()
    expect(guest(".turn strong")).to_have_text("Máš šancu!")
    word, verdict = be_refused(guest, http, "sk")
    expect(host(".feed .verdict")).to_have_count(1)
    expect(host.button(f"Ukážem kde: {word}")).to_have_count(0)

    guest.button(f"Ukážem kde: {word}").tap()
    expect(host(".appeal")).to_contain_text(word)
    expect(host(".next")).to_be_hidden()
    guest.page.reload()
    card = guest("dialog .pointing")
    expect(card).to_be_in_viewport(ratio=0.99)
    box = card.bounding_box()
    assert box["width"] > 290
    card.tap(position={"x": box["width"] * 0.25, "y": box["height"] * 0.4})
    guest.check_screen()
    guest.button("Pozri sem").tap()
    for visitor in (host, guest):
        expect(visitor(".appeal")).to_contain_text("Odvolanie uspelo · There it is.")
        expect(visitor(".appeal .close-up")).to_be_in_viewport(ratio=0.99)
        visitor.check_screen()
    assert points == [pytest.approx((0.25, 0.4), abs=0.01)]
    expect(verdict).to_have_attribute("data-status", "accepted")
    expect(host(".scores b")).to_have_text(["0", "1"])


def test_by_keyboard_an_appeal_stops_the_clock_can_be_dropped_and_once_lost_is_the_last(visit, http, points):
    family = on_one_screen(visit, http, [3], lambda it: it.choose("Time for a task", "120 s"))
    word, verdict = be_refused(family, http, "en")
    family.button(f"Show where: {word}").click()
    expect(family("dialog .pointing")).to_be_focused()
    seat = family.page.url.rpartition("=")[2]
    assert not http.get(f"/v1/games/{seat}").json()["table"]["clock_running"]
    family.page.keyboard.press("Escape")
    expect(family(".entry input")).to_be_visible()

    family.button(f"Show where: {word}").click()
    expect(family("dialog .pointing")).to_be_focused()
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowLeft"):
        family.page.keyboard.press(key)
    family.check_screen()
    family.page.keyboard.press("Enter")
    expect(family(".appeal")).to_contain_text("Appeal lost")
    assert points == [(0.45, 0.6)]
    expect(verdict).to_contain_text("Rejected (appeal lost)")
    expect(family(".entry input")).to_be_focused()
    family.name_card(*family.good_word(http, "en")[1:])
    expect(family(".appeal")).to_be_empty()
    expect(family.page.get_by_role("button", name="Show where")).to_have_count(0)


def point_anywhere(visitor, word):
    visitor.button(f"Show where: {word}").first.tap()
    visitor("dialog .pointing").tap()
    visitor.button("Look here").dblclick()


def test_in_the_daily_a_third_refusal_is_appealed_and_a_failing_judge_costs_nothing(serve, visit):
    judge = ServedFake()
    eva = visit(f"{serve(judge).url}/#daily=", device=PHONE)
    eva.field("Your name").fill("Eva")
    eva("button.primary").tap()
    expect(eva(".card")).to_have_count(12)
    expect(eva.name_card(eva.free_cards[1], "blue")).to_contain_text("stock word")
    for word in ("bad", "speck", "hardly"):
        eva.name_card(eva.free_cards[2], word)
    judge.down = True
    point_anywhere(eva, "hardly")
    expect(eva(".dock > .problem")).not_to_be_empty()
    judge.down = False
    point_anywhere(eva, "hardly")
    expect(eva(".appeal")).to_contain_text("Appeal lost")
    assert sum(question.point is not None for question in judge.questions) == 1


def test_people_decide_with_the_close_up_before_them_after_a_lost_appeal(serve, visit):
    family = on_one_screen(visit, serve(ServedFake()), [3], device=PHONE)
    verdict = family.name_card(family.free_cards[1], "maybe")
    point_anywhere(family, "maybe")
    expect(family(".dispute")).to_contain_text("Appeal lost")
    expect(family(".dispute .close-up")).to_be_visible()
    family.button("It counts").tap()
    expect(verdict).to_have_attribute("data-status", "accepted")
    expect(family(".appeal")).to_be_empty()


def test_the_spot_is_on_the_card_as_it_was_shown_though_another_device_turns_it(serve, visit):
    judge = ServedFake()
    http = serve(judge)
    with Client(http.url) as client:
        new = client.create_game(referee=True, players=["Anna", "Ben"])
        game = client.game(new.id, new.token)
        game.lay([client.keep_card(drawing()), "farmyard", "pond"])
        game.roll("B", 2)
        picture = game.claim(1, "bad").table.cards[0].picture
        family = visit(f"{http.url}/#resume={new.id}")
        family.button("Show where: bad").first.click()
        expect(family("dialog .pointing")).to_be_focused()
        client.request("PATCH", f"/v1/pictures/{picture}", {"turns": 1})
    for key in ("ArrowUp", "ArrowUp", "Enter"):
        family.page.keyboard.press(key)
    expect(family(".appeal")).to_contain_text("Appeal lost")
    assert judge.questions[-1].point == (0.55, 0.5)
