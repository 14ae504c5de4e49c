"""Squared error finds the mean: one predicted time under a sample, then one in each slice of x."""

from functools import cache, lru_cache, partial
from typing import Literal

import numpy as np
from pydantic import Field

from whysquared.charts import Axis, Chart, Handle, Knobs, Picture, View, number
from whysquared.charts.parts import draw_fit
from whysquared.lessons.finds_the_mean import deliveries
from whysquared.lessons.finds_the_mean.deliveries import CLOSES, COUNT, OPENS, evening, mean_time, times
from whysquared.lessons.shared import even_shares, percent
from whysquared.scene import Changes, Scene
from whysquared.stats import Fit, Floats, Gaussian, Laplace, Noise, Quantile, fit

MINUTES = Axis("delivery time y (minutes)", 0, 90)
QUOTES = Axis("predicted time a (minutes)", MINUTES.low, MINUTES.high)
HOURS = Axis(
    "time of day x, when the order is made",
    OPENS,
    CLOSES,
    ticks=[(hour, f"{hour}:00") for hour in range(19, 22)],
)
HOURLY = ("first", "second", "third", "fourth")
HOURLY_STEP = "slices"
"""The step with a quote for each hour, where the button moves all four."""
NEAR = 0.6
"""In minutes: a slice's quote this close to its mean has found it."""
LATE, EARLY = 20, 5
"""What a minute costs the shop in the challenge, in cents."""
LOSS_NAMES = {
    "squared": "Mean squared error (MSE)",
    "absolute": "Mean absolute error (MAE)",
    "pinball": "Mean pinball loss",
}


class MeanKnobs(Knobs):
    quote: float = Field(50.0, ge=MINUTES.low, le=MINUTES.high)
    sample: Literal["skewed", "bell", "humps", "flat"] = "skewed"
    loss: Literal["squared", "absolute", "pinball"] = "squared"
    tau: float = Field(0.5, ge=0.05, le=0.95)
    first: float = Field(40.0, ge=MINUTES.low, le=MINUTES.high)
    second: float = Field(45.0, ge=MINUTES.low, le=MINUTES.high)
    third: float = Field(25.0, ge=MINUTES.low, le=MINUTES.high)
    fourth: float = Field(50.0, ge=MINUTES.low, le=MINUTES.high)
    slices: int = Field(12, ge=1, le=60)

    @property
    def noise(self) -> Noise | None:
        """The noise whose penalty is the chosen loss, or None for squared error."""
        return {"squared": None, "absolute": Laplace(), "pinball": Quantile(tau=self.tau)}[self.loss]

    def cost(self, quotes: Floats | float) -> Floats:
        """The average loss over the sample, for each quote."""
        residuals = times(self.sample) - np.reshape(quotes, (-1, 1))
        costs: Floats = (self.noise.penalty(residuals) if self.noise else residuals**2).mean(axis=1)
        return costs

    @property
    def best(self) -> float:
        return _best_constant(self.sample, self.noise or Gaussian())


@lru_cache(maxsize=512)
def _best_constant(sample: str, noise: Noise) -> float:
    """Found by fitting, so that its being the mean or a quantile is a result."""
    y = times(sample)
    return round(float(fit(y, y, degree=0, noise=noise).coefficients[0]), 9)


def shop_cost(y: Floats, quote: float) -> float:
    """In cents per delivery, rounded as shown so that a verdict agrees with its number."""
    return round(float(np.maximum(LATE * (y - quote), EARLY * (quote - y)).mean()), 1)


def _say(picture: Picture, knobs: MeanKnobs, quote: float) -> None:
    y = times(knobs.sample)
    picture.say(3, quote=f"{quote:.1f}", mean=y.mean(), kept=percent((y <= quote).mean()))
    picture.say(cost=f"{knobs.cost(quote)[0]:.{3 if knobs.noise else 2}f}", shop=f"{shop_cost(y, quote):.1f}")
    total, variance = round(float(((y - quote) ** 2).mean()), 1), round(float(y.var()), 1)
    picture.say(5, total=total, variance=variance, excess=round(total - variance, 1))
    picture.say(3, late=knobs.tau, early=1 - knobs.tau)


