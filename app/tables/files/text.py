"""CSV, TSV and pasted cells become rows of cells."""

import csv
import io
import re
from itertools import islice
from typing import get_args

from bs4 import UnicodeDammit

from whysquared.sizes import MAX_COLUMNS
from whysquared.tables.files.separators import DELIMITERS, SEPARATORS, find_separator, join_names, records
from whysquared.tables.model import (
    MAX_FILE_ROWS,
    TOO_LONG,
    TOO_WIDE,
    Encoding,
    RawSheet,
    Reading,
    Separator,
    unreadable,
)
from whysquared.tables.report import Report, name_rows

# A spreadsheet may export all of its 2²⁰ rows, even the empty ones.
MAX_LINES = 2**20 + 1
LANGUAGES = (
    "Western European", "Central European", "Cyrillic", "Greek", "Turkish", "Hebrew", "Arabic", "Baltic",
    "Western European (Mac)", "Japanese", "Simplified Chinese", "Traditional Chinese", "Korean",
)  # fmt: skip
ENCODINGS = dict(zip(get_args(Encoding), LANGUAGES, strict=True))
CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
EXCEL_HINT = re.compile(r'"?sep=([,;\t| ])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
OTHER_TEXT = {
    "a web page or XML": re.compile(r"\s*<(\?xml|!doctype|html|table|meta|head|body)\b", re.IGNORECASE),
    "JSON": re.compile(r'\s*(\{\s*"|\[\s*[\[{])'),
    "a rich text document": re.compile(r"\{\\rtf"),
}


def read_text(data: bytes, reading: Reading, report: Report) -> RawSheet:
    text = _decode(data, reading.encoding, report)
    for kind, opening in OTHER_TEXT.items():
        if opening.match(text):
            raise unreadable(f"This file is {kind}, not a table. Save it as CSV or xlsx, or paste its cells.")
    separator = reading.separator
    if hint := EXCEL_HINT.match(text):
        text = text[hint.end() :]
        separator = separator or next(name for name, mark in DELIMITERS.items() if mark == hint[1])
    separator = separator or find_separator(text, report)
    report.offer("separator", "Columns are separated by", SEPARATORS, separator)
    return _split(join_names(text) if separator == "space" else text, separator, report)


def _decode(data: bytes, encoding: Encoding | None, report: Report) -> str:
    # Latin-1 accepts any bytes, so a file in another code page still opens, and can then be switched.
    decoded = UnicodeDammit(
        data, [encoding] if encoding else [], user_encodings=["utf-8", "cp1252", "latin-1"]
    )
    if encoding and decoded.original_encoding != encoding:
        raise unreadable(
            "The file is not written in the chosen alphabet. Choose another, or save it as UTF-8."
        )
    text = (decoded.unicode_markup or "").lstrip("\ufeff")
    opening = text[:4096].replace("\0\0", "\0")
    if len(CONTROL.findall(opening)) > 1 + len(opening) / 20:
        raise unreadable("This file is neither text nor a workbook. Save the table as CSV (UTF-8) or xlsx.")
    if encoding or not str(decoded.original_encoding).startswith("utf"):
        encoding = encoding or "cp1252"
        report.note(
            "encoding", f"The file is not Unicode, so its letters were read as {ENCODINGS[encoding]}."
        )
        report.offer("encoding", "Alphabet", ENCODINGS, encoding)
    return text.replace("\0", "").rstrip("\x1a")


def _split(text: str, separator: Separator, report: Report) -> RawSheet:
    sheet = RawSheet([], [], separator)
    reader = records(io.StringIO(text, newline=None), separator)
    number = extra_lines = 0
    multiline_rows = []
    try:
        for number, row in enumerate(islice(reader, MAX_LINES), 1):
            if reader.line_num > number + extra_lines:
                extra_lines = reader.line_num - number
                multiline_rows.append(number)
            if any(row):
                if len(row) > MAX_COLUMNS:
                    if any(row[MAX_COLUMNS:]):
                        raise unreadable(TOO_WIDE)
                    del row[MAX_COLUMNS:]
                sheet.rows.append(row)
                sheet.row_numbers.append(number)
                if len(sheet.rows) > MAX_FILE_ROWS:
                    raise unreadable(TOO_LONG)
        if next(reader, None) is not None:
            raise unreadable(TOO_LONG)
    except csv.Error:
        cause = f"Row {number + 1} has a huge cell, or a quotation mark that is never closed."
        raise unreadable(cause) from None
    if multiline_rows:
        _check_quotes(text, separator, multiline_rows)
        where = name_rows(multiline_rows)
        report.warn("multiline_cells", f"Text in quotation marks runs over several lines in {where}.")
    return sheet


def _check_quotes(text: str, separator: Separator, multiline_rows: list[int]) -> None:
    """A stray quotation mark would swallow the rows after it."""
    number = 0
    try:
        for _ in records(io.StringIO(text, newline=None), separator, strict=True):
            number += 1
    except csv.Error:
        if number + 1 in multiline_rows:
            raise unreadable(f"Row {number + 1} has a quotation mark that is never closed.") from None
