"""Other noise, other loss: four assumptions, their losses, and how their lines fare under each truth."""

import math
from dataclasses import replace
from functools import lru_cache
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
FIRST_SEED = 888
"""A contaminated sample whose wild points are all in view."""
TRAIL, LINES_DRAWN = 7, 60
"""How many earlier lines, and how many of the repeats, are drawn."""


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
    draw_line(chart, (INTERCEPT, SLOPE), ink="truth", dash="dash", label=f"Truth, slope {SLOPE}")


def draw_opening(_: Scene, knobs: NoiseKnobs, picture: Picture) -> None:
    chart = picture.chart("data", "One run of the experiment", X, Y)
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


def draw(_: Scene, knobs: NoiseKnobs, picture: Picture) -> None:
    """Each loss is drawn without its constant, so that all four start from zero."""
    picture.layout = "banner"
    roomy = replace(RESIDUALS, high=14.5)
    loss = picture.chart("loss", "The loss: −log p(r), less its constant", roomy, Axis("nats", -1.2, 14))
    density = picture.chart("density", "The noise", RESIDUALS, Axis("density p(r)", -0.03, 0.53))
    ticks = [(-3, "−3"), (0, "0"), (3, "3")]
    pull = picture.chart("pull", "The pull", RESIDUALS, Axis("steepness", -4, 4, ticks=ticks))
    r, chosen = _GRID, knobs.spec().build()
    noises = [knobs.spec(family).build() for family in ASSUMED]
    for noise in noises:
        loss.line(r, noise.penalty(r).round(3), ink=noise.family, width=4 if noise == chosen else 1.25)
    _name_curves(loss, noises)
    for chart, curve in ((density, "density"), (pull, "gradient")):
        chart.line(r, getattr(Gaussian(), curve)(r).round(3), ink="gaussian", width=1.25)
        chart.line(r, getattr(chosen, curve)(r).round(3), ink=chosen.family, width=3)
    at = np.array(knobs.miss)
    cost, height, steepness = (float(of(at)) for of in (chosen.penalty, chosen.density, chosen.slope))
    loss.segments(knobs.miss, 0.0, knobs.miss, cost, ink="residual", width=2.5)
    for chart, value in ((loss, cost), (density, height), (pull, steepness)):
        chart.points(knobs.miss, value, ink="residual")
    ends = (RESIDUALS.low, RESIDUALS.high)
    loss.handles.append(Handle("The residual", knobs.miss, 0.0, "knobs.miss", x_limits=ends, ink="residual"))
    picture.say(3, cost=cost, pull=steepness)
    loss.summary = (
        f"Under {chosen.label} noise a residual of {number(knobs.miss, 2)} costs {number(cost, 3)}."
    )
    density.summary = f"The {chosen.label} density at that residual is {number(height, 2)}."
    pull.summary = f"The steepness of the loss there is {number(steepness, 3)}."


def draw_scaled(_: Scene, knobs: NoiseKnobs, picture: Picture) -> None:
    data = knobs.data()
    chart = picture.chart("data", "Four assumptions, four lines", X, Y)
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
    chart = picture.chart("data", "The most likely line, if the noise is Laplace", X, Y)
    chart.segments(points.x, points.y, points.x, line.fitted, ink="residual", width=2, label="|r|")
    draw_fit(chart, line, ink="laplace", width=3, label="Laplace fit")
    draw_points(chart, points)
    total = float(np.abs(line.residuals).sum())
    picture.say(total=total, b=line.scale, log_term=line.log_term, nll=line.nll)
    chart.summary = f"The sizes of the residuals add up to {number(total, 3)}, the least possible."
    loss = picture.chart("loss", "Each point’s loss", Axis("residual r", -12, 12), Axis("−log p(r)", 0, 11))
    r, floor = loss.x.grid(3), line.log_term / len(points)
    loss.band(r, floor, 0.0, ink="spread", fill=0.2, width=1, label="log 2b")
    loss.band(r, line.noise.nll(r), floor, ink="residual", width=2.5, label="|r| / b")
    draw_points(loss, points, line.residuals, line.noise.nll(line.residuals), size=3.5)
    loss.summary = f"A V with straight sides, standing on a constant of {number(floor, 3)}."


