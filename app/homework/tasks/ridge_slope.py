"""A Gaussian prior on the slope gives ridge regression, with λ = σ²/σ₀²."""

import math
from dataclasses import dataclass
from typing import Self

from whysquared.homework.dice import Dice, Numbers
from whysquared.homework.parts import (
    Line,
    Points,
    assuming,
    sum_of_squares,
)
from whysquared.homework.task import Link, Slip, Task, Text, added, written


@dataclass(frozen=True)
class RidgeSlope(Task):
    name, title, lesson = "ridge-slope", "Find a slope with a Gaussian prior", "other-gaussian"
    places, tolerance = 3, 0.005

    points: Points
    sigma: float
    prior_sd: float

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        sigma, line = dice.number(1.2, 3.5), Line(0, dice.signed(0.8, 2.5))
        points = line.points(dice.distinct(4, -4, 5), dice.numbers(4, -1.5 * sigma, 1.5 * sigma))
        return cls(points, sigma, dice.number(0.3, 0.9))

    @property
    def products(self) -> Numbers:
        return tuple(x * y for x, y in self.points.pairs)

    @property
    def strength(self) -> float:
        return (self.sigma / self.prior_sd) ** 2

    def slope(self, strength: float) -> float:
        return sum(self.products) / (sum_of_squares(self.points.x) + strength)

    def solve(self) -> float:
        return self.slope(self.strength)

    def problem(self) -> Text:
        return [
            r"A model with no intercept says that $y = \theta x + \varepsilon$. The noise $\varepsilon$ is "
            "independent from point to point. It is Gaussian (normal), with mean 0 and standard deviation "
            rf"$\sigma = {written(self.sigma)}$. The prior for the slope $\theta$ is also Gaussian, with "
            rf"mean 0 and standard deviation $\sigma_0 = {written(self.prior_sd)}$.",
            self.points.rows,
            r"What is the MAP estimate of $\theta$: the slope with the highest posterior density?",
        ]

    def solution(self) -> Text:
        return [
            r"Apart from a constant, the negative log of the posterior is $\text{SSE}/(2\sigma^2) + "
            r"\theta^2/(2\sigma_0^2)$. So we minimise $\text{SSE} + \lambda\theta^2$, with "
            rf"$\lambda = \sigma^2/\sigma_0^2$ = {written(self.strength)}.",
            r"The derivative is 0 when $\theta = \sum xy \,/ (\sum x^2 + \lambda)$.",
            rf"Here $\sum xy$ = {added(self.products)} = {written(sum(self.products))}, and $\sum x^2$ = "
            rf"{written(sum_of_squares(self.points.x))}. So $\theta$ = {self.answer}.",
        ]

    def mistakes(self) -> list[Slip]:
        strength = self.strength
        return [
            Slip(self.slope(0), "This is the least-squares slope. The prior moves the estimate towards 0."),
            Slip(
                self.slope(math.sqrt(strength)),
                r"You may have used $\lambda = \sigma/\sigma_0$, without squares.",
            ),
            Slip(self.slope(self.prior_sd**-2), r"You may have left $\sigma$ out of $\lambda$."),
            Slip(
                self.slope(strength * len(self.points)),
                r"You may have added $\lambda\theta^2$ to the mean of the squares. Add it to their sum, the "
                "SSE.",
            ),
        ]

    def scene(self) -> Link:
        model = assuming(self.sigma).model_copy(update={"intercept": False})
        return self.points.link(
            "The line here is the least-squares line through the origin, with no prior.", model
        )
