"""Learners who pass or fail a driving test: an S-curve to drag, and the loss that it gives each of them."""

from dataclasses import dataclass
from functools import partial
from typing import Unpack

import numpy as np

from whysquared.charts import Axis, Chart, Handle, Picture, Style, View, number
from whysquared.charts.parts import draw_fit
from whysquared.lessons.yes_or_no.knobs import (
    BERNOULLI,
    HANDLE_PROBABILITIES,
    LEAST_GAP,
    MOST_HOURS,
    Line,
    OutcomeKnobs,
)
from whysquared.scene import Scene
from whysquared.stats import Floats, fit

# These data are made up. They overlap in the middle, and the least-squares line leaves 0 to 1 at both ends.
HOURS = np.array([4, 7, 10, 13, 15, 18, 21, 23, 26, 28, 31, 33, 36, 39, 41, 44, 47, 50, 54, 57], dtype=float)
PASSED = np.array([0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1, 1, 1, 1, 1], dtype=float)
LEARNERS = np.arange(len(HOURS))
BEST = fit(HOURS, PASSED, noise=BERNOULLI)
BEST_LINE: Line = BEST.coefficients[0], BEST.coefficients[1]
STRAIGHT = fit(HOURS, PASSED)
EXAMPLE = 13
"""The learner whom the derivation follows: the one with the most practice of those who failed."""

X = Axis("hours of practice x", -2, MOST_HOURS + 2)
Y = Axis("probability p", -0.12, 1.12, ticks=[(0, "0"), (0.5, "0.5"), (1, "1")])
RESULT_TICKS = [(0, "fail: 0"), (1, "pass: 1")]


def score_at(line: Line, x: Floats | float) -> Floats:
    """z: the log-odds, or the log of the mean count."""
    return np.asarray(line[0] + line[1] * x)


