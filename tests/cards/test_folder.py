import random
import tracemalloc
import unicodedata
from dataclasses import replace

import pillow_heif
import pytest
from openpyxl import Workbook
from PIL import Image

from cards import Card, Deck, builtin_deck, folder, folder_deck
from cards.folder import file_names, word_file
from cards.wordlist import blank_table
from tests.cards.wording import notes_of, refused
from tests.cards.workbooks import ods


def paint(path, colour="red"):
    Image.new("RGB", (16, 16), colour).save(path)


@pytest.fixture
def pets(tmp_path):
    path = tmp_path / "pets"
    path.mkdir()
    paint(path / "pes.JPG")
    paint(path / unicodedata.normalize("NFD", "žaba.png"), "green")
    return path


def with_words(pets, text, encoding="utf-8"):
    (pets / "cards.csv").write_text(text, encoding)
    return folder_deck(pets)


def test_a_folder_is_a_deck(pets):
    (pets / "credit.txt").write_text("Fotili žiaci a učiteľka z triedy 3.Č\n", "cp1250")
    deck = folder_deck(pets)
    assert [(card.deck, card.id) for card in deck.cards] == [("pets", "pes"), ("pets", "žaba")]
    assert (deck.notes, deck.credit) == ((), "Fotili žiaci a učiteľka z triedy 3.Č")
    assert deck.card(unicodedata.normalize("NFD", "ŽABA")).image().getpixel((0, 0)) == (0, 128, 0)
    assert set(deck.cards) == set(folder_deck(pets).cards)


def test_numbers_sort_as_numbers(tmp_path):
    for name in ("10", "2", "1"):
        paint(tmp_path / f"{name}.png")
    assert [card.id for card in folder_deck(tmp_path).cards] == ["1", "2", "10"]


def test_what_is_no_card_gets_a_note_and_system_litter_none(pets):
    skipped = ["notes.docx", ".secret.png", "broken.png"]
    for name in [*skipped, "Thumbs.db", "._pes.JPG", "~$cards.xlsx"]:
        (pets / name).write_bytes(b"junk")
    (pets / "more").mkdir()
    (pets / "gone.png").symlink_to(pets / "nowhere")
    deck = folder_deck(pets)
    assert len(deck.cards) == 2
    assert sorted(note.split("'")[1] for note in notes_of(deck)) == sorted([*skipped, "more", "gone.png"])


def test_clashing_ids_name_both_files(pets):
    paint(pets / "Pes.png")
    with refused(r"'Pes.png' and 'pes.JPG'"):
        folder_deck(pets)


def test_a_folder_that_is_no_deck_is_refused(pets, tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "MAX_CARDS", 1)
    causes = {tmp_path: "no usable", tmp_path / "x": "no folder", pets / "pes.JPG": "a file", pets: "over 1"}
    for path, cause in causes.items():
        with refused(cause):
            folder_deck(path)


def test_a_replaced_picture_never_passes_for_the_old_one(pets):
    before = folder_deck(pets)
    paint(pets / "pes.JPG", "blue")
    assert folder_deck(pets).version != before.version
    with refused("has changed"):
        before.card("pes").image()


def test_1200_cards_hold_no_pictures_in_memory(tmp_path):
    Image.frombytes("L", (128, 128), random.Random(1).randbytes(128 * 128)).save(tmp_path / "0.png")
    content = (tmp_path / "0.png").read_bytes()
    folder_deck(tmp_path)  # Its imports are not to be counted.
    for number in range(1, 1200):
        (tmp_path / f"{number}.png").write_bytes(content)
    tracemalloc.start()
    deck = folder_deck(tmp_path)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(deck.cards) == 1200
    assert held < 1200 * len(content) / 4


