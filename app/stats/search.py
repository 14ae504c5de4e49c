"""The best of many starts, for likelihoods with several maxima.

All the starts take a few cheap reweighting steps together, on a sample of the rows. Only those that end
somewhere new and promising are followed to the bottom on every row.
"""

from functools import lru_cache

import numpy as np
from scipy.linalg.lapack import dposv

from whysquared.stats.arrays import Floats, Indices, peak
from whysquared.stats.descent import descend
from whysquared.stats.problem import Problem, Solution, scattered
from whysquared.stats.scale import rough_scale
from whysquared.stats.shortcuts import finish, thinned

ROUNDS = 5
# Curves through randomly chosen points: how many are scored, and how many of them take steps.
DRAWN, DRAWN_AT_GIVEN_SCALE, KEPT = 48, 400, 6
# How steeply the log scale leans at the starts, for each standard deviation of a column.
LEANS = (-2.0, -0.7, 0.7, 2.0)
MAX_FOLLOWED = 5

# Starts whose curves and log scales differ by less than this, in root mean square, share a maximum.
SAME_PLACE = 0.2
# The correlation between the curve and the scales below which there is no second maximum to look for.
LOOSE_COUPLING = 0.1
# A start is in the first minimum's bowl if, halfway there, less than this share of its height is left.
BOWL = 0.35


@lru_cache(maxsize=16)
def _subsets(n: int, p: int, count: int) -> Indices:
    return np.random.default_rng(0).random((count, n)).argsort(axis=1)[:, :p].copy()


def _scales(problem: Problem, gammas: Floats) -> Floats:
    """One row for each start: a single number, unless the scale varies."""
    if not gammas.shape[1]:
        return np.full((len(gammas), 1), problem.scale)
    scales: Floats = np.exp(gammas.dot(problem.scale_columns) if gammas.shape[1] > 1 else gammas)
    return np.maximum(scales, problem.floor)


def _objectives(problem: Problem, thetas: Floats, gammas: Floats) -> Floats:
    scales = _scales(problem, gammas)
    z = (problem.y - thetas.dot(problem.columns)) / scales
    objectives: Floats = problem.noise.penalty(z).sum(axis=1)
    objectives += np.log(scales).sum(axis=1) * (len(problem.y) / scales.shape[1])
    if problem.precision is not None:
        objectives += 0.5 * (thetas * thetas).dot(problem.precision)
    return objectives


def _solve_each(matrices: Floats, vectors: Floats) -> Floats:
    """Solve positive semi-definite systems, giving almost no step in a direction that has no curvature."""
    diagonals = matrices.reshape(len(matrices), -1)[:, :: vectors.shape[1] + 1]
    diagonals *= 1 + 1e-11
    diagonals += 1e-290
    return np.asarray(np.linalg.solve(matrices, vectors[..., None])[..., 0], dtype=np.float64)


