"""PyTorch's GaussianNLLLoss is a mean, leaves out a constant, and is in the units that it was given."""

import math
from dataclasses import dataclass
from typing import Self

from whysquared.homework.dice import Dice
from whysquared.homework.parts import BASE_TEN, PER_POINT, in_lesson
from whysquared.homework.task import Link, Slip, Task, Text, written
from whysquared.lessons.any_curve import TRAINED

CONSTANT = math.log(2 * math.pi) / 2


@dataclass(frozen=True)
class PytorchNll(Task):
    name, title, lesson = "pytorch-nll", "From PyTorch’s loss to the NLL", "any-curve"
    places, tolerance = 1, 0.2

    n: int
    divisor: float
    loss: float

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        return cls(dice.whole(20, 150), dice.number(3, 40), dice.number(-0.85, 0.4, 4))

    @property
    def units(self) -> float:
        return math.log(self.divisor)

    def solve(self) -> float:
        return self.n * (self.loss + CONSTANT + self.units)

    def problem(self) -> Text:
        return [
            f"A data set has $n = {self.n}$ points. Before training, every $y$ is divided by "
            f"{written(self.divisor)}. A neural network then predicts a mean $f(x)$ and a standard deviation "
            r"$\sigma(x)$ for these smaller numbers, and assumes independent Gaussian (normal) noise.",
            f"With its default settings, PyTorch’s GaussianNLLLoss reports a loss of {written(self.loss)}. "
            r"It computes the mean of $r^2/(2\sigma^2) + \log \sigma$ over the points, where $r$ is the "
            "residual.",
            "What is the negative log-likelihood (NLL) of the whole data set, with $y$ in its original "
            "units? Use the natural logarithm, and do not leave out any constant.",
        ]

    def solution(self) -> Text:
        divisor = written(self.divisor)
        return [
            r"The full log term is $\frac12 \log(2\pi\sigma^2)$. PyTorch keeps only $\log \sigma$, so add "
            rf"$\frac12 \log(2\pi)$ = {written(CONSTANT, 6)} for each point.",
            rf"In the original units, $r$ and $\sigma$ are both {divisor} times as large. The quadratic term "
            rf"stays the same, but $\log \sigma$ grows by $\log {divisor}$ = {written(self.units, 6)}.",
            f"PyTorch reports a mean, and the NLL is a sum. So the NLL is {self.n} × ({written(self.loss)} + "
            f"{written(CONSTANT, 6)} + {written(self.units, 6)}) = {self.answer}.",
        ]

    def mistakes(self) -> list[Slip]:
        nll, constants, units = self.solve(), self.n * CONSTANT, self.n * self.units
        return [
            Slip(nll / self.n, PER_POINT),
            Slip(nll - constants, r"You may have left out the constant with $2\pi$, as PyTorch does."),
            Slip(
                nll + constants, r"You may have left out the $\frac12$ in the constant $\frac12 \log(2\pi)$."
            ),
            Slip(
                nll - units, "This is the NLL of the divided numbers. A density depends on the units of $y$."
            ),
            Slip(
                nll - 2 * units,
                r"You may have changed the units in the wrong direction. The original $\sigma$ is larger.",
            ),
            Slip(
                self.n * self.loss,
                "This is only the sum of PyTorch’s losses. It lacks a constant, and the change of units.",
            ),
            Slip(self.n * self.loss + (constants + units) / math.log(10), BASE_TEN),
        ]

    def scene(self) -> Link:
        prompt = "This network also has an output for σ(x). Its data are not those of your question."
        scene = in_lesson(self.lesson, "two-outputs", TRAINED, prompt)
        return Link("See a network with two outputs", scene, ())
