import io
import os
import shutil
import signal
import sys
from functools import partial

import pytest
from PIL import Image
from pypdf import PdfReader

from cards import builtin_deck
from judge import BadInputError, NotFoundError, load_deck
from judge.decks import deck_source, find_card
from judge.decks.making import describing_alone
from judge.referee.deck_check import is_weak
from judge.referee.local import LocalJudge
from tests.judge.vision import WORDS, endpoint

NAMES = ["koza", "mačka", "pes", "žaba", "=1+1", "1-2"]


def paint(path, shade):
    Image.new("RGB", (30, 20), (shade, 90, 90)).save(path)


@pytest.fixture
def deck(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return partial(command, "deck")


@pytest.fixture
def looked_at(monkeypatch):
    """Naming a deck and writing its table do not depend on the model."""
    seen = []
    monkeypatch.setattr(LocalJudge, "check", lambda _: None)
    monkeypatch.setattr(LocalJudge, "prepare", lambda _, cards, progress: seen.extend(cards))
    return seen


@pytest.fixture
def pets(tmp_path):
    folder = tmp_path / "Naše zvieratá"
    folder.mkdir()
    for shade, name in enumerate(NAMES):
        paint(folder / f"{name}.png", shade)
    return folder


def pages(path):
    read = PdfReader(io.BytesIO(path.read_bytes())).pages
    return [" ".join(page.extract_text(extraction_mode="layout").split()) for page in read]


def test_a_new_deck_is_looked_at_named_and_given_a_table(deck, pets, looked_at):
    (pets / "zoznam.docx").write_text("x")
    version = load_deck(pets).version
    status, said = deck("new", pets, "--lang", "sk")
    assert status == 0
    assert "má 6 kariet" in said
    assert "Vynechávam „zoznam.docx“" in said
    assert "wordjudge play --deck nase-zvierata --lang sk" in said
    assert len(looked_at) == 6
    assert load_deck("nase-zvierata").version == version
    assert len(load_deck("nase-zvierata").notes) == 1
    assert deck_source("Nase-Zvierata") == str(pets.resolve())


@pytest.mark.parametrize(
    ("lang", "start"), [("sk", "karta;jazyk;názov;popis;detaily;témy;uznať;"), ("en", "card,language,")]
)
def test_the_table_can_be_filled_in_and_holds_no_formula(deck, pets, looked_at, lang, start):
    deck("new", pets, "--lang", lang)
    text = (pets / "cards.csv").read_text("utf-8-sig")
    assert text.startswith(start)
    assert "\n=" not in text
    comma = start[-1]
    (pets / "cards.csv").write_text(
        text.replace(f"{comma}{lang}{comma}", f"{comma}{lang}{comma}Ľad"), "utf-8"
    )
    assert [card.title for card in load_deck(pets).cards] == [{lang: "Ľad"}] * 6


def test_a_table_is_never_overwritten(deck, pets, looked_at):
    (pets / "Cards.CSV").write_text("card,language,title\npes,en,Rex\n")
    assert "left as they are" in deck("new", pets)[1]
    assert not (pets / "cards.csv").exists() or (pets / "cards.csv").samefile(pets / "Cards.CSV")
    assert "pes    Rex" in deck("list", "nase-zvierata")[1]


def test_a_name_stays_with_its_folder_until_that_is_gone(deck, pets, looked_at, tmp_path):
    other = shutil.copytree(pets, tmp_path / "other" / pets.name)
    deck("new", pets)
    assert "nase-zvierata-2" in deck("new", other)[1]
    for taken in ("nase-zvierata", "Default", "?"):
        assert deck("new", other, "--name", taken)[0] == 2
    moved = pets.rename(tmp_path / "other" / "moved")
    assert "not found" in deck("list")[1]
    assert "which is gone" in deck("list", "nase-zvierata")[1]
    deck("new", moved, "--name", "nase-zvierata")
    assert deck_source("nase-zvierata") == str(moved.resolve())
    assert deck("forget", "nase-zvierata")[0] == 0
    assert "moved" not in deck("list")[1]
    assert len(load_deck(moved).cards) == 6


def test_a_folder_that_is_here_comes_before_a_short_name(deck, pets, looked_at, tmp_path):
    (tmp_path / "zoo").mkdir()
    said = deck("new", pets, "--name", "zoo")[1]
    assert deck_source("zoo") == str((tmp_path / "zoo").resolve())
    assert "--deck zoo" not in said


def test_the_list_gives_number_id_and_title(deck):
    card = builtin_deck().card("pond")
    rows = [line.split(maxsplit=2) for line in deck("list", "default", "--lang", "sk")[1].splitlines()]
    assert [str(card.number), "pond", "Pri rybníku"] in rows
    assert find_card(builtin_deck(), str(card.number)) is card


@pytest.mark.parametrize(("paper", "size"), [("A4", (595, 842)), ("letter", (612, 792))])
def test_the_printed_game(deck, pets, tmp_path, paper, size):
    (pets / "credit.txt").write_text("Fotila Ľubica", "utf-8")
    assert deck("print", pets, "--lang", "sk", "--paper", paper)[0] == 0
    pdf = tmp_path / "nase-zvierata-sk.pdf"
    rules, board, pieces, cards = pages(pdf)
    assert "wordjudge judge 1 SLOVO --lang sk --deck" in rules
    assert {"ŠTART", "CIEĽ", *map(str, range(1, 31))} <= set(board.split())
    assert {"Č", "CH", "Š", "Ž"} <= set(pieces.split())
    assert cards.split() == [*"123456", "Fotila", "Ľubica"]
    assert {(round(p.mediabox.width), round(p.mediabox.height)) for p in PdfReader(pdf).pages} == {size}


def test_a_long_credit_is_printed_whole(deck, pets, tmp_path):
    (pets / "credit.txt").write_text("A photographer. " * 100 + "Zed.")
    deck("print", pets, "--out", "game.pdf")
    assert "Zed." in pages(tmp_path / "game.pdf")[-1]


def test_a_file_is_replaced_only_when_asked(deck, pets, tmp_path):
    (tmp_path / "game.pdf").write_text("mine")
    for out in ("game.pdf", "nowhere/game.pdf", pets / "pes.png"):
        assert deck("print", pets, "--out", out)[0] == 2
    assert (tmp_path / "game.pdf").read_text() == "mine"
    assert deck("print", pets, "--out", "game.pdf", "--force")[0] == 0
    assert len(pages(tmp_path / "game.pdf")) == 4


def test_a_printed_number_never_finds_another_card(deck, pets):
    deck("print", pets)
    paint(pets / "auto.png", 100)
    paint(pets / "4.png", 101)
    (pets / "koza.png").unlink()
    changed = load_deck(pets)
    assert find_card(changed, "5").id == "pes"
    with pytest.raises(NotFoundError, match="'koza', has left"):
        find_card(changed, "3")
    with pytest.raises(BadInputError, match="4 is printed on the card 'mačka'"):
        find_card(changed, "4")
    assert find_card(changed, str(changed.card("4").number)).id == "4"


def test_a_letter_is_weak_below_two_cards_a_table():
    cases = [(1, 6), (2, 6), (23, 144), (24, 144)]
    assert [is_weak(*case) for case in cases] == [True, False, True, False]


@pytest.mark.slow
def test_the_check_says_what_the_real_judge_sees(deck, tmp_path):
    folder = tmp_path / "two"
    folder.mkdir()
    for name in ("a", "b"):
        (folder / f"{name}.png").write_bytes(builtin_deck().card("snowman").png())
    status, said = deck("check", folder, "--lang", "sk")
    lines = {line.split()[0]: line for line in said.splitlines() if line}
    assert status == 0
    assert "snehuliak" in lines["1"]
    assert "slabé" not in lines["S"]
    assert "--letters-out" in said
    assert "„b“ je ten istý obrázok ako „a“" in said
    assert "pridajte ešte 4 obrázky" in said


@pytest.fixture
def model(monkeypatch):
    with endpoint() as server:
        monkeypatch.setenv("WORDJUDGE_DESCRIBE_URL", server.address)
        monkeypatch.setenv("WORDJUDGE_DESCRIBE_MODEL", "small")
        yield server


def test_describing_is_off_until_an_endpoint_is_named(deck, pets):
    status, said = deck("describe", pets)
    assert (status, "--describe-url" in said) == (2, True)


@pytest.mark.parametrize(("answer", "sent"), [("", 0), ("nie", 0), ("Áno", 6)])
def test_describing_says_where_the_pictures_go_and_asks(deck, pets, model, monkeypatch, answer, sent):
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{answer}\n"))
    sys.stdin.isatty = lambda: True
    assert deck("describe", pets, "--lang", "sk")[1].startswith(f"Na adresu {model.address} sa modelu small")
    assert len(model.asked) == sent


def test_describing_goes_on_where_it_stopped(deck, pets, model):
    model.replies += [f"{WORDS}, shit", "Sorry.", lambda _: os.kill(os.getpid(), signal.SIGINT), WORDS, None]
    status, said = deck("describe", pets)
    assert status == 130
    for part in ("1 word was dropped", "no usable words", "5 pictures are not described"):
        assert part in said
    status, said = deck("describe", pets)
    assert (status, "4 pictures are not" in said, "cannot be reached" in said) == (1, True, True)
    assert [deck("describe", pets)[0] for _ in range(2)] == [0, 0]
    assert len(model.asked) == 3 + 2 + 4
    assert [card.details for card in load_deck(pets).cards] == [{"en": ("ladder", "envelope")}] * 6
    assert load_deck(pets).notes == ()


def test_describing_leaves_a_persons_table_alone_and_deleted_words_stay_away(deck, pets, model):
    many = ",".join(f"word{number}" for number in range(57))
    own = f"Karta;Jazyk;Popis;Neuznať;Moja poznámka\npes;en;dog;pram;Dunčo\nkoza;en;{many};;\n".encode(
        "cp1250"
    )
    (pets / "cards.csv").write_bytes(own)
    deck("describe", pets, "--lang", "sk")
    assert (pets / "cards.csv").read_bytes() == own
    assert load_deck(pets).card("pes").labels == {"en": ("dog", "violin")}
    goat = load_deck(pets).card("koza")
    assert (len(goat.labels["en"]), goat.details, goat.themes) == (
        58,
        {"en": ("ladder",)},
        {"en": ("winter",)},
    )

    table = pets / "described.csv"
    table.write_text(table.read_text("utf-8-sig").replace("ladder, envelope", ""), "cp1250")
    (pets / "pes.png").rename(pets / "Dunčo.png")
    paint(pets / "žaba.png", 200)
    assert "'žaba' has changed" in deck("list", pets)[1]
    deck("describe", pets)
    assert len(model.asked) == 7
    assert [card.id for card in load_deck(pets).cards if card.details] == ["žaba"]
    assert load_deck(pets).card("dunčo").themes == {"en": ("winter", "nostalgia")}


@pytest.mark.parametrize(
    "text", ["my,own\nfile,here\n", "fingerprint,remark\nabc,mine\n", "fingerprint,version\nabc,2\n"]
)
def test_a_described_csv_that_would_lose_something_is_not_rewritten_and_the_deck_opens(
    deck, pets, model, text
):
    (pets / "described.csv").write_text(text)
    status, said = deck("describe", pets)
    assert (status, "described.csv" in said, model.asked) == (2, True, [])
    assert (pets / "described.csv").read_text() == text
    assert (len(load_deck(pets).cards), len(load_deck(pets).notes)) == (6, 1)


def test_a_deck_is_described_in_one_window_at_a_time(deck, pets, model):
    with describing_alone(pets):
        assert "another window" in deck("describe", pets)[1]
    assert model.asked == []
