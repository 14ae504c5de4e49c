"""What can be wrong with the database. A driver's message may quote data or a password, so none is used."""

import errno
import os
import shutil
from enum import Enum
from pathlib import Path

from sqlalchemy import exc


class Fault(Enum):
    """Each value is the message that the user sees."""

    DAMAGED = (
        "This server’s database of classes is damaged. "
        "Whoever runs it can restore a copy, or name a new one with --database."
    )
    FULL = "This server’s disk is full, so that was not saved. Whoever runs it must free some space."
    READ_ONLY = (
        "This server may not write to its database of classes. "
        "Whoever runs it can allow that, or name another with --database."
    )
    LOCKED = "Another program has locked this server’s database of classes. Try again in a moment."
    SLOW = "This server’s database of classes is not answering in time. Try again in a moment."
    UNREACHABLE = (
        "This server cannot open or reach its database of classes. "
        "Whoever runs it can check it, or name another with --database."
    )
    NEWER = "The database of classes was made by a newer Why Squared. Upgrade this one."
    NO_DRIVER = "This server lacks the PostgreSQL driver. Install Why Squared with its postgres extra."
    UNKNOWN = "This server’s database of classes failed. The server’s log has the error’s code."


class FaultError(Exception):
    """A fault that this code detected itself, so there is no driver's error to diagnose."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


FAILURES = (exc.SQLAlchemyError, OSError, ImportError, FaultError)

# These are prefixes of SQLite's error names, of PostgreSQL's SQLSTATE codes and of errno names.
# SQLITE_ERROR, 42P01 and 42703 mean that a table or a column is missing.
_CODES = {
    Fault.DAMAGED: ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR", "XX001", "XX002", "42P01", "42703"),
    Fault.FULL: ("SQLITE_FULL", "53100", "ENOSPC", "EDQUOT"),
    Fault.READ_ONLY: ("SQLITE_READONLY", "SQLITE_PERM", "25006", "42501", "EROFS", "EACCES", "EPERM"),
    Fault.LOCKED: ("SQLITE_BUSY", "SQLITE_LOCKED", "55P03", "40P01"),
    Fault.SLOW: ("57014", "25P03", "TimeoutError"),
    Fault.UNREACHABLE: (
        *("SQLITE_CANTOPEN", "ENOENT", "ENOTDIR", "EEXIST"),
        *("08", "28", "3D000", "53300", "57P", "OperationalError", "ConnectionTimeout"),
    ),
}
# SQLite needs this much for the index of its log before it can even read.
_MIN_FREE_BYTES = 32 * 1024


def error_code(error: BaseException) -> str:
    """The most exact name that the error has. It is safe to log."""
    cause = getattr(error, "orig", error)
    names = (
        getattr(cause, "sqlite_errorname", None),
        getattr(cause, "sqlstate", None),
        errno.errorcode.get(getattr(cause, "errno", 0)),
    )
    return next(filter(None, names), type(cause).__name__)


def _disk_fault(file: Path) -> Fault | None:
    if not os.access(file.parent, os.X_OK):
        return None
    if not all(os.access(path, os.W_OK) for path in (file.parent, file) if path.exists()):
        return Fault.READ_ONLY
    return Fault.FULL if shutil.disk_usage(file.parent).free < _MIN_FREE_BYTES else None


def diagnose(error: Exception, file: Path | None) -> Fault:
    if isinstance(error, FaultError):
        return error.fault
    if isinstance(error, ImportError):
        return Fault.NO_DRIVER
    code = error_code(error)
    # SQLite says only that it could not open or write one of its files, so the cause is sought on the disk.
    if file and code.startswith(("SQLITE_CANTOPEN", "SQLITE_IOERR")) and (fault := _disk_fault(file)):
        return fault
    return next((fault for fault, codes in _CODES.items() if code.startswith(codes)), Fault.UNKNOWN)
