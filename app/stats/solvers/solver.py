"""Chooses the method for a problem, and its start."""

import numpy as np
from scipy.linalg.lapack import dsyev

from whysquared.stats.arrays import Floats, cross, glimpse, middle, peak
from whysquared.stats.solvers.descent import descend, smooth_minimum
from whysquared.stats.solvers.newton import newton
from whysquared.stats.solvers.problem import NOTHING, Problem, Solution
from whysquared.stats.solvers.scale import rough_scale
from whysquared.stats.solvers.search import search
from whysquared.stats.solvers.simplex import lowest_vertex

# Huber's loss is all but absolute error once its bend is this small a share of a typical residual.
SHARP_BEND = 0.1


def solve(problem: Problem, theta: Floats, residuals: Floats) -> Solution:
    """The minimum of a problem whose least-squares solution and its residuals are given."""
    noise, n, q = problem.noise, len(problem.y), len(problem.scale_columns)
    gamma, few = np.zeros(q), glimpse(residuals)
    if noise.corner and q <= 1 and problem.precision is None:
        left, right = noise.corner
        vertex = lowest_vertex(problem.columns, problem.y, right / (left + right), theta)
        if q:
            gamma[0] = np.log(rough_scale(noise, problem.residuals(vertex.theta)))
        return Solution(vertex.theta, gamma, converged=vertex.converged, tied=vertex.tied)
    if q:
        gamma[0] = np.log(max(rough_scale(noise, few) or rough_scale(noise, residuals), problem.floor))
    if problem.precision is not None:
        theta = theta / (1 + problem.precision * np.exp(2 * gamma[0] if q else 2 * np.log(problem.scale)) / n)
        if noise.quadratic and not q:
            return Solution(theta, NOTHING)
    if not noise.convex or q > 1 or (q and problem.precision is not None):
        return search(problem, theta, gamma)
    if noise.bend:
        return _huber(problem, noise.bend, theta, gamma, few)
    return descend(problem, theta, gamma)


def _huber(problem: Problem, delta: float, theta: Floats, gamma: Floats, residuals: Floats) -> Solution:
    """Newton's method sees only the points inside the bend. If they are few, absolute error is the start."""
    if delta * problem.scales(gamma) > SHARP_BEND * middle(np.abs(residuals)):
        solution = smooth_minimum(problem, theta, gamma, max_steps=30)
    else:
        solution = Solution(theta, gamma, converged=False)
    if not solution.converged:
        vertex = lowest_vertex(problem.columns, problem.y, 0.5, theta)
        if len(gamma):
            gamma = np.log([rough_scale(problem.noise, problem.residuals(vertex.theta))])
        if problem.precision is None and delta * problem.scales(gamma) < 1e-13 * peak(vertex.theta):
            return Solution(vertex.theta, gamma, converged=vertex.converged, tied=vertex.tied)
        solution = newton(problem, vertex.theta, gamma, max_steps=2000)
    if problem.precision is None:
        bend = delta * float(problem.scales(solution.gamma)) * (1 - 1e-9)
        solution.tied = _is_free(
            glimpse(problem.columns), glimpse(problem.y), solution.theta, bend
        ) and _is_free(problem.columns, problem.y, solution.theta, bend)
    return solution


def _is_free(columns: Floats, y: Floats, theta: Floats, bend: float) -> bool:
    """Whether the points inside the bend leave the curve some way to move, along which the loss is flat."""
    inside = np.abs(y - theta.dot(columns)) < bend
    curvatures = dsyev(cross(columns * inside, columns), compute_v=False)[0]
    return bool(curvatures[0] <= 1e-14 * curvatures[-1])
