import asyncio
import gzip
import io
import json
import time
from dataclasses import replace

import pytest
from PIL import Image

from cards import builtin_deck, picture_card
from judge.decks import describing
from judge.decks.describing import Describer, read_reply
from judge.errors import BadInputError, WordJudgeError
from tests.judge.service.conftest import drawing
from tests.judge.vision import WORDS, completion, endpoint, picture_in, small_model

SECRET = "sk-0123456789"
CARD = picture_card(drawing(), "disc")


@pytest.fixture
def model(monkeypatch):
    monkeypatch.setattr(describing, "_WAITS_WHEN_BUSY", (0, 0))
    with endpoint() as server:
        yield server


def describe(model, card=CARD):
    return asyncio.run(Describer.at(f"{model.address}/v1?key={SECRET}", "small", SECRET).describe(card))


@pytest.mark.parametrize(
    "text",
    [
        '{"things": ["Cow", "hay bale"], "details": ["bell"], "themes": ["farming"]}',
        'Sure!\n```json\n{\n"themes": [\n"farming"\n], "things": ["cow", "hay bale"],\n "details": ["bell"',
        '{"things": [{"name": "cow"}, {"name": "hay bale"}], "details": "bell", "themes": ["farming"]}',
        "<think>things: dog</think>Things: a cow, and the hay  bale.\nDetails: bell, cow\nThemes: farming",
        "### Things (about 12)\n1. Cow\n2. Hay bale\n\n**Details:**\n- bell\n\n**Themes**\n* *farming*",
    ],
)
def test_a_reply_is_read_however_it_is_laid_out(text):
    reply = read_reply(text)
    assert reply.description == {"labels": ["cow", "hay bale"], "details": ["bell"], "themes": ["farming"]}
    assert reply.dropped == 0


def test_vulgar_words_and_junk_are_dropped_and_counted():
    junk = ["fuck", "shit pile", "xqzt", "image", "none", "no people", "n/a", "=cmd|x", "co\x1b[2Jw", "牛"]
    junk += ["<b>cow</b>", "a cow in a green field", "x" * 500, "\ud800cow\ud800cow", "http://a.test"]
    reply = read_reply(json.dumps({"things": [*junk, "t-shirt"]}))
    assert reply.description == {"labels": ["t-shirt"], "details": [], "themes": []}
    assert reply.dropped >= len(junk)


def test_no_more_than_sixty_words_are_kept():
    names = sorted({name for card in builtin_deck().cards for name in card.things})
    reply = read_reply(json.dumps({"things": names[:50], "details": names[50:100], "themes": names[100:150]}))
    assert (sum(map(len, reply.description.values())), reply.dropped) == (60, 90)


def test_the_picture_goes_redrawn_and_without_its_name_or_notes(model):
    notes = Image.Exif()
    notes[0x010F] = "Private camera"
    notes[0x0112] = 6
    photo = io.BytesIO()
    Image.new("RGB", (3000, 2000)).save(photo, "JPEG", exif=notes, comment="Private", xmp=b"Private")
    describe(
        model, replace(picture_card(photo.getvalue() + b"Private", "Private"), labels={"en": ("Private",)})
    )
    (request,) = model.asked
    assert (request.path, request.body["model"]) == (f"/v1/chat/completions?key={SECRET}", "small")
    assert request.headers["Authorization"] == f"Bearer {SECRET}"
    assert b"Private" not in picture_in(request.body) + json.dumps(request.body).encode()
    assert Image.open(io.BytesIO(picture_in(request.body))).size == (683, 1024)


def drip(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
    for _ in range(200):
        request.wfile.write(b"x")
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("reply", "code", "said"),
    [
        (401, "describer_failed", "WORDJUDGE_DESCRIBE_SECRET"),
        (404, "describer_failed", "has no model 'small'"),
        (429, "describer_failed", "is busy"),
        (500, "describer_failed", "HTTP 500"),
        (None, "describer_failed", "cannot be reached"),
        (
            lambda request: request.wfile.write(f"{SECRET}\r\n\r\n".encode()) and None,
            "describer_failed",
            "reached",
        ),
        (drip, "describer_failed", "did not answer within 2 seconds"),
        (b"<html>Welcome</html>", "describer_failed", "OpenAI-compatible"),
        (b"[" * 100_000, "describer_failed", "OpenAI-compatible"),
        (b'{"choices": [{"message": {"content": 7}}]}', "describer_failed", "OpenAI-compatible"),
        ("cow, " * 60_000, "describer_failed", "more than 256 KB"),
        (
            lambda request: request.answer(
                200, gzip.compress(completion(WORDS)), **{"Content-Encoding": "gzip"}
            ),
            "describer_failed",
            "OpenAI-compatible",
        ),
        (400, "no_description", "would not take “disc”"),
        ("Sorry, I cannot help.", "no_description", "no usable words"),
        (f"Things: {SECRET}", "no_description", "no usable words"),
        (completion(None), "no_description", "no usable words"),
    ],
    ids=lambda value: str(getattr(value, "__name__", value))[:20],
)
def test_a_fault_is_named_and_shows_no_secret(model, monkeypatch, reply, code, said):
    monkeypatch.setattr(describing, "CARD_SECONDS", 2 if reply is drip else 120)
    model.usual = reply
    with pytest.raises(WordJudgeError, match=said) as raised:
        describe(model)
    assert raised.value.code == code
    assert SECRET not in raised.value.text("en") + raised.value.text("sk")


def test_a_redirect_is_not_followed_and_plain_http_takes_no_proxy(model, monkeypatch):
    with endpoint() as elsewhere:
        monkeypatch.setenv("http_proxy", elsewhere.address)
        monkeypatch.setenv("no_proxy", "")
        model.usual = lambda request: request.answer(307, b"", Location=elsewhere.address)
        with pytest.raises(WordJudgeError, match="sent elsewhere"):
            describe(model)
    assert (len(model.asked), elsewhere.asked) == (1, [])


def test_a_busy_endpoint_is_asked_again_and_one_that_takes_no_options_gets_none(model):
    model.replies += [429, 400]
    assert describe(model).description["labels"] == ["violin", "pram"]
    assert ["response_format" in request.body for request in model.asked] == [True, True, False]


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_an_address_may_be_given_as_people_copy_it(path):
    describer = Describer.at(f" http://localhost:11434{path}", "small", SECRET)
    assert describer.url == "http://localhost:11434/v1/chat/completions"
    assert SECRET not in repr(describer)


@pytest.mark.parametrize(
    ("url", "name", "secret"),
    [
        (f"https://me:{SECRET}@localhost/v1", "small", ""),
        (f"localhost:11434/{SECRET}", "small", ""),
        ("http://localhost:99999", "small", ""),
        ("http://localhost:port", "small", ""),
        ("http://localhost", " ", ""),
        ("http://localhost", "small", f"{SECRET}\nž"),
    ],
)
def test_bad_settings_are_refused_without_being_repeated(url, name, secret):
    with pytest.raises(BadInputError) as raised:
        Describer.at(url, name, secret)
    assert SECRET not in str(raised.value)


@pytest.mark.slow
def test_a_real_model_names_what_is_drawn():
    """This shows the protocol, and nothing of the quality: the model is tiny, and is cut short."""
    with endpoint(small_model(most_tokens=30)) as model:
        assert "cow" in describe(model, builtin_deck().card("farmyard")).description["labels"]
