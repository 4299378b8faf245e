"""The daily challenge and the statistics, in a browser."""

from playwright.sync_api import expect

from tests.judge.service.tables import ServedFake, ok
from tests.judge.service.web.visitor import PHONE


def test_a_challenge_from_the_home_page_to_the_statistics(serve, visit):
    http = serve(ServedFake())
    eva = visit(http.url, locale="sk-SK", device=PHONE)
    eva.page.get_by_role("link", name="Štatistiky").click()
    expect(eva("main")).to_contain_text("Zatiaľ nie je čo počítať")
    eva.page.get_by_role("link", name="Denná výzva").click()
    eva.field("Tvoje meno").fill("<b>Eva")
    eva.check_screen()
    eva("button.primary").dblclick()
    expect(eva(".card")).to_have_count(12)
    word = f"{eva.letter.lower()}dobré"
    eva.name_card(eva.free_cards[1], word)

    # Coming back goes on with the same attempt.
    eva.page.goto(f"{http.url}/#daily=")
    eva.button("Pokračovať").click()
    expect(eva(".card[data-state]")).to_have_count(1)
    [game] = ok(http.get("/v1/games"))["games"]
    token = eva.page.evaluate("JSON.parse(localStorage['wordjudge.v1.seats'])[0].token")
    for kind in ["pass", "close"] * 5:
        headers = {"Authorization": f"Bearer {token}"}
        ok(http.post(f"/v1/games/{game['id']}/moves", json={"type": kind}, headers=headers))

    expect(eva("h1")).to_have_text("Výzva sa skončila")
    eva.page.get_by_role("link", name="Ukázať výsledok").click()
    expect(eva(".result")).to_contain_text("🟨⬜")
    expect(eva("main")).to_contain_text("1 deň za sebou")
    expect(eva("button.primary")).to_be_hidden()
    eva.check_screen()
    eva.field("Tvoje meno").fill("Boris")
    expect(eva("button.primary")).to_be_visible()

    eva.page.get_by_role("link", name="Štatistiky").click()
    expect(eva(".vocabulary")).to_have_text(word)
    expect(eva("dl > div").filter(has_text="Denné výzvy").locator("dd")).to_have_text("1")
    eva.check_screen()
