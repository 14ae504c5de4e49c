"""The explorer: the data and their fit, the noise that the model assumes, and the loss that follows."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from whysquared.charts.chart import Axis, Chart
from whysquared.charts.parts import draw_bells, draw_fit, draw_points
from whysquared.charts.picture import Picture, Slider, number
from whysquared.charts.view import Knobs, View
from whysquared.errors import InputError
from whysquared.scene import BuiltIn, Changes, ModelSpec, NoiseSpec, Points, Scene, Simulated, Variables
from whysquared.scene.points import edited, points_of, unedited
from whysquared.stats import Fit, Floats, fit

MAX_POINTS = 5_000
MAX_SQUARES = 120
OPENING = Scene(data=Simulated(seed=4), model=ModelSpec(noise=NoiseSpec(scale=1.5)))

_RESCALE_RATIO = 100
"""Residuals this many times the typical one would flatten the bell and the loss. No drag gets that far."""
_BELLS_AT = np.array([0.1, 0.33, 0.56, 0.79])
_RESIDUAL_STEPS = np.sinh(np.linspace(-2.5, 2.5, 81)) / math.sinh(2.5)


@dataclass(frozen=True)
class BaseAxes:
    """Axes, and a typical residual as `unit`. They ignore sliders and edits, whose effects then show."""

    x: Axis
    y: Axis
    unit: float


def _base_axes(scene: Scene, original: Points) -> BaseAxes:
    if isinstance(scene.data, Simulated):
        ends = (scene.data.intercept, scene.data.intercept + 10 * scene.data.slope)
        unit = max(abs(ends[1] - ends[0]) / 6, 1e-6) if scene.data.slope else 1.0
        y = Axis("y", min(ends) - 4.5 * unit, max(ends) + 3.5 * unit)
        return BaseAxes(Axis("x", -0.5, 10.5), y, unit)
    if isinstance(scene.data, BuiltIn):
        return _built_in_axes(scene.data, scene.variables)
    return _axes_around(original)


@lru_cache(maxsize=32)
def _built_in_axes(data: BuiltIn, variables: Variables) -> BaseAxes:
    return _axes_around(unedited(data, variables))


def _axes_around(points: Points) -> BaseAxes:
    x, y = Axis.around(points.x_names[0], points.x), Axis.around(points.y_name, points.y, 0.3)
    try:
        spread = math.sqrt(fit(points.x, points.y).mse)
    except InputError:
        spread = 0.0
    return BaseAxes(x, y, max(spread, y.span / 100))


def draw(scene: Scene, _: Knobs, picture: Picture) -> None:
    if scene.model.log_scale_degree:
        raise InputError("model.log_scale_degree", "the explorer draws one σ for all x; the lab lets it vary")
    original = unedited(scene.data, scene.variables)
    points, axes = edited(original, scene.edits), _base_axes(scene, original)
    picture.layout = "hero"
    x, y = axes.x.covering(points.x), axes.y.covering(points.y)
    data = picture.chart("data", "The data and the fit", x, y)
    data.editing = "all"
    picture.sliders["data.sigma"] = Slider(axes.unit / 12, axes.unit * 3)
    try:
        best = scene.model.fit(points.x, points.y)
    except InputError as error:
        draw_points(data, points)
        data.summary = f"{len(points)} points and no fit."
        _residual_charts(picture, axes, np.zeros(1))
        picture.sliders["model.noise.scale"] = _scale_slider(axes, axes.unit)
        picture.say(equation="none", mse=None, penalty=None, sign="+", log=None, nll=None)
        picture.note([f"No fit: {error.message}" if len(points) else "No points are left. Click to add one."])
        return

    if (spread := math.sqrt(best.mse)) > _RESCALE_RATIO * axes.unit:
        axes = replace(axes, unit=spread)
    _draw_data(data, scene, points, best, axes)
    density, loss = _residual_charts(picture, axes, best.residuals)
    _draw_noise(density, loss, points, best)
    equation = best.equation(digits=7 if not isinstance(scene.data, Simulated) else 4)
    data.summary = f"{len(points)} points. The fit is {equation}, with NLL {number(best.nll)}."
    picture.sliders["model.noise.scale"] = _scale_slider(axes, best.noise.scale)
    picture.say(equation=equation, mse=best.mse, nll=best.nll)
    picture.say(penalty=best.penalty_term, sign="−" if best.log_term < 0 else "+", log=abs(best.log_term))
    picture.note(notice.message for notice in best.notices)


def _scale_slider(axes: BaseAxes, value: float | None) -> Slider:
    return Slider(axes.unit / 6, axes.unit * 6, value)


def _draw_data(chart: Chart, scene: Scene, points: Points, best: Fit, axes: BaseAxes) -> None:
    model, noise = scene.model, best.noise
    # A few points are drawn on top, to be grabbed. Many go underneath, or they would hide the curves.
    if crowded := len(points) > MAX_SQUARES:
        draw_points(chart, points)
    at = chart.x.low + chart.x.span * _BELLS_AT
    reach = 0.25 * chart.x.span * axes.unit
    draw_bells(chart, at, best.predict(at), noise, reach, ink="density", label="Assumed noise")

    shown = slice(None, None, math.ceil(len(points) / MAX_SQUARES))
    x, y, fitted = points.x[shown], points.y[shown], best.fitted[shown]
    sampled = f" (1 point in {shown.step})" if shown.step > 1 else ""
    if noise.quadratic:
        opacity = 1.0 if len(x) <= 50 else 0.55
        chart.squares(x, y, fitted, ink="residual", label=f"Residual²{sampled}", opacity=opacity)
    else:
        chart.segments(x, y, x, fitted, ink="residual", label=f"Residual{sampled}")

    if scene.edits.added:
        with suppress(InputError):
            rest = points[: -len(scene.edits.added)]
            draw_fit(chart, model.fit(rest.x, rest.y), ink="ghost", dash="dash", label="Without added points")
    if not noise.quadratic:
        with suppress(InputError):
            ols = fit(points.x, points.y, degree=model.degree, intercept=model.intercept)
            draw_fit(chart, ols, ink=ols.noise.family, dash="dot", label="Least squares")
    name = "Least squares" if noise.quadratic and model.prior_sd is None else f"{noise.label} fit"
    draw_fit(chart, best, ink=noise.family, width=3, label=name)
    chart.coefficients = best.coefficients
    if not crowded:
        draw_points(chart, points)


def _residual_charts(picture: Picture, axes: BaseAxes, residuals: Floats) -> tuple[Chart, Chart]:
    units = max(4, 2 * math.ceil(float(np.abs(residuals).max()) / axes.unit / 1.9))
    across = Axis("residual r", -units * axes.unit, units * axes.unit)
    max_density = 0.66 / axes.unit
    floor, top = math.log(axes.unit), math.log(axes.unit) + 1 + units**2 / 2.5
    room = 0.1 * (top - floor)
    densities = Axis("density p(r)", -0.16 * max_density, max_density)
    losses = Axis("loss (nats)", min(floor - 1, -room), max(top, room))
    density = picture.chart("density", "The assumed noise", across, densities)
    return density, picture.chart("loss", "Its loss, −log p(r)", across, losses)


def _draw_noise(density: Chart, loss: Chart, points: Points, best: Fit) -> None:
    noise = best.noise
    r = density.x.high * _RESIDUAL_STEPS
    penalty, log_term = noise.terms(r)
    heights = penalty + log_term
    density.band(r, np.exp(-heights), 0.0, ink="density", width=2.5)
    draw_points(density, points, best.residuals, density.y.low / 2, symbol="tick")
    scale = number(noise.scale, 3)
    density.summary = f"A {noise.label} density of scale {scale}, with the residuals under it."

    loss.band((loss.x.low, loss.x.high), log_term, 0.0, ink="spread", label="Log term", fill=0.2, width=1)
    loss.band(r, heights, log_term, ink="residual", label="Misfit", width=2.5)
    size = 3.5 if len(points) < 200 else 2.5
    draw_points(loss, points, best.residuals, noise.nll(best.residuals), size=size)
    loss.summary = f"Each point’s loss against its residual. The losses add up to {number(best.nll)}."


def add_outlier(scene: Scene, _: Knobs) -> Changes:
    """Near the right-hand end, at whichever edge is further from the data there."""
    points = unedited(scene.data, scene.variables)
    axes, count = _base_axes(scene, points), len(scene.edits.added)
    # Irrational strides keep successive outliers from landing on each other.
    across, inward = 0.88 - 0.25 * (count * 0.618 % 1), 0.1 + 0.1 * (count * 0.755 % 1)
    x = axes.x.low + across * axes.x.span
    nearby = points.y[np.argsort(np.abs(points.x - x))[: 1 + len(points) // 4]]
    high = len(nearby) and nearby.mean() > axes.y.low + axes.y.span / 2
    y = axes.y.low + axes.y.span * (inward if high else 1 - inward)
    return {"edits.added": [*scene.edits.added, (x, y)]}


def best_scale(scene: Scene, _: Knobs) -> Changes:
    points = points_of(scene)
    return {"model.noise.scale": scene.model.fit(points.x, points.y).ml_scale or None}


VIEW = View(draw, Knobs, {"add-outlier": add_outlier, "best-scale": best_scale}, max_rows=MAX_POINTS)
