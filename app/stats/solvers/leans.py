"""Two ways to a lower minimum that try other scales, and find the best curve at each exactly."""

import math
from itertools import cycle, islice

import numpy as np

from whysquared.stats.arrays import Floats, solve_each
from whysquared.stats.solvers.descent import descend
from whysquared.stats.solvers.problem import Problem, Solution

# Leans of the log scale to either side of a minimum's own, close together near it.
SCAN = 0.5 * np.sinh(np.arange(-13, 14) / 4)
# With fewer rows, the far leans mostly lead to a collapsed scale.
MIN_ROWS = 30
# Rows scanned at a time, so that the work stays in the processor's cache.
BLOCK = 1024
# Steps of the log scale, in standard errors, that may lead from one vertex's minimum to a lower one.
HOPS = (2.0, -2.0, 5.0, -5.0)
MAX_HOPS = 60
# Above this many rows × curve's × scale's coefficients, hops cost much and neighbouring minima differ little.
MAX_HOP_WORK = 40_000


def can_scan(problem: Problem) -> bool:
    q, n = problem.scale_columns.shape
    return problem.noise.quadratic and q == 2 and n >= MIN_ROWS and problem.precision is None


def other_dips(problem: Problem, first: Solution) -> list[tuple[Floats, Floats]]:
    """Theta and gamma at each other dip of the objective along its one lean.

    At each lean the best curve and overall scale are those of weighted least squares.
    """
    (p, n), along = problem.columns.shape, problem.scale_columns[1]
    stacked = np.concatenate((problem.columns, problem.residuals(first.theta)[None]))
    leans = first.gamma[1] + SCAN
    sums = np.zeros((len(SCAN), p + 1, p + 1))
    for start in range(0, n, BLOCK):
        weights, block = (
            (-2 * leans)[:, None].dot(along[None, start : start + BLOCK]),
            stacked[:, start : start + BLOCK],
        )
        products = (block[:, None] * block).reshape(-1, block.shape[1])
        sums += np.exp(weights, out=weights).dot(products.T).reshape(sums.shape)
    moves = solve_each(sums[:, :p, :p].copy(), sums[:, p, :p])
    levels = 0.5 * np.log((sums[:, p, p] - np.vecdot(moves, sums[:, p, :p])) / n)
    lowest = levels + np.minimum(leans * along[along.argmin()], leans * along[along.argmax()])
    heights = [math.inf, *np.where(np.exp(lowest) > problem.floor, levels, np.inf).tolist(), math.inf]
    dips = [i for i in range(len(SCAN)) if heights[i] > heights[i + 1] < heights[i + 2] and SCAN[i]]
    return [(first.theta + moves[i], np.array([levels[i], leans[i]])) for i in dips]


def hopped(problem: Problem, best: Solution) -> Solution:
    """With a corner, each vertex near a minimum can hold one of its own, so the scales are jogged."""
    q, n = problem.scale_columns.shape
    if problem.columns.size * q > MAX_HOP_WORK:
        return best
    # Without a prior, the overall scale does not move the curve.
    hops = np.multiply.outer(HOPS, np.eye(q)[int(problem.precision is None) :]).reshape(-1, q) / n**0.5
    untried, height = len(hops), problem.objective(best)
    for hop in islice(cycle(hops), MAX_HOPS):
        if best.collapsed or not untried:
            break
        untried -= 1
        other = descend(problem, best.theta, best.gamma + hop, home=best)
        if other.converged and not other.collapsed and problem.objective(other) < height - 1e-9 * n:
            best, height, untried = other, problem.objective(other), len(hops)
    return best
