"""Any curve, the same loss: a network's curve and band at one step of training, and its losses so far."""

from typing import Literal

import numpy as np
from pydantic import Field

from whysquared.charts import Axis, Chart, Handle, Knobs, Picture, View, number
from whysquared.lessons.any_curve import samples
from whysquared.lessons.any_curve.runs import STEPS, Moment, Run, check_added, edited_run, run_on
from whysquared.lessons.any_curve.samples import BRANCHES, CHALLENGE, EVEN, FAN, FEW, OUTLIERS, WIDTH
from whysquared.lessons.shared import draw_line, percent
from whysquared.scene import Changes, Scene
from whysquared.stats import Floats, Gaussian, fit
from whysquared.stats.network import NETWORK_LOSSES, LossName

LEVEL = 0.95
TARGET = 1.55
"""The challenge: the most held-out NLL per point."""
X, Y = Axis("x", -0.3, WIDTH + 0.3), Axis("y", -2, 13)
NEAR_Y = Axis("y", 1, 11)
"""For the data that stay close to the true curve."""
SPAN = Axis("x", 0, WIDTH).grid(101)
STEP_AXIS = Axis("training step", -5, STEPS + 5)
REACHES = {loss: float(each.noise.quantile((1 + LEVEL) / 2)) for loss, each in NETWORK_LOSSES.items()}
"""Half the width of the band, in scales."""
MEAN_LOSSES = {"mse": "MSE", "mae": "MAE", "huber": "mean Huber loss"}

STEEPNESS, BASE = 0.8, 5.5
"""What stays fixed in the network that is shaped by hand."""
SHOULDER = 1.5
"""A unit's handle is this far to the right of the middle of its S."""
ROUNDS = 100
UNIT_INKS = "group-2", "group-3", "group-5"
HEIGHT = Axis("value of the unit", -4, 4)


class NetworkKnobs(Knobs):
    steps: int = Field(0, ge=0, le=STEPS)
    loss: Literal["mse", "mae", "huber"] = "mse"
    second_output: bool = False
    attempt: LossName = "mse"
    slice_at: float = Field(8.0, ge=0, le=WIDTH)
    x1: float = Field(2.0, ge=0, le=WIDTH)
    x2: float = Field(6.0, ge=0, le=WIDTH)
    x3: float = Field(9.5, ge=0, le=WIDTH)
    y1: float = Field(1.0, ge=HEIGHT.low, le=HEIGHT.high)
    y2: float = Field(0.5, ge=HEIGHT.low, le=HEIGHT.high)
    y3: float = Field(-0.5, ge=HEIGHT.low, le=HEIGHT.high)

    @property
    def gaussian_loss(self) -> LossName:
        return "gaussian_nll" if self.second_output else "mse"

    @property
    def handles(self) -> list[tuple[float, float]]:
        return [(self.x1, self.y1), (self.x2, self.y2), (self.x3, self.y3)]

    def units(self, x: Floats) -> Floats:
        """One row for each hidden unit, which passes through its handle."""
        across, up = np.array(self.handles).T[:, :, None]
        values: Floats = up * np.tanh(STEEPNESS * (x - across + SHOULDER)) / np.tanh(STEEPNESS * SHOULDER)
        return values


def draw_opening(_: Scene, __: NetworkKnobs, picture: Picture) -> None:
    points, chart = EVEN.training, picture.chart("data", "Data that follow a curve", X, NEAR_Y)
    line = fit(points.x, points.y)
    draw_line(chart, line.coefficients, ink="fit", width=3, label="Least-squares line")
    chart.segments(points.x, points.y, points.x, line.fitted, ink="residual", label="Residuals")
    chart.points(points.x, points.y, ink="data")
    chart.summary = (
        f"{len(points)} points rise, fall and rise again. The best straight line is far from many."
    )


