"""From a start to the local minimum below it, by the method that suits the penalty."""

import numpy as np

from whysquared.stats.arrays import Floats, max_abs
from whysquared.stats.solvers.active_set import active_set
from whysquared.stats.solvers.newton import newton
from whysquared.stats.solvers.problem import EMPTY, Minimisation, Solution
from whysquared.stats.solvers.simplex import simplex

MAX_ALTERNATIONS = 100


def local_minimum(
    problem: Minimisation, theta: Floats, gamma: Floats, known: Solution | None = None
) -> Solution:
    """A minimum that is already `known` is returned as soon as the curve comes back to it."""
    if problem.noise.corner is None:
        return newton(problem, theta, gamma)
    # A corner defeats Newton's method, so the mean and the scale take turns, each found exactly.
    for _ in range(MAX_ALTERNATIONS):
        mean = _best_mean(problem.holding_scales(gamma), problem.noise.corner, theta)
        theta = mean.theta
        if known and max_abs(theta - known.theta) <= 1e-4 * np.exp(known.gamma[0]):
            return known
        scale = newton(problem.holding_mean(theta), EMPTY, gamma) if len(gamma) else mean
        settled = not len(gamma) or max_abs(scale.gamma - gamma) < 1e-10
        gamma = scale.gamma
        if settled or scale.collapsed:
            break
    converged = scale.collapsed or (settled and mean.converged and scale.converged)
    return Solution(theta, gamma, converged, scale.collapsed, mean.tied)


def _best_mean(problem: Minimisation, corner: tuple[float, float], theta: Floats) -> Solution:
    """The best theta at scale 1. Two straight arms are the pinball loss times the sum of their slopes."""
    left, right = corner
    columns, y, tau = problem.columns * (left + right), problem.y * (left + right), right / (left + right)
    if problem.precision is None:
        return simplex(columns, y, tau, theta)
    theta, converged = active_set(columns, y, tau, problem.precision, theta)
    tied = bool(problem.precision[0] == 0) and _centre_intercept(columns, y, tau, theta)
    return Solution(theta, EMPTY, converged, tied=tied)


def _centre_intercept(columns: Floats, y: Floats, tau: float, theta: Floats) -> bool:
    """The prior leaves only the intercept free to tie. If it does, move it to the middle of the tie."""
    weights = columns[0]
    shifts = (y - theta.dot(columns)) / weights
    order = shifts.argsort()
    balanced = np.abs(weights[order].cumsum()[:-1] / weights.sum() - tau) < 1e-12
    if not balanced.any():
        return False
    low, high = shifts[order[balanced.argmax() :][:2]]
    if high - low <= 1e-10 * max_abs(theta):
        return False
    theta[0] += (low + high) / 2
    return True
