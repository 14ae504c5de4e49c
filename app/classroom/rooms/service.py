"""A worker's access to the rooms. It connects at first use, and keeps the database off the event loop."""

import asyncio
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakValueDictionary

from whysquared.classroom.rooms.keys import is_code
from whysquared.classroom.rooms.refusals import NoRoomError, NoStorageError
from whysquared.classroom.rooms.storage import sqlite_file
from whysquared.classroom.rooms.throttle import CodeThrottle
from whysquared.classroom.rooms.watch import Watch
from whysquared.web.serving.logs import log

if TYPE_CHECKING:
    from whysquared.classroom.rooms.storage.store import Store

T = TypeVar("T")

MAX_QUEUED_SECONDS = 10
"""Work queued for this long is refused. Otherwise each student in turn would wait out the same lock."""
SWEEP_SECONDS = 60
LOG_INTERVAL_SECONDS = 60
"""A fault that a whole class meets is logged once in this time."""


class Rooms:
    def __init__(self, database: str | None) -> None:
        self._database = database
        self._file = sqlite_file(database)
        self._store: Store | None = None
        self._connecting = threading.Lock()
        # Threads take their next job by themselves, so a busy event loop does not slow the queue.
        self._readers = ThreadPoolExecutor(3)
        self._writers = WeakValueDictionary[str, ThreadPoolExecutor]()
        self._throttle = CodeThrottle()
        self._next_log_at: dict[str, float] = {}
        self.watch = Watch(lambda codes: self.read(lambda store: store.rooms(codes)))

    async def read(self, work: Callable[["Store"], T]) -> T:
        return await self._queue(self._readers, work)

    async def write(self, code: str, work: Callable[["Store"], T]) -> T:
        """Writes that need the same lock take turns in one thread, which is fairer than waiting at the lock.

        SQLite locks the whole file and PostgreSQL a room. A thread ends when nobody is waiting for it.
        """
        lock = "file" if self._file else code
        return await self._queue(self._writers.setdefault(lock, ThreadPoolExecutor(1)), work)

    async def create(self, address: str) -> tuple[str, str]:
        await asyncio.sleep(self._throttle.delay(address, None))
        code, token = await self.write("new", lambda store: store.create())
        self._throttle.exempt(address, code)
        return code, token

    async def admit(self, address: str, typed: str) -> str:
        """Waits until the throttle lets this address try the code, and returns the code in capitals."""
        if not is_code(code := typed.upper()):
            raise NoRoomError
        if delay := self._throttle.delay(address, code):
            await asyncio.sleep(delay)
        return code

    async def keep_sweeping(self) -> None:
        """Delete rooms as they expire, even if nobody holds another class. It never creates SQLite's file."""
        while True:
            if self._store or self._file is None or os.access(self._file, os.F_OK):
                with suppress(NoStorageError):  # It has been logged, and the next sweep tries again.
                    await self.write("expired", lambda store: store.sweep())
            await asyncio.sleep(SWEEP_SECONDS)

    def close(self) -> None:
        """Waits for a sweep or an upgrade that is under way, whose connection would otherwise stay open."""
        for writer in list(self._writers.values()):
            writer.shutdown()
        if self._store:
            self._store.engine.dispose()

    async def _queue(self, threads: ThreadPoolExecutor, work: Callable[["Store"], T]) -> T:
        return await asyncio.wrap_future(
            threads.submit(self._run, work, time.monotonic() + MAX_QUEUED_SECONDS)
        )

    def _run(self, work: Callable[["Store"], T], deadline: float) -> T:
        late = time.monotonic() > deadline
        # SQLAlchemy is imported only now, because it is slow to load and most servers never hold a class.
        from whysquared.classroom.rooms.storage import faults

        try:
            if late:
                raise TimeoutError
            return work(self._store or self._connect())
        except faults.FAILURES as error:
            fault, now = faults.diagnose(error, self._file), time.monotonic()
            if now >= self._next_log_at.get(fault.name, now):
                self._next_log_at[fault.name] = now + LOG_INTERVAL_SECONDS
                log.error("The database of classes failed: %s (%s)", fault.name, faults.error_code(error))
            raise NoStorageError(fault.value) from None

    def _connect(self) -> "Store":
        with self._connecting:
            from whysquared.classroom.rooms.storage.database import engine_for, prepare
            from whysquared.classroom.rooms.storage.store import Store

            if self._store is None:
                store = Store(engine_for(self._database))
                try:
                    prepare(store.engine)
                except Exception:
                    store.engine.dispose()
                    raise
                self._store = store
            return self._store
