"""Notices when y is 0 or 1, or a count, and when the models on screen do not suit it."""

from dataclasses import dataclass

import numpy as np

from whysquared import stats
from whysquared.errors import InputError
from whysquared.scene import Points

FEWEST_COUNTS = 8
SMALL_COUNT = 3
# At least this share of the rows must be small counts, and have a Gaussian band that reaches below 0.
LEAST_SHARE = 0.1
# Whole numbers from 1 to this are more often ratings than counts.
TOP_RATING = 10
MAX_ROWS_JUDGED = 2000


@dataclass(frozen=True)
class Offer:
    """A `family` to use in place of the models on screen, and the words that replace the verdict."""

    family: str
    headline: str
    reason: str


BERNOULLI = Offer(
    "bernoulli",
    "Every y is 0 or 1, so use a Bernoulli model.",
    "It fits the probability that y is 1. The models here allow y to be any number, so they are not ranked.",
)
POISSON = Offer(
    "poisson",
    "y looks like a count, so try a Poisson model.",
    "The models here allow values that no count can have, so they are not ranked.",
)
GAUSSIAN = Offer(
    "gaussian",
    "These models cannot give the values that y has.",
    "A Bernoulli model is for a y of 0 or 1, and a Poisson model is for counts. "
    "Gaussian noise allows any number.",
)


def suited_to(points: Points) -> Offer | None:
    """Prices and heights can be whole numbers too, so counts must also lie close to 0."""
    y = points.y
    if len(y) > 2 and stats.Bernoulli().allows(y).all() and np.ptp(y):
        return BERNOULLI
    if (
        len(y) < FEWEST_COUNTS
        or not stats.Poisson().allows(y).all()
        or (y.min() > 0 and y.max() <= TOP_RATING)
    ):
        return None
    try:
        return (
            POISSON if _look_like_counts(points[stats.systematic_sample(len(y), MAX_ROWS_JUDGED)]) else None
        )
    except InputError:
        return None


def _look_like_counts(points: Points) -> bool:
    """Small values must repeat where a Gaussian band is below 0, or the spread must be Poisson's."""
    line, small = stats.fit(points.x, points.y), points.y[points.y <= SMALL_COUNT]
    if len(small) >= LEAST_SHARE * len(points) and len(np.unique(small)) < len(small):
        return bool(np.mean(line.fitted < 2 * line.ml_scale) >= LEAST_SHARE)
    if line.fitted.min() >= 0:
        return False
    fit = stats.fit(points.x, points.y, noise=stats.Poisson())
    return fit.degrees_of_freedom >= 10 and 0.5 < fit.dispersion < 2
