import pytest

from judge.service.http.limits import BODY_BYTES
from tests.judge.quiz.mulberry import FILES, archive, offered
from tests.judge.service.conftest import problem


@pytest.fixture(autouse=True)
def github(monkeypatch, tmp_path):
    with offered(monkeypatch, tmp_path / "data") as server:
        yield server


def test_only_a_teacher_downloads_and_a_failure_is_explained(http, github):
    assert http.post("/v1/symbols/download", headers={"Authorization": ""}).status_code == 401
    assert (github.asked, http.get("/v1/symbols").json()["count"]) == (0, 0)
    github.status = 500
    assert problem(http.post("/v1/symbols/download")) == (424, "download_failed")
    github.status = 200
    assert http.post("/v1/symbols/download").json()["count"] == 5
    assert http.get("/v1/art/mulberry-fridge/image").headers["content-type"] == "image/png"
    assert problem(http.get("/v1/art/mulberry-for_adults/image")) == (404, "unknown_card")


def test_an_archive_may_be_larger_than_other_requests(http):
    assert problem(http.put("/v1/symbols", content=b"no archive")) == (422, "bad_symbols")
    large = archive(FILES | {"manual.pdf": " " * 2 * BODY_BYTES}, method=0)
    assert http.put("/v1/symbols", content=large).json()["count"] == 5
