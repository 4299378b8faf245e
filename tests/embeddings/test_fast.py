"""The fast path: its vectors against the reference back end's, and how its files are made and kept."""

import random
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image
from sentencepiece import SentencePieceProcessor

from cards import builtin_deck
from embeddings.download import fetch
from embeddings.encoder import unit
from embeddings.errors import ModelError
from embeddings.fast.encoders import MiniLmEncoder
from embeddings.fast.files import NetworkFiles
from embeddings.fast.pieces import UnigramPieces
from embeddings.model import CachedModel, load_encoder, takes_fast_path
from embeddings.spec import DEFAULT_MODEL, MEANING_MODEL, ModelSpec
from tests.embeddings.conftest import cosines

pytestmark = pytest.mark.slow

# None of these is among the texts that the network's rounding is centred on.
WORDS = ["zeugma", "Rocking Horse", "mother-in-law", "o'clock", "gloom", "žeriavnik", "ĽADOBOREC", "kôň"]
CAPTIONS = [f"{start} {word}" for start in ("a picture of", "na obrázku je") for word in WORDS]
ODD_TEXTS = [
    "",
    "x",
    "two  spaces",
    "crème brûlée 🐄",
    "猫 ᚠ",
    "veľký hnedý pes beží po lúke za loptou " * 20,
]
BOXES = [(0, 0, 1, 1), (0, 0, 0.5, 0.5), (0.43, 0.21, 0.79, 0.57), (1, 1, 1, 1)]


@pytest.fixture(scope="module")
def siglip(tmp_path_factory):
    return CachedModel(DEFAULT_MODEL, tmp_path_factory.mktemp("cache"), print)


def test_captions_are_the_references(siglip, reference):
    fast, exact = siglip.texts(CAPTIONS), reference.encode_texts(CAPTIONS)
    assert cosines(fast, exact).min() > 0.995
    # The judge uses what is left once the part common to all words is taken away.
    common = exact.mean(axis=0)
    assert cosines(unit(fast - common), unit(exact - common)).mean() > 0.99
    assert cosines(siglip.texts(ODD_TEXTS), reference.encode_texts(ODD_TEXTS)).min() > 0.99


def test_a_caption_of_any_length_is_the_references(siglip, reference):
    longest = "a picture of an old red barn by the river in the rain at night with two cows"
    texts = [" ".join(longest.split()[:length]) for length in range(8, 18)]
    assert cosines(siglip.texts(texts), reference.encode_texts(texts)).min() > 0.995


def test_meanings_are_the_references(tmp_path):
    texts = WORDS + ODD_TEXTS
    exact = load_encoder(MEANING_MODEL, fetch(MEANING_MODEL, print), print).encode_texts(texts)
    assert cosines(CachedModel(MEANING_MODEL, tmp_path, print).texts(texts), exact).min() > 0.99999


def test_texts_are_cut_into_the_pieces_that_sentencepiece_gives():
    path = fetch(MEANING_MODEL, print) / "sentencepiece.bpe.model"
    ours, library = UnigramPieces(path), SentencePieceProcessor(model_file=str(path))
    chance = random.Random(0)
    parts = [
        *WORDS,
        *ODD_TEXTS[:-1],
        "<s>",
        "<unk>",
        "ᚠᚢ",
        "ﬁ",
        " ",
        "-",
        "nej",
        "ovať",
        "ness",
        "international",
    ]
    for _ in range(500):
        text = "".join(chance.choices(parts, k=3)).lower()
        mine, theirs = ours.encode(text), library.encode(text)
        # `x` + `xx` is as likely as `xx` + `x`, and rounding decides.
        assert sorted(mine) == sorted(theirs), text


@pytest.mark.parametrize("size", [(640, 640), (700, 300), (40, 60)])
def test_pictures_are_the_references(siglip, reference, size):
    picture = builtin_deck().card("farmyard").image().resize(size, Image.Resampling.LANCZOS)
    fast = siglip.regions(str(size), lambda: picture, BOXES)
    assert cosines(fast, reference.encode_regions(picture, BOXES)).min() > 0.9999


def test_a_caption_does_not_depend_on_its_batch(siglip, tmp_path):
    alone = CachedModel(DEFAULT_MODEL, tmp_path, print).texts(CAPTIONS[3:4])
    np.testing.assert_allclose(alone[0], siglip.texts(CAPTIONS)[3], atol=1e-6)


