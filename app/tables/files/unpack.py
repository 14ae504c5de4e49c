"""Reads one sheet of a workbook, as a program of its own: workbook on stdin, marshalled answer on stdout.

A few bytes of workbook can describe billions of cells, and calamine aborts the process when it cannot
allocate them. So it runs here, under limits, where it takes nothing else down. To start quickly, this
file imports nothing from the package.
"""

import io
import marshal
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

LOOKS_NUMERIC = re.compile(r"\W{0,3}\d")


def confine(memory: int, seconds: int) -> None:
    """Allows `memory` bytes more than the interpreter has already mapped. Only Linux enforces that."""
    if sys.platform == "linux":
        import resource

        mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: seconds, resource.RLIMIT_AS: mapped + memory}
        for kind, limit in limits.items():
            with suppress(ValueError):  # a stricter limit is already in force
                resource.setrlimit(kind, (limit, limit))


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


def unpack(data: bytes, wanted: int, max_rows: int, max_columns: int) -> dict[str, Any]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    hidden = [sheet.visible != SheetVisibleEnum.Visible for sheet in sheets]
    if not 0 <= wanted <= len(sheets) or not sheets:
        return {"fault": "no_sheet"}
    candidates = [wanted - 1] if wanted else [i for i in range(len(sheets)) if not hidden[i]] or [0]
    best = -1
    for candidate in candidates:
        loaded = book.get_sheet_by_name(sheets[candidate].name, load_merged_cells=False)
        if loaded.height > max_rows or loaded.width > max_columns:
            return {"fault": "long" if loaded.height > max_rows else "wide"}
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


if __name__ == "__main__":
    memory, seconds, *arguments = map(int, sys.argv[1:])
    confine(memory, seconds)
    try:
        answer = marshal.dumps(unpack(sys.stdin.buffer.read(), *arguments))
    except PasswordError:
        answer = marshal.dumps({"fault": "password"})
    sys.stdout.buffer.write(answer)
