"""A Gaussian prior on the slope beside the Gaussian noise, and then a prior on a polynomial."""

import math
from functools import lru_cache, partial

import numpy as np
from pydantic import Field

from whysquared.charts import Axis, Knobs, Picture, View, number
from whysquared.charts.parts import draw_bells, draw_fit, draw_points
from whysquared.lessons.shared import draw_line, even_shares, sample_of, simulation_of
from whysquared.scene import ModelSpec, NoiseSpec, Points, Scene, Simulated, points_of
from whysquared.stats import Fit, Floats, Gaussian, fit

TOP_DEGREE = 9
MIN_WIDTH, MAX_WIDTH = 0.1, 1000.0
X, Y, SLOPES = Axis("x", -0.5, 10.5), Axis("y", -3, 15), Axis("slope θ₁", -1, 1.6)
_BELLS_AT = np.array([0.7, 3.3, 5.9, 8.5])
_PRIOR_DRAWS = Gaussian().quantile(even_shares(13))


class PriorKnobs(Knobs):
    sigma: float = Field(1.5, ge=1, le=6)
    tau: float = Field(0.25, ge=0.12, le=3)
    """The prior's standard deviation, shown as σ₀. Stored links hold this name."""
    prior: bool = True
    degree: int = Field(1, ge=1, le=TOP_DEGREE)
    width: float = Field(MAX_WIDTH, ge=MIN_WIDTH, le=MAX_WIDTH)
    """The σ₀ of the curve's coefficients, which are in other units than the slope."""

    @property
    def model(self) -> ModelSpec:
        return ModelSpec(noise=NoiseSpec(scale=self.sigma), prior_sd=self.tau if self.prior else None)


class Posterior:
    """About the slope. With a flat prior on the intercept, likelihood and posterior are exactly Gaussian."""

    def __init__(self, points: Points, knobs: PriorKnobs) -> None:
        self.plain, self.best = fit(points.x, points.y), knobs.model.fit(points.x, points.y)
        self.slope = float(self.best.coefficients[1])
        self.likelihood_sd = knobs.sigma / (float(points.x.std()) * math.sqrt(len(points)))
        self.sd = 1 / math.hypot(1 / self.likelihood_sd, knobs.prior / knobs.tau)


TARGET = PriorKnobs()
"""The challenge asks for the line of these knobs."""


def draw(scene: Scene, knobs: PriorKnobs, picture: Picture, target: bool = False) -> None:
    _draw_densities(picture, _draw_lines(scene, knobs, picture, target=target), knobs)


def draw_prior(scene: Scene, knobs: PriorKnobs, picture: Picture) -> None:
    _draw_densities(picture, _draw_lines(scene, knobs, picture, prior_only=True), knobs, prior_only=True)


def draw_derivation(scene: Scene, knobs: PriorKnobs, picture: Picture) -> None:
    """The densities become parabolas once the derivation takes their logs."""
    (_draw_parabolas if scene.line else _draw_densities)(picture, _draw_lines(scene, knobs, picture), knobs)


def _draw_lines(
    scene: Scene, knobs: PriorKnobs, picture: Picture, prior_only: bool = False, target: bool = False
) -> Posterior:
    simulation_of(scene)  # The later steps need simulated data, so every step refuses any other.
    points, picture.layout = points_of(scene), "banner"
    posterior = Posterior(points, knobs)
    picture.say(3, slope=posterior.slope, plain=posterior.plain.coefficients[1], doubt=posterior.sd)
    picture.say(3, sigma=knobs.sigma, tau=knobs.tau, penalty=knobs.prior * (knobs.sigma / knobs.tau) ** 2)
    chart = picture.chart("data", "The data", X, Y)
    shown, ends = posterior.plain if prior_only else posterior.best, chart.x.grid(2)
    if knobs.prior:
        heights = points.y.mean() + np.outer(knobs.tau * _PRIOR_DRAWS, ends - points.x.mean())
        chart.line(ends, heights, ink="prior", width=1, opacity=0.4, label="Slopes from the prior")
    draw_bells(
        chart,
        _BELLS_AT,
        shown.predict(_BELLS_AT),
        Gaussian(knobs.sigma),
        3.5,
        ink="density",
        label="Assumed noise",
    )
    if target:
        draw_fit(
            chart, Posterior(points, TARGET).best, ink="guess", width=9, opacity=0.35, label="Starting line"
        )
    else:
        draw_fit(chart, posterior.plain, ink="ghost", dash="dash", label="Least squares")
    if not prior_only:
        draw_fit(chart, shown, ink="fit", width=3, label="MAP line")
    draw_points(chart, points)
    chart.coefficients = shown.coefficients
    chart.summary = f"{len(points)} points, and a line of slope {number(shown.coefficients[1], 3)}."
    return posterior


def _draw_densities(
    picture: Picture, posterior: Posterior, knobs: PriorKnobs, prior_only: bool = False
) -> None:
    chart = picture.chart("slope", "Distribution of the slope", SLOPES, Axis("density", 0, 5))
    slopes = chart.x.grid(131)
    chart.summary = f"The prior is Gaussian, with mean 0 and standard deviation {number(knobs.tau, 3)}."
    if knobs.prior:
        chart.band(slopes, Gaussian(knobs.tau).density(slopes).round(3), 0.0, ink="prior", label="Prior")
    if prior_only:
        return
    likelihood = Gaussian(posterior.likelihood_sd).density(slopes - posterior.plain.coefficients[1])
    density = Gaussian(posterior.sd).density(slopes - posterior.slope)
    chart.band(slopes, density.round(3), 0.0, ink="fit", width=3, label="Posterior")
    chart.line(slopes, likelihood.round(3), ink="density", dash="dash", label="Likelihood, rescaled")
    chart.summary = (
        f"The likelihood peaks at {number(posterior.plain.coefficients[1], 3)} and the posterior at "
        f"{number(posterior.slope, 3)}, with standard deviation {number(posterior.sd, 3)}."
    )