def test_neither_torch_nor_transformers_is_imported(siglip, tmp_path):
    siglip.check()
    code = f"""
import os, pathlib, sys
from PIL import Image
from embeddings.model import CachedModel
from embeddings.spec import DEFAULT_MODEL, MEANING_MODEL
del os.environ["ORT_DISABLE_TELEMETRY"]
for spec in MEANING_MODEL, DEFAULT_MODEL:
    model = CachedModel(spec, pathlib.Path({str(tmp_path)!r}), print)
    model.texts(["zeugma"])
model.regions("grey", lambda: Image.new("L", (9, 9)), [(0, 0, 1, 1)])
assert not {{"torch", "transformers"}} & set(sys.modules)
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=120)


def test_who_takes_the_fast_path(monkeypatch):
    assert takes_fast_path(DEFAULT_MODEL) and takes_fast_path(MEANING_MODEL)
    assert not takes_fast_path(ModelSpec(DEFAULT_MODEL.name, "another-revision"))
    monkeypatch.setenv("WORDJUDGE_DEVICE", "cuda")
    assert not takes_fast_path(DEFAULT_MODEL)
    monkeypatch.setenv("WORDJUDGE_DEVICE", "cpu")
    monkeypatch.setenv("WORDJUDGE_BACKEND", "reference")
    assert not takes_fast_path(DEFAULT_MODEL)
    monkeypatch.setenv("WORDJUDGE_BACKEND", "quick")
    with pytest.raises(ModelError, match="bad_setting"):
        takes_fast_path(DEFAULT_MODEL)


@pytest.fixture
def snapshot(tmp_path):
    """The word model in a cache of its own, with no network made yet."""
    folder = tmp_path / "repository" / "snapshots" / MEANING_MODEL.revision
    folder.mkdir(parents=True)
    for file in fetch(MEANING_MODEL, print).iterdir():
        (folder / file.name).symlink_to(file.resolve())
    yield folder
    shutil.rmtree(tmp_path)


def told_when_used(snapshot):
    notices = []
    files = NetworkFiles(
        MEANING_MODEL, snapshot, snapshot.parents[2] / "spare", lambda *told: notices.append(told)
    )
    cow, cattle, rocket = MiniLmEncoder(snapshot, files).encode_texts(["cow", "cattle", "rocket"])
    assert cow @ cattle > cow @ rocket + 0.2
    return [code for code, _ in notices]


def maker(snapshot, preamble=""):
    code = f"""
import os, pathlib, time
from embeddings.fast.files import NetworkFiles
from embeddings.spec import MEANING_MODEL
{preamble}
folder = pathlib.Path({str(snapshot)!r})
NetworkFiles(MEANING_MODEL, folder, folder.parents[2] / "spare", lambda code, _: print(code)).make_all()
"""
    return subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True)


def test_processes_that_start_together_make_a_network_once(snapshot):
    makers = [maker(snapshot) for _ in range(3)]
    assert sorted(each.communicate(timeout=120)[0] for each in makers) == ["", "", "preparing\n"]
    assert [each.returncode for each in makers] == [0, 0, 0]
    assert told_when_used(snapshot) == []


def test_a_killed_maker_leaves_nothing_in_the_way(snapshot):
    kept = snapshot.parents[1] / "wordjudge"
    with maker(snapshot, "os.fsync = lambda _: time.sleep(120)") as process:
        deadline = time.monotonic() + 60
        while not any(file.stat().st_size for file in kept.glob("*.partial")) and time.monotonic() < deadline:
            time.sleep(0.05)
        process.kill()
    assert list(kept.glob("*.partial"))
    assert told_when_used(snapshot) == ["preparing"]
    assert not list(kept.glob("*.partial"))


def test_a_damaged_network_is_made_again(snapshot):
    told_when_used(snapshot)
    (network,) = snapshot.parents[1].glob("wordjudge/*.onnx")
    network.write_bytes(network.read_bytes()[:1_000_000])
    assert told_when_used(snapshot) == ["network_damaged", "preparing"]
    assert told_when_used(snapshot) == []


def test_a_cache_that_cannot_be_written_is_said_so(snapshot):
    # A file in the folder's place stops root too, which permissions would not.
    (snapshot.parents[1] / "wordjudge").touch()
    assert told_when_used(snapshot) == ["kept_elsewhere", "preparing"]
    assert told_when_used(snapshot) == []
    spare = snapshot.parents[2] / "spare"
    shutil.rmtree(spare)
    spare.touch()
    assert told_when_used(snapshot) == ["kept_elsewhere", "not_kept", "preparing"]


def test_a_full_disk_does_not_delay_the_start(snapshot, monkeypatch):
    full = shutil.disk_usage(snapshot)._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    notices = []
    NetworkFiles(
        MEANING_MODEL, snapshot, snapshot.parents[2] / "spare", lambda *told: notices.append(told)
    ).make_all()
    assert [code for code, _ in notices] == ["kept_elsewhere", "not_kept"]
