"""Whether the residuals have the tails and the skew of the model's family."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from whysquared.stats.arrays import Floats
from whysquared.stats.diagnostics.assumptions.evidence import (
    BOUND,
    SIGNIFICANCE,
    Check,
    Evidence,
    Limits,
    Words,
    conclude,
)
from whysquared.stats.diagnostics.assumptions.residuals import CAP, Residuals
from whysquared.stats.diagnostics.wording import times_as
from whysquared.stats.families import Noise

# Sizes are ratios to what the family gives. Heavier tails cost least squares more than a robust fit.
TAIL_LIMITS, ROBUST_TAIL_LIMITS = Limits(slight=1.15, matters=1.25), Limits(slight=1.75, matters=1.75)
SKEW_LIMITS = Limits(slight=1.2, matters=1.4)
SIMULATIONS, SIMULATED_ROWS = 1000, 100

Statistic = Callable[[Floats, Noise], Floats]


def _tail_weight(ordered: Floats, noise: Noise) -> Floats:
    """The log of the largest tenth of the distances from the median, over the mean of the rest.

    Least squares feels their squares. A robust fit does not mind one huge outlier, and nor do logarithms.
    """
    sizes = np.sort(np.abs(_centred(ordered)))
    rest, largest = np.split(sizes, [sizes.shape[-1] * 9 // 10], axis=-1)
    top = np.log((largest**2).mean(axis=-1)) / 2 if noise.quadratic else np.log(largest).mean(axis=-1)
    weight: Floats = top - np.log(rest.mean(axis=-1))
    return weight


def _skew(ordered: Floats, _: Noise) -> Floats:
    """The log of the mean distance above the median over that below it, with extremes pulled in."""
    centred, n = _centred(ordered), ordered.shape[-1]
    limit = CAP * np.sort(np.abs(centred))[..., n // 2 : n // 2 + 1]
    limit = np.where(limit > 0, limit, np.inf)
    skew: Floats = np.log(centred.clip(0, limit).sum(axis=-1) / -centred.clip(-limit, 0).sum(axis=-1))
    return skew


def _centred(ordered: Floats) -> Floats:
    n = ordered.shape[-1]
    centred: Floats = ordered - ordered[..., (n - 1) // 2 : n // 2 + 1].mean(axis=-1, keepdims=True)
    return centred


def _quantiles(noise: Noise, shares: Floats) -> Floats:
    """Interpolated, because the exact quantiles of Student-t are slow."""
    grid = np.linspace(-13, 13, 521)
    return np.interp(logit(shares), grid, noise.quantile(expit(grid)))


@lru_cache(maxsize=256)
def _simulated(noise: Noise, n: int) -> dict[Statistic, Floats]:
    """The 1%, 50% and 99% points of each statistic, in seeded samples of n from the family."""
    samples = _quantiles(noise, np.sort(np.random.default_rng(0).random((SIMULATIONS, n))))
    return {each: np.quantile(each(samples, noise), [0.01, 0.5, 0.99]) for each in (_tail_weight, _skew)}


def _excess(statistic: Statistic, ordered: Floats, noise: Noise) -> tuple[float, float, float]:
    """How far the statistic is above the family's, that family's own, and the standard error on that side."""
    n = len(ordered)
    low, centre, high = _simulated(noise, min(n, SIMULATED_ROWS))[statistic]
    seen = float(np.nan_to_num(statistic(ordered, noise), nan=centre, posinf=20, neginf=-20))
    error = (high - centre if seen > centre else centre - low) / ndtri(0.99)
    if n > SIMULATED_ROWS:
        error *= math.sqrt(SIMULATED_ROWS / n)
        centre = statistic(_quantiles(noise, (np.arange(n) + 0.5) / n), noise)
    return seen - float(centre), float(centre), max(float(error), 1e-9)


def _sorted_noise(sample: Residuals) -> Floats:
    """Least squares would blur the shape of other noise, so a robust fit's own residuals are used."""
    if sample.fit.noise.quadratic or sample.allowances:
        return np.sort(sample.levelled[sample.informative])
    # Such a fit passes through, or very near, one row for each coefficient.
    return np.sort(sample.z[np.argpartition(np.abs(sample.z), len(sample.basis))[len(sample.basis) :]])


def check_shape(sample: Residuals) -> tuple[Check, Check]:
    """The tails and the symmetry."""
    ordered, noise = _sorted_noise(sample), sample.fit.noise.with_scale(None)
    tails, symmetry = _tails(ordered, noise), _symmetry(ordered, noise)
    return conclude("tails", *tails, sample.allowances), conclude("symmetry", *symmetry, sample.allowances)


def _family(noise: Noise) -> str:
    return f"{'Gaussian' if noise.quadratic else 'this model’s'} noise"


def _tails(ordered: Floats, noise: Noise) -> tuple[Evidence, Words]:
    """Only heavier tails count as a fault, since lighter ones do the fit no harm."""
    excess, _, error = _excess(_tail_weight, ordered, noise)
    limits, family = TAIL_LIMITS if noise.quadratic else ROBUST_TAIL_LIMITS, _family(noise)
    # Under the heavier tails that the bound must rule out, the statistic varies about twice as much.
    ratio, bound = np.exp([excess, excess + 2 * BOUND * error]).tolist()
    are_lighter = ndtr(excess / error) < SIGNIFICANCE
    lighter = f"the residuals have lighter tails than {family}"
    words = Words(
        f"the largest tenth of the residuals are {times_as(ratio, 'large')} as {family} would give",
        f"a ratio of {limits.matters} or more",
        f"the residuals have heavier tails than {family}",
        lighter if are_lighter else f"the residuals do not have clearly heavier tails than {family}",
        lighter if are_lighter else f"the tails of the residuals are not much heavier than those of {family}",
    )
    return Evidence(float(ndtr(-excess / error)), ratio, bound, limits), words


def _symmetry(ordered: Floats, noise: Noise) -> tuple[Evidence, Words]:
    excess, expected, error = _excess(_skew, ordered, noise)
    size, bound = np.exp([abs(excess), abs(excess) + BOUND * error]).tolist()
    evidence = Evidence(2 * float(ndtr(-abs(excess) / error)), size, bound, SKEW_LIMITS)
    if not np.allclose(noise.quantile(0.25), -noise.quantile(0.75)):
        return evidence, Words(
            f"the residuals reach {_reach(excess + expected)}, and this model expects {_reach(expected)}",
            f"a skew that differs from the model’s by a factor of {SKEW_LIMITS.matters}",
            "the residuals do not have the skew that this model assumes",
            "the skew of the residuals is not clearly different from this model’s",
            "the residuals have about the skew that this model assumes",
        )
    return evidence, Words(
        f"the residuals reach {_reach(excess)}",
        f"one side reaching {SKEW_LIMITS.matters} times as far as the other",
        f"the residuals are skewed, with a longer tail {'above' if excess > 0 else 'below'} the fit",
        "the residuals are not clearly skewed",
        "the residuals are about symmetric",
    )


def _reach(skew: float) -> str:
    far, near = ("above", "below") if skew > 0 else ("below", "above")
    return f"{times_as(math.exp(abs(skew)), 'far')} {far} their median as {near} it"
