"""The Gaussian NLL of three points, by hand."""

import math
from dataclasses import dataclass
from typing import Self

from whysquared.homework.dice import Dice
from whysquared.homework.parts import (
    BASE_TEN,
    LOG_LIKELIHOOD,
    LOST_HALF,
    OTHER_LINE,
    PER_POINT,
    SIGMA_NOT_SQUARED,
    Line,
    Points,
    assuming,
    squares_added,
    sum_of_squares,
)
from whysquared.homework.task import Link, Slip, Task, Text, written


@dataclass(frozen=True)
class ThreePointNll(Task):
    name, title, lesson = "three-point-nll", "Compute the NLL of three points", "likelihood"
    tolerance = 0.02

    line: Line
    sigma: float
    points: Points

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        line, sigma = Line.draw(dice), dice.number(0.6, 2.5)
        noise = tuple(dice.signed(0.2, 2.2 * sigma) for _ in range(3))
        return cls(line, sigma, line.points(dice.distinct(3, 1, 9), noise))

    @property
    def quadratic(self) -> float:
        return sum_of_squares(self.line.residuals(self.points)) / (2 * self.sigma**2)

    @property
    def log_term(self) -> float:
        return math.log(2 * math.pi * self.sigma**2) / 2

    def solve(self) -> float:
        return self.quadratic + 3 * self.log_term

    def problem(self) -> Text:
        return [
            rf"A model says that $y = f(x) + \varepsilon$, with {self.line}. The noise $\varepsilon$ is "
            "independent from point to point. It is Gaussian (normal), with mean 0 and standard deviation "
            rf"$\sigma = {written(self.sigma)}$.",
            self.points.rows,
            "What is the negative log-likelihood (NLL) of these three points? "
            "Use the natural logarithm, and do not leave out any constant.",
        ]

    def solution(self) -> Text:
        residuals = self.line.residuals(self.points)
        return [
            self.line.working(self.points),
            r"Each point adds a quadratic term, $r^2/(2\sigma^2)$, and a log term, "
            r"$\frac12 \log(2\pi\sigma^2)$.",
            f"The squared residuals add up to {squares_added(residuals)}. Dividing by "
            rf"$2\sigma^2$ = {written(2 * self.sigma**2)} gives {written(self.quadratic)}. "
            f"The log term of each point is {written(self.log_term)}.",
            f"So the NLL is {written(self.quadratic)} + 3 × {written(self.log_term)} = {self.answer}.",
        ]

    def mistakes(self) -> list[Slip]:
        quadratic, logs = self.quadratic, 3 * self.log_term
        return [
            Slip(2 * quadratic + logs, LOST_HALF),
            Slip(quadratic * self.sigma + logs, SIGMA_NOT_SQUARED),
            Slip(quadratic + logs / math.log(10), BASE_TEN),
            Slip(quadratic, r"You may have left out the log term, $\frac12 \log(2\pi\sigma^2)$."),
            Slip(quadratic + logs / 3, "You may have added the log term only once. Every point has one."),
            Slip(quadratic + 2 * logs, r"You may have left out the $\frac12$ in the log term."),
            Slip(quadratic + 3 * math.log(self.sigma), r"You may have left out the $2\pi$ in the log term."),
            Slip(self.solve() / 3, PER_POINT),
            Slip(-self.solve(), LOG_LIKELIHOOD),
        ]

    def scene(self) -> Link:
        return self.points.link(OTHER_LINE, assuming(self.sigma))
