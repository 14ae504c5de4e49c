"""The constant scale that suits fixed residuals."""

import math

import numpy as np
from numpy.typing import ArrayLike

from whysquared.errors import InputError
from whysquared.stats.arrays import Floats, as_floats, quietly, upper_median
from whysquared.stats.families import Noise
from whysquared.stats.solvers.newton import newton
from whysquared.stats.solvers.problem import EMPTY, Minimisation


def rough_scale(noise: Noise, residuals: Floats) -> float:
    """The best scale for these residuals: exactly for squared and pinball error, roughly for the rest."""
    n = len(residuals)
    if noise.corner:
        return noise.total(residuals) / n
    spread = math.sqrt(residuals.dot(residuals) / n)
    if noise.quadratic:
        return spread
    distances = np.abs(residuals)
    if noise.bend:
        return min(spread, 0.85 * noise.bend * float(distances.sum()) / n)
    return 1.25 * upper_median(distances) or spread


@quietly()
def best_scale(noise: Noise, residuals: ArrayLike) -> float:
    """The scale that makes these residuals most likely; 0 if the likelihood has no maximum."""
    r = known_residuals(residuals)
    scale = rough_scale(noise, r)
    if noise.corner or noise.quadratic or not scale:
        return scale
    problem = Minimisation(np.empty((0, len(r))), r, noise, np.ones((1, len(r))), floor=1e-12 * scale)
    solution = newton(problem, EMPTY, np.log([scale]))
    return 0.0 if solution.collapsed else math.exp(solution.gamma[0])


def known_residuals(residuals: ArrayLike) -> Floats:
    """Those that are not NaN, as a flat array."""
    r = as_floats(residuals, "residuals").ravel()
    r = r[~np.isnan(r)]
    if not len(r):
        raise InputError("residuals", "must hold at least one number")
    return r
