"""Notices when y is 0 or 1, or a count, so that a model of probabilities suits it better than a density."""

import numpy as np

from whysquared.errors import InputError
from whysquared.stats.arrays import Floats, systematic_sample
from whysquared.stats.discrete.families import Bernoulli, Poisson
from whysquared.stats.linear.fitting import fit

FEWEST_COUNTS = 8
SMALL_COUNT = 3
# At least this share of the rows must be small counts, and have a Gaussian band that reaches below 0.
LEAST_SHARE = 0.1
TOP_RATING, FEWEST_AT_TOP = 10, 8
MAX_ROWS_JUDGED = 2000

ADVICE = {
    "bernoulli": "Every y is 0 or 1, so use a Bernoulli model.",
    "poisson": "y looks like a count, so try a Poisson model.",
}


def suited_family(x: Floats, y: Floats) -> str | None:
    """A key of `ADVICE`, or None. Prices can be whole numbers too, so counts must also lie close to 0."""
    if len(y) > 2 and Bernoulli().allows(y).all() and np.ptp(y):
        return Bernoulli.family
    if len(y) < FEWEST_COUNTS or not Poisson().allows(y).all() or _look_like_ratings(y):
        return None
    rows = systematic_sample(len(y), MAX_ROWS_JUDGED)
    try:
        return Poisson.family if _look_like_counts(x[rows], y[rows]) else None
    except InputError:
        return None


def _look_like_ratings(y: Floats) -> bool:
    """A rating scale starts at 1, or its answers pile up at its top, where counts would thin out."""
    top = y.max()
    at_top, just_below = int((y == top).sum()), int((y == top - 1).sum())
    return bool(top <= TOP_RATING and (y.min() > 0 or at_top >= max(just_below, FEWEST_AT_TOP)))


def _look_like_counts(x: Floats, y: Floats) -> bool:
    """Small values must repeat where a Gaussian band is below 0, or the spread must be Poisson's."""
    line, small = fit(x, y), y[y <= SMALL_COUNT]
    if len(small) >= LEAST_SHARE * len(y) and len(np.unique(small)) < len(small):
        return bool(np.mean(line.fitted < 2 * line.ml_scale) >= LEAST_SHARE)
    if line.fitted.min() >= 0:
        return False
    counts = fit(x, y, noise=Poisson())
    return counts.degrees_of_freedom >= 10 and 0.5 < counts.dispersion < 2
