"""Other noise, other loss: four assumptions, their losses, and how their lines fare under each truth."""

import math
from dataclasses import replace
from functools import lru_cache, partial
from typing import Literal

import numpy as np
from pydantic import Field

from whysquared.charts import Axis, Chart, Dash, Handle, Knobs, Picture, View, number
from whysquared.charts.parts import draw_fit, draw_points
from whysquared.lessons.other_noise import repeats
from whysquared.lessons.other_noise.repeats import INTERCEPT, SLOPE, SpreadComparison, draw_rows, estimates_of
from whysquared.lessons.shared import draw_line, sample_of
from whysquared.scene import NoiseSpec, Scene, Simulated
from whysquared.stats import SHAPES, Floats, Gaussian, Huber, Laplace, Noise, StudentT, fit

ASSUMED = ("gaussian", "laplace", "huber", "student_t")
DASHES: dict[str, Dash] = {"huber": "dash", "student_t": "dot"}
X, Y = Axis("x", -0.5, 10.5), Axis("y", -3, 13)
RESIDUALS = Axis("residual r", -10, 10)
_GRID = (RESIDUALS.high * np.sinh(np.linspace(-2.5, 2.5, 81)) / math.sinh(2.5)).round(2)
"""Dense near zero, where the curves bend."""
FAR = Axis("x", -1, 41), Axis("y", -14, 28)
FEW = Simulated(n=9, seed=3, sigma=repeats.SIGMA, intercept=INTERCEPT, slope=SLOPE)
"""So few that one point can gain the leverage to steer them within the chart."""
NEARBY_X = 9.0
"""Where an outlier has too little leverage to steer the Laplace line."""
FIRST_SEED = 888
"""A contaminated sample whose outliers are all in view."""
TRAIL, LINES_DRAWN = 7, 60
"""How many earlier lines, and how many of the repeats, are drawn."""
OFFERED = {"delta": (Huber.delta, 0.3, 0.6, 1, 1.3, 2, 3), "df": (StudentT.df, 1, 2, 5, 8, 15, 50)}
"""The defaults, and the values in the menus of the challenge."""


class NoiseKnobs(Knobs):
    truth: Literal["gaussian", "laplace", "heavy_tailed", "contaminated", "skewed"] = "contaminated"
    assumed: Literal["gaussian", "laplace", "huber", "student_t"] = "gaussian"
    delta: float = Field(Huber.delta, ge=0.2, le=5)
    df: float = Field(StudentT.df, ge=1, le=50)
    scale: float = Field(1.0, ge=0.3, le=30)
    miss: float = Field(3.0, ge=RESIDUALS.low, le=RESIDUALS.high)
    sample: int = Field(0, ge=0, le=1_000_000)
    what: Literal["slope", "height"] = "slope"
    x: float = Field(9.0, ge=FAR[0].low, le=FAR[0].high)
    y: float = Field(0.0, ge=FAR[1].low, le=FAR[1].high)

    def spec(self, family: str | None = None, scale: float | None = None) -> NoiseSpec:
        """The assumed noise, or another family with the same settings."""
        settings = {"family": family or self.assumed, "scale": scale, "delta": self.delta, "df": self.df}
        return NoiseSpec.model_validate(settings)

    def data(self, earlier: int = 0) -> Simulated:
        seed = FIRST_SEED + self.sample - earlier
        return FEW.model_copy(update={"n": repeats.POINTS, "seed": seed, "shape": self.truth})


@lru_cache(maxsize=1024)
def _line(data: Simulated, noise: Noise) -> Floats:
    points = sample_of(data)
    return fit(points.x, points.y, noise=noise).coefficients


def _draw_truth(chart: Chart) -> None:
    draw_line(chart, (INTERCEPT, SLOPE), ink="truth", dash="dash", label=f"True line, slope {SLOPE}")


