import pytest

from tests.classroom.databases import database, new_postgresql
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