def draw_units(_: Scene, knobs: NetworkKnobs, picture: Picture) -> None:
    points, units, picture.layout = EVEN.training, knobs.units(SPAN), "banner"
    mse = float(np.mean((points.y - BASE - knobs.units(points.x).sum(axis=0)) ** 2))
    picture.say(3, loss=mse)
    chart = picture.chart("data", "The data", X, NEAR_Y)
    chart.line(SPAN, BASE + units.sum(axis=0), ink="fit", width=3, label=f"f(x) = {BASE} + the three units")
    chart.points(points.x, points.y, ink="data")
    chart.summary = f"The sum of three S-shaped curves and a constant has an MSE of {number(mse, 3)}."

    parts = picture.chart("units", "Three hidden units", X, HEIGHT)
    for place, (ink, unit, (x, y)) in enumerate(zip(UNIT_INKS, units, knobs.handles, strict=True), start=1):
        name = f"Unit {place}"
        parts.line(SPAN, unit, ink=ink, width=2.5, dash=(None, "dash", "dot")[place - 1], label=name)
        paths = f"knobs.x{place}", f"knobs.y{place}"
        parts.handles.append(
            Handle(name, x, y, *paths, (0, WIDTH), (HEIGHT.low, HEIGHT.high), ink, grip=True)
        )
    parts.summary = "Each hidden unit is an S-shaped curve, with its own position and height."


def draw(_: Scene, knobs: NetworkKnobs, picture: Picture) -> None:
    run = run_on(EVEN, "mse")
    now = run.at(knobs.steps)
    _draw_data(picture, run, now, y=NEAR_Y, band=False)
    _draw_history(picture, run, now)


def draw_derivation(_: Scene, knobs: NetworkKnobs, picture: Picture) -> None:
    run = run_on(EVEN, "mse")
    now, points = run.at(knobs.steps), run.training
    chart = picture.chart("data", "The residuals of the network", X, NEAR_Y)
    f = now.curves(points.x)[0]
    chart.segments(points.x, points.y, points.x, f, ink="residual", width=2, label="Residuals")
    chart.line(SPAN, now.curves(SPAN)[0], ink="fit", width=3, label="f(x)")
    chart.points(points.x, points.y, ink="data")
    picture.say(3, loss=now.training.loss)
    chart.summary = f"{_trained(run, now)} Its MSE is {picture.values['loss']}."


def draw_losses(scene: Scene, knobs: NetworkKnobs, picture: Picture) -> None:
    draw_edited(scene, knobs, picture, knobs.loss)


def draw_edited(scene: Scene, knobs: NetworkKnobs, picture: Picture, loss: LossName = "mse") -> None:
    run = edited_run(scene.edits, loss, knobs.steps)
    now, chart = run.at(knobs.steps), _data_chart(picture, Axis("y", -2, 11))
    chart.line(SPAN, samples.true_mean(SPAN), ink="truth", dash="dash", label="True curve")
    f = now.curves(SPAN)[0]
    chart.line(SPAN, f, ink="fit", width=3, label="f(x)")
    own, added = run.training[run.training.ids >= 0], run.training[run.training.ids < 0]
    chart.points(own.x, own.y, ids=own.ids, ink="data")
    if len(added):
        chart.points(added.x, added.y, ids=added.ids, symbol="diamond", ink="outlier", label="Added outlier")
    chart.editing = "move"
    picture.say(2, gap=float(np.abs(f - samples.true_mean(SPAN)).max()))
    chart.summary = f"{_trained(run, now)} It is at most {picture.values['gap']} from the true curve."
    _mark_if_untrained(chart, now)
    _draw_history(picture, run, now)


