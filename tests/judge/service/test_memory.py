"""What callers send does not stay in memory. bench/uploads.py measures the whole process."""

import gc
import tracemalloc

import pytest

from judge.service.http.limits import MEGABYTE
from tests.judge.service.conftest import drawing, wait_until
from tests.judge.service.tables import ServedFake, ok


class Hoarder(ServedFake):
    """Keeps every card that it has looked at, as the real judge's caches do."""

    def __init__(self):
        super().__init__()
        self.cards = []

    def judge(self, question):
        self.cards.append(question.card)
        question.card.image(16)
        return super().judge(question)


@pytest.fixture
def traced():
    tracemalloc.start()
    yield tracemalloc.get_traced_memory
    tracemalloc.stop()


def padded(number, size):
    return drawing() + bytes([number]) * size


def test_a_picture_sent_with_its_word_is_let_go(serve, traced):
    judge = Hoarder()
    http = serve(judge)
    before, _ = traced()
    for number in range(10):
        files = {"picture": padded(number, 10 * MEGABYTE)}
        ok(http.post("/v1/judge/picture", files=files, data={"word": "cow", "language": "en"}))
    gc.collect()
    assert len({card.fingerprint for card in judge.cards if card.id == "picture"}) == 10
    assert traced()[0] - before < 50 * MEGABYTE


def test_kept_pictures_stay_in_the_database(serve, traced):
    http = serve(Hoarder())
    before, _ = traced()
    for number in range(10):
        picture = ok(http.post("/v1/pictures", content=padded(number, 10 * MEGABYTE)))
        ok(http.post("/v1/judge", json={"card": "a", "picture": picture, "word": "cow", "language": "en"}))
    gc.collect()
    assert traced()[0] - before < 50 * MEGABYTE


def test_a_deck_of_many_small_files_waits_on_disk(serve, traced, tmp_path, monkeypatch):
    # Reading a file reserves the most that it may be, which counts here though it is never touched.
    monkeypatch.setattr("cards.folder.MAX_PICTURE_BYTES", MEGABYTE)
    http = serve(ServedFake())
    wait_until(http.app.state.service.warm.is_set)
    for number in range(100):
        (tmp_path / f"{number}.png").write_bytes(padded(number, MEGABYTE * 9 // 10))
    files = [("files", path.open("rb")) for path in tmp_path.glob("*.png")]
    tracemalloc.reset_peak()
    before, _ = traced()
    try:
        assert ok(http.put("/v1/decks/many", files=files))["cards"] == 100
    finally:
        for _, file in files:
            file.close()
    assert traced()[1] - before < 45 * MEGABYTE
