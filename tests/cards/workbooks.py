"""Workbooks in the formats that openpyxl does not write."""

import io
import zipfile

import xlwt

_NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
)


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def rewritten(workbook, *replacements):
    archive = zipfile.ZipFile(io.BytesIO(workbook))
    members = {name: archive.read(name) for name in archive.namelist()}
    for old, new in replacements:
        assert any(old in data for data in members.values())
        members = {name: data.replace(old, new) for name, data in members.items()}
    return zipped(members)


def ods(**sheets):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    tables = "".join(
        f'<table:table table:name="{title}">'
        + "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
        + "</table:table>"
        for title, rows in sheets.items()
    )
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {_NAMESPACES}>{body}</office:document-content>",
        }
    )


def xls(merged=(), **sheets):
    book = xlwt.Workbook()
    for title, rows in sheets.items():
        sheet = book.add_sheet(title)
        for number, row in enumerate(rows):
            for place, value in enumerate(row):
                sheet.write(number, place, value)
        for top, bottom, left, right in merged:
            sheet.merged_ranges.append((top, bottom, left, right))
    book.save(content := io.BytesIO())
    return content.getvalue()