def draw(_: Scene, knobs: MeanKnobs, picture: Picture, split: bool = False, at_best: bool = False) -> None:
    """The sample above its average loss, which `split` divides into variance and squared bias."""
    _mark_centres(_draw_quote(knobs, picture, split, at_best), knobs)


def draw_unmarked(_: Scene, knobs: MeanKnobs, picture: Picture) -> None:
    _draw_quote(knobs, picture, split=False, at_best=False)


def _draw_quote(knobs: MeanKnobs, picture: Picture, split: bool, at_best: bool) -> tuple[Chart, Chart]:
    quote, picture.layout = knobs.best if at_best else knobs.quote, "banner"
    _say(picture, knobs, quote)
    sample = (_draw_residuals if at_best or knobs.noise else _draw_balance)(picture, knobs, quote)
    if not at_best:
        height = sample.y.low + 0.1 * sample.y.span
        sample.handles.append(Handle("Your prediction", quote, height, sets_x="knobs.quote"))
    return sample, _draw_cost(picture, knobs, quote, split)


def draw_deliveries(_: Scene, knobs: MeanKnobs, picture: Picture) -> None:
    y = times(knobs.sample)
    _say(picture, knobs, knobs.quote)
    chart = picture.chart(
        "sample", f"The times of {COUNT} past deliveries", MINUTES, Axis("number of deliveries", -0.8, 10.5)
    )
    counts, edges = np.histogram(y, MINUTES.grid(19))
    chart.bars(edges[:-1], 0.0, edges[1:], counts.astype(float), ink="density", fill=0.4)
    chart.points(y, -0.4, symbol="tick")
    chart.summary = (
        f"The fastest delivery takes {y[0]:g} minutes and the slowest takes {y[-1]:g}. Most are fast."
    )


def _padded_axis(title: str, low: float, high: float, ticks: dict[float, str]) -> Axis:
    """Labels of one length give stacked charts one margin, so that the quote lines up across them."""
    return Axis(title, low, high, ticks=[(value, text.rjust(4)) for value, text in ticks.items()])


@cache
def _stacked(shape: str) -> Floats:
    """Each dot's height in a pile: the lowest at which it touches no other."""
    last: dict[int, float] = {}
    levels: list[int] = []
    for time in times(shape):
        levels.append(next(level for level in range(COUNT) if time - last.get(level, -9) > 2.6))
        last[levels[-1]] = time
    return np.array([level + 0.7 for level in levels])


def _draw_balance(picture: Picture, knobs: MeanKnobs, quote: float) -> Chart:
    """The sample on a board, which tips towards the side whose residuals add up to more."""
    y = times(knobs.sample)
    up = _padded_axis("deliveries", -3, 7.5, {0: ""})
    chart = picture.chart("sample", "Each dot is one delivery", MINUTES, up)
    ends = np.array([4.0, 89.0])
    tilt = 2.4 * np.tanh((quote - y.mean()) / 8) / np.abs(ends - quote).max()
    chart.shape(quote + np.array([-2.5, 0, 2.5]), (-3, 0, -3), ink="guess", fill=0.25)
    chart.line(ends, tilt * (ends - quote), ink="ghost", width=3)
    chart.points(y, _stacked(knobs.sample) + tilt * (y - quote), size=5)
    state = "balances" if abs(quote - y.mean()) < NEAR else f"tips to the {'left' if tilt > 0 else 'right'}"
    chart.summary = f"With a prediction of {quote:.1f} minutes, the board under the dots {state}."
    return chart


