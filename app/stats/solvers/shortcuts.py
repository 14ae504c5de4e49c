"""Two faster routes to a smooth minimum. At the first sign of trouble each gives way to `newton`."""

import math

import numpy as np
from scipy.linalg.lapack import dposv

from whysquared.stats.arrays import Floats, cross, peak, systematic_sample
from whysquared.stats.solvers.newton import BLOCK, TOLERANCE, Point, standardised
from whysquared.stats.solvers.problem import Problem, Solution

MAX_STEPS = 12
# Above MANY_ROWS, one row in THINNING finds the way and the rest only finish.
MANY_ROWS, THINNING = 20_000, 20


def full_steps(problem: Problem, theta: Floats, gamma: Floats) -> Solution | None:
    """Undamped Newton steps for a constant scale and no prior.

    In the parameters (theta / s, 1 / s) the standardised residuals are linear, so a step is a few products.
    """
    noise, (p, n), q, scale = problem.noise, problem.columns.shape, len(gamma), problem.scales(gamma)
    z = problem.residuals(theta) / scale
    stacked = np.concatenate((problem.columns, z[None]))
    at = np.zeros(p + 1)
    at[p] = 1.0
    free, moving = stacked[: p + q], at[: p + q]
    slope, curvature = noise.derivatives(z)
    tolerance, limit, shrink = TOLERANCE * min(n, float(slope.dot(z))), 2.0 * n, 1.0
    for _ in range(MAX_STEPS):
        gradient, hessian = free.dot(slope), cross(free * curvature, free)
        if q:
            gradient[p] -= n / shrink
            hessian[p, p] += n / shrink**2
        _, step, failed = dposv(hessian, gradient)
        gain = float(step.dot(gradient))
        moving -= step
        shrink = at.item(p)
        if failed or not (gain < limit and 0.1 < shrink < 10):
            return None
        if gain <= tolerance:
            # A long way from the start, z is a difference of large numbers and has lost digits.
            if at.dot(at) > 1e4 or scale / shrink <= problem.floor:
                return None
            scale /= shrink
            return Solution(
                theta - at[:p] * scale, gamma - math.log(shrink), hessian=hessian[:p, :p] / scale / scale
            )
        slope, curvature = noise.derivatives(at.dot(stacked))
    return None


def thinned(problem: Problem) -> Problem | None:
    """A sample of a large problem, unless it misses rows that carry much of some column."""
    n = len(problem.y)
    if n <= MANY_ROWS:
        return None
    sample = problem.on_rows(systematic_sample(n, n // THINNING))
    for columns in (sample.columns, sample.scale_columns):
        if len(columns) and peak(cross(columns, columns) / len(sample.y) - np.eye(len(columns))) > 0.3:
            return None
    return sample


def _gradient(problem: Problem, at: Floats) -> Floats:
    (p, n), q = problem.columns.shape, len(problem.scale_columns)
    gradient = np.zeros(p + q)
    for start in range(0, n, 2 * BLOCK):
        rows = slice(start, start + 2 * BLOCK)
        z, inverse = standardised(problem, at, rows)
        slope, columns = problem.noise.slope(z), problem.columns[:, rows]
        if q > 1:
            gradient[:p] -= columns @ (slope * inverse)
            gradient[p:] -= problem.scale_columns[:, rows] @ (slope * z)
        else:
            gradient[:p] -= columns @ slope * inverse
            gradient[p:] -= slope.dot(z)
    gradient[p : p + 1] += n  # the other scale columns sum to 0
    if problem.precision is not None:
        gradient[:p] += problem.precision * at[:p]
    return gradient


def finish(problem: Problem, sample: Problem, near: Solution) -> Solution | None:
    """From the sample's minimum to that of every row, by gradients: the sample supplies the curvature."""
    if near.collapsed or not near.converged:
        return None
    p, at = len(near.theta), np.concatenate((near.theta, near.gamma))
    point = Point(sample, at, np.zeros(len(at)))
    hessian, last = point.hessian * (len(problem.y) / len(sample.y)), math.inf
    gradient = _gradient(problem, at)
    for _ in range(MAX_STEPS):
        _, step, failed = dposv(hessian, gradient)
        gain = step.dot(gradient)
        if failed or not gain < last / 4:
            return None
        left = gain * (gain / last if last < math.inf else 1.0)  # the gains fall by a steady factor
        at, last = at - step, gain
        # That is about 1e-5 standard errors, which with this many rows is under 1e-7 scales.
        if left <= 2e-10 * min(1.0, point.penalty):
            return Solution(at[:p], at[p:])
        before, gradient = gradient, _gradient(problem, at)
        change = before - gradient
        hessian += np.outer(change, change) / change.dot(step) - np.outer(before, before) / gain  # BFGS
    return None