def draw_fan(_: Scene, knobs: NetworkKnobs, picture: Picture) -> None:
    run = run_on(FAN, knobs.gaussian_loss)
    now, points = run.at(knobs.steps), run.held_out
    chart = _draw_data(picture, run, now)
    for edge in (WIDTH / 3, 2 * WIDTH / 3):
        chart.vline(edge, ink="ghost", dash="dot")
    _draw_history(picture, run, now, Axis("NLL per point", 1.2, 2.3))
    f, sigma = now.curves(points.x)
    inside = np.abs(points.y - f) <= REACHES[run.loss] * sigma
    left, right = inside[points.x < WIDTH / 3], inside[points.x > 2 * WIDTH / 3]
    picture.say(left=percent(left.mean()), right=percent(right.mean()))


def draw_two_outputs(_: Scene, knobs: NetworkKnobs, picture: Picture) -> None:
    run = run_on(FAN, "gaussian_nll")
    now = run.at(knobs.steps)
    _draw_data(picture, run, now)
    nll, constant = round(now.training.nll, 3), round(Gaussian().log_normaliser, 3)
    picture.say(4, nll=nll, torch=nll - constant)
    chart = picture.chart("sigma", "The second output", X, Axis("σ", 0, 2.6))
    chart.line(SPAN, samples.fan_sigma(SPAN), ink="truth", dash="dash", label="True σ")
    sigma = now.curves(SPAN)[1]
    chart.line(SPAN, sigma, ink="spread", width=3, label="The network’s σ(x)")
    chart.summary = f"The network’s σ is {number(sigma[0], 2)} at x = 0 and {number(sigma[-1], 2)} at x = 10."


def draw_branch_data(_: Scene, __: NetworkKnobs, picture: Picture) -> None:
    chart = picture.chart("data", "Data with two branches", X, Y)
    chart.points(BRANCHES.training.x, BRANCHES.training.y, size=3, ink="data")
    chart.summary = "As x grows, the points split into an upper and a lower branch, with a gap between them."


def draw_branches(_: Scene, knobs: NetworkKnobs, picture: Picture) -> None:
    run = run_on(BRANCHES, knobs.gaussian_loss)
    now, at = run.at(knobs.steps), np.array([knobs.slice_at])
    chart = _draw_data(picture, run, now, held_out=False)
    chart.vline(knobs.slice_at, ink="guess", dash="dot")
    place = Handle("The chosen x", knobs.slice_at, -1, "knobs.slice_at", x_limits=(0, WIDTH), grip=True)
    chart.handles.append(place)

    y, (f, sigma) = Y.grid(141), now.curves(at)
    centres = samples.true_mean(at) + np.array([[-1], [1]]) * samples.half_gap(at)
    cut = picture.chart("slice", f"The density of y at x = {at[0]:.1f}", Y, Axis("density", 0, 1.2))
    truth = Gaussian(samples.BRANCH_SIGMA).density(y - centres).mean(axis=0)
    cut.line(y, truth, ink="truth", dash="dash", label="True density")
    cut.shape(y, Gaussian().density(y - f, sigma), ink="spread", fill=0.2, width=2, label="Assumed Gaussian")
    cut.vline(f[0], ink="fit", width=3, label="f(x)")
    picture.say(2, prediction=f[0], lower=centres[0, 0], upper=centres[1, 0])
    cut.summary = "The branches are at {lower} and {upper}, and the network predicts {prediction}.".format(
        **picture.values
    )


def draw_few(_: Scene, knobs: NetworkKnobs, picture: Picture) -> None:
    run = run_on(FEW, "gaussian_nll")
    now = run.at(knobs.steps)
    _draw_data(picture, run, now, y=NEAR_Y)
    _draw_history(picture, run, now, Axis("NLL per point", 0, 4))


def draw_attempt(_: Scene, knobs: NetworkKnobs, picture: Picture) -> None:
    run = run_on(CHALLENGE, knobs.attempt)
    now = run.at(knobs.steps)
    _draw_data(picture, run, now)
    history = _draw_history(picture, run, now, Axis("NLL per point", 0.9, 2.5))
    history.hline(TARGET, ink="guess", dash="dot", label=f"Target: {TARGET}")