def _draw_residuals(picture: Picture, knobs: MeanKnobs, quote: float) -> Chart:
    """One segment for each delivery, from the quickest up, as thick as its cost a minute."""
    y, ranks = times(knobs.sample), even_shares(COUNT)
    shares = _padded_axis("share of deliveries", -0.04, 1.04, {0: "0%", 0.5: "50%", 1: "100%"})
    chart = picture.chart("sample", "The residuals, in order", MINUTES, shares)
    late, tau = y > quote, knobs.tau if knobs.loss == "pinball" else 0.5
    if knobs.noise:
        chart.hline(tau, ink="quantile", dash="dot", width=1.5)
    sides = (~late, "early or on time", "density", 1 - tau), (late, "late", "residual", tau)
    for side, name, ink, weight in sides:
        label, width = f"{side.sum()} {name}", 0.5 + 2.5 * weight
        chart.segments(y[side], ranks[side], quote, ranks[side], ink=ink, width=width, label=label)
    chart.vline(quote, ink="guess", width=2.5)
    chart.points(y, ranks, size=3)
    chart.summary = f"With a prediction of {quote:.1f} minutes, {late.sum()} of {COUNT} deliveries are late."
    return chart


def _draw_cost(picture: Picture, knobs: MeanKnobs, quote: float, split: bool) -> Chart:
    y, cost = times(knobs.sample), float(knobs.cost(quote)[0])
    tick = {"squared": 500, "absolute": 15, "pinball": 8}[knobs.loss]
    name = {"squared": "MSE", "absolute": "MAE", "pinball": "mean loss"}[knobs.loss]
    losses = _padded_axis(name, 0, 3 * tick, {count * tick: str(count * tick) for count in range(4)})
    chart = picture.chart("cost", LOSS_NAMES[knobs.loss], QUOTES, losses)
    quotes = np.concatenate([[QUOTES.low], y, [QUOTES.high]]) if knobs.noise else QUOTES.grid(91)
    costs = knobs.cost(quotes).round(3)
    if split and not knobs.noise:
        chart.band(QUOTES.grid(2), y.var(), 0.0, ink="spread", fill=0.2, width=1, label="Variance")
        chart.band(quotes, costs, y.var(), ink="guess", width=0, label="(μ − a)²")
        chart.segments(quote, y.var(), quote, cost, ink="guess", width=3)
    else:
        chart.segments(quote, 0.0, quote, cost, ink="guess", dash="dash")
    chart.line(quotes, costs, ink="residual", width=3)
    chart.points(quote, cost, ink="guess", size=6)
    chart.summary = (
        f"Your mean loss is {number(cost)}. The lowest is at a prediction of {knobs.best:.1f} minutes."
    )
    return chart


def _mark_centres(charts: tuple[Chart, Chart], knobs: MeanKnobs) -> None:
    """The mean, and the loss's own best prediction where that differs. The lower legend names them."""
    sample, cost = charts
    mean = float(times(knobs.sample).mean())
    for chart, label in ((sample, ""), (cost, f"Mean = {mean:.1f}")):
        chart.vline(mean, ink="fit", dash="dash", width=1.5, label=label)
    if knobs.noise:
        best, name = knobs.best, "Median" if knobs.loss == "absolute" else f"{knobs.tau:.2f} quantile"
        for chart, label in ((sample, ""), (cost, f"{name} = {best:.1f}")):
            chart.vline(best, ink="quantile", width=1.5, label=label)


def slice_means(count: int) -> tuple[Floats, Floats, Floats]:
    """The edges of equal slices of the evening, and the mean and variance of the times in each."""
    hours, y = evening()
    edges = np.linspace(OPENS, CLOSES, count + 1)
    inside = edges[1:-1].searchsorted(hours, side="right")
    sizes = np.bincount(inside)
    means = np.bincount(inside, y) / sizes
    return edges, means, np.bincount(inside, (y - means[inside]) ** 2) / sizes


def _draw_evening(picture: Picture, title: str) -> Chart:
    chart = picture.chart("evening", title, HOURS, Axis(MINUTES.title, 0, 80))
    chart.points(*evening(), size=2.2, opacity=0.6)
    return chart


