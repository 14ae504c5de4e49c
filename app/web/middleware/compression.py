"""Compresses replies. Starlette's middleware would compress Plotly anew, on the event loop, for everyone."""

import asyncio
import gzip
import re
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, lru_cache

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import Scope

from whysquared.web import limits

SMALLEST_BYTES = 1024
ACCEPTS_GZIP = re.compile(r"(^|,)\s*gzip\s*(,|$|;\s*q=(1|0\.0*[1-9]))", re.IGNORECASE)

_background = ThreadPoolExecutor(2)


def _compress(content: bytes) -> Future[bytes]:
    return _background.submit(gzip.compress, content, 6, mtime=0)


def _compress_quickly(content: bytes) -> bytes:
    return gzip.compress(content, 1, mtime=0)


# The future is what is kept, so a class that arrives together waits for one compression.
_compress_static_file, _compress_recent = cache(_compress), lru_cache(32)(_compress)


async def compressed(scope: Scope, headers: MutableHeaders, body: bytes) -> bytes:
    """The body to send, with the headers changed to match."""
    if len(body) < SMALLEST_BYTES or not headers["content-type"].startswith(("text/", "application/json")):
        return body
    if scope["method"] == "GET":
        headers.add_vary_header("Accept-Encoding")
    if not ACCEPTS_GZIP.search(Headers(scope=scope).get("accept-encoding", "")):
        return body
    if scope["method"] == "GET":
        is_static = "immutable" in headers.get("cache-control", "")
        future = (_compress_static_file if is_static else _compress_recent)(body)
        body = future.result() if future.done() else await asyncio.shield(asyncio.wrap_future(future))
    elif len(body) <= 2 * limits.SMALL_BODY_BYTES:
        body = _compress_quickly(body)
    else:
        body = await asyncio.get_running_loop().run_in_executor(_background, _compress_quickly, body)
    headers["content-encoding"], headers["content-length"] = "gzip", str(len(body))
    return body
