"""Why noise is often Gaussian: the running sums of small effects, above a histogram of their totals."""

import math
from functools import cache, lru_cache, partial
from typing import Annotated

import numpy as np
from pydantic import Field

from whysquared.charts import Axis, Chart, Knobs, Picture, View, number
from whysquared.charts.parts import draw_histogram
from whysquared.lessons.shared import even_shares
from whysquared.scene import Scene
from whysquared.scene.model import one_of
from whysquared.stats import EFFECTS, QQ, Floats, Gaussian, Histogram, histogram, qq
from whysquared.stats.arrays import lazy
from whysquared.stats.simulation.experiments import distance_from_gaussian

SEED, ROWS, MAX_K = 2, 10_000, 40
EDGE = 4.0
FINITE_VARIANCE = [name for name in EFFECTS if name != "cauchy"]

_PATHS, _BINS = 20, 48
_PATH_TOP = 1.2
"""The height, on the histogram's scale, from which the paths fall."""
_TICKS = [(z, number(z)) for z in (-3, 0, 3)]
_ACROSS = Axis("noise ε", -EDGE, EDGE, ticks=[(z, number(z)) for z in range(-4, 5, 2)])
_Z = _ACROSS.grid(81).round(2)
_BELL = Gaussian().density(_Z).round(4)


class BellKnobs(Knobs):
    effect: Annotated[str, one_of(FINITE_VARIANCE)] = "skewed"
    cauchy: bool = False
    k: int = Field(1, ge=1, le=MAX_K)
    dominant: float = Field(1.0, ge=1, le=20)
    rows: int = Field(ROWS, ge=30, le=2 * ROWS)

    @property
    def kind(self) -> str:
        return "cauchy" if self.cauchy else self.effect

    @property
    def variance(self) -> float:
        """Of the undivided sum, if its effects have one."""
        return self.dominant**2 + self.k - 1

    @property
    def share(self) -> float:
        """The first effect's part of the variance."""
        return self.dominant**2 / self.variance

    @property
    def divisor(self) -> float:
        """What keeps the sum as wide as one effect. Cauchy widths add, where others' variances do."""
        return self.dominant + self.k - 1 if self.cauchy else math.sqrt(self.variance)


@lru_cache(maxsize=len(EFFECTS))
def _draws(kind: str, count: int) -> Floats:
    return EFFECTS[kind].quantile(np.random.default_rng(SEED).random(count))


@lru_cache(maxsize=16)
def _first_and_others(kind: str, k: int, rows: int) -> tuple[Floats, Floats]:
    """Each row's first effect, and the sum of its others. The draws are those of `stats.sum_effects`."""
    count = MAX_K * ROWS * math.ceil(k * rows / (MAX_K * ROWS))
    effects = _draws(kind, count)[: k * rows].reshape(k, rows)
    return effects[0].copy(), np.ones(k - 1).dot(effects[1:])


class Sums:
    """The sums for one setting of the knobs. Each summary is computed when it is first needed."""

    def __init__(self, knobs: BellKnobs) -> None:
        first, others = _first_and_others(knobs.kind, knobs.k, knobs.rows)
        self.knobs, self.values = knobs, (knobs.dominant * first + others) / knobs.divisor

    @lazy
    def distance(self) -> float:
        return distance_from_gaussian(np.sort(self.values))

    @lazy
    def qq(self) -> QQ:
        return qq(self.values, max_points=70 if self.knobs.cauchy else 200)

    @lazy
    def bars(self) -> tuple[Histogram, float]:
        return _binned(self.knobs, self.values)


sums_of = lru_cache(maxsize=64)(Sums)


def noise_of(knobs: BellKnobs) -> Floats:
    return sums_of(knobs).values


@cache
def _evenly_drawn(kind: str) -> Floats:
    """One effect's distribution, free of sampling noise."""
    return EFFECTS[kind].quantile(even_shares(100_000))


@cache
def skewness(effect: str) -> float:
    return abs(round(float(np.mean(_evenly_drawn(effect) ** 3)), 2))


@cache
def _path_effects(kind: str) -> Floats:
    return EFFECTS[kind].quantile(np.random.default_rng(7).random((_PATHS, MAX_K)))


def _draw_paths(chart: Chart, knobs: BellKnobs, landing: float) -> None:
    """A few sums in the making: one sideways move for each effect."""
    moves = _path_effects(knobs.kind)[:, : knobs.k] / knobs.divisor
    moves[:, 0] *= knobs.dominant
    x = np.column_stack([np.zeros(_PATHS), moves.cumsum(axis=1)]).round(2)
    # The first effect gets room in step with its size, or a giant's move would lie flat.
    fallen = np.concatenate([[0], knobs.dominant + np.arange(knobs.k)])
    y = (_PATH_TOP - (_PATH_TOP - landing) * fallen / fallen[-1]).round(3)
    chart.line(x[1:], y, ink="guess", width=1, opacity=0.38)
    chart.line(x[0], y, ink="guess", width=2.5, label="One house")
    if knobs.dominant > 1:
        chart.line(x[:, :2], y[:2], ink="outlier", width=2, label="First effect")
    chart.points(x[0, :-1], y[:-1], ink="guess", size=2.5)
    chart.points(x[:, -1], landing, ink="residual", size=3.2)