def draw_hours(_: Scene, knobs: MeanKnobs, picture: Picture) -> None:
    _say(picture, knobs, knobs.quote)
    edges, means, variances = slice_means(len(HOURLY))
    quotes, middles = np.array([getattr(knobs, name) for name in HOURLY]), edges[:-1] + 0.5
    excess, found = (means - quotes) ** 2, np.abs(means - quotes) < NEAR
    picture.layout = "banner"
    picture.say(avoidable=f"{excess.mean():.1f}")
    chart = _draw_evening(picture, "Each dot is one delivery")
    chart.segments(edges[1:-1], chart.y.low, edges[1:-1], chart.y.high, ink="ghost", width=1)
    chart.segments(edges[:-1], quotes, edges[1:], quotes, ink="guess", width=3, label="Your predictions")
    chart.summary = f"{found.sum()} of the {len(HOURLY)} predictions are at the mean of their own hour."
    bars = picture.chart("towers", "The MSE in each hour", HOURS, Axis("MSE", 0, 800))
    left, right = middles - 0.3, middles + 0.3
    bars.bars(left, 0.0, right, variances, ink="spread", fill=0.3, label="Variance")
    bars.bars(left, variances, right, variances + excess, ink="guess", label="(μ − a)²")
    bars.summary = f"Better predictions could lower the MSE by {excess.mean():.1f} on average."
    for index, name in enumerate(HOURLY):
        label = f"Prediction for the {name} hour"
        chart.handles.append(Handle(label, middles[index], quotes[index], sets_y=f"knobs.{name}", grip=True))
        if found[index]:
            text = f"mean = {number(means[index], 3)}"
            bars.text(middles[index], variances[index], text, anchor="middle", offset=(0, 1), ink="fit")


@cache
def best_line() -> Fit:
    return fit(*evening())


def draw_curve(_: Scene, knobs: MeanKnobs, picture: Picture) -> None:
    _say(picture, knobs, knobs.quote)
    edges, means = slice_means(knobs.slices)[:2]
    chart = _draw_evening(picture, "The mean at each x")
    hours, grid = evening()[0], chart.x.grid(81)
    chart.line(grid, mean_time(grid).round(2), ink="truth", width=2.5, dash="dash", label="True mean")
    draw_fit(chart, best_line(), ink="fit", width=3, label="Least-squares line")
    chart.line(edges.repeat(2)[1:-1], means.repeat(2), ink="guess", width=3, label="Mean of each slice")
    stairs = means[edges[1:-1].searchsorted(hours, side="right")]
    gaps = [float(np.abs(curve - mean_time(hours)).mean()) for curve in (stairs, best_line().fitted)]
    picture.say(stairs_gap=f"{gaps[0]:.2f}", line_gap=f"{gaps[1]:.2f}")
    chart.summary = (
        f"The true mean rises and then falls. On average the slice means are {gaps[0]:.2f} minutes from it, "
        f"and the straight line is {gaps[1]:.2f} minutes from it."
    )


def draw_candidates(_: Scene, knobs: MeanKnobs, picture: Picture) -> None:
    _say(picture, knobs, knobs.quote)
    chart = _draw_evening(picture, "Three possible predictions")
    grid = chart.x.grid(81)
    chart.line(grid, mean_time(grid).round(2), ink="fit", width=3, dash="dash", label="Mean")
    median, mode = (deliveries.quantile_time(share, grid).round(2) for share in (0.5, 0))
    chart.line(grid, median, ink="quantile", width=3, label="Median")
    chart.line(grid, mode, ink="density", width=3, dash="dot", label="Most common time")
    chart.summary = "At every hour the mean is above the median, which is above the most common time."


def go_to_least(scene: Scene, knobs: MeanKnobs) -> Changes:
    if scene.step != HOURLY_STEP:
        return {"knobs.quote": knobs.best}
    means = slice_means(len(HOURLY))[1]
    return {f"knobs.{name}": float(mean) for name, mean in zip(HOURLY, means, strict=True)}


draw_split, draw_at_best = partial(draw, split=True), partial(draw, at_best=True)
VIEW = View(draw, MeanKnobs, {"least": go_to_least})
