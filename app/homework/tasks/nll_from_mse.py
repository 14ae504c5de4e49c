"""The NLL is an affine function of the MSE: it is not equal to it, and not proportional to it."""

import math
from dataclasses import dataclass
from typing import Self

from whysquared.homework.dice import Dice
from whysquared.homework.parts import LOST_HALF, SIGMA_NOT_SQUARED, assuming, explorer_link
from whysquared.homework.task import Link, Slip, Task, Text, added, written
from whysquared.scene import Scene, Simulated, points_of
from whysquared.scene.scene import Exercise
from whysquared.stats import fit


@dataclass(frozen=True)
class NllFromMse(Task):
    name, title, lesson = "nll-from-mse", "From a change in MSE to a change in NLL", "bell-to-parabola"
    places, tolerance = 1, 0.1

    n: int
    sigma: float
    best_mse: float
    other_mse: float

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        sigma = dice.number(0.6, 1.8)
        best = dice.number(0.6 * sigma**2, 1.5 * sigma**2, 3)
        return cls(dice.whole(20, 120), sigma, best, dice.number(1.2 * best, 3 * best, 3))

    @property
    def best_nll(self) -> float:
        per_point = self.best_mse / (2 * self.sigma**2) + math.log(2 * math.pi * self.sigma**2) / 2
        return round(self.n * per_point, 2)

    @property
    def rise(self) -> float:
        return self.n * (self.other_mse - self.best_mse) / (2 * self.sigma**2)

    def solve(self) -> float:
        return self.best_nll + self.rise

    def problem(self) -> Text:
        return [
            f"Two lines are compared on the same $n = {self.n}$ points. Both assume independent Gaussian "
            rf"(normal) noise with standard deviation $\sigma = {written(self.sigma)}$.",
            f"The first line has a mean squared error (MSE) of {written(self.best_mse)}, and a negative "
            f"log-likelihood (NLL) of {written(self.best_nll)}. The second line has an MSE of "
            f"{written(self.other_mse)}.",
            "What is the NLL of the second line? The NLL uses the natural logarithm.",
        ]

    def solution(self) -> Text:
        return [
            "For independent Gaussian noise,",
            r"$$\text{NLL} = \frac{n \cdot \text{MSE}}{2\sigma^2} + \frac{n}{2} \log(2\pi\sigma^2)$$",
            rf"The log term is the same for both lines, and $2\sigma^2$ = {written(2 * self.sigma**2)}. "
            f"So the NLL rises by {self.n} × "
            f"({added([self.other_mse, -self.best_mse])}) / {written(2 * self.sigma**2)} = "
            f"{written(self.rise)}.",
            f"The NLL of the second line is {added([self.best_nll, self.rise])} = {self.answer}.",
        ]

    def mistakes(self) -> list[Slip]:
        start, rise = self.best_nll, self.rise
        return [
            Slip(
                start * self.other_mse / self.best_mse,
                "You may have assumed that the NLL is proportional to the MSE. The log term does not change.",
            ),
            Slip(start + 2 * rise, LOST_HALF),
            Slip(start + self.sigma * rise, SIGMA_NOT_SQUARED),
            Slip(
                start + rise / self.n, "You may have left out $n$. The MSE is a mean, but the NLL is a sum."
            ),
            Slip(rise, "This is how much the NLL rises. Add it to the NLL of the first line."),
        ]

    def scene(self) -> Link:
        # The same draws are rescaled until their least-squares line has the first MSE.
        draws = points_of(Scene(data=Simulated(n=self.n, sigma=1)))
        data = Simulated(n=self.n, sigma=math.sqrt(self.best_mse / fit(draws.x, draws.y).mse))
        exercise = Exercise(prompt="These points and this line have the first MSE and NLL of your question.")
        scene = Scene(data=data, model=assuming(self.sigma), exercise=exercise)
        return explorer_link("See the first line", scene)
