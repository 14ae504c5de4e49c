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
    variance_inflation,
)
from whysquared.stats.diagnostics.assumptions.residuals import CAP, Residuals
from whysquared.stats.diagnostics.wording import times_as
from whysquared.stats.families import Noise

# Sizes are ratios to what the family gives. Heavier tails cost least squares more than a robust fit.
TAIL_LIMITS, ROBUST_TAIL_LIMITS = Limits(slight=1.15, matters=1.25), Limits(slight=2.25, matters=1.75)
SKEW_LIMITS = Limits(slight=1.2, matters=1.4)
SIMULATIONS, SIMULATED_ROWS = 2000, 100

Statistic = Callable[[Floats, Noise], Floats]


def _tail_weight(ordered: Floats, noise: Noise) -> Floats:
    """The log of the largest tenth of the distances from the median, over the mean of the rest.

    Least squares feels their squares. A robust fit is meant for the odd huge outlier, so there the very
    largest is left out and the geometric mean is taken.
    """
    sizes = np.sort(np.abs(_centred(ordered)))[..., : None if noise.quadratic else -1]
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
    """The 0.5%, 50% and 99.5% points of each statistic, in seeded samples of n from the family."""
    samples = _quantiles(noise, np.sort(np.random.default_rng(0).random((SIMULATIONS, n))))
    return {each: np.quantile(each(samples, noise), [0.005, 0.5, 0.995]) for each in (_tail_weight, _skew)}


def _excess(
    statistic: Statistic, ordered: Floats, noise: Noise, inflation: float
) -> tuple[float, float, float]:
    """How far the statistic is above the family's, that family's own, and the standard error on that side."""
    n = len(ordered)
    low, centre, high = _simulated(noise, min(n, SIMULATED_ROWS))[statistic]
    seen = float(np.nan_to_num(statistic(ordered, noise), nan=centre, posinf=20, neginf=-20))
    error = (high - centre if seen > centre else centre - low) / ndtri(0.995) * math.sqrt(inflation)
    if n > SIMULATED_ROWS:
        error *= math.sqrt(SIMULATED_ROWS / n)
        centre = statistic(_quantiles(noise, (np.arange(n) + 0.5) / n), noise)
    return seen - float(centre), float(centre), max(float(error), 1e-9)


def check_shape(sample: Residuals, correlation: float = 0.0) -> tuple[Check, Check]:
    """The tails and the symmetry."""
    noise = sample.fit.noise.with_scale(None)
    if noise.quadratic or sample.allowances:
        every = free = sample.levelled[sample.informative]
    else:
        # Least squares would blur the shape of other noise, so a robust fit's own residuals are used.
        # It passes through, or very near, one row for each coefficient, which would lengthen the tails.
        every, k = sample.z, len(sample.basis)
        free = every[np.argpartition(np.abs(every), k)[k:]]
    tails = _tails(np.sort(free), noise, variance_inflation(correlation**4), sample.noun)
    # Each coefficient uses up a row, so the skew varies as it would in a smaller sample.
    inflation = variance_inflation(correlation**3) * sample.n / sample.freedom
    symmetry = _symmetry(np.sort(every), noise, inflation, sample.noun)
    return conclude("tails", *tails, sample.allowances), conclude("symmetry", *symmetry, sample.allowances)


def _family(noise: Noise) -> str:
    return f"{'Gaussian' if noise.quadratic else 'this model’s'} noise"


def _tails(ordered: Floats, noise: Noise, inflation: float, noun: str) -> tuple[Evidence, Words]:
    """Only heavier tails count as a fault, since lighter ones do the fit no harm."""
    excess, _, error = _excess(_tail_weight, ordered, noise, inflation)
    limits, family = TAIL_LIMITS if noise.quadratic else ROBUST_TAIL_LIMITS, _family(noise)
    # Under the heavier tails that the bound must rule out, the statistic varies about twice as much.
    ratio, bound = np.exp([excess, excess + 2 * BOUND * error]).tolist()
    are_lighter = ndtr(excess / error) < SIGNIFICANCE
    lighter = f"the residuals have lighter tails than {family}"
    largest = f"the largest {noun}" + " (apart from the single largest)" * (not noise.quadratic)
    words = Words(
        f"{largest} are {times_as(ratio, 'large')} as {family} would give, in proportion to the rest",
        f"a ratio of {limits.matters} or more",
        f"the residuals have heavier tails than {family}",
        lighter if are_lighter else f"the residuals do not have clearly heavier tails than {family}",
        lighter if are_lighter else f"the tails of the residuals are not much heavier than those of {family}",
    )
    return Evidence(float(ndtr(-excess / error)), ratio, bound, limits), words


def _symmetry(ordered: Floats, noise: Noise, inflation: float, noun: str) -> tuple[Evidence, Words]:
    excess, expected, error = _excess(_skew, ordered, noise, inflation)
    size, bound = np.exp([abs(excess), abs(excess) + BOUND * error]).tolist()
    evidence = Evidence(2 * float(ndtr(-abs(excess) / error)), size, bound, SKEW_LIMITS)
    if not np.allclose(noise.quantile(0.25), -noise.quantile(0.75)):
        return evidence, Words(
            f"the {noun} reach {_reach(excess + expected)}, and this model expects {_reach(expected)}",
            f"a skew that differs from the model’s by a factor of {SKEW_LIMITS.matters}",
            "the residuals do not have the skew that this model assumes",
            "the skew of the residuals is not clearly different from this model’s",
            "the residuals have about the skew that this model assumes",
        )
    return evidence, Words(
        f"the {noun} reach {_reach(excess)}",
        f"one side reaching {SKEW_LIMITS.matters} times as far as the other",
        f"the residuals are skewed, with a longer tail {'above' if excess > 0 else 'below'} the fit",
        "the residuals are not clearly skewed",
        "the residuals are about symmetric",
    )


def _reach(skew: float) -> str:
    far, near = ("above", "below") if skew > 0 else ("below", "above")
    return f"{times_as(math.exp(abs(skew)), 'far')} {far} their median as {near} it"
