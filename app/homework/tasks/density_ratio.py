"""Under Gaussian noise, a price has a density that depends only on its residual."""

import math
from dataclasses import dataclass
from typing import Self

from whysquared.homework.dice import Dice
from whysquared.homework.parts import OTHER_LINE, Line, Points, assuming, in_explorer
from whysquared.homework.task import Link, Slip, Task, Text, written


@dataclass(frozen=True)
class DensityRatio(Task):
    name, title, lesson = "density-ratio", "Compare the densities of two prices", "noise-story"
    tolerance = 0.02

    line: Line
    sigma: float
    houses: Points

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        line, sigma = Line(dice.whole(20, 90), dice.number(1.5, 3.5)), dice.whole(15, 45)
        areas = dice.numbers(3, 50, 160, 0)
        noise = dice.signed(0.1, 1.2, 2), dice.signed(1, 2.4, 2), dice.number(-1.5, 1.5, 2)
        prices = (float(round(line(area) + sigma * z)) for area, z in zip(areas, noise, strict=True))
        return cls(line, sigma, Points(areas, tuple(prices)))

    @property
    def gap(self) -> float:
        """How much larger the second squared residual is than the first."""
        first, second, _ = self.line.residuals(self.houses)
        return second**2 - first**2

    def solve(self) -> float:
        return math.exp(self.gap / (2 * self.sigma**2))

    def is_sound(self) -> bool:
        return 1.5 < self.key < 15 and len(set(self.houses.x)) == len(self.houses)

    def problem(self) -> Text:
        return [
            r"A model says that the price of a house, in thousands, is $y = f(x) + \varepsilon$, where $x$ "
            rf"is the area in square metres and {self.line}. The noise $\varepsilon$ is Gaussian (normal), "
            rf"with mean 0 and standard deviation $\sigma = {written(self.sigma)}$. Three houses were sold.",
            {"House": (1, 2, 3), "Area $x$": self.houses.x, "Price $y$": self.houses.y},
            r"The model gives each price a density $p(y \mid x)$. "
            "What is the density for house 1 divided by the density for house 2?",
        ]

    def solution(self) -> Text:
        first, second, _ = self.line.residuals(self.houses)
        return [
            self.line.working(self.houses),
            r"The Gaussian density is $\exp(-r^2/(2\sigma^2)) / \sqrt{2\pi\sigma^2}$. Both houses have the "
            r"same $\sigma$, so the square root cancels in the ratio, which is "
            r"$\exp((r_2^2 - r_1^2)/(2\sigma^2))$.",
            rf"Here $2\sigma^2$ = {written(2 * self.sigma**2)}. "
            f"The exponent is ({written(second**2)} − {written(first**2)}) / {written(2 * self.sigma**2)} = "
            f"{written(math.log(self.solve()))}. So the ratio is {self.answer}.",
        ]

    def mistakes(self) -> list[Slip]:
        ratio = self.solve()
        return [
            Slip(ratio**2, r"You may have left out the 2 in $\exp(-r^2/(2\sigma^2))$."),
            Slip(
                1 / ratio, "This is house 2 divided by house 1. The smaller residual has the higher density."
            ),
            Slip(
                math.log(ratio), "This is the log of the ratio. Take its exponential to get the ratio itself."
            ),
        ]

    def scene(self) -> Link:
        table = self.houses.table("area (m²)", "price (thousands)")
        return in_explorer(
            table, f"These are the houses of your question. {OTHER_LINE}", assuming(self.sigma)
        )