def test_words_from_slovak_excel(pets):
    plain = folder_deck(pets)
    deck = with_words(
        pets,
        "Naše zvieratá;;;;;\nKarta;Jazyk;Názov;Popis;Uznať;Neuznať\n"
        "Žaba.png;Slovenčina;Pri vode;žaba, Rybník;kŕkať;ryba\n;;;;;\nžaba;EN;;frog;;\nžaba;sk;;;skákať;\n",
        "cp1250",
    )
    frog = deck.card("žaba")
    assert deck.notes == ()
    assert frog.title == {"sk": "Pri vode"}
    assert frog.labels == {"sk": ("žaba", "rybník"), "en": ("frog",)}
    assert (frog.accept, frog.refuse) == ({"sk": ("kŕkať", "skákať")}, {"sk": ("ryba",)})
    assert frog.fingerprint == plain.card("žaba").fingerprint
    assert deck.version != plain.version


@pytest.mark.parametrize("header", ["card;language;details;themes", "Karta;Jazyk;Detaily;Témy"])
def test_details_and_themes_are_read_and_change_the_version(pets, header):
    versions = {folder_deck(pets).version}
    for row in ("pes;sk;obojok;", "pes;sk;;obojok", "pes;en;;obojok", "pes;sk;Obojok, miska;vernosť"):
        deck = with_words(pets, f"{header}\n{row}\n", "cp1250")
        versions.add(deck.version)
    assert (deck.card("pes").details, deck.card("pes").themes) == (
        {"sk": ("obojok", "miska")},
        {"sk": ("vernosť",)},
    )
    assert (len(versions), deck.notes) == (5, ())


def test_a_deck_without_details_or_themes_has_the_version_that_earlier_releases_stored():
    card = Card("pes", "d", "00ff", None, labels={"en": ("dog",)}, refuse={"sk": ("mačka",)})
    assert Deck("d", (card,)).version == "229672b0f9a8"
    bare = tuple(replace(card, details={}, themes={}) for card in builtin_deck().cards)
    assert Deck("default", bare).version == builtin_deck().version


@pytest.mark.parametrize(
    ("written", "kept", "first_unused"),
    [
        ((10, 30, 20), (10, 30, 20), None),
        ((10, 32, 20), (10, 30, 20), "'d30', 'd31'"),
        ((55, 2, 6), (55, 0, 5), "'d0', 'd1', 't5'"),
        ((200, 0, 0), (200, 0, 0), None),
        ((200, 1, 0), (200, 0, 0), "'d0'"),
    ],
)
def test_past_sixty_words_in_a_language_the_rest_are_named_and_labels_stay_whole(
    pets, written, kept, first_unused
):
    cells = (",".join(f"{kind}{n}" for n in range(count)) for kind, count in zip("ldt", written, strict=True))
    deck = with_words(pets, f"card;language;labels;details;themes\npes;en;{';'.join(cells)}\npes;sk;;kosť;\n")
    card = deck.card("pes")
    assert tuple(len(words.get("en", ())) for words in (card.labels, card.details, card.themes)) == kept
    assert card.details["sk"] == ("kosť",)
    assert [f"not used: {first_unused}." in note for note in notes_of(deck)] == (
        [True] if first_unused else []
    )


def test_bad_rows_are_noted_and_the_rest_used(pets):
    deck = with_words(
        pets, 'card,language,accept,refuse,acept\nkoza,sk,a,,b\npes,de,a\npes,sk,"kosť,dom",dom\n'
    )
    assert (deck.card("pes").accept, deck.card("pes").refuse) == ({"sk": ("kosť",)}, {"sk": ("dom",)})
    for note, cause in zip(notes_of(deck), ["'acept'", "row 2", "row 3", "'dom' is both"], strict=True):
        assert cause in note


def test_a_card_number_that_excel_shortened_is_found(pets):
    paint(pets / "007.png")
    assert with_words(pets, "card,language,labels\n7,en,spy\n").card("007").labels == {"en": ("spy",)}