def _trained(run: Run, now: Moment) -> str:
    steps = "1 step" if now.step == 1 else f"{now.step} steps"
    return f"The network has been trained for {steps} with {NETWORK_LOSSES[run.loss].torch_name}."


def _data_chart(picture: Picture, y: Axis) -> Chart:
    picture.layout = "banner"
    return picture.chart("data", "The data", X, y)


def _mark_if_untrained(chart: Chart, now: Moment) -> None:
    if not now.step:
        chart.text(0, chart.y.high, "The network is not trained yet", offset=(0, -1), ink="fit")


def _draw_data(
    picture: Picture, run: Run, now: Moment, y: Axis = Y, *, held_out: bool = True, band: bool = True
) -> Chart:
    chart, (f, scale) = _data_chart(picture, y), now.curves(SPAN)
    if band:
        reach = REACHES[run.loss] * scale
        chart.band(SPAN, f + reach, f - reach, ink="spread", width=1.25, label=f"{LEVEL:.0%} noise band")
        chart.line(SPAN, f - reach, ink="spread", width=1.25)
    if held_out:
        other = run.held_out
        chart.points(
            other.x, other.y, size=2.2, symbol="ring", width=1, ink="held-out", opacity=0.6, label="Held-out"
        )
    chart.points(run.training.x, run.training.y, size=3, ink="data", label="Training" if held_out else "")
    chart.line(SPAN, f, ink="fit", width=3, label="f(x)")
    chart.summary = _trained(run, now)
    _mark_if_untrained(chart, now)
    return chart


def _draw_history(picture: Picture, run: Run, now: Moment, nll: Axis | None = None) -> Chart:
    """The loss at each step so far or, on an `nll` axis, the NLL, which can be compared between losses."""
    columns = [Run.NLL, Run.HELD_OUT_NLL] if nll else [Run.LOSS, Run.HELD_OUT_LOSS]
    steps, (own, other) = now.history[:, Run.STEP], now.history[:, columns].T
    axis = nll or Axis(MEAN_LOSSES[run.loss], 0, 1.1 * max(own[0], other[0])).covering(1.05 * other)
    chart = picture.chart("training", "During training", STEP_AXIS, axis)
    chart.line(steps, other, ink="held-out", width=3, dash="dash", label="Held-out data")
    chart.line(steps, own, ink="data", width=3, label="Training data")
    chart.points(now.step, other[-1], ink="held-out")
    chart.points(now.step, own[-1], ink="data")
    picture.say(3, loss=own[-1], held_out=other[-1])
    chart.summary = (
        f"At step {now.step}, the {axis.title} is {picture.values['loss']} on the training data and "
        f"{picture.values['held_out']} on the held-out data."
    )
    return chart


def add_outlier(scene: Scene, _: NetworkKnobs) -> Changes:
    added = scene.edits.added
    check_added(len(added) + 1)
    turn, place = divmod(len(added), len(OUTLIERS))
    x, y = OUTLIERS[place]
    return {"edits.added": [*added, (x, y + 0.4 * turn)]}


def best_heights(_: Scene, knobs: NetworkKnobs) -> Changes:
    """Least squares for one height at a time, again and again, which keeps each height on the chart."""
    points, unit_height = EVEN.training, knobs.model_copy(update={"y1": 1.0, "y2": 1.0, "y3": 1.0})
    units, best = unit_height.units(points.x), np.array([y for _, y in knobs.handles])
    for _round in range(ROUNDS):
        for place, unit in enumerate(units):
            best[place] = HEIGHT.clip(best[place] + unit @ (points.y - BASE - best @ units) / (unit @ unit))
    return {f"knobs.y{place}": round(height, 2) for place, height in enumerate(best.tolist(), start=1)}


VIEW = View(draw, NetworkKnobs, {"add-outlier": add_outlier, "best-heights": best_heights})