def draw_sample(_: Scene, knobs: NoiseKnobs, picture: Picture) -> None:
    noise = knobs.spec().build()
    line, *trail = (_line(knobs.data(earlier), noise) for earlier in range(1 + min(TRAIL, knobs.sample)))
    chart = picture.chart("data", f"{SHAPES[knobs.truth].label} noise, taken for {noise.label}", X, Y)
    for other in trail:
        label = "Earlier samples" if other is trail[0] else ""
        draw_line(chart, other, ink=noise.family, width=1, opacity=0.55, label=label)
    _draw_truth(chart)
    draw_line(chart, line, ink=noise.family, width=3, label=f"Fit, slope {number(line[1], 3)}")
    draw_points(chart, sample_of(knobs.data()))
    chart.coefficients = line
    chart.summary = f"This sample gives a slope of {number(line[1], 3)}; the truth is {SLOPE}."


def draw_repeats(_: Scene, knobs: NoiseKnobs, picture: Picture) -> None:
    rows = [estimates_of(knobs.truth, knobs.spec(family).build(), knobs.what) for family in ASSUMED]
    across = repeats.SLOPES if knobs.what == "slope" else repeats.HEIGHTS
    title = f"{repeats.REPEATS:,} {knobs.what}s for each assumption"
    picture.layout = "hero"
    chart = picture.chart("repeats", title, across, repeats.rows_axis(len(rows)))
    draw_rows(chart, rows, [(f"centre {row.centre:.2f}", f"spread {row.spread:.2f}") for row in rows])
    noise = knobs.spec().build()
    fan = picture.chart("fan", f"{LINES_DRAWN} of the {noise.label} lines", X, Axis("y", 0, 11))
    ends = repeats.fitted_lines(knobs.truth, noise)[:LINES_DRAWN] @ np.array([(1, 1), X.grid(2)])
    left, right = ends.round(2).T
    fan.segments(X.low, left, X.high, right, ink=noise.family, width=1, opacity=0.3)
    draw_line(fan, (INTERCEPT, SLOPE), ink="truth", dash="dash")
    fan.summary = (
        f"A sheaf of lines fitted to {SHAPES[knobs.truth].label.lower()} noise, around the true one."
    )


def draw_spreads(_: Scene, knobs: NoiseKnobs, picture: Picture) -> None:
    picture.layout = "column"
    for truth, title in (("gaussian", "If the noise is Gaussian"), ("contaminated", "If it is contaminated")):
        compared = SpreadComparison(truth, knobs.spec().build())
        chart = picture.chart(truth, title, repeats.SLOPES, repeats.rows_axis(2))
        draw_rows(chart, [compared.plain, compared.yours], [["least squares"], [str(compared)]])


def draw_leverage(_: Scene, knobs: NoiseKnobs, picture: Picture) -> None:
    few = sample_of(FEW)
    x, y = np.append(few.x, knobs.x), np.append(few.y, knobs.y)
    chart = picture.chart("data", "Nine good points and one more", *FAR)
    _draw_truth(chart)
    for noise in (Laplace(), Gaussian()):
        line = fit(x, y, noise=noise)
        draw_fit(chart, line, ink=noise.family, width=2 if noise == Gaussian() else 4, label=noise.label)
        picture.say(**{noise.family: number(round(line.coefficients[1], 3), 3)})
    draw_points(chart, few, size=4)
    chart.points(knobs.x, knobs.y, symbol="diamond", ink="outlier")
    chart.handles.append(Handle("The bad point", knobs.x, knobs.y, "knobs.x", "knobs.y", ink="outlier"))
    said = picture.values
    chart.summary = f"The Laplace line has slope {said['laplace']}, and least squares {said['gaussian']}."


VIEW = View(draw, NoiseKnobs)
