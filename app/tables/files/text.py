"""CSV, TSV and pasted cells become rows of cells."""

import csv
import io
import re
from itertools import takewhile
from typing import get_args

import numpy as np
from bs4 import UnicodeDammit

from whysquared.sizes import MAX_COLUMNS
from whysquared.tables.files.separators import DELIMITERS, SEPARATORS, find_separator, records, respaced
from whysquared.tables.model import Cell, Encoding, RawSheet, Reading, Separator, check_size, unreadable
from whysquared.tables.report import Report, name_rows
from whysquared.tables.values.cells import CellKind, Cells

# A spreadsheet may export all of its 2²⁰ rows, even the empty ones.
MAX_LINES = 2**20
LANGUAGES = (
    "Western European", "Central European", "Cyrillic", "Greek", "Turkish", "Hebrew", "Arabic", "Baltic",
    "Western European (Mac)", "Japanese", "Simplified Chinese", "Traditional Chinese", "Korean",
)  # fmt: skip
ENCODINGS = dict(zip(get_args(Encoding), LANGUAGES, strict=True))
# Latin-1 accepts any bytes, so a file in another code page still opens, and can then be switched.
USUAL_ENCODINGS = ["utf-8", "cp1252", "latin-1"]
OTHER_FILES = {
    "empty": rb"(\xef\xbb\xbf)?\Z",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|....ftyphei",
    "a PDF": rb"%PDF-",
    "a compressed archive": rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
    "in another program's format": rb"PAR1\x15|SQLite format|\$FL[23]|<stata_dta>|\x89HDF|\x93NUM|\{\\rtf",
    "a web page or XML": rb"(?i)\W{0,99}<(\?xml|!doctype|html|table|meta|head|body)\b",
    "JSON": rb'[^!-~]{0,99}(\[\s*)*(\{\s*"|\[\s*\[\s*")',
}
CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
EXCEL_HINT = re.compile(r'"?sep=([,;\t| ])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
POINT = re.compile(r"[(\[{]([^(\[{}\])\r\n,;|]+[,;|][^(\[{}\])\r\n]+)[)\]}]")
COMMENT = re.compile(r"\s*(#+(?!\d| of )|%$)\s*")


def read_text(data: bytes, reading: Reading) -> tuple[RawSheet, Report]:
    report, separator = Report(), reading.separator
    text = _decode(data, reading.encoding, report)
    if hint := EXCEL_HINT.match(text):
        text = text[hint.end() :]
        separator = separator or next(name for name, mark in DELIMITERS.items() if mark == hint[1])
    point = separator != "none" and POINT.search(text, 0, 1000)
    if point and not re.search(r"\d(?<![A-Z]\d)", rest := POINT.sub("", text)):
        message = "Each pair of brackets, such as (1, 2), was read as one row, not as a negative number."
        report.note("points", message, warn=bool(re.search(r"\d,\d{3}\b|[a-z]", point[1] + rest)))
        text = re.sub(r"[^\r\n]*\Z", "", text[: point.start()]) + "\n".join(POINT.findall(text))
        separator = separator or ("semicolon" if ";" in point[1] else "bar" if "|" in point[1] else "comma")
    separator = separator or find_separator(text, report)
    report.offer("separator", "Columns are separated by", SEPARATORS, separator)
    sheet = _split(respaced(text) if separator == "space" else text, separator, report)
    _read_comments(sheet)
    return sheet, report


def _decode(data: bytes, encoding: Encoding | None, report: Report) -> str:
    for kind, signature in OTHER_FILES.items():
        if re.match(signature, data[:200], re.DOTALL):
            raise unreadable(f"This file is {kind}. Save the table as CSV or xlsx, or paste its cells.")
    decoded = UnicodeDammit(data, [encoding] if encoding else [], user_encodings=USUAL_ENCODINGS)
    if encoding and decoded.original_encoding != encoding:
        raise unreadable("The file is not in the chosen alphabet. Choose another, or save it as UTF-8.")
    text = (decoded.unicode_markup or "").lstrip("\ufeff")
    opening = text[:4096].replace("\0\0", "\0")
    if len(CONTROL.findall(opening)) > 1 + len(opening) / 20:
        raise unreadable("This file is neither text nor a workbook. Save the table as CSV (UTF-8) or xlsx.")
    if encoding or not str(decoded.original_encoding).startswith("utf"):
        encoding = encoding or "cp1252"
        report.note("encoding", f"The file is not Unicode. Its letters were read as {ENCODINGS[encoding]}.")
        report.offer("encoding", "Alphabet", ENCODINGS, encoding)
    return text.replace("\0", "").rstrip("\x1a")


def _split(text: str, separator: Separator, report: Report) -> RawSheet:
    # A quotation mark that is never closed takes in the extra line at the end, which gives it away.
    reader = records(io.StringIO(text + "\n\n", newline=None), separator)
    rows, numbers, number, row = list[list[Cell]](), list[int](), 0, list[Cell]()
    try:
        for number, row in enumerate(reader, 1):
            if any(row):
                rows.append(row)
                numbers.append(number)
            if len(row) > MAX_COLUMNS or not number % 1000:
                check_size(len(rows) + max(0, number - MAX_LINES), MAX_COLUMNS + any(row[MAX_COLUMNS:]))
                del row[MAX_COLUMNS:]
    except csv.Error:
        raise unreadable(f"Row {number + 1} has a huge cell, or an unclosed quotation mark.") from None
    if row:
        raise unreadable(f"Row {number} has a quotation mark that is never closed.")
    if reader.line_num > number:
        where = name_rows(np.array(numbers)[["\n" in "".join(map(str, row)) for row in rows]])
        report.note("multiline_cells", f"Text in quotation marks covers several lines in {where}.", True)
    return RawSheet(rows, numbers, separator)


def _read_comments(sheet: RawSheet) -> None:
    """Of the comments that open a file, only the last can name the columns, and it must name each one."""
    comments = list(takewhile(lambda row: COMMENT.match(str(row[0])), sheet.rows))
    below = sheet.rows[len(comments) :][:5] or [[]]
    width, may_name = max(map(len, below)), CellKind.VALUE in Cells.classify(below[0]).kinds
    for row in reversed(comments):
        first = COMMENT.sub("", str(row[0]), 1)
        names = [first, *row[1:]] if first else row[1:]
        if may_name and len(names) == width:
            # Buoy files write #YY MM and then their units, with no space after either mark.
            row[:], may_name = names, bool(first) and sheet.separator == "space"
        elif len(comments) > 1 or len(row) != width:
            has_words = re.search(r"[^\W_]", line := " ".join(map(str, row)))
            row[:], may_name = [line if has_words else ""], may_name and not has_words
