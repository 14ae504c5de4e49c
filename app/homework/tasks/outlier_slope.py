"""One wrong y changes the least-squares slope in proportion to its distance from the mean of x."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Self

from whysquared.homework.dice import Dice, Numbers
from whysquared.homework.parts import Line, Points, sum_of_squares
from whysquared.homework.task import Link, Slip, Task, Text, added, bracketed, written
from whysquared.stats import fit


@dataclass(frozen=True)
class OutlierSlope(Task):
    name, title, lesson = "outlier-slope", "What one outlier does to the slope", "one-bad-point"

    points: Points
    row: int
    typed: float

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        points = Line.draw(dice).points(dice.distinct(5, 1, 9), dice.numbers(5, -1.2, 1.2))
        row = dice.whole(0, 4)
        return cls(points, row, round(points.y[row] + dice.number(6, 30), 1))

    @cached_property
    def slope(self) -> float:
        return round(float(fit(self.points.x, self.points.y).coefficients[1]), 3)

    @property
    def offsets(self) -> Numbers:
        mean = fmean(self.points.x)
        return tuple(x - mean for x in self.points.x)

    @property
    def jump(self) -> float:
        return self.typed - self.points.y[self.row]

    @property
    def change(self) -> float:
        return self.jump * self.offsets[self.row] / sum_of_squares(self.offsets)

    def solve(self) -> float:
        return self.slope + self.change

    def problem(self) -> Text:
        x, y = self.points.pairs[self.row]
        return [
            "A line with an intercept is fitted to these five points by least squares. Its slope is "
            f"{written(self.slope)}.",
            self.points.rows,
            f"Someone copies the table and makes one mistake. At $x = {written(x)}$ they type "
            f"$y = {written(self.typed)}$ instead of {written(y)}. "
            "What is the slope of the least-squares line for their table?",
        ]

    def solution(self) -> Text:
        spread = written(sum_of_squares(self.offsets))
        return [
            r"The least-squares slope is $\sum (x - \bar x)\,y \,/ \sum (x - \bar x)^2$, where $\bar x$ is "
            "the mean of $x$. So when one $y$ rises, the slope changes by that rise times "
            r"$(x - \bar x) / \sum (x - \bar x)^2$.",
            rf"Here $\bar x$ = {written(fmean(self.points.x))} and $\sum (x - \bar x)^2$ = {spread}. For the "
            rf"wrong point, $y$ rises by {written(self.jump)}, and $x - \bar x$ = "
            f"{written(self.offsets[self.row])}.",
            f"The slope changes by {written(self.jump)} × {bracketed(self.offsets[self.row])} / {spread} = "
            f"{written(self.change)}.",
            f"So the slope becomes {added([self.slope, self.change])} = {self.answer}.",
        ]

    def mistakes(self) -> list[Slip]:
        x = self.points.x
        return [
            Slip(self.slope, "This is the slope before the mistake. The outlier changes it."),
            Slip(self.change, "This is the change in the slope. Add it to the slope before the mistake."),
            Slip(
                self.slope - self.change,
                "You may have changed the slope in the wrong direction. Is the outlier on the left or on the "
                "right of the mean of $x$?",
            ),
            Slip(
                self.slope + self.jump * x[self.row] / sum_of_squares(x),
                "You may have measured $x$ from 0. The line has an intercept, so measure $x$ from its mean.",
            ),
        ]

    def scene(self) -> Link:
        return self.points.link("They are shown before the mistake, with their least-squares line.")
