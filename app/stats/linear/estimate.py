"""Fits a model to complete rows, in the orthogonal basis."""

import math
from dataclasses import dataclass

import numpy as np

from whysquared.errors import InputError
from whysquared.stats.arrays import (
    EPSILON,
    Floats,
    Rows,
    max_abs,
    quietly,
    thinned,
    typical_size,
    upper_median,
)
from whysquared.stats.families import Noise
from whysquared.stats.linear import exact
from whysquared.stats.linear.basis import Basis
from whysquared.stats.linear.prior import Prior
from whysquared.stats.solvers.problem import EMPTY, Minimisation, Solution
from whysquared.stats.solvers.scale import rough_scale
from whysquared.stats.solvers.solve import solve

# A varying scale has collapsed below this share of the best constant one.
VARYING_FLOOR = 1e-6
# A constant scale has collapsed below this share of the spread of y.
CONSTANT_FLOOR = 1e-10
# An assumed scale may differ from the residuals' by this factor before the solvers' products overflow.
MAX_MISMATCH = 1e50


@dataclass(frozen=True, slots=True)
class LinearModel:
    noise: Noise
    degree: int
    intercept: bool
    log_scale_degree: int
    prior_sd: float | None

    @property
    def is_least_squares(self) -> bool:
        return self.noise.quadratic and not self.log_scale_degree and self.prior_sd is None


@dataclass(slots=True)
class Estimate:
    """The curve is `y_origin` + `solution.theta` · `basis.columns`. Rounding is of size `resolution`.

    With weights, the residuals and the scale are those of the weighted rows, whose weights average 1.
    """

    basis: Basis
    y_origin: float
    solution: Solution
    residuals: Floats
    resolution: float
    is_exact: bool = False
    scale_basis: Basis | None = None
    prior: Prior | None = None
    shrunk_coefficients: Floats | None = None

    @property
    def rough_coefficients(self) -> Floats:
        """In the user's units, before any refinement."""
        shrunk = self.shrunk_coefficients
        coefficients: Floats = self.solution.theta.dot(self.basis.to_raw) if shrunk is None else shrunk.copy()
        coefficients[0] += self.y_origin
        return coefficients


def _least_squares(rows: Rows, basis: Basis, y_origin: float, y: Floats) -> Estimate:
    theta = basis.columns.dot(y) / basis.n
    residuals = theta.dot(basis.columns)
    np.subtract(y, residuals, out=residuals)
    spread = math.sqrt(residuals.dot(residuals) / basis.n)
    # Decimals typed for y, and for x, are rounded as they are read.
    resolution = EPSILON * (rows.y_max_abs + math.sqrt(theta.dot(theta)) * (4 + min(basis.offset, 1e6)))
    if spread < 1e4 * resolution:  # so close a fit that the rounding of long sums shows
        correction = basis.columns.dot(residuals) / basis.n
        theta += correction
        residuals -= correction.dot(basis.columns)
        spread = math.sqrt(residuals.dot(residuals) / basis.n)
    is_exact = spread <= resolution or basis.n == basis.size
    return Estimate(basis, y_origin, Solution(theta, EMPTY), residuals, resolution, is_exact)


def _floor(model: LinearModel, y: Floats, start: Estimate) -> float:
    if model.noise.convex and not model.log_scale_degree:
        return 0.0
    spread = typical_size(np.abs(thinned(y)))
    floor = max(CONSTANT_FLOOR * spread, 100 * EPSILON * abs(start.y_origin))
    floor = min(floor, 0.01 * math.sqrt(start.residuals.dot(start.residuals) / len(y)))
    if model.log_scale_degree:
        return max(floor, VARYING_FLOOR * rough_scale(model.noise, start.residuals))
    return floor


