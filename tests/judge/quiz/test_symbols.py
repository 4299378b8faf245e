import zipfile

import pytest

from judge.errors import BadInputError, DownloadError, NotFoundError, RefusedError
from judge.quiz import symbols
from judge.quiz.art import art_card, art_credit, is_missing
from judge.quiz.bank import entry
from tests.judge.quiz.mulberry import DRAWING, FILES, archive

pytestmark = pytest.mark.usefixtures("github")


def test_one_download_gives_the_bank_its_pictures(github):
    fridge = entry("fridge/chladnička")
    assert (fridge.art, is_missing(fridge.symbol)) == ("", True)
    with pytest.raises(NotFoundError, match="wordjudge symbols"):
        art_card(fridge.symbol)
    assert symbols.download() == symbols.download() == 5
    assert github.asked == 1
    picture = art_card(fridge.art).image(100)
    assert (picture.size, picture.getpixel((50, 50))) == ((100, 100), (255, 0, 0))
    assert picture.getpixel((12, 12)) == (255, 255, 255)
    assert symbols.named("swim") == ["mulberry-to_swim"]


def test_rated_symbols_are_not_kept(tmp_path):
    symbols.install(archive(), "a.zip")
    [kept] = (tmp_path / "data").iterdir()
    assert b"for_adults" not in kept.read_bytes()
    assert "LICENSE.txt" in zipfile.ZipFile(kept).namelist()


@pytest.mark.parametrize(
    "content",
    [
        archive(top=""),
        archive(method=zipfile.ZIP_STORED),
        archive({path: text.replace("\n", "\r\n") for path, text in FILES.items()}),
        archive(FILES | {"README.md": "More", "../../outside.svg": DRAWING, "FR/frigo.svg": DRAWING}),
    ],
    ids=["no top folder", "packed otherwise", "other line endings", "other files"],
)
def test_only_the_files_that_are_used_must_be_the_same(content, tmp_path):
    assert symbols.install(content, "a.zip") == 5
    assert [path.name for path in tmp_path.rglob("*")] == ["data", "mulberry-symbols.zip"]


@pytest.mark.parametrize(
    "content",
    [
        b"<html>Sign in to this network</html>",
        archive()[:-40],
        archive({"photo.jpg": "JFIF"}),
        archive(FILES | {"EN/fridge.svg": DRAWING.replace("red", "blue")}),
        archive(FILES | {"EN/extra.svg": DRAWING}),
        archive(method=zipfile.ZIP_BZIP2),
    ],
    ids=["a page", "cut off", "another archive", "a changed drawing", "an added one", "rare packing"],
)
def test_a_wrong_archive_is_refused_and_the_installed_symbols_stay(content):
    symbols.install(archive(), "a.zip")
    with pytest.raises(BadInputError, match="not the whole ZIP archive"):
        symbols.install(content, "b.zip")
    assert art_card("mulberry-fridge").image(20).getpixel((10, 10)) == (255, 0, 0)


@pytest.mark.parametrize("limit", ["MAX_ARCHIVE_BYTES", "MAX_UNPACKED_BYTES", "MAX_FILES"])
def test_limits_of_size(monkeypatch, limit):
    monkeypatch.setattr(symbols, limit, 7)
    with pytest.raises(BadInputError):
        symbols.download()
    assert not symbols.installed()


@pytest.mark.parametrize("fault", [{"status": 404}, {"length": 10**6}])
def test_a_failed_download_names_the_address_and_can_be_repeated(github, monkeypatch, fault):
    with monkeypatch.context() as patch, pytest.raises(DownloadError, match=symbols.ADDRESS):
        for name, value in fault.items():
            patch.setattr(github, name, value)
        symbols.download()
    assert symbols.download() == 5


def test_a_damaged_copy_counts_as_none_and_is_fetched_again(tmp_path):
    symbols.download()
    card = art_card("mulberry-fridge")
    (tmp_path / "data" / "mulberry-symbols.zip").write_bytes(b"PK")
    assert not symbols.installed()
    with pytest.raises(NotFoundError):
        card.image()
    assert symbols.download() == 5


def test_a_second_tap_starts_no_second_download(monkeypatch):
    def fetch():
        with pytest.raises(RefusedError, match="already"):
            symbols.download()
        return archive()

    monkeypatch.setattr(symbols, "_fetch", fetch)
    assert symbols.download() == 5


def test_only_the_sets_that_are_used_are_credited():
    assert art_credit(["mulberry-fridge", ""]) == symbols.CREDIT
    assert "Mulberry" not in art_credit(["1F415"])
    assert all(name in art_credit(["1F415", "mulberry-fridge"]) for name in ("Mulberry", "OpenMoji"))
