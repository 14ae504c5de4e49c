"""Whether the residuals have the tails and the skew of the model's family."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from whysquared.stats.arrays import Floats, Indices
from whysquared.stats.diagnostics.assumptions.evidence import (
    BOUND,
    Check,
    Evidence,
    Words,
    conclude,
    variance_inflation,
)
from whysquared.stats.diagnostics.assumptions.residuals import CAP, SIGNIFICANCE, Residuals
from whysquared.stats.diagnostics.wording import compared, multiple
from whysquared.stats.families import Noise

# The limits are ratios to the family's own value. Heavy tails harm least squares more than a robust fit.
TAIL_LIMIT, ROBUST_TAIL_LIMIT, SKEW_LIMIT = 1.25, 1.75, 1.4
# A robust fit is meant for data with some outliers, so its tails are broken only from this ratio.
ROBUST_TOLERANCE = 2.25
# Fewer rows than this often hold nothing from the tails, however heavy those are.
MIN_TAIL_ROWS = 50
SIMULATIONS, SIMULATED_ROWS = 2000, 100

Statistic = Callable[[Floats, Noise], Floats]


def _tail_weight(ordered: Floats, noise: Noise) -> Floats:
    """The log of the largest tenth of the distances from the median, over the mean of the rest.

    For least squares, that tenth is measured by its root mean square. A robust fit is meant to bear the odd
    huge outlier, so there the geometric mean is taken, without the very largest.
    """
    sizes = np.sort(np.abs(_centred(ordered)))[..., : None if noise.quadratic else -1]
    rest, largest = np.split(sizes, [sizes.shape[-1] * 9 // 10], axis=-1)
    top = np.log((largest**2).mean(axis=-1)) / 2 if noise.quadratic else np.log(largest).mean(axis=-1)
    weight: Floats = top - np.log(rest.mean(axis=-1))
    return weight


def _skew(ordered: Floats, _: Noise, cap: float = CAP) -> Floats:
    """The log of the mean distance above the median over that below it, with extremes pulled in."""
    centred, n = _centred(ordered), ordered.shape[-1]
    limit = cap * np.sort(np.abs(centred))[..., n // 2 : n // 2 + 1]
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
        every = free = sample.leverage_adjusted[sample.informative]
    else:
        # Least squares would blur the shape of other noise, so a robust fit's own residuals are used.
        # It passes through, or very near, one row for each coefficient, which would lengthen the tails.
        every, k = sample.z, len(sample.basis)
        free = every[np.argpartition(np.abs(every), k)[k:]]
    tails = _tails(sample, np.sort(free), noise, variance_inflation(correlation**4))
    # Each coefficient uses up a row, so the skew varies as it would in a smaller sample.
    inflation = variance_inflation(correlation**3) * sample.n / sample.freedom
    return tails, _symmetry(sample, np.sort(every), noise, inflation)


def _plain_tails(values: Floats, noise: Noise) -> tuple[int, float]:
    """How many make the largest tenth, and their mean size over that of the others."""
    sizes = np.sort(np.abs(values))[: None if noise.quadratic else -1]
    rest, largest = np.split(sizes, [len(sizes) * 9 // 10])
    top = largest.mean() if noise.quadratic else np.exp(np.log(largest).mean())
    return len(largest), float(top / rest.mean())


def _tails_seen(sample: Residuals, noise: Noise, family: str) -> tuple[str, list[int]]:
    """The clause, and the rows that it names."""
    count, ratio = _plain_tails(sample.plain, noise)
    rows = sample.outliers[:0]
    opening = "" if noise.quadratic else "apart from the most extreme one, "
    # Outliers can pull least squares so far that their own residuals look ordinary.
    can_be_masked = noise.quadratic and len(sample.outliers)
    if can_be_masked and (unmasked := _plain_tails(sample.cleaned, noise)[1]) > 1.5 * ratio:
        ratio, rows = unmasked, sample.outliers
        opening = f"measured from a fit that ignores {sample.named(rows)}, "
    _, expected = _plain_tails(_quantiles(noise, (np.arange(sample.n) + 0.5) / sample.n), noise)
    largest = f"{count:,} largest {sample.noun} are on average"
    if not noise.quadratic:
        largest = f"geometric mean of the {count:,} largest {sample.noun} is"
    if count == 1:
        largest = f"largest {sample.noun.removesuffix('s')} is"
    seen = f"{opening}the {largest} {multiple(ratio)} as large as the average of the others"
    return f"{seen}. With {family}, about {multiple(expected)} is usual", sample.row_numbers(rows)


def _tails(sample: Residuals, ordered: Floats, noise: Noise, inflation: float) -> Check:
    """Only heavier tails count as a fault, since lighter ones do the fit no harm."""
    excess, _, error = _excess(_tail_weight, ordered, noise, inflation)
    limit = TAIL_LIMIT if noise.quadratic else ROBUST_TAIL_LIMIT
    family = f"{'Gaussian' if noise.quadratic else 'this model’s'} noise"
    # Under the heavier tails that the bound must rule out, the statistic varies about twice as much.
    ratio, bound = np.exp([excess, excess + 2 * BOUND * error]).tolist()
    are_lighter = ndtr(excess / error) < SIGNIFICANCE
    lighter = f"the residuals have lighter tails than {family}"
    seen, rows = _tails_seen(sample, noise, family)
    heavier = "a smaller ν" if noise.family == "student_t" else "Student-t noise"
    words = Words(
        seen,
        "tails that are heavy enough to matter",
        f"Try {heavier}, and look at the rows with the largest residuals.",
        f"the residuals have heavier tails than {family}",
        lighter if are_lighter else f"the residuals do not have clearly heavier tails than {family}",
        lighter if are_lighter else f"the tails of the residuals are not much heavier than those of {family}",
    )
    bound = bound if sample.n >= MIN_TAIL_ROWS else math.inf
    tolerated = 0.0 if noise.quadratic else ROBUST_TOLERANCE
    evidence = Evidence(float(ndtr(-excess / error)), ratio, bound, limit, tolerated=tolerated)
    check = conclude("tails", evidence, words, sample)
    return replace(check, rows=sorted(check.rows + rows))


def _symmetry(sample: Residuals, ordered: Floats, noise: Noise, inflation: float) -> Check:
    excess, expected, error = _excess(_skew, ordered, noise, inflation)
    size, bound = np.exp([abs(excess), abs(excess) + BOUND * error]).tolist()
    evidence = Evidence(2 * float(ndtr(-abs(excess) / error)), size, bound, SKEW_LIMIT)

    def plain_skew(shown: Residuals, _: Indices) -> float:
        return float(np.nan_to_num(_skew(np.sort(shown.plain), noise, np.inf), posinf=20, neginf=-20))

    skew, shown = sample.measure(plain_skew, excess + expected, 0.2)
    far, near = ("above", "below") if skew > 0 else ("below", "above")
    seen = f"the {sample.noun} {far} their median are on average {_distance(abs(skew))} those {near} it"
    if np.allclose(noise.quantile(0.25), -noise.quantile(0.75)):
        remedy = "quantile noise, or a transformation such as log y" if excess > 0 else "quantile noise"
        words = Words(
            seen,
            "a skew that is large enough to matter",
            f"Try {remedy}.",
            f"the residuals are skewed, with a longer tail {'above' if excess > 0 else 'below'} the fit",
            "the residuals are not clearly skewed",
            "the residuals are about symmetric",
        )
    else:
        usual = _distance(expected if skew > 0 else -expected)
        words = Words(
            f"{seen}. With this model’s noise, they would be {usual} those {near} it",
            "a difference that is large enough to matter",
            f"Try a {'lower' if excess > 0 else 'higher'} τ, unless you need this quantile.",
            "the residuals do not have the skew that this model assumes",
            "the skew of the residuals is not clearly different from this model’s",
            "the residuals have about the skew that this model assumes",
        )
    return conclude("symmetry", evidence, words, shown)


def _distance(log_ratio: float) -> str:
    return compared(math.exp(log_ratio), "further from it", "closer to it", "far from it")
