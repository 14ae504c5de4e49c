"""One sheet of an xlsx, xls or ods workbook becomes a grid."""

import io
import re
import zipfile

from whysquared.errors import InputError
from whysquared.tables.files.unpack import unpack
from whysquared.tables.model import TOO_LONG, TOO_WIDE, Grid, unreadable
from whysquared.tables.report import Report, quoted

ZIP, COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
MB = 2**20
MAX_UNPACKED = 300 * MB
MAX_MEMORY = 1024 * MB
# Ordinary workbooks shrink 5 to 100 times; only padding shrinks further.
MAX_RATIO = 200
MAX_SHEETS_OFFERED = 100
STRAY_CELLS = " If it looks smaller, copy it to a new sheet: a stray cell far away counts too."
FAULTS = {
    "damaged": "The workbook is damaged or incomplete. Open it in a spreadsheet and save it again.",
    "unopened": "The workbook is damaged, or unpacks to far more than a table may hold. Save it again.",
    "password": "The workbook is protected by a password. Save a copy without one.",
    "huge": "The workbook unpacks to far more than a table may hold. Copy the cells you need to a new file.",
    "other": "This is an archive or a document, not a workbook. Save the table itself as CSV or xlsx.",
    "long": TOO_LONG + STRAY_CELLS,
    "wide": TOO_WIDE + STRAY_CELLS,
}
WORKBOOK_PART = re.compile(r"(^|/)workbook\.(xml|bin)$|^content\.xml$", re.IGNORECASE)
# How each format records that a cell is shown as a percentage.
PERCENT_STYLES = {
    "xl/styles.xml": re.compile(rb'formatCode="[^"]{0,40}0%|<xf numFmtId="(9|10)"[^<>]{0,200}xfId'),
    "content.xml": re.compile(rb"percentage-style|value-type=.percentage"),
}
XLS_PERCENT_STYLE = re.compile(rb"\xe0\x00\x14\x00..[\x09\x0a]\x00[\x00-\x03]|\x000\.0+%", re.DOTALL)


def read_workbook(data: bytes, sheet: int | None, report: Report) -> Grid:
    if data.startswith(ZIP):
        unpacked, has_percentages = _inspect_archive(data)
    elif ENCRYPTED in data:
        raise unreadable(FAULTS["password"])
    else:
        unpacked, has_percentages = len(data), bool(XLS_PERCENT_STYLE.search(data))
    # The allowance follows the file's size, so a small file can only ever cost a little.
    memory = min(MAX_MEMORY, 128 * MB + 48 * len(data) + 4 * unpacked)
    answer = unpack(data, sheet or 0, memory, seconds=2 + len(data) // (2 * MB) + unpacked // (10 * MB))
    if answer.get("fault") == "no_sheet":
        raise InputError("sheet", "The workbook has no such sheet.")
    if "fault" in answer:
        raise unreadable(FAULTS[answer["fault"]])
    names, index = answer["names"], answer["index"]
    if len(names) > 1:
        options = {
            str(i + 1): names[i][:100] + " (hidden)" * answer["hidden"][i]
            for i in range(len(names))
            if i < MAX_SHEETS_OFFERED or i == index
        }
        report.offer("sheet", "Sheet", options, str(index + 1))
        report.note("sheet", f"Read the sheet {quoted(names[index])}, one of {len(names)}.")
    if has_percentages:
        report.note("percentages", "Cells formatted as percentages were read as they are stored: 5% is 0.05.")
    return Grid(answer["rows"], answer["numbers"])


def _inspect_archive(data: bytes) -> tuple[int, bool]:
    """The size that it says it unpacks to, and whether it has a percentage format."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = {part.filename: part for part in archive.infolist()}
            unpacked = sum(part.file_size for part in parts.values())
            has_percentages = False
            for name, style in PERCENT_STYLES.items():
                if name in parts and parts[name].compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    with archive.open(name) as part:
                        has_percentages |= bool(style.search(part.read(MB)))
    except Exception:  # zipfile meets damage with a dozen unrelated exceptions
        raise unreadable(FAULTS["damaged"]) from None
    if not any(map(WORKBOOK_PART.search, parts)):
        raise unreadable(FAULTS["other"])
    if unpacked > min(MAX_UNPACKED, 32 * MB + MAX_RATIO * len(data)):
        raise unreadable(FAULTS["huge"])
    return unpacked, has_percentages
