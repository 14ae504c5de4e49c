"""What happens over many repeats: refits of fresh noise, and sums of small effects."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from whysquared.errors import InputError
from whysquared.stats.arrays import Floats, Matrix, Rows, as_floats, check_range, max_abs, quietly
from whysquared.stats.diagnostics.checking import QQ, Histogram, histogram, qq
from whysquared.stats.families import GAUSSIAN, Noise
from whysquared.stats.linear.basis import Basis
from whysquared.stats.linear.estimate import LinearModel, estimate
from whysquared.stats.linear.fitting import fit
from whysquared.stats.linear.result import Fit
from whysquared.stats.solvers.problem import Minimisation
from whysquared.stats.solvers.starts import reweight

MAX_EFFECTS = 1000
# The interquartile range of a standard normal.
NORMAL_IQR = 1.3489795003921634
# Reweighting has converged once a pass moves a fit by less than this many scales.
SETTLED, MAX_PASSES = 1e-7, 40


@dataclass(frozen=True)
class Refits:
    """One row of `coefficients`, and one of `scales` and `sse`, for each repeat.

    The rest summarise each coefficient. `robust_sd`, the interquartile range over 1.349, equals `sd` for a
    bell and still means something under heavy tails.
    """

    coefficients: Matrix
    scales: Floats
    sse: Floats
    mean: Floats
    sd: Floats
    median: Floats
    robust_sd: Floats


@quietly()
def refit(x: ArrayLike, ys: ArrayLike, *, noise: Noise = GAUSSIAN, degree: int = 1) -> Refits:
    """Fit each row of `ys` at the same x, as `fit` would. `simulate(..., repeats=1000)` gives both."""
    repeats = as_floats(ys, "y")
    if repeats.ndim != 2 or len(repeats) < 2 or not np.isfinite(repeats).all():
        raise InputError("y", "must hold at least two repeats, with no value missing")
    xs = Rows.read(x, np.abs(repeats).max(axis=0)).x
    if xs.shape[1] != repeats.shape[1]:
        raise InputError("x", "must have no value missing")
    basis, model = Basis(xs, degree, True), LinearModel(noise, degree, True, 0, None)
    if model.is_least_squares:
        thetas = repeats.dot(basis.columns.T) / basis.n
        coefficients, sse = thetas.dot(basis.to_raw), ((repeats - thetas.dot(basis.columns)) ** 2).sum(axis=1)
        scales = np.full(len(sse), noise.scale) if noise.scale else np.sqrt(sse / basis.n)
    else:
        data = (Rows(xs, y, max_abs(y)) for y in repeats)
        fits = (Fit(rows, model, estimate(rows, model, basis)) for rows in data)
        table = np.array([(one.scale, one.sse, *one.coefficients) for one in fits])
        scales, sse, coefficients = table[:, 0], table[:, 1], table[:, 2:]
    lower, median, upper = np.quantile(coefficients, (0.25, 0.5, 0.75), axis=0)
    mean, sd = coefficients.mean(axis=0), coefficients.std(axis=0, ddof=1)
    return Refits(coefficients, scales, sse, mean, sd, median, (upper - lower) / NORMAL_IQR)


@quietly()
def refit_lines(x: Floats, ys: Matrix, noise: Noise) -> Matrix:
    """The intercept and slope for each row of `ys`, to six digits and many times faster than by `refit`.

    All rows are reweighted together, from least squares. So where a likelihood has several maxima, this may
    not find the highest, as `refit` would. That is rare with some dozens of evenly spread x.
    """
    if noise.quadratic or noise.corner or noise.scale:
        return refit(x, ys, noise=noise).coefficients
    basis, moving = Basis(x[None], 1, True), np.arange(len(ys))
    thetas, ones = ys.dot(basis.columns.T) / basis.n, np.ones((1, basis.n))
    gammas = np.log(np.abs(ys - thetas.dot(basis.columns)).mean(axis=1, keepdims=True))
    for _ in range(MAX_PASSES):
        problem = Minimisation(basis.columns, ys[moving], noise, ones)
        theta, gamma = reweight(problem, ones[0], thetas[moving], gammas[moving])
        moves = np.hstack(((theta - thetas[moving]) / np.exp(gamma), gamma - gammas[moving]))
        thetas[moving], gammas[moving] = theta, gamma
        moving = moving[~(np.abs(moves).max(axis=1) < SETTLED)]
        if not len(moving):
            break
    lines: Matrix = thetas.dot(basis.to_raw)
    for row in moving:
        lines[row] = fit(x, ys[row], noise=noise).coefficients
    return lines


@dataclass(frozen=True)
class Effect:
    """`quantile` turns uniform draws into effects of mean 0 and variance 1; Cauchy ones have neither."""

    label: str
    quantile: Callable[[Floats], Floats]


EFFECTS: dict[str, Effect] = {
    "uniform": Effect("Flat", lambda u: (u - 0.5) * math.sqrt(12)),
    "coin": Effect("Coin flip", lambda u: np.copysign(1.0, u - 0.5)),
    "skewed": Effect("Skewed", lambda u: -np.log1p(-u) - 1),
    "two_humped": Effect("Two-humped", lambda u: -math.sqrt(2) * np.cos(math.pi * u)),
    "cauchy": Effect("Cauchy", lambda u: np.tan(math.pi * (u - 0.5))),
}


@dataclass(frozen=True)
class Sums:
    """Sums of effects, their histogram over ±4 with the standard `bell` at its centres, and their Q-Q data.

    `distance` is the largest gap between their distribution function and the bell's (Kolmogorov's).
    """

    values: Floats
    histogram: Histogram
    bell: Floats
    qq: QQ
    distance: float


def distance_from_gaussian(ordered: Floats) -> float:
    """The largest gap between the distribution function of sorted values and the standard Gaussian's."""
    n = len(ordered)
    return max_abs(n * ndtr(ordered) - np.arange(0.5, n)) / n + 0.5 / n


def sum_effects(
    *, k: int, effect: str = "uniform", n: int = 5000, seed: int = 0, dominant: float = 1.0, bins: int = 41
) -> Sums:
    """n sums of k independent effects, of which the first is `dominant` times as large as the others.

    Each sum is divided by the root of the summed squared sizes, which gives it variance 1 if the effects
    have a variance. Raising k adds effects to the same draws.
    """
    check_range("k", k, 1, MAX_EFFECTS)
    check_range("n", n, 1, math.inf)
    check_range("dominant", dominant, 1, 1e6)
    if effect not in EFFECTS:
        raise InputError("effect", f"must be one of {', '.join(EFFECTS)}")
    rng, quantile = np.random.default_rng(seed), EFFECTS[effect].quantile
    values = dominant * quantile(rng.random(n))
    for _ in range(k - 1):
        values += quantile(rng.random(n))
    values /= math.sqrt(dominant**2 + k - 1)
    bars, distance = histogram(values, -4, 4, bins), distance_from_gaussian(np.sort(values))
    return Sums(values, bars, GAUSSIAN.density(bars.centres), qq(values, max_points=200), distance)
