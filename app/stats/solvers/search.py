"""The best of many starts, for likelihoods with several maxima.

All the starts take a few cheap reweighting steps together, on a sample of the rows. Only those that end
somewhere new and promising are followed to the bottom on every row.
"""

from functools import lru_cache

import numpy as np

from whysquared.stats.arrays import Floats, Indices, peak, solve_each, systematic_sample
from whysquared.stats.solvers.descent import descend
from whysquared.stats.solvers.leans import can_scan, hopped, other_dips
from whysquared.stats.solvers.newton import newton
from whysquared.stats.solvers.problem import Problem, Solution
from whysquared.stats.solvers.scale import rough_scale
from whysquared.stats.solvers.shortcuts import finish, thinned
from whysquared.stats.solvers.uncontested import is_uncontested

ROUNDS = 5
# Reweighting is slow to move a curve across corners, so it has this many rounds before the scales move.
HEAD_START = 4
# Curves through randomly chosen points: how many are scored, and how many of them take steps.
DRAWN, DRAWN_AT_GIVEN_SCALE, KEPT = 48, 400, 6
# How steeply the log scale leans at the starts, for each standard deviation of a column.
LEANS = (-2.0, -0.7, 0.7, 2.0)
MAX_FOLLOWED = 5

# Starts whose curves and log scales differ by less than this, in root mean square, share a maximum.
SAME_PLACE = 0.2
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


def _curves_through_points(problem: Problem, near: Solution) -> tuple[Floats, Floats]:
    """Some of these meet no outlier, wherever the outliers lie."""
    (p, n), q = problem.columns.shape, len(near.gamma)
    subsets = _subsets(n, p, DRAWN if q and problem.noise.is_mild else DRAWN_AT_GIVEN_SCALE)
    chosen = problem.columns.T[subsets]
    misses = problem.residuals(near.theta)[subsets]
    thetas = near.theta + solve_each(chosen.mT @ chosen, (misses[:, None] @ chosen)[:, 0])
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
    for turn in range(-HEAD_START if noise.corner else 0, ROUNDS):
        scales = _scales(problem, gammas)
        z = residuals / scales
        if noise.corner:
            z = np.copysign(np.abs(z) + 0.01, z)
        weights = noise.weight(z) / (scales * scales)
        hessians, pulls = weights.dot(products).reshape(-1, p, p), (weights * residuals).dot(columns.T)
        if problem.precision is not None:
            hessians += np.diag(problem.precision)
            pulls -= problem.precision * thetas
        thetas += solve_each(hessians, pulls)
        residuals = problem.y - thetas.dot(columns)
        z = residuals / scales
        if q and turn >= 0:
            strain = (noise.slope(z) * z).dot(problem.scale_columns.T) + 1e-300
            if q > 1:
                lean = strain / strain[:, :1] - tilt
                gammas += lean / np.maximum(1.0, np.abs(lean)) * 0.5
            gammas[:, 0] += np.log(strain[:, 0] / n) * (0.5 if noise.convex else 0.8)
        if turn > 0 and peak(_gaps(residuals, scales[0], gammas, 0)) <= SAME_PLACE**2:
            return False
    return True


def _gaps(residuals: Floats, scales: Floats, gammas: Floats, start: int) -> Floats:
    """The mean square distance of every start from one of them, in units of its `scales`."""
    moves, leans = (residuals - residuals[start]) / scales, gammas - gammas[start]
    gaps: Floats = np.vecdot(moves, moves) / residuals.shape[1] + np.vecdot(leans, leans)
    return gaps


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
    if is_uncontested(problem, found[0]):
        return found
    if can_scan(problem):
        return found + [descend(problem, *dip) for dip in other_dips(problem, found[0])]
    sample = problem if n <= size else problem.on_rows(systematic_sample(n, size))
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
            descend(problem, near.theta, near.gamma)
            if problem.noise.corner
            else finish(problem, sample, near) or newton(problem, near.theta, near.gamma)
            for near in distinct
        ]
    else:
        minima = _minima(problem, theta, gamma)
    if problem.noise.corner:
        minima.sort(key=problem.objective)
        minima[0] = hopped(problem, minima[0])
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
