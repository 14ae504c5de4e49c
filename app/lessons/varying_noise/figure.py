"""When noise depends on x: a band to shape, the weights that follow, and the test on held-out data."""

from functools import lru_cache, partial

import numpy as np
from pydantic import Field

from whysquared.charts import Axis, Chart, Handle, Knobs, Picture, View, number
from whysquared.charts.picture import TextRow, TextTable
from whysquared.lessons.shared import draw_line, percent, sample_of, simulation_of
from whysquared.lessons.varying_noise import models
from whysquared.lessons.varying_noise.models import LEVEL, WIDTH, Model, fan, fitted, new_points, pinched
from whysquared.scene import Changes, Points, Scene, Simulated
from whysquared.stats import Floats, Gaussian, ScaleTraining, train_scale

MAX_STEPS = 20
MAX_PINCH = 1e6
X, Y = Axis("x", -0.5, 10.5), Axis("y", -4, 21.5)
SIGMA = Axis("σ (log scale)", 0.1, 25, "log", [(0.1, "0.1"), (0.3, "0.3"), (1, "1"), (3, "3"), (10, "10")])
SPAN = Axis("x", 0, WIDTH).grid(61)


class SpreadKnobs(Knobs):
    left: float = Field(0.5, ge=SIGMA.low, le=SIGMA.high)
    right: float = Field(5.0, ge=SIGMA.low, le=SIGMA.high)
    log_term: bool = True
    steps: int = Field(0, ge=0, le=MAX_STEPS)
    choice: models.Choice = "constant"
    pinch: float = Field(1.0, ge=1, le=MAX_PINCH)

    def by_hand(self, data: Simulated) -> Model:
        return models.weighted(sample_of(data), fan(self.left, self.right))


def draw_opening(scene: Scene, _: SpreadKnobs, picture: Picture) -> None:
    data = simulation_of(scene)
    chart = picture.chart("data", "Heteroscedastic data", X, Axis.around("y", sample_of(data).y))
    _draw_mean(chart, fitted(data, "constant"), "Least-squares line")
    chart.points(sample_of(data).x, sample_of(data).y, ink="data")
    chart.summary = f"{data.n} points, close to a rising line at small x and scattered at large x."


def draw(scene: Scene, knobs: SpreadKnobs, picture: Picture, sized: bool = True, costs: bool = False) -> None:
    """The student's σ(x). Points are `sized` by their weights, and `costs` draws their terms of the NLL."""
    data = simulation_of(scene)
    points, model, plain = sample_of(data), knobs.by_hand(data), fitted(data, "constant")
    scales, nll = model.sigma(points.x), model.nll(points)
    weights = scales**-2 / np.mean(scales**-2)
    least = fitted(data, "fan").nll(points)
    picture.say(3, nll=number(nll), least=number(least), ratio=weights[0] / weights[-1])
    picture.say(3, slope=model.coefficients[1], plain=plain.coefficients[1])

    chart = _band_chart(picture, model)
    draw_line(chart, plain.coefficients, ink="ghost", dash="dash", label="Least squares")
    if costs:
        chart.segments(points.x, points.y, points.x, model.mean(points.x), ink="residual")
        _draw_costs(picture, points, model)
    else:
        _draw_sigma(picture, points, model, knobs)
    _draw_mean(chart, model, "Best line for this σ(x)")
    if sized:
        radii = 3.3 * np.sqrt(weights)
        chart.points(points.x, points.y, size=radii, ink="data", fill=0.4, width=1, label="Area = weight")
    else:
        chart.points(points.x, points.y, ink="data")
    chart.summary = f"The weighted line has slope {picture.values['slope']}. The NLL per point is {nll:.3f}."


def _band_chart(picture: Picture, model: Model, x: Floats = SPAN) -> Chart:
    chart, picture.layout = picture.chart("data", "The data", X, Y), "banner"
    centre, reach = model.mean(x), models.REACH * model.sigma(x)
    chart.band(x, centre + reach, centre - reach, ink="spread", width=1.25, label=f"{LEVEL:.0%} noise band")
    chart.line(x, centre - reach, ink="spread", width=1.25)
    return chart


def _draw_mean(chart: Chart, model: Model, label: str = "") -> None:
    label = label or ("Fitted line" if chart.for_export else "")
    draw_line(chart, model.coefficients, ink="fit", width=3, label=label)
    chart.coefficients = model.coefficients


