"""What a task is. A subclass is a task, and an instance of it is one variant: the numbers that it gives."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import ClassVar, Self

from whysquared.homework.dice import Dice, Numbers
from whysquared.scene import Scene
from whysquared.stats.formatting import MINUS

Rows = Mapping[str, Numbers]
"""A small table of data, by the name of each row."""
Text = list[str | Rows]
"""Paragraphs and tables. Formulas are LaTeX between `$` or `$$`."""

PLACES = 4
"""The decimal places of a key, and of the steps of a solution."""
NEAR = 3
"""An answer within this many tolerances of the key may be wrong only by rounding, so no slip is that near."""


@dataclass(frozen=True)
class Slip:
    """The answer that a common mistake gives. The advice never holds the key."""

    value: float
    advice: str


@dataclass(frozen=True)
class Link:
    label: str
    scene: Scene
    prints: Numbers
    """The results that the scene shows as numbers."""


def _rounded(value: float, places: int = PLACES) -> float:
    """Adding 0 turns −0 into 0."""
    return round(value, places) + 0.0


def written(value: float, places: int = PLACES) -> str:
    """Without trailing zeros, and with a true minus sign."""
    return f"{_rounded(value, places):.{places}f}".rstrip("0").rstrip(".").replace("-", MINUS)


def bracketed(value: float) -> str:
    """For a number that follows an operator or is raised to a power."""
    return f"({written(value)})" if _rounded(value) < 0 else written(value)


def series(values: Iterable[float]) -> str:
    return ", ".join(map(written, values))


def added(values: Iterable[float]) -> str:
    """Such as "1.5 − 2 + 0.3"."""
    return " + ".join(map(written, values)).replace(f"+ {MINUS}", f"{MINUS} ")


class Task(ABC):
    name: ClassVar[str]
    """Requests and the addresses of practice questions hold it, so it never changes."""
    title: ClassVar[str]
    lesson: ClassVar[str]
    places: ClassVar[int] = 2
    """The decimal places that the answer is asked to."""
    tolerance: ClassVar[float] = 0.01

    @classmethod
    @abstractmethod
    def draw(cls, dice: Dice) -> Self: ...

    @abstractmethod
    def solve(self) -> float:
        """The exact answer, from the numbers as the question writes them."""

    @abstractmethod
    def problem(self) -> Text: ...

    @abstractmethod
    def solution(self) -> Text: ...

    @abstractmethod
    def mistakes(self) -> list[Slip]: ...

    @abstractmethod
    def scene(self) -> Link: ...

    def is_sound(self) -> bool:
        """False for numbers that the task's own text would be untrue of, or that make it too easy."""
        return True

    @cached_property
    def key(self) -> float:
        return _rounded(self.solve())

    @cached_property
    def slips(self) -> list[Slip]:
        return [Slip(_rounded(slip.value), slip.advice) for slip in self.mistakes()]

    @cached_property
    def link(self) -> Link:
        return self.scene()

    @property
    def answer(self) -> str:
        return written(self.key)

    def question(self) -> Text:
        places = f"{self.places} decimal place{'s' * (self.places > 1)}"
        marking = f"An answer is right if it is within {written(self.tolerance)} of the exact value."
        return [*self.problem(), f"Give one number, with at least {places}. {marking}"]

    def worked_solution(self) -> Text:
        return [*self.solution(), "The numbers are shown rounded, so your last digit may be different."]

    def is_fair(self) -> bool:
        """Whether an answer tells what the student did: no slip, guess of 0 or copied number can pass."""
        if not self.is_sound():
            return False
        wrong = [slip.value for slip in self.slips]
        return (
            all(abs(one - other) > 2.1 * self.tolerance for one, other in combinations(wrong, 2))
            and all(abs(value - self.key) > (NEAR + 1) * self.tolerance for value in (0, *wrong))
            and all(abs(abs(value) - abs(self.key)) > 2 * self.tolerance for value in self.link.prints)
        )
