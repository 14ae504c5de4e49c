"""Tests of what least squares assumes. Each is chosen so that another fault seldom sets it off."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc, ndtr, stdtr

from whysquared.errors import InputError
from whysquared.stats.arrays import Floats, quietly
from whysquared.stats.linear.fitting import fit
from whysquared.stats.linear.result import Fit


@dataclass(frozen=True)
class Evidence:
    """`p` says whether a departure is more than chance, and `size` whether it is large enough to matter."""

    p: float = math.nan
    size: float = math.nan


def _strongest(found: list[Evidence]) -> Evidence:
    """The least p of several tries, multiplied by their number (Bonferroni)."""
    usable = [evidence for evidence in found if not math.isnan(evidence.p)]
    if not usable:
        return Evidence()
    best = min(usable, key=lambda evidence: (evidence.p, -evidence.size))
    return Evidence(min(1.0, best.p * len(usable)), best.size)


def _richer(x: Floats, y: Floats, plain: Fit, extra: int) -> Fit:
    if x.ndim == 1:
        t = x - x.mean() * plain.intercept
        return fit(t / np.abs(t).max(), y, degree=plain.degree + extra, intercept=plain.intercept)
    t = (plain.fitted - plain.fitted.mean()) / plain.fitted.std()
    powers = [t ** (2 + power) for power in range(extra)]
    return fit(np.column_stack([x, *powers]), y, intercept=plain.intercept)


@quietly()
def missed_bend(x: Floats, y: Floats, plain: Fit) -> Evidence:
    """HC3 t-tests of the next two powers of x (of the prediction, with several predictors).

    The size is the share of the squared error that they remove.
    """
    found = []
    for extra in (1, 2):
        with suppress(InputError):
            richer = _richer(x, y, plain, extra)
            if (errors := richer.least_squares) and errors.degrees_of_freedom:
                t = abs(richer.coefficients[-1] / errors.robust_standard_errors[-1])
                p = 2 * float(stdtr(errors.degrees_of_freedom, -t))
                found.append(Evidence(p, 1 - richer.sse / plain.sse))
    return _strongest(found)


def _spread_along(values: Floats, residuals: Floats) -> Evidence:
    n = len(values)
    low, high = np.partition(values, [n // 3, n - 1 - n // 3])[[n // 3, n - 1 - n // 3]]
    lower = values < low if (values < low).any() else values <= low
    upper = values > high if (values > high).any() else (values >= high) & ~lower
    thirds = [residuals[third] for third in (lower, ~(lower | upper), upper) if third.sum() > 2]
    if len(thirds) < 2:
        return Evidence()
    distances = [np.abs(third - np.median(third)) for third in thirds]
    counts, means = np.array([(len(each), each.mean()) for each in distances]).T
    between = counts.dot((means - counts.dot(means) / counts.sum()) ** 2)
    within = sum(each.var() * len(each) for each in distances)
    across, freedom = len(thirds) - 1, counts.sum() - len(thirds)
    p = fdtrc(across, freedom, between / across / (within / freedom))
    return Evidence(float(p), float(means.max() / means.min()))


@quietly()
def changing_spread(along: Floats, residuals: Floats) -> Evidence:
    """Brown and Forsythe's test across the thirds of each row of `along`. The size is a ratio of spreads."""
    return _strongest([_spread_along(values, residuals) for values in np.atleast_2d(along)])


@quietly()
def skew(residuals: Floats) -> Evidence:
    """Cabilio and Masaro's test, which long tails do not fool. The size is (mean − median) / SD."""
    size = (residuals.mean() - np.median(residuals)) / residuals.std()
    return Evidence(2 * float(ndtr(-abs(size) * math.sqrt(len(residuals) / (math.pi / 2 - 1)))), float(size))


@quietly()
def heavy_tails(residuals: Floats) -> Evidence:
    """Bonett and Seier's one-sided test. The size is a kurtosis: 3 for Gaussian noise, 4.6 for Laplace."""
    size = 13.29 * np.log(residuals.std() / np.abs(residuals - residuals.mean()).mean())
    return Evidence(float(ndtr((3 - size) * math.sqrt(len(residuals) + 2) / 3.54)), float(size))


@quietly()
def dependence(residuals: Floats) -> Evidence:
    """Each residual's correlation with the next, against a standard error that allows unequal spreads."""
    centred = (residuals - residuals.mean()) / residuals.std()
    products = centred[1:] * centred[:-1]
    z = products.sum() / np.sqrt(products.dot(products))
    return Evidence(2 * float(ndtr(-abs(z))), float(products.sum()) / len(centred))
