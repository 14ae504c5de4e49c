"""A line plus noise: simulated house prices, and how they look when an assumption is false."""

import math
from dataclasses import asdict, dataclass
from functools import lru_cache

import numpy as np
from pydantic import Field

from whysquared.charts import Axis, Chart, Handle, Knobs, Picture, View, number
from whysquared.charts.parts import draw_bells, draw_fit, draw_histogram
from whysquared.lessons.noise_story.house_plane import AREAS, SIGMA, draw_plane, town_and_fit
from whysquared.lessons.shared import draw_line
from whysquared.scene import Changes, Scene
from whysquared.stats import Floats, Gaussian, fit, histogram
from whysquared.stats.simulation import Assumptions

BASE, RATE = 60.0, 2.0
"""The true line, in thousands of pounds and square metres."""
TOWN, SLICE = 400, 2_000
MYSTERY, MYSTERY_SEED = Assumptions(symmetric=False, one_spread=False), 2

AREA, PRICE = Axis("floor area x (m²)", 42, 230), Axis("price y (£1,000s)", 40, 600)
NOISE, RESIDUAL = Axis("noise ε (£1,000s)", -190, 190), Axis("residual r (£1,000s)", -150, 150)
REACH = 1_900.0
"""Square metres of chart for a density of 1."""
_BELLS_AT = np.array([0.12, 0.5, 0.88])
_Z = np.linspace(-3.4, 3.4, 49)


class StoryKnobs(Knobs):
    seed: int = Field(3, ge=0, le=2**32)
    houses: int = Field(11, ge=1, le=TOWN)
    sigma: float = Field(SIGMA, ge=20, le=60)
    area: float = Field(110.0, ge=AREAS[0], le=AREAS[1])
    split: float = Field(0.0, ge=0, le=1)
    turn: float = Field(35.0, ge=10, le=80)
    distance: bool = True
    independent: bool = True
    symmetric: bool = True
    light_tails: bool = True
    one_spread: bool = True

    @property
    def assumptions(self) -> Assumptions:
        return Assumptions(self.independent, self.symmetric, self.light_tails, self.one_spread)


@dataclass(frozen=True)
class Houses:
    area: Floats
    noise: Floats

    @property
    def price(self) -> Floats:
        return BASE + RATE * self.area + self.noise


@lru_cache(maxsize=32)
def _draws(assumptions: Assumptions, seed: int) -> tuple[Floats, Floats]:
    """Shuffled, so that any first few houses are of mixed sizes."""
    position, noise = assumptions.draw(TOWN, seed)
    order = np.random.default_rng(seed).permutation(TOWN)
    return position[order], noise[order]


def houses_of(knobs: StoryKnobs) -> Houses:
    """`split` draws the smaller and the larger half of the houses apart, and leaves their noise alone."""
    position, noise = _draws(knobs.assumptions, knobs.seed)
    squeeze = 1 - 0.65 * knobs.split
    position = np.where(position < 0.5, position * squeeze, 1 - (1 - position) * squeeze)
    return Houses(np.interp(position, (0, 1), AREAS)[: knobs.houses], knobs.sigma * noise[: knobs.houses])


def mystery_town() -> Houses:
    return houses_of(StoryKnobs(seed=MYSTERY_SEED, houses=TOWN, **asdict(MYSTERY)))


def _town_chart(picture: Picture, title: str) -> Chart:
    chart = picture.chart("data", title, AREA, PRICE)
    draw_line(chart, (BASE, RATE), ink="fit", width=3, label="True line")
    return chart


def _scatter(chart: Chart, x: Floats, y: Floats, opacity: float = 1.0) -> None:
    chart.points(x.round(1), y.round(1), ink="data", opacity=opacity)


def _draw_bell_at(chart: Chart, area: float, sigma: float, fill: float) -> None:
    at, noise = np.array([area]), Gaussian(sigma)
    centre = BASE + RATE * at
    draw_bells(chart, at, centre, noise, REACH, ink="density", fill=fill, width=2.5, label="Gaussian curve")


