"""What holds for a `Judge`, in process and over HTTP."""

import os
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from cards import builtin_deck, folder_deck, picture_card
from judge import LocalJudge
from judge.errors import BadInputError, JudgeUnavailableError, WordJudgeError
from judge.protocol import Question
from judge.rulings.book import StoredRulings
from judge.service.client import HttpJudge
from judge.service.http import limits
from judge.store import HOUSEHOLD, open_database
from tests.judge.service.conftest import drawing

FARM = builtin_deck().card("farmyard")


@pytest.fixture(params=["local", "http"])
def judge(request, real_judge, serve, tmp_path):
    if request.param == "http":
        with closing(HttpJudge(serve().url)) as remote:
            yield remote
    else:
        with closing(open_database(f"sqlite:///{tmp_path}/local.sqlite3")) as database:
            yield real_judge.with_rulings(StoredRulings(database, HOUSEHOLD))


@pytest.fixture
def remote(serve):
    with closing(HttpJudge(serve().url)) as judge:
        yield judge


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "default"
    folder.mkdir()
    FARM.image(700).save(folder / "náš dvor.jpg")
    (folder / "disc.png").write_bytes(drawing())
    words = "card,language,labels,accept,refuse\ndisc,en,tomato,planet,red\n"
    (folder / "cards.csv").write_text(words)
    return folder


def test_details_and_themes_reach_the_judge(judge, real_judge, folder):
    plain = folder_deck(folder).card("disc")
    told = replace(plain, details={"en": ("violin",)}, themes={"sk": ("zima",)})
    for word in ("violin", "winter"):
        verdict = judge.judge(Question(told, word, "en"))
        assert verdict == comparable(real_judge.judge(Question(told, word, "en")))
        assert verdict.probability > judge.judge(Question(plain, word, "en")).probability + 0.05


def comparable(answer):
    if isinstance(answer, WordJudgeError):
        return type(answer), answer.code, str(answer)
    return replace(answer, probability=pytest.approx(answer.probability, abs=0.01))


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({}, "related"),
        ({"letter": "C"}, "related"),
        ({"letter": "B"}, "wrong_letter"),
        ({"used": ["Cows"]}, "repeated"),
        ({"word": "sdfsdflk"}, "unknown_word"),
        ({"word": "zaba", "language": "sk", "exact_spelling": True}, "unknown_word"),
        ({"word": " KRAVA ", "language": "SK", "ui_language": "en", "strictness": "strict"}, "related"),
    ],
)
def test_every_option_reaches_the_judge(judge, real_judge, options, code):
    question = Question(FARM, **{"word": "cow", "language": "en", **options})
    verdict = judge.judge(question)
    assert verdict.code == code
    assert verdict == real_judge.judge(question)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"word": " "}, "empty_word"),
        ({"word": "a" * 500}, "word_too_long"),
        ({"language": "de"}, "unknown_language"),
        ({"ui_language": "de"}, "unknown_language"),
        ({"letter": "7"}, "bad_letter"),
        ({"strictness": "harsh"}, "bad_strictness"),
    ],
)
def test_bad_input_raises_alone_and_is_returned_in_a_batch(judge, options, code):
    good = Question(FARM, "cow", "en")
    with pytest.raises(BadInputError) as caught:
        judge.judge(replace(good, **options))
    assert caught.value.code == code
    before, error, after = judge.judge_batch([good, replace(good, **options), good])
    assert comparable(error) == comparable(caught.value)
    assert before == after == judge.judge(good)


