"""When noise depends on x: a band to shape, the weights that follow, and the test of new points."""

from functools import lru_cache

import numpy as np
from pydantic import Field

from whysquared.charts import Axis, Chart, Knobs, Picture, View
from whysquared.charts.chart import Handle
from whysquared.charts.picture import TextRow, TextTable, number
from whysquared.lessons.varying_noise.models import (
    CHOICES,
    LEVEL,
    REACH,
    WIDTH,
    Choice,
    Model,
    fan,
    fitted,
    new_points,
    pinched,
    simulation_of,
    training,
    weighted,
)
from whysquared.scene import Changes, Points, Scene, Simulated
from whysquared.stats import Floats, Gaussian, ScaleTraining, train_scale

MAX_STEPS = 20
MAX_PINCH = 1e6
X, Y = Axis("x", -0.5, 10.5), Axis("y", -4, 21.5)
SIGMA = Axis("σ", 0.1, 25, "log", [(0.1, "0.1"), (0.3, "0.3"), (1, "1"), (3, "3"), (10, "10")])
SPAN = Axis("x", 0, WIDTH).grid(61)


class SpreadKnobs(Knobs):
    left: float = Field(0.5, ge=SIGMA.low, le=SIGMA.high)
    right: float = Field(5.0, ge=SIGMA.low, le=SIGMA.high)
    log_term: bool = True
    steps: int = Field(0, ge=0, le=MAX_STEPS)
    choice: Choice = "constant"
    pinch: float = Field(1.0, ge=1, le=MAX_PINCH)

    def by_hand(self, data: Simulated) -> Model:
        return weighted(training(data), fan(self.left, self.right))


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def draw(scene: Scene, knobs: SpreadKnobs, picture: Picture) -> None:
    data = simulation_of(scene)
    if scene.step == "predict":
        chart = picture.chart("data", "Noise that fans out", X, Axis.around("y", training(data).y))
        _draw_line(chart, fitted(data, "constant"), "Least squares")
        chart.points(training(data).x, training(data).y, ink="data")
        chart.summary = f"{data.n} points, close to a rising line at small x and scattered at large x."
        return
    picture.layout = "banner"
    chart = picture.chart("data", "The line and its band", X, Y)
    figures = {"runaway": _training, "held-out": _compared, "pinch": _pinching, "challenge": _challenge}
    figures.get(scene.step, _shaping)(picture, chart, data, knobs, scene.step)


def _shaping(picture: Picture, chart: Chart, data: Simulated, knobs: SpreadKnobs, step: str) -> None:
    points, model, plain = training(data), knobs.by_hand(data), fitted(data, "constant")
    scales, nll = model.sigma(points.x), model.nll(points)
    weights = scales**-2 / np.mean(scales**-2)
    picture.say(3, nll=nll, least=fitted(data, "fan").nll(points), ratio=weights[0] / weights[-1])
    picture.say(3, slope=model.coefficients[1], plain=plain.coefficients[1])

    _draw_band(chart, model)
    chart.line(chart.x.grid(2), plain.mean(chart.x.grid(2)), ink="ghost", dash="dash", label="Least squares")
    if step == "explain":
        chart.segments(points.x, points.y, points.x, model.mean(points.x), ink="residual")
    _draw_line(chart, model, "Weighted")
    if step in ("try", "explain"):
        chart.points(points.x, points.y, ink="data")
    else:
        radii = 3.3 * np.sqrt(weights)
        chart.points(points.x, points.y, size=radii, ink="data", fill=0.4, width=1, label="Area: weight")
    chart.summary = (
        f"The line’s slope is {number(model.coefficients[1], 3)} and the NLL {number(nll, 3)} a point."
    )
    if step == "explain":
        _draw_costs(picture, points, model)
    else:
        _draw_sigma(picture, points, model, knobs)


def _draw_band(chart: Chart, model: Model, x: Floats = SPAN) -> None:
    centre, reach = model.mean(x), REACH * model.sigma(x)
    label = f"{LEVEL:.0%} band"
    chart.band(x, centre + reach, centre - reach, ink="spread", width=1.25, label=label)
    chart.line(x, centre - reach, ink="spread", width=1.25)


