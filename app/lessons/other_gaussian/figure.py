"""The other Gaussian: a bell over the slope beside the bells over y, then over a polynomial."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from pydantic import Field

from whysquared.charts import Axis, Chart, Knobs, Picture, View
from whysquared.charts.parts import draw_bells, draw_fit, draw_points
from whysquared.charts.picture import number
from whysquared.errors import InputError
from whysquared.scene import ModelSpec, NoiseSpec, Points, Scene, Simulated, Variables, points_of
from whysquared.scene.points import unedited
from whysquared.stats import Fit, Floats, Gaussian, fit

TOP_DEGREE = 9
MIN_WIDTH, MAX_WIDTH = 0.1, 1000.0
X, Y, SLOPES = Axis("x", -0.5, 10.5), Axis("y", -3, 15), Axis("slope θ₁", -1, 1.6)
_BELLS_AT = np.array([0.7, 3.3, 5.9, 8.5])
_PRIOR_DRAWS = Gaussian().quantile((np.arange(13) + 0.5) / 13)
"""Evenly spaced in probability, so that a few lines show the prior without the accidents of a sample."""


class PriorKnobs(Knobs):
    sigma: float = Field(1.5, ge=1, le=6)
    tau: float = Field(0.25, ge=0.12, le=3)
    prior: bool = True
    degree: int = Field(1, ge=1, le=TOP_DEGREE)
    width: float = Field(MAX_WIDTH, ge=MIN_WIDTH, le=MAX_WIDTH)
    """The τ of the curve's coefficients, which are in other units than the slope."""

    @property
    def model(self) -> ModelSpec:
        return ModelSpec(noise=NoiseSpec(scale=self.sigma), prior_sd=self.tau if self.prior else None)


@dataclass(frozen=True)
class Beliefs:
    """About the slope. With a flat prior on the intercept, likelihood and posterior are exact bells in it."""

    plain: Fit
    best: Fit
    likelihood_width: float
    posterior_width: float

    @classmethod
    def of(cls, points: Points, knobs: PriorKnobs) -> "Beliefs":
        plain, best = fit(points.x, points.y), knobs.model.fit(points.x, points.y)
        width = knobs.sigma / (float(points.x.std()) * math.sqrt(len(points)))
        return cls(plain, best, width, 1 / math.hypot(1 / width, knobs.prior / knobs.tau))

    @property
    def slope(self) -> float:
        return float(self.best.coefficients[1])


TARGET = PriorKnobs()
"""The challenge asks for the line of these knobs."""


def draw(scene: Scene, knobs: PriorKnobs, picture: Picture) -> None:
    if not isinstance(scene.data, Simulated):
        raise InputError("data", "this figure needs simulated data, to draw new points; the lab takes any")
    picture.layout = "banner"
    if scene.step in ("degree", "tame"):
        _draw_curve(picture, scene.data, knobs, with_prior=scene.step == "tame")
        return
    points = points_of(scene)
    beliefs = Beliefs.of(points, knobs)
    picture.say(3, slope=beliefs.slope, plain=beliefs.plain.coefficients[1], doubt=beliefs.posterior_width)
    picture.say(3, sigma=knobs.sigma, tau=knobs.tau, penalty=knobs.prior * (knobs.sigma / knobs.tau) ** 2)
    _draw_lines(picture, points, beliefs, knobs, scene.step)
    if scene.step == "explain" and scene.line > 0:
        _draw_parabolas(picture, beliefs, knobs)
    else:
        _draw_beliefs(picture, beliefs, knobs, prior_only=scene.step == "predict")


def _draw_lines(picture: Picture, points: Points, beliefs: Beliefs, knobs: PriorKnobs, step: str) -> None:
    chart = picture.chart("data", "Bells over y", X, Y)
    shown, ends = beliefs.plain if step == "predict" else beliefs.best, chart.x.grid(2)
    if knobs.prior:
        heights = points.y.mean() + np.outer(knobs.tau * _PRIOR_DRAWS, ends - points.x.mean())
        chart.line(ends, heights, ink="prior", width=1, opacity=0.4, label="Prior’s slopes")
    draw_bells(chart, _BELLS_AT, shown.predict(_BELLS_AT), Gaussian(knobs.sigma), 3.5, ink="density")
    if step == "challenge":
        draw_fit(
            chart, TARGET.model.fit(points.x, points.y), ink="guess", width=9, opacity=0.35, label="Target"
        )
    else:
        draw_fit(chart, beliefs.plain, ink="ghost", dash="dash", label="Least squares")
    if step != "predict":
        draw_fit(chart, shown, ink="fit", width=3, label="Most probable")
    draw_points(chart, points)
    chart.coefficients = shown.coefficients
    chart.summary = f"{len(points)} points, and a line of slope {number(shown.coefficients[1], 3)}."


