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
from whysquared.stats import Fit, Floats, Noise, fit
from whysquared.stats.arrays import max_abs
from whysquared.stats.formatting import listed

MAX_POINTS = 5_000
MAX_SQUARES = 120
OPENING = Scene(data=Simulated(seed=4), model=ModelSpec(noise=NoiseSpec(scale=1.5)))

_RESCALE_RATIO = 100
"""Residuals this many times the typical one would flatten the density and the loss. No drag gets that far."""
_MOST_CIRCLED = 12
_NO_POINTS = "No points are left. Click or tap the chart to add one."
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
        return _simulated_axes(scene.data.intercept, scene.data.slope)
    if isinstance(scene.data, BuiltIn):
        return _built_in_axes(scene.data, scene.variables)
    return _axes_around(original)


@lru_cache(maxsize=32)
def _simulated_axes(intercept: float, slope: float) -> BaseAxes:
    ends = (intercept, intercept + 10 * slope)
    unit = max(abs(ends[1] - ends[0]) / 6, 1e-6) if slope else 1.0
    return BaseAxes(Axis("x", -0.5, 10.5), Axis("y", min(ends) - 4.5 * unit, max(ends) + 3.5 * unit), unit)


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
        raise InputError(
            "model.log_scale_degree", "σ cannot vary with x in the explorer; use the lab for that"
        )
    scene.model.noise.build()  # This refuses Bernoulli and Poisson, which have no density to draw.
    original = unedited(scene.data, scene.variables)
    points, axes = edited(original, scene.edits), _base_axes(scene, original)
    picture.layout = "hero"
    x, y = (axes.x, axes.y) if picture.mid_drag else (axes.x.covering(points.x), axes.y.covering(points.y))
    data = picture.chart("data", "The data and the fit", x, y)
    data.editing = "all"
    picture.sliders["data.sigma"] = Slider(axes.unit / 12, axes.unit * 3)
    try:
        best = scene.model.fit(points.x, points.y)
    except InputError as error:
        draw_points(data, points)
        data.summary = f"{len(points)} points. No line can be fitted to them."
        _residual_charts(picture, axes, np.zeros(1))
        picture.sliders["model.noise.scale"] = _scale_slider(axes, axes.unit)
        picture.say(equation="none", mse=None, penalty=None, sign="+", log=None, nll=None)
        picture.note([f"No line can be fitted: {error.message}" if len(points) else _NO_POINTS])
        return

    if (spread := math.sqrt(best.mse)) > _RESCALE_RATIO * axes.unit:
        axes = replace(axes, unit=spread)
    _draw_data(data, scene, points, best, axes)
    if best.noise.corner:
        _explain_jumps(data, points, best, axes)
    equation = best.equation(digits=4 if isinstance(scene.data, Simulated) else 7)
    nll = _nats(best.nll)
    picture.say(equation=equation, mse=best.mse, nll=nll, penalty=_nats(best.penalty_term))
    picture.say(sign="−" if best.log_term < 0 else "+", log=_nats(abs(best.log_term)))
    density, loss = _residual_charts(picture, axes, best.residuals)
    _draw_noise(density, loss, points, best, picture.mid_drag)
    picture.sliders["model.noise.scale"] = _scale_slider(axes, best.noise.scale)
    picture.note(notice.message for notice in best.notices)
    if picture.mid_drag:  # A screen reader speaks only once the drag has ended.
        return
    data.summary = f"{len(points)} points. The fit is {equation}. Its negative log-likelihood (NLL) is {nll}."
    density.summary = (
        f"A {best.noise.label} density with {best.noise.scale_symbol} = {number(best.noise.scale, 3)}. "
        "Under it, each residual has a mark."
    )
    loss.summary = f"The loss of each point against its residual. These losses add up to the NLL, {nll}."
    if picture.for_export:
        data.summary = _model_in_words(points, best)


def _model_in_words(points: Points, best: Fit) -> str:
    noise = best.noise
    settings = [f"{each.symbol} = {number(getattr(noise, name))}" for name, each in noise.parameters.items()]
    origin = "assumed" if best.scale_is_assumed else "estimated"
    settings.append(f"{origin} {noise.scale_symbol} = {number(best.scale, 3)}")
    prior = f" The prior has σ₀ = {number(best.prior_sd, 3)}." if best.prior_sd else ""
    equation = best.equation(points.x_names, points.y_name, digits=4)
    return (
        f"n = {len(points):,}. The fit is {equation}, for {noise.label} noise with {listed(settings)}.{prior}"
    )


def _nats(value: float) -> str:
    """With two decimals, because near its minimum the NLL changes by hundredths however large it is."""
    size = abs(value)
    return number(value, len(str(int(size))) + 2 if 100 <= size < 1e6 else 4)


def _scale_slider(axes: BaseAxes, value: float | None) -> Slider:
    return Slider(axes.unit / 6, axes.unit * 6, value)


