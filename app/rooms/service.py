"""One worker's way to the rooms: it connects at first use, and keeps the database off the event loop."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeVar

from whysquared.rooms.guessing import Guesses
from whysquared.rooms.keys import is_code
from whysquared.rooms.refusals import NoRoomError, NoStorageError
from whysquared.rooms.watch import Watch

if TYPE_CHECKING:
    from whysquared.rooms.store import Store

T = TypeVar("T")

NO_STORAGE = (
    "This server cannot reach or write its database, so it cannot hold a class just now. "
    "Whoever runs it can name one with --database."
)
NO_DRIVER = "This server lacks the PostgreSQL driver. Install Why Squared with its postgres extra."


class Rooms:
    def __init__(self, database: str | None) -> None:
        self._database = database
        self._store: Store | None = None
        self._connecting = threading.Lock()
        # A room's writes take turns anyway, and a queue here is fairer than one at SQLite's lock.
        # The threads empty their queues by themselves, so a loop that is busy with drags does not pace them.
        self._writers, self._readers = ThreadPoolExecutor(1), ThreadPoolExecutor(3)
        self._guesses = Guesses()
        self._logged_fault = ""
        self.watch = Watch(lambda codes: self.read(lambda store: store.rooms(codes)))

    async def read(self, work: Callable[["Store"], T]) -> T:
        return await asyncio.wrap_future(self._readers.submit(self._run, work))

    async def write(self, work: Callable[["Store"], T]) -> T:
        return await asyncio.wrap_future(self._writers.submit(self._run, work))

    async def create(self, address: str) -> tuple[str, str]:
        await asyncio.sleep(self._guesses.delay(address, None))
        code, token = await self.write(lambda store: store.create())
        self._guesses.welcome(address, code)
        return code, token

    async def admit(self, address: str, typed: str) -> str:
        """The code as it is stored, once this address may try it."""
        if not is_code(code := typed.upper()):
            raise NoRoomError
        if delay := self._guesses.delay(address, code):
            await asyncio.sleep(delay)
        return code

    def close(self) -> None:
        if self._store:
            self._store.engine.dispose()

    def _run(self, work: Callable[["Store"], T]) -> T:
        # Imported here: SQLAlchemy is slow to load, and most servers never hold a class.
        from sqlalchemy.exc import SQLAlchemyError

        try:
            result = work(self._store or self._connect())
        except (SQLAlchemyError, OSError, ImportError) as error:
            # Only its kind: the message may quote the database's address.
            if self._logged_fault != (kind := type(error).__name__):
                self._logged_fault = kind
                logging.getLogger("uvicorn.error").warning("The database of classes failed: %s", kind)
            raise NoStorageError(NO_DRIVER if isinstance(error, ImportError) else NO_STORAGE) from None
        self._logged_fault = ""
        return result

    def _connect(self) -> "Store":
        with self._connecting:
            from whysquared.rooms.database import engine_for, prepare
            from whysquared.rooms.store import Store

            if self._store is None:
                store = Store(engine_for(self._database))
                try:
                    prepare(store.engine)
                    store.sweep()
                except Exception:
                    store.engine.dispose()
                    raise
                self._store = store
            return self._store
