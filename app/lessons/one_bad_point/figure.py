"""One outlier: how much it adds to the loss, how far it moves the line, and why those differ."""

import math
from collections.abc import Callable

import numpy as np
from pydantic import Field

from whysquared.charts import Axis, Chart, Draw, Handle, Knobs, Picture, View, number
from whysquared.charts.parts import draw_bells, draw_fit, draw_points
from whysquared.lessons.shared import sample_of
from whysquared.scene import Changes, Scene, Simulated
from whysquared.stats import fit

DATA = Simulated(n=12, seed=13, sigma=0.8, slope=0.6)
GOOD = sample_of(DATA)
CLEAN = fit(GOOD.x, GOOD.y)
"""The fit to the good points alone."""
MEAN_X = float(GOOD.x.mean())
NEAR = Axis("x", -0.5, 10.5), Axis("y", -1, 14)
FAR = Axis("x", -1, 31), Axis("y", -5, 23)
PART_WAY = Axis("x", -1, 18), Axis("y", -5, 13)
"""Far enough to show leverage, but not to give the challenge away."""
FAR_X, LARGE_OFFSET, SMALL_OFFSET = 25.0, 8.0, 4.0
"""The prediction's candidates: far above the trend at the mean of x, and a little below it far out."""
EQUAL_INFLUENCE = (1, 4, 10)


class PointKnobs(Knobs):
    x: float = Field(27.0, ge=FAR[0].low, le=FAR[0].high)
    y: float = Field(6.0, ge=FAR[1].low, le=FAR[1].high)


def trend(x: float) -> float:
    return float(CLEAN.predict([x])[0])


class FullFit:
    """The least-squares fit with one more point, which comes last in every array."""

    def __init__(self, x: float, y: float) -> None:
        self.x, self.y = np.append(GOOD.x, x), np.append(GOOD.y, y)
        self.line = fit(self.x, self.y)
        assert self.line.least_squares
        self.leverage = self.line.least_squares.leverage
        self.slope = float(self.line.coefficients[1])
        self.shares = self.line.residuals**2 / self.line.sse
        self.deleted_residuals = self.line.residuals / (1 - self.leverage)
        """Each point's residual d from the line fitted without it."""


def odds_against(sigmas: float) -> float:
    """One Gaussian draw in this many is so far out, on either side."""
    return 1 / math.erfc(abs(sigmas) / math.sqrt(2))


def _start(picture: Picture, full: FullFit, axes: tuple[Axis, Axis]) -> Chart:
    """Says the live numbers, and adds the chart with the fit to the good points."""
    d, leverage = full.deleted_residuals[-1], full.leverage[-1]
    picture.say(3, miss=round(d, 2), residual=round(full.line.residuals[-1], 2), leverage=leverage)
    picture.say(3, ghost_slope=CLEAN.coefficients[1], influence=round(leverage * d, 2))
    picture.say(3, slope=round(full.slope, 3), share=f"{full.shares[-1]:.0%}")
    chart = picture.chart("data", "12 good points and one extra point", *axes)
    draw_fit(chart, CLEAN, ink="ghost", dash="dash", label="Line without the extra point")
    return chart


def _figure(detail: Callable[[Picture, Chart, FullFit], None], axes: tuple[Axis, Axis]) -> Draw[PointKnobs]:
    """The points, with one more to drag. On the near axes it stays at the mean of x."""

    def draw(_: Scene, knobs: PointKnobs, picture: Picture) -> None:
        x, sets_x = (MEAN_X, None) if axes is NEAR else (knobs.x, "knobs.x")
        full = FullFit(x, knobs.y)
        chart = _start(picture, full, axes)
        chart.handles.append(Handle("The extra point", x, knobs.y, sets_x, "knobs.y", ink="outlier"))
        detail(picture, chart, full)
        picture.layout = "banner" if len(picture.charts) > 1 else "row"
        chart.points(x, knobs.y, symbol="diamond", ink="outlier")
        draw_points(chart, GOOD, size=5 if axes is NEAR else 4)

    return draw


