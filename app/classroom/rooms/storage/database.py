"""Opens the database, and sets up what differs between SQLite and PostgreSQL."""

import sqlite3
import time
from functools import partial

from sqlalchemy import URL, Connection, Engine, create_engine, event, insert, inspect, make_url, select

from whysquared.classroom.rooms.storage import schema
from whysquared.classroom.rooms.storage.faults import Fault, FaultError
from whysquared.classroom.rooms.storage.location import sqlite_file

LOCK_SECONDS = 5
PATIENCE_SECONDS = 10
# Whoever holds this may look for the tables and make them, while other workers and replicas wait.
_SCHEMA_LOCK = {
    "sqlite": "BEGIN IMMEDIATE",
    "postgresql": "SELECT pg_advisory_xact_lock(hashtext('whysquared'))",
}


def engine_for(address: str | None) -> Engine:
    if file := sqlite_file(address):
        if address is None:
            file.parent.mkdir(parents=True, exist_ok=True)
        return _sqlite(address or URL.create("sqlite", database=str(file)))
    try:
        return _postgresql(make_url(str(address)))
    except ValueError:  # Its port is not a number.
        raise FaultError(Fault.UNREACHABLE) from None


def _sqlite(url: URL | str) -> Engine:
    engine = create_engine(url, connect_args={"timeout": LOCK_SECONDS}, hide_parameters=True)
    event.listen(engine, "connect", _set_up_sqlite)
    return engine


def _set_up_sqlite(connection: sqlite3.Connection, _: object) -> None:
    deadline = time.monotonic() + LOCK_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            # Unlike other statements, this one does not wait for a lock by itself.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    # An answer is acknowledged only once it is on the disk.
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")
    # Deleted rows are overwritten, and no temporary file gets a copy of any.
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA temp_store = MEMORY")
    # Otherwise one damaged byte would fail every query that meets its row.
    connection.text_factory = partial(bytes.decode, errors="replace")


def _postgresql(url: URL) -> Engine:
    engine = create_engine(
        url.set(drivername="postgresql+psycopg"),
        # Behind a pooler each transaction may get another session, which lacks the last one's statements.
        connect_args={"connect_timeout": PATIENCE_SECONDS, "prepare_threshold": None},
        pool_pre_ping=True,
        pool_timeout=PATIENCE_SECONDS,
        hide_parameters=True,
    )
    event.listen(engine, "begin", _limit_waits)
    return engine


def _limit_waits(link: Connection) -> None:
    """Each transaction sets these, as a pooler refuses them at connection and shares those of a session.

    The last limit frees a room whose lock is held by a replica that has frozen.
    """
    link.exec_driver_sql(
        f"SET LOCAL lock_timeout = '{LOCK_SECONDS}s';"
        f"SET LOCAL statement_timeout = '{PATIENCE_SECONDS}s';"
        f"SET LOCAL idle_in_transaction_session_timeout = '{PATIENCE_SECONDS}s'"
    )


def _version(link: Connection) -> int | None:
    return link.scalar(select(schema.versions)) if inspect(link).has_table(schema.versions.name) else None


def prepare(engine: Engine) -> None:
    """Make the tables, or check that those already there are the ones this release knows.

    Checking writes nothing, so results can still be downloaded from a full or read-only database.
    """
    with engine.connect() as link:
        version = _version(link)
    if version is None:
        with engine.begin() as link:
            link.exec_driver_sql(_SCHEMA_LOCK[engine.dialect.name])
            if (version := _version(link)) is None:
                schema.metadata.create_all(link)
                link.execute(insert(schema.versions).values(version=(version := schema.VERSION)))
    if version != schema.VERSION:
        raise FaultError(Fault.NEWER)
