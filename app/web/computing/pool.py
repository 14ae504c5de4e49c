"""A bounded queue in front of a Pebble pool, which starts when it is needed and ends when it is idle."""

import asyncio
import multiprocessing
import threading
from collections.abc import Callable, Hashable
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import anyio
from pebble import ProcessExpired, ProcessPool
from starlette.exceptions import HTTPException

from whysquared.errors import InputError
from whysquared.web import limits
from whysquared.web.computing.kept_tables import MissingTableError
from whysquared.web.refusals import busy, fault, too_much
from whysquared.web.serving.logs import log
from whysquared.web.serving.processes import prepare_pool_process

Function = Callable[..., bytes]


def _call(function: Function, *arguments: Any) -> bytes:
    """Runs in the pool's process, which is the only place where a fault's traceback is whole."""
    try:
        return function(*arguments)
    except (InputError, HTTPException, MissingTableError):
        raise
    except MemoryError:
        raise too_much() from None
    except Exception:
        log.exception("A request failed in a pool process")
        raise fault() from None


@dataclass
class _Job:
    task: asyncio.Task[bytes]
    askers: int = 0


class Pool:
    def __init__(self, processes: int, queue_length: int, niceness: int, module: str) -> None:
        """Each process imports `module` as it starts, which does not count against a job's time."""
        self._processes, self._queue_length, self._setup = processes, queue_length, [niceness, module]
        self._turns = anyio.Semaphore(processes)
        self._jobs: dict[Hashable, _Job] = {}
        self._pebble: ProcessPool | None = None
        self._starting = threading.Lock()
        self._retirement: asyncio.TimerHandle | None = None

    async def run(self, function: Function, *arguments: Hashable) -> bytes:
        """A class that follows its teacher asks one thing many times at once, and gets one computation."""
        key = function, *arguments
        if key not in self._jobs:
            if len(self._jobs) >= self._processes + self._queue_length:
                raise busy()
            self._jobs[key] = _Job(asyncio.create_task(self._in_turn(function, arguments)))
        job = self._jobs[key]
        job.askers += 1
        try:
            return await asyncio.shield(job.task)
        finally:
            job.askers -= 1
            if not job.askers:
                del self._jobs[key]
                job.task.cancel()

    def warm(self) -> None:
        """Start the processes ahead of need, or put off their retirement."""
        loop = asyncio.get_running_loop()
        if self._retirement:
            self._retirement.cancel()
        self._retirement = loop.call_later(limits.IDLE_SECONDS, loop.run_in_executor, None, self.stop)
        if not self._pebble:
            loop.run_in_executor(None, self._started)

    def stop(self) -> None:
        with self._starting:
            pebble, self._pebble = self._pebble, None
        if pebble:
            pebble.stop()  # type: ignore[no-untyped-call]
            pebble.join()

    def _started(self) -> ProcessPool:
        with self._starting:
            if not (self._pebble and self._pebble.active):
                context = multiprocessing.get_context("spawn")
                pebble = ProcessPool(self._processes, 0, prepare_pool_process, self._setup, context)
                if not pebble.active:  # Asking is what starts it.
                    raise busy()
                self._pebble = pebble
            return self._pebble

    async def _in_turn(self, function: Function, arguments: tuple[Hashable, ...]) -> bytes:
        """Jobs wait here and not in Pebble, where cancelling one that has not begun can cost a process."""
        try:
            async with asyncio.timeout(limits.QUEUE_SECONDS):
                await self._turns.acquire()
        except TimeoutError:
            raise busy() from None
        try:
            # One death may be chance. Two, or running out of time, mean that the job is too much.
            for _ in range(2):
                with suppress(ProcessExpired):
                    return await self._attempt(function, arguments)
            raise too_much()
        except TimeoutError:
            raise too_much() from None
        except BrokenProcessPool:
            raise busy() from None
        finally:
            self._turns.release()

    async def _attempt(self, function: Function, arguments: tuple[Hashable, ...]) -> bytes:
        self.warm()
        pebble = (
            self._pebble if self._pebble and self._pebble.active else await asyncio.to_thread(self._started)
        )
        outcome = asyncio.wrap_future(
            pebble.schedule(_call, [function, *arguments], timeout=limits.JOB_SECONDS)
        )
        try:
            return await asyncio.shield(outcome)
        finally:
            # A job that nobody wants gets a moment to finish, since stopping it costs a new process.
            if not outcome.done():
                await asyncio.wait([outcome], timeout=limits.ABANDONED_SECONDS)
                outcome.cancel()