def _draw_line(chart: Chart, model: Model, label: str = "") -> None:
    chart.line(chart.x.grid(2), model.mean(chart.x.grid(2)), ink="fit", width=3, label=label)
    chart.coefficients = model.coefficients


def _draw_sigma(picture: Picture, points: Points, model: Model, knobs: SpreadKnobs) -> None:
    chart = picture.chart("sigma", "The σ you assume", X, SIGMA)
    sizes = np.maximum(np.abs(model.residuals(points)), SIGMA.low / 2)
    chart.points(points.x, sizes, size=3, ink="residual", fill=0.7, label="Residual’s size")
    chart.line((0, WIDTH), (knobs.left, knobs.right), ink="spread", width=3, label="σ(x)")
    chart.handles += [
        Handle("σ at the smallest x", 0, knobs.left, sets_y="knobs.left", ink="spread"),
        Handle("σ at the largest x", WIDTH, knobs.right, sets_y="knobs.right", ink="spread"),
    ]
    chart.summary = f"σ runs from {number(knobs.left, 3)} to {number(knobs.right, 3)} across x."


def _draw_costs(picture: Picture, points: Points, model: Model) -> None:
    """A bar for each point: its misfit stands on its log term, which is negative where σ is below 1."""
    scales = model.sigma(points.x)
    misfits, logs = Gaussian().penalty(model.residuals(points) / scales), np.log(scales)
    constant = len(points) * Gaussian().log_normaliser
    picture.say(3, misfit=misfits.sum(), logs=logs.sum(), constant=constant)
    chart = picture.chart("costs", "What each point pays", X, Axis("nats", -1.5, 5.5))
    chart.band(SPAN, np.log(model.sigma(SPAN)), 0.0, ink="spread", fill=0.2, label="Log term")
    chart.segments(points.x, logs, points.x, logs + misfits, ink="residual", width=3.5, label="Misfit")
    chart.summary = f"The misfits total {number(misfits.sum(), 3)} and the log terms {number(logs.sum(), 3)}."


@lru_cache(maxsize=8)
def trained(data: Simulated, log_term: bool) -> ScaleTraining:
    points = training(data)
    return train_scale(points.x, points.y, log_term=log_term, steps=MAX_STEPS, at=(0, WIDTH))


def _training(picture: Picture, chart: Chart, data: Simulated, knobs: SpreadKnobs, _: str) -> None:
    points, run, now = training(data), trained(data, knobs.log_term), knobs.steps
    model = Model(run.coefficients[now], fan(*run.scales[now]))
    picture.say(
        3, objective=run.objective[now] / data.n, nll=run.nll[now] / data.n, widest=run.scales[now, 1]
    )
    _draw_band(chart, model)
    _draw_line(chart, model)
    chart.points(points.x, points.y, ink="data")
    left, right = (number(end, 3) for end in run.scales[now])
    chart.summary = f"After {now} steps σ runs from {left} to {right} across x."

    decades = [(10.0**power, number(10.0**power)) for power in range(-1, 4)]
    axes = Axis("steps of training", -0.5, MAX_STEPS + 0.5), Axis("σ", 0.1, 1000, "log", decades)
    history = picture.chart("training", "σ while it learns", *axes)
    taken = np.arange(now + 1.0)
    history.line(taken, run.scales[: now + 1, 1], ink="spread", width=3, label="At the largest x")
    history.line(
        taken, run.scales[: now + 1, 0], ink="density", width=3, dash="dash", label="At the smallest x"
    )
    history.points(now, run.scales[now], ink="spread")
    history.summary = f"The objective is now {number(run.objective[now] / data.n, 3)} a point."


