"""The NLL per point of yes-or-no outcomes, under an S-curve."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import Self

from whysquared.homework.dice import Dice, Numbers
from whysquared.homework.parts import BASE_TEN, Line, Points, in_lesson
from whysquared.homework.task import Link, Slip, Task, Text, added, series
from whysquared.lessons.yes_or_no.knobs import HANDLE_PROBABILITIES


@dataclass(frozen=True)
class CrossEntropy(Task):
    name, title, lesson = "cross-entropy", "Compute the cross-entropy of four results", "yes-or-no"
    places, tolerance = 3, 0.005

    log_odds: Line
    learners: Points

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        slope, middle = dice.number(0.11, 0.24, 2), dice.whole(22, 38)
        results = dice.shuffled((0, 1, *dice.numbers(2, 0, 1, 0)))
        hours = dice.distinct(4, middle - 16, middle + 16)
        return cls(Line(round(-slope * middle, 1), slope), Points(hours, results))

    @property
    def passing(self) -> Numbers:
        return tuple(1 / (1 + math.exp(-self.log_odds(x))) for x in self.learners.x)

    @property
    def actual(self) -> Numbers:
        """The probability of what happened to each learner."""
        return tuple(p if y else 1 - p for p, y in zip(self.passing, self.learners.y, strict=True))

    def solve(self) -> float:
        return _mean_loss(self.actual)

    def problem(self) -> Text:
        z = added([self.log_odds.intercept, self.log_odds.slope])
        return [
            "A model gives the probability of passing a driving test after $x$ hours of practice. This "
            f"probability is $p = 1/(1 + e^{{-z}})$, where $z = {z}x$. In the table, $y = 1$ means that the "
            "learner passed, and $y = 0$ means that the learner failed.",
            self.learners.rows,
            "What is the mean cross-entropy of these four results? It is their negative log-likelihood (NLL) "
            "divided by 4. Use the natural logarithm.",
        ]

    def solution(self) -> Text:
        return [
            f"The values of $z$ are {series(map(self.log_odds, self.learners.x))}. So the probabilities of "
            f"passing are {series(self.passing)}.",
            "The probability of what happened is $p$ for a learner who passed, and $1 - p$ for a learner who "
            f"failed. These are {series(self.actual)}.",
            r"Each loss is $-\log$ of that probability. So the mean loss is "
            f"({added(-math.log(each) for each in self.actual)}) / 4 = {self.answer}.",
        ]

    def mistakes(self) -> list[Slip]:
        loss = self.solve()
        passed = (p if y else 1 for p, y in zip(self.passing, self.learners.y, strict=True))
        return [
            Slip(4 * loss, "This is the sum of the four losses. The question asks for their mean."),
            Slip(loss / math.log(10), BASE_TEN),
            Slip(loss / math.log(2), "You may have used logarithms to base 2. Use the natural logarithm."),
            Slip(-loss, "The sign is wrong. The log of a probability is negative, so the loss is positive."),
            Slip(
                _mean_loss(self.passing),
                "You may have used $p$ for every learner. A failure has the probability $1 - p$.",
            ),
            Slip(_mean_loss(passed), "You may have left out the learners who failed. They have a loss too."),
            Slip(
                fmean((1 - each) ** 2 for each in self.actual),
                "This is the mean squared error. Cross-entropy takes the log of a probability.",
            ),
        ]

    def scene(self) -> Link:
        line = self.log_odds
        low, high = (
            round((math.log(p / (1 - p)) - line.intercept) / line.slope, 2) for p in HANDLE_PROBABILITIES
        )
        prompt = (
            "“Your curve” is the model of your question. The learners here are not those of the question."
        )
        scene = in_lesson(self.lesson, "loss", {"low": low, "high": high}, prompt)
        return Link("See this model", scene, ())


def _mean_loss(probabilities: Iterable[float]) -> float:
    return -fmean(map(math.log, probabilities))
