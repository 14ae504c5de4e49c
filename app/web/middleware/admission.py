"""Turns away a body that is too large or too slow, and what there is no memory or time for just now."""

import asyncio
import time
from contextlib import suppress

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whysquared.web import limits
from whysquared.web.errors import reply_to
from whysquared.web.refusals import busy

ROOMS = "/api/v1/rooms"
UPLOADS = "/api/v1/tables"


def _check_length(length: int, scope: Scope) -> None:
    most = limits.ROOM_BODY_BYTES if scope["path"].startswith(ROOMS) else limits.BODY_BYTES
    if length > most:
        raise HTTPException(413, f"That is too much to send at once: the limit is {most // limits.MB} MB.")


class Admission:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        # These are counted apart, so that a queue full of requests never costs a finished answer its place.
        self._body_bytes = self._reply_bytes = 0
        self._round: tuple[asyncio.AbstractEventLoop, float] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] == "GET":
            return await self.app(scope, receive, send)
        length = fields = 0
        arriving = True
        deadline = asyncio.get_running_loop().time() + limits.TRANSFER_SECONDS

        async def receive_within_limits() -> Message:
            nonlocal length, fields, arriving
            try:
                async with asyncio.timeout_at(deadline if arriving else None):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, "The data took too long to arrive. Check the connection.") from None
            piece, arriving = message.get("body", b""), message.get("more_body", False)
            length += len(piece)
            self._body_bytes += len(piece)
            _check_length(length, scope)
            if piece and not self._has_room(length, self._body_bytes):
                raise busy()
            # Validation would describe every unknown field, which for a million takes seconds and gigabytes.
            fields += 0 if scope["path"] == UPLOADS else piece.count(b'":')
            if fields > limits.JSON_FIELDS:
                advice = "Send data as lists of numbers."
                raise HTTPException(413, f"The request has over {limits.JSON_FIELDS:,} fields. {advice}")
            return message

        try:
            _check_length(int(dict(scope["headers"]).get(b"content-length", 0)), scope)
            if self._backlog() > limits.BACKLOG_SECONDS and not scope["path"].startswith(ROOMS):
                raise busy()
            await self.app(scope, receive_within_limits, self._within_limits(scope, receive, send))
        except HTTPException as error:
            await reply_to(error)(scope, receive, send)
        finally:
            self._body_bytes -= length

    def _within_limits(self, scope: Scope, receive: Receive, send: Send) -> Send:
        """Holds back the start of a reply until the length of its body is known."""
        start: Message = {}

        async def send_if_room(message: Message) -> None:
            if message["type"] == "http.response.start":
                return start.update(message)
            length = len(message["body"])
            if not self._has_room(length, self._reply_bytes + length):
                return await reply_to(busy())(scope, receive, send)
            self._reply_bytes += length
            try:
                with suppress(TimeoutError):
                    async with asyncio.timeout(
                        limits.TRANSFER_SECONDS if length > limits.SMALL_BODY_BYTES else None
                    ):
                        await send(start)
                        await send(message)
            finally:
                self._reply_bytes -= length

        return send_if_room

    @staticmethod
    def _has_room(own: int, total: int) -> bool:
        """Drags always fit, and large transfers leave a quarter free for those of medium size."""
        share = 1 if own <= limits.MEDIUM_BODY_BYTES else 0.75
        return own <= limits.SMALL_BODY_BYTES or total <= share * limits.HELD_BYTES

    def _backlog(self) -> float:
        """How long this request has waited behind others that arrived in the same round of the loop."""
        loop, now = asyncio.get_running_loop(), time.thread_time()
        if self._round is None or self._round[0] is not loop:
            self._round = loop, now
            loop.call_soon(setattr, self, "_round", None)
        return now - self._round[1]