def _binned(knobs: BellKnobs, noise: Floats) -> tuple[Histogram, float]:
    """The histogram of the sums, and half the width of its bars."""
    if knobs.kind != "coin":
        return histogram(noise, -EDGE, EDGE, _BINS), EDGE / _BINS
    # Coin flips reach only evenly spaced totals: ordinary bins would catch one here and two there.
    spacing = 2 / knobs.divisor
    each_side = math.ceil(EDGE / spacing) + 1
    middle = (knobs.dominant + knobs.k - 1) / knobs.divisor % spacing
    low, bins = middle - (each_side + 0.499) * spacing, 2 * each_side + 1
    return histogram(noise, low, low + bins * spacing, bins), min(spacing / 2, 0.12)


def _draw_sums(picture: Picture, knobs: BellKnobs, noise: Floats) -> None:
    combined = "average" if knobs.cauchy else "sum"
    title = "Noise from one effect" if knobs.k == 1 else f"The {combined} of {knobs.k} effects"
    chart = picture.chart("sums", title, _ACROSS, Axis("", 0, _PATH_TOP + 0.03, "bare"))
    bars, half = sums_of(knobs).bars
    left, right = bars.centres - half, bars.centres + half
    chart.bars(left, 0, right, bars.density, ink="residual", fill=0.45, label=f"{knobs.rows:,} houses")
    chart.line(_Z, _BELL, ink="density", width=3, label="Gaussian")
    _draw_paths(chart, knobs, landing=min(max(0.55, bars.density.max() + 0.05), 1.0))

    beyond, gap = np.count_nonzero(np.abs(noise) > EDGE) / knobs.rows, sums_of(knobs).distance
    picture.say(beyond=f"{beyond:.2%}", gap="–" if knobs.cauchy else f"{gap:.1%}")
    chart.summary = f"A histogram of the noise of {knobs.rows:,} houses. "
    if knobs.cauchy:
        chart.summary += f"{beyond:.0%} of the values are outside the chart."
    else:
        chart.summary += f"Its distance from a Gaussian is {gap:.1%}."


def draw_one_effect(_: Scene, __: BellKnobs, picture: Picture) -> None:
    across = Axis("effect z", -2, EDGE + 1)
    chart = picture.chart(
        "effect", "Histogram of one effect, for many houses", across, Axis("", 0, 1, "bare")
    )
    draw_histogram(chart, noise_of(BellKnobs()), 42, ink="guess", fill=0.45)
    chart.summary = "Most values are a little below zero, and there is a long tail on the right."


@cache
def _effect_outline(kind: str) -> tuple[Floats, Floats]:
    # At this many bins the flat and the skewed effect both end on an edge, so neither has a notch.
    bars = histogram(_evenly_drawn(kind), -EDGE, EDGE, 120)
    return bars.edges.repeat(2)[1:-1].round(2), (bars.density / bars.density.max()).repeat(2).round(3)


def _draw_effect(picture: Picture, kind: str) -> None:
    across = Axis("effect z", -EDGE, EDGE, ticks=_TICKS)
    chart = picture.chart("effect", "Shape of each effect", across, Axis("", 0, 1.1, "bare"))
    chart.band(*_effect_outline(kind), 0.0, ink="guess", fill=0.3, width=1.5)
    chart.summary = f"The distribution of a single effect: {EFFECTS[kind].label}."


def _draw_qq(picture: Picture, knobs: BellKnobs) -> None:
    across = Axis("expected Gaussian value", -4.2, 4.2, ticks=_TICKS)
    up = Axis("noise ε", -7, 7, ticks=[(z, number(z)) for z in (-6, -3, 0, 3, 6)])
    chart = picture.chart("qq", "Q-Q plot", across, up)
    ranked = sums_of(knobs).qq
    chart.line(across.grid(2), across.grid(2), ink="density", width=2)
    chart.points(ranked.expected.round(2), ranked.observed.round(2), ink="residual", size=2.2)
    chart.summary = (
        f"The sums go from {number(ranked.observed[0], 2)} to {number(ranked.observed[-1], 2)}. Gaussian "
        f"values would go from {number(ranked.expected[0], 2)} to {number(ranked.expected[-1], 2)}."
    )


def draw(_: Scene, knobs: BellKnobs, picture: Picture, effect: bool = True, qq_plot: bool = True) -> None:
    noise, picture.layout = noise_of(knobs), "hero"
    picture.say(k=knobs.k, share=f"{knobs.share:.1%}")
    _draw_sums(picture, knobs, noise)
    if effect:
        _draw_effect(picture, knobs.kind)
    if qq_plot:
        _draw_qq(picture, knobs)


def draw_with_skewness(scene: Scene, knobs: BellKnobs, picture: Picture) -> None:
    draw(scene, knobs, picture)
    noise, skew = noise_of(knobs), skewness(knobs.effect)
    picture.say(2, skew=skew, fading=skew / math.sqrt(knobs.k))
    picture.say(measured=round(float(np.mean(noise * noise * noise)), 2))


draw_without_qq, draw_qq_only = partial(draw, qq_plot=False), partial(draw, effect=False)
VIEW = View(draw, BellKnobs)
