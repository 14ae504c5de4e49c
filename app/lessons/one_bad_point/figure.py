"""One bad point: what it costs, how far it moves the line, and why those are different things."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from pydantic import Field

from whysquared.charts import Axis, Chart, Knobs, Picture, View
from whysquared.charts.chart import Handle
from whysquared.charts.parts import draw_bells, draw_fit, draw_points
from whysquared.charts.picture import number
from whysquared.scene import Changes, Points, Scene, Simulated, points_of
from whysquared.stats import Fit, Floats, fit

DATA = Simulated(n=12, seed=13, sigma=0.8, slope=0.6)
NEAR = Axis("x", -0.5, 10.5), Axis("y", -1, 14)
FAR = Axis("x", -1, 31), Axis("y", -5, 23)
PART_WAY = Axis("x", -1, 18), Axis("y", -5, 13)
"""Far enough to show the lever, but not to give the challenge away."""
FAR_X, LARGE_MISS, SMALL_MISS = 25.0, 8.0, 4.0
"""The prediction's candidates: a large miss above the middle, and a small one below the trend far out."""
EQUAL_INFLUENCE = (1, 4, 10)


class PointKnobs(Knobs):
    x: float = Field(27.0, ge=FAR[0].low, le=FAR[0].high)
    y: float = Field(6.0, ge=FAR[1].low, le=FAR[1].high)


@cache
def good_points() -> Points:
    return points_of(Scene(data=DATA))


@cache
def ghost() -> Fit:
    """The fit to the good points alone."""
    return fit(good_points().x, good_points().y)


def trend(x: float) -> float:
    return float(ghost().predict([x])[0])


def middle() -> float:
    return float(good_points().x.mean())


@dataclass(frozen=True)
class Spoiled:
    """The least-squares fit with one more point, which comes last in every array."""

    x: Floats
    y: Floats
    line: Fit
    leverage: Floats

    @classmethod
    def by(cls, x: float, y: float) -> "Spoiled":
        xs, ys = np.append(good_points().x, x), np.append(good_points().y, y)
        line = fit(xs, ys)
        assert line.least_squares
        return cls(xs, ys, line, line.least_squares.leverage)

    @property
    def slope(self) -> float:
        return float(self.line.coefficients[1])

    @property
    def misses(self) -> Floats:
        """Each point's residual from the line fitted without it."""
        return self.line.residuals / (1 - self.leverage)

    @property
    def shares(self) -> Floats:
        return self.line.residuals**2 / self.line.sse


def odds_against(sigmas: float) -> float:
    """One Gaussian draw in this many is so far out, on either side."""
    return 1 / math.erfc(abs(sigmas) / math.sqrt(2))


def draw(scene: Scene, knobs: PointKnobs, picture: Picture) -> None:
    upright = scene.step in ("double", "surprise", "middle")
    spoiled = Spoiled.by(middle() if upright else knobs.x, knobs.y)
    x, miss, leverage = spoiled.x[-1], spoiled.misses[-1], spoiled.leverage[-1]
    picture.say(3, miss=round(miss, 2), residual=round(spoiled.line.residuals[-1], 2))
    picture.say(
        3, ghost_slope=ghost().coefficients[1], leverage=leverage, influence=round(leverage * miss, 2)
    )
    picture.say(3, slope=round(spoiled.slope, 3), share=f"{spoiled.shares[-1]:.0%}")
    axes = NEAR if upright else PART_WAY if scene.step == "far" else FAR
    chart = picture.chart("data", "Twelve good points and one more", *axes)
    draw_fit(chart, ghost(), ink="ghost", dash="dash", label="Without it")
    if scene.step == "predict":
        _draw_candidates(chart)
    else:
        picture.layout = "banner"
        chart.handles.append(
            Handle("The extra point", x, knobs.y, None if upright else "knobs.x", "knobs.y", ink="outlier")
        )
        _SCENES.get(scene.step, _draw_shares)(picture, chart, spoiled)
        chart.points(x, knobs.y, symbol="diamond", ink="outlier")
    draw_points(chart, good_points(), size=5 if upright else 4)


def _draw_candidates(chart: Chart) -> None:
    chart.title = "Two places for one more point"
    for name, x, miss in (("P", middle(), LARGE_MISS), ("Q", FAR_X, -SMALL_MISS)):
        y = trend(x) + miss
        chart.segments(x, trend(x), x, y, ink="outlier", dash="dot", width=2)
        chart.points(x, y, symbol="ring", size=7, ink="outlier")
        label = f"{name}: {abs(miss):g} {'above' if miss > 0 else 'below'}"
        chart.text(x, y, label, anchor="middle", offset=(0, math.copysign(1.4, miss)), ink="outlier")
    chart.summary = (
        "P is far above the middle of the points. Q is half as far below their trend, far to the right."
    )


def _draw_doubling(picture: Picture, chart: Chart, spoiled: Spoiled) -> None:
    x, y, miss = spoiled.x[-1], spoiled.y[-1], spoiled.misses[-1]
    chart.squares(x, y, y - miss, ink="outlier", width=1.5, label="Its square")
    chart.squares(x, y - miss / 2, y - miss, ink="residual", fill=0.3, width=1.5, label="At half the miss")
    picture.say(3, cost=round(miss**2, 2), quarter=round(miss**2 / 4, 2))
    chart.summary = f"The point misses by {number(miss, 3)} and costs {number(miss**2, 3)}."
    costs = picture.chart("cost", "The cost of a miss", Axis("miss", -9.2, 9.2), Axis("miss²", -4, 85))
    costs.line(costs.x.grid(61), costs.x.grid(61) ** 2, ink="ghost")
    draw_points(costs, good_points(), ghost().residuals, ghost().residuals ** 2, size=3)
    for size, ink in ((miss / 2, "residual"), (miss, "outlier")):
        costs.segments(size, 0.0, size, size**2, ink=ink, width=3)
        costs.points(size, size**2, symbol="diamond" if ink == "outlier" else "ring", ink=ink)
    costs.summary = f"A parabola. Half the miss would cost {number(miss**2 / 4, 3)}, a quarter as much."


