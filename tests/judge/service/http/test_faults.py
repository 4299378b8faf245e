"""A wrong value in any field of any route is named in our own words, in both languages."""

import base64
import re
import uuid

import pytest

from tests.judge.service.conftest import drawing, problem, running
from tests.judge.service.tables import ServedFake

COW = {"card": "farmyard", "word": "cow", "language": "en"}
WRONG = [None, True, -1.5, "\x00?" * 150, [[]], {"key": []}]
INSIDES = re.compile(
    r"constrained|function-|literal\[|list\[|tuple\[|dict\[|\[key\]"
    r"|Value error|Input should|should (be|have|match)"
    r"|\^|<class|Expected |\.(int|str|bool|float)\b|[A-Z][a-z]+(Request|Move|Reference|File)"
    # The last resort, which says too little.
    r"|this value cannot be used|hodnota sa nedá použiť"
)


@pytest.fixture(scope="module")
def http(tmp_path_factory):
    with running(ServedFake(), f"sqlite:///{tmp_path_factory.mktemp('faults')}/service.sqlite3") as client:
        yield client


def spoilt(schema, schemas):
    """Values for the schema, each with a wrong value in one place."""
    schema = schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    yield from WRONG
    for member in schema.get("anyOf", []) + schema.get("oneOf", []):
        yield from list(spoilt(member, schemas))[len(WRONG) :]
    if item := schema.get("items"):
        yield from ([each] for each in spoilt(item, schemas))
    if isinstance(schema.get("additionalProperties"), dict):
        yield from ({"en": each} for each in spoilt(schema["additionalProperties"], schemas))
    properties = schema.get("properties", {})
    tag = properties.get("type", {})
    move = {"type": tag.get("const") or tag["enum"][0]} if {"const", "enum"} & set(tag) else {}
    for name, inner in properties.items():
        # The unknown field keeps a value that happens to be right from being acted on.
        yield from (move | {name: each, "unknown": 1} for each in spoilt(inner, schemas))


def wrong_requests(operation, schemas):
    content = operation.get("requestBody", {}).get("content", {})
    if "application/json" in content:
        yield from ({"json": body} for body in spoilt(content["application/json"]["schema"], schemas))
    if "multipart/form-data" in content:
        forms = (form for form in spoilt(content["multipart/form-data"]["schema"], schemas))
        names = {name for form in forms if isinstance(form, dict) for name in form}
        yield from ({"files": {name: (None, "-1.5?")}} for name in sorted(names))
    for parameter in operation.get("parameters", []):
        if place := {"query": "params", "header": "headers"}.get(parameter["in"]):
            yield from ({place: {parameter["name"]: text}} for text in ("-1", "?" * 2100))


@pytest.mark.parametrize("language", ["en", "sk"])
def test_no_route_shows_pydantic(http, language):
    document = http.get("/openapi.json").json()
    school_class = http.post("/v1/classes", json={"name": "4.B", "pupils": "Ema"}).json()["id"]
    details = set()
    for path, operations in document["paths"].items():
        if path == "/v1/symbols/download" or not path.startswith("/v1/"):
            continue
        url = re.sub(r"{\w+}", "none", path.replace("/classes/{id}", f"/classes/{school_class}"))
        for method, operation in operations.items():
            for sent in wrong_requests(operation, document["components"]["schemas"]):
                headers = {"Accept-Language": language, **sent.pop("headers", {})}
                response = http.request(method, url, headers=headers, **sent)
                assert response.status_code < 500, (method, path, sent)
                details.update(re.findall(r'"detail":"((?:[^"\\]|\\.)*)"', response.text))
    assert len(details) > 300
    assert sorted(filter(INSIDES.search, details)) == []


