import pytest
from starlette.datastructures import Headers

from judge.errors import NotFoundError
from judge.service.client import Client
from judge.service.http.problems import language_of

COW = {"card": "farmyard", "word": "cow", "language": "en"}


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("", "en"),
        ("*", "en"),
        ("SK", "sk"),
        ("sk-SK,sk;q=0.9,en-US;q=0.8", "sk"),
        ("en-GB, sk", "en"),
        ("cs, en;q=0.2, sk; q=0.7", "sk"),
        ("sk;q=0", "en"),
        ("skr", "en"),
        ("../sk;q=x,,", "en"),
    ],
)
def test_the_readers_language(header, language):
    assert language_of(Headers({"accept-language": header})) == language


@pytest.mark.parametrize(
    ("method", "path", "options", "slovak"),
    [
        ("GET", "/nothing", {}, "Taká adresa neexistuje"),
        ("GET", "/v1/judge", {}, "takú metódu"),
        ("GET", "/v1/decks/pets", {}, "Balíček 'pets' neexistuje"),
        (
            "GET",
            "/v1/decks",
            {"headers": {"Origin": "https://other.example", "Authorization": ""}},
            "nesmú službu",
        ),
        (
            "POST",
            "/v1/judge",
            {
                "content": '{"word": "líška"}'.encode("cp1250"),
                "headers": {"Content-Type": "application/json"},
            },
            "nie je v kódovaní UTF-8",
        ),
        ("POST", "/v1/judge", {"content": b" " * 2_000_000}, "najviac 1 MB"),
        (
            "POST",
            "/v1/judge",
            {"json": {**COW, "x": 1, "y": 2}},
            "x: taký údaj sa nepoužíva; y: taký",
        ),
        ("POST", "/v1/judge", {"json": {**COW, "used": ["a"] * 201}}, "počet položiek je 200."),
        (
            "POST",
            "/v1/judge/batch",
            {"json": {"items": [{"card": "farmyard", "language": "en"}]}},
            "word: tento údaj",
        ),
    ],
)
def test_a_detail_is_slovak_when_asked_and_otherwise_english(http, method, path, options, slovak):
    english = http.request(method, path, **options)
    headers = {"Accept-Language": "sk", **options.get("headers", {})}
    asked = http.request(method, path, **options | {"headers": headers})
    assert slovak in asked.text
    assert english.text.isascii()
    assert asked.status_code == english.status_code


def test_the_client_asks_for_its_language(http):
    with Client(http.url, ui_language="sk") as client, pytest.raises(NotFoundError, match="neexistuje"):
        client.deck("pets")