def test_a_batch_may_be_empty_or_longer_than_one_request(judge):
    assert judge.judge_batch([]) == []
    words = ["cow", "pig", "tractor"] * (limits.BATCH_ITEMS // 3 + 1)
    assert [verdict.typed for verdict in judge.judge_batch([Question(FARM, w, "en") for w in words])] == words


def test_suggestions(judge, real_judge):
    options = {"letter": "K", "limit": 3, "strictness": "strict"}
    assert judge.suggest(FARM, "sk", **options) == real_judge.suggest(FARM, "sk", **options) != []


def test_a_ruling_holds_for_the_lemma_unless_switched_off(judge):
    judge.remember(FARM, "Cows", "en", accept=False)
    ruled = judge.judge(Question(FARM, "cow", "en"))
    assert (ruled.verdict, ruled.source, ruled.probability) == ("reject", "human", 0)
    assert judge.judge(Question(FARM, "cow", "en", use_rulings=False)).verdict == "accept"
    for _ in range(2):
        judge.forget(FARM, "cows", "en")
    assert judge.judge(Question(FARM, "cow", "en")).source == "model"


def test_own_pictures_are_judged_as_in_process(remote, real_judge, folder):
    deck = folder_deck(folder)
    cards = [*deck.cards, picture_card(drawing("blue"), "lone")]
    questions = [Question(card, word, "en") for card in cards for word in ("cow", "tomato", "planet", "red")]
    assert remote.judge(questions[0]) == comparable(real_judge.judge(questions[0]))
    assert remote.judge_batch(questions) == list(map(comparable, real_judge.judge_batch(questions)))
    disc = deck.card("disc")
    assert [remote.judge(Question(disc, word, "en")).verdict for word in ("planet", "red")] == [
        "accept",
        "reject",
    ]
    assert [s.word for s in remote.suggest(disc, "en")] == [s.word for s in real_judge.suggest(disc, "en")]


def test_a_ruling_on_an_own_picture(judge, folder):
    card = folder_deck(folder).card("náš dvor")
    judge.remember(card, "violin", "en", accept=True)
    assert judge.judge(Question(card, "violins", "en")).source == "human"


def test_a_picture_that_changed_spoils_only_its_own_questions(remote, folder):
    disc = folder_deck(folder).card("disc")
    (folder / "disc.png").write_bytes(drawing("green"))
    changed, fine = remote.judge_batch([Question(disc, "cow", "en"), Question(FARM, "cow", "en")])
    assert "has changed" in str(changed)
    assert fine.verdict == "accept"


@pytest.mark.parametrize("word", ["c\x00w", "\udcc4cow", "🐄", "<b>cow</b>", os.devnull])
def test_odd_text_gets_the_same_answer(remote, real_judge, word):
    questions = [Question(FARM, word, "en")]
    assert list(map(comparable, remote.judge_batch(questions))) == list(
        map(comparable, real_judge.judge_batch(questions))
    )


def test_32_callers_with_new_words_get_the_verdicts_of_one(remote, tmp_path, monkeypatch):
    kinds = ["muddy", "sleepy", "rusty", "noisy", "spotted", "shiny", "hungry", "ancient"]
    words = [f"{kind} {thing}" for kind in kinds for thing in ("heifer", "ploughshare", "oboe", "sextant")]
    questions = [Question(FARM, word, "en") for word in words]
    with ThreadPoolExecutor(32) as pool:
        together = list(pool.map(remote.judge, questions))
    # With a cache of its own, or it would only read back the vectors made for the 32.
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path / "alone"))
    alone = LocalJudge()
    assert [comparable(alone.judge(question)) for question in questions] == together


def test_an_unreachable_judge_is_one_sentence():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(JudgeUnavailableError, match="cannot be reached"):
            HttpJudge(f"127.0.0.1:{closed.getsockname()[1]}").judge(Question(FARM, "cow", "en"))


@pytest.mark.parametrize(("status", "body"), [(200, b"<html>"), (200, b"{}"), (404, b"[]"), (502, b"")])
def test_another_kind_of_server_is_one_sentence(status, body):
    class Other(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Other) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        with pytest.raises(JudgeUnavailableError, match="does not answer as a wordjudge service"):
            HttpJudge(f"http://127.0.0.1:{server.server_port}").judge(Question(FARM, "cow", "en"))


@pytest.mark.parametrize("url", ["", "ftp://127.0.0.1", "http://127.0.0.1:port", "http://127.0.0.1:99999"])
def test_a_bad_address_is_bad_input(url):
    with pytest.raises(BadInputError, match="address"):
        HttpJudge(url)


def test_a_missing_key_names_the_variable(serve):
    url, question = serve(keys={"secret": "ann"}).url, Question(FARM, "cow", "en")
    with pytest.raises(JudgeUnavailableError, match="WORDJUDGE_API_KEY"):
        HttpJudge(url).judge(question)
    assert HttpJudge(url, "secret").judge(question).verdict == "accept"