def two_decimals(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")


def _below_one(probability: float) -> str:
    """A sigmoid never reaches 1, so its value must not be rounded to 1."""
    return number(probability, 3) if probability < 0.999 else "0.999…"


@dataclass(frozen=True)
class Scored:
    """How an S-curve does on the learners."""

    z: Floats
    losses: Floats

    @classmethod
    def of(cls, line: Line) -> "Scored":
        z = score_at(line, HOURS)
        return cls(z, BERNOULLI.nll(PASSED, z))

    @property
    def probabilities(self) -> Floats:
        """Of each learner's actual result."""
        return BERNOULLI.probability(PASSED, self.z)

    @property
    def nll(self) -> float:
        return float(self.losses.sum())

    @property
    def correct(self) -> int:
        """How many results it gets right, if it predicts a pass wherever p is above 0.5."""
        return int(np.count_nonzero((self.z > 0) == PASSED))


def draw_s_curve(chart: Chart, line: Line, **style: Unpack[Style]) -> None:
    # Even steps in z, and not in x, keep a steep curve smooth with few points.
    bend = (np.linspace(-7, 7, 57) - line[0]) / line[1]
    x = np.sort(np.append(bend.clip(chart.x.low, chart.x.high), (chart.x.low, chart.x.high)))
    chart.line(x, BERNOULLI.link.inverse(score_at(line, x)), **style)


def draw_learners(chart: Chart, passed: Floats = PASSED) -> None:
    chart.points(HOURS, passed, ids=LEARNERS, size=4, ink="data", label="Learners")


def draw_results(_: Scene, __: OutcomeKnobs, picture: Picture, with_line: bool = False) -> None:
    chart = picture.chart(
        "data", "Results of a driving test", X, Axis("result y", -0.4, 1.4, ticks=RESULT_TICKS)
    )
    chart.summary = f"{len(HOURS)} learners. Most with little practice failed, and most with a lot passed."
    if with_line:
        for edge, end, words in ((1, chart.y.high, "above 1"), (0, chart.y.low, "below 0")):
            chart.bars(chart.x.low, edge, chart.x.high, end, ink="outlier", fill=0.08, width=0)
            said = f"A probability cannot be {words}"
            chart.text(MOST_HOURS / 2, (edge + 2 * end) / 3, said, anchor="middle", ink="outlier")
        draw_fit(chart, STRAIGHT, ink="ghost", width=3, dash="dash", label="Least-squares line")
        first, last = (number(each, 3) for each in STRAIGHT.predict([0, MOST_HOURS]))
        chart.summary += f" The least-squares line goes from {first} at 0 hours to {last} at {MOST_HOURS:g}."
    draw_learners(chart)


def _draw_yours(knobs: OutcomeKnobs, picture: Picture, with_best: bool) -> Scored:
    """Says the live numbers, and draws the student's curve over the learners."""
    line, picture.layout = knobs.s_curve, "banner"
    scored = Scored.of(line)
    picture.say(nll=two_decimals(scored.nll), least=two_decimals(BEST.nll))
    picture.say(correct=f"{scored.correct} of {len(HOURS)}")
    picture.say(3, likelihood=scored.probabilities.prod(), most_likely=np.exp(-BEST.nll))
    chart = picture.chart("data", "Results of a driving test", X, Y)
    if with_best:
        draw_s_curve(chart, BEST_LINE, ink="fit", width=3, label="Best curve")
        chart.coefficients = BEST.coefficients
    draw_s_curve(chart, line, ink="guess", width=3, label="Your curve")
    draw_learners(chart)
    low, high = HANDLE_PROBABILITIES
    left, right = (0, max(knobs.high - LEAST_GAP, 0)), (min(knobs.low + LEAST_GAP, MOST_HOURS), MOST_HOURS)
    chart.handles += [
        Handle(f"Where your curve is {low}", knobs.low, low, "knobs.low", x_limits=left, grip=True),
        Handle(f"Where your curve is {high}", knobs.high, high, "knobs.high", x_limits=right, grip=True),
    ]
    chart.summary = (
        f"Your curve gives a probability of passing of {low} at {number(knobs.low, 3)} hours, and {high} at "
        f"{number(knobs.high, 3)} hours. Its NLL is {two_decimals(scored.nll)}."
    )
    return scored


def draw_probabilities(_: Scene, knobs: OutcomeKnobs, picture: Picture) -> None:
    probabilities = _draw_yours(knobs, picture, with_best=False).probabilities
    up = Axis("probability P", -0.05, 1.12, ticks=Y.ticks)
    chart = picture.chart("each", "The probability of each learner’s actual result", X, up)
    chart.bars(HOURS - 0.7, 0.0, HOURS + 0.7, probabilities, ink="density")
    # The bars that matter most are too low to see.
    chart.points(HOURS, probabilities, ids=LEARNERS, size=3, ink="density")
    worst = probabilities.argmin()
    chart.summary = (
        f"The smallest probability is {number(probabilities[worst], 2)}, for the learner with "
        f"{HOURS[worst]:g} hours of practice."
    )


def draw(_: Scene, knobs: OutcomeKnobs, picture: Picture, with_best: bool = True) -> None:
    losses = _draw_yours(knobs, picture, with_best).losses
    up = Axis("loss −log P", 0, 6.5).covering(1.05 * losses)
    chart = picture.chart("each", "The loss of each learner", X, up)
    chart.bars(HOURS - 0.7, 0.0, HOURS + 0.7, losses, ink="residual")
    chart.summary = (
        f"The largest loss is {two_decimals(losses.max())}, for the learner with "
        f"{HOURS[losses.argmax()]:g} hours of practice."
    )


def draw_example(_: Scene, knobs: OutcomeKnobs, picture: Picture) -> None:
    """Follows one learner from z to the loss."""
    scored = _draw_yours(knobs, picture, with_best=False)
    z, actual, loss = scored.z[EXAMPLE], scored.probabilities[EXAMPLE], scored.losses[EXAMPLE]
    picture.say(z=two_decimals(z), p=_below_one(float(BERNOULLI.link.inverse(z))))
    picture.say(actual=_below_one(actual), loss=two_decimals(loss))
    x, y = HOURS[EXAMPLE], PASSED[EXAMPLE]
    picture.charts[0].points(x, y, symbol="diamond", size=7, ink="outlier", label="Example")
    across, up = Axis("probability P of the actual result", -0.02, 1.02), Axis("loss −log P", -0.4, 6.5)
    chart = picture.chart("loss", "The loss of each learner", across, up)
    grid = np.linspace(-6.5, 6.5, 53)
    chart.line(BERNOULLI.link.inverse(grid), BERNOULLI.nll(1, grid), ink="residual", width=2, label="−log P")
    chart.points(scored.probabilities, scored.losses, ids=LEARNERS, size=3, ink="data")
    chart.points(actual, loss, symbol="diamond", size=7, ink="outlier")
    chart.summary = (
        f"The loss is 0 at P = 1, and grows without limit as P gets close to 0. The learner who failed after "
        f"{HOURS[EXAMPLE]:g} hours has P = {_below_one(actual)} and a loss of {two_decimals(loss)}."
    )


def draw_best(_: Scene, __: OutcomeKnobs, picture: Picture) -> None:
    chart = picture.chart("data", "Results of a driving test", X, Y)
    draw_s_curve(chart, BEST_LINE, ink="fit", width=3, label="Best curve")
    draw_learners(chart)
    chart.coefficients = BEST.coefficients
    chart.summary = f"The best S-curve has {BEST.equation(y_name='passing', digits=3)}."


draw_straight = partial(draw_results, with_line=True)
draw_unrevealed = partial(draw, with_best=False)
VIEW = View(draw, OutcomeKnobs)
