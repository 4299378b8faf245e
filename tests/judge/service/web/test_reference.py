"""The API's reference at /docs."""

import re
from html import unescape

import pytest
from playwright.sync_api import expect

from judge.service.web.reference import reference_page
from tests.judge.service.http.test_descriptions import described_parts, operations
from tests.judge.service.web.visitor import DESKTOP, PHONE, Visitor


def letters(text):
    return re.sub(r"\W", "", text)


def test_it_needs_no_key_and_has_no_script(serve):
    http = serve(keys={"secret": "owner"})
    page = http.get("/docs")
    assert page.headers["content-type"] == "text/html; charset=utf-8"
    assert page.headers["content-security-policy"] == http.get("/").headers["content-security-policy"]
    assert "<script" not in page.text


def test_it_has_every_route_and_description_and_its_links_lead_somewhere(http):
    document = http.get("/openapi.json").json()
    page = http.get("/docs").text
    text = letters(unescape(re.sub(r"<[^>]*>", "", page)))
    assert [
        name for name, part in described_parts(document) if letters(part["description"]) not in text
    ] == []
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
    assert {operation["operationId"] for _, _, operation in operations(document)} <= set(ids)
    assert set(re.findall(r'href="#([^"]*)"', page)) <= set(ids)


def test_a_description_stays_text(http):
    document = http.get("/openapi.json").json()
    document["components"]["schemas"]["Verdict"]["properties"]["word"]["description"] = "<b id=x>bold</b>"
    assert "&lt;b id=x&gt;bold" in reference_page(document)


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_reader_finds_a_route_and_follows_its_answer(http, visit, device):
    reader = visit(f"{http.url}/docs", device=device)
    reader.page.get_by_role("navigation").get_by_role("link", name="Games").click()
    reader('.routes a[href="#make_move"]').click()
    route = reader("#make_move")
    expect(route.get_by_role("heading").first).to_be_in_viewport()
    expect(route).to_contain_text("Who may call it")
    route.get_by_role("link", name="GameState").click()
    reader("#GameState").get_by_role("link", name="TableView").click()
    expect(reader("#TableView h3")).to_be_in_viewport()
    expect(reader("#TableView")).to_contain_text("Known values: task, answers, shared, review, setup, over.")
    assert reader("html").evaluate("page => page.scrollWidth - page.clientWidth") <= 0
    # The rest is more of the same, and would take the checker minutes.
    reader("article:not(#make_move, #judge_word, #TableView)").evaluate_all(
        "all => all.forEach(e => e.remove())"
    )
    reader.check_screen()


def test_it_works_behind_a_path_prefix(http, chromium):
    reader = Visitor(chromium, "about:blank")
    asked = []

    def proxy(route):
        asked.append(route.request.url)
        route.fulfill(response=route.fetch(url=route.request.url.replace("/words/", "/", 1)))

    reader.page.route("**", proxy)
    reader.page.goto(f"{http.url}/words/docs")
    expect(reader("nav")).to_have_css("position", "fixed")
    reader.page.get_by_role("link", name="openapi.json").click()
    expect(reader("body")).to_contain_text('"openapi"')
    reader.page.unroute_all(behavior="ignoreErrors")
    reader.context.close()
    assert [address for address in asked if not address.startswith(f"{http.url}/words/")] == []