def draw_opening(_: Scene, knobs: NoiseKnobs, picture: Picture) -> None:
    chart = picture.chart("data", f"One sample of {repeats.POINTS} points", X, Y)
    _draw_truth(chart)
    draw_points(chart, sample_of(knobs.data()))
    chart.summary = "Most points lie close to the true line, and a few lie far from it."


def _name_curves(chart: Chart, noises: list[Noise]) -> None:
    """Each where it ends on the right, moved down if it would touch the name above."""
    r, ceiling = np.linspace(0, RESIDUALS.high, 51), math.inf
    for noise in sorted(noises, key=lambda noise: -noise.penalty(r)[-1]):
        seen = r[noise.penalty(r) < chart.y.high - 1]
        height = min(float(noise.penalty(seen)[-1]), ceiling)
        if noise.family == "gaussian":
            chart.text(seen[-1], height, noise.label, anchor="end", offset=(-0.7, 0), ink=noise.family)
        else:
            chart.text(seen[-1], height, noise.label, offset=(0.5, 0), ink=noise.family)
            ceiling = height - 1.5


def _loss_chart(picture: Picture) -> Chart:
    """Each loss is drawn without its log term, so that all start from zero."""
    axes = replace(RESIDUALS, high=14.5), Axis("loss", -1.2, 14)
    return picture.chart("loss", "The loss, shifted so that its lowest value is 0", *axes)


def _density_chart(picture: Picture) -> Chart:
    return picture.chart("density", "Density of the noise", RESIDUALS, Axis("p(r)", -0.03, 0.53))


def draw_comparison(_: Scene, __: NoiseKnobs, picture: Picture) -> None:
    picture.layout = "column"
    density, loss = _density_chart(picture), _loss_chart(picture)
    loss.x = RESIDUALS
    for noise, name in ((Gaussian(), "squared error"), (Laplace(), "absolute error")):
        density.line(_GRID, noise.density(_GRID), ink=noise.family, width=3, label=noise.label)
        loss.line(_GRID, noise.penalty(_GRID), ink=noise.family, width=3, label=f"{noise.label}: {name}")
    density.summary = "The Laplace density has a sharper peak and heavier tails than the Gaussian density."
    loss.summary = "The Gaussian loss is a parabola. The Laplace loss has the shape of a V."


def draw(_: Scene, knobs: NoiseKnobs, picture: Picture, families: tuple[str, ...] = ASSUMED) -> None:
    picture.layout = "banner"
    loss, density = _loss_chart(picture), _density_chart(picture)
    ticks = [(-3, "−3"), (0, "0"), (3, "3")]
    pull = picture.chart("pull", "Derivative of the loss", RESIDUALS, Axis("derivative", -4, 4, ticks=ticks))
    r, chosen = _GRID, knobs.spec().build()
    noises = [knobs.spec(family).build() for family in ASSUMED if family in (*families, knobs.assumed)]
    for noise in noises:
        loss.line(r, noise.penalty(r).round(3), ink=noise.family, width=4 if noise == chosen else 1.25)
    _name_curves(loss, noises)
    for chart, curve in ((density, "density"), (pull, "gradient")):
        chart.line(r, getattr(Gaussian(), curve)(r).round(3), ink="gaussian", width=1.25)
        chart.line(r, getattr(chosen, curve)(r).round(3), ink=chosen.family, width=3)
    at = np.array(knobs.miss)
    cost, height, derivative = (float(of(at)) for of in (chosen.penalty, chosen.density, chosen.slope))
    loss.segments(knobs.miss, 0.0, knobs.miss, cost, ink="residual", width=2.5)
    for chart, value in ((loss, cost), (density, height), (pull, derivative)):
        chart.points(knobs.miss, value, ink="residual")
    ends = (RESIDUALS.low, RESIDUALS.high)
    loss.handles.append(Handle("The residual", knobs.miss, 0.0, "knobs.miss", x_limits=ends, ink="residual"))
    picture.say(3, residual=round(knobs.miss, 2), cost=cost, pull=derivative)
    loss.summary = (
        f"With {chosen.label} noise, a residual of {number(knobs.miss, 3)} has a loss of {number(cost, 3)}."
    )
    density.summary = f"The {chosen.label} density at that residual is {number(height, 2)}."
    pull.summary = f"The derivative of the loss at that residual is {number(derivative, 3)}."


