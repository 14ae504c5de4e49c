"""The files that a bank can be written as."""

from collections.abc import Callable
from dataclasses import dataclass

from whysquared.homework.bank import Group
from whysquared.homework.formats import moodle, qti, spreadsheet


@dataclass(frozen=True)
class Format:
    label: str
    extension: str
    media_type: str
    write: Callable[[list[Group]], bytes]


FORMATS = {
    "moodle": Format("Moodle XML", "xml", "application/xml", moodle.write),
    "qti": Format("Canvas QTI", "zip", "application/zip", qti.write),
    "csv": Format("CSV", "csv", "text/csv", spreadsheet.write),
}
