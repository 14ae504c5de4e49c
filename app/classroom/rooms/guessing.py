"""Slows the guessing of codes without slowing a class that shares one address.

What is counted is not requests but different codes. Three hundred students with one code count once, and
stay welcome while someone beside them is guessing. A right guess waits as long as a wrong one.
"""

import time
from collections import OrderedDict
from ipaddress import IPv6Address, ip_address
from typing import TypeVar

from whysquared.classroom.rooms import limits
from whysquared.classroom.rooms.refusals import TooFastError

LONGEST_WAIT_SECONDS = 2
REMEMBERED = 20_000

K = TypeVar("K")


def _source(address: str) -> str:
    """One machine may own a whole IPv6 network."""
    parsed = ip_address(address) if ":" in address else address
    return str(parsed.ipv4_mapped or int(parsed) >> 64) if isinstance(parsed, IPv6Address) else address


def _remember(times: OrderedDict[K, float], key: K, moment: float) -> None:
    times[key] = moment
    times.move_to_end(key)
    if len(times) > REMEMBERED:
        times.popitem(last=False)


class Guesses:
    def __init__(self) -> None:
        self._turns: OrderedDict[tuple[str, str], float] = OrderedDict()
        self._last_turn: OrderedDict[str, float] = OrderedDict()

    def delay(self, address: str, code: str | None) -> float:
        """Seconds that this use of a code must wait. None asks for a new room, which counts as a new code."""
        source, now = _source(address), time.monotonic()
        turn = self._turns.get((source, code)) if code else None
        if turn is None:
            rested = now - limits.FREE_CODES / limits.CODES_A_SECOND
            turn = max(self._last_turn.get(source, rested), rested) + 1 / limits.CODES_A_SECOND
            if turn - now > LONGEST_WAIT_SECONDS:
                raise TooFastError(
                    "Too many different codes have come from your network. Try again in a moment."
                )
            _remember(self._last_turn, source, turn)
        if code:
            _remember(self._turns, (source, code), turn)
        return max(0.0, turn - now)

    def welcome(self, address: str, code: str) -> None:
        """The address that made a room has no need to guess its code."""
        _remember(self._turns, (_source(address), code), time.monotonic())
