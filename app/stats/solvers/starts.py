"""Starting points for the search, improved all at once on a sample of the rows so that each costs little."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from whysquared.stats.arrays import Floats, solve_each, squared_lengths, stratified
from whysquared.stats.solvers.problem import Minimisation

# This many elemental fits (curves through as many points as coefficients) are scored, and the best are kept.
# Very heavy tails, or an assumed scale, allow many more maxima and so need more.
ELEMENTAL_FITS, MORE_ELEMENTAL_FITS = (40, 12), (200, 48)
# A varying log scale starts with each of these slopes, either way, for each standard deviation of a column.
LOG_SCALE_SLOPES = np.outer((0.7, 1.5, 2.5, 4.0, 6.0, 9.0), (-1, 1)).ravel()
# Reweighting is slow to move a curve across corners, so they get extra rounds before the scales move.
# It is also slow when a log scale has several slopes, as each start sets only one.
ROUNDS, EXTRA_ROUNDS_AT_CORNERS, EXTRA_ROUNDS_FOR_SLOPES = 3, 4, 2


def importance_sample(problem: Minimisation) -> tuple[Minimisation, Floats]:
    """The problem on a sample of its rows, and how many rows each of those stands for.

    A row of high leverage can make a maximum alone, so it is likelier to be drawn.
    """
    (p, n), q = problem.columns.shape, len(problem.scale_columns)
    size = 60 + 15 * (p + q) + n // 400
    if n <= size:
        return problem, np.ones(n)
    importance = squared_lengths(problem.columns) + p
    cumulative = importance.cumsum()
    rows = cumulative.searchsorted(stratified(size) * cumulative[-1])
    columns, scale_columns = problem.columns.take(rows, axis=1), problem.scale_columns.take(rows, axis=1)
    sample = replace(problem, columns=columns, y=problem.y[rows], scale_columns=scale_columns)
    return sample, cumulative[-1] / size / importance[rows]


def _weighted_step(sample: Minimisation, weights: Floats, residuals: Floats, thetas: Floats) -> Floats:
    """For each row of `weights`, the theta that minimises ½ Σ weight · r² plus the prior's cost."""
    columns, p = sample.columns, len(sample.columns)
    hessians = weights.dot((columns[:, None] * columns).reshape(p * p, -1).T).reshape(-1, p, p)
    scores = (weights * residuals).dot(columns.T)
    if sample.precision is not None:
        hessians += np.diag(sample.precision)
        scores -= sample.precision * thetas
    return thetas + solve_each(hessians, scores)


@lru_cache(maxsize=16)
def _subsets(n: int, p: int, count: int) -> Floats:
    """`count` rows of n weights, each 1 in p random places and 0 elsewhere."""
    return (np.random.default_rng(0).random((count, n)).argsort(axis=1) < p).astype(np.float64)


def _median_distance(residuals: Floats, p: int) -> Floats:
    """The median |r| in each row, leaving out the p least, which a curve can make 0."""
    n = residuals.shape[1]
    return np.sort(np.abs(residuals))[:, min((n + p) // 2, n - 1), None]


def _elemental_fits(sample: Minimisation, counts: Floats, theta: Floats) -> tuple[Floats, Floats]:
    """Wherever the outliers lie, some of these curves pass through none of them."""
    (p, n), q = sample.columns.shape, len(sample.scale_columns)
    scored, kept = ELEMENTAL_FITS if q and sample.noise.is_mild else MORE_ELEMENTAL_FITS
    subsets = _subsets(n, p, scored)
    unshrunk = replace(sample, precision=None)
    thetas = _weighted_step(unshrunk, subsets, sample.residuals(theta), theta)
    gammas = np.zeros((len(thetas), q))
    if q:  # as in least trimmed squares, each curve is refitted to the half of the points nearest to it
        residuals = sample.residuals(thetas)
        nearer = counts * (np.abs(residuals) <= _median_distance(residuals, p))
        thetas = _weighted_step(unshrunk, nearer, residuals, thetas)
        gammas[:, :1] = np.log(np.maximum(_median_distance(sample.residuals(thetas), p), sample.floor))
    best = sample.objective(thetas, gammas, counts).argsort()[:kept]
    return thetas[best], gammas[best]


def reweight(sample: Minimisation, counts: Floats, thetas: Floats, gammas: Floats) -> tuple[Floats, Floats]:
    """Rounds of iteratively reweighted least squares for the curves and Fisher scoring for the log scales."""
    noise, q = sample.noise, gammas.shape[1]
    averaging = (sample.scale_columns * (counts / counts.sum())).T
    residuals = sample.residuals(thetas)
    rounds = ROUNDS + (EXTRA_ROUNDS_FOR_SLOPES if q > 2 else 0)
    for turn in range(-EXTRA_ROUNDS_AT_CORNERS if noise.corner else 0, rounds):
        scales = sample.scales(gammas)
        z = residuals / scales
        if noise.corner:  # a point on the curve would have infinite weight, and never let the curve go
            z = np.copysign(np.abs(z) + 0.01, z)
        thetas = _weighted_step(sample, noise.weight(z) * (counts / (scales * scales)), residuals, thetas)
        residuals = sample.residuals(thetas)
        if q and turn >= 0:
            z = residuals / scales
            # At the best scales, slope(z) · z averages 1 and is uncorrelated with the other scale columns.
            moments = (noise.slope(z) * z).dot(averaging) + 1e-300
            gammas[:, 0] += np.log(moments[:, 0]) * (0.5 if noise.convex else 0.8)
            if q > 1:
                gammas += 0.5 * (moments / moments[:, :1] - averaging.sum(axis=0)).clip(-1, 1)
    return thetas, gammas


def starts(sample: Minimisation, counts: Floats, theta: Floats, gamma: Floats) -> tuple[Floats, Floats]:
    """One theta and one gamma a row: the given start, and others for each cause of several maxima."""
    groups, q = [(theta[None], gamma[None])], len(gamma)
    if not sample.noise.convex:
        groups.append(_elemental_fits(sample, counts, theta))
    if q > 1:  # the curve can follow the points at either end of a column, and call the rest noisy
        slopes = np.multiply.outer(LOG_SCALE_SLOPES, np.eye(q)[1:]).reshape(-1, q)
        groups.append((np.tile(theta, (len(slopes), 1)), gamma + slopes))
    if sample.precision is not None:  # the curve can obey the prior, and call all the data noisy
        shrunk, wide = np.where(sample.precision > 0, 0.0, theta), gamma.copy()
        wide[:1] = np.log(np.abs(sample.residuals(shrunk)).mean())
        groups.append((shrunk[None], wide[None]))
    thetas, gammas = zip(*groups, strict=True)
    return reweight(sample, counts, np.concatenate(thetas), np.concatenate(gammas))
