"""Turns away a body that is too large or too slow, or that there is no memory for just now."""

import asyncio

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
        raise HTTPException(413, f"The request is too large. The limit is {most // limits.MB} MB.")


def has_room(own: int, total: int) -> bool:
    """Drags always fit, and large transfers leave a quarter free for those of medium size."""
    share = 1 if own <= limits.MEDIUM_BODY_BYTES else 0.75
    return own <= limits.SMALL_BODY_BYTES or total <= share * limits.HELD_BYTES


class Admission:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._body_bytes = 0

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
            if piece and not has_room(length, self._body_bytes):
                raise busy()
            # Validation would describe every unknown field, which for a million takes seconds and gigabytes.
            fields += 0 if scope["path"] == UPLOADS else piece.count(b'":')
            if fields > limits.JSON_FIELDS:
                advice = "Send data as lists of numbers."
                raise HTTPException(413, f"The request has more than {limits.JSON_FIELDS:,} fields. {advice}")
            return message

        try:
            _check_length(int(dict(scope["headers"]).get(b"content-length", 0)), scope)
            await self.app(scope, receive_within_limits, send)
        except HTTPException as error:
            await reply_to(error)(scope, receive, send)
        finally:
            self._body_bytes -= length
