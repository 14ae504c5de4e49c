"""One step of gradient descent on the MSE."""

from dataclasses import dataclass
from statistics import fmean
from typing import Self

from whysquared.homework.dice import Dice, Numbers
from whysquared.homework.parts import Line, Points
from whysquared.homework.task import Link, Slip, Task, Text, added, bracketed, written


@dataclass(frozen=True)
class GradientStep(Task):
    name, title, lesson = "gradient-step", "Take one step of gradient descent", "gradients"
    places, tolerance = 3, 0.002

    line: Line
    points: Points
    step_size: float

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        line = Line.draw(dice)
        return cls(
            line, line.points(dice.distinct(3, 1, 6), dice.numbers(3, -4, 4)), dice.number(0.01, 0.03, 3)
        )

    @property
    def products(self) -> Numbers:
        return tuple(r * x for r, x in zip(self.line.residuals(self.points), self.points.x, strict=True))

    @property
    def derivative(self) -> float:
        return -2 * fmean(self.products)

    def after(self, derivative: float) -> float:
        return self.line.slope - self.step_size * derivative

    def solve(self) -> float:
        return self.after(self.derivative)

    def problem(self) -> Text:
        return [
            r"Gradient descent fits a line $f(x) = \theta_0 + \theta_1 x$ to these three points. "
            "Its loss is the mean squared error (MSE), which is the mean of $(y - f(x))^2$.",
            self.points.rows,
            f"It starts from {self.line}. The step size (learning rate) is "
            rf"$\eta = {written(self.step_size)}$. What is the slope $\theta_1$ after one step?",
        ]

    def solution(self) -> Text:
        return [
            self.line.working(self.points),
            r"The derivative of the MSE with respect to $\theta_1$ is $-\frac{2}{n} \sum r x$. Here that is "
            f"−(2/3) × ({added(self.products)}) = {written(self.derivative)}.",
            r"A step subtracts $\eta$ times this derivative. So the slope becomes "
            f"{written(self.line.slope)} − {written(self.step_size)} × {bracketed(self.derivative)} = "
            f"{self.answer}.",
        ]

    def mistakes(self) -> list[Slip]:
        derivative = self.derivative
        return [
            Slip(
                self.after(-derivative), "You may have stepped in the wrong direction. Check each minus sign."
            ),
            Slip(self.after(derivative / 2), "You may have left out the 2 in the derivative of the square."),
            Slip(
                self.after(3 * derivative), "You may have used the sum of the squares. The MSE is their mean."
            ),
            Slip(
                self.after(-2 * fmean(self.line.residuals(self.points))),
                "You may have used the derivative for the intercept. For the slope, multiply each residual "
                "by $x$.",
            ),
            Slip(
                -self.step_size * derivative, "This is the change in the slope. Add it to the starting slope."
            ),
        ]

    def scene(self) -> Link:
        return self.points.link("The line here is their least-squares line, which has the smallest MSE.")
