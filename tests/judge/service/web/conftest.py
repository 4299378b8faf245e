import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.judge.service.web.visitor import PATIENCE_MS, Visitor

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
# Under a name of its own the service is no secure context, just as when a phone reaches it over Wi-Fi.
ARGUMENTS = [
    "--disable-background-networking",
    "--no-proxy-server",
    "--disable-gpu",
    "--host-resolver-rules=MAP games.test 127.0.0.1",
]


def give_up(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(*names):
    """The path of the first that is installed."""
    return next(filter(None, map(shutil.which, names)), None) or give_up(f"This test needs {names[0]}.")


# Not for the whole session: Playwright's event loop would get in the way of other tests' own.
@pytest.fixture(scope="module")
def chromium():
    path = program(*CHROMIUM_NAMES)
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=ARGUMENTS)
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium):
    """Opens an address in a browser of its own. No page may throw, break its policy or call elsewhere."""
    visitors = []

    def open_address(address, **options):
        visitors.append(Visitor(chromium, address, **options))
        return visitors[-1]

    yield open_address
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


def look(visitor, path):
    visitor.page.screenshot(path=path)
    visitor.check_screen()
