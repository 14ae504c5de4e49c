"""Likelihood: each point's density under its bell, their product, and what n, σ and units do to it."""

import math
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from whysquared.charts import Axis, Chart, Knobs, Picture, View, number
from whysquared.charts.parts import draw_bells, draw_fit, draw_points
from whysquared.lessons.shared import Line, add_line_handles, draw_line
from whysquared.scene import Points, Scene, points_of
from whysquared.stats import Gaussian, Score, fit, score, superscript

LEFT, RIGHT = 0.0, 11.0
"""Where along x the two handles sit."""
X, Y = Axis("rainfall x (cm)", -0.7, 11.7), Axis("river depth y (m)", 0, 4.4)
FEW, MAX_POINTS = 8, 5_000
"""Up to FEW points, each has a bell and a bar of its own."""
FLOOR = math.log10(math.ulp(0.0))
"""The power of ten of the smallest positive number in double precision."""

_MAX_DRAWN = 400


class LikelihoodKnobs(Knobs):
    """All in metres, whatever the unit of measurement."""

    left: float = Field(2.4, ge=Y.low, le=Y.high)
    right: float = Field(2.2, ge=Y.low, le=Y.high)
    sigma: float = Field(0.5, ge=0.05, le=1)
    unit: float = Field(1.0, ge=0.01, le=100)

    @property
    def line(self) -> tuple[float, float]:
        """Intercept and slope."""
        return self.left, (self.right - self.left) / (RIGHT - LEFT)


def scored(points: Points, line: Line, knobs: LikelihoodKnobs) -> Score:
    """With the depths, the line and σ all measured in the chosen unit."""
    unit = knobs.unit
    return score(points.x, points.y / unit, np.divide(line, unit), noise=Gaussian(knobs.sigma / unit))


@dataclass(frozen=True)
class Figure:
    """The bells on the line, above their densities as bars, as a running product or as a sum of logs."""

    handles: bool = False
    bars: bool = True
    product: bool = False
    logs: bool = False
    narrow: bool = False
    """Whether to leave room for narrow, tall bells."""
    ruler: bool = False
    """Whether depths are labelled in the student's unit."""
    numbers: bool = True

    def __call__(self, scene: Scene, knobs: LikelihoodKnobs, picture: Picture) -> None:
        points, picture.layout = points_of(scene), "banner" if self.bars else "row"
        best_fit = fit(points.x, points.y)
        yours, best = scored(points, knobs.line, knobs), scored(points, best_fit.coefficients, knobs)
        picture.say(3, likelihood=yours.likelihood, best=best.likelihood, n=len(points))
        picture.say(log=yours.log_likelihood, best_log=best.log_likelihood, behind=yours.nll - best.nll)
        peak = float(Gaussian(yours.scale).density(0.0))
        picture.say(nll=yours.nll)
        picture.say(3, first=yours.densities[0], peak=peak)
        data = _draw_data(picture, self, points, knobs, yours)
        if self.logs:
            draw_fit(data, best_fit, ink="fit", width=3, dash="dash", label="Best line")
            _draw_sums(picture, yours, best)
        elif self.product or len(points) > FEW:
            _draw_product(picture, yours)
        elif self.bars:
            _draw_bars(picture, self, points, knobs, yours)


def _draw_data(picture: Picture, show: Figure, points: Points, knobs: LikelihoodKnobs, yours: Score) -> Chart:
    depth = Axis("river depth y (in units of u)", Y.low, Y.high, "bare") if show.ruler else Y
    chart = picture.chart("data", "Gaussian curves on your line", X, depth)
    if show.ruler:
        _draw_ruler(chart, knobs.unit)
    intercept, slope = knobs.line
    few = len(points) <= FEW
    # Narrow bells are tall, and need a shorter reach to stay clear of their neighbours.
    reach = 0.6 if show.narrow else 1.8
    at = points.x if few else np.linspace(1, 9, 5)
    draw_bells(chart, at, intercept + slope * at, Gaussian(knobs.sigma), reach, ink="density", fill=0.09)
    draw_line(chart, knobs.line, ink="guess", width=3, label="Your line")
    if few:
        ends = points.x + reach * yours.densities / knobs.unit
        label = "Density at the point"
        chart.bars(points.x, points.y - 0.05, ends, points.y + 0.05, ink="density", fill=0.85, label=label)
        draw_points(chart, points)
    else:
        stride = math.ceil(len(points) / _MAX_DRAWN)
        label = f"Points (1 in {stride} is drawn)" if stride > 1 else "Points"
        chart.points(points.x[::stride].round(2), points.y[::stride].round(2), ink="data", label=label)
    if show.handles:
        add_line_handles(chart, (LEFT, knobs.left), (RIGHT, knobs.right))
    chart.coefficients = np.array(knobs.line)
    chart.summary = (
        f"{len(points)} points, and Gaussian curves with σ = {number(yours.scale, 3)} on your line."
    )
    if show.numbers and yours.likelihood:
        chart.summary += f" The likelihood is {number(yours.likelihood, 3)}."
    return chart


