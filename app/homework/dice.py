"""Seeded random numbers that are short enough to type into a pocket calculator."""

import hashlib
import random

Numbers = tuple[float, ...]


class Dice:
    """Only `Random.random` is called, because it alone gives the same numbers in every version of Python."""

    def __init__(self, *names: object) -> None:
        self._random = random.Random(hashlib.sha256(repr(names).encode()).digest()).random

    def whole(self, low: int, high: int) -> int:
        """Both ends can be drawn."""
        return low + int(self._random() * (high - low + 1))

    def number(self, low: float, high: float, places: int = 1) -> float:
        unit: int = 10**places
        return self.whole(round(low * unit), round(high * unit)) / unit

    def numbers(self, count: int, low: float, high: float, places: int = 1) -> Numbers:
        return tuple(self.number(low, high, places) for _ in range(count))

    def signed(self, low: float, high: float, places: int = 1) -> float:
        """A number whose size is in the range, with either sign."""
        return self.number(low, high, places) * (2 * self.whole(0, 1) - 1)

    def shuffled(self, values: Numbers) -> Numbers:
        return tuple(sorted(values, key=lambda _: self._random()))

    def distinct(self, count: int, low: int, high: int) -> Numbers:
        """Different whole numbers, in increasing order."""
        return tuple(sorted(self.shuffled(tuple(map(float, range(low, high + 1))))[:count]))
