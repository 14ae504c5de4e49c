"""Opens the database. Everything that differs between SQLite and PostgreSQL is here."""

import sqlite3
import time

from platformdirs import user_data_path
from sqlalchemy import URL, Engine, create_engine, event, insert, make_url, select

from whysquared.rooms import schema
from whysquared.rooms.refusals import NoStorageError

PATIENCE_SECONDS = 10
# Whoever holds this may look for the tables and make them, while other workers and replicas wait.
_SCHEMA_LOCK = {
    "sqlite": "BEGIN IMMEDIATE",
    "postgresql": "SELECT pg_advisory_xact_lock(hashtext('whysquared'))",
}


def engine_for(address: str | None) -> Engine:
    if address is None:
        folder = user_data_path("whysquared", appauthor=False, ensure_exists=True)
        url = URL.create("sqlite", database=str(folder / "rooms.db"))
    else:
        url = make_url(address)
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url, connect_args={"timeout": PATIENCE_SECONDS}, hide_parameters=True)
        event.listen(engine, "connect", _set_up_sqlite)
        return engine
    return create_engine(
        url.set(drivername="postgresql+psycopg"),
        connect_args={"connect_timeout": PATIENCE_SECONDS},
        pool_pre_ping=True,
        hide_parameters=True,
    )


def _set_up_sqlite(connection: sqlite3.Connection, _: object) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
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


def prepare(engine: Engine) -> None:
    """Make the tables, or check that those already there are the ones this release knows."""
    with engine.begin() as link:
        link.exec_driver_sql(_SCHEMA_LOCK[engine.dialect.name])
        schema.versions.create(link, checkfirst=True)
        version = link.scalar(select(schema.versions.c.version))
        if version is None:
            schema.metadata.create_all(link)
            link.execute(insert(schema.versions).values(version=schema.VERSION))
        elif version != schema.VERSION:
            raise NoStorageError("The database of classes was made by a newer Why Squared. Upgrade this one.")
