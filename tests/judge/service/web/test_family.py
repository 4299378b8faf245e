"""What a family round one phone runs into."""

from playwright.sync_api import expect

from tests.judge.service.web.test_playing import deal, on_one_screen, seed_for
from tests.judge.service.web.visitor import PHONE


def lies_in_the_clear(visitor, selector):
    """For each match, whether it is wholly between the table's head and its dock."""
    return visitor(selector).evaluate_all(
        """all => all.map((each) => {
            const [box, head, dock] = [each, ...document.querySelectorAll(".head, .dock")].map(
                (element) => element.getBoundingClientRect());
            return box.top >= head.bottom && box.bottom <= dock.top;
        })"""
    )


def handicaps_sent(visitor):
    with visitor.page.expect_request(lambda request: request.method == "POST") as sent:
        visitor.button("Start the game").click()
    expect(visitor(".card")).to_have_count(12)
    visitor.page.goto(visitor.first_address)
    return sent.value.post_data_json["handicaps"]


def give_no_letter(visitor, name):
    visitor.button(f"Handicaps: {name}").click()
    visitor("dialog").get_by_text("No letter").click()
    visitor("dialog .primary").click()
    expect(visitor.button(f"Handicaps: {name}")).to_have_attribute("data-given", "")


def test_a_handicap_belongs_to_the_name_and_not_to_the_field(visit, http):
    family = visit(f"{http.url}/#new=screen")
    give_no_letter(family, "Player 1")
    family.field("Player 1").fill("Timmy")
    family.field("Player 2").fill("Mum")
    assert handicaps_sent(family) == {"Timmy": ["no_letter"], "Mum": []}

    family.field("Player 1").fill("Dad")
    expect(family.button("Handicaps: Dad")).not_to_have_attribute("data-given", "")
    family.field("Player 2").fill("timmy")
    assert handicaps_sent(family) == {"Dad": [], "timmy": ["no_letter"]}


def test_handicaps_that_an_earlier_release_kept_by_place_go_to_those_names(visit, http):
    family = visit(f"{http.url}/#new=screen")
    family.field("Player 1").fill("Mum")
    family.page.evaluate(
        """() => localStorage.setItem(Object.keys(localStorage).find((key) => key.includes("setup")),
            JSON.stringify({ names: ["Mum", "Timmy"], handicaps: [[], ["lenient"]] }))"""
    )
    family.page.reload()
    assert handicaps_sent(family) == {"Mum": [], "Timmy": ["lenient"]}


def test_with_four_buzzers_a_phone_shows_all_twelve_cards(visit, http):
    names = ["Anna", "Ben", "Cyril", "Dana"]
    phone = visit(f"{http.url}/#new=screen", device=PHONE)
    for place, name in enumerate(names, 1):
        if place > 2:
            phone.button("Add a player").tap()
        phone.field(f"Player {place}").fill(name)
    deal(phone, seed_for(http, ["special"], players=names))
    phone.button("Start the game").tap()
    expect(phone(".buzzer")).to_have_count(4)
    assert lies_in_the_clear(phone, ".card") == [True] * 12
    phone.button("Ben").tap()
    phone.name_card(*phone.good_word(http, "en")[1:])
    assert lies_in_the_clear(phone, ".card") == [True] * 12
    phone.check_screen()


def test_a_hint_scrolls_to_its_card(visit, http):
    phone = on_one_screen(visit, http, [5], device={**PHONE, "viewport": {"width": 430, "height": 480}})
    phone.button("Hint").tap()
    expect(phone(".card[data-hinted]")).to_be_visible()
    is_near_the_top = int(phone(".card[data-hinted] .number").inner_text()) <= 6
    phone(".table").evaluate("(table, far) => table.scrollTo(0, far)", 9999 if is_near_the_top else 0)
    assert lies_in_the_clear(phone, ".card[data-hinted]") == [False]
    expect(phone.button("Hint")).to_have_attribute("aria-disabled", "false")
    phone.button("Hint").tap()
    expect(phone(".hint")).to_contain_text("letters")
    phone.page.evaluate(
        "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
    )
    assert lies_in_the_clear(phone, ".card[data-hinted]") == [True]


def test_allowing_a_wrong_letter_asks_first(visit, http):
    family = on_one_screen(visit, http, [5])
    verdict = family.name_card(family.free_cards[1], "zebra")
    family.button("Allow: zebra").click()
    expect(family("dialog")).to_contain_text("starts with Z")
    family.page.keyboard.press("Escape")
    expect(verdict).to_have_attribute("data-status", "slip")
    family.button("Allow: zebra").click()
    family.button("Allow it anyway").click()
    expect(verdict).to_have_attribute("data-status", "accepted")
