"""`Client.request` reaches the routes that have no method, with the same key and the same errors."""

import pytest

from judge import BadInputError, JudgeUnavailableError, NotFoundError
from judge.service.client import Client
from tests.judge.service.conftest import drawing


@pytest.fixture
def client(http):
    with Client(http.url, http.key) as client:
        yield client


def test_json_files_and_no_answer(client):
    picture = f"/v1/pictures/{client.request('POST', '/v1/pictures', drawing(), name='Disc')['id']}"
    assert client.request("PATCH", picture, {"turns": 1})["name"] == "Disc"
    assert client.request("GET", f"{picture}/image", size=16).startswith(b"\x89PNG")
    assert client.request("DELETE", picture, force=True) is None
    with pytest.raises(NotFoundError) as raised:
        client.request("GET", picture)
    assert raised.value.code == "unknown_picture"


def test_a_query_may_be_in_the_path_too(client):
    daily = client.request("GET", "v1/daily?player=Ema%20K", language="sk")
    assert (daily["player"], daily["language"]) == ("Ema K", "sk")


def test_the_key_is_sent_unless_there_is_a_token(client, http):
    assert client.request("GET", "/v1/classes") == {"classes": []}
    with Client(http.url) as keyless, pytest.raises(JudgeUnavailableError, match="key"):
        keyless.request("GET", "/v1/classes")
    new = client.create_game(players=["Anna"], lobby=True)
    with pytest.raises(BadInputError) as raised:
        client.request("POST", f"/v1/games/{new.id}/moves", {"type": "start"}, token=new.join_token)
    assert raised.value.code == "host_only"


def test_a_whole_address_is_only_a_path_of_the_same_service(client, http):
    with pytest.raises(NotFoundError):
        client.request("GET", f"{http.url}/v1/decks")
