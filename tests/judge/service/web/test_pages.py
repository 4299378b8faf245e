import re

import pytest

from judge.service.web.pages import STATIC, play_link
from tests.judge.service.conftest import problem


def test_the_page_needs_no_key_and_comes_with_a_strict_policy(serve):
    http = serve(keys={"secret": "owner"})
    page = http.get("/")
    assert page.headers["content-type"] == "text/html; charset=utf-8"
    policy = page.headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert http.get("/web/main.js").headers["content-type"] == "text/javascript; charset=utf-8"
    assert http.get("/web/nunito.ttf").content.startswith(b"\x00\x01\x00\x00")
    assert http.get("/", headers={"If-None-Match": page.headers["etag"]}).status_code == 304


@pytest.mark.parametrize("name", ["missing.js", "..%2Fpages.py", "%2e%2e/pages.py", "lib", "a%00.js"])
def test_only_the_tables_own_files_are_served(http, name):
    assert problem(http.get(f"/web/{name}")) == (404, "not_found")


@pytest.mark.parametrize(
    ("site", "key", "link"),
    [
        ("http://127.0.0.1:8000", "", "http://127.0.0.1:8000/"),
        ("http://0.0.0.0:8000", "a+b&c", "http://127.0.0.1:8000/#key=a%2Bb%26c"),
        ("http://[::]:8000", "k", "http://[::1]:8000/#key=k"),
        ("https://games.example.org/words/", "k", "https://games.example.org/words/#key=k"),
    ],
)
def test_the_hosts_link_can_be_opened(site, key, link):
    assert play_link(site, key) == link


def messages(language):
    """Each message's key, with the values that it takes."""
    text = "".join(file.read_text("utf-8") for file in sorted(STATIC.glob(f"messages/*.{language}.js")))
    entries = re.findall(r"^  (\w+): (.*?),\n(?!    |  })", text, re.MULTILINE | re.DOTALL)
    return {key: set(re.findall(r"\{(\w+)\}", message)) for key, message in entries}


def test_both_languages_have_every_message_that_the_scripts_ask_for():
    assert messages("sk") == messages("en")
    scripts = "".join(file.read_text("utf-8") for file in STATIC.rglob("*.js"))
    asked = set(re.findall(r'\bt\("(\w+)"', scripts))
    assert len(asked) > 50
    assert asked <= messages("en").keys()
