"""A point with high leverage has a small residual, even when the other points disagree with it."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Self

from whysquared.homework.dice import Dice, Numbers
from whysquared.homework.parts import Line, Points, sum_of_squares
from whysquared.homework.task import Link, Slip, Task, Text, written
from whysquared.stats import fit


@dataclass(frozen=True)
class DeletedResidual(Task):
    name, title, lesson = "deleted-residual", "A point with high leverage", "one-bad-point"
    tolerance = 0.05

    points: Points

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        x = (*dice.distinct(4, 1, 7), float(dice.whole(10, 14)))
        line = Line(dice.number(8, 15), dice.number(0.2, 1.9))
        return cls(line.points(x, (*dice.numbers(4, -1, 1), dice.signed(3, 9))))

    @cached_property
    def residual(self) -> float:
        return round(float(fit(self.points.x, self.points.y).residuals[-1]), 4)

    @property
    def offsets(self) -> Numbers:
        mean = fmean(self.points.x)
        return tuple(x - mean for x in self.points.x)

    @property
    def leverage(self) -> float:
        return 1 / len(self.points) + self.offsets[-1] ** 2 / sum_of_squares(self.offsets)

    def solve(self) -> float:
        return self.residual / (1 - self.leverage)

    def is_sound(self) -> bool:
        # Nearer to 1, a leverage that is rounded to three places would move the answer out of tolerance.
        return abs(self.key) * 0.0005 / (1 - self.leverage) < 0.8 * self.tolerance

    def problem(self) -> Text:
        return [
            "A line with an intercept is fitted to these five points by least squares. "
            f"The last point then has the residual $r = {written(self.residual)}$.",
            self.points.rows,
            "Now the line is fitted again, to the first four points only. What is the deleted residual $d$ "
            "of the last point: its $y$ minus the prediction of this second line?",
        ]

    def solution(self) -> Text:
        return [
            "You can fit the second line by hand. It is quicker to use $d = r/(1 - h)$, where the leverage "
            r"is $h = 1/n + (x - \bar x)^2 / \sum (x - \bar x)^2$.",
            rf"Use all five points, so $\bar x$ = {written(fmean(self.points.x))}. Then $h$ = 1/5 + "
            f"{written(self.offsets[-1] ** 2)} / {written(sum_of_squares(self.offsets))} = "
            f"{written(self.leverage, 6)}.",
            f"So $d$ = {written(self.residual)} / {written(1 - self.leverage, 6)} = {self.answer}. The "
            "residual $r$ is much nearer to 0 than $d$, because the point moves the first line towards "
            "itself.",
        ]

    def mistakes(self) -> list[Slip]:
        r, h = self.residual, self.leverage
        return [
            Slip(r, "This is the residual from the line that was fitted to all five points."),
            Slip(-self.solve(), "The sign is wrong. Subtract the prediction from $y$."),
            Slip(
                r * (1 - h),
                "You may have multiplied by $1 - h$. Leaving a point out moves its residual further from 0.",
            ),
            Slip(r / (1 - h + 1 / len(self.points)), "You may have left out the $1/n$ in the leverage $h$."),
        ]

    def scene(self) -> Link:
        return self.points.link("The line is fitted to all five of them.")