def _draw_ruler(chart: Chart, unit: float) -> None:
    """Painted as marks, so that its numbers can follow a drag while the axes hold still."""
    ticks = [(metres, number(metres / unit, 3)) for metres in range(5)]
    if chart.for_export:
        chart.y = Axis(f"river depth y (in units of {number(unit, 3)} m)", Y.low, Y.high, ticks=ticks)
        return
    for metres, text in ticks:
        chart.hline(metres, ink="grid", width=1)
        chart.text(chart.x.low, metres, text, offset=(0.2, 0), ink="spread")


def _draw_bars(picture: Picture, show: Figure, points: Points, knobs: LikelihoodKnobs, yours: Score) -> None:
    """Heights are per metre, so that a change of unit alters the numbers and not the picture."""
    places, heights = points.x, yours.densities / knobs.unit
    across = Axis("", X.low, X.high, "bare")
    top = 3.1 if show.narrow else 1.05
    # The numbers go below the bars, where no line can cross them.
    up = Axis(
        "density", -(0.4 if picture.for_export else 0.16) * top, top, "bare" if show.ruler else "linear"
    )
    chart = picture.chart("bars", "The density of each point", across, up)
    chart.bars(places - 0.4, 0, places + 0.4, heights, ink="density", fill=0.6)
    if show.narrow or (show.ruler and show.numbers):
        chart.hline(1 / knobs.unit, ink="spread", dash="dash", width=1.5, label="Density = 1")
    if not show.numbers:
        chart.summary = "One bar for each point’s density. Their numbers are hidden."
        return
    densities = ["≈ 0" if density < 1e-4 else number(density, 2) for density in yours.densities]
    for place, text in zip(places, densities, strict=True):
        chart.text(place, 0, text, anchor="middle", offset=(0, -0.9), ink="density")
    for between in (places[1:] + places[:-1]) / 2:
        chart.text(between, 0, "×", anchor="middle", offset=(0, -0.9), ink="soft")
    chart.text(places.max() + 0.6, 0, f"= {number(yours.likelihood, 3)}", offset=(0, -0.9), ink="density")
    chart.summary = f"The densities are {', '.join(densities)}."


def _running(chart: Chart, scores: Score, base: float, ink: str, dashed: bool = False) -> tuple[float, float]:
    """Draws the log of the product so far, point by point, and returns where it ends."""
    logs = -Gaussian(scores.scale).nll(scores.residuals) / math.log(base)
    totals = np.concatenate([[0], logs.cumsum()])
    counts = np.unique(np.linspace(0, len(logs), 60).round().astype(np.intp))
    chart.line(counts.astype(float), totals[counts], ink=ink, width=3, dash="dash" if dashed else None)
    chart.points(len(logs), totals[-1], ink=ink, size=5)
    return len(logs), float(totals[-1])


def _power_of_ten(power: int) -> str:
    return f"10{superscript(power)}" if power else "1"


def _draw_product(picture: Picture, yours: Score) -> None:
    powers = [(power, _power_of_ten(power)) for power in (0, -100, -200, -300)]
    across = Axis("number of points, n", 0, 1.04 * MAX_POINTS)
    chart = picture.chart(
        "product", "The product of the first n densities", across, Axis("likelihood", -520, 20, ticks=powers)
    )
    chart.band(chart.x.grid(2), FLOOR, chart.y.low, ink="outlier", fill=0.1, width=1.5, dash="dash")
    count, power = _running(chart, yours, 10, "density")
    size = number(yours.likelihood, 2) if power > -4 else f"about {_power_of_ten(round(power))}"
    chart.text(count, power, size, offset=(0.8, 0.8), ink="density")
    chart.text(0, FLOOR, "The computer stores 0", offset=(0.4, -1), ink="outlier")
    chart.summary = f"The product of all the densities is about 10 to the power {number(round(power))}."


def _draw_sums(picture: Picture, yours: Score, best: Score) -> None:
    across = Axis("number of points, n", 0, 1.04 * MAX_POINTS)
    up = Axis(
        "log-likelihood", -6_300, 200, ticks=[(total, number(total)) for total in range(-6_000, 1, 2_000)]
    )
    chart = picture.chart("sums", "The sum of the logs of the first n densities", across, up)
    for scores, ink, name, side in [(best, "fit", "Best line", 1), (yours, "guess", "Your line", -1)]:
        count, total = _running(chart, scores, math.e, ink, dashed=scores is best)
        chart.text(count, total, name, offset=(0.8, 0.6 * side), ink=ink)
    chart.summary = (
        f"The log-likelihood is {number(yours.log_likelihood)} for your line, "
        f"and {number(best.log_likelihood)} for the best line."
    )


draw = Figure()
VIEW = View(draw, LikelihoodKnobs, max_rows=MAX_POINTS)
