"""The best of many starts, for likelihoods with several maxima.

All the starts take a few cheap reweighting steps together, on a sample of the rows. Only those that end
somewhere new and promising are followed to the bottom on every row.
"""

from functools import lru_cache

import numpy as np

from whysquared.stats.arrays import Floats, Indices, peak
from whysquared.stats.descent import descend
from whysquared.stats.problem import Problem, Solution, scattered

ROUNDS = 5
# Curves through randomly chosen points: how many are scored, and how many of them take steps.
DRAWN, DRAWN_AT_GIVEN_SCALE, KEPT = 48, 400, 6
# How steeply the log scale leans at the starts, for each standard deviation of a column.
LEANS = (-2.0, -0.7, 0.7, 2.0)
MAX_FOLLOWED = 5
# Starts whose curves and log scales differ by less than this, in root mean square, share a maximum.
SAME_PLACE = 0.2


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


def _improve(problem: Problem, thetas: Floats, gammas: Floats) -> None:
    """Reweighted least squares for the means, and a scoring step for the log scales, in place."""
    columns, noise, (p, n), q = problem.columns, problem.noise, problem.columns.shape, gammas.shape[1]
    products = (columns[:, None] * columns).reshape(p * p, n).T
    residuals = problem.y - thetas.dot(columns)
    for _ in range(ROUNDS):
        scales = _scales(problem, gammas)
        z = residuals / scales
        weights = noise.weight(z if noise.corner is None else np.copysign(np.abs(z) + 0.01, z)) / (
            scales * scales
        )
        hessians, pulls = weights.dot(products).reshape(-1, p, p), (weights * residuals).dot(columns.T)
        if problem.precision is not None:
            hessians += np.diag(problem.precision)
            pulls -= problem.precision * thetas
        thetas += _solve_each(hessians, pulls)
        residuals = problem.y - thetas.dot(columns)
        if q:
            z = residuals / scales
            strain = (noise.slope(z) * z).dot(problem.scale_columns.T) + 1e-300
            gammas[:, 0] += np.log(strain[:, 0] / n) * (0.5 if noise.convex else 0.8)
            if q > 1:
                lean = strain[:, 1:] / strain[:, :1] - problem.scale_columns[1:].sum(axis=1) / n
                gammas[:, 1:] += 0.5 * lean / np.maximum(1.0, np.abs(lean))


def _gaps(problem: Problem, thetas: Floats, gammas: Floats, start: int) -> Floats:
    """The mean square distance of every start from one of them, in units of its scale."""
    moves = (thetas - thetas[start]).dot(problem.columns) / _scales(problem, gammas[start : start + 1])
    gaps: Floats = (moves * moves).sum(axis=1) / len(problem.y) + ((gammas - gammas[start]) ** 2).sum(axis=1)
    return gaps


def _better(best: Solution, other: Solution, problem: Problem) -> Solution:
    """Two equally good maxima are put in a fixed order, so that a drag does not flicker between them."""
    difference = other.objective - best.objective
    if abs(difference) <= 1e-10 * len(problem.y) and best.converged and other.converged:
        apart = other.theta - best.theta
        if peak(apart.dot(problem.columns) / problem.scales(best.gamma)) > 1e-3:
            best = other if apart[np.abs(apart).argmax()] > 0 else best
            best.tied = True
        return best
    return other if difference < 0 else best


def search(problem: Problem, theta: Floats, gamma: Floats) -> Solution:
    """The lowest minimum found from (theta, gamma) and from the other starts that suit the problem."""
    best = descend(problem, theta, gamma)
    (p, n), q = problem.columns.shape, len(gamma)
    size = 100 + 20 * (p + q)
    sample = problem if n <= size else problem.on_rows(scattered(n, size))
    starts = [(best.theta[None], best.gamma[None])]
    if not problem.noise.convex:
        starts.append(_curves_through_points(sample, best))
    if q > 1:
        starts.append(_leaning_scales(theta, gamma))
    if problem.precision is not None:
        shrunk = np.where(problem.precision > 0, 0.0, theta)
        wide = gamma.copy()
        wide[:1] = np.log(np.abs(problem.residuals(shrunk)).mean())
        starts.append((shrunk[None], wide[None]))
    thetas, gammas = (np.concatenate(part) for part in zip(*starts, strict=True))
    _improve(sample, thetas, gammas)
    objectives = _objectives(sample, thetas, gammas)
    # A start still on its way down, or unlucky in the sample, may yet win from this far behind.
    promising = objectives < objectives[0] + 3 + (0 if sample is problem else 2 * size**0.5)
    last = 0
    for _ in range(MAX_FOLLOWED):
        promising &= _gaps(sample, thetas, gammas, last) > SAME_PLACE**2
        if not promising.any():
            break
        last = int(np.where(promising, objectives, np.inf).argmin())
        best = _better(best, descend(problem, thetas[last], gammas[last]), problem)
    return best
