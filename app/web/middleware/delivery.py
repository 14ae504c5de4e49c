"""What every reply gets on its way out: safe headers, and pacing."""

from asyncio import CancelledError

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whysquared.web import limits
from whysquared.web.errors import reply_to
from whysquared.web.refusals import busy

# Plotly styles its charts inline. There is no frame-ancestors rule: any course page may frame the site.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'"
)
HEADERS = [
    (b"content-security-policy", POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
]
PIECE = 256 * limits.KB


class Delivery:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        if scope["method"] == "HEAD":  # Link checkers ask this way; the server drops the body.
            scope = {**scope, "method": "GET"}
        is_get = scope["method"] == "GET"
        started = False

        async def deliver(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                headers = message["headers"] = [*message.get("headers", []), *HEADERS]
                if is_get and all(name != b"cache-control" for name, _ in headers):
                    headers.append((b"cache-control", b"no-cache"))
            elif len(body := message.get("body", b"")) > PIECE:
                # Sending waits for a slow reader between pieces, instead of buffering a copy for each.
                for start in range(0, len(body), PIECE):
                    await send({**message, "body": body[start : start + PIECE], "more_body": True})
                message = {**message, "body": b""}
            await send(message)

        try:
            await self.app(scope, receive, deliver)
        except CancelledError:
            if not started:  # The server is stopping; the page will ask again.
                await reply_to(busy())(scope, receive, deliver)
            raise
