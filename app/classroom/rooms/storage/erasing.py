"""Removes deleted rows from the bytes of SQLite's files. PostgreSQL's files are its own business."""

import time

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from whysquared.classroom.rooms.storage.faults import code_of, log

# Every writer waits while the log is being emptied, so each attempt is brief.
ATTEMPT_MILLISECONDS = 250


def _empty_log(link: Connection, deadline: float) -> None:
    """The log holds old copies of pages, and cannot be emptied while anyone is reading them."""
    usual = link.exec_driver_sql("PRAGMA busy_timeout").scalar()
    link.exec_driver_sql(f"PRAGMA busy_timeout = {ATTEMPT_MILLISECONDS}")
    try:
        while link.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy:
            if time.monotonic() > deadline:
                raise TimeoutError
            time.sleep(0.02)
    finally:
        link.exec_driver_sql(f"PRAGMA busy_timeout = {usual}")


def erase_deleted(engine: Engine, seconds: float) -> bool:
    """Whether it is done. It gives readers this long to finish, and logs a failure."""
    if engine.dialect.name != "sqlite":
        return True
    try:
        with engine.connect() as link:
            # This comes first so that a reader who never finishes cannot make the log grow at each attempt.
            _empty_log(link, time.monotonic() + seconds)
            # Even with secure_delete, a row that was once moved leaves a copy in the page that it left.
            link.exec_driver_sql("VACUUM")
            _empty_log(link, time.monotonic() + seconds)
    except (DBAPIError, TimeoutError) as error:
        log.warning("Deleted classes are not yet erased from the database’s files (%s)", code_of(error))
        return False
    return True
