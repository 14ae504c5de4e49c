"""One learner who fails when the curve is sure of a pass: cross-entropy beside squared error."""

import numpy as np

from whysquared.charts import Axis, Chart, Handle, Picture, number
from whysquared.lessons.yes_or_no.figure import BEST_LINE, Y, draw_learners, draw_s_curve, score_at
from whysquared.lessons.yes_or_no.knobs import BERNOULLI, MOST_EXTRA_HOURS, OutcomeKnobs
from whysquared.scene import Scene
from whysquared.stats import Floats

X = Axis("hours of practice x", -2, MOST_EXTRA_HOURS + 2)
# Each z lies directly under the x that gives it.
Z = Axis("log-odds z", *score_at(BEST_LINE, np.array([X.low, X.high])).tolist())


def losses(z: Floats) -> tuple[Floats, Floats]:
    """The cross-entropy and the squared error of a learner who failed."""
    return BERNOULLI.nll(0, z), BERNOULLI.link.inverse(z) ** 2


def derivatives(z: Floats) -> tuple[Floats, Floats]:
    """Of those two losses, with respect to z. The curvature of cross-entropy is p(1 − p), which is dp/dz."""
    excess, curvature = BERNOULLI.derivatives(np.zeros(z.shape), z)
    return excess, 2 * excess * curvature


def _draw_learner(knobs: OutcomeKnobs, picture: Picture) -> tuple[Floats, Chart]:
    """Says the live numbers, and draws the extra learner under the best curve for the others."""
    hours, z = knobs.hours, score_at(BEST_LINE, knobs.hours)
    p = float(BERNOULLI.link.inverse(z))
    (entropy, squared), (entropy_slope, squared_slope) = losses(z), derivatives(z)
    picture.say(p=f"{p:.4f}", entropy=f"{entropy:.4f}", squared=f"{squared:.4f}")
    picture.say(entropy_slope=f"{entropy_slope:.4f}", squared_slope=f"{squared_slope:.4f}")
    chart = picture.chart("data", "One more learner, who fails", X, Y)
    draw_s_curve(chart, BEST_LINE, ink="fit", width=3, label="Curve for the others")
    draw_learners(chart)
    chart.segments(hours, 0.0, hours, p, ink="outlier", width=2, dash="dash")
    chart.points(hours, 0.0, symbol="diamond", ink="outlier", label="Extra learner")
    chart.summary = (
        f"The extra learner fails after {number(hours, 3)} hours of practice. "
        f"The curve gave this learner a probability of {p:.4f} of passing."
    )
    return z, chart


def draw_learner(_: Scene, knobs: OutcomeKnobs, picture: Picture) -> None:
    _draw_learner(knobs, picture)


def _compare(knobs: OutcomeKnobs, picture: Picture, name: str, title: str, up: Axis) -> tuple[Floats, Chart]:
    z, above = _draw_learner(knobs, picture)
    limits, picture.layout = (0, MOST_EXTRA_HOURS), "column"
    above.handles.append(
        Handle("The extra learner", knobs.hours, 0, "knobs.hours", x_limits=limits, ink="outlier", grip=True)
    )
    return z, picture.chart(name, title, Z, up)


def _draw_pair(chart: Chart, z: Floats, curves: tuple[Floats, Floats], now: tuple[Floats, Floats]) -> None:
    grid = Z.grid(len(curves[0]))
    chart.line(grid, curves[0], ink="residual", width=3, label="Cross-entropy")
    chart.line(grid, curves[1], ink="spread", width=3, dash="dash", label="Squared error")
    chart.points(float(z), np.array(now), symbol="diamond", ink="outlier")


def draw_losses(_: Scene, knobs: OutcomeKnobs, picture: Picture) -> None:
    z, chart = _compare(knobs, picture, "losses", "Two losses for the extra learner", Axis("loss", -0.5, 9))
    _draw_pair(chart, z, losses(Z.grid(61)), losses(z))
    chart.summary = (
        "Cross-entropy grows without limit as z grows, but squared error stays below 1. For the extra "
        f"learner they are {picture.values['entropy']} and {picture.values['squared']}."
    )


def draw_derivatives(_: Scene, knobs: OutcomeKnobs, picture: Picture) -> None:
    up = Axis("derivative", -0.08, 1.12, ticks=Y.ticks)
    z, chart = _compare(knobs, picture, "derivatives", "The derivative of each loss with respect to z", up)
    _draw_pair(chart, z, derivatives(Z.grid(61)), derivatives(z))
    chart.summary = (
        "As z grows, the derivative of cross-entropy gets close to 1, and that of squared error gets close "
        f"to 0. For the extra learner they are {picture.values['entropy_slope']} and "
        f"{picture.values['squared_slope']}."
    )
