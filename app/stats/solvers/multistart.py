"""The one search for the best of several local minima: screen many starts, then solve the promising ones."""

from itertools import cycle, islice

import numpy as np

from whysquared.stats.arrays import Floats
from whysquared.stats.solvers.local import local_minimum
from whysquared.stats.solvers.problem import Minimisation, Solution
from whysquared.stats.solvers.starts import importance_sample, starts

# At most this many starts are solved on every row.
MAX_SOLVED = 6
# A start is still on its way down, so it may yet win from this many nats behind the best.
MARGIN = 4.0
# A start shares the basin of a better one if it is within this distance of it, or if halfway there less
# than this share of its extra cost is left. In a quadratic basin a quarter is left.
SAME_BASIN_DISTANCE, SAME_BASIN_SHARE = 0.2, 0.35
# A runner-up is this far from the best, and within the 2 nats that bound a 95% likelihood interval.
RUNNER_UP_DISTANCE, RUNNER_UP_NATS = 0.5, 2.0
# With a corner, each coefficient of the log scale is perturbed by these multiples of its standard error.
PERTURBATIONS, MAX_PERTURBATIONS = (1.0, -1.0, 2.5, -2.5, 5.0, -5.0), 90
# Above this product of rows, thetas and gammas, perturbing costs much and neighbouring minima differ little.
MAX_PERTURBATION_WORK = 40_000


def _cost(problem: Minimisation, solution: Solution) -> float:
    objective = float(problem.objective(solution.theta, solution.gamma, np.ones(len(problem.y))))
    return np.inf if np.isnan(objective) else objective


def _local_minima(problem: Minimisation, theta: Floats, gamma: Floats) -> list[Solution]:
    """The minimum, on every row, below the best start of each basin that could hold the lowest."""
    sample, counts = importance_sample(problem)
    thetas, gammas = starts(sample, counts, theta, gamma)
    costs = sample.objective(thetas, gammas, counts)
    sampling_error = 0.0 if sample is problem else len(problem.y) / len(counts) ** 0.5
    waiting = costs < np.inf
    minima: list[Solution] = []
    while waiting.any() and len(minima) < MAX_SOLVED:
        best = np.where(waiting, costs, np.inf).argmin()
        minima.append(local_minimum(problem, thetas[best], gammas[best]))
        if not minima[-1].collapsed:  # a collapse is so low that it would rule out every true minimum
            waiting &= costs < costs[best] + MARGIN + 2 * sampling_error
        waiting &= sample.distance(Solution(thetas[best], gammas[best]), thetas, gammas) > SAME_BASIN_DISTANCE
        if waiting.any():
            halfway = sample.objective((thetas + thetas[best]) / 2, (gammas + gammas[best]) / 2, counts)
            waiting &= halfway - costs[best] > SAME_BASIN_SHARE * (costs - costs[best])
    if all(minimum.collapsed for minimum in minima):
        minima.append(local_minimum(problem, theta, gamma))
    return minima


def _best_neighbour(problem: Minimisation, best: Solution) -> Solution:
    """With a corner, each vertex near a minimum can be a minimum too. Perturbing the scales visits them."""
    q, n = problem.scale_columns.shape
    if problem.columns.size * q > MAX_PERTURBATION_WORK:
        return best
    # Without a prior, the overall scale does not move the curve.
    directions = np.eye(q)[int(problem.precision is None) :]
    steps = np.multiply.outer(PERTURBATIONS, directions).reshape(-1, q) / n**0.5
    untried, least = len(steps), _cost(problem, best)
    for step in islice(cycle(steps), MAX_PERTURBATIONS):
        if best.collapsed or not untried:
            break
        untried -= 1
        other = local_minimum(problem, best.theta, best.gamma + step, known=best)
        if other.converged and not other.collapsed and _cost(problem, other) < least - 1e-9 * n:
            best, least, untried = other, _cost(problem, other), len(steps)
    return best


def multistart(problem: Minimisation, theta: Floats, gamma: Floats) -> Solution:
    """The lowest minimum found, marked with what the other minima say about it.

    A varying scale can collapse on a handful of points, which says nothing about the rest, so any true
    minimum is preferred to that. A constant scale collapses only on a curve that most of the points obey.
    """
    minima = _local_minima(problem, theta, gamma)
    if problem.noise.corner:
        minima.sort(key=lambda minimum: (minimum.collapsed, _cost(problem, minimum)))
        minima[0] = _best_neighbour(problem, minima[0])
    if len(minima) == 1:
        return minima[0]
    costs = [(_cost(problem, one), one) for one in minima]
    eligible = [(cost, one) for cost, one in costs if not (one.collapsed and len(gamma) > 1)] or costs
    least = min(cost for cost, _ in eligible) + 1e-10 * len(problem.y)
    # Equally good fits are put in a fixed order, so that a drag does not flicker between them.
    equals = [one for cost, one in eligible if cost <= least]
    best = max(equals, key=lambda one: (one.converged, one.theta[-1]))
    if best.collapsed:
        return best
    for cost, other in costs:
        if other.collapsed:
            best.beaten_by_collapse |= cost < least
        elif other.converged and cost <= least + RUNNER_UP_NATS:
            distance = float(problem.distance(best, other.theta, other.gamma))
            best.tied |= cost <= least and distance > 1e-3
            best.has_runner_up |= cost > least and distance > RUNNER_UP_DISTANCE
    return best
