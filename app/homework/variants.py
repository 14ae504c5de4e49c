"""Streams of fair variants: one kind for question banks, and another that anyone may see solved."""

import hashlib
from collections.abc import Iterator
from dataclasses import fields
from functools import lru_cache
from itertools import islice
from typing import Any

from whysquared.homework.dice import Dice
from whysquared.homework.task import Task

PRACTICE_SHARE = 1 / 4


def _numbers(part: Any) -> list[float]:
    """As floats, with no −0, because 1 and 1.0 are the same number in a question."""
    if isinstance(part, int | float):
        return [part + 0.0]
    parts = part if isinstance(part, tuple) else [getattr(part, each.name) for each in fields(part)]
    return [number for each in parts for number in _numbers(each)]


def fingerprint(variant: Task) -> bytes:
    """It depends only on the numbers that the question gives, so it tells nothing about the seed."""
    return hashlib.sha256(f"{variant.name} {_numbers(variant)}".encode()).digest()


def is_for_practice(variant: Task) -> bool:
    """A variant's own numbers decide this, so no seed can put a practice question into a bank."""
    return fingerprint(variant)[0] < 256 * PRACTICE_SHARE


def _stream(task: type[Task], seed: str, for_practice: bool) -> Iterator[Task]:
    dice, seen = Dice(task.name, seed, for_practice), set()
    while True:
        variant = task.draw(dice)
        if is_for_practice(variant) == for_practice and variant not in seen and variant.is_fair():
            seen.add(variant)
            yield variant


def for_bank(task: type[Task], seed: str, count: int) -> list[Task]:
    """All different. Asking for more, or for other tasks too, does not change the first ones."""
    return list(islice(_stream(task, seed, for_practice=False), count))


@lru_cache(maxsize=1024)
def for_practice(task: type[Task], number: int) -> Task:
    return next(_stream(task, str(number), for_practice=True))
