"""Compresses replies to GET, once for each content. Replies to drags are not worth the time."""

import asyncio
import gzip
import re
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, lru_cache

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

SMALLEST_BYTES = 1024
ACCEPTS_GZIP = re.compile(r"(^|,)\s*gzip\s*(,|$|;\s*q=(1|0\.0*[1-9]))", re.IGNORECASE)

_background = ThreadPoolExecutor(2)


def _compress(content: bytes) -> Future[bytes]:
    return _background.submit(gzip.compress, content, 6, mtime=0)


# The future is what is kept, so a class that arrives together waits for one compression.
_compress_static_file, _compress_recent = cache(_compress), lru_cache(32)(_compress)


class Compression:
    """Starlette's own middleware would compress Plotly anew, on the event loop, for every student."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "GET":
            await self.app(scope, receive, send)
            return
        start: Message = {}

        async def send_compressed(message: Message) -> None:
            if message["type"] == "http.response.start":
                start.update(message)
                return
            headers, body = MutableHeaders(scope=start), message["body"]
            if len(body) >= SMALLEST_BYTES and headers["content-type"].startswith(
                ("text/", "application/json")
            ):
                headers.add_vary_header("Accept-Encoding")
                if ACCEPTS_GZIP.search(Headers(scope=scope).get("accept-encoding", "")):
                    is_static = "immutable" in headers.get("cache-control", "")
                    compressed = (_compress_static_file if is_static else _compress_recent)(body)
                    if not compressed.done():
                        await asyncio.shield(asyncio.wrap_future(compressed))
                    body = compressed.result()
                    headers.update({"Content-Encoding": "gzip", "Content-Length": str(len(body))})
            await send(start)
            await send({**message, "body": body})

        await self.app(scope, receive, send_compressed)
