"""Waiting for a room to change, and for a turn to try a code."""

import asyncio
from dataclasses import replace
from types import SimpleNamespace

import pytest

from whysquared.classroom.rooms import EYE_FIT, Room, limits, throttle
from whysquared.classroom.rooms.refusals import NoRoomError, NoStorageError, TooFastError
from whysquared.classroom.rooms.throttle import MAX_DELAY_SECONDS, CodeThrottle
from whysquared.classroom.rooms.watch import Watch

ROOM = Room("KM7PXC", 0, 1, 1, 0, 0, EYE_FIT, 1, "open", 0, False)


def watch_over(*outcomes):
    """A watch whose reads give these in turn."""
    ahead = list(outcomes)

    async def read(codes):
        if isinstance(outcome := ahead.pop(0), Exception):
            raise outcome
        return {outcome.code: outcome} if outcome else {}

    return Watch(read)


@pytest.mark.anyio
async def test_a_whole_class_waits_on_one_read_a_tick():
    watch = watch_over(ROOM, ROOM, replace(ROOM, revision=2))
    waits = [watch.until(ROOM.code, lambda room: room.revision > 1, 60) for _ in range(300)]
    assert {room.revision for room in await asyncio.gather(*waits)} == {2}


@pytest.mark.anyio
async def test_a_wait_ends_at_its_deadline_at_a_fault_and_with_the_room():
    watch = watch_over(ROOM, NoStorageError("down"), None)
    assert await watch.until(ROOM.code, lambda _: False, 0) == ROOM
    for refusal in (NoStorageError, NoRoomError):
        with pytest.raises(refusal):
            await watch.until(ROOM.code, lambda _: False, 60)


@pytest.mark.anyio
async def test_waiting_is_capped(monkeypatch):
    monkeypatch.setattr(limits, "WAITING", 2)
    watch = watch_over(ROOM)
    waits = [watch.until(ROOM.code, lambda _: True, 60) for _ in range(3)]
    first, second, third = await asyncio.gather(*waits, return_exceptions=True)
    assert first == second == ROOM and isinstance(third, TooFastError)


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(throttle, "time", clock)
    return clock


def admitted(guesses, address, codes):
    count = 0
    for code in codes:
        try:
            guesses.delay(address, str(code))
            count += 1
        except TooFastError:
            pass
    return count


def test_new_codes_come_no_faster_than_the_limit(clock):
    guesses = CodeThrottle()
    queue = MAX_DELAY_SECONDS * limits.CODES_A_SECOND
    assert admitted(guesses, "192.0.2.1", range(1000)) == limits.FREE_CODES + queue
    clock.now += 10
    assert admitted(guesses, "192.0.2.1", range(1000, 2000)) == 10 * limits.CODES_A_SECOND


def test_a_guesser_holds_up_neither_the_class_beside_them_nor_another_address(clock):
    guesses = CodeThrottle()
    assert guesses.delay("192.0.2.1", "KM7PXC") == 0
    admitted(guesses, "192.0.2.1", range(1000))
    assert {guesses.delay("192.0.2.1", "KM7PXC") for _ in range(300)} == {0}
    assert guesses.delay("192.0.2.2", "BBBBBB") == 0


def test_repeating_a_queued_guess_does_not_jump_the_queue(clock):
    guesses = CodeThrottle()
    admitted(guesses, "192.0.2.1", range(limits.FREE_CODES))
    assert guesses.delay("192.0.2.1", "BBBBBB") == guesses.delay("192.0.2.1", "BBBBBB") > 0


@pytest.mark.parametrize(
    ("first", "second", "shared"),
    [
        ("2001:db8::1", "2001:db8::2", True),
        ("2001:db8::1", "2001:db8:0:1::1", False),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
    ],
)
def test_an_ipv6_network_is_one_address(clock, first, second, shared):
    guesses = CodeThrottle()
    admitted(guesses, first, range(1000))
    assert admitted(guesses, second, ["new"]) == (not shared)
