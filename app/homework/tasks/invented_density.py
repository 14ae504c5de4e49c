"""Any shape gives a loss, once it is scaled to have an area of 1."""

import math
import re
from dataclasses import dataclass
from typing import Self

from whysquared.homework.dice import Dice, Numbers
from whysquared.homework.parts import BASE_TEN, LOG_LIKELIHOOD, PER_POINT, in_lesson
from whysquared.homework.task import Link, Slip, Task, Text, added, series, written
from whysquared.lessons import LESSONS
from whysquared.lessons.invent_a_noise.figure import HANDLES, HIGHEST, LOWEST
from whysquared.lessons.invent_a_noise.sketch import KNOTS


@dataclass(frozen=True)
class InventedDensity(Task):
    name, title, lesson = "invented-density", "The loss of an invented density", "invent-a-noise"
    tolerance = 0.02

    left: float
    right: float
    residuals: Numbers

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        left, right = dice.number(1.2, 3.9), dice.number(1.2, 3.9)
        low, high = -0.8 * left, 0.8 * right
        residuals = dice.number(low, -0.1, 2), dice.number(0.1, high, 2), dice.number(low, high, 2)
        return cls(left, right, dice.shuffled(residuals))

    @property
    def peak(self) -> float:
        return 2 / (self.left + self.right)

    def density(self, r: float) -> float:
        return self.peak * max(0, 1 - abs(r) / (self.left if r < 0 else self.right))

    def solve(self) -> float:
        return -sum(math.log(self.density(r)) for r in self.residuals)

    def is_sound(self) -> bool:
        return abs(self.left - self.right) > 0.45

    def problem(self) -> Text:
        return [
            "You invent a noise whose density $p(r)$ has the shape of a triangle. The density rises in a "
            f"straight line from 0 at $r = {written(-self.left)}$ to its peak at $r = 0$. Then it falls in a "
            f"straight line to 0 at $r = {written(self.right)}$. Everywhere else it is 0.",
            "A model assumes that its three points have this noise, independently. These are their "
            "residuals.",
            {"$r$": self.residuals},
            "What is the negative log-likelihood (NLL) of the three points? Use the natural logarithm.",
        ]

    def solution(self) -> Text:
        densities = [self.density(r) for r in self.residuals]
        return [
            "The area under a density is 1. The triangle has a base of "
            f"{written(self.left + self.right)}, and its area is ½ × base × height. So its height is "
            f"$p(0)$ = 2 / {written(self.left + self.right)} = {written(self.peak)}.",
            rf"Left of 0, $p(r) = p(0)\,(1 + r/{written(self.left)})$. "
            rf"Right of 0, $p(r) = p(0)\,(1 - r/{written(self.right)})$. "
            f"So the three densities are {series(densities)}.",
            r"The loss of each point is $-\log p(r)$. So the NLL is "
            f"{added(-math.log(each) for each in densities)} = {self.answer}.",
        ]

    def mistakes(self) -> list[Slip]:
        nll = self.solve()
        return [
            Slip(
                nll + 3 * math.log(self.peak),
                "You may have given the peak a height of 1. It is the area of the triangle that must be 1.",
            ),
            Slip(
                nll + 3 * math.log(2),
                "You may have used base times height as the area. A triangle has half of that area.",
            ),
            Slip(nll / math.log(10), BASE_TEN),
            Slip(nll / 3, PER_POINT),
            Slip(-nll, LOG_LIKELIHOOD),
        ]

    def scene(self) -> Link:
        heights = (min(max(round(self.density(knot), 3), LOWEST), HIGHEST) for knot in KNOTS)
        knobs = dict(zip(HANDLES, heights, strict=True))
        prompt = "This sketch is near the triangle of your question, but it is curved, so its losses differ."
        scene = in_lesson(self.lesson, "try", knobs, prompt)
        shown = " ".join(LESSONS[self.lesson].view.picture(scene).values.values())
        prints = tuple(map(float, re.findall(r"\d+\.?\d*", shown)))
        return Link("Shape a similar density", scene, prints)