def _draw_sigma(picture: Picture, points: Points, model: Model, knobs: SpreadKnobs) -> None:
    chart = picture.chart("sigma", "The assumed σ at each x", X, SIGMA)
    sizes = np.maximum(np.abs(model.residuals(points)), SIGMA.low / 2)
    chart.points(points.x, sizes, size=3, ink="residual", fill=0.7, label="Size of each residual")
    chart.line((0, WIDTH), (knobs.left, knobs.right), ink="spread", width=3, label="σ(x)")
    chart.handles += [
        Handle("σ at the smallest x", 0, knobs.left, sets_y="knobs.left", ink="spread", grip=True),
        Handle("σ at the largest x", WIDTH, knobs.right, sets_y="knobs.right", ink="spread", grip=True),
    ]
    chart.summary = (
        f"σ is {number(knobs.left, 3)} at the smallest x and {number(knobs.right, 3)} at the largest."
    )


def _draw_costs(picture: Picture, points: Points, model: Model) -> None:
    """A bar for each point, in which its quadratic term stands on its log term."""
    scales, constant = model.sigma(points.x), Gaussian().log_normaliser
    squares, logs = Gaussian().penalty(model.residuals(points) / scales), np.log(scales) + constant
    quadratic, log = round(squares.sum(), 1), round(logs.sum(), 1)
    picture.say(5, quadratic=quadratic, logs=log, total=round(quadratic + log, 1))
    chart = picture.chart("costs", "What each point adds to the NLL", X, Axis("NLL (nats)", -1, 6))
    chart.band(SPAN, np.log(model.sigma(SPAN)) + constant, 0.0, ink="spread", fill=0.2, label="Log term")
    chart.segments(
        points.x, logs, points.x, logs + squares, ink="residual", width=3.5, label="Quadratic term"
    )
    chart.summary = f"The quadratic terms add up to {number(quadratic)}, and the log terms to {number(log)}."


@lru_cache(maxsize=8)
def trained(data: Simulated, log_term: bool) -> ScaleTraining:
    points = sample_of(data)
    return train_scale(points.x, points.y, log_term=log_term, steps=MAX_STEPS, at=(0, WIDTH))


def draw_training(scene: Scene, knobs: SpreadKnobs, picture: Picture) -> None:
    data = simulation_of(scene)
    points, run, now = sample_of(data), trained(data, knobs.log_term), knobs.steps
    model = Model(run.coefficients[now], fan(*run.scales[now]))
    objective = run.objective[now] / data.n
    picture.say(4, objective=objective, nll=run.nll[now] / data.n, widest=run.scales[now, 1])
    chart = _band_chart(picture, model)
    _draw_mean(chart, model)
    chart.points(points.x, points.y, ink="data")
    left, right = (number(end, 3) for end in run.scales[now])
    chart.summary = f"After {now} steps, σ is {left} at the smallest x and {right} at the largest."

    decades = [(10.0**power, number(10.0**power)) for power in range(-1, 4)]
    axes = Axis("training steps", -0.5, MAX_STEPS + 0.5), Axis("σ (log scale)", 0.1, 1000, "log", decades)
    history = picture.chart("training", "σ during training", *axes)
    taken, (lefts, rights) = np.arange(now + 1.0), run.scales[: now + 1].T
    history.line(taken, rights, ink="spread", width=3, label="At the largest x")
    history.line(taken, lefts, ink="density", width=3, dash="dash", label="At the smallest x")
    history.points(now, run.scales[now], ink="spread")
    history.summary = f"The loss per point is now {number(objective)}."


def _draw_new_points(picture: Picture, data: Simulated, model: Model) -> None:
    new = new_points(data)
    inside, x, y = model.holds(new), new.x.round(2), new.y.round(2)
    chart = _band_chart(picture, model)
    chart.title = f"{len(new)} held-out points"
    chart.points(x[inside], y[inside], size=2, ink="data", fill=0.4)
    chart.points(
        x[~inside], y[~inside], size=3, symbol="ring", width=1.5, ink="outlier", label="Outside the band"
    )
    _draw_mean(chart, model)
    picture.say(overall=f"{inside.mean():.1%}")
    chart.summary = f"The band covers {inside.mean():.1%} of the held-out points."


