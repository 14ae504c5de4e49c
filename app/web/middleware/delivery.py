"""What every reply gets on its way out: safe headers, compression and pacing."""

import asyncio
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whysquared.web import limits
from whysquared.web.errors import reply_to
from whysquared.web.middleware.admission import has_room
from whysquared.web.middleware.compression import compressed
from whysquared.web.refusals import busy

# Plotly styles its charts inline. There is no frame-ancestors rule: any course page may frame the site.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'"
)
HEADERS = {
    b"content-security-policy": POLICY.encode(),
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"no-referrer",
}
PIECE = 256 * limits.KB


class Delivery:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        # Counted apart from requests, so that a full queue never costs a finished answer its place.
        self._reply_bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        if scope["method"] == "HEAD":  # Link checkers ask this way; the server drops the body.
            scope = {**scope, "method": "GET"}
        start: Message = {}

        async def deliver(message: Message) -> None:
            """Holds back the start of a reply until its body, which comes whole, is known."""
            if message["type"] == "http.response.start":
                return start.update(message)
            body = message["body"]
            # What is fetched with GET is one copy for everyone.
            if scope["method"] == "GET" or len(body) <= limits.SMALL_BODY_BYTES:
                return await _send(scope, start, body, send)
            if not has_room(len(body), self._reply_bytes + len(body)):
                return await reply_to(busy())(scope, receive, deliver)
            self._reply_bytes += len(body)
            try:
                with suppress(TimeoutError):
                    await asyncio.wait_for(_send(scope, start, body, send), limits.TRANSFER_SECONDS)
            finally:
                self._reply_bytes -= len(body)

        try:
            await self.app(scope, receive, deliver)
        except asyncio.CancelledError:
            if not start:  # The server is stopping; the page will ask again.
                await reply_to(busy())(scope, receive, deliver)
            raise


async def _send(scope: Scope, start: Message, body: bytes, send: Send) -> None:
    headers = dict(start["headers"]) | HEADERS
    if scope["method"] == "GET":
        headers.setdefault(b"cache-control", b"no-cache")
    body = await compressed(scope, headers, body)
    await send({**start, "headers": headers.items()})
    # Sending waits for a slow reader between pieces, instead of buffering a copy for each.
    for at in range(0, len(body) or 1, PIECE):
        piece, is_last = body[at : at + PIECE], at + PIECE >= len(body)
        await send({"type": "http.response.body", "body": piece, "more_body": not is_last})
