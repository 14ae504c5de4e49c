"""From a start to the nearest minimum, by the method that suits the penalty."""

import numpy as np

from whysquared.stats.arrays import Floats, peak
from whysquared.stats.solvers.active_set import lowest_with_prior
from whysquared.stats.solvers.newton import MAX_STEPS, newton
from whysquared.stats.solvers.problem import NOTHING, Problem, Solution
from whysquared.stats.solvers.shortcuts import finish, full_steps, thinned
from whysquared.stats.solvers.simplex import lowest_vertex

MAX_TURNS = 100


def smooth_minimum(problem: Problem, theta: Floats, gamma: Floats, max_steps: int = MAX_STEPS) -> Solution:
    solution = None
    if sample := thinned(problem):
        solution = finish(problem, sample, smooth_minimum(sample, theta, gamma, max_steps))
    elif len(gamma) <= 1 and problem.precision is None:
        solution = full_steps(problem, theta, gamma)
    return solution or newton(problem, theta, gamma, max_steps)


def descend(problem: Problem, theta: Floats, gamma: Floats, home: Solution | None = None) -> Solution:
    """`home` is a minimum already known, which ends the descent as soon as the curve is back there."""
    if problem.noise.corner is None:
        return smooth_minimum(problem, theta, gamma)
    # A corner defeats Newton's method, so the mean and the scale take turns, each found exactly.
    for _ in range(MAX_TURNS):
        mean = cornered_mean(problem, problem.noise.corner, theta, gamma)
        theta = mean.theta
        if home and peak(theta - home.theta) <= 1e-4 * np.exp(home.gamma[0]):
            return home
        scale = newton(problem.holding_mean(theta), NOTHING, gamma) if len(gamma) else mean
        settled = not len(gamma) or peak(scale.gamma - gamma) < 1e-10
        gamma = scale.gamma
        if settled or scale.collapsed:
            break
    converged = scale.collapsed or (settled and mean.converged and scale.converged)
    return Solution(theta, gamma, converged, scale.collapsed, mean.tied)


def cornered_mean(problem: Problem, corner: tuple[float, float], theta: Floats, gamma: Floats) -> Solution:
    """The best theta at fixed scales, for a penalty of two straight arms."""
    left, right = corner
    weights, tau = (left + right) / problem.scales(gamma), right / (left + right)
    columns, y = problem.columns * weights, problem.y * weights
    if problem.precision is None:
        vertex = lowest_vertex(columns, y, tau, theta)
        return Solution(vertex.theta, NOTHING, vertex.converged, tied=vertex.tied)
    theta, converged = lowest_with_prior(columns, y, tau, problem.precision, theta)
    tied = bool(problem.precision[0] == 0) and _centre_intercept(columns, y, tau, theta)
    return Solution(theta, NOTHING, converged, tied=tied)


def _centre_intercept(columns: Floats, y: Floats, tau: float, theta: Floats) -> bool:
    """The prior leaves only the intercept free to tie. If it does, move it to the middle of the tie."""
    weights = columns[0]
    shifts = (y - theta.dot(columns)) / weights
    order = shifts.argsort()
    balanced = np.abs(weights[order].cumsum()[:-1] / weights.sum() - tau) < 1e-12
    if not balanced.any():
        return False
    low, high = shifts[order[balanced.argmax() :][:2]]
    if high - low <= 1e-10 * peak(theta):
        return False
    theta[0] += (low + high) / 2
    return True
