"""The NLL of counts follows from the Poisson probability."""

import math
from dataclasses import dataclass
from typing import Self

from whysquared.homework.dice import Dice, Numbers
from whysquared.homework.parts import BASE_TEN, LOG_LIKELIHOOD, Line, Points, in_lesson
from whysquared.homework.task import Link, Slip, Task, Text, added, series
from whysquared.lessons.yes_or_no.knobs import HANDLE_TEMPERATURES


@dataclass(frozen=True)
class PoissonLoss(Task):
    name, title, lesson = "poisson-loss", "Compute the NLL of three counts", "yes-or-no"
    tolerance = 0.02

    log_mean: Line
    days: Points

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        line = Line(dice.signed(0.05, 0.5, 2), dice.number(0.04, 0.075, 3))
        temperatures = dice.distinct(3, 5, 28)
        means = (math.exp(line(x)) for x in temperatures)
        sold = (max(0, round(mean + dice.number(-2, 2) * math.sqrt(mean))) for mean in means)
        return cls(line, Points(temperatures, tuple(map(float, sold))))

    @property
    def means(self) -> Numbers:
        return tuple(math.exp(self.log_mean(x)) for x in self.days.x)

    @property
    def losses(self) -> Numbers:
        days = zip(self.means, self.days.y, strict=True)
        return tuple(mean - y * math.log(mean) + math.lgamma(y + 1) for mean, y in days)

    def solve(self) -> float:
        return sum(self.losses)

    def problem(self) -> Text:
        z = added([self.log_mean.intercept, self.log_mean.slope])
        return [
            "A shop sells $y$ ice creams on a day when the temperature is $x$. A model says that the days "
            r"are independent, and that $y$ has a Poisson distribution with the mean $\mu = e^z$, where "
            rf"$z = {z}x$. So the probability of a count $y$ is $\mu^y e^{{-\mu}} / y!$.",
            self.days.rows,
            "What is the negative log-likelihood (NLL) of these three days? "
            "Use the natural logarithm, and do not leave out any constant.",
        ]

    def solution(self) -> Text:
        return [
            f"The values of $z$ are {series(map(self.log_mean, self.days.x))}. "
            rf"So the means $\mu$ are {series(self.means)}.",
            r"The loss of one day is $-\log$ of its probability, which is $\mu - y \log \mu + \log(y!)$.",
            f"So the NLL is {added(self.losses)} = {self.answer}.",
        ]

    def mistakes(self) -> list[Slip]:
        nll = self.solve()
        return [
            Slip(
                nll - sum(math.lgamma(y + 1) for y in self.days.y),
                r"You may have left out $\log(y!)$. It does not change the best curve, but it is part of "
                "the NLL.",
            ),
            Slip(
                nll - sum(self.means), r"You may have left out the term $\mu$, which comes from $e^{-\mu}$."
            ),
            Slip(nll / math.log(10), BASE_TEN),
            Slip(
                sum(self.means) + (nll - sum(self.means)) / math.log(10),
                r"You may have used logs to base 10 for $\log \mu$ and $\log(y!)$. Use the natural log.",
            ),
            Slip(nll / 3, "This is the NLL per day. The question asks for the sum over the three days."),
            Slip(-nll, LOG_LIKELIHOOD),
        ]

    def scene(self) -> Link:
        cold, warm = (round(math.exp(self.log_mean(x)), 3) for x in HANDLE_TEMPERATURES)
        prompt = "“Your curve” is the model of your question. The days here are not those of the question."
        scene = in_lesson(self.lesson, "counts", {"cold": cold, "warm": warm}, prompt)
        return Link("See this model", scene, ())
