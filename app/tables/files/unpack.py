"""Reads one sheet of a workbook with calamine.

A few bytes of workbook can describe billions of cells, and calamine aborts its process when it cannot
allocate them. So where the system can limit memory, it runs in a process of its own.
"""

import io
import multiprocessing
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from pebble import ProcessExpired, concurrent
from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from whysquared.errors import InputError
from whysquared.sizes import MAX_COLUMNS
from whysquared.tables.model import MAX_FILE_ROWS, TOO_LONG, TOO_WIDE, Cell, RawSheet, unreadable
from whysquared.tables.report import Report, quoted

LOOKS_NUMERIC = re.compile(r"\W{0,3}\d")
MAX_SHEETS_OFFERED = 100
STRAY_CELLS = " If it looks smaller, copy it to a new sheet: a stray cell far away counts too."
UNOPENED = "The workbook is damaged, or unpacks to far more than a table may hold. Save it again."
PROTECTED = "The workbook is protected by a password. Save a copy without one."
TOO_LARGE = "The workbook unpacks to far more than a table may hold. Copy the cells you need to a new file."


def _as_cell(cell: object) -> Cell:
    """Anything but a number becomes the text that a CSV file would hold."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int):
        return float(cell)
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(abs(cell).total_seconds(), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return str(cell)


def _table_score(sheet: CalamineSheet) -> int:
    """The count of numbers in its second fullest row: 2 or more suggests a table, 0 a page of notes."""
    rows = sheet.to_python(nrows=200)
    counts = [sum(bool(LOOKS_NUMERIC.match(str(cell)[:4])) for cell in row) for row in rows]
    return sorted([0, 0, *counts])[-2]


def _read_sheet(data: bytes, wanted: int) -> tuple[RawSheet, Report]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    hidden = [sheet.visible != SheetVisibleEnum.Visible for sheet in sheets]
    if not 0 <= wanted <= len(sheets) or not sheets:
        raise InputError("sheet", "The workbook has no such sheet.")
    candidates = [wanted - 1] if wanted else [i for i in range(len(sheets)) if not hidden[i]] or [0]
    best = -1
    for candidate in candidates:
        loaded = book.get_sheet_by_name(sheets[candidate].name, load_merged_cells=False)
        if loaded.height > MAX_FILE_ROWS or loaded.width > MAX_COLUMNS:
            raise unreadable((TOO_LONG if loaded.height > MAX_FILE_ROWS else TOO_WIDE) + STRAY_CELLS)
        if (score := _table_score(loaded)) > best:
            best, index, sheet = score, candidate, loaded
        if best >= 2:
            break
    raw = RawSheet([], [])
    cells: Sequence[Sequence[Any]] = sheet.to_python(preserve_errors=True)
    for number, row in enumerate(cells, (sheet.start or (0, 0))[0] + 1):
        if row.count("") < len(row):
            raw.rows.append([cell if type(cell) in (float, str) else _as_cell(cell) for cell in row])
            raw.row_numbers.append(number)
    report = Report()
    if len(sheets) > 1:
        offered = (i for i in range(len(sheets)) if i < MAX_SHEETS_OFFERED or i == index)
        options = {str(i + 1): sheets[i].name[:100] + " (hidden)" * hidden[i] for i in offered}
        report.offer("sheet", "Sheet", options, str(index + 1))
        report.note("sheet", f"Read the sheet {quoted(sheets[index].name)}, one of {len(sheets)}.")
    return raw, report


def _read_with_limits(data: bytes, wanted: int, memory: int, seconds: int) -> tuple[RawSheet, Report]:
    """Allows `memory` bytes more than the interpreter has already mapped."""
    import resource

    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # Errors are silenced, as a panic could quote a cell.
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: seconds, resource.RLIMIT_AS: mapped + memory}
    for kind, limit in limits.items():
        with suppress(ValueError):  # A stricter limit is already in force.
            resource.setrlimit(kind, (limit, limit))
    return _read_sheet(data, wanted)


def unpack(data: bytes, wanted: int, memory: int, seconds: int) -> tuple[RawSheet, Report]:
    """Reads sheet number `wanted`, or with 0 the first visible sheet that holds a table."""
    try:
        if sys.platform != "linux" or multiprocessing.current_process().daemon:
            return _read_sheet(data, wanted)
        # Unlike a spawned process, a forked one does not run the caller's script again.
        apart = concurrent.process(timeout=10 * seconds, mp_context=multiprocessing.get_context("fork"))
        result: tuple[RawSheet, Report] = apart(_read_with_limits)(data, wanted, memory, seconds).result()
    except InputError:
        raise
    except PasswordError:
        raise unreadable(PROTECTED) from None
    except (ProcessExpired, TimeoutError, MemoryError):
        raise unreadable(TOO_LARGE) from None
    except Exception:  # Besides calamine's own errors, a panic in it arrives as one that cannot be pickled.
        raise unreadable(UNOPENED) from None
    return result