@pytest.mark.parametrize(
    ("path", "body", "english", "slovak"),
    [
        (
            "judge/table",
            {"cards": [1, True], "word": "cow", "language": "en"},
            "cards.1: send text or a whole number.",
            "cards.1: pošlite text alebo celé číslo.",
        ),
        ("judge", COW | {"card": 0}, "card: the least value allowed is 1.", "card: najmenšia"),
        ("judge", COW | {"strictness": 1}, 'send one of "lenient", "normal", "strict".', "jednu z hodnôt"),
        ("judge", COW | {"query": 1}, "query: there is no such field.", "query: taký"),
        ("judge", [], "body: send an object.", "body: pošlite objekt."),
        ("games/none/moves", {}, "type: this field is required.", "type: tento údaj chýba."),
        ("games/none/moves", {"type": "remove"}, 'type: send one of "claim", "pass",', "type: pošlite"),
        ("games/none/moves", {"type": "roll", "roll": 3, "letter": 1}, "letter: send text.", "letter: pošl"),
        ("games/none/moves", {"type": "place", "player": "A"}, "place: this field is required.", "place: t"),
        ("games/none/moves", {"type": "lay", "cards": [1], "places": [None] * 2}, "each of cards", "každú"),
        ("quizzes", {"form": "A", "cards": 2}, "leave out cards.", "vynechajte cards."),
        ("quizzes/none/papers/none/pupil", {}, "either pupil or name", "buď pupil"),
        ("classes", {"name": "A", "pupils": "Eva", "file": "RW1h"}, "either pupils or file", "buď pupils"),
        *(
            (path, body | {"file": text}, "file: send a file as Base64", "file: pošlite súbor ako text")
            for path, body in (("classes", {"name": "A"}), ("quizzes/none/answers", {}))
            for text in ("RW1h!?", "data:text/plain;base64,RW1h", "Žofia", {})
        ),
        ("quizzes/none/decisions", {"card": 1, "word": "cow", "accept": True}, "not a number", "nie jej"),
    ],
)
def test_a_fault_names_its_field_and_the_fix(http, path, body, english, slovak):
    for language, expected in (("en", english), ("sk", slovak)):
        response = http.post(f"/v1/{path}", json=body, headers={"Accept-Language": language})
        assert problem(response)[0] == 422
        detail = response.json()["detail"]
        assert expected in detail
        assert "." not in detail.partition(":")[0].rstrip(".").replace("cards.1", "")


def test_base64_may_be_wrapped(http):
    names = [f"Ľuboš {letter}" for letter in "ABCDEFGHIJKLMNOP"]
    file = base64.encodebytes("\n".join(names).encode()).decode()
    assert {"\n", "/"} <= set(file.strip())
    made = http.post("/v1/classes", json={"name": "Wrapped", "file": file}).json()
    assert [pupil["name"] for pupil in made["pupils"]] == names


@pytest.mark.parametrize(("method", "path"), [("POST", "/v1/judge/picture"), ("PUT", "/v1/decks/pets")])
@pytest.mark.parametrize("boundary", ["", "; boundary=a"])
def test_a_broken_form_is_explained_in_our_own_words(http, method, path, boundary):
    headers = {"Content-Type": f"multipart/form-data{boundary}", "Accept-Language": "sk"}
    response = http.request(method, path, content=b"no form", headers=headers)
    assert problem(response) == (400, "malformed_request")
    assert response.json()["detail"].startswith("Formulár sa nedá prečítať. ")


def test_a_deck_that_is_cut_short_is_not_stored(http):
    files = [("files", (f"{colour}.png", drawing(colour))) for colour in ("red", "blue")]
    whole = http.build_request("PUT", "/v1/decks/cut", files=files)
    headers = {"Content-Type": whole.headers["Content-Type"]}
    response = http.put("/v1/decks/cut", content=whole.read()[:-100], headers=headers)
    assert problem(response) == (400, "malformed_request")
    assert problem(http.get("/v1/decks/cut")) == (404, "unknown_deck")


def test_a_file_sent_the_other_way_is_told_the_right_one(http):
    bare = [
        (method, path.replace("{deck}", "pets"))
        for path, operations in http.get("/openapi.json").json()["paths"].items()
        for method, operation in operations.items()
        if "application/octet-stream" in operation.get("requestBody", {}).get("content", {})
    ]
    assert ("post", "/v1/pictures") in bare
    for method, path in bare:
        response = http.request(method, path, files={"picture": ("a.png", drawing())})
        assert problem(response) == (415, "unsupported_media_type"), path
        assert "not in a form" in response.json()["detail"]
    response = http.post("/v1/judge/picture", json={"picture": {}, "word": "cow", "language": "en"})
    assert problem(response) == (415, "unsupported_media_type")
    assert "not as JSON" in response.json()["detail"]


def test_an_edit_takes_a_uuid_and_a_decision_says_that_it_takes_no_number(http):
    link = http.post("/v1/quizzes", json={"unit": http.get("/v1/units").json()["units"][0]["id"]}).json()
    quiz = f"/v1/quizzes/{link['id']}"
    invited = {"Authorization": f"Bearer {link['join_token']}"}
    new = http.post(f"{quiz}/papers", json={"name": "Ema"}, headers=invited).json()
    edit = {"task": 1, "word": "cow", "id": str(uuid.UUID(int=1))}
    own = {"Authorization": f"Bearer {new['token']}"}
    task = http.post(f"{quiz}/paper/edits", json={"edits": [edit]}, headers=own).json()["paper"]["tasks"][0]
    assert task["words"] == ["cow"]
    response = http.post(f"{quiz}/decisions", json={"card": task["card"], "word": "cow", "accept": True})
    assert problem(response) == (404, "unknown_card")
    assert "no card '1'; give a card's id" in response.json()["detail"]
