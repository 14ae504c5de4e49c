"""Compresses replies. Starlette's middleware would compress Plotly anew, on the event loop, for everyone."""

import asyncio
import gzip
import re
import zlib
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, lru_cache

from starlette.types import Scope

from whysquared.web import limits

SMALLEST_BYTES = 1024
GZIP_WITH_4_KB_WINDOW = 16 + 12
ACCEPTS_GZIP = re.compile(rb"(^|,)\s*gzip\s*(,|$|;\s*q=(1|0\.0*[1-9]))", re.IGNORECASE)

_background = ThreadPoolExecutor(2)


def _compress(content: bytes) -> Future[bytes]:
    return _background.submit(gzip.compress, content, 6, mtime=0)


def _compress_quickly(content: bytes) -> bytes:
    """The usual window and tables take 256 kB, and clearing them would be a large part of a frame's time."""
    compressor = zlib.compressobj(level=1, wbits=GZIP_WITH_4_KB_WINDOW, memLevel=5)
    return compressor.compress(content) + compressor.flush()


# The future is what is kept, so a class that arrives together waits for one compression.
_compress_static_file, _compress_recent = cache(_compress), lru_cache(32)(_compress)


async def compressed(scope: Scope, headers: dict[bytes, bytes], body: bytes) -> bytes:
    """The body to send, with the headers changed to match."""
    if len(body) < SMALLEST_BYTES or not headers[b"content-type"].startswith((b"text/", b"application/json")):
        return body
    if scope["method"] == "GET":
        headers[b"vary"] = b"Accept-Encoding"
    if not ACCEPTS_GZIP.search(dict(scope["headers"]).get(b"accept-encoding", b"")):
        return body
    if scope["method"] == "GET":
        is_static = b"immutable" in headers[b"cache-control"]
        future = (_compress_static_file if is_static else _compress_recent)(body)
        body = future.result() if future.done() else await asyncio.shield(asyncio.wrap_future(future))
    elif len(body) <= 2 * limits.SMALL_BODY_BYTES:
        body = _compress_quickly(body)
    else:
        body = await asyncio.get_running_loop().run_in_executor(_background, _compress_quickly, body)
    headers[b"content-encoding"], headers[b"content-length"] = b"gzip", b"%d" % len(body)
    return body