@quietly()
def estimate(rows: Rows, model: LinearModel, basis: Basis | None = None) -> Estimate:
    """Repeats at the same x can share one `basis`."""
    names = rows.names.x
    basis = basis or Basis(rows.x, model.degree, model.intercept, "degree", rows.weights, rows.groups, names)
    noise, is_weighted = model.noise, rows.weights is not None
    # Taking a typical y out first keeps the digits of data far from 0, whatever outliers there are.
    y_origin = upper_median(thinned(rows.y)) if model.intercept else 0.0
    y = basis.weighted(rows.y - y_origin)
    found = _least_squares(rows, basis, y_origin, y)
    if model.log_scale_degree:
        shared = (
            model.intercept and model.log_scale_degree == model.degree and not (is_weighted or rows.groups)
        )
        found.scale_basis = (
            basis if shared else Basis(rows.x, model.log_scale_degree, True, "log_scale_degree", names=names)
        )
    prior = None if model.prior_sd is None else Prior(basis, model.prior_sd)
    if found.is_exact and (prior is None or noise.scale is None):
        found.residuals = np.zeros(basis.n)
        return found
    if model.is_least_squares:
        return found

    theta, scale = found.solution.theta, (noise.scale or 1.0) / math.sqrt(basis.mean_weight)
    if noise.scale and (size := max_abs(y)) and not 1 / MAX_MISMATCH < scale / size < MAX_MISMATCH:
        raise InputError("noise.scale", "is more than 50 powers of ten away from the spread of y")
    ones = basis.columns[:1] if model.intercept and not is_weighted else np.ones((1, basis.n))
    scale_columns = found.scale_basis.columns if found.scale_basis else ones[:0] if noise.scale else ones
    floor = _floor(model, y, found)
    problem = Minimisation(basis.columns, y, noise, scale_columns, scale, floor=floor)
    if prior:
        problem.columns, problem.precision = prior.rotation.dot(basis.columns), prior.precision
        theta = prior.rotation.dot(theta)
    found.solution = solution = solve(problem, theta, found.residuals)
    found.residuals, found.is_exact = problem.residuals(solution.theta), False
    if prior:
        found.prior, found.shrunk_coefficients = prior, solution.theta.dot(prior.to_raw)
        solution.theta = solution.theta.dot(prior.rotation)
    return found


def best_scale(model: LinearModel, found: Estimate) -> float:
    """The estimated scale at weight 1; where it varies, its geometric mean over the rows."""
    if found.is_exact:
        return 0.0
    gamma = found.solution.gamma
    scale = math.exp(gamma[0]) if len(gamma) else rough_scale(model.noise, found.residuals)
    return scale * math.sqrt(found.basis.mean_weight)


def scale_can_collapse(rows: Rows, found: Estimate) -> bool:
    """Whether a curve can meet every point on one side of a predictor's mean, so that a scale collapses."""
    weighted_y = found.basis.weighted(rows.y - found.y_origin)
    for values in rows.x:
        centred = values - values[0]
        centred -= centred.mean()
        tolerance = 1e-12 * max_abs(centred)
        for side in (centred >= -tolerance, centred <= tolerance):
            for chosen in (side.nonzero()[0][:64], side):  # a few points nearly always settle it
                columns, y = found.basis.columns[:, chosen], weighted_y[chosen]
                if max_abs(y - np.linalg.lstsq(columns.T, y)[0].dot(columns)) > 100 * found.resolution:
                    break
            else:
                return True
    return False


def raw_coefficients(rows: Rows, model: LinearModel, found: Estimate) -> Floats:
    """In the user's units. Least squares is refined if its error bound leaves 13 digits in doubt."""
    basis, theta, coefficients = found.basis, found.solution.theta, found.rough_coefficients
    if found.prior:
        return coefficients
    sensitivity = np.add.reduce(np.abs(basis.to_raw))
    size = math.sqrt(theta.dot(theta))
    if not (model.is_least_squares or found.is_exact):
        coefficients[np.abs(coefficients) <= 4 * EPSILON * size * sensitivity] = 0.0
        return coefficients
    spread = math.sqrt(found.residuals.dot(found.residuals) / basis.n)
    error = EPSILON * basis.cancellation * (size + spread * basis.cancellation) * (1 + basis.n**0.5 / 100)
    error *= max(1, basis.degree - 3)
    if not error or max_abs(sensitivity / coefficients) * error <= exact.TARGET_ERROR:
        return coefficients
    return exact.refine(basis, rows, theta, found.y_origin)