def _draw_beliefs(picture: Picture, beliefs: Beliefs, knobs: PriorKnobs, prior_only: bool) -> None:
    chart = picture.chart("slope", "A bell over the slope", SLOPES, Axis("density", 0, 5))
    slopes = chart.x.grid(131)
    chart.summary = f"The prior is a bell at 0 of standard deviation {number(knobs.tau, 3)}."
    if knobs.prior:
        chart.band(slopes, Gaussian(knobs.tau).density(slopes).round(3), 0.0, ink="prior", label="Prior")
    if prior_only:
        return
    likelihood = Gaussian(beliefs.likelihood_width).density(slopes - beliefs.plain.coefficients[1])
    posterior = Gaussian(beliefs.posterior_width).density(slopes - beliefs.slope)
    chart.band(slopes, posterior.round(3), 0.0, ink="fit", width=3, label="Posterior")
    chart.line(slopes, likelihood.round(3), ink="density", dash="dash", label="Likelihood, rescaled")
    chart.summary = (
        f"The likelihood peaks at {number(beliefs.plain.coefficients[1], 3)} and the posterior at "
        f"{number(beliefs.slope, 3)}, with standard deviation {number(beliefs.posterior_width, 3)}."
    )


def _draw_parabolas(picture: Picture, beliefs: Beliefs, knobs: PriorKnobs) -> None:
    chart = picture.chart("parabolas", "Their negative logs", SLOPES, Axis("nats", 0, 26))
    slopes = chart.x.grid(81)

    def costs(at: Floats) -> tuple[Floats, Floats]:
        extra = Gaussian().penalty((at - beliefs.plain.coefficients[1]) / beliefs.likelihood_width)
        return beliefs.plain.sse / (2 * knobs.sigma**2) + extra, Gaussian().penalty(at / knobs.tau)

    loss, penalty = costs(slopes)
    chart.line(slopes, penalty, ink="prior", label="Penalty")
    chart.line(slopes, loss, ink="density", dash="dash", label="Loss")
    chart.line(slopes, loss + penalty, ink="fit", width=3, label="Their sum")
    chart.points(beliefs.slope, np.add(*costs(np.array([beliefs.slope]))), ink="fit")
    chart.summary = f"Two parabolas, whose sum is least at a slope of {number(beliefs.slope, 3)}."


def rescaled(x: Floats) -> Floats:
    """From −1 to 1, so that one τ suits every power."""
    return x / 5 - 1


def curve(data: Simulated, degree: int, width: float | None) -> Fit:
    """In rescaled x, at the true σ."""
    points = unedited(data, Variables())
    return fit(rescaled(points.x), points.y, degree=degree, noise=Gaussian(data.sigma), prior_sd=width)


def errors(data: Simulated, found: Fit) -> tuple[float, float]:
    """Root mean squares: on the training points, and expected of new points in the same range of x."""
    own = unedited(data, Variables()).x
    x = Axis("x", own[0], own[-1]).grid(201)
    gaps = found.predict(rescaled(x)) - (data.intercept + data.slope * x)
    return math.sqrt(found.mse), math.sqrt(data.sigma**2 + np.mean(gaps**2))


_DEGREES, _WIDTHS = np.arange(1.0, TOP_DEGREE + 1), np.geomspace(MIN_WIDTH, MAX_WIDTH, 25)


@lru_cache(maxsize=8)
def _error_curves(data: Simulated, with_prior: bool) -> Floats:
    models = [(TOP_DEGREE, width) for width in _WIDTHS] if with_prior else [(int(d), None) for d in _DEGREES]
    return np.array([errors(data, curve(data, *model)) for model in models])


def _draw_curve(picture: Picture, data: Simulated, knobs: PriorKnobs, with_prior: bool) -> None:
    found = curve(data, TOP_DEGREE, knobs.width) if with_prior else curve(data, knobs.degree, None)
    own, new = errors(data, found)
    picture.say(3, own=f"{own:.2f}", new=f"{new:.2f}", largest=np.abs(found.coefficients[1:]).max())
    chart = picture.chart("data", f"A polynomial of degree {found.degree}", X, Y)
    x = chart.x.grid(161)
    chart.line(x[[0, -1]], data.intercept + data.slope * x[[0, -1]], ink="truth", dash="dot", label="Truth")
    if with_prior:
        free = curve(data, TOP_DEGREE, None).predict(rescaled(x))
        chart.line(x, free.round(2), ink="ghost", dash="dash", width=1.25, label="Least squares")
    label = "Most probable" if with_prior else "Least squares"
    chart.line(x, found.predict(rescaled(x)).round(2), ink="fit", width=3, label=label)
    draw_points(chart, unedited(data, Variables()))
    chart.summary = f"The curve misses its own points by {own:.2f} and new ones by {new:.2f}."

    if with_prior:
        decades = [(width, number(width)) for width in _WIDTHS[::6]]
        across = Axis("width of the prior, τ", MIN_WIDTH / 1.4, MAX_WIDTH * 1.4, "log", decades)
        places, now = _WIDTHS, knobs.width
    else:
        across = Axis("degree", 0.7, TOP_DEGREE + 0.3, ticks=[(d, number(d)) for d in _DEGREES])
        places, now = _DEGREES, knobs.degree
    scores = picture.chart("errors", "Root mean squared error", across, Axis("error", -0.3, 5))
    _draw_errors(scores, places, _error_curves(data, with_prior), now, (own, new))


def _draw_errors(chart: Chart, places: Floats, curves: Floats, now: float, here: tuple[float, float]) -> None:
    chart.line(places, curves[:, 1], ink="outlier", width=2.5, label="New points")
    chart.line(places, curves[:, 0], ink="data", dash="dash", label="Its own points")
    chart.points(now, here[0], ink="data")
    chart.points(now, here[1], ink="outlier")
    chart.summary = f"The error on new points is least near {number(places[curves[:, 1].argmin()], 2)}."


VIEW = View(draw, PriorKnobs, max_rows=300)
