"""When each measurement has its own σ, maximum likelihood gives it the weight 1/σ²."""

from dataclasses import dataclass
from statistics import fmean
from typing import Self

from whysquared.homework.dice import Dice, Numbers
from whysquared.homework.parts import in_explorer, numbered
from whysquared.homework.task import Link, Slip, Task, Text, series, written
from whysquared.scene import ModelSpec


@dataclass(frozen=True)
class WeightedMean(Task):
    name, title, lesson = "weighted-mean", "Combine measurements of unequal precision", "varying-noise"
    tolerance = 0.02

    readings: Numbers
    sigmas: Numbers

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        length, sigmas = dice.whole(12, 30), dice.numbers(4, 0.5, 4)
        return cls(tuple(dice.number(length - 1.8 * each, length + 1.8 * each) for each in sigmas), sigmas)

    def mean(self, power: int) -> float:
        """With each σ to this power as the weight."""
        return fmean(self.readings, [sigma**power for sigma in self.sigmas])

    def solve(self) -> float:
        return self.mean(-2)

    def is_sound(self) -> bool:
        return all(abs(self.key - reading) > 2 * self.tolerance for reading in self.readings)

    def problem(self) -> Text:
        return [
            "Four instruments measure the same length. Each measurement $y$ has independent Gaussian "
            r"(normal) noise with mean 0. The standard deviation $\sigma$ of each instrument is known.",
            {"$y$": self.readings, r"$\sigma$": self.sigmas},
            "What is the maximum-likelihood estimate of the length?",
        ]

    def solution(self) -> Text:
        weights = [sigma**-2 for sigma in self.sigmas]
        return [
            r"If the length is $a$, the negative log-likelihood is $\sum (y - a)^2/(2\sigma^2)$, plus log "
            "terms that do not depend on $a$. Its derivative is 0 when $a$ is the weighted mean of $y$, "
            r"with the weights $w = 1/\sigma^2$.",
            f"The weights are {series(weights)}.",
            rf"So $a = \sum wy \,/ \sum w$ = {written(self.solve() * sum(weights))} / "
            f"{written(sum(weights))} = {self.answer}.",
        ]

    def mistakes(self) -> list[Slip]:
        return [
            Slip(
                self.mean(0), "This is the ordinary mean. A more precise measurement should get more weight."
            ),
            Slip(
                self.mean(-1), r"You may have used the weights $1/\sigma$. Look at the quadratic term again."
            ),
            Slip(
                self.mean(2), r"You may have used the weights $\sigma^2$. More noise should mean less weight."
            ),
            Slip(
                self.solve() * fmean(sigma**-2 for sigma in self.sigmas),
                "You may have divided by the number of measurements. Divide by the sum of the weights.",
            ),
        ]

    def scene(self) -> Link:
        prompt = "These are the measurements of your question. The line here gives them all the same weight."
        return in_explorer(numbered(self.readings).table("instrument", "y"), prompt, ModelSpec(degree=0))