def _draw_counts(
    picture: Picture, name: str, title: str, across: Axis, values: Floats, bins: int, top: float = 0.019
) -> Chart:
    chart = picture.chart(name, title, across, Axis("", 0, top, "bare"))
    draw_histogram(chart, values, bins, ink="data" if across is PRICE else "residual", fill=0.4)
    return chart


def _draw_density(chart: Chart, sigma: float) -> None:
    chart.line(sigma * _Z, Gaussian(sigma).density(sigma * _Z), ink="density", width=2.5, label="Gaussian")


def draw_recipe(_: Scene, knobs: StoryKnobs, picture: Picture) -> None:
    """The newest house, with the bell that its noise came from."""
    houses = houses_of(knobs)
    chart = _town_chart(picture, "Simulated house prices")
    area, price, noise = houses.area[-1], houses.price[-1], houses.noise[-1]
    _draw_bell_at(chart, area, knobs.sigma, fill=0.2)
    if knobs.houses <= 40:
        on_line = houses.price - houses.noise
        chart.segments(houses.area, on_line, houses.area, houses.price, ink="residual", opacity=0.45)
    _scatter(chart, houses.area[:-1], houses.price[:-1])
    chart.segments(
        area, price - noise, area, price, ink="residual", width=4, label="Noise of the last house added"
    )
    chart.points(area, price, size=7, ink="data")
    # Whole thousands, so that the sum on the page adds up.
    mean, drawn = round(price - noise), round(noise)
    picture.say(price=mean + drawn, mean=mean, sign="−" if drawn < 0 else "+", noise=abs(drawn))
    chart.summary = (
        f"{knobs.houses} houses around a rising line. The last one costs {mean + drawn} thousand pounds. "
        f"At its floor area, the line gives {mean} thousand."
    )


def draw_slice(_: Scene, knobs: StoryKnobs, picture: Picture) -> None:
    """Many more houses of one size, as a histogram that stands sideways inside their bell."""
    area = round(knobs.area)
    houses, mean = houses_of(knobs), BASE + RATE * area
    prices = mean + Gaussian(knobs.sigma).sample(np.random.default_rng(area), SLICE)
    bars = histogram(prices, PRICE.low, PRICE.high, 46)
    chart = _town_chart(picture, "Prices at one floor area")
    _scatter(chart, houses.area, houses.price, 0.3)
    chart.vline(area, ink="density", width=1, dash="dash")
    ends, label = area + REACH * bars.density, f"{SLICE:,} houses of this size"
    chart.bars(area, bars.edges[:-1], ends, bars.edges[1:], ink="residual", fill=0.5, label=label)
    _draw_bell_at(chart, area, knobs.sigma, fill=0)
    chart.handles.append(Handle("Floor area", area, mean, "knobs.area", x_limits=AREAS, ink="density"))
    picture.say(3, area=area, mean=mean, sigma=knobs.sigma)
    picture.say(3, sample_mean=prices.mean(), sample_spread=prices.std())
    chart.summary = (
        f"At {area} m², the prices are Gaussian with mean {number(mean, 3)} "
        f"and standard deviation {number(knobs.sigma, 3)}."
    )


def _draw_bells_along(knobs: StoryKnobs, picture: Picture) -> None:
    """The true density of price at three areas, whichever assumptions hold."""
    houses, assumptions = houses_of(knobs), knobs.assumptions
    chart = _town_chart(picture, "House prices")
    at = np.interp(_BELLS_AT, (0, 1), AREAS)[:, None]
    spread = knobs.sigma * assumptions.spread(_BELLS_AT)[:, None]
    noise, density = assumptions.warp(_Z)
    across = at + 0.55 * REACH * density / spread
    across[:, [0, -1]] = at
    _scatter(chart, houses.area, houses.price, 0.8)
    along = BASE + RATE * at + spread * noise
    chart.shape(
        across.round(2), along.round(1), ink="density", fill=0.25, width=2, label="Distribution of price"
    )
    chart.summary = f"{knobs.houses} houses around a line. {_described(assumptions)}"


