"""Slows the guessing of codes without slowing a class that shares one address.

It counts different codes, not requests. So three hundred students who use one code count once, and are not
slowed while someone at their address is guessing. A right guess waits as long as a wrong one.
"""

import time
from collections import OrderedDict
from ipaddress import IPv6Address, ip_address
from typing import TypeVar

from whysquared.classroom.rooms import limits
from whysquared.classroom.rooms.refusals import TooFastError

MAX_DELAY_SECONDS = 2
MAX_REMEMBERED = 20_000

Client = TypeVar("Client")


def _network(address: str) -> str:
    """One machine may own a whole IPv6 /64 network, so the network counts as one address."""
    parsed = ip_address(address) if ":" in address else address
    return str(parsed.ipv4_mapped or int(parsed) >> 64) if isinstance(parsed, IPv6Address) else address


def _remember(times: OrderedDict[Client, float], key: Client, moment: float) -> None:
    times[key] = moment
    times.move_to_end(key)
    if len(times) > MAX_REMEMBERED:
        times.popitem(last=False)


class CodeThrottle:
    """A token bucket for each network, kept as the time at which its latest new code is allowed."""

    def __init__(self) -> None:
        self._allowed_at: OrderedDict[tuple[str, str], float] = OrderedDict()
        self._latest: OrderedDict[str, float] = OrderedDict()

    def delay(self, address: str, code: str | None) -> float:
        """Seconds that this use of a code must wait. None asks for a new room, which counts as a new code."""
        network, now = _network(address), time.monotonic()
        allowed_at = self._allowed_at.get((network, code)) if code else None
        if allowed_at is None:
            earliest = now - limits.FREE_CODES / limits.CODES_A_SECOND
            allowed_at = max(self._latest.get(network, earliest), earliest) + 1 / limits.CODES_A_SECOND
            if allowed_at - now > MAX_DELAY_SECONDS:
                raise TooFastError(
                    "Too many different codes have come from your network. Try again in a moment."
                )
            _remember(self._latest, network, allowed_at)
        if code:
            _remember(self._allowed_at, (network, code), allowed_at)
        return max(0.0, allowed_at - now)

    def exempt(self, address: str, code: str) -> None:
        """The address that made a room already knows its code, so using it is never delayed."""
        _remember(self._allowed_at, (_network(address), code), time.monotonic())
