"""Writes rows the way that spreadsheets do."""

import csv
import io
import zipfile
from datetime import date
from itertools import chain
from xml.sax.saxutils import escape

import openpyxl
import xlwt


def as_csv(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def as_xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in chain(*sheet.rows):
            if cell.data_type == "f":
                cell.data_type = "s"
    return saved(book)


def as_xls(**sheets):
    book = xlwt.Workbook()
    day = xlwt.easyxf(num_format_str="dd/mm/yyyy")
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                sheet.write(r, c, cell, *([day] if isinstance(cell, date) else []))
    return saved(book)


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def ods_cell(cell, repeat=1):
    start = f'<table:table-cell table:number-columns-repeated="{repeat}"'
    if cell is None:
        return f"{start}/>"
    if isinstance(cell, str):
        return f'{start} office:value-type="string"><text:p>{escape(cell)}</text:p></table:table-cell>'
    if isinstance(cell, date):
        return f'{start} office:value-type="date" office:date-value="{cell.isoformat()}"/>'
    return f'{start} office:value-type="float" office:value="{cell!r}"/>'


def ods_row(cells, repeat=1):
    return f'<table:table-row table:number-rows-repeated="{repeat}">{cells}</table:table-row>'


def ods_of(**sheets):
    """A workbook from each sheet's rows, already in XML."""
    prefix = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{name}="{prefix}:{name}:1.0"' for name in ("office", "table", "text"))
    tables = "".join(
        f'<table:table table:name="{name}">{rows}</table:table>' for name, rows in sheets.items()
    )
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f'<manifest:manifest xmlns:manifest="{prefix}:manifest:1.0"/>',
            "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
        }
    )


def as_ods(**sheets):
    """As LibreOffice does, it fills the rest of the sheet with repeated empty cells."""
    rest = ods_row(ods_cell(None, 1024), 1_048_000)
    return ods_of(
        **{
            name: "".join(ods_row("".join(map(ods_cell, row)) + ods_cell(None, 1000)) for row in rows) + rest
            for name, rows in sheets.items()
        }
    )


WORKBOOKS = [as_xlsx, as_xls, as_ods]