def _described(assumptions: Assumptions) -> str:
    signs = [
        (assumptions.independent, "Houses with similar floor areas have similar noise."),
        (assumptions.symmetric, "Most are a little below the line, and some far above."),
        (assumptions.light_tails, "A few are very far from the line."),
        (assumptions.one_spread, "The spread grows with the area."),
    ]
    return (
        " ".join(sign for kept, sign in signs if not kept)
        or "The spread is constant, and there is no pattern."
    )


def _draw_noise(picture: Picture, name: str, title: str, houses: Houses, assumptions: Assumptions) -> None:
    chart = picture.chart(
        name, title, Axis("floor area x (m²)", 45, 205), Axis("noise ε", NOISE.low, NOISE.high)
    )
    chart.hline(0, ink="fit")
    chart.points(houses.area.round(1), houses.noise.round(1), ink="residual", fill=1)
    chart.summary = f"Each house’s noise against its area. {_described(assumptions)}"


def draw_assumptions(_: Scene, knobs: StoryKnobs, picture: Picture) -> None:
    houses, picture.layout = houses_of(knobs), "hero"
    _draw_bells_along(knobs, picture)
    _draw_noise(picture, "noise", "The noise of each house", houses, knobs.assumptions)
    chart = _draw_counts(picture, "pooled", "Histogram of the noise", NOISE, houses.noise, 38, top=0.026)
    _draw_density(chart, knobs.sigma)
    below, far = np.mean(houses.noise < 0), np.count_nonzero(np.abs(houses.noise) > 3 * knobs.sigma)
    picture.say(below=f"{below:.0%}", far=int(far))
    chart.summary = f"{below:.0%} of the houses are below the line, and {far} are more than 3σ from it."


def draw_humps(_: Scene, knobs: StoryKnobs, picture: Picture) -> None:
    houses, picture.layout = houses_of(knobs.model_copy(update={"houses": TOWN})), "hero"
    best = fit(houses.area, houses.price)
    chart = picture.chart("data", "House prices", Axis(AREA.title, 45, 205), PRICE)
    draw_fit(chart, best, ink="fit", width=3, label="Least-squares line")
    _scatter(chart, houses.area, houses.price)
    chart.coefficients = best.coefficients
    chart.summary = f"Houses along one line, {'in two groups' if knobs.split > 0.3 else 'of all sizes'}."
    prices = _draw_counts(picture, "prices", "Histogram of the prices", PRICE, houses.price, 24, top=0.0075)
    middle = np.mean(np.abs(houses.price - (BASE + RATE * sum(AREAS) / 2)) < 50)
    prices.summary = f"A histogram in which {middle:.0%} of the prices lie within 50 thousand of the middle."
    _draw_residuals(picture, best.residuals)


def _draw_residuals(picture: Picture, residuals: Floats, bins: int = 21) -> None:
    spread = math.sqrt(np.mean(residuals**2))
    chart = _draw_counts(picture, "residuals", "Histogram of the residuals", RESIDUAL, residuals, bins)
    _draw_density(chart, spread)
    picture.say(3, spread=spread)
    chart.summary = (
        f"A histogram, and a Gaussian curve with the same standard deviation, {number(spread, 3)}."
    )


def draw_two_predictors(_: Scene, knobs: StoryKnobs, picture: Picture) -> None:
    picture.layout = "hero"
    town, best = town_and_fit(knobs.distance)
    draw_plane(picture, town, best, knobs.turn)
    _draw_residuals(picture, best.residuals, bins=13)


def draw_mystery(_: Scene, knobs: StoryKnobs, picture: Picture) -> None:
    picture.layout = "column"
    _draw_noise(picture, "mystery", "Noise in the unknown town", mystery_town(), MYSTERY)
    _draw_noise(picture, "noise", "Noise in your town", houses_of(knobs), knobs.assumptions)


def draw(_: Scene, knobs: StoryKnobs, picture: Picture) -> None:
    _draw_bells_along(knobs.model_copy(update={"houses": max(knobs.houses, 80)}), picture)


def add_house(_: Scene, knobs: StoryKnobs) -> Changes:
    return {"knobs.houses": min(knobs.houses + 1, TOWN)}


VIEW = View(draw, StoryKnobs, {"add-house": add_house})
