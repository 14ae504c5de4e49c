"""Opens the database, and sets up what differs between SQLite and PostgreSQL."""

import sqlite3
import time
from functools import partial

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    create_engine,
    event,
    insert,
    inspect,
    make_url,
    select,
    update,
)

from whysquared.classroom.rooms.storage import schema, sqlite_file
from whysquared.classroom.rooms.storage.faults import Fault, FaultError

LOCK_SECONDS = 5
TIMEOUT_SECONDS = 10
# This lock lets one worker or replica at a time look for the tables and create or upgrade them.
_SCHEMA_LOCK = {
    "sqlite": "BEGIN IMMEDIATE",
    "postgresql": "SELECT pg_advisory_xact_lock(hashtext('whysquared'))",
}


def engine_for(address: str | None) -> Engine:
    if file := sqlite_file(address):
        if address is None:
            file.parent.mkdir(parents=True, exist_ok=True)
        url = address or URL.create("sqlite", database=str(file))
        engine = create_engine(url, connect_args={"timeout": LOCK_SECONDS}, hide_parameters=True)
        event.listen(engine, "connect", _set_up_sqlite)
        return engine
    try:
        return _postgresql(make_url(str(address)))
    except ValueError:  # The address has a port that is not a number.
        raise FaultError(Fault.UNREACHABLE) from None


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
        # Prepared statements are off, because behind a pooler each transaction may get another session.
        connect_args={"connect_timeout": TIMEOUT_SECONDS, "prepare_threshold": None},
        pool_pre_ping=True,
        pool_timeout=TIMEOUT_SECONDS,
        hide_parameters=True,
    )
    event.listen(engine, "begin", _limit_waits)
    return engine


def _limit_waits(connection: Connection) -> None:
    """Each transaction sets its own limits, as a pooler rejects them on connecting and shares its sessions.

    The last limit frees a room whose lock is held by a replica that has frozen.
    """
    connection.exec_driver_sql(
        f"SET LOCAL lock_timeout = '{LOCK_SECONDS}s';"
        f"SET LOCAL statement_timeout = '{TIMEOUT_SECONDS}s';"
        f"SET LOCAL idle_in_transaction_session_timeout = '{TIMEOUT_SECONDS}s'"
    )


def _version(connection: Connection) -> int | None:
    has_table = inspect(connection).has_table(schema.versions.name)
    version = connection.scalar(select(schema.versions)) if has_table else None
    if not isinstance(version, int | None):
        raise FaultError(Fault.DAMAGED)
    return version


def _bring_up_to_date(connection: Connection) -> int:
    """Returns the version that the tables then have. Another worker may have done the work already."""
    connection.exec_driver_sql(_SCHEMA_LOCK[connection.dialect.name])
    version = _version(connection)
    if version is None:
        schema.metadata.create_all(connection)
        connection.execute(insert(schema.versions).values(version=schema.VERSION))
    elif version < schema.VERSION:
        # Alembic is slow to load, and is needed only once.
        from whysquared.classroom.rooms.storage import migrations

        # Creating a room also locks this row before the rooms, so the two cannot deadlock.
        connection.execute(update(schema.versions).values(version=schema.VERSION))
        migrations.upgrade(connection, version)
    return max(version or 0, schema.VERSION)


def prepare(engine: Engine) -> None:
    """Make the tables or upgrade them, in one transaction. Tables from a newer release are refused.

    With nothing to do it writes nothing, so a full or read-only database can still give its results.
    """
    with engine.connect() as connection:
        version = _version(connection)
    if version is None or version < schema.VERSION:
        with engine.begin() as connection:
            version = _bring_up_to_date(connection)
    if version > schema.VERSION:
        raise FaultError(Fault.NEWER)