def draw_candidates(_: Scene, knobs: PointKnobs, picture: Picture) -> None:
    chart = _start(picture, FullFit(knobs.x, knobs.y), FAR)
    chart.title = "Two positions for the extra point"
    for name, x, offset in (("P", MEAN_X, LARGE_OFFSET), ("Q", FAR_X, -SMALL_OFFSET)):
        y = trend(x) + offset
        chart.segments(x, trend(x), x, y, ink="outlier", dash="dot", width=2)
        chart.points(x, y, symbol="ring", size=7, ink="outlier")
        label = f"{name}: {abs(offset):g} units {'above' if offset > 0 else 'below'} the line"
        chart.text(x, y, label, anchor="middle", offset=(0, math.copysign(1.4, offset)), ink="outlier")
    draw_points(chart, GOOD, size=4)
    chart.summary = (
        "P is far above the line, at the mean of x. Q is half as far below the line, and far to the right."
    )


def _unfitted(_: Picture, chart: Chart, full: FullFit) -> None:
    x, y, d = full.x[-1], full.y[-1], full.deleted_residuals[-1]
    chart.segments(x, y - d, x, y, ink="outlier", width=2, label="Residual of the extra point")
    chart.summary = f"The good points lie close to a line. The extra point has a residual of {number(d, 3)}."


def _doubling(picture: Picture, chart: Chart, full: FullFit) -> None:
    x, y, d = full.x[-1], full.y[-1], full.deleted_residuals[-1]
    chart.squares(x, y, y - d, ink="outlier", width=1.5, label="r²")
    chart.squares(x, y - d / 2, y - d, ink="residual", fill=0.3, width=1.5, label="(r/2)²")
    picture.say(3, cost=round(d**2, 2), quarter=round(d**2 / 4, 2))
    chart.summary = f"The extra point has residual {number(d, 3)} and squared error {number(d**2, 3)}."
    across, up = Axis("residual r", -9.2, 9.2), Axis("r²", -4, 85)
    costs = picture.chart("cost", "The squared error of each point", across, up)
    costs.line(costs.x.grid(61), costs.x.grid(61) ** 2, ink="ghost")
    draw_points(costs, GOOD, CLEAN.residuals, CLEAN.residuals**2, size=3)
    for size, ink in ((d / 2, "residual"), (d, "outlier")):
        costs.segments(size, 0.0, size, size**2, ink=ink, width=3)
        costs.points(size, size**2, symbol="diamond" if ink == "outlier" else "ring", ink=ink)
    costs.summary = f"A parabola. Half the residual gives a squared error of {number(d**2 / 4, 3)}."


def _surprise(picture: Picture, chart: Chart, full: FullFit) -> None:
    x, y, d, noise = full.x[-1:], full.y[-1], full.deleted_residuals[-1], CLEAN.noise
    sigmas = abs(d) / (noise.scale or 1)
    draw_bells(chart, x, CLEAN.predict(x), noise, 3.0, ink="density", label="Assumed Gaussian noise")
    chart.segments(x, y - d, x, y, ink="outlier", width=2)
    odds = odds_against(sigmas)
    picture.say(2, sigmas=f"{sigmas:.2f}", odds=f"{float(f'{odds:.2g}'):,.0f}" if 10 < odds < 1e7 else odds)
    chart.summary = f"The point is {number(sigmas, 2)} standard deviations from the line."
    named = [(0, "1"), (3, "10³"), (6, "10⁶"), (9, "10⁹"), (12, "10¹²"), (15, "10¹⁵")]
    across, up = (
        Axis("size of the residual, in standard deviations", 0, 8),
        Axis("N (1 point in every N)", 0, 15.5, ticks=named),
    )
    rarity = picture.chart("rarity", "How rare a large residual is, with Gaussian noise", across, up)
    grid = across.grid(33)
    rarity.line(grid, [math.log10(odds_against(z)) for z in grid], ink="density", width=3)
    rarity.points(sigmas, math.log10(odds), symbol="diamond", ink="outlier")
    rarity.summary = f"One Gaussian point in {number(odds, 2)} is at least this far from the line."


def _draw_refit(chart: Chart, full: FullFit) -> None:
    draw_fit(chart, full.line, ink="fit", width=3, label="Line for all 13 points")
    chart.coefficients = full.line.coefficients
    chart.summary = (
        f"The slope is {number(full.slope, 3)} with the extra point and {number(CLEAN.coefficients[1], 3)} "
        f"without it. The extra point gives {full.shares[-1]:.0%} of the SSE."
    )


