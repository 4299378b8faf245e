"""One person with one browser, who knows only what the page shows."""

import json
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PATIENCE_MS = 120_000
DESKTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}


class Visitor:
    def __init__(self, browser, address, locale="en-GB", device=DESKTOP, reduced_motion="reduce", key=None):
        """With a `key`, it is a browser in which the service's link was opened earlier."""
        kept = [{"name": "wordjudge.v1.key", "value": json.dumps(key)}] if key else []
        storage = {"origins": [{"origin": f"http://{urlsplit(address).netloc}", "localStorage": kept}]}
        self.context = browser.new_context(
            locale=locale, reduced_motion=reduced_motion, storage_state=storage if key else None, **device
        )
        self.context.set_default_timeout(PATIENCE_MS)
        self.page, self.faults, self._site = self.context.new_page(), [], urlsplit(address).netloc
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", self._note_console)
        self.page.on("request", self._note_request)
        self.first_address = address
        self.page.goto(address)

    def _note_console(self, message):
        # An answer such as 409 is logged too, and is no fault of the page.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.faults.append(message.text)

    def _note_request(self, request):
        if urlsplit(request.url.removeprefix("blob:")).netloc != self._site:
            self.faults.append(f"asked for {request.url}")

    def __call__(self, selector):
        return self.page.locator(selector)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def choose(self, group, option):
        self.page.get_by_role("group", name=group).get_by_role("radio", name=option).check()

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    @property
    def letter(self):
        return self(".status .tile").inner_text()

    @property
    def free_cards(self):
        """Ids by the number shown."""
        found = self(".card:not([data-state])").evaluate_all(
            "cards => cards.map(card => [card.querySelector('.number').textContent, card.dataset.card])"
        )
        return {int(number): card for number, card in found}

    def good_word(self, http, language):
        """A free card's number and id, and a new word for it that the judge knows; None if there is none."""
        said, letter = self(".feed .verdict strong").all_inner_texts(), self.letter
        for number, card in self.free_cards.items():
            question = {"card": card, "language": language, "letter": letter, "limit": 5}
            for found in http.post("/v1/suggestions", json=question).json()["suggestions"]:
                if found["word"] not in said:
                    return number, card, found["word"]
        return None

    def name_card(self, card, word):
        """Taps, types, and gives the verdict once it is in."""
        before = self(".feed .verdict").count()
        self(f'.card[data-card="{card}"]').click()
        expect(self(".entry input")).to_be_focused()
        self(".entry input").fill(word)
        self.page.keyboard.press("Enter")
        return self.verdict_on(word, before)

    def verdict_on(self, word, before=0):
        expect(self(".feed .verdict").nth(before)).to_be_attached()
        verdict = self(".feed .verdict").filter(has=self.page.get_by_text(word, exact=True)).first
        expect(verdict).not_to_have_attribute("data-status", "judging")
        return verdict

    def check_screen(self):
        """Nothing sticks out sideways, and axe finds nothing against accessibility."""
        boxes = self("html, main, main > *").evaluate_all(
            "all => all.map(e => e.scrollWidth - e.clientWidth)"
        )
        assert max(boxes) <= 0
        results = Axe().run(self.page)
        assert results.violations_count == 0, results.generate_report()
