"""Made-up delivery times, in minutes: small samples of several shapes, and a whole evening's."""

import math
from functools import cache

import numpy as np

from whysquared.lessons.shared import even_shares
from whysquared.stats import Floats, Gaussian, simulate

COUNT = 31
"""A prime, so that no quantile at a whole percentage is tied."""
OPENS, CLOSES = 18.0, 22.0
SPREAD = 0.33
"""Of the evening’s times, as a share of their mean."""


def _bell(count: int) -> Floats:
    return Gaussian().quantile(even_shares(count))


@cache
def times(shape: str) -> Floats:
    """In ascending order."""
    shapes: dict[str, Floats] = {
        "skewed": 11 + 11 * np.exp(0.9 * _bell(COUNT)),
        "bell": 45 + 8 * _bell(COUNT),
        "humps": np.concatenate([20 + 4 * _bell(18), 66 + 4 * _bell(COUNT - 18)]),
        "flat": 30 + 50 * even_shares(COUNT),
    }
    return shapes[shape].round(1)


def mean_time(hour: Floats) -> Floats:
    """The true mean at each hour, which peaks in the rush."""
    rush: Floats = np.exp(-(((hour - 20.5) / 0.85) ** 2))
    return 20 + 22 * rush


def quantile_time(share: float, hour: Floats) -> Floats:
    """The true quantile at each hour. The noise is exponential, so its peak is at a share of 0."""
    minutes: Floats = mean_time(hour) * (1 - SPREAD * (1 + math.log1p(-share)))
    return minutes


@cache
def evening() -> tuple[Floats, Floats]:
    """Hours and times. The noise is skewed, and wider in the rush."""
    noise = simulate(n=600, seed=3, sigma=SPREAD, shape="skewed", coefficients=(0,), x_range=(OPENS, CLOSES))
    hours = noise.x.round(3)
    return hours, (mean_time(hours) * (1 + noise.y)).round(1)
