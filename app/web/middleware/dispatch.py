"""Decides where each request runs, and turns away what there is no room for.

The worker's event loop takes only what costs a few milliseconds. Lesson experiments and middling data
go to the quick side process; uploads and big fits go to the long one, so neither holds up the other.
"""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whysquared.web import limits, side
from whysquared.web.errors import busy, refusal
from whysquared.web.lane import TooSlowError, allowing
from whysquared.web.side_queue import BusyError, SideQueue

ROOMS = "/api/v1/rooms"
TABLES = "/api/v1/tables"
# Rough costs for each byte of a body, which only order the queues.
JSON_SECONDS = 5e-8
TABLE_SECONDS = 5e-7

TOO_MUCH = "This needs more time or memory than one request may have. Try fewer rows or a simpler model."
TOO_MANY_FIELDS = f"The request has over {limits.JSON_FIELDS:,} fields. Send data as lists of numbers."

Hold = Callable[[int], None]


class _Store:
    """Counts the bytes that requests under way hold in memory."""

    def __init__(self) -> None:
        self._total = 0

    @contextmanager
    def holding(self) -> Iterator[Hold]:
        own = 0

        def hold(size: int) -> None:
            nonlocal own
            own += size
            self._total += size
            # Drags always fit, and uploads leave a quarter free for middling requests.
            room = limits.HELD_BYTES * (1 if own <= limits.QUICK_BODY_BYTES else 0.75)
            if own > limits.MAIN_BODY_BYTES and self._total > room:
                raise BusyError

        try:
            yield hold
        finally:
            self._total -= own


class Dispatch:
    def __init__(self, app: ASGIApp, factory: str) -> None:
        self.app = app
        self.quick = SideQueue(factory, limits.QUICK_SECONDS, limits.QUICK_TIME_LIMIT)
        self.long = SideQueue(factory, limits.LONG_TIME_LIMIT, limits.LONG_TIME_LIMIT)
        # Kept apart, so that a queue full of requests never costs a finished answer its place.
        self._bodies, self._replies = _Store(), _Store()
        self._round: tuple[asyncio.AbstractEventLoop, float] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        if scope["method"] == "GET":
            self._warm_for(scope["path"])
        try:
            with self._bodies.holding() as hold:
                await self._dispatch(scope, receive, send, hold)
        except BusyError:
            await busy()(scope, receive, send)
        except HTTPException as error:
            await refusal(error.status_code, error.detail)(scope, receive, send)
        except ClientDisconnect:
            pass

    def _warm_for(self, path: str) -> None:
        if path == "/lab":
            self.long.warm()
        if path == "/lab" or path.startswith("/lessons/"):
            self.quick.warm()

    async def _dispatch(self, scope: Scope, receive: Receive, send: Send, hold: Hold) -> None:
        is_room = scope["path"].startswith(ROOMS)
        is_table = scope["path"] == TABLES and scope["method"] == "POST"
        body = await _read(scope, receive, limits.ROOM_BODY_BYTES if is_room else limits.BODY_BYTES, hold)
        # Validation would describe every unknown field, which for a million takes seconds and gigabytes.
        if not is_table and body.count(b'":') > limits.JSON_FIELDS:
            raise HTTPException(413, TOO_MANY_FIELDS)
        if is_room:
            return await self.app(scope, side.replay(body, receive), send)

        seconds = len(body) * (TABLE_SECONDS if is_table else JSON_SECONDS)
        if not is_table and len(body) <= limits.MAIN_BODY_BYTES:
            if body and self._backlog() > limits.MAIN_BACKLOG_SECONDS:
                raise BusyError
            try:
                with allowing(limits.MAIN_SECONDS):
                    return await self.app(scope, side.replay(body, receive), send)
            except TooSlowError as error:
                seconds = error.seconds

        if not is_table and len(body) <= limits.QUICK_BODY_BYTES and seconds <= self.quick.allowance:
            outcome = await _run(self.quick, side.errand_for(scope, body), seconds, receive)
            if isinstance(outcome, list):
                return await self._deliver(outcome, send)
            seconds = min(outcome, limits.QUICK_TIME_LIMIT)
        if seconds <= self.long.allowance:
            outcome = await _run(self.long, side.errand_for(scope, body), seconds, receive)
            if isinstance(outcome, list):
                return await self._deliver(outcome, send)
        raise HTTPException(413, TOO_MUCH)

    async def _deliver(self, messages: list[Message], send: Send) -> None:
        with self._replies.holding() as hold, suppress(TimeoutError):
            hold(sum(len(message.get("body", b"")) for message in messages))
            async with asyncio.timeout(limits.TRANSFER_SECONDS):
                for message in messages:
                    await send(message)

    def _backlog(self) -> float:
        """How long this request has waited behind others that arrived in the same round of the loop."""
        loop, now = asyncio.get_running_loop(), time.thread_time()
        if self._round is None or self._round[0] is not loop:
            self._round = loop, now
            loop.call_soon(setattr, self, "_round", None)
        return now - self._round[1]


async def _read(scope: Scope, receive: Receive, most: int, hold: Hold) -> bytes:
    def check(size: int) -> None:
        if size > most:
            raise HTTPException(
                413, f"That is too much to send at once: the limit is {most // limits.MB} MB."
            )

    for name, value in scope["headers"]:
        if name == b"content-length":
            check(int(value))
    pieces, size, more = [], 0, True
    try:
        async with asyncio.timeout(limits.TRANSFER_SECONDS):
            while more:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise ClientDisconnect
                piece, more = message.get("body", b""), message.get("more_body", False)
                size += len(piece)
                check(size)
                hold(len(piece))
                pieces.append(piece)
    except TimeoutError:
        raise HTTPException(408, "The data took too long to arrive. Check the connection.") from None
    return b"".join(pieces)


async def _run(queue: SideQueue, errand: side.Errand, seconds: float, receive: Receive) -> side.Outcome:
    job = queue.submit(errand, seconds)
    outcome = asyncio.wrap_future(job.outcome)
    gone = asyncio.ensure_future(receive())
    try:
        either: list[asyncio.Future[Any]] = [outcome, gone]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
    finally:
        gone.cancel()
        if outcome.cancel():
            queue.abandon(job)
    if outcome.cancelled():
        raise ClientDisconnect
    return outcome.result()
