import io
import shutil

import pypdf
import pytest

from judge.quiz import symbols
from judge.quiz.art import is_missing
from judge.service.http.limits import BODY_BYTES
from tests.judge.quiz.mulberry import FILES, archive
from tests.judge.service.conftest import problem

pytestmark = pytest.mark.usefixtures("github")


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


def test_a_quiz_credits_its_symbols_and_opens_without_them(http, tmp_path):
    def sheet():
        content = http.get(f"/v1/quizzes/{quiz}/sheets/{form}.pdf").content
        return "".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(content)).pages)

    symbols.install(archive(), "a.zip")
    words = [{"targets": {"en": ["fridge"], "sk": ["chladnička"]}, "art": "mulberry-fridge"}]
    assert http.put("/v1/units/0123abcd", json={"title": "Ours", "words": words}).is_success
    quiz = http.post("/v1/quizzes", json={"unit": "0123abcd", "language": "en"}).json()["id"]
    [form] = [each["code"] for each in http.get("/v1/quiz-forms").json()["forms"]]
    assert "Steve Lee" in sheet()
    shutil.rmtree(tmp_path / "data")
    assert is_missing("mulberry-fridge")
    assert sheet()
