"""Opens an xlsx, xls or ods workbook within limits.

A few bytes of workbook can describe billions of cells, and calamine aborts its process when it cannot
allocate them. So where the system can limit memory, it runs in a process of its own.
"""

import io
import multiprocessing
import os
import re
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

from pebble import ProcessExpired, concurrent
from python_calamine import PasswordError

from whysquared.errors import InputError
from whysquared.sizes import MB
from whysquared.tables.files.worksheet import read_sheet
from whysquared.tables.model import RawSheet, unreadable
from whysquared.tables.report import Report

ZIP, COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
WORKBOOK_PART = re.compile(r"(^|/)workbook\.(xml|bin)$|^content\.xml$", re.IGNORECASE)
DAMAGED = "The workbook is damaged or too large to open. Open it in a spreadsheet and save it again."
PROTECTED = "The workbook is protected by a password. Save a copy without one."
TOO_LARGE = "The workbook is too large when it is unpacked. Copy the cells you need to a new file."


def read_workbook(data: bytes, sheet: int) -> tuple[RawSheet, Report]:
    if data.startswith(COMPOUND) and "EncryptedPackage".encode("utf-16-le") in data:
        raise unreadable(PROTECTED)
    try:
        unpacked = _unpacked_size(data) if data.startswith(ZIP) else len(data)
        if sys.platform != "linux" or multiprocessing.current_process().daemon:
            return read_sheet(data, sheet)
        # The allowance follows the file's size, so a small file can only ever cost a little.
        memory = min(1024 * MB, 128 * MB + 48 * len(data) + 4 * unpacked)
        seconds = 2 + len(data) // (2 * MB) + unpacked // (10 * MB)
        # Unlike a spawned process, a forked one does not run the caller's script again.
        apart = concurrent.process(timeout=10 * seconds, mp_context=multiprocessing.get_context("fork"))
        result: tuple[RawSheet, Report] = apart(_read_with_limits)(data, sheet, memory, seconds).result()
    except InputError:
        raise
    except PasswordError:
        raise unreadable(PROTECTED) from None
    except (ProcessExpired, TimeoutError, MemoryError):
        raise unreadable(TOO_LARGE) from None
    except Exception:  # On a damaged file, zipfile and calamine raise any of a dozen unrelated exceptions.
        raise unreadable(DAMAGED) from None
    return result


def _unpacked_size(data: bytes) -> int:
    parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    if not any(WORKBOOK_PART.search(part.filename) for part in parts):
        raise unreadable("This is an archive or a document, not a workbook. Save the table as CSV or xlsx.")
    size = sum(part.file_size for part in parts)
    # Ordinary workbooks shrink 5 to 100 times; only padding shrinks further.
    if size > min(300 * MB, 32 * MB + 200 * len(data)):
        raise unreadable(TOO_LARGE)
    return size


def _read_with_limits(data: bytes, sheet: int, memory: int, seconds: int) -> tuple[RawSheet, Report]:
    """Allows `memory` bytes more than the interpreter has already mapped."""
    import resource

    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # Errors are silenced, as a panic could quote a cell.
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: seconds, resource.RLIMIT_AS: mapped + memory}
    for kind, limit in limits.items():
        with suppress(ValueError):  # A stricter limit is already in force.
            resource.setrlimit(kind, (limit, limit))
    return read_sheet(data, sheet)