def test_a_later_version_is_refused_not_misread(pets):
    assert with_words(pets, "card,language,labels,version\npes,en,dog,1\n").card("pes").labels
    with refused("update wordjudge"):
        with_words(pets, "card,language,labels,version\npes,en,dog,2\n")


@pytest.mark.parametrize("ending", ["HEIC", "hif", "avif"])
def test_a_photograph_saved_twice_is_one_card(pets, ending):
    pillow_heif.register_heif_opener()
    Image.new("RGB", (16, 16)).save(pets / f"PES.{ending}", "AVIF" if ending == "avif" else "HEIF")
    deck = folder_deck(pets)
    assert [card.id for card in deck.cards] == ["pes", "žaba"]
    assert f"'PES.{ending}' is taken for the same photograph as 'pes.JPG'" in notes_of(deck)[0]
    (pets / "pes.JPG").write_bytes(b"broken")
    assert [card.id for card in folder_deck(pets).cards] == ["PES", "žaba"]


def test_words_in_lists_and_in_several_columns(pets):
    deck = with_words(
        pets,
        "card;language;accept 1;accept 2;;refuse;remark\n"
        "pes;en;1) dog 2) guide dog;bone / tail;lead;cat mouse rat;sweet\n",
    )
    assert deck.card("pes").accept == {"en": ("dog", "guide dog", "bone", "tail", "lead")}
    for note, named in zip(notes_of(deck), ["'remark'", "E2", "'cat mouse rat'"], strict=True):
        assert named in note


def test_targets_keep_their_order_and_leave_the_version_alone(pets):
    version = folder_deck(pets).version
    deck = with_words(pets, "karta;jazyk;cieľ\npes;en;Dog, hound\npes;sk;pes\n")
    assert deck.card("pes").targets == {"en": ("dog", "hound"), "sk": ("pes",)}
    assert deck.version == version


def test_words_in_an_ods_unless_a_csv_was_saved_from_it(pets):
    (pets / "cards.ods").write_bytes(ods(A=[["card", "language", "labels"], ["pes", "en", "dog"]]))
    assert folder_deck(pets).card("pes").labels == {"en": ("dog",)}
    deck = with_words(pets, "card,language,labels\npes,en,puppy\n")
    assert deck.card("pes").labels == {"en": ("puppy",)}
    assert "'cards.ods'" in notes_of(deck)[0]


def test_a_deck_opens_beside_an_ods_that_holds_something_else(pets):
    (pets / "cards.ods").write_bytes(ods(A=[["shopping"]]))
    deck = folder_deck(pets)
    assert len(deck.cards) == 2
    assert "'cards.ods' has no column 'card'" in notes_of(deck)[0]


def test_a_blank_table_gives_way_to_the_workbook_that_was_saved_from_it(pets):
    (pets / "cards.csv").write_bytes(blank_table(["pes.JPG"], "sk", "sk"))
    book = Workbook()
    book.active.append(["karta", "jazyk", "cieľ"])
    book.active.append(["pes.JPG", "en", "dog"])
    book.save(pets / "cards.xlsx")
    deck = folder_deck(pets)
    assert (deck.card("pes").targets, deck.notes) == ({"en": ("dog",)}, ())
    assert word_file(pets).name == "cards.xlsx"
    for filled in ("card,language,title\npes,en,Rex\n", "card,language,my notes\npes,en,Rex\n"):
        with refused("both cards.csv and cards.xlsx"):
            with_words(pets, filled)


def test_a_phones_films_share_one_note_and_its_twin_is_not_listed(pets):
    for number in range(40):
        (pets / f"IMG_{number}.MOV").write_bytes(b"film")
    (pets / "pes.HEIC").write_bytes(b"twin")
    deck = folder_deck(pets)
    twins, films = notes_of(deck)
    assert "'pes.HEIC'" in twins
    assert films.startswith("Skipped 40 files") and films.endswith("'IMG_11.MOV', ….")
    assert "pes.JPG" in file_names(deck, pets)
