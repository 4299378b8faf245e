import io
import unicodedata

import openpyxl
import pytest

from cards import spreadsheet
from cards.spreadsheet import read_table, split_items
from tests.cards.wording import notes_of, refused, worded
from tests.cards.workbooks import ods, rewritten, xls

COLUMNS = {"pupil": ["žiak"], "word": ["slovo"], "card": ["karta"]}
CLEAN = "pupil,word\nĽuboš,žaba\nSoňa,šťava\n"
ROWS = [("Ľuboš", "žaba"), ("Soňa", "šťava")]


def read(content):
    return read_table(content, COLUMNS, optional=["card"], name="class.csv")


def pairs(content):
    return [(row["pupil"], row["word"]) for row in read(content).rows]


def workbook(merged=(), **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250"],
)
def test_encodings_and_delimiters(encoding, delimiter):
    assert pairs(CLEAN.replace(",", delimiter).encode(encoding)) == ROWS


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n,,,\n\n"),
        CLEAN.replace(",", " ,\xa0"),
        CLEAN.replace("pupil,word", " ZIAK ,Slovo:"),
        CLEAN.replace("Soňa", "pupil,word\nSoňa"),
        CLEAN.rstrip(),
        f"```csv\n{CLEAN}```\n",
        "sep=:\n" + CLEAN.replace(",", ":"),
        "Trieda 3.A, pondelok, slovo\n\n" + CLEAN.replace(",", ";"),
        unicodedata.normalize("NFD", CLEAN),
    ],
)
def test_untidy_files_read_like_the_clean_one(text):
    assert pairs(text.encode()) == ROWS


def test_rows_are_numbered_as_excel_shows_them():
    table = read(b'sep=;\nTitle\n\nword;note;pupil\n"two\nlines";;Eva\n\npes\n')
    assert [(row.number, row["pupil"], row["card"]) for row in table.rows] == [(4, "Eva", ""), (6, "", "")]
    assert (tuple(table.columns), table.other_headers) == (("word", "pupil"), ("note",))


def test_a_row_split_by_an_unquoted_comma_is_flagged():
    bad, good = read(b"pupil,word\nMala, Eva,pes\nJan,dom\n").rows
    assert "more cells" in worded(bad.problem)
    assert good.problem is None


def test_a_workbook_gives_text_from_the_sheet_that_has_the_table():
    rows = [["3.A"], [], ["Žiak", "Slovo", "Karta"], ["Eva", "=1+1", 7.0, "a remark"]]
    (row,) = read(workbook(notes=[["hello"]], answers=rows)).rows
    assert (row.number, row.cells, row.problem) == (4, {"pupil": "Eva", "word": "=1+1", "card": "7"}, None)


def test_a_cell_merged_downwards_belongs_to_each_of_its_rows():
    rows = [["3.A"], ["pupil", "word"], ["Eva", "pes"], [None, "dom"], [None, "les"]]
    assert pairs(workbook(["A1:B1", "A3:A4"], A=rows)) == [("Eva", "pes"), ("Eva", "dom"), ("", "les")]


