"""The explorer: the data and their fit, the noise that the model assumes, and the loss that follows."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from whysquared.charts.chart import Array, Axis, Chart
from whysquared.charts.parts import draw_bells, draw_fit, draw_points
from whysquared.charts.picture import Picture, Slider, number
from whysquared.charts.view import Knobs, View
from whysquared.errors import InputError
from whysquared.scene import (
    BuiltIn,
    Changes,
    ModelSpec,
    NoiseSpec,
    Points,
    Scene,
    Simulated,
    Table,
    Variables,
)
from whysquared.scene.points import points_of, unedited
from whysquared.stats import Fit, Gaussian, fit

MAX_POINTS = 5_000
MAX_SQUARES = 120
OPENING = Scene(data=Simulated(seed=4), model=ModelSpec(noise=NoiseSpec(scale=1.5)))

_OUTGROWN = 100
"""Residuals this many times the frame's own, which no drag can make, would flatten the bell and the loss."""
_BELLS_AT = np.array([0.1, 0.33, 0.56, 0.79])
_RESIDUAL_STEPS = np.sinh(np.linspace(-2.5, 2.5, 81)) / math.sinh(2.5)


@dataclass(frozen=True)
class Frame:
    """Axes and a typical residual that no slider or edit changes, so that their effects show."""

    x: Axis
    y: Axis
    unit: float


def frame_of(scene: Scene) -> Frame:
    if isinstance(scene.data, Simulated):
        ends = (scene.data.intercept, scene.data.intercept + 10 * scene.data.slope)
        unit = max(abs(ends[1] - ends[0]) / 6, 1e-6) if scene.data.slope else 1.0
        return Frame(Axis("x", -0.5, 10.5), Axis("y", min(ends) - 4.5 * unit, max(ends) + 3.5 * unit), unit)
    measure = _built_in_frame if isinstance(scene.data, BuiltIn) else _measured_frame
    return measure(scene.data, scene.variables)


def _measured_frame(data: BuiltIn | Table, variables: Variables) -> Frame:
    points = unedited(data, variables)
    x, y = Axis.around(points.x_names[0], points.x), Axis.around(points.y_name, points.y, 0.3)
    try:
        spread = math.sqrt(fit(points.x, points.y).mse)
    except InputError:
        spread = 0.0
    return Frame(x, y, max(spread, y.span / 100))


_built_in_frame = lru_cache(maxsize=32)(_measured_frame)


def draw(scene: Scene, _: Knobs, picture: Picture) -> None:
    if scene.model.log_scale_degree:
        raise InputError("model.log_scale_degree", "the explorer draws one σ for all x; the lab lets it vary")
    points, frame = points_of(scene), frame_of(scene)
    picture.layout = "hero"
    data = picture.chart(
        "data", "The data and the fit", frame.x.covering(points.x), frame.y.covering(points.y)
    )
    data.editing = "all"
    picture.sliders["data.sigma"] = Slider(frame.unit / 12, frame.unit * 3)
    try:
        best = scene.model.fit(points.x, points.y)
    except InputError as error:
        draw_points(data, points)
        data.summary = f"{len(points)} points and no fit."
        _residual_charts(picture, frame, np.zeros(1))
        picture.sliders["model.noise.scale"] = _scale_slider(frame, frame.unit)
        picture.say(equation="none", mse=None, penalty=None, sign="+", log=None, nll=None)
        picture.note([f"No fit: {error.message}" if len(points) else "No points are left. Click to add one."])
        return

    if (spread := math.sqrt(best.mse)) > _OUTGROWN * frame.unit:
        frame = replace(frame, unit=spread)
    _draw_data(data, scene, points, best, frame)
    density, loss = _residual_charts(picture, frame, best.residuals)
    _draw_noise(density, loss, points, best)
    equation = best.equation(digits=7 if not isinstance(scene.data, Simulated) else 4)
    data.summary = f"{len(points)} points. The fit is {equation}, with NLL {number(best.nll)}."
    picture.sliders["model.noise.scale"] = _scale_slider(frame, best.noise.scale)
    picture.say(equation=equation, mse=best.mse, nll=best.nll)
    picture.say(penalty=best.penalty_term, sign="−" if best.log_term < 0 else "+", log=abs(best.log_term))
    picture.note(notice.message for notice in best.notices)


def _scale_slider(frame: Frame, value: float | None) -> Slider:
    return Slider(frame.unit / 6, frame.unit * 6, value)


