"""Gradients: a descent on its bowl, as a line and as a falling loss; and the slopes of three losses."""

import math
from functools import partial
from itertools import islice

import numpy as np
from pydantic import Field

from whysquared.charts import Axis, Dash, Handle, Knobs, Picture, View, number
from whysquared.charts.parts import draw_bowl, draw_points
from whysquared.lessons.shared import draw_line
from whysquared.scene import Points, Scene, points_of
from whysquared.stats import Descent, Floats, Gaussian, Huber, Laplace, Noise, fit, gradient_descent
from whysquared.stats.arrays import quietly
from whysquared.stats.simulation.training import descend

MAX_STEPS = 50
SQUARED = Gaussian(math.sqrt(0.5))
"""At this scale the penalty is r² itself, so a descent lowers the MSE."""
CORNER = 1.5
"""The residual beyond which Huber's loss leaves r² and runs straight."""
LOSSES: dict[str, Noise] = {
    "Squared": SQUARED,
    "Huber": Huber(SQUARED.scale, CORNER * math.sqrt(2)),
    "Absolute": Laplace(1.0),
}
OUTLIER_X, OUTLIER_Y, OUTLIER_RATE = 10.0, (-1.0, 19.0), 0.05

X, Y = Axis("x", -0.5, 11), Axis("y", -2, 20)
INTERCEPTS, SLOPES = Axis("intercept θ₀", -3, 11), Axis("slope θ₁", -2.2, 3.4)
RESIDUALS = Axis("residual r", -11, 11)
_BENDS = np.array([RESIDUALS.low, -CORNER, -1e-9, 1e-9, CORNER, RESIDUALS.high])
"""Between these residuals, each loss's slope is a straight line."""
_DASHES: dict[str, Dash] = {"Huber": "dash", "Absolute": "dot"}
_LEVELS = np.array([0.25, 1, 3, 7, 15, 30, 60, 120, 240])
_EXCESS = Axis(
    "gap", 1e-5, 1e4, "log", [(1e-4, "10⁻⁴"), (1e-2, "0.01"), (1, "1"), (1e2, "100"), (1e4, "10⁴")]
)


class DescentKnobs(Knobs):
    rate: float = Field(0.025, ge=0.001, le=1)
    steps: int = Field(MAX_STEPS, ge=0, le=MAX_STEPS)
    intercept: float = Field(8.0, ge=INTERCEPTS.low, le=INTERCEPTS.high)
    slope: float = Field(-1.2, ge=SLOPES.low, le=SLOPES.high)
    shift: float = Field(0.0, ge=0, le=8)
    unit: float = Field(1.0, ge=1, le=4)
    outlier: float = Field(14.0, ge=OUTLIER_Y[0], le=OUTLIER_Y[1])

    def rescaled(self, x: Floats) -> Floats:
        return (x - self.shift) / self.unit

    def descend(self, points: Points, steps: int = MAX_STEPS) -> Descent:
        start = (self.intercept, self.slope)
        x = self.rescaled(points.x)
        return gradient_descent(x, points.y, step_size=self.rate, steps=steps, start=start, noise=SQUARED)


def draw(scene: Scene, knobs: DescentKnobs, picture: Picture, handle: bool = True) -> None:
    run, now = _draw_descent(picture, points_of(scene), knobs, handle=handle)
    _draw_losses(picture, run, now)


def draw_start(scene: Scene, knobs: DescentKnobs, picture: Picture) -> None:
    _draw_descent(picture, points_of(scene), knobs.model_copy(update={"steps": 0}))


def draw_gradient(scene: Scene, knobs: DescentKnobs, picture: Picture) -> None:
    _draw_descent(picture, points_of(scene), knobs, gradient=True)


def _draw_descent(
    picture: Picture, points: Points, knobs: DescentKnobs, gradient: bool = False, handle: bool = True
) -> tuple[Descent, int]:
    """The path on the bowl and the line that it has reached. Returns the descent and the step shown."""
    run, picture.layout = knobs.descend(points), "banner"
    now = min(knobs.steps, len(run.path) - 1)
    arrival = {"diverged": "never", "unfinished": f"over {MAX_STEPS}"}.get(run.status, run.converged_at)
    picture.say(4, mse=run.losses[now], least=run.least_loss)
    picture.say(3, limit=run.largest_stable_step)
    picture.say(3, condition=run.condition, rate=knobs.rate, best0=run.optimum[0], best1=run.optimum[1])
    picture.say(3, gradient0=run.gradients[now, 0], gradient1=run.gradients[now, 1], arrival=arrival)

    chart = picture.chart("bowl", "The MSE of every line", INTERCEPTS, SLOPES)
    columns = np.array([np.ones(len(points)), knobs.rescaled(points.x)])
    draw_bowl(chart, run.optimum, columns @ columns.T / len(points), _LEVELS)
    across, up = run.path[: now + 1].T
    if now:
        chart.line(across, up, ink="guess", width=1.75)
        chart.points(across[1:], up[1:], size=2.5, ink="guess")
    if gradient:
        ahead = run.path[now] - knobs.rate * run.gradients[now]
        chart.segments(across[-1], up[-1], ahead[0], ahead[1], arrows=True, ink="density", width=3)
    chart.points(run.optimum[0], run.optimum[1], symbol="diamond", ink="fit", label="Lowest MSE")
    if handle:
        start = Handle("The starting line", across[0], up[0], "knobs.intercept", "knobs.slope", grip=True)
        chart.handles.append(start)
    chart.points(across[0], up[0], symbol="ring", size=6, ink="guess", label="Start")
    mse, least = picture.values["mse"], picture.values["least"]
    chart.summary = f"After {now} steps the MSE is {mse}. The lowest possible is {least}."
    _draw_current_line(picture, points, run, now, knobs, residuals=gradient)
    return run, now