@lru_cache(maxsize=256)
def _places(low: float, span: float, straight: bool) -> tuple[Floats, Floats, Floats]:
    """Where the fit and the densities are drawn, and both together: one prediction is quicker than two."""
    curve, bells = low + span * np.linspace(0, 1, 2 if straight else 161), low + span * _BELLS_AT
    return curve, bells, np.concatenate([bells, curve])


def _draw_data(chart: Chart, scene: Scene, points: Points, best: Fit, axes: BaseAxes) -> None:
    model, noise = scene.model, best.noise
    # A few points are drawn on top, to be grabbed. Many go underneath, or they would hide the curves.
    if crowded := len(points) > MAX_SQUARES:
        draw_points(chart, points)
    x_curve, x_bells, both = _places(chart.x.low, chart.x.span, straight=best.degree <= 1)
    predicted, bells = best.predict(both), len(x_bells)
    reach = 0.25 * chart.x.span * axes.unit
    draw_bells(chart, x_bells, predicted[:bells], noise, reach, ink="density", label="Assumed noise")

    shown = slice(None, None, math.ceil(len(points) / MAX_SQUARES))
    x, y, fitted = points.x[shown], points.y[shown], best.fitted[shown]
    sampled = f" (drawn for 1 in every {shown.step} points)" if shown.step > 1 else ""
    if noise.quadratic:
        opacity = 1.0 if len(x) <= 50 else 0.55
        chart.squares(x, y, fitted, ink="residual", label=f"Squared residual{sampled}", opacity=opacity)
    else:
        chart.segments(x, y, x, fitted, ink="residual", label=f"Residual{sampled}")

    if scene.edits.added:
        with suppress(InputError):
            rest = points[: -len(scene.edits.added)]
            draw_fit(
                chart,
                model.fit(rest.x, rest.y),
                ink="ghost",
                dash="dash",
                label="Fit without added points",
            )
    if not noise.quadratic:
        with suppress(InputError):
            ols = fit(points.x, points.y, degree=model.degree, intercept=model.intercept)
            draw_fit(chart, ols, ink=ols.noise.family, dash="dot", label="Least squares")
    name = "Least squares" if noise.quadratic and model.prior_sd is None else f"{noise.label} fit"
    chart.line(x_curve, predicted[bells:], ink=noise.family, width=3, label=name)
    chart.coefficients = best.coefficients
    if not crowded:
        draw_points(chart, points)


def _explain_jumps(chart: Chart, points: Points, best: Fit, axes: BaseAxes) -> None:
    """A loss with a corner at zero is smallest for a fit that passes exactly through some of the points."""
    on_fit = np.abs(best.residuals) < 1e-7 * axes.unit
    if 0 < np.count_nonzero(on_fit) <= _MOST_CIRCLED and not on_fit.all():
        x, y = points.x[on_fit], points.y[on_fit]
        label = "Exactly on the line" + ("" if chart.for_export else " (it jumps when these change)")
        chart.points(x, y, symbol="ring", size=8, width=1.5, ink=best.noise.family, label=label)


def _residual_charts(picture: Picture, axes: BaseAxes, residuals: Floats) -> tuple[Chart, Chart]:
    units = max(4, 2 * math.ceil(max_abs(residuals) / axes.unit / 1.9))
    across, densities, losses = _residual_axes(axes.unit, units)
    density = picture.chart("density", "The assumed noise", across, densities)
    return density, picture.chart("loss", "The loss, −log p(r)", across, losses)


@lru_cache(maxsize=256)
def _residual_axes(unit: float, units: int) -> tuple[Axis, Axis, Axis]:
    max_density = 0.66 / unit
    floor, top = math.log(unit), math.log(unit) + 1 + units**2 / 2.5
    room = 0.1 * (top - floor)
    return (
        Axis("residual r", -units * unit, units * unit),
        Axis("density p(r)", -0.16 * max_density, max_density),
        Axis("loss (nats)", min(floor - 1, -room), max(top, room)),
    )


@lru_cache(maxsize=256)
def _curves(noise: Noise, reach: float, coarse: bool) -> tuple[Floats, Floats, Floats, float]:
    """Residuals, with their density and loss, and the log term. Dragging a point changes none of them."""
    r = reach * (_RESIDUAL_STEPS[::2] if coarse else _RESIDUAL_STEPS)
    penalty, log_term = noise.terms(r)
    losses = penalty + log_term
    return r, np.exp(-losses), losses, float(log_term)


def _draw_noise(density: Chart, loss: Chart, points: Points, best: Fit, coarse: bool) -> None:
    noise = best.noise
    r, densities, losses, log_term = _curves(noise, density.x.high, coarse)
    density.band(r, densities, 0.0, ink="density", width=2.5)
    draw_points(density, points, best.residuals, density.y.low / 2, symbol="tick", label="Residuals")

    loss.band((loss.x.low, loss.x.high), log_term, 0.0, ink="spread", label="Log term", fill=0.2, width=1)
    name = "Quadratic term" if noise.quadratic else "Residual term"
    loss.band(r, losses, log_term, ink="residual", label=name, width=2.5)
    size = 3.5 if len(points) < 200 else 2.5
    draw_points(loss, points, best.residuals, noise.nll(best.residuals), size=size)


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
