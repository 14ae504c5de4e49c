"""Chooses the method for a problem, and its start."""

import math

import numpy as np
from scipy.linalg.lapack import dsyev

from whysquared.stats.arrays import Floats, cross, max_abs, thinned, upper_median
from whysquared.stats.solvers.local import local_minimum
from whysquared.stats.solvers.multistart import multistart
from whysquared.stats.solvers.newton import newton
from whysquared.stats.solvers.problem import EMPTY, Minimisation, Solution
from whysquared.stats.solvers.scale import rough_scale
from whysquared.stats.solvers.simplex import simplex

# A penalty is all but absolute error once its bend is this small a share of a typical residual.
SHARP_BEND = 0.1


def solve(problem: Minimisation, theta: Floats, residuals: Floats) -> Solution:
    """The minimum of a problem whose least-squares solution and its residuals are given."""
    noise, n, q = problem.noise, len(problem.y), len(problem.scale_columns)
    if noise.corner and q <= 1 and problem.precision is None:  # the scale does not move the curve
        left, right = noise.corner
        return _with_rough_scale(problem, simplex(problem.columns, problem.y, right / (left + right), theta))
    scale, gamma = problem.scale, np.zeros(q)
    if q:
        scale = max(rough_scale(noise, thinned(residuals)) or rough_scale(noise, residuals), problem.floor)
        gamma[0] = np.log(scale)
    if problem.precision is not None:  # in orthogonal columns, this is ridge regression
        theta = theta / (1 + problem.precision * scale * scale / n)
        if noise.quadratic and not q:
            return Solution(theta, EMPTY)
    if not noise.convex or q > 1 or (q and problem.precision is not None):
        solution = multistart(problem, theta, gamma)
        return _held_at_floor(problem, solution, gamma) if solution.collapsed else solution
    if noise.bend:
        return _solve_with_bend(problem, noise.bend, Solution(theta, gamma, converged=False), residuals)
    return local_minimum(problem, theta, gamma)


def _with_rough_scale(problem: Minimisation, curve: Solution) -> Solution:
    if len(problem.scale_columns):
        curve.gamma = np.log([rough_scale(problem.noise, problem.residuals(curve.theta))])
    return curve


def _held_at_floor(problem: Minimisation, collapsed: Solution, start: Floats) -> Solution:
    """Takes the log scale back towards a constant `start` as far as the floor, and refits the curve."""
    above, below = -problem.below_floor(start), problem.below_floor(collapsed.gamma)
    gamma = start + (collapsed.gamma - start) * (above / (above + below) if above > 0 else 0.0)
    curve = local_minimum(problem.holding_scales(gamma), collapsed.theta, EMPTY)
    return Solution(curve.theta, gamma, collapsed=True)


def _solve_with_bend(problem: Minimisation, bend: float, start: Solution, residuals: Floats) -> Solution:
    """Newton's method sees only the points inside the bend. If they are few, absolute error is the start."""

    def reach(solution: Solution) -> float:
        """The size of residual at which the penalty becomes straight."""
        return bend * (math.exp(solution.gamma[0]) if len(solution.gamma) else problem.scale)

    solution = start
    if reach(start) > SHARP_BEND * upper_median(np.abs(thinned(residuals))):
        solution = newton(problem, start.theta, start.gamma, max_steps=30)
    if not solution.converged:
        vertex = _with_rough_scale(problem, simplex(problem.columns, problem.y, 0.5, start.theta))
        if problem.precision is None and reach(vertex) < 1e-13 * max_abs(vertex.theta):
            return vertex
        solution = newton(problem, vertex.theta, vertex.gamma, max_steps=2000)
    # A few rows nearly always show that the minimum is unique.
    solution.tied = problem.precision is None and all(
        _is_flat(pick(problem.columns), pick(problem.y), solution.theta, reach(solution))
        for pick in (thinned, np.asarray)
    )
    return solution


def _is_flat(columns: Floats, y: Floats, theta: Floats, reach: float) -> bool:
    """Whether the points inside the bend leave the curve some way to move, along which the loss is flat."""
    inside = np.abs(y - theta.dot(columns)) < reach * (1 - 1e-9)
    curvatures = dsyev(cross(columns * inside, columns), compute_v=False)[0]
    return bool(curvatures[0] <= 1e-14 * curvatures[-1])