def draw_scaled(_: Scene, knobs: NoiseKnobs, picture: Picture) -> None:
    data = knobs.data()
    chart = picture.chart("data", "One line for each assumed noise", X, Y)
    said = []
    for family in ASSUMED:
        dash = DASHES.get(family)
        # The scale does not move the Gaussian or the Laplace line, so those are fitted only once.
        noise = knobs.spec(family, knobs.scale if dash else None).build()
        line = _line(data, noise)
        draw_line(chart, line, ink=family, width=3 if dash else 2, dash=dash, label=noise.label)
        if not dash:
            above = 1 if family == "laplace" else -2
            chart.text(X.high, line[0] + line[1] * X.high, noise.label, offset=(0, above), ink=family)
        picture.say(**{family: f"{line[1]:.3f}"})
        said.append(f"{noise.label} {number(line[1], 3)}")
    draw_points(chart, sample_of(data))
    chart.summary = f"The slopes are: {', '.join(said)}."


def draw_derivation(_: Scene, knobs: NoiseKnobs, picture: Picture) -> None:
    points = sample_of(knobs.data())
    line = fit(points.x, points.y, noise=Laplace())
    picture.layout = "banner"
    chart = picture.chart("data", "The maximum-likelihood line for Laplace noise", X, Y)
    chart.segments(
        points.x, points.y, points.x, line.fitted, ink="residual", width=2, label="Absolute error |r|"
    )
    draw_fit(chart, line, ink="laplace", width=3, label="Laplace line")
    draw_points(chart, points)
    total = float(np.abs(line.residuals).sum())
    picture.say(total=total, b=line.scale, log_term=line.log_term, nll=line.nll)
    chart.summary = f"The sizes of the residuals add up to {number(total, 3)}. No line has a smaller sum."
    loss = picture.chart(
        "loss", "The loss of each point", Axis("residual r", -12, 12), Axis("−log p(r)", 0, 11)
    )
    r, floor = loss.x.grid(3), line.log_term / len(points)
    loss.band(r, floor, 0.0, ink="spread", fill=0.2, width=1, label="log(2b)")
    loss.band(r, line.noise.nll(r), floor, ink="residual", width=2.5, label="|r| / b")
    draw_points(loss, points, line.residuals, line.noise.nll(line.residuals), size=3.5)
    loss.summary = f"The loss has the shape of a V. Its lowest value is the log term, {number(floor, 3)}."


def draw_sample(_: Scene, knobs: NoiseKnobs, picture: Picture) -> None:
    noise = knobs.spec().build()
    line, *trail = (_line(knobs.data(earlier), noise) for earlier in range(1 + min(TRAIL, knobs.sample)))
    title = f"True noise: {SHAPES[knobs.truth].label}. Assumed noise: {noise.label}."
    chart = picture.chart("data", title, X, Y)
    for other in trail:
        label = "Lines from earlier samples" if other is trail[0] else ""
        draw_line(chart, other, ink=noise.family, width=1, opacity=0.55, label=label)
    _draw_truth(chart)
    draw_line(chart, line, ink=noise.family, width=3, label=f"Fitted line, slope {line[1]:.3f}")
    draw_points(chart, sample_of(knobs.data()))
    chart.coefficients = line
    chart.summary = f"This sample gives a slope of {number(line[1], 3)}. The true slope is {SLOPE}."