def _shares(picture: Picture, chart: Chart, full: FullFit) -> None:
    x, y, fitted, shares = full.x, full.y, full.line.fitted, full.shares
    chart.segments(x[:-1], y[:-1], x[:-1], fitted[:-1], ink="residual")
    chart.segments(x[-1], y[-1], x[-1], fitted[-1], ink="outlier", width=2)
    _draw_refit(chart, full)
    last = len(x)
    across = Axis("", 0, last + 2.6, ticks=[(last / 2, "the 12 good points"), (last + 1, "extra point")])
    up = Axis("share", 0, 1.15, ticks=[(share / 4, f"{share / 4:.0%}") for share in (0, 2, 4)])
    bars = picture.chart("shares", "Each point’s share of the sum of squared errors (SSE)", across, up)
    places = np.arange(1.0, last)
    bars.bars(places - 0.45, 0.0, places + 0.45, shares[:-1], ink="residual")
    bars.bars(last + 0.55, 0.0, last + 1.45, shares[-1], ink="outlier", fill=0.85)
    bars.text(last + 1, shares[-1], f"{shares[-1]:.0%}", anchor="middle", offset=(0, 0.8), ink="outlier")
    bars.summary = (
        f"The extra point has {shares[-1]:.0%}. No good point has more than {shares[:-1].max():.0%}."
    )


def _influence(picture: Picture, chart: Chart, full: FullFit) -> None:
    """The deleted residual, cut in two by the new line, beside every point's plotted against leverage."""
    x, y, fitted = full.x[-1], full.y[-1], full.line.fitted[-1]
    _draw_refit(chart, full)
    chart.segments(x, trend(x), x, fitted, arrows=True, ink="spread", width=3, label="Influence")
    chart.segments(x, fitted, x, y, ink="residual", width=3, label="Residual r")
    sizes, leverage = np.abs(full.deleted_residuals), full.leverage
    across, up = Axis("leverage h", 0, 1.08), Axis("size of d", -0.8, 20)
    where = picture.chart("map", "Curves on which the influence has size 1, 4 and 10", across, up)
    for influence in EQUAL_INFLUENCE:
        along = np.geomspace(influence / up.high, 1, 25)
        where.line(along, influence / along, ink="spread", width=1.5, opacity=0.7)
        where.text(1, influence, str(influence), offset=(0.3, 0), ink="spread")
    where.segments(0.0, sizes[-1], leverage[-1], sizes[-1], ink="outlier", dash="dash")
    where.segments(leverage[-1], 0.0, leverage[-1], sizes[-1], ink="density", dash="dash")
    draw_points(where, GOOD, leverage[:-1], sizes[:-1], size=3)
    where.points(leverage[-1], sizes[-1], symbol="diamond", ink="outlier")
    where.summary = (
        f"The extra point has leverage {number(leverage[-1], 2)} and a deleted residual of size "
        f"{number(sizes[-1], 3)}."
    )


def draw_sizes(_: Scene, knobs: PointKnobs, picture: Picture) -> None:
    """The residuals alone, because the points themselves would answer the question."""
    full = FullFit(knobs.x, knobs.y)
    sizes, places = np.abs(full.line.residuals), np.arange(1.0, len(full.x) + 1)
    across = Axis("point number", 0, len(places) + 1, ticks=[(place, number(place)) for place in places])
    up = Axis("size of the residual", 0, 1.5 * sizes.max())
    chart = picture.chart("sizes", "The residuals of your friend’s line", across, up)
    chart.bars(places - 0.4, 0.0, places + 0.4, sizes, ink="residual")
    second, first = (number(size, 2) for size in np.sort(sizes)[-2:])
    chart.summary = f"The two largest residuals have sizes {first} and {second}."


def _placing(x: float, offset: float) -> Callable[[Scene, PointKnobs], Changes]:
    return lambda *_: {"knobs.x": x, "knobs.y": trend(x) + offset}


draw, draw_influence = _figure(_shares, FAR), _figure(_influence, FAR)
draw_at_mean_x, draw_part_way = _figure(_shares, NEAR), _figure(_shares, PART_WAY)
draw_unfitted = _figure(_unfitted, NEAR)
draw_doubling, draw_surprise = _figure(_doubling, NEAR), _figure(_surprise, NEAR)
VIEW = View(
    draw,
    PointKnobs,
    {"outlier": _placing(MEAN_X, 11), "leverage": _placing(FAR_X, 0), "both": _placing(FAR_X, -11)},
)
