"""Finds rows that disagree with the rest, even when several of them hide one another from least squares.

`basis` holds orthonormal columns, one a row, and `z` the values that are regressed on them.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import betaln, fdtrc, stdtr

from whysquared.stats.arrays import (
    Floats,
    Indices,
    project_out,
    solve_each,
    squared_lengths,
    systematic_sample,
)

STARTS, STEPS, SEARCHED_ROWS = 40, 3, 400
# From this `remoteness`, a set of rows lies apart from the others in x.
REMOTE = 4
CLUSTER_SEEDS, LARGEST_CLUSTER = 6, 30


@dataclass(frozen=True)
class Suspects:
    """`p` tests that these rows follow the same model as the rest, allowing for the search."""

    rows: Indices
    p: float


NO_SUSPECTS = Suspects(np.empty(0, np.intp), 1.0)


def coefficients_without(basis: Floats, z: Floats, rows: Indices) -> Floats:
    kept = basis.copy()
    kept[:, rows] = 0.0
    coefficients: Floats = solve_each(kept.dot(basis.T)[None], kept.dot(z)[None])[0]
    return coefficients


def remoteness(basis: Floats, rows: Indices) -> float:
    """The variance with which the other rows predict these, over that with which they fit a typical row."""
    k, n = basis.shape
    suspects = basis[:, rows]
    shares = np.linalg.eigvalsh(suspects.dot(suspects.T)).clip(0, 1 - 1e-15)
    return float((shares / (1 - shares)).sum() / len(rows) * (n - len(rows)) / k)


def _most_outliers(n: int, k: int) -> int:
    """A quarter of the rows, or a few in a small sample. The rest must keep four degrees of freedom."""
    return min(max(n // 4, min(3, n // 3)), n - k - 4)


def _trimmed_residuals(basis: Floats, z: Floats, trimmed: int) -> Floats:
    """Least trimmed squares, by Rousseeuw and Van Driessen's concentration steps from seeded starts."""
    k, n = basis.shape
    searched = systematic_sample(n, max(SEARCHED_ROWS, 10 * k))
    columns, values, count = basis[:, searched], z[searched], len(searched)
    kept = count - math.ceil(trimmed * count / n)
    draws = np.random.default_rng(0).random((STARTS, count))
    chosen = draws <= np.partition(draws, k - 1)[:, k - 1 : k]
    leverage = squared_lengths(columns)
    chosen[0], chosen[1] = True, leverage <= np.partition(leverage, kept - 1)[kept - 1]
    for _ in range(STEPS + 1):
        used = columns * chosen[:, None]
        coefficients = solve_each(used @ columns.T, used @ values)
        squares = (values - coefficients.dot(columns)) ** 2
        least = np.partition(squares, kept - 1)[:, :kept]
        chosen = squares <= least[:, -1:]
    residuals: Floats = z - coefficients[np.nan_to_num(least.sum(axis=1), nan=np.inf).argmin()].dot(basis)
    return residuals


def scattered_outliers(basis: Floats, z: Floats) -> Suspects:
    """The most convincing set of rows that lie furthest from a high-breakdown fit, up to a quarter of all.

    The F-test of leaving m rows out is corrected for every set of m that could have been chosen.
    """
    k, n = basis.shape
    most = _most_outliers(n, k)
    if most < 1:
        return NO_SUSPECTS
    residuals = _trimmed_residuals(basis, z, most)
    order = np.argsort(-np.abs(residuals))
    counts = np.unique(np.append(np.arange(min(most, 20)) + 1, np.geomspace(1, most, 60).astype(np.intp)))
    # Sums run from the smallest residuals outwards, so that no huge one is ever subtracted.
    blocks = np.split(np.vstack((basis, residuals)).take(order, axis=1), counts, axis=1)
    sums = np.cumsum([block.dot(block.T) for block in blocks[::-1]], axis=0)[::-1]
    products = sums[:, -1, :-1]
    sse = sums[:, -1, -1] - np.vecdot(products, solve_each(sums[:, :-1, :-1].copy(), products))
    whole, freedom = float(np.sum(project_out(z, basis) ** 2)), n - k - counts
    rest = np.maximum(sse[1:], 1e-20 * whole)
    p = fdtrc(counts, freedom, np.maximum(whole / rest - 1, 0) * freedom / counts)
    # Where the p-value underflows, the leading term of its series takes over.
    a, b, share = freedom / 2, counts / 2, rest / whole
    leading = a * np.log(share) + (b - 1) * np.log1p(-share) - np.log(a) - betaln(a, b)
    log_sets = -math.log(n + 1) - betaln(counts + 1, n - counts + 1)
    log_p = np.where(p > 1e-250, np.log(p), leading) + log_sets + np.log(counts * (counts + 1.0))
    best = int(np.nan_to_num(log_p).argmin())
    return Suspects(np.sort(order[: counts[best]]), math.exp(min(log_p[best], 0.0)))


def remote_cluster(basis: Floats, z: Floats) -> Suspects:
    """The most convincing set of rows that lie together far out in x, and all off the others' curve.

    Few sets are remote, so this t-test of one shared shift needs far less correction for the search.
    """
    k, n = basis.shape
    most = min(_most_outliers(n, k), LARGEST_CLUSTER)
    if most < 1:
        return NO_SUSPECTS
    residuals = project_out(z, basis)
    seeds = np.argpartition(-squared_lengths(basis), min(CLUSTER_SEEDS, n - 1))[:CLUSTER_SEEDS]
    pulls = -basis[:, seeds].T.dot(basis)
    nearest = np.argpartition(pulls, most)[:, :most]
    nearest = np.take_along_axis(nearest, np.take_along_axis(pulls, nearest, 1).argsort(), 1)
    counts = np.arange(1, most + 1)
    leverage = (basis[:, nearest].cumsum(axis=2) ** 2).sum(axis=0) / counts
    slack = counts * (1 - leverage)
    remote = (leverage / slack > REMOTE * k / (n - counts)) & (slack > 1e-9)
    if not remote.any():
        return NO_SUSPECTS
    explained = np.where(remote, residuals[nearest].cumsum(axis=1) ** 2 / slack, -1.0)
    seed, last = np.unravel_index(explained.argmax(), explained.shape)
    left = np.maximum(residuals.dot(residuals) - explained[seed, last], 0.0)
    t = np.sqrt(explained[seed, last] * (n - k - 1) / left)
    tries = len(np.unique(leverage[remote].round(10)))
    rows = np.sort(nearest[seed, : last + 1])
    # Rows cannot disagree with the rest if the rest cannot predict them, as when they are a whole group.
    if remoteness(basis, rows) > 1e12:
        return NO_SUSPECTS
    return Suspects(rows, min(1.0, 2 * tries * float(stdtr(n - k - 1, -t))))