def draw_repeats(_: Scene, knobs: NoiseKnobs, picture: Picture) -> None:
    rows = [estimates_of(knobs.truth, knobs.spec(family).build(), knobs.what) for family in ASSUMED]
    across = repeats.SLOPES if knobs.what == "slope" else repeats.HEIGHTS
    title = f"{repeats.REPEATS:,} {knobs.what}s for each assumed noise"
    picture.layout = "hero"
    chart = picture.chart("repeats", title, across, repeats.rows_axis(len(rows)))
    draw_rows(chart, rows, [(f"mean {row.centre:.2f}", f"spread {row.spread:.3f}") for row in rows])
    noise = knobs.spec().build()
    fan = picture.chart("fan", f"{LINES_DRAWN} of the {noise.label} lines", X, Axis("y", 0, 11))
    ends = repeats.fitted_lines(knobs.truth, noise)[:LINES_DRAWN] @ np.array([(1, 1), X.grid(2)])
    left, right = ends.round(2).T
    fan.segments(X.low, left, X.high, right, ink=noise.family, width=1, opacity=0.3)
    draw_line(fan, (INTERCEPT, SLOPE), ink="truth", dash="dash")
    fan.summary = f"Lines fitted to {LINES_DRAWN} different samples lie around the true line."


def draw_spreads(_: Scene, knobs: NoiseKnobs, picture: Picture) -> None:
    picture.layout = "column"
    for truth, title in (
        ("gaussian", "If the true noise is Gaussian"),
        ("contaminated", "If the true noise is contaminated"),
    ):
        compared = SpreadComparison(truth, knobs.spec().build())
        chart = picture.chart(truth, title, repeats.SLOPES, repeats.rows_axis(2))
        draw_rows(chart, [compared.plain, compared.yours], [["least squares"], [f"yours: {compared}"]])


def draw_leverage(
    _: Scene, knobs: NoiseKnobs, picture: Picture, sideways: bool = True, ringed: bool = False
) -> None:
    """The outlier may be dragged `sideways`, and the points on the Laplace line may be `ringed`."""
    few, place = sample_of(FEW), (knobs.x if sideways else NEARBY_X, knobs.y)
    x, y = np.append(few.x, place[0]), np.append(few.y, place[1])
    axes = FAR if sideways else (X, replace(FAR[1], high=14))
    chart = picture.chart("data", f"{FEW.n} good points and one outlier", *axes)
    plain, laplace = fit(x, y), fit(x, y, noise=Laplace())
    draw_fit(chart, plain, ink="gaussian", width=2.5, dash="dash", label="Gaussian line (squared error)")
    draw_fit(chart, laplace, ink="laplace", width=3, label="Laplace line (absolute error)")
    picture.say(3, gaussian=round(plain.coefficients[1], 3), laplace=round(laplace.coefficients[1], 3))
    draw_points(chart, few, size=4)
    chart.points(*place, symbol="diamond", ink="outlier")
    if ringed:
        on = np.abs(laplace.residuals) < 1e-8
        chart.points(x[on], y[on], symbol="ring", size=10, ink="laplace", label="On the Laplace line")
    chart.handles.append(
        Handle("The outlier", *place, "knobs.x" if sideways else None, "knobs.y", ink="outlier")
    )
    said = picture.values
    chart.summary = f"The Laplace line has slope {said['laplace']}. The Gaussian line has {said['gaussian']}."


draw_two_losses = partial(draw, families=("gaussian", "laplace"))
draw_outlier, draw_jump = partial(draw_leverage, sideways=False), partial(draw_leverage, ringed=True)


def _needs_new_repeats(scene: Scene) -> bool:
    """The page offers few settings, and the repeats for each are fitted once, so only others are slow."""
    unusual = any(scene.knobs.get(name, usual[0]) not in usual for name, usual in OFFERED.items())
    return unusual and scene.step in ("repeat", "skew", "challenge")


VIEW = View(draw, NoiseKnobs, is_slow=_needs_new_repeats)
