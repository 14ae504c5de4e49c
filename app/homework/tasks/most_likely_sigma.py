"""The maximum-likelihood σ divides the SSE by n, and not by n − 2."""

import math
from dataclasses import dataclass
from statistics import fmean, linear_regression
from typing import Self

from whysquared.homework.dice import Dice, Numbers
from whysquared.homework.parts import Line, Points, assuming, squares_added, sum_of_squares
from whysquared.homework.task import Link, Slip, Task, Text, written

N, MIDDLE = 7, 3
X = tuple(map(float, range(1, N + 1)))


def _as_residuals(noise: Numbers) -> Numbers:
    """Nearby numbers with one decimal place whose least-squares line is exactly 0."""
    slope, intercept = linear_regression(X, noise)
    # The small offset decides exact ties in the rounding, which could otherwise differ between computers.
    tenths = [round(10 * (each - intercept - slope * x) + 1e-6) for x, each in zip(X, noise, strict=True)]
    tenths[MIDDLE + 1] -= sum((at - MIDDLE) * each for at, each in enumerate(tenths))
    tenths[MIDDLE] -= sum(tenths)
    return tuple(each / 10 for each in tenths)


@dataclass(frozen=True)
class MostLikelySigma(Task):
    name, title, lesson = "most-likely-sigma", "Find the most likely σ", "what-sigma-controls"

    line: Line
    points: Points

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        line, reach = Line.draw(dice), dice.number(1.5, 6)
        return cls(line, line.points(X, _as_residuals(dice.numbers(N, -reach, reach))))

    @property
    def sse(self) -> float:
        return sum_of_squares(self.line.residuals(self.points))

    def solve(self) -> float:
        return math.sqrt(self.sse / N)

    def is_sound(self) -> bool:
        return self.key > 0.7

    def problem(self) -> Text:
        return [
            f"The least-squares line of these seven points is {self.line}.",
            self.points.rows,
            r"Assume independent Gaussian (normal) noise around this line, with standard deviation $\sigma$. "
            r"Which $\sigma$ gives these points the highest likelihood?",
        ]

    def solution(self) -> Text:
        return [
            self.line.working(self.points),
            f"The sum of their squares (SSE) is {squares_added(self.line.residuals(self.points))}.",
            r"The negative log-likelihood is $\text{SSE}/(2\sigma^2) + \frac{n}{2} \log(2\pi\sigma^2)$. Its "
            r"derivative is $-\text{SSE}/\sigma^3 + n/\sigma$, which is 0 when $\sigma^2 = \text{SSE}/n$.",
            rf"So $\hat\sigma = \sqrt{{{written(self.sse)}/{N}}}$ = {self.answer}.",
        ]

    def mistakes(self) -> list[Slip]:
        return [
            Slip(
                math.sqrt(self.sse / (N - 2)),
                r"You may have divided by $n - 2$. That gives an unbiased estimate of $\sigma^2$, "
                "but not the highest likelihood.",
            ),
            Slip(
                math.sqrt(self.sse / (N - 1)),
                "You may have divided by $n - 1$, as for the standard deviation of a sample. "
                "That does not give the highest likelihood.",
            ),
            Slip(self.sse / N, r"This is the variance, $\sigma^2$. Take its square root."),
            Slip(
                math.sqrt(self.sse), "You may have used the sum of the squared residuals, and not their mean."
            ),
            Slip(
                fmean(map(abs, self.line.residuals(self.points))),
                "This is the mean absolute residual. It is the most likely scale for Laplace noise.",
            ),
        ]

    def scene(self) -> Link:
        return self.points.link("The assumed σ starts at 1, which is not the most likely value.", assuming(1))