def _draw_current_line(
    picture: Picture, points: Points, run: Descent, now: int, knobs: DescentKnobs, residuals: bool
) -> None:
    chart = picture.chart("data", "The data", X, Axis("y", -4, 14))
    ends = chart.x.grid(2)
    columns = np.array([np.ones(2), knobs.rescaled(ends)])
    if residuals:
        heights = run.path[now, 0] + run.path[now, 1] * knobs.rescaled(points.x)
        chart.segments(points.x, points.y, points.x, heights, ink="residual")
    if knobs.shift:
        chart.vline(knobs.shift, ink="ghost", dash="dot")
    chart.line(ends, run.optimum @ columns, ink="fit", dash="dash", label="Best line")
    chart.line(ends, run.path[now] @ columns, ink="guess", width=3, label="Current line")
    draw_points(chart, points, size=3.5)
    slope = run.optimum[1] / knobs.unit
    chart.coefficients = np.array([run.optimum[0] - slope * knobs.shift, slope])
    chart.summary = f"The line after {now} steps, beside the least-squares line through {len(points)} points."


def _draw_losses(picture: Picture, run: Descent, now: int) -> None:
    chart = picture.chart("losses", "Gap to the lowest MSE", Axis("steps", -1, MAX_STEPS + 1), _EXCESS)
    excess = np.maximum(run.losses[: now + 1] - run.least_loss, _EXCESS.low / 1e3)
    chart.line(np.arange(now + 1.0), excess, ink="guess", width=2.5)
    chart.points(now, excess[-1], ink="guess")
    chart.summary = f"The gap began at {number(excess[0], 3)} and is now {number(excess[-1], 3)}."


@quietly()
def after_outlier(points: Points, clean: Floats, height: float, noise: Noise, steps: int) -> Floats:
    """The line after some steps of descent from the line `clean`, once one more point has been added."""
    x, y = np.append(points.x, OUTLIER_X), np.append(points.y, height)
    middle, (intercept, slope) = x.mean(), clean
    columns, start = np.array([np.ones(len(x)), x - middle]), np.array([intercept + slope * middle, slope])
    (level, slope), _ = next(islice(descend(columns, y, noise, start, OUTLIER_RATE), steps, None))
    return np.array([level - slope * middle, slope])


def draw_outlier(scene: Scene, knobs: DescentKnobs, picture: Picture) -> None:
    points, data = points_of(scene), picture.chart("data", "The data, with one outlier", X, Y)
    axes = RESIDUALS, Axis("derivative", -22, 22)
    slopes = picture.chart("slopes", "The derivative of each loss", *axes)
    clean = fit(points.x, points.y).coefficients
    for label, noise in LOSSES.items():
        intercept, slope = after_outlier(points, clean, knobs.outlier, noise, knobs.steps)
        residual = knobs.outlier - intercept - slope * OUTLIER_X
        dash = _DASHES.get(label)
        draw_line(data, (intercept, slope), ink=noise.family, width=3, dash=dash, label=label)
        slopes.line(_BENDS, -noise.gradient(_BENDS), ink=noise.family, width=3, dash=dash, label=label)
        pull = -float(noise.gradient(residual))
        slopes.points(residual, pull, symbol="diamond", ink="outlier")
        picture.say(3, **{f"pull_{noise.family}": pull, f"slope_{noise.family}": slope})
    draw_points(data, points)
    place, path = (OUTLIER_X, knobs.outlier), "knobs.outlier"
    data.handles.append(Handle("The outlier", *place, sets_y=path, y_limits=OUTLIER_Y, ink="outlier"))
    said = picture.values
    data.summary = (
        f"After {knobs.steps} steps the slope is {said['slope_gaussian']} with squared error, "
        f"{said['slope_huber']} with the Huber loss and {said['slope_laplace']} with absolute error."
    )
    slopes.summary = "The derivative of squared error has no limit. The other two derivatives have limits."


draw_fixed_start = partial(draw, handle=False)
VIEW = View(draw, DescentKnobs)