def draw_models(scene: Scene, knobs: SpreadKnobs, picture: Picture) -> None:
    data = simulation_of(scene)
    model, rows = fitted(data, knobs.choice), []
    for choice, label in models.CHOICES.items():
        scores = [f"{fitted(data, choice).nll(points):.2f}" for points in (sample_of(data), new_points(data))]
        chosen = choice == knobs.choice
        rows.append(TextRow([label, *scores], "spread" if chosen else None, chosen))
    picture.tables["scores"] = TextTable(["Model", "Training NLL", "Held-out NLL"], rows)
    _draw_new_points(picture, data, model)

    shares = model.coverage(new_points(data))
    held = picture.chart("coverage", "Coverage in each third of x", X, Axis("coverage (%)", 70, 108))
    middles = (np.arange(3) + 0.5) * WIDTH / 3
    held.bars(middles - 1.55, 100 * LEVEL, middles + 1.55, 100 * shares, ink="spread", fill=0.35)
    held.hline(100 * LEVEL, ink="truth", dash="dash", label=f"Target: {LEVEL:.0%}")
    labels = [percent(share, 1) for share in shares]
    for middle, share, label in zip(middles, shares, labels, strict=True):
        beyond = (0, 0.8 if share >= LEVEL else -0.8)
        held.text(middle, 100 * share, label, anchor="middle", offset=beyond, ink="spread")
    held.summary = f"From small x to large x, the coverage is {', '.join(labels)}."


def draw_attempt(scene: Scene, knobs: SpreadKnobs, picture: Picture) -> None:
    data = simulation_of(scene)
    model = knobs.by_hand(data)
    _draw_new_points(picture, data, model)
    _draw_sigma(picture, sample_of(data), model, knobs)
    first, middle, last = (percent(share, 1) for share in model.coverage(new_points(data)))
    picture.say(first=first, middle=middle, last=last)
    for edge in (WIDTH / 3, 2 * WIDTH / 3):
        picture.charts[0].vline(edge, ink="ghost", dash="dot")


_PINCHES = np.geomspace(1, MAX_PINCH, 13)


@lru_cache(maxsize=4)
def _pinched_nlls(data: Simulated) -> list[float]:
    return [pinched(data, factor).nll(sample_of(data)) for factor in _PINCHES]


def draw_pinch(scene: Scene, knobs: SpreadKnobs, picture: Picture) -> None:
    data = simulation_of(scene)
    points, model, nlls = sample_of(data), pinched(data, knobs.pinch), _pinched_nlls(data)
    nll = model.nll(points)
    picture.say(4, nll=nll, new_nll=model.nll(new_points(data)))
    chart = _band_chart(picture, model, np.concatenate([[0], points.x, [WIDTH]]))
    _draw_mean(chart, model)
    chart.points(points.x, points.y, ink="data")
    at = models.pinched_row(data)
    chart.points(points.x[at], points.y[at], symbol="ring", size=10, ink="outlier", label="The chosen point")
    chart.summary = f"The band is {number(knobs.pinch, 3)} times narrower at one point on the line."

    ticks = [(1.0, "1"), (1e2, "100"), (1e4, "10⁴"), (1e6, "10⁶")]
    factors = Axis("σ at one point is divided by this number", 0.5, 2 * MAX_PINCH, "log", ticks)
    per_point = Axis.around("NLL per point", np.array(nlls), 0.2)
    falling = picture.chart("pinch", "The NLL of the training data", factors, per_point)
    falling.line(_PINCHES, nlls, ink="spread", width=3)
    pinch = Handle("Divide σ by", knobs.pinch, nll, "knobs.pinch", x_limits=(1, MAX_PINCH), ink="spread")
    falling.handles.append(pinch)
    falling.summary = f"The NLL per point is {number(nll)}. It falls equally each time σ is divided by 10."


def most_likely(scene: Scene, _: SpreadKnobs) -> Changes:
    ends = models.best_ends(simulation_of(scene))
    return {f"knobs.{end}": SIGMA.clip(sigma) for end, sigma in ends.items()}


draw_unsized, draw_derivation = partial(draw, sized=False), partial(draw, sized=False, costs=True)
VIEW = View(draw, SpreadKnobs, {"most-likely": most_likely}, max_rows=300)
