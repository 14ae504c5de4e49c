from types import SimpleNamespace

import pytest

from tests.classroom.databases import database, new_postgresql
from whysquared.classroom.rooms.storage import store as store_module
from whysquared.classroom.rooms.storage.database import engine_for, prepare
from whysquared.classroom.rooms.storage.store import Store

__all__ = ["database", "new_postgresql"]


@pytest.fixture
def engine(database):
    engine = engine_for(database)
    yield engine
    engine.dispose()


@pytest.fixture
def store(engine):
    prepare(engine)
    return Store(engine)


@pytest.fixture
def pass_time(monkeypatch):
    """Moves the store's clock on by some seconds."""

    def advance(seconds):
        later = store_module.time.time() + seconds
        monkeypatch.setattr(store_module, "time", SimpleNamespace(time=lambda: later))

    return advance
