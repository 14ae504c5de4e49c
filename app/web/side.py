"""A side process: the same application, answering one request at a time from its standard input."""

import asyncio
import gc
import os
import pickle
import sys
import threading
from pkgutil import resolve_name
from queue import SimpleQueue
from typing import BinaryIO

from starlette.types import ASGIApp, Message, Receive, Scope

from whysquared.web import limits
from whysquared.web.lane import TooSlowError, allowing
from whysquared.web.serving.logs import keep_data_out_of_logs, log
from whysquared.web.serving.processes import give_way

_PORTABLE = ("type", "http_version", "method", "scheme", "path", "raw_path", "query_string", "headers")

Errand = tuple[Scope, bytes]
# The messages of a reply, or the handler's estimate if it passed the allowance.
Outcome = list[Message] | float


def errand_for(scope: Scope, body: bytes) -> Errand:
    return {key: scope[key] for key in _PORTABLE if key in scope}, body


def replay(body: bytes, afterwards: Receive) -> Receive:
    """Hand over a body that has already been read."""
    unread = [body]

    async def receive() -> Message:
        return {"type": "http.request", "body": unread.pop()} if unread else await afterwards()

    return receive


async def _answer(app: ASGIApp, errand: Errand, allowance: float) -> Outcome:
    scope, body = errand
    messages: list[Message] = []

    async def keep(message: Message) -> None:
        messages.append(message)

    try:
        with allowing(allowance):
            await app(scope, replay(body, asyncio.Future), keep)
    except TooSlowError as error:
        return error.seconds
    except MemoryError:
        os._exit(1)
    except Exception:
        log.exception("A request failed in a side process")
    return messages


def _listen(source: BinaryIO, errands: SimpleQueue[Errand]) -> None:
    """The pipe closes however the worker ends, and this process ends with it, even in mid-request."""
    try:
        while True:
            errands.put(pickle.load(source))
    finally:
        os._exit(0)


def main(factory: str, allowance: str) -> None:
    give_way(limits.SIDE_MEMORY_BYTES)
    keep_data_out_of_logs()
    # A stray print from any library must not land among the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # On Windows, scipy looks at the standard input as it loads, and hangs if a thread is reading that.
    source = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    errands: SimpleQueue[Errand] = SimpleQueue()
    threading.Thread(target=_listen, args=[source, errands], daemon=True).start()
    app = resolve_name(factory)()
    # Collecting in mid-request would go over a large table again and again while it is being read.
    gc.freeze()
    gc.disable()
    with asyncio.Runner() as runner:
        while True:
            pickle.dump(runner.run(_answer(app, errands.get(), float(allowance))), replies)
            replies.flush()
            gc.collect()


if __name__ == "__main__":
    main(*sys.argv[1:])
