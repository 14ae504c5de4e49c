"""How a handler keeps slow work away from the event loop that serves everyone's drags."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_allowance = ContextVar("allowance", default=math.inf)


class TooSlowError(BaseException):
    """Unwinds a request so that it can start again elsewhere. Not an Exception, so no handler takes it."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self.seconds = seconds


def expect(seconds: float) -> None:
    """Declare, before doing it, roughly how long this request will compute for.

    If that is too long for this process, the whole request is run again in a side process, so the
    handler must have changed nothing yet.
    """
    if seconds > _allowance.get():
        raise TooSlowError(float(seconds))


@contextmanager
def allowing(seconds: float) -> Iterator[None]:
    token = _allowance.set(seconds)
    try:
        yield
    finally:
        _allowance.reset(token)
