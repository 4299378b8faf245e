"""Wherever a language is taken, a tag such as `en-GB` is one, and the answer has the plain code."""

import pytest

from cards import builtin_deck, folder_deck
from cli.system_language import readers_language
from judge import Question
from tests.judge.service.conftest import drawing, problem


@pytest.mark.parametrize("tag", ["sk-SK", "sk_SK", "SK", "sk_SK.UTF-8"])
def test_judging(http, real_judge, tag):
    asked = {"word": "krava", "language": tag, "ui_language": "en-GB"}
    verdict = http.post("/v1/judge", json=asked | {"card": "farmyard"}).json()
    in_process = real_judge.judge(Question(builtin_deck().card("farmyard"), **asked))
    assert (verdict["language"], verdict["verdict"]) == ("sk", "accept")
    assert verdict == in_process.to_dict()
    assert readers_language(["play", "--lang", tag]) == "sk"


@pytest.mark.parametrize("tag", ["de-DE", "cs-SK", "", "enx"])
def test_another_language_is_refused(http, tag):
    response = http.post("/v1/judge", json={"card": 1, "word": "cow", "language": tag})
    assert problem(response) == (422, "unknown_language")


def test_a_pictures_words_under_two_tags_all_count(http):
    picture = http.post("/v1/pictures", content=drawing()).json()
    picture["accept"] = {"en-GB": ["lorry"], "en-US": ["truck"]}
    items = [{"picture": picture, "word": word, "language": "en"} for word in ("lorry", "truck")]
    results = http.post("/v1/judge/batch", json={"items": items}).json()["results"]
    assert [(each["verdict"], each["probability"]) for each in results] == [("accept", 1)] * 2


def test_what_is_stored_has_the_plain_code(http):
    ruling = {"card": "farmyard", "word": "violin", "language": "en-GB", "accept": True}
    (stored,) = http.post("/v1/rulings", json=ruling).json()["rulings"]
    assert stored["language"] == "en"
    query = {"fingerprint": stored["fingerprint"], "lemma": "violin", "language": "EN-us"}
    assert http.delete("/v1/rulings", params=query).status_code == 204

    game = http.post("/v1/games?ui_language=en_GB", json={"language": "sk-SK", "lobby": True}).json()
    assert game["state"]["options"]["language"] == "sk"
    assert http.get("/v1/daily?player=Ema&language=sk-SK&ui_language=").json()["language"] == "sk"
    unit = {"title": "Pets", "words": [{"targets": {"en-GB": ["dog"]}, "art": "1F415"}]}
    assert http.put("/v1/units/5e1f07c2", json=unit).json()["words"][0]["targets"] == {"en": ["dog"]}


def test_a_decks_file(tmp_path):
    (tmp_path / "red.png").write_bytes(drawing())
    (tmp_path / "cards.csv").write_text("card,language,accept\nred,en-AU,ute\nred,sk_SK,lopta\n")
    assert folder_deck(tmp_path).card("red").accept == {"en": ("ute",), "sk": ("lopta",)}
