"""How good a proposed curve is: at one value of its coefficients, along one, over two, or against the scale.

Coefficients are in the user's units, as `Fit.coefficients` gives them, and their count sets the degree.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.polynomial.polynomial import polyvander
from numpy.typing import ArrayLike

from whysquared.errors import InputError
from whysquared.stats.arrays import LARGEST, SMALLEST, Floats, Rows, as_floats, max_abs, quietly
from whysquared.stats.families import GAUSSIAN, Noise
from whysquared.stats.linear.basis import MAX_DEGREE
from whysquared.stats.solvers.scale import best_scale, known_residuals

# This many residuals are held in memory at a time, however large the grid.
BLOCK = 2**15


@dataclass(frozen=True)
class Losses:
    """Every way of totalling the residuals, as arrays shaped like the grid that was asked for.

    `j` = `sse` / 2, `mse` = `sse` / n, and `nll` = `penalty_term` + `log_term` = −`log_likelihood`.
    """

    sse: Floats
    j: Floats
    mse: Floats
    penalty_term: Floats
    log_term: Floats
    nll: Floats
    log_likelihood: Floats
    likelihood: Floats


@dataclass(frozen=True)
class Score:
    """One curve's score. `likelihood` is the product of `densities` as a computer holds it, so it underflows
    to 0 (or overflows) where `log10_likelihood` does not. `shares` are the points' parts of `penalty_term`.
    """

    scale: float
    predicted: Floats
    residuals: Floats
    densities: Floats
    penalties: Floats
    shares: Floats
    likelihood: float
    log10_likelihood: float
    log_likelihood: float
    nll: float
    penalty_term: float
    log_term: float
    sse: float
    j: float
    mse: float


def raw_columns(x: Floats, count: int, intercept: bool) -> Floats:
    """The user's own columns, one a row, for a curve with `count` coefficients."""
    if len(x) > 1:
        if count != len(x) + intercept:
            raise InputError("coefficients", "must hold the intercept, if any, and one slope a predictor")
        return np.vstack((np.ones((int(intercept), x.shape[1])), x))
    if not 1 <= count <= MAX_DEGREE + intercept:
        raise InputError("coefficients", f"must describe a polynomial of degree 0 to {MAX_DEGREE}")
    return polyvander(x[0], count - intercept).T[1 - intercept :]


def _proposal(
    x: ArrayLike, y: ArrayLike, coefficients: ArrayLike, intercept: bool
) -> tuple[Rows, Floats, Floats]:
    """The rows, their raw columns and the proposed curve's residuals."""
    rows, values = Rows.read(x, y), as_floats(coefficients, "coefficients").ravel()
    columns = raw_columns(rows.x, len(values), intercept)
    residuals = rows.y - values.dot(columns)
    if not max_abs(residuals) <= LARGEST:
        raise InputError("coefficients", "this curve is too far from the data to be scored")
    return rows, columns, residuals


def _scale_for(noise: Noise, residuals: Floats) -> float:
    return noise.scale or best_scale(noise, residuals) or SMALLEST


def _losses(sse: Floats, penalty: Floats, log_term: Floats, n: int) -> Losses:
    nll = penalty + log_term
    return Losses(sse, sse / 2, sse / n, penalty, log_term, nll, -nll, np.exp(-nll))


@quietly()
def score(
    x: ArrayLike, y: ArrayLike, coefficients: ArrayLike, *, noise: Noise = GAUSSIAN, intercept: bool = True
) -> Score:
    """Score any curve. With no scale given, the one that suits its residuals best is used."""
    rows, _, residuals = _proposal(x, y, coefficients, intercept)
    scale, n, sse = _scale_for(noise, residuals), len(residuals), float(residuals.dot(residuals))
    penalties, log_each = noise.terms(residuals, scale)
    penalty, log_term = float(penalties.sum()), n * float(log_each)
    nll = penalty + log_term
    return Score(
        scale=scale,
        predicted=rows.line_up(rows.y - residuals),
        residuals=rows.line_up(residuals),
        densities=rows.line_up(np.exp(-penalties - log_each)),
        penalties=rows.line_up(penalties),
        shares=rows.line_up(penalties / penalty),
        likelihood=float(np.exp(-nll)),
        log10_likelihood=-nll / math.log(10),
        log_likelihood=-nll,
        nll=nll,
        penalty_term=penalty,
        log_term=log_term,
        sse=sse,
        j=sse / 2,
        mse=sse / n,
    )


