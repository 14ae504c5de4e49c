"""What has been deleted is not left in the bytes of SQLite's files."""

import asyncio
import itertools
import random
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from sqlalchemy import insert

from tests.servers import wait_until
from whysquared.classroom.rooms import EYE_FIT, Rooms, StoredQuestion, service
from whysquared.classroom.rooms.storage import schema
from whysquared.classroom.rooms.storage import store as store_module

pytestmark = pytest.mark.parametrize("database", ["sqlite"], indirect=True)

SECRET = 0.123456789
# Closing a file would drop this process's locks on it, so another process does the looking.
LOOK = "import sys; sys.stdout.buffer.writelines(open(name, 'rb').read() for name in sys.argv[1:])"


@pytest.fixture
def holds(tmp_path):
    return lambda value: (
        str(value).encode()
        in subprocess.check_output([sys.executable, "-c", LOOK, *tmp_path.glob("rooms.db*")])
    )


def answered_room(store):
    code, teacher = store.create()
    store.answer(code, store.join(code), EYE_FIT, [SECRET, 1.0])
    return code, teacher


def test_a_teachers_questions_and_figures_go_with_the_class(store, holds):
    code, teacher = store.create()
    store.ask_own(code, teacher, StoredQuestion("my question", "my table"))
    assert holds("my question") and holds("my table")
    store.end(code, teacher)
    assert not holds("my question") and not holds("my table")


def test_no_copy_is_left_of_answers_that_moved_between_pages(store, holds, monkeypatch):
    """Classes overlap, and answers of any length come in any order, so SQLite often moves them."""
    chance, going_on = random.Random(3), []
    monkeypatch.setattr(store_module, "new_code", map("R{:05}".format, itertools.count()).__next__)
    for newest in range(7_770_000, 7_770_030):
        going_on.append((newest, *store.create()))
        rows = [
            {
                "code": code,
                "question": EYE_FIT,
                "round": chance.randint(1, 2),
                "participant": chance.randint(1, 200),
                "value": [mark, round(chance.random(), chance.randint(1, 16))],
            }
            for mark, code, _ in chance.choices(going_on, k=600)
        ]
        with store.engine.begin() as link:
            link.execute(insert(schema.answers).prefix_with("OR REPLACE"), rows)
        if len(going_on) > 3:
            mark, code, teacher = going_on.pop(0)
            store.end(code, teacher)
            assert not holds(f"[{mark}")
    assert holds(f"[{newest}")


def test_a_reader_that_will_not_finish_only_puts_erasing_off(store, holds, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(store_module, "ERASING_SECONDS", 0)
    code, teacher = answered_room(store)
    with closing(sqlite3.connect(tmp_path / "rooms.db")) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM class_answers").fetchall()
        store.end(code, teacher)
        assert store.rooms([code]) == {}
        assert "not yet erased" in caplog.text
        backup.rollback()
        store.sweep()
        assert not holds(SECRET)


@pytest.mark.anyio
async def test_a_class_is_erased_when_it_expires_with_nobody_there(database, holds, monkeypatch, pass_time):
    monkeypatch.setattr(service, "SWEEP_SECONDS", 0.05)
    with closing(Rooms(database)) as rooms:
        sweeping = asyncio.create_task(rooms.keep_sweeping())
        await rooms.write("", answered_room)
        await asyncio.sleep(0.2)
        assert holds(SECRET)
        pass_time(store_module.LIFETIME_SECONDS)
        await asyncio.to_thread(wait_until, lambda: not holds(SECRET), 20)
        sweeping.cancel()
        await rooms.write("", lambda _: None)  # The last sweep must finish before the database closes.


@pytest.mark.anyio
async def test_sweeping_makes_no_database(database, tmp_path):
    with closing(Rooms(database)) as rooms, pytest.raises(TimeoutError):
        await asyncio.wait_for(rooms.keep_sweeping(), 0.3)
    assert not list(tmp_path.iterdir())