def _draw_data(chart: Chart, scene: Scene, points: Points, best: Fit, frame: Frame) -> None:
    noise = best.noise
    gaussian = isinstance(noise, Gaussian)
    # A few points lie over the curves, to be grabbed; a crowd lies under them, not to hide them.
    if crowded := len(points) > MAX_SQUARES:
        draw_points(chart, points)
    at = chart.x.low + chart.x.span * _BELLS_AT
    reach = 0.25 * chart.x.span * frame.unit
    draw_bells(chart, at, best.predict(at), noise, reach, ink="density", label="Assumed noise")

    shown = slice(None, None, math.ceil(len(points) / MAX_SQUARES))
    x, y, fitted = points.x[shown], points.y[shown], best.fitted[shown]
    label = ("Residual²" if gaussian else "Residual") + (
        f" (1 point in {shown.step})" if shown.step > 1 else ""
    )
    if gaussian:
        chart.squares(x, y, fitted, ink="residual", label=label, opacity=1.0 if len(x) <= 50 else 0.55)
    else:
        chart.segments(x, y, x, fitted, ink="residual", label=label)

    if scene.edits.added:
        _draw_other_fit(
            chart, scene.model, points[: -len(scene.edits.added)], "ghost", "Without added points"
        )
    if not gaussian:
        plain = ModelSpec(degree=scene.model.degree, intercept=scene.model.intercept)
        _draw_other_fit(chart, plain, points, "gaussian", "Least squares")
    name = "Least squares" if gaussian and scene.model.prior_sd is None else f"{noise.label} fit"
    draw_fit(chart, best, ink=noise.family, width=3, label=name)
    chart.coefficients = best.coefficients
    if not crowded:
        draw_points(chart, points)


def _draw_other_fit(chart: Chart, model: ModelSpec, points: Points, ink: str, label: str) -> None:
    try:
        other = model.fit(points.x, points.y)
    except InputError:
        return
    draw_fit(chart, other, ink=ink, dash="dash" if ink == "ghost" else "dot", label=label)


def _residual_charts(picture: Picture, frame: Frame, residuals: Array) -> tuple[Chart, Chart]:
    units = max(4, 2 * math.ceil(float(np.abs(residuals).max()) / frame.unit / 1.9))
    across = Axis("residual r", -units * frame.unit, units * frame.unit)
    peak = 0.66 / frame.unit
    floor, top = math.log(frame.unit), math.log(frame.unit) + 1 + units**2 / 2.5
    room = 0.1 * (top - floor)
    heights = Axis("loss (nats)", min(floor - 1, -room), max(top, room))
    return (
        picture.chart("density", "The assumed noise", across, Axis("density p(r)", -0.16 * peak, peak)),
        picture.chart("loss", "Its loss, −log p(r)", across, heights),
    )


def _draw_noise(density: Chart, loss: Chart, points: Points, best: Fit) -> None:
    noise = best.noise
    r = density.x.high * _RESIDUAL_STEPS
    penalty, log_term = noise.terms(r)
    heights = penalty + log_term
    density.band(r, np.exp(-heights), 0.0, ink="density", width=2.5)
    draw_points(density, points, best.residuals, density.y.low / 2, symbol="tick")
    density.summary = (
        f"A {noise.label} density of scale {number(noise.scale, 3)}, with the residuals under it."
    )

    loss.band((loss.x.low, loss.x.high), log_term, 0.0, ink="spread", label="Log term", fill=0.2, width=1)
    loss.band(r, heights, log_term, ink="residual", label="Misfit", width=2.5)
    draw_points(
        loss, points, best.residuals, noise.nll(best.residuals), size=3.5 if len(points) < 200 else 2.5
    )
    loss.summary = f"Each point’s loss against its residual. The losses add up to {number(best.nll)}."


def add_outlier(scene: Scene, _: Knobs) -> Changes:
    """Near the right-hand end, at whichever edge is further from the data there."""
    points, frame = unedited(scene.data, scene.variables), frame_of(scene)
    count = len(scene.edits.added)
    # Irrational strides keep successive outliers from landing on each other.
    across, inward = 0.88 - 0.25 * (count * 0.618 % 1), 0.1 + 0.1 * (count * 0.755 % 1)
    x = frame.x.low + across * frame.x.span
    nearby = points.y[np.argsort(np.abs(points.x - x))[: 1 + len(points) // 4]]
    high = len(nearby) and nearby.mean() > frame.y.low + frame.y.span / 2
    y = frame.y.low + frame.y.span * (inward if high else 1 - inward)
    return {"edits.added": [*scene.edits.added, (x, y)]}


def best_scale(scene: Scene, _: Knobs) -> Changes:
    points = points_of(scene)
    return {"model.noise.scale": scene.model.fit(points.x, points.y).ml_scale or None}


VIEW = View(draw, Knobs, {"add-outlier": add_outlier, "best-scale": best_scale}, max_rows=MAX_POINTS)
