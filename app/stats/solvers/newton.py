"""Damped Newton steps (Levenberg and Marquardt), for any smooth penalty, in the mean and the log scale."""

import math

import numpy as np
from scipy.linalg.lapack import dposv

from whysquared.stats.arrays import EPSILON, Floats, cross, max_abs
from whysquared.stats.solvers.problem import Minimisation, Solution

# Once a step promises to gain less than this many nats a row, taking it leaves an error of about as many
# scales, because Newton's method squares its error.
LEAST_GAIN = 1e-11
# Above 20,000 rows each step is costly, and seven digits are already far inside the standard errors.
MANY_ROWS, LEAST_GAIN_ON_MANY_ROWS = 20_000, 5e-8
# One step may change a log scale by at most this much.
MAX_LOG_SCALE_STEP = 2.0
# This many rows are summed at a time, so that the work stays in the processor's cache.
BLOCK = 8192


class Expansion:
    """The objective, its gradient and its Hessian `at` one value of theta followed by gamma."""

    __slots__ = ("at", "gradient", "hessian", "objective", "penalty")

    def __init__(self, problem: Minimisation, at: Floats, log_term_gradient: Floats) -> None:
        p, n = problem.columns.shape
        self.at = at
        self.penalty, score, self.hessian = _block_sums(problem, at, slice(BLOCK))
        for start in range(BLOCK, n, BLOCK):
            penalty, more_score, hessian = _block_sums(problem, at, slice(start, start + BLOCK))
            self.penalty += penalty
            score += more_score
            self.hessian += hessian
        self.objective = self.penalty + float(log_term_gradient.dot(at))
        self.gradient = log_term_gradient - score
        if problem.precision is not None:
            shrinkage = problem.precision * at[:p]
            self.objective += 0.5 * float(shrinkage.dot(at[:p]))
            self.gradient[:p] += shrinkage
            self.hessian[:p, :p] += np.diag(problem.precision)


def _block_sums(problem: Minimisation, at: Floats, rows: slice) -> tuple[float, Floats, Floats]:
    """Σ penalty(z) over some rows, minus its gradient, and its Hessian."""
    noise, columns, scale_columns = problem.noise, problem.columns[:, rows], problem.scale_columns[:, rows]
    p, q = len(columns), len(scale_columns)
    inverse_scale = np.exp(-at[p:] @ scale_columns if q > 1 else -at.item(p)) if q else 1 / problem.scale
    z = at[:p] @ columns
    np.subtract(problem.y[rows], z, out=z)
    z *= inverse_scale
    # Each row of the Jacobian says how fast z falls as one parameter rises.
    jacobian = np.empty((p + q, len(z)))
    np.multiply(columns, inverse_scale, out=jacobian[:p])
    np.multiply(scale_columns, z, out=jacobian[p:])
    slope, curvature = noise.derivatives(z)
    score = jacobian.dot(slope)
    hessian = cross(jacobian if noise.quadratic else jacobian * curvature, jacobian)
    if q:  # z is not linear in gamma, so its own second derivatives add a term
        hessian[:, p:] += cross(jacobian, scale_columns * slope) if q > 1 else score[:, None]
        hessian[p:, :p] = hessian[:p, p:].T
    return noise.total(z), score, hessian


def _reweighted_hessian(problem: Minimisation, at: Floats) -> Floats:
    """The curvature that reweighted least squares assumes, which is positive where the true one is not."""
    p, n = problem.columns.shape
    scales = problem.scales(at[p:])
    z = problem.residuals(at[:p]) / scales
    matrix: Floats = np.eye(len(at)) * (2.0 * n)
    matrix[:p, :p] = (problem.columns * (problem.noise.weight(z) / scales / scales)).dot(problem.columns.T)
    return matrix


def newton(problem: Minimisation, theta: Floats, gamma: Floats, max_steps: int = 300) -> Solution:
    """The local minimum downhill from (theta, gamma), or the first point with a scale below the floor."""
    (p, n), q = problem.columns.shape, len(gamma)
    log_term_gradient = np.concatenate((np.zeros(p), np.add.reduce(problem.scale_columns, axis=1)))
    here = Expansion(problem, np.concatenate((theta, gamma)), log_term_gradient)
    least_gain, damping = LEAST_GAIN if n <= MANY_ROWS else LEAST_GAIN_ON_MANY_ROWS, 0.0
    for _ in range(max_steps):
        theta, gamma = here.at[:p], here.at[p:]
        if problem.below_floor(gamma) > 0:
            return Solution(theta, gamma, collapsed=True)
        hessian = here.hessian + damping * _reweighted_hessian(problem, here.at) if damping else here.hessian
        _, step, failed = dposv(hessian, here.gradient)
        gain = float(step.dot(here.gradient))
        if failed or not gain < math.inf:
            damping = 8 * damping or 0.05
            continue
        # Rounding in the residuals puts a limit on how well the objective is known.
        rounding = (4 * EPSILON) ** 2 * abs(float(theta.dot(theta)) * here.hessian.item(0))
        if gain * (1 + damping) <= least_gain * min(n, here.penalty) + rounding:
            return Solution(theta - step[:p], gamma - step[p:])
        if q:
            largest = max_abs(step[p:].dot(problem.scale_columns)) if q > 1 else abs(step.item(p))
            if largest > MAX_LOG_SCALE_STEP:
                step *= MAX_LOG_SCALE_STEP / largest
        there = Expansion(problem, here.at - step, log_term_gradient)
        slack = 64 * EPSILON * (here.penalty + abs(here.objective)) + math.sqrt(rounding * n)
        if there.objective <= here.objective + slack:
            here, damping = there, damping / 10
        else:
            damping = 8 * damping or 0.05
    return Solution(here.at[:p], here.at[p:], converged=False)
