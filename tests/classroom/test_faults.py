"""Each thing that can be wrong with the database has its own message and its own line in the log."""

import asyncio
import errno
import os
import shutil
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from sqlalchemy import create_engine, event, update

from tests.classroom.databases import SERVED
from tests.servers import free_port
from whysquared.classroom.rooms import EYE_FIT, Rooms, service
from whysquared.classroom.rooms.refusals import NoStorageError
from whysquared.classroom.rooms.storage import database as database_module
from whysquared.classroom.rooms.storage import schema
from whysquared.classroom.rooms.storage.database import engine_for
from whysquared.classroom.rooms.storage.faults import Fault

pytestmark = pytest.mark.anyio
on_sqlite = pytest.mark.parametrize("database", ["sqlite"], indirect=True)
on_postgresql = pytest.mark.parametrize("database", SERVED, indirect=True)


@pytest.fixture
def rooms(database):
    with closing(Rooms(database)) as rooms:
        yield rooms


@pytest.fixture
def fails(caplog):
    @contextmanager
    def fails(fault):
        with pytest.raises(NoStorageError) as refusal:
            yield
        assert str(refusal.value) == fault.value
        assert f"failed: {fault.name}" in caplog.text
        assert "secret" not in caplog.text

    return fails


def join(rooms, code):
    return rooms.write(code, lambda store: store.join(code))


@on_sqlite
@pytest.mark.parametrize("kept", [0, 4096])
async def test_a_damaged_file(store, rooms, tmp_path, fails, kept):
    store.engine.dispose()
    file = tmp_path / "rooms.db"
    file.write_bytes(file.read_bytes()[:kept].ljust(file.stat().st_size, b"?"))
    with fails(Fault.DAMAGED):
        await rooms.create("")


async def test_a_missing_table(store, rooms, fails):
    code, _ = store.create()
    schema.participants.drop(store.engine)
    with fails(Fault.DAMAGED):
        await join(rooms, code)


@on_sqlite
async def test_a_full_file(rooms, fails):
    def lead_with_no_room(store):
        event.listen(store.engine, "checkout", lambda link, *_: link.execute("PRAGMA max_page_count = 1"))
        store.lead(code, teacher, "secret" * 10_000)

    code, teacher = await rooms.create("")
    with fails(Fault.FULL):
        await rooms.write(code, lead_with_no_room)


@on_sqlite
async def test_a_read_only_file_still_gives_its_results(store, tmp_path, fails):
    code, _ = store.create()
    store.answer(code, store.join(code), EYE_FIT, [1.0, 2.0])
    with closing(Rooms(f"sqlite:///file:{tmp_path / 'rooms.db'}?mode=ro&uri=true")) as rooms:
        assert len(await rooms.read(lambda store: store.answers(code))) == 1
        with fails(Fault.READ_ONLY):
            await join(rooms, code)


@on_sqlite
@pytest.mark.parametrize(
    ("writable", "free", "fault"),
    [(False, 10**9, Fault.READ_ONLY), (True, 0, Fault.FULL), (True, 10**9, Fault.UNREACHABLE)],
)
async def test_the_disk_says_why_a_file_will_not_open(
    rooms, tmp_path, monkeypatch, fails, writable, free, fault
):
    (tmp_path / "rooms.db").mkdir()
    monkeypatch.setattr(os, "access", lambda _, mode: writable or mode != os.W_OK)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
    with fails(fault):
        await rooms.create("")


@pytest.mark.parametrize(("number", "fault"), [(errno.EROFS, Fault.READ_ONLY), (errno.ENOSPC, Fault.FULL)])
async def test_a_data_folder_that_cannot_be_made(monkeypatch, fails, number, fault):
    def refuse(*_, **__):
        raise OSError(number, "secret")

    monkeypatch.setattr(Path, "mkdir", refuse)
    with fails(fault):
        await Rooms(None).create("")


@pytest.mark.parametrize("port", [free_port, lambda: "none"])
async def test_an_unreachable_server(fails, port):
    with fails(Fault.UNREACHABLE):
        await Rooms(f"postgresql://teacher:secret@127.0.0.1:{port()}/rooms").create("")


@on_postgresql
@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("SET TRANSACTION READ ONLY; DELETE FROM class_rooms", Fault.READ_ONLY),
        ("DO $$ BEGIN RAISE disk_full USING MESSAGE = 'secret'; END $$", Fault.FULL),
        ("DO $$ BEGIN RAISE data_corrupted USING MESSAGE = 'secret'; END $$", Fault.DAMAGED),
        ("SELECT pg_sleep(30)", Fault.SLOW),
        ("SELECT 'secret'::integer", Fault.UNKNOWN),
    ],
)
async def test_what_postgresql_reports(rooms, monkeypatch, fails, statement, fault):
    def run(store):
        monkeypatch.setattr(database_module, "TIMEOUT_SECONDS", 1)
        with store.engine.begin() as link:
            link.exec_driver_sql(statement)

    with fails(fault):
        await rooms.write("", run)


@contextmanager
def locked(database, code):
    """Another program holds the room's row. It sets no time limit on itself."""
    engine = create_engine(engine_for(database).url)
    with engine.connect() as link:
        link.execute(update(schema.rooms).filter_by(code=code).values(joined=0))
        yield
    engine.dispose()


async def test_a_whole_class_soon_hears_of_a_lock_which_is_logged_once(database, rooms, monkeypatch, caplog):
    monkeypatch.setattr(database_module, "LOCK_SECONDS", 0.3)
    code, _ = await rooms.create("")
    with locked(database, code), monkeypatch.context() as briefly:
        briefly.setattr(service, "MAX_QUEUED_SECONDS", 1)
        async with asyncio.timeout(10):
            refusals = await asyncio.gather(*[join(rooms, code) for _ in range(300)], return_exceptions=True)
    assert str(refusals[0]) == Fault.LOCKED.value
    assert set(map(str, refusals)) == {Fault.LOCKED.value, Fault.SLOW.value}
    assert caplog.text.count("LOCKED") == 1
    assert await join(rooms, code)


@on_postgresql
async def test_a_locked_room_holds_up_no_other_class_and_no_sweep(database, store, rooms):
    (stuck, _), (expired, _), (other, _) = [await rooms.create("") for _ in range(3)]
    with store.engine.begin() as link:
        link.execute(update(schema.rooms).filter_by(code=expired).values(expires=0))
    with locked(database, stuck), locked(database, expired):
        waiting = [asyncio.create_task(join(rooms, stuck)) for _ in range(50)]
        await asyncio.sleep(0.1)
        await join(rooms, other)
        await rooms.create("")
        await rooms.write("expired", lambda store: store.sweep())
        assert not any(each.done() for each in waiting)
    await asyncio.gather(*waiting)


@on_postgresql
async def test_a_frozen_replica_loses_its_lock(store, rooms, monkeypatch):
    code, _ = await rooms.create("")
    frozen = store.engine.connect()
    with monkeypatch.context() as briefly:
        briefly.setattr(database_module, "TIMEOUT_SECONDS", 1)
        frozen.execute(update(schema.rooms).values(joined=0))
    assert await join(rooms, code)
    frozen.invalidate()


@on_postgresql
async def test_the_time_limits_are_not_left_for_a_poolers_other_clients(store):
    store.create()
    with closing(store.engine.raw_connection()) as link:
        assert link.execute("SHOW statement_timeout").fetchone() == ("0",)
