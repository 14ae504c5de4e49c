"""The variances of independent effects add, and their standard deviations do not."""

import math
from dataclasses import dataclass
from typing import Self

from whysquared.homework.dice import Dice, Numbers
from whysquared.homework.parts import in_lesson, sum_of_squares
from whysquared.homework.task import Link, Slip, Task, Text, written


@dataclass(frozen=True)
class SummedEffects(Task):
    name, title, lesson = "summed-effects", "Find σ for a sum of effects", "why-a-bell"

    counts: Numbers
    sizes: Numbers

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        return cls(dice.numbers(4, 2, 10, 0), dice.numbers(4, 0.5, 4.9))

    @property
    def variances(self) -> Numbers:
        return tuple(count * size**2 for count, size in zip(self.counts, self.sizes, strict=True))

    @property
    def effects(self) -> int:
        return int(sum(self.counts))

    def solve(self) -> float:
        return math.sqrt(sum(self.variances))

    def problem(self) -> Text:
        return [
            f"The noise in a price is the sum of {self.effects} independent effects, each with mean 0. There "
            "are four kinds of effect. The table gives the number of effects of each kind, and the standard "
            "deviation of one such effect.",
            {"Number of effects": self.counts, "Standard deviation": self.sizes},
            r"The central limit theorem says that this noise is roughly Gaussian, $N(0, \sigma^2)$. "
            r"What is $\sigma$?",
        ]

    def solution(self) -> Text:
        terms = (
            f"{written(count)} × {written(size)}²"
            for count, size in zip(self.counts, self.sizes, strict=True)
        )
        return [
            "The variance of a sum of independent effects is the sum of their variances. "
            "The variance of one effect is the square of its standard deviation.",
            rf"So $\sigma^2$ = {' + '.join(terms)} = {written(sum(self.variances))}.",
            rf"The square root of this is $\sigma$ = {self.answer}.",
        ]

    def mistakes(self) -> list[Slip]:
        totals = tuple(count * size for count, size in zip(self.counts, self.sizes, strict=True))
        return [
            Slip(sum(totals), "You may have added the standard deviations. It is the variances that add."),
            Slip(sum(self.variances), r"This is the variance, $\sigma^2$. Take its square root."),
            Slip(
                math.sqrt(sum_of_squares(totals)),
                "You may have squared the number of effects too. Each effect adds its own variance once.",
            ),
            Slip(math.hypot(*self.sizes), "You may have counted only one effect of each kind."),
            Slip(
                self.solve() / self.effects,
                "This is the standard deviation of the mean of the effects. The noise is their sum.",
            ),
        ]

    def scene(self) -> Link:
        prompt = f"This is a sum of {self.effects} effects, as in your question. Here they all have one size."
        scene = in_lesson(self.lesson, "add", {"k": self.effects}, prompt)
        return Link("See a sum of effects", scene, (self.effects,))