def _draw_test(picture: Picture, chart: Chart, data: Simulated, model: Model) -> None:
    new = new_points(data)
    inside, x, y = model.holds(new), new.x.round(2), new.y.round(2)
    chart.title = f"{len(new)} new points"
    _draw_band(chart, model)
    chart.points(x[inside], y[inside], size=2, ink="data", fill=0.4)
    chart.points(x[~inside], y[~inside], size=3, symbol="ring", width=1.5, ink="outlier", label="Outside it")
    _draw_line(chart, model)
    picture.say(3, overall=percent(float(inside.mean())), new_nll=model.nll(new))
    chart.summary = f"The band holds {percent(float(inside.mean()))} of the new points."


def _compared(picture: Picture, chart: Chart, data: Simulated, knobs: SpreadKnobs, _: str) -> None:
    model, rows = fitted(data, knobs.choice), []
    for choice, label in CHOICES.items():
        scores = [f"{fitted(data, choice).nll(points):.2f}" for points in (training(data), new_points(data))]
        chosen = choice == knobs.choice
        rows.append(TextRow([label, *scores], "spread" if chosen else None, chosen))
    picture.tables["scores"] = TextTable(["NLL a point", "Training", "New"], rows)
    _draw_test(picture, chart, data, model)

    shares = model.coverage(new_points(data))
    held = picture.chart("coverage", "Coverage in each third of x", X, Axis("% inside", 70, 108))
    middles = (np.arange(3) + 0.5) * WIDTH / 3
    held.bars(middles - 1.55, 100 * LEVEL, middles + 1.55, 100 * shares, ink="spread", fill=0.35)
    held.hline(100 * LEVEL, ink="truth", dash="dash", label=f"The promised {LEVEL:.0%}")
    for middle, share in zip(middles, shares, strict=True):
        beyond = (0, 0.8 if share >= LEVEL else -0.8)
        held.text(middle, 100 * share, percent(share), anchor="middle", offset=beyond, ink="spread")
    held.summary = f"From small x to large, the band holds {', '.join(map(percent, shares))}."


def _challenge(picture: Picture, chart: Chart, data: Simulated, knobs: SpreadKnobs, _: str) -> None:
    model = knobs.by_hand(data)
    _draw_test(picture, chart, data, model)
    _draw_sigma(picture, training(data), model, knobs)
    picture.say(first=percent(model.coverage(new_points(data))[0]))


_PINCHES = np.geomspace(1, MAX_PINCH, 13)


@lru_cache(maxsize=4)
def _pinched_nlls(data: Simulated) -> list[float]:
    return [pinched(data, factor).nll(training(data)) for factor in _PINCHES]


def _pinching(picture: Picture, chart: Chart, data: Simulated, knobs: SpreadKnobs, _: str) -> None:
    points, model, nlls = training(data), pinched(data, knobs.pinch), _pinched_nlls(data)
    nll = model.nll(points)
    picture.say(3, nll=nll, new_nll=model.nll(new_points(data)))
    _draw_band(chart, model, np.concatenate([[0], points.x, [WIDTH]]))
    _draw_line(chart, model)
    chart.points(points.x, points.y, ink="data")
    chart.summary = f"The band is {number(knobs.pinch, 3)} times narrower at one point on the line."

    ticks = [(1.0, "1"), (1e2, "100"), (1e4, "10⁴"), (1e6, "10⁶")]
    factors = Axis("σ at one point, divided by", 0.5, 2 * MAX_PINCH, "log", ticks)
    falling = picture.chart("pinch", "Training NLL", factors, Axis.around("a point", np.array(nlls), 0.2))
    falling.line(_PINCHES, nlls, ink="spread", width=3)
    falling.handles.append(
        Handle("The pinch", knobs.pinch, nll, sets_x="knobs.pinch", x_limits=(1, MAX_PINCH), ink="spread")
    )
    falling.summary = f"It is {number(nll, 3)} a point, and falls equally for each tenfold pinch."


def most_likely(scene: Scene, _: SpreadKnobs) -> Changes:
    ends = fitted(simulation_of(scene), "fan").sigma(np.array([0, WIDTH]))
    left, right = np.clip(ends, SIGMA.low, SIGMA.high).tolist()
    return {"knobs.left": left, "knobs.right": right}


VIEW = View(draw, SpreadKnobs, {"most-likely": most_likely}, max_rows=300)