def test_two_fitting_sheets_are_an_ambiguity():
    rows = [["pupil", "word"], ["Eva", "pes"]]
    with refused("'A', 'B'"):
        read(workbook(A=rows, B=rows))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\n\n", "no column 'pupil', 'word'"),
        (b"pupil,answer\nEva,pes\n", "no column 'word'"),
        (b"pupil,word,slovo\n", "two columns for 'word'"),
        (b'pupil,word\nEva,"pes\nJan,dom\n', "row 2: a quote"),
        (b'pupil,word\nEva,"pes\nJan,"dom"\n', "row 2: a quote"),
        (CLEAN.encode() + "Ján,dom".encode("cp1250"), "mixes encodings"),
        (b"pupil,word\nEva,\xa4\xf7\xb0\xfe\n", "stray symbols.*encoding"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "no text"),
        (b"PK\x03\x04 half a workbook", "damaged"),
        (b"\xd0\xcf\x11\xe0 old", "save it as XLSX"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(content, cause):
    with refused(f"'class.csv'.*{cause}"):
        read(content)


def test_the_row_limit_refuses_and_never_cuts(monkeypatch):
    monkeypatch.setattr(spreadsheet, "MAX_ROWS", 3)
    assert pairs(CLEAN.encode()) == ROWS
    for content in ((CLEAN + "a,b\n" * 9).encode(), workbook(A=[["pupil", "word"], *ROWS, *ROWS])):
        with refused("over 3 rows"):
            read(content)


def strict(**sheets):
    return rewritten(
        workbook(**sheets),
        (b"schemas.openxmlformats.org/spreadsheetml/2006/main", b"purl.oclc.org/ooxml/spreadsheetml/main"),
        (b"schemas.openxmlformats.org/officeDocument/2006/", b"purl.oclc.org/ooxml/officeDocument/"),
    )


@pytest.mark.parametrize("saved", [workbook, strict, ods, xls])
def test_every_kind_of_workbook_reads_alike(saved):
    table = read(
        saved(notes=[["hello"]], A=[["3.A"], ["Žiak", "Slovo", "Karta"], *([*row, 7] for row in ROWS)])
    )
    assert [(row.number, *row.cells.values()) for row in table.rows] == [
        (3, *ROWS[0], "7"),
        (4, *ROWS[1], "7"),
    ]
    assert notes_of(table) == ["class.csv: the table is on one sheet, and these were not read: 'notes'."]


MERGED = [
    ["3.A"],
    [],
    [],
    ["", "", "pupil", "word"],
    ["", "", "Eva", "pes"],
    ["", "", "", "dom"],
    ["", "", "", "les"],
]


def merged_ods():
    """As LibreOffice writes it, with runs of empty rows and cells counted."""
    text = b'office:value-type="string"><text:p>'
    empty = b"<table:table-cell " + text + b"</text:p></table:table-cell>"
    return rewritten(
        ods(notes=[["hello"]], A=MERGED),
        (
            b"<table:table-row></table:table-row>" * 2,
            b'<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>',
        ),
        (empty * 2, b'<table:table-cell table:number-columns-repeated="2"/>'),
        (empty, b"<table:covered-table-cell/>"),
        (text + b"Eva", b'table:number-rows-spanned="2" ' + text + b"Eva"),
    )


@pytest.mark.parametrize(
    "saved",
    [merged_ods, lambda: xls([(4, 5, 2, 2)], A=MERGED), lambda: strict(merged=["C5:C6"], A=MERGED)],
    ids=["ods", "xls", "strict"],
)
def test_merged_cells_read_alike_in_every_kind_of_workbook(saved):
    assert pairs(saved()) == [("Eva", "pes"), ("Eva", "dom"), ("", "les")]


@pytest.mark.parametrize("saved", [workbook, strict])
def test_a_failed_formula_shows_its_error(saved):
    assert pairs(saved(A=[["pupil", "word"], ["Eva", "#N/A"]])) == [("Eva", "#N/A")]


def test_a_workbook_with_a_cell_far_away_is_refused_not_loaded():
    far = rewritten(strict(A=[["pupil", "word"], ["Eva", "pes"]]), (b'r="B2"', b'r="Z1048576"'))
    with refused("too big"):
        read(far)


def test_a_formula_that_gave_nothing_is_empty_and_excels_line_break_is_one():
    content = workbook(A=[["pupil", "word"], ["Eva", '=IF(1,"","")'], ["Ján", "pes_x000D_"]])
    assert pairs(rewritten(content, (b'<c r="B2">', b'<c r="B2" t="str">'))) == [("Eva", ""), ("Ján", "pes")]


def test_whatever_is_filled_and_not_used_is_named():
    table = read(b"Teacher;Mrs Nova\npupil;mark;word;empty;\nEva;1;pes;;late\n;;;;total\n")
    assert [note.removeprefix("class.csv: ") for note in notes_of(table)] == [
        "what stands above the header is not used (row 1).",
        "the column 'mark' is not used.",
        "what has no heading is not used (E3, E4).",
    ]


def test_of_two_columns_with_one_meaning_an_empty_one_gives_way():
    assert pairs("pupil,žiak,word\n,Eva,pes\n".encode()) == [("Eva", "pes")]


@pytest.mark.parametrize(
    "cell",
    [
        "cow, ice cream; t-shirt",
        "cow/ice cream / t-shirt",
        "1) cow 2) ice cream 3) t-shirt",
        "1.cow, 2. ice cream,3. t-shirt",
        "(1) cow (2) ice cream (3) t-shirt",
        "a) cow b) ice cream c) t-shirt",
        "• cow • ice cream • t-shirt",
        "- cow\r\n-ice cream\n* t-shirt",
        "cow - ice cream + t-shirt",
    ],
)
def test_a_list_in_a_cell_is_split_however_it_is_written(cell):
    assert split_items(cell) == ["cow", "ice cream", "t-shirt"]


@pytest.mark.parametrize(
    "cell", ["St. Bernard", "3D printer", "=1+1", "2.5 litres", "cow(s)", "n/a", "<b>cow</b>"]
)
def test_what_is_no_list_stays_whole(cell):
    assert split_items(cell) == [cell]


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8", "utf-16"])
@pytest.mark.parametrize("name", ["Žigmund", "Šimon", "Soňa", "Ľuba", "Ján", "Ann"])
def test_a_short_list_is_read_rightly_and_without_a_note(name, encoding):
    table = read(f"pupil,word\n{name},a\n".encode(encoding))
    assert (table.rows[0]["pupil"], table.notes) == (name, ())


@pytest.mark.parametrize("encoding", ["cp852", "mac_latin2"])
@pytest.mark.parametrize("name", ["Ján", "Šimon", "Mária", "Soňa", "Dušan", "Baláž", "Poláková", "Eliška"])
def test_a_file_from_dos_or_an_old_mac_is_refused_not_garbled(name, encoding):
    for text in (CLEAN, f"pupil,word\n{name},pes\n"):
        with refused("stray symbols"):
            read(text.encode(encoding))


@pytest.mark.parametrize("cell", ["Ema\xa0Malá", "V\xa0lese", "Zoë Schäfer", "Vojtěch", "François", "don’t"])
def test_what_only_looks_stray_is_read(cell):
    assert read(f"pupil,word\nŽofia,{cell}\n".encode("cp1250")).rows[0]["word"] == cell.replace("\xa0", " ")


@pytest.mark.parametrize(
    "quirk",
    [
        (b'<family val="2"', b'<family val="34"'),
        (b'patternType="gray125"', b'patternType="grey"'),
        (b'<color theme="1"', b'<color rgb="red"'),
    ],
)
def test_a_workbook_with_quirky_styles_opens(quirk):
    assert pairs(rewritten(workbook(A=[["pupil", "word"], *ROWS]), quirk)) == ROWS
