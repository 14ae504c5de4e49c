"""With the slope fixed, the SSE is smallest when the residuals have a mean of 0."""

from dataclasses import dataclass
from statistics import fmean, median
from typing import Self

from whysquared.homework.dice import Dice, Numbers
from whysquared.homework.parts import OTHER_LINE, Line, Points
from whysquared.homework.task import Link, Slip, Task, Text, added, written
from whysquared.stats import fit


@dataclass(frozen=True)
class BestIntercept(Task):
    name, title, lesson = "best-intercept", "Move a line to its best height", "by-eye"

    line: Line
    points: Points

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        line, shift = Line.draw(dice), dice.signed(0.5, 2)
        noise = tuple(shift + each for each in dice.numbers(5, -2.5, 2.5))
        return cls(line, line.points(dice.distinct(5, 1, 9), noise))

    @property
    def residuals(self) -> Numbers:
        return self.line.residuals(self.points)

    def solve(self) -> float:
        return self.line.intercept + fmean(self.residuals)

    def problem(self) -> Text:
        return [
            f"A student has fitted the line {self.line} to these five points by eye.",
            self.points.rows,
            "You may move the line up or down, but you may not change its slope. "
            "Which intercept gives the smallest sum of squared residuals (SSE)?",
        ]

    def solution(self) -> Text:
        return [
            self.line.working(self.points),
            r"If the line moves up by $c$, the SSE becomes $\sum (r - c)^2$. Its derivative is "
            r"$-2\sum (r - c)$, which is 0 when $c$ is the mean of the residuals.",
            f"That mean is {written(fmean(self.residuals))}. So the best intercept is "
            f"{added([self.line.intercept, fmean(self.residuals)])} = {self.answer}.",
        ]

    def mistakes(self) -> list[Slip]:
        start, shift = self.line.intercept, fmean(self.residuals)
        return [
            Slip(start, "This is the intercept that the line has now. Moving the line can lower the SSE."),
            Slip(
                shift, "This is how far the line should move. Add it to the intercept that the line has now."
            ),
            Slip(start - shift, "You may have moved the line the wrong way. A residual is $y - f(x)$."),
            Slip(
                start + median(self.residuals),
                "You may have used the median of the residuals. That minimises absolute error, not the SSE.",
            ),
            Slip(
                float(fit(self.points.x, self.points.y).coefficients[0]),
                "This is the best intercept when the slope can change too. Here the slope must stay the "
                "same.",
            ),
        ]

    def scene(self) -> Link:
        return self.points.link(OTHER_LINE)
