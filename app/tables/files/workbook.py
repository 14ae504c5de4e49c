"""One sheet of an xlsx, xls or ods workbook becomes rows of cells."""

import io
import re
import zipfile

from whysquared.sizes import MB
from whysquared.tables.files.unpack import PROTECTED, TOO_LARGE, unpack
from whysquared.tables.model import RawSheet, unreadable
from whysquared.tables.report import Report

ZIP, COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
MAX_UNZIPPED = 300 * MB
MAX_MEMORY = 1024 * MB
# Ordinary workbooks shrink 5 to 100 times; only padding shrinks further.
MAX_RATIO = 200
DAMAGED = "The workbook is damaged or incomplete. Open it in a spreadsheet and save it again."
NOT_A_WORKBOOK = "This is an archive or a document, not a workbook. Save the table itself as CSV or xlsx."
WORKBOOK_PART = re.compile(r"(^|/)workbook\.(xml|bin)$|^content\.xml$", re.IGNORECASE)
# In an xlsx or ods file, these patterns mean that some cell is shown as a percentage.
PERCENT_STYLES = {
    "xl/styles.xml": re.compile(rb'formatCode="[^"]{0,40}0%|<xf numFmtId="(9|10)"[^<>]{0,200}xfId'),
    "content.xml": re.compile(rb"percentage-style|value-type=.percentage"),
}
XLS_PERCENT_STYLE = re.compile(rb"\xe0\x00\x14\x00..[\x09\x0a]\x00[\x00-\x03]|\x000\.0+%", re.DOTALL)


def read_workbook(data: bytes, sheet: int | None, report: Report) -> RawSheet:
    if data.startswith(ZIP):
        unpacked, has_percentages = _inspect_archive(data)
    elif ENCRYPTED in data:
        raise unreadable(PROTECTED)
    else:
        unpacked, has_percentages = len(data), bool(XLS_PERCENT_STYLE.search(data))
    # The allowance follows the file's size, so a small file can only ever cost a little.
    memory = min(MAX_MEMORY, 128 * MB + 48 * len(data) + 4 * unpacked)
    seconds = 2 + len(data) // (2 * MB) + unpacked // (10 * MB)
    raw, sheet_report = unpack(data, sheet or 0, memory, seconds)
    report.extend(sheet_report)
    if has_percentages:
        report.note("percentages", "Cells formatted as percentages were read as they are stored: 5% is 0.05.")
    return raw


def _inspect_archive(data: bytes) -> tuple[int, bool]:
    """The unpacked size that the archive declares, and whether it has a percentage format."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = {part.filename: part for part in archive.infolist()}
            unpacked = sum(part.file_size for part in parts.values())
            has_percentages = False
            for name, style in PERCENT_STYLES.items():
                if name in parts and parts[name].compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    with archive.open(name) as part:
                        has_percentages |= bool(style.search(part.read(MB)))
    except Exception:  # On a damaged archive, zipfile raises any of a dozen unrelated exceptions.
        raise unreadable(DAMAGED) from None
    if not any(map(WORKBOOK_PART.search, parts)):
        raise unreadable(NOT_A_WORKBOOK)
    if unpacked > min(MAX_UNZIPPED, 32 * MB + MAX_RATIO * len(data)):
        raise unreadable(TOO_LARGE)
    return unpacked, has_percentages
