"""Removes deleted rows from the bytes of SQLite's files. PostgreSQL manages its own files."""

import time

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from whysquared.classroom.rooms.storage.faults import error_code
from whysquared.web.serving.logs import log

# Every writer waits while the log is being emptied, so each attempt is brief.
ATTEMPT_MILLISECONDS = 250


def _truncate_log(connection: Connection, deadline: float) -> None:
    """The write-ahead log holds old copies of pages, and cannot be emptied while anyone is reading them."""
    usual = connection.exec_driver_sql("PRAGMA busy_timeout").scalar()
    connection.exec_driver_sql(f"PRAGMA busy_timeout = {ATTEMPT_MILLISECONDS}")
    try:
        while connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy:
            if time.monotonic() > deadline:
                raise TimeoutError
            time.sleep(0.02)
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {usual}")


def erase_deleted(engine: Engine, seconds: float) -> bool:
    """Returns whether it succeeded. It waits up to `seconds` for readers to finish, and logs a failure."""
    if engine.dialect.name != "sqlite":
        return True
    try:
        with engine.connect() as connection:
            # This comes first so that a reader who never finishes cannot make the log grow at each attempt.
            _truncate_log(connection, time.monotonic() + seconds)
            # Even with secure_delete, a row that was once moved leaves a copy in the page that it left.
            connection.exec_driver_sql("VACUUM")
            _truncate_log(connection, time.monotonic() + seconds)
    except (DBAPIError, TimeoutError) as error:
        log.warning("Deleted classes are not yet erased from the database’s files (%s)", error_code(error))
        return False
    return True
