"""Upgrading the database that release 0.1.0 made."""

import asyncio
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, inspect, select

from tests.classroom.api.test_rooms import Class, serving
from tests.servers import wait_until
from whysquared.classroom.rooms import EYE_FIT, Answer, StoredQuestion
from whysquared.classroom.rooms.storage import migrations, schema
from whysquared.classroom.rooms.storage.database import engine_for, prepare
from whysquared.classroom.rooms.storage.store import Store

VERSION_1 = Path(__file__).with_name("version-1.sql").read_text(encoding="utf-8")
CODE = "KM7PXC"


def run(engine, *statements):
    with engine.begin() as link:
        for statement in statements:
            link.exec_driver_sql(statement)


@pytest.fixture
def old(engine):
    run(engine, *VERSION_1.split(";\n")[:-1])
    return engine


def described(engine):
    tables = inspect(engine)
    return {
        name: (
            [{**column, "type": str(column["type"])} for column in tables.get_columns(name)],
            tables.get_pk_constraint(name),
            tables.get_foreign_keys(name),
            tables.get_indexes(name),
        )
        for name in tables.get_table_names()
    }


def versions(engine):
    with engine.connect() as link:
        return link.scalars(select(schema.versions)).all()


def test_there_is_one_script_for_each_version():
    revisions = [int(script.revision) for script in migrations.SCRIPTS.walk_revisions()]
    assert revisions == list(range(schema.VERSION, 1, -1))


def test_a_class_carries_on(old):
    prepare(old)
    store = Store(old)
    assert store.answers(CODE) == [Answer("by-eye.why", 1, 1, 2), Answer(EYE_FIT, 1, 1, [2.5, 0.75])]
    assert store.scene(CODE) == (2, "", '{"version":1}')
    store.ask(CODE, "teacher", EYE_FIT, "open", again=True)
    store.answer(CODE, "student", EYE_FIT, [2.0, 0.8])
    store.answer(CODE, store.join(CODE), EYE_FIT, [1.0, 1.0])
    assert [answer.participant for answer in store.answers(CODE, EYE_FIT, [2])] == [1, 2]
    store.answer(CODE, "student", store.ask_own(CODE, "teacher", StoredQuestion("{}")), 0.5)
    store.end(CODE, "teacher")
    assert store.answers(CODE) == [] and store.own_questions(CODE) == {}


@pytest.mark.anyio
async def test_the_server_shows_an_old_class_as_it_was(old, database):
    async with serving(database=database) as client:
        room = Class(client, {"code": CODE, "teacher_token": "teacher"})
        progress = (await room.call("GET", "/progress")).json()
    news = progress["news"]
    assert (progress["joined"], progress["answered"], news["revision"]) == (1, 1, 3)
    assert news["lead"]["scene"]["page"] == "explorer"
    assert (news["question"]["name"], news["question"]["finished"]) == ("by-eye.why", False)


def test_upgraded_tables_are_the_same_as_new_ones(old):
    prepare(old)
    upgraded = described(old)
    with old.begin() as link:
        assert compare_metadata(MigrationContext.configure(link), schema.metadata) == []
        existing = MetaData()
        existing.reflect(link)
        existing.drop_all(link)
    prepare(old)
    assert described(old) == upgraded


def test_workers_may_race_to_upgrade(old, database):
    together = threading.Barrier(6)

    def start(_):
        own = engine_for(database)
        together.wait()
        try:
            prepare(own)
            return Store(own).join(CODE)
        finally:
            own.dispose()

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(start, range(6)))) == 6
    assert Store(old).rooms([CODE])[CODE].joined == 7 and versions(old) == [schema.VERSION]


def test_an_upgrade_that_fails_changes_nothing(old, monkeypatch):
    def fail_at_the_end(*arguments, upgrade=migrations.upgrade):
        upgrade(*arguments)
        raise OSError

    before = described(old)
    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(migrations, "upgrade", fail_at_the_end)
        prepare(old)
    assert described(old) == before and versions(old) == [1]
    prepare(old)
    assert versions(old) == [schema.VERSION]


def test_a_worker_of_the_last_release_that_is_still_running_does_no_harm(old):
    """These statements are how that release joins a student, and how it starts and ends a class."""
    prepare(old)
    store = Store(old)
    store.answer(CODE, store.join(CODE), "by-eye.why", 0)
    store.remove(CODE, "student")
    store.ask_own(CODE, "teacher", StoredQuestion("{}"))
    run(
        old,
        "UPDATE class_rooms SET joined = joined + 1",
        "INSERT INTO class_participants SELECT code, 'hash', joined FROM class_rooms",
        "INSERT INTO class_rooms (code, teacher_hash, expires, revision, activity, joined, question, round, "
        "state, scene_revision) VALUES ('CCCCCC', 'hash', 9999999999, 1, 1, 0, 'eye-fit', 1, 'open', 0)",
    )
    with old.connect() as link:
        assert sorted(link.scalars(select(schema.participants.c.number))) == [2, 3]
    assert store.join("CCCCCC")
    run(old, f"DELETE FROM class_rooms WHERE code = '{CODE}'")
    assert store.own_questions(CODE) == {}


@pytest.mark.anyio
async def test_the_server_upgrades_as_it_starts_and_not_at_the_first_request(old, database):
    async with serving(database=database):
        await asyncio.to_thread(wait_until, lambda: versions(old) == [schema.VERSION])
    assert "class_questions" in described(old)


def test_alembic_is_not_loaded_unless_there_is_something_to_upgrade(tmp_path):
    script = f"""
import sys
from whysquared.classroom.rooms.storage.database import engine_for, prepare
for _ in ("make", "check"):
    prepare(engine_for({f"sqlite:///{tmp_path / 'rooms.db'}"!r}))
assert "alembic" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
