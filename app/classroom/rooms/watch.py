"""Lets any number of requests wait for rooms to change, at the cost of one read for them all in each tick.

The database is the only thing that workers and replicas share, so that is where changes are looked for.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from whysquared.classroom.rooms import limits
from whysquared.classroom.rooms.model import Room
from whysquared.classroom.rooms.refusals import NoRoomError, TooFastError

TICK_SECONDS = 0.1


@dataclass(eq=False)
class _Waiter:
    code: str
    ready: Callable[[Room], bool]
    deadline: float
    outcome: asyncio.Future[Room]


class Watch:
    def __init__(self, read: Callable[[set[str]], Awaitable[dict[str, Room]]]) -> None:
        self._read = read
        self._waiters: set[_Waiter] = set()
        self._ticking: asyncio.Task[None] | None = None

    async def until(self, code: str, ready: Callable[[Room], bool], seconds: float) -> Room:
        """The room once it is `ready`, or as it is after `seconds`. It is always read afresh."""
        if len(self._waiters) >= limits.WAITING:
            raise TooFastError("Too many people are waiting on this server. Try again in a moment.")
        waiter = _Waiter(code, ready, time.monotonic() + seconds, asyncio.get_running_loop().create_future())
        self._waiters.add(waiter)
        if self._ticking is None or self._ticking.done():
            self._ticking = asyncio.create_task(self._tick())
        try:
            return await waiter.outcome
        finally:
            self._waiters.discard(waiter)

    async def _tick(self) -> None:
        while waiters := list(self._waiters):
            rooms: dict[str, Room] = {}
            fault = None
            try:
                rooms = await self._read({waiter.code for waiter in waiters})
            except Exception as error:  # It is raised in each waiting request, below.
                fault = error
            now = time.monotonic()
            for waiter in waiters:
                if waiter.outcome.done():
                    continue
                if (room := rooms.get(waiter.code)) is None:
                    waiter.outcome.set_exception(fault or NoRoomError())
                elif waiter.ready(room) or now >= waiter.deadline:
                    waiter.outcome.set_result(room)
            await asyncio.sleep(TICK_SECONDS)
