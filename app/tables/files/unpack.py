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
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from whysquared.tables.model import MAX_COLUMNS, MAX_FILE_ROWS

LOOKS_NUMERIC = re.compile(r"\W{0,3}\d")


def plain(cell: object) -> str | float:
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


def likeness_to_table(sheet: CalamineSheet) -> int:
    """How many numbers at least two of its rows have: 2 or more suggests a table, 0 a page of notes."""
    rows = sheet.to_python(nrows=200)
    counts = [sum(bool(LOOKS_NUMERIC.match(str(cell)[:4])) for cell in row) for row in rows]
    return sorted([0, 0, *counts])[-2]


def _read_sheet(data: bytes, wanted: int) -> dict[str, Any]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    hidden = [sheet.visible != SheetVisibleEnum.Visible for sheet in sheets]
    if not 0 <= wanted <= len(sheets) or not sheets:
        return {"fault": "no_sheet"}
    candidates = [wanted - 1] if wanted else [i for i in range(len(sheets)) if not hidden[i]] or [0]
    best = -1
    for candidate in candidates:
        loaded = book.get_sheet_by_name(sheets[candidate].name, load_merged_cells=False)
        if loaded.height > MAX_FILE_ROWS or loaded.width > MAX_COLUMNS:
            return {"fault": "long" if loaded.height > MAX_FILE_ROWS else "wide"}
        if (score := likeness_to_table(loaded)) > best:
            best, index, sheet = score, candidate, loaded
        if best >= 2:
            break
    rows, numbers = [], []
    cells: Sequence[Sequence[object]] = sheet.to_python(preserve_errors=True)
    for number, row in enumerate(cells, (sheet.start or (0, 0))[0] + 1):
        if row.count("") < len(row):
            rows.append([cell if type(cell) in (float, str) else plain(cell) for cell in row])
            numbers.append(number)
    names = [sheet.name for sheet in sheets]
    return {"names": names, "hidden": hidden, "index": index, "rows": rows, "numbers": numbers}


def _sheet_or_fault(data: bytes, wanted: int) -> dict[str, Any]:
    try:
        return _read_sheet(data, wanted)
    except PasswordError:
        return {"fault": "password"}
    except MemoryError:
        return {"fault": "huge"}
    except CalamineError:
        return {"fault": "unopened"}


def _confined(data: bytes, wanted: int, memory: int, seconds: int) -> dict[str, Any]:
    """Allows `memory` bytes more than the interpreter has already mapped."""
    import resource

    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # A panic's message could quote a cell.
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: seconds, resource.RLIMIT_AS: mapped + memory}
    for kind, limit in limits.items():
        with suppress(ValueError):  # A stricter limit is already in force.
            resource.setrlimit(kind, (limit, limit))
    return _sheet_or_fault(data, wanted)


def unpack(data: bytes, wanted: int, memory: int, seconds: int) -> dict[str, Any]:
    """The rows of sheet number `wanted`, or with 0 of the likeliest sheet; or else the name of a fault."""
    if sys.platform != "linux" or multiprocessing.current_process().daemon:
        return _sheet_or_fault(data, wanted)
    # Unlike a spawned process, a forked one does not run the caller's script again.
    apart = concurrent.process(timeout=10 * seconds, mp_context=multiprocessing.get_context("fork"))
    try:
        sheet: dict[str, Any] = apart(_confined)(data, wanted, memory, seconds).result()
    except (ProcessExpired, TimeoutError, MemoryError):
        return {"fault": "huge"}
    except Exception:  # A panic inside calamine arrives as an error that cannot be pickled.
        return {"fault": "unopened"}
    return sheet