@quietly()
def _over_grid(
    x: ArrayLike,
    y: ArrayLike,
    coefficients: ArrayLike,
    axes: dict[int, ArrayLike],
    noise: Noise,
    intercept: bool,
) -> Losses:
    _, columns, residuals = _proposal(x, y, coefficients, intercept)
    if not all(0 <= index < len(columns) for index in axes):
        raise InputError("index", f"must number one of the coefficients, from 0 to {len(columns) - 1}")
    now = as_floats(coefficients, "coefficients").ravel()
    n, scale = len(residuals), _scale_for(noise, residuals)
    grids = np.meshgrid(*(as_floats(values, "values") - now[index] for index, values in axes.items()))
    moves, moved = np.column_stack([grid.ravel() for grid in grids]), columns[list(axes)]
    # A triangle with the same inner products gives every sum of squares without another pass over the rows.
    triangle = np.asarray(np.linalg.qr(np.vstack((moved, residuals)).T, mode="r"))
    sse = ((triangle[:, -1] - moves.dot(triangle[:, :-1].T)) ** 2).sum(axis=1)
    penalty = sse / scale / scale / 2
    if not noise.quadratic:
        step, z, moved = max(1, BLOCK // n), residuals / scale, moved / scale
        for start in range(0, len(moves), step):
            block = slice(start, start + step)
            penalty[block] = noise.penalty(z - moves[block].dot(moved)).sum(axis=1)
    shape = grids[0].shape
    log_term = np.full(shape, n * (math.log(scale) + noise.log_normaliser))
    return _losses(sse.reshape(shape), penalty.reshape(shape), log_term, n)


def loss_profile(
    x: ArrayLike,
    y: ArrayLike,
    coefficients: ArrayLike,
    index: int,
    values: ArrayLike,
    *,
    noise: Noise = GAUSSIAN,
    intercept: bool = True,
) -> Losses:
    """The losses as coefficient `index` takes each of `values`, with the others and the scale held still."""
    return _over_grid(x, y, coefficients, {index: values}, noise, intercept)


def loss_surface(
    x: ArrayLike,
    y: ArrayLike,
    coefficients: ArrayLike,
    across: ArrayLike,
    down: ArrayLike,
    *,
    indices: Sequence[int] = (0, 1),
    noise: Noise = GAUSSIAN,
    intercept: bool = True,
) -> Losses:
    """The losses over two coefficients, by default the intercept (`across`) and the slope (`down`).

    Each array has a row for each of `down` and a column for each of `across`, as contour plots expect.
    """
    if len(set(indices)) != 2:
        raise InputError("index", "a surface needs two different coefficients")
    return _over_grid(x, y, coefficients, {indices[0]: across, indices[1]: down}, noise, intercept)


@quietly()
def scale_profile(residuals: ArrayLike, scales: ArrayLike, *, noise: Noise = GAUSSIAN) -> Losses:
    """The losses of fixed residuals at each of `scales`. Their NLL is least at `best_scale`."""
    r, grid = known_residuals(residuals), as_floats(scales, "scales").ravel()
    if not (grid > 0).all():
        raise InputError("scales", "must all be above 0")
    sse = np.full(len(grid), r.dot(r))
    penalty = sse / grid / grid / 2
    if not noise.quadratic:
        step = max(1, BLOCK // len(r))
        for start in range(0, len(grid), step):
            penalty[start : start + step] = noise.penalty(r / grid[start : start + step, None]).sum(axis=1)
    return _losses(sse, penalty, len(r) * (np.log(grid) + noise.log_normaliser), len(r))
