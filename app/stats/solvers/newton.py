"""Damped Newton steps, for any smooth penalty, in the mean and the log scale together."""

import math
from functools import cache

import numpy as np
from scipy.linalg.lapack import dposv

from whysquared.stats.arrays import EPSILON, Floats, cross, peak
from whysquared.stats.families import Scale
from whysquared.stats.solvers.problem import NOTHING, Problem, Solution

MAX_STEPS = 300
# Once a step promises to gain less than this many nats a row, taking it leaves an error of about as many
# scales, because Newton's method squares its error.
TOLERANCE = 1e-11
# The most that one step may change a log scale.
MAX_STRIDE = 2.0
# Rows handled at a time, so that the work stays in the processor's cache.
BLOCK = 8192


class Point:
    """The objective, its gradient and its Hessian at one value of (theta, gamma)."""

    __slots__ = ("at", "gradient", "hessian", "objective", "penalty")

    def __init__(self, problem: Problem, at: Floats, log_term: Floats) -> None:
        p, n = problem.columns.shape
        self.at = at
        self.penalty, pull, self.hessian = _block_sums(problem, at, slice(BLOCK))
        for start in range(BLOCK, n, BLOCK):
            penalty, more_pull, hessian = _block_sums(problem, at, slice(start, start + BLOCK))
            self.penalty += penalty
            pull += more_pull
            self.hessian += hessian
        self.objective = self.penalty + float(log_term.dot(at))
        self.gradient = log_term - pull
        if problem.precision is not None:
            self.objective += problem.prior_cost(at[:p])
            self.gradient[:p] += problem.precision * at[:p]
            self.hessian[:p, :p] += np.diag(problem.precision)


def standardised(problem: Problem, at: Floats, rows: slice) -> tuple[Floats, Scale]:
    """Some rows' standardised residuals, and 1 / scale."""
    p = len(problem.columns)
    inverse: Scale
    if len(at) > p + 1:
        inverse = (-at[p:]) @ problem.scale_columns[:, rows]
        np.exp(inverse, out=inverse)
    elif len(at) > p:
        inverse = float(np.exp(-at[p]))
    else:
        inverse = 1 / (problem.scale if isinstance(problem.scale, float) else problem.scale[rows])
    z = at[:p] @ problem.columns[:, rows]
    np.subtract(problem.y[rows], z, out=z)
    z *= inverse
    return z, inverse


def _block_sums(problem: Problem, at: Floats, rows: slice) -> tuple[float, Floats, Floats]:
    """Σ penalty over some rows, minus its gradient, and its Hessian."""
    noise, columns, scale_columns = problem.noise, problem.columns[:, rows], problem.scale_columns[:, rows]
    p, q = len(columns), len(scale_columns)
    z, inverse = standardised(problem, at, rows)
    # How fast z falls as each parameter rises.
    rates = np.empty((p + q, len(z)))
    np.multiply(columns, inverse, out=rates[:p])
    np.multiply(scale_columns, z, out=rates[p:])
    if noise.quadratic and q:  # the slope is z, which is row p, so one product holds every sum
        products = cross(rates, rates)
        return 0.5 * products.item(p, p), products[p], products * _doubling(p, q)
    slope, curvature = noise.derivatives(z)
    pull = rates.dot(slope)
    hessian = cross(rates * curvature, rates)
    if q:
        mixed = rates.dot((scale_columns * slope).T) if q > 1 else pull[:, None]
        hessian[:, p:] += mixed
        hessian[p:, :p] = hessian[:p, p:].T
    return noise.total(z), pull, hessian


@cache
def _doubling(p: int, q: int) -> Floats:
    factors = np.full((p + q, p + q), 2.0)
    factors[:p, :p] = 1.0
    return factors


def _cautious_hessian(problem: Problem, at: Floats) -> Floats:
    """The curvature that reweighted least squares assumes, which is positive where the true one is not."""
    p, n = problem.columns.shape
    scales = problem.scales(at[p:])
    z = problem.residuals(at[:p]) / scales
    matrix: Floats = np.eye(len(at)) * (2.0 * n)
    matrix[:p, :p] = (problem.columns * (problem.noise.weight(z) / scales / scales)).dot(problem.columns.T)
    return matrix


def _lowest_log_scale(problem: Problem, gamma: Floats) -> float:
    if len(gamma) == 1:
        return gamma.item()
    log_scales = gamma.dot(problem.scale_columns)
    return float(log_scales[log_scales.argmin()])


def newton(problem: Problem, theta: Floats, gamma: Floats, max_steps: int = MAX_STEPS) -> Solution:
    """The local minimum downhill from (theta, gamma), or the point where a scale meets its floor."""
    (p, n), q = problem.columns.shape, len(gamma)
    log_term = np.zeros(p + q)
    log_term[p:] = np.add.reduce(problem.scale_columns, axis=1)
    here = Point(problem, np.concatenate((theta, gamma)), log_term)
    damping, cautious = 0.0, None
    for _ in range(max_steps):
        hessian = here.hessian
        if damping:
            cautious = _cautious_hessian(problem, here.at) if cautious is None else cautious
            hessian = hessian + damping * cautious
        _, step, failed = dposv(hessian, here.gradient)
        gain = float(step.dot(here.gradient))
        if failed or not gain < math.inf:
            damping = 8 * damping or 0.05
            continue
        # Rounding in the residuals puts a limit on how well the objective is known.
        blur = (
            (4 * EPSILON) ** 2 * abs(float(here.at[:p].dot(here.at[:p]) * here.hessian[0, 0])) if p else 0.0
        )
        if gain * (1 + damping) <= TOLERANCE * min(n, here.penalty) + blur:
            at = here.at - step
            return _at_floor(problem, at) or Solution(at[:p], at[p:])
        if q:
            stride = peak(step[p:].dot(problem.scale_columns)) if q > 1 else abs(step.item(p))
            if stride > MAX_STRIDE:
                step *= MAX_STRIDE / stride
        there = Point(problem, here.at - step, log_term)
        slack = 64 * EPSILON * (here.penalty + abs(here.objective)) + math.sqrt(blur * n)
        if not there.objective <= here.objective + slack:
            damping = 8 * damping or 0.05
            continue
        here, damping, cautious = there, damping / 10, None
        if collapsed := _at_floor(problem, here.at):
            return collapsed
    return Solution(here.at[:p], here.at[p:], converged=False)


def _at_floor(problem: Problem, at: Floats) -> Solution | None:
    """If a scale has fallen through the floor, the best curve with the scales raised to it."""
    theta, gamma = at[: len(problem.columns)], at[len(problem.columns) :]
    if not (problem.floor and len(gamma)):
        return None
    excess = math.log(problem.floor) - _lowest_log_scale(problem, gamma)
    if not excess >= 0:
        return None
    gamma[0] += excess
    if len(theta):
        theta = newton(problem.holding_scales(gamma), theta, NOTHING, max_steps=20).theta
    return Solution(theta, gamma, collapsed=True)
