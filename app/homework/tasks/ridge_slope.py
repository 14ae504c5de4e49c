"""A Gaussian prior on the slope gives ridge regression, with λ = σ²/σ₀²."""

import math
from dataclasses import dataclass
from typing import Self

from whysquared.homework.dice import Dice, Numbers
from whysquared.homework.parts import Line, Points, assuming, sum_of_squares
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
        sigma, line = dice.number(1.2, 3.5), Line(dice.number(2, 9), dice.signed(0.8, 2.5))
        some = dice.distinct(3, -4, 4)
        x = tuple(sorted((*some, -sum(some))))
        return cls(line.points(x, dice.numbers(4, -1.5 * sigma, 1.5 * sigma)), sigma, dice.number(0.3, 0.9))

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

    def is_sound(self) -> bool:
        return len(set(self.points.x)) == len(self.points)

    def problem(self) -> Text:
        return [
            r"A model says that $y = \theta_0 + \theta_1 x + \varepsilon$. The noise $\varepsilon$ is "
            "independent from point to point. It is Gaussian (normal), with mean 0 and standard deviation "
            rf"$\sigma = {written(self.sigma)}$. The prior for the slope $\theta_1$ is also Gaussian, with "
            rf"mean 0 and standard deviation $\sigma_0 = {written(self.prior_sd)}$. The intercept is "
            "also fitted, and it has no prior: all its values are equally likely.",
            self.points.rows,
            r"The mean of $x$ is 0. What is the MAP estimate of $\theta_1$: the slope with the highest "
            "posterior density?",
        ]

    def solution(self) -> Text:
        return [
            r"Apart from a constant, the negative log of the posterior is $\text{SSE}/(2\sigma^2) + "
            r"\theta_1^2/(2\sigma_0^2)$. So we minimise $\text{SSE} + \lambda\theta_1^2$, with "
            rf"$\lambda = \sigma^2/\sigma_0^2$ = {written(self.strength)}.",
            r"The mean of $x$ is 0, so the derivative with respect to $\theta_1$ does not depend on the "
            r"intercept. It is 0 when $\theta_1 = \sum xy \,/ (\sum x^2 + \lambda)$.",
            rf"Here $\sum xy$ = {added(self.products)} = {written(sum(self.products))}, and $\sum x^2$ = "
            rf"{written(sum_of_squares(self.points.x))}. So $\theta_1$ = {self.answer}.",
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
                r"You may have added $\lambda\theta_1^2$ to the mean of the squares. Add it to their sum, "
                "the SSE.",
            ),
        ]

    def scene(self) -> Link:
        return self.points.link(
            "The line here is their least-squares line, with no prior.", assuming(self.sigma)
        )