def _draw_parabolas(picture: Picture, posterior: Posterior, knobs: PriorKnobs) -> None:
    chart = picture.chart("parabolas", "The negative logs", SLOPES, Axis("−log (nats)", 0, 26))
    slopes = chart.x.grid(81)

    def costs(at: Floats) -> tuple[Floats, Floats]:
        extra = Gaussian().penalty((at - posterior.plain.coefficients[1]) / posterior.likelihood_sd)
        return posterior.plain.sse / (2 * knobs.sigma**2) + extra, Gaussian().penalty(at / knobs.tau)

    loss, penalty = costs(slopes)
    chart.line(slopes, penalty, ink="prior", label="Penalty, from the prior")
    chart.line(slopes, loss, ink="density", dash="dash", label="Loss, from the noise")
    chart.line(slopes, loss + penalty, ink="fit", width=3, label="Their sum")
    chart.points(posterior.slope, np.add(*costs(np.array([posterior.slope]))), ink="fit")
    chart.summary = f"Two parabolas, whose sum is smallest at a slope of {number(posterior.slope, 3)}."


def rescaled(x: Floats) -> Floats:
    """From −1 to 1, so that one σ₀ suits every power."""
    return x / 5 - 1


def curve(data: Simulated, degree: int, width: float | None) -> Fit:
    """In rescaled x, at the true σ."""
    points = sample_of(data)
    return fit(rescaled(points.x), points.y, degree=degree, noise=Gaussian(data.sigma), prior_sd=width)


def errors(data: Simulated, found: Fit) -> tuple[float, float]:
    """Root mean squares: on the training points, and expected of new points in the same range of x."""
    own = sample_of(data).x
    x = Axis("x", own[0], own[-1]).grid(201)
    gaps = found.predict(rescaled(x)) - (data.intercept + data.slope * x)
    return math.sqrt(found.mse), math.sqrt(data.sigma**2 + np.mean(gaps**2))


_DEGREES, _WIDTHS = np.arange(1.0, TOP_DEGREE + 1), np.geomspace(MIN_WIDTH, MAX_WIDTH, 25)


@lru_cache(maxsize=8)
def _error_curves(data: Simulated, with_prior: bool) -> Floats:
    models = [(TOP_DEGREE, width) for width in _WIDTHS] if with_prior else [(int(d), None) for d in _DEGREES]
    return np.array([errors(data, curve(data, *model)) for model in models])


def draw_polynomial(scene: Scene, knobs: PriorKnobs, picture: Picture, with_prior: bool = False) -> None:
    data, picture.layout = simulation_of(scene), "banner"
    found = curve(data, TOP_DEGREE, knobs.width) if with_prior else curve(data, knobs.degree, None)
    own, new = errors(data, found)
    picture.say(3, own=f"{own:.2f}", new=f"{new:.2f}", largest=np.abs(found.coefficients[1:]).max())
    chart = picture.chart("data", f"A polynomial of degree {found.degree}", X, Y)
    x = chart.x.grid(161)
    draw_line(chart, (data.intercept, data.slope), ink="truth", dash="dot", label="True line")
    if with_prior:
        free = curve(data, TOP_DEGREE, None).predict(rescaled(x))
        chart.line(x, free.round(2), ink="ghost", dash="dash", width=1.25, label="Least squares")
    label = "MAP curve" if with_prior else "Least squares"
    chart.line(x, found.predict(rescaled(x)).round(2), ink="fit", width=3, label=label)
    draw_points(chart, sample_of(data))
    chart.summary = f"The RMSE is {own:.2f} on the training data and {new:.2f} on held-out data."

    if with_prior:
        decades = [(width, number(width)) for width in _WIDTHS[::6]]
        across = Axis("prior’s standard deviation σ₀", MIN_WIDTH / 1.4, MAX_WIDTH * 1.4, "log", decades)
        places, now = _WIDTHS, knobs.width
    else:
        across = Axis("degree", 0.7, TOP_DEGREE + 0.3, ticks=[(d, number(d)) for d in _DEGREES])
        places, now = _DEGREES, knobs.degree
    scores = picture.chart("errors", "Root mean squared error (RMSE)", across, Axis("RMSE", -0.3, 5))
    own_errors, new_errors = _error_curves(data, with_prior).T
    scores.line(places, new_errors, ink="outlier", width=2.5, label="Held-out data")
    scores.line(places, own_errors, ink="data", dash="dash", label="Training data")
    scores.points(now, own, ink="data")
    scores.points(now, new, ink="outlier")
    scores.summary = f"The RMSE on held-out data is lowest near {number(places[new_errors.argmin()], 2)}."


draw_target, draw_ridge = partial(draw, target=True), partial(draw_polynomial, with_prior=True)
VIEW = View(draw, PriorKnobs, max_rows=300)