def _curves_through_points(problem: Problem, near: Solution) -> tuple[Floats, Floats]:
    """Some of these meet no outlier, wherever the outliers lie."""
    (p, n), q = problem.columns.shape, len(near.gamma)
    subsets = _subsets(
        n, p, DRAWN if q and problem.noise.weight(np.zeros(1))[0] < 1.3 else DRAWN_AT_GIVEN_SCALE
    )
    chosen = problem.columns.T[subsets]
    misses = problem.residuals(near.theta)[subsets]
    thetas = near.theta + _solve_each(chosen.mT @ chosen, (misses[:, None] @ chosen)[:, 0])
    gammas = np.zeros((len(thetas), q))
    if q:
        distances = np.abs(problem.y - thetas.dot(problem.columns))
        distances.sort(axis=1)
        gammas[:, 0] = np.log(np.maximum(distances[:, min((n + p) // 2, n - 1)], problem.floor))
    best = _objectives(problem, thetas, gammas).argsort()[:KEPT]
    return thetas[best], gammas[best]


def _leaning_scales(theta: Floats, gamma: Floats) -> tuple[Floats, Floats]:
    """Each trusts a different region of x."""
    leans = np.multiply.outer(LEANS, np.eye(len(gamma))[1:]).reshape(-1, len(gamma))
    return np.repeat(theta[None], len(leans), axis=0), gamma + leans


def _likely_lean(problem: Problem, theta: Floats, gamma: Floats) -> Floats:
    """A first guess at a varying scale: the regression of log |r| on its columns."""
    if len(gamma) < 2:
        return gamma
    residuals = problem.residuals(theta)
    guess: Floats = problem.scale_columns.dot(np.log(np.abs(residuals) + 0.05 * np.exp(gamma[0]))) / len(
        residuals
    )
    guess[0] += np.log(rough_scale(problem.noise, residuals / problem.scales(guess)))
    return guess


def _improve(problem: Problem, thetas: Floats, gammas: Floats) -> bool:
    """Reweighted least squares and scoring steps, in place; False once every start has joined the first."""
    columns, noise, (p, n), q = problem.columns, problem.noise, problem.columns.shape, gammas.shape[1]
    products = (columns[:, None] * columns).reshape(p * p, n).T
    tilt = problem.scale_columns.sum(axis=1) / n
    residuals = problem.y - thetas.dot(columns)
    for _ in range(ROUNDS):
        scales = _scales(problem, gammas)
        z = residuals / scales
        if noise.corner:
            z = np.copysign(np.abs(z) + 0.01, z)
        weights = noise.weight(z) / (scales * scales)
        hessians, pulls = weights.dot(products).reshape(-1, p, p), (weights * residuals).dot(columns.T)
        if problem.precision is not None:
            hessians += np.diag(problem.precision)
            pulls -= problem.precision * thetas
        thetas += _solve_each(hessians, pulls)
        residuals = problem.y - thetas.dot(columns)
        z = residuals / scales
        if q:
            strain = (noise.slope(z) * z).dot(problem.scale_columns.T) + 1e-300
            if q > 1:
                lean = strain / strain[:, :1] - tilt
                gammas += lean / np.maximum(1.0, np.abs(lean)) * 0.5
            gammas[:, 0] += np.log(strain[:, 0] / n) * (0.5 if noise.convex else 0.8)
        if peak(_gaps(residuals, scales[0], gammas, 0)) <= SAME_PLACE**2:
            return False
    return True


def _gaps(residuals: Floats, scales: Floats, gammas: Floats, start: int) -> Floats:
    """The mean square distance of every start from one of them, in units of its `scales`."""
    moves, leans = (residuals - residuals[start]) / scales, gammas - gammas[start]
    gaps: Floats = np.vecdot(moves, moves) / residuals.shape[1] + np.vecdot(leans, leans)
    return gaps


def _is_decoupled(problem: Problem, solution: Solution) -> bool:
    """Whether moving the curve hardly changes the best scales, as with many rows and a curve that suits them.

    With a convex penalty, it is only through that coupling that a second maximum arises.
    """
    p, hessian = len(solution.theta), solution.hessian
    if hessian is None or not problem.noise.convex or problem.precision is not None:
        return False
    mixed = hessian[:p, p:]
    squared_correlations = dposv(hessian[:p, :p], mixed)[1] * dposv(hessian[p:, p:], mixed.T)[1].T
    return bool(0 <= squared_correlations.sum() < LOOSE_COUPLING**2)


def _starts(sample: Problem, first: Solution, theta: Floats, gamma: Floats) -> tuple[Floats, Floats]:
    starts = [(first.theta[None], first.gamma[None])]
    if not sample.noise.convex:
        starts.append(_curves_through_points(sample, first))
    if len(gamma) > 1:
        starts.append(_leaning_scales(theta, gamma))
    if sample.precision is not None:
        shrunk = np.where(sample.precision > 0, 0.0, theta)
        wide = gamma.copy()
        wide[:1] = np.log(np.abs(sample.residuals(shrunk)).mean())
        starts.append((shrunk[None], wide[None]))
    thetas, gammas = zip(*starts, strict=True)
    return np.concatenate(thetas), np.concatenate(gammas)


def _apart(problem: Problem, one: Solution, other: Solution, scales: float = 1e-3) -> bool:
    moves = (one.theta - other.theta).dot(problem.columns) / problem.scales(one.gamma)
    return peak(moves) > scales


def _minima(problem: Problem, theta: Floats, gamma: Floats) -> list[Solution]:
    """The minimum below (theta, gamma), then those below the other starts that are worth following."""
    found = [descend(problem, theta, _likely_lean(problem, theta, gamma))]
    n, size = len(problem.y), 100 + 20 * (len(theta) + len(gamma))
    if n > size and _is_decoupled(problem, found[0]):
        return found
    sample = problem if n <= size else problem.on_rows(scattered(n, size))
    thetas, gammas = _starts(sample, found[0], theta, gamma)
    scattered_still = _improve(sample, thetas, gammas)
    if sample is not problem and _apart(sample, found[0], Solution(thetas[0], gammas[0]), 2.0):
        found.append(descend(problem, thetas[0], gammas[0]))  # the sample lacks the first minimum
    if not scattered_still:
        return found
    objectives = _objectives(sample, thetas, gammas)
    halfway = _objectives(sample, (thetas + thetas[0]) / 2, (gammas + gammas[0]) / 2)
    # A start still on its way down, or unlucky in the sample, may yet win from this far behind.
    promising = objectives < objectives[0] + 3 + (0 if sample is problem else 2 * size**0.5)
    promising &= (halfway - objectives[0] > BOWL * (objectives - objectives[0])) | (
        objectives < objectives[0]
    )
    curves, scales = thetas.dot(sample.columns), _scales(sample, gammas)
    last = 0
    for _ in range(MAX_FOLLOWED):
        promising &= _gaps(curves, scales[last], gammas, last) > SAME_PLACE**2
        if not promising.any():
            break
        last = int(np.where(promising, objectives, np.inf).argmin())
        found.append(descend(problem, thetas[last], gammas[last]))
    return found


def search(problem: Problem, theta: Floats, gamma: Floats) -> Solution:
    """The lowest minimum found from (theta, gamma) and from the other starts that suit the problem."""
    if sample := thinned(problem):
        found, *others = _minima(sample, theta, gamma)
        distinct = [found]
        for other in others:
            if all(_apart(sample, other, known) for known in distinct):
                distinct.append(other)
        minima = [
            (None if problem.noise.corner else finish(problem, sample, near))
            or descend(problem, near.theta, near.gamma)
            for near in distinct
        ]
    else:
        minima = _minima(problem, theta, gamma)
    if len(minima) == 1:
        return minima[0]
    objectives = np.nan_to_num([problem.objective(minimum) for minimum in minima], nan=np.inf)
    lowest = [
        minima[index] for index in np.flatnonzero(objectives <= objectives.min() + 1e-10 * len(problem.y))
    ]
    # Equally good fits are put in a fixed order, so that a drag does not flicker between them.
    best = max(lowest, key=lambda minimum: (minimum.converged, minimum.theta[-1]))
    best.tied |= not best.collapsed and any(one.converged and _apart(problem, best, one) for one in lowest)
    return best
