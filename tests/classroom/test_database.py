import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import select, update

from whysquared.classroom.rooms import Rooms, storage
from whysquared.classroom.rooms.refusals import NoStorageError
from whysquared.classroom.rooms.storage import schema
from whysquared.classroom.rooms.storage.database import engine_for, prepare
from whysquared.classroom.rooms.storage.store import Store


@pytest.mark.anyio
async def test_a_newer_database_is_left_alone(database, store):
    with store.engine.begin() as link:
        link.execute(update(schema.versions).values(version=schema.VERSION + 1))
    with closing(Rooms(database)) as rooms, pytest.raises(NoStorageError, match="newer"):
        await rooms.create("")


def test_workers_may_race_to_make_the_tables(database, engine):
    together = threading.Barrier(8)

    def start(_):
        own = engine_for(database)
        together.wait()
        try:
            prepare(own)
            return Store(own).create()[0]
        finally:
            own.dispose()

    with ThreadPoolExecutor(8) as pool:
        codes = list(pool.map(start, range(8)))
    assert len(Store(engine).rooms(codes)) == 8
    with engine.connect() as link:
        assert link.scalars(select(schema.versions)).all() == [schema.VERSION]


@pytest.mark.anyio
async def test_the_default_is_a_file_in_the_data_folder_made_at_first_use(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "user_data_path", lambda *_, **__: tmp_path / "data")
    with closing(Rooms(None)) as rooms:
        assert not list(tmp_path.iterdir())
        code, _ = await rooms.create("")
    with closing(sqlite3.connect(tmp_path / "data" / "rooms.db")) as file:
        assert file.execute("SELECT code FROM class_rooms").fetchall() == [(code,)]


@pytest.mark.anyio
async def test_a_database_that_cannot_be_opened_is_explained_and_tried_again(tmp_path, caplog):
    with closing(Rooms(f"sqlite:///{tmp_path}/secret/rooms.db")) as rooms:
        with pytest.raises(NoStorageError, match="--database"):
            await rooms.create("")
        assert "failed" in caplog.text and "secret" not in caplog.text
        (tmp_path / "secret").mkdir()
        assert await rooms.create("")


@pytest.mark.services
def test_connections_that_postgresql_drops_are_made_again(new_postgresql):
    address = new_postgresql().replace("postgresql:", "postgres:")
    engine, other = engine_for(address), engine_for(address)
    prepare(engine)
    code, _ = Store(engine).create()
    with other.connect() as link:
        link.exec_driver_sql(
            "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
    assert Store(engine).join(code)
    engine.dispose()
    other.dispose()
