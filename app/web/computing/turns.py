"""Small jobs run on the event loop. In a crowd they take turns, so that other requests get in between."""

import asyncio
import time

import anyio

from whysquared.web import limits
from whysquared.web.refusals import busy

LONGEST_ROUND_SECONDS = 0.01


class Turns:
    def __init__(self) -> None:
        self._queue = anyio.Lock()
        self._waiting = 0
        self._round: tuple[asyncio.AbstractEventLoop, float] | None = None

    async def wait(self) -> None:
        """Returns at once, unless small jobs have already filled this round of the loop."""
        if not self._waiting and self._time_in_round() < LONGEST_ROUND_SECONDS:
            return
        if self._waiting >= limits.QUEUE_LENGTH:
            raise busy()
        self._waiting += 1
        try:
            # The lock passes to one waiter in each round, in the order of arrival.
            async with self._queue:
                pass
        finally:
            self._waiting -= 1

    def _time_in_round(self) -> float:
        loop, now = asyncio.get_running_loop(), time.perf_counter()
        if self._round is None or self._round[0] is not loop:
            self._round = loop, now
            loop.call_soon(setattr, self, "_round", None)
        return now - self._round[1]
