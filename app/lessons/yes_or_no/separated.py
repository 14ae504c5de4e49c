"""Results with no overlap, for which a steeper S-curve always has a smaller loss."""

import numpy as np

from whysquared.charts import Axis, Chart, Picture, number
from whysquared.lessons.yes_or_no.figure import HOURS, X, Y, draw_learners, draw_s_curve
from whysquared.lessons.yes_or_no.knobs import BERNOULLI, SLOPE_LIMITS, OutcomeKnobs
from whysquared.scene import Scene
from whysquared.stats import Floats, Gaussian

BOUNDARY = 29.5
"""Halfway between the last learner who fails and the first who passes."""
PASSED = (HOURS > BOUNDARY).astype(float)
PRIOR = Gaussian(0.5)
ACROSS = Axis("slope θ₁", 0, SLOPE_LIMITS[1] + 0.1)


def nll(slopes: Floats) -> Floats:
    """Of the curve with each slope that is 0.5 at the boundary."""
    totals: Floats = BERNOULLI.nll(PASSED, slopes[..., None] * (HOURS - BOUNDARY)).sum(axis=-1)
    return totals


def with_penalty(slopes: Floats) -> Floats:
    return nll(slopes) + PRIOR.terms(slopes)[0]


SLOPES = np.geomspace(0.02, ACROSS.high, 61)
NLLS, PENALISED = nll(SLOPES), with_penalty(SLOPES)


def _results(picture: Picture) -> Chart:
    chart = picture.chart("data", "Results with no overlap", X, Y)
    chart.summary = f"Every learner with under {BOUNDARY} hours failed, and every learner with more passed."
    return chart


def draw_results(_: Scene, __: OutcomeKnobs, picture: Picture) -> None:
    chart = _results(picture)
    chart.vline(BOUNDARY, ink="ghost", dash="dot", label=f"{BOUNDARY} hours")
    draw_learners(chart, PASSED)


def draw_steeper(_: Scene, knobs: OutcomeKnobs, picture: Picture) -> None:
    slope, picture.layout = np.asarray(knobs.slope), "banner"
    now, penalised = float(nll(slope)), float(with_penalty(slope))
    picture.say(3, nll=now, penalised=penalised)
    chart = _results(picture)
    draw_s_curve(chart, (-BOUNDARY * knobs.slope, knobs.slope), ink="guess", width=3, label="Your curve")
    draw_learners(chart, PASSED)
    chart.summary += f" Your curve has slope {number(knobs.slope, 3)}."
    below = picture.chart("slopes", "The loss for each slope", ACROSS, Axis("loss", -0.5, 8))
    below.line(SLOPES, NLLS, ink="residual", width=3, label="NLL")
    below.points(knobs.slope, now, ink="guess", label="Your curve")
    below.summary = f"The NLL falls towards 0 as the slope grows. For your curve it is {number(now, 3)}."
    if knobs.prior:
        below.line(SLOPES, PENALISED, ink="prior", width=3, dash="dash", label="NLL + penalty")
        below.points(knobs.slope, penalised, ink="guess")
        best = number(SLOPES[PENALISED.argmin()], 1)
        below.summary += f" With the penalty added, the loss is smallest at a slope of about {best}."
