"""Least-squares coefficients to the last digit, by iterative refinement in 90 bits or more.

Only float64 is used, because `longdouble` is no longer than it on Windows and Apple silicon. A value is
held as a high part plus a low part, and matrices are cut into slices so short that BLAS multiplies and
adds them without rounding (Ozaki's error-free transformation).
"""

import math

import numpy as np

from whysquared.stats.arrays import EPSILON, Floats, Rows, max_abs
from whysquared.stats.linear.basis import Basis

# Refinement is skipped when the plain answer is already this good: 13 digits, with a margin.
TARGET_ERROR = 4e-14
MAX_ROUNDS = 10
# This many rows are handled at a time: they stay in the cache, and their sums need only 12 spare bits.
BLOCK = 4096
SLICE = 2.0**-20
# Columns that cancel by more than this need two more slices.
ILL_CONDITIONED = 1e4

Pair = tuple[Floats, Floats]


def _add(a: Floats, b: Floats | float) -> Pair:
    """a + b as its rounded value and the rounding error (Knuth)."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


def _halves(a: Floats) -> Pair:
    """Two halves of 26 bits, whose products are exact (Veltkamp)."""
    stretched = a * 134217729.0
    high = stretched - (stretched - a)
    return high, a - high


def _multiply(a: Floats, b: Floats) -> Pair:
    """a · b as its rounded value and the rounding error (Dekker)."""
    (a1, a2), (b1, b2), product = _halves(a), _halves(b), a * b
    return product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2


def _slices(high: Floats, low: Floats, bound: float, count: int) -> Floats:
    """Parts that sum to high + low. All but the last hold 20 bits each, below the power of two `bound`."""
    parts = np.empty((count, *high.shape))
    rest, rounder = parts[-1], bound * 1.5 / EPSILON
    for index, part in enumerate(parts[:-1]):
        if index == 2:  # the low part is about to matter
            high, low = _add(high, low)
        rounder *= SLICE
        np.add(high, rounder, out=part)
        part -= rounder
        high = np.subtract(high, part, out=rest)
    rest += low
    return parts


def _power_above(value: float) -> float:
    return math.ldexp(1.0, math.frexp(value)[1])


def _centred_columns(basis: Basis, x: Floats, block: slice, lead: float) -> Pair:
    """The centred columns, all within ±1; without an intercept a polynomial's are divided by `lead`."""
    x = x[:, block]
    high, low = np.ones((basis.size, x.shape[1])), np.zeros((basis.size, x.shape[1]))
    if basis.groups:
        high[basis.terms :] = basis.groups.indicators(block) / lead
    if basis.degree == 0:
        return high, low
    units = np.array(basis.units)[:, None]
    t, t_low = _add(x / units, np.array(basis.centres)[:, None] / -units)
    if not basis.polynomial:
        high[basis.intercept : basis.terms], low[basis.intercept : basis.terms] = t, t_low
        return high, low
    t, t_low = t[0], t_low[0]
    if basis.intercept:
        high[1], low[1] = t, t_low
    else:
        high[0] = x[0] / (basis.units[0] * lead)
    for j in range(1 + basis.intercept, basis.terms):
        high[j], error = _multiply(high[j - 1], t)
        low[j] = error + (high[j - 1] * t_low + low[j - 1] * t)
    return high, low


def _normal_residual(basis: Basis, rows: Rows, y: Floats, lead: float, high: Floats, low: Floats) -> Floats:
    """AᵀW(y − Ab) for the centred columns A, weights W and b = high + low: zero at the solution."""
    count = 3 if max_abs(basis.to_centred) < ILL_CONDITIONED else 5
    b1, b2, b3 = _slices(high, low, _power_above(max_abs(high)), 3)
    # Products of the same size share a row, and those of the first two rows add up exactly.
    by_size = np.zeros((3, count, basis.size))
    by_size[0, 0], by_size[1, :2], by_size[2, :2], by_size[2, 2:] = b1, (b2, b1), (b3, b2 + b3), high
    factors = -by_size.reshape(3, -1)
    terms = []
    for start in range(0, basis.n, BLOCK):
        block = slice(start, start + BLOCK)
        sliced = _slices(*_centred_columns(basis, rows.x, block, lead), 1.0, count).reshape(
            count * basis.size, -1
        )
        large, medium, small = factors.dot(sliced)
        residuals, first_error = _add(y[block], large)
        residuals, second_error = _add(residuals, medium)
        residuals, rest = _add(residuals, first_error + second_error + small)
        if rows.weights is not None:
            residuals, error = _multiply(residuals, rows.weights[block])
            rest = rest * rows.weights[block] + error
        parts = _slices(residuals, rest, _power_above(max_abs(residuals)), count)
        terms.append(sliced.dot(parts.T).reshape(count, basis.size, count))
    by_column = np.concatenate(terms).transpose(1, 0, 2).reshape(basis.size, -1)
    return np.array([math.fsum(column) / basis.mean_weight for column in by_column.tolist()])


def _to_raw(basis: Basis, y_origin: float, high: Floats, low: Floats) -> Floats:
    """Undo the centring, in 60 digits if it cancels, as it does for years and timestamps."""
    plain: Floats = high.dot(basis.centred_to_raw)
    plain[0] += y_origin
    if (
        max_abs(np.abs(high).dot(np.abs(basis.centred_to_raw)) / plain) * basis.size * EPSILON
        < TARGET_ERROR / 2
    ):
        return plain
    return basis.about([0.0] * basis.predictors, high, low, y_origin * np.eye(basis.size)[0])


def refine(basis: Basis, rows: Rows, theta: Floats, y_origin: float) -> Floats:
    """The raw least-squares coefficients, from the approximate curve `y_origin` + `theta` · columns."""
    y = rows.y - y_origin
    if not max_abs(y) < abs(y_origin) / 2:  # only then was that subtraction exact (Sterbenz)
        y, theta = rows.y, theta.copy()
        theta[0], y_origin = theta[0] + y_origin, 0.0
    lead = _power_above(basis.offset) if basis.polynomial and not basis.intercept else 1.0
    to_centred = basis.to_centred * lead
    sensitivity = np.abs(basis.to_raw).sum(axis=0)
    # Each round multiplies the error by about this much.
    contraction = 16 * EPSILON * float(np.abs(to_centred).sum())
    high, low = theta.dot(to_centred), np.zeros(basis.size)
    last = math.inf
    for _ in range(MAX_ROUNDS):
        step = to_centred.dot(_normal_residual(basis, rows, y, lead, high, low)) / basis.n
        if not max_abs(step) < last:
            break
        last = max_abs(step)
        high, low = _add(high, low + step.dot(to_centred))
        coefficients = _to_raw(basis, y_origin, high / lead, low / lead)
        if (contraction * last * sensitivity <= TARGET_ERROR * np.abs(coefficients)).all():
            break
    coefficients[np.abs(coefficients) <= 16 * EPSILON * SLICE**2 * max_abs(y) * sensitivity] = 0.0
    return coefficients
