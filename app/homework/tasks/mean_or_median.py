"""Squared error is smallest at the mean, and absolute error at the median."""

from dataclasses import dataclass
from statistics import fmean, median
from typing import Self

from whysquared.homework.dice import Dice, Numbers
from whysquared.homework.parts import in_explorer, numbered
from whysquared.homework.task import Link, Slip, Task, Text, added, written
from whysquared.scene import ModelSpec


@dataclass(frozen=True)
class MeanOrMedian(Task):
    name, title, lesson = "mean-or-median", "Two losses, two best constants", "finds-the-mean"
    places, tolerance = 1, 0.1

    minutes: Numbers

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        return cls(dice.shuffled((*dice.numbers(5, 12, 40), *dice.numbers(2, 40, 85))))

    @property
    def gap(self) -> float:
        return fmean(self.minutes) - median(self.minutes)

    def mse(self, constant: float) -> float:
        return fmean((each - constant) ** 2 for each in self.minutes)

    def solve(self) -> float:
        return self.gap**2

    def is_sound(self) -> bool:
        return self.gap > 2 and len(set(self.minutes)) == len(self.minutes)

    def problem(self) -> Text:
        return [
            "These are the times of seven deliveries.",
            {"Minutes": self.minutes},
            "Two models each predict one constant time for every delivery. Model A uses the constant with "
            "the smallest mean absolute error (MAE). Model B uses the constant with the smallest mean "
            "squared error (MSE).",
            "What is the MSE of model A minus the MSE of model B, on these deliveries?",
        ]

    def solution(self) -> Text:
        middle, mean = median(self.minutes), fmean(self.minutes)
        return [
            f"Absolute error is smallest at the median, so model A predicts {written(middle)}. "
            f"Squared error is smallest at the mean, so model B predicts {written(mean)}.",
            r"The MSE of any constant $a$ equals the MSE of the mean $\bar y$, plus $(\bar y - a)^2$. So the "
            f"difference is ({added([mean, -middle])})² = {self.answer}.",
            f"You can also compute both values of the MSE. They are {written(self.mse(middle))} and "
            f"{written(self.mse(mean))}.",
        ]

    def mistakes(self) -> list[Slip]:
        return [
            Slip(self.gap, "This is the difference between the two predictions, and not between their MSEs."),
            Slip(-self.solve(), "The sign is wrong. No constant has a smaller MSE than model B."),
            Slip(
                self.solve() * len(self.minutes), "You may have used sums of squares. The MSE is their mean."
            ),
            Slip(self.mse(median(self.minutes)), "This is the MSE of model A. Subtract the MSE of model B."),
        ]

    def scene(self) -> Link:
        prompt = "These are the deliveries of your question. The line is the prediction of model B."
        return in_explorer(numbered(self.minutes).table("delivery", "minutes"), prompt, ModelSpec(degree=0))
