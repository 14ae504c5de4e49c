"""Two noise distributions are compared by their NLL, each at its own best scale."""

import math
from dataclasses import dataclass
from statistics import fmean
from typing import Self

from whysquared.homework.dice import Dice
from whysquared.homework.parts import BASE_TEN, OTHER_LINE, Line, Points
from whysquared.homework.task import Link, Slip, Task, Text, written


@dataclass(frozen=True)
class GaussianOrLaplace(Task):
    name, title, lesson = "gaussian-or-laplace", "Gaussian or Laplace noise?", "other-noise"
    tolerance = 0.02

    line: Line
    points: Points

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        line, noise = Line.draw(dice), (*dice.numbers(5, -1.2, 1.2), dice.signed(1, 9.9))
        return cls(line, line.points(dice.distinct(6, 1, 9), dice.shuffled(noise)))

    @property
    def mse(self) -> float:
        return fmean(r * r for r in self.line.residuals(self.points))

    @property
    def mae(self) -> float:
        return fmean(map(abs, self.line.residuals(self.points)))

    @property
    def gaussian(self) -> float:
        return len(self.points) * (1 + math.log(2 * math.pi * self.mse)) / 2

    @property
    def laplace(self) -> float:
        return len(self.points) * (1 + math.log(2 * self.mae))

    def solve(self) -> float:
        return self.gaussian - self.laplace

    def problem(self) -> Text:
        return [
            f"Two models use the same line, {self.line}, for these six points.",
            self.points.rows,
            r"One model assumes Gaussian (normal) noise with standard deviation $\sigma$. The other assumes "
            r"Laplace noise, with the density $p(r) = \exp(-|r|/b) / (2b)$. Both assume independent noise, "
            r"and each chooses its own scale ($\sigma$ or $b$) by maximum likelihood.",
            "What is the negative log-likelihood (NLL) of the Gaussian model minus the NLL of the Laplace "
            "model? Use the natural logarithm.",
        ]

    def solution(self) -> Text:
        return [
            self.line.working(self.points),
            rf"The best $\sigma^2$ is the mean of $r^2$, which is {written(self.mse)}. The quadratic terms "
            rf"then add up to $n/2$. So the Gaussian NLL is $n/2 + \frac{{n}}{{2}} \log(2\pi\sigma^2)$ = "
            f"{written(self.gaussian)}.",
            f"The best $b$ is the mean of $|r|$, which is {written(self.mae)}. The terms $|r|/b$ then add "
            rf"up to $n$. So the Laplace NLL is $n + n \log(2b)$ = {written(self.laplace)}.",
            f"The difference is {self.answer}. The {'Laplace' if self.key > 0 else 'Gaussian'} model has the "
            "lower NLL, so it fits these points better.",
        ]

    def mistakes(self) -> list[Slip]:
        n, difference = len(self.points), self.solve()
        logs = difference + n / 2
        return [
            Slip(-difference, "The sign is wrong. Subtract the Laplace NLL from the Gaussian NLL."),
            Slip(difference / n, "This is the difference per point. Each NLL is a sum over all the points."),
            Slip(
                logs,
                "You may have compared only the log terms. Also add $n/2$ to the Gaussian NLL, and $n$ to "
                "the Laplace NLL.",
            ),
            Slip(logs / math.log(10) - n / 2, BASE_TEN),
            Slip(
                difference + n * math.log(2), r"You may have left out the 2 in the Laplace term $\log(2b)$."
            ),
        ]

    def scene(self) -> Link:
        return self.points.link(OTHER_LINE)