def _draw_surprise(picture: Picture, chart: Chart, spoiled: Spoiled) -> None:
    x, y, miss, noise = spoiled.x[-1:], spoiled.y[-1], spoiled.misses[-1], ghost().noise
    sigmas = abs(miss) / (noise.scale or 1)
    draw_bells(chart, x, ghost().predict(x), noise, 3.0, ink="density", label="Assumed noise")
    chart.segments(x, y - miss, x, y, ink="outlier", width=2)
    odds = odds_against(sigmas)
    picture.say(2, sigmas=f"{sigmas:.2f}", odds=f"{float(f'{odds:.2g}'):,.0f}" if 10 < odds < 1e7 else odds)
    chart.summary = f"The point is {number(sigmas, 2)} standard deviations from the line."
    named = [(0, "1"), (3, "10³"), (6, "10⁶"), (9, "10⁹"), (12, "10¹²"), (15, "10¹⁵")]
    across, up = Axis("miss, in σs", 0, 8), Axis("one point in", 0, 15.5, ticks=named)
    rarity = picture.chart("rarity", "How rare, says the bell", across, up)
    rarity.line(
        across.grid(33), [math.log10(odds_against(z)) for z in across.grid(33)], ink="density", width=3
    )
    rarity.points(sigmas, math.log10(odds), symbol="diamond", ink="outlier")
    rarity.summary = f"A Gaussian misses by so much once in {number(odds, 2)} points."


def _draw_refit(chart: Chart, spoiled: Spoiled) -> None:
    draw_fit(chart, spoiled.line, ink="fit", width=3, label="With it")
    chart.coefficients = spoiled.line.coefficients
    chart.summary = (
        f"The slope is {number(spoiled.slope, 3)}, and {number(ghost().coefficients[1], 3)} without it. "
        f"The extra point carries {spoiled.shares[-1]:.0%} of the loss."
    )


def _draw_shares(picture: Picture, chart: Chart, spoiled: Spoiled) -> None:
    x, y, fitted, shares = spoiled.x, spoiled.y, spoiled.line.fitted, spoiled.shares
    chart.segments(x[:-1], y[:-1], x[:-1], fitted[:-1], ink="residual")
    chart.segments(x[-1], y[-1], x[-1], fitted[-1], ink="outlier", width=2)
    _draw_refit(chart, spoiled)
    last = len(x)
    across = Axis("", 0, last + 2.6, ticks=[(last / 2, "good points"), (last + 1, "extra")])
    up = Axis("", 0, 1.05, ticks=[(share / 4, f"{share / 4:.0%}") for share in (0, 2, 4)])
    bars = picture.chart("shares", "Each point’s share of the loss", across, up)
    places = np.arange(1.0, last)
    bars.bars(places - 0.45, 0.0, places + 0.45, shares[:-1], ink="residual")
    bars.bars(last + 0.55, 0.0, last + 1.45, shares[-1], ink="outlier", fill=0.85)
    bars.text(last + 1, shares[-1], f"{shares[-1]:.0%}", anchor="middle", offset=(0, 0.8), ink="outlier")
    bars.summary = f"The extra point has {shares[-1]:.0%}; the worst good one has {shares[:-1].max():.0%}."


def _draw_influence(picture: Picture, chart: Chart, spoiled: Spoiled) -> None:
    """The miss, cut in two by the new line, and every point on a map of leverage against miss."""
    x, y, fitted = spoiled.x[-1], spoiled.y[-1], spoiled.line.fitted[-1]
    _draw_refit(chart, spoiled)
    chart.segments(x, trend(x), x, fitted, arrows=True, ink="spread", width=3, label="Influence")
    chart.segments(x, fitted, x, y, ink="residual", width=3, label="Residual")
    misses, leverage = np.abs(spoiled.misses), spoiled.leverage
    across, up = Axis("leverage h", 0, 1), Axis("size of miss d", -0.8, 20)
    where = picture.chart("map", "Curves of equal influence", across, up)
    for influence in EQUAL_INFLUENCE:
        along = np.geomspace(influence / up.high, 1, 25)
        where.line(along, influence / along, ink="spread", width=1.5, opacity=0.7)
        where.text(1, influence, str(influence), anchor="end", offset=(0, 0.9), ink="spread")
    where.segments(0.0, misses[-1], leverage[-1], misses[-1], ink="density", dash="dash")
    where.segments(leverage[-1], 0.0, leverage[-1], misses[-1], ink="outlier", dash="dash")
    draw_points(where, good_points(), leverage[:-1], misses[:-1], size=3)
    where.points(leverage[-1], misses[-1], symbol="diamond", ink="outlier")
    where.summary = (
        f"The extra point has leverage {number(leverage[-1], 2)} and misses by {number(misses[-1], 3)}."
    )


_SCENES = {
    "double": _draw_doubling,
    "surprise": _draw_surprise,
    "words": _draw_influence,
    "explain": _draw_influence,
    "remember": _draw_influence,
}


def _placing(far: bool, miss: float) -> Callable[[Scene, PointKnobs], Changes]:
    def place(_: Scene, __: PointKnobs) -> Changes:
        x = FAR_X if far else middle()
        return {"knobs.x": x, "knobs.y": trend(x) + miss}

    return place


VIEW = View(
    draw,
    PointKnobs,
    {"outlier": _placing(False, 11), "leverage": _placing(True, 0), "both": _placing(True, -11)},
)
