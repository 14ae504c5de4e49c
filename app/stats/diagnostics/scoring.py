"""How good a proposed curve is: at one value of its coefficients, along one, over two, or against the scale.

Coefficients are in the user's units, as `Fit.coefficients` gives them, and their count sets the degree.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.polynomial.polynomial import polyvander
from numpy.typing import ArrayLike, NDArray

from whysquared.errors import InputError, RowError
from whysquared.stats.arrays import (
    LARGEST,
    MAX_ROWS,
    SMALLEST,
    Floats,
    Rows,
    as_column,
    as_floats,
    max_abs,
    quietly,
)
from whysquared.stats.discrete.families import Discrete
from whysquared.stats.families import GAUSSIAN, Noise, Scale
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

    `scale` is undefined if each row has its own. Bernoulli and Poisson have none: for them, `densities` are
    probabilities and `penalties` are each point's whole NLL.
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
    nll_per_point: float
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


def _curve(rows: Rows, coefficients: ArrayLike, intercept: bool) -> tuple[Floats, Floats]:
    """The rows' raw columns, and the proposed curve at each row."""
    values = as_floats(coefficients, "coefficients").ravel()
    columns = raw_columns(rows.x, len(values), intercept)
    curve = values.dot(columns)
    if not max_abs(rows.y - curve) <= LARGEST:
        raise InputError("coefficients", "this curve is too far from the data to be scored")
    return columns, curve


def _rows(x: ArrayLike | None, y: ArrayLike) -> Rows:
    if x is not None:
        return Rows.read(x, y)
    values = as_column(y, "y")
    if np.isnan(values).all() or values.size > MAX_ROWS:
        raise InputError("y", f"must hold between 1 and {MAX_ROWS:,} numbers")
    return Rows.read(np.zeros(values.size), values)


def _require(rows: Rows, holds: NDArray[np.bool_], field: str, wording: str) -> None:
    if not holds.all():
        raise RowError(field, wording, int(rows.places[holds.argmin()]))


def _for_each_row(rows: Rows, given: ArrayLike, field: str) -> Floats:
    """A gap is refused, because leaving out the rows where a model failed would flatter it."""
    values, count = as_column(given, field).ravel(), len(rows.y if rows.kept is None else rows.kept)
    if len(values) != count:
        raise InputError(field, f"y has {count:,} rows and {field} has {len(values):,}; each y needs one")
    values = values if rows.kept is None else values[rows.kept]
    _require(rows, ~np.isnan(values), field, "every y needs one, and {row} has none")
    _require(rows, np.abs(values) <= LARGEST, field, "must be at most 1e100 in size, and {row} is larger")
    return values


def _own_scales(rows: Rows, given: ArrayLike) -> Scale:
    values = as_floats(given, "scales")
    if values.size == 1:
        if not SMALLEST <= values.item() <= LARGEST:
            raise InputError("scales", "must be above 0, and between 1e-100 and 1e100")
        return float(values.item())
    scales = _for_each_row(rows, values, "scales")
    _require(rows, scales > 0, "scales", "must be above 0, and {row} has 0 or less")
    _require(rows, scales >= SMALLEST, "scales", "must be at least 1e-100, and {row} is smaller")
    return scales


def _linear_predictor(rows: Rows, noise: Discrete, means: Floats) -> Floats:
    what = "probabilities from 0 to 1, not logits" if noise.largest == 1 else "mean counts, not their logs"
    rule = f"for a {noise.label} model these must be {what}, and {{row}} is out of range"
    _require(rows, (means >= 0) & (means <= noise.largest), "predictions", rule)
    is_certain = (means == 0) | (means == noise.largest)
    rule = "{row} gives its y a probability of exactly 0, so the NLL is infinite"
    _require(rows, ~is_certain | (means == rows.y), "predictions", rule)
    return noise.link(means).clip(-LARGEST, LARGEST)


def _scale_for(noise: Noise, residuals: Floats) -> float:
    """NaN if the best scale would be 0, as for an exact fit, because the likelihood is then undefined."""
    return noise.scale or best_scale(noise, residuals) or math.nan


def _losses(sse: Floats, penalty: Floats, log_term: Floats, n: int) -> Losses:
    nll = penalty + log_term
    return Losses(sse, sse / 2, sse / n, penalty, log_term, nll, -nll, np.exp(-nll))


def _totalled(rows: Rows, predicted: Floats, scale: Scale, penalties: Floats, log_terms: Scale) -> Score:
    residuals, n = rows.y - predicted, len(predicted)
    sse, penalty = float(residuals.dot(residuals)), float(penalties.sum())
    log_term = n * float(np.mean(log_terms))
    nll = penalty + log_term
    return Score(
        scale=math.nan if isinstance(scale, np.ndarray) else scale,
        predicted=rows.line_up(predicted),
        residuals=rows.line_up(residuals),
        densities=rows.line_up(np.exp(-penalties - log_terms)),
        penalties=rows.line_up(penalties),
        shares=rows.line_up(penalties / penalty),
        likelihood=float(np.exp(-nll)),
        log10_likelihood=-nll / math.log(10),
        log_likelihood=-nll,
        nll=nll,
        nll_per_point=nll / n,
        penalty_term=penalty,
        log_term=log_term,
        sse=sse,
        j=sse / 2,
        mse=sse / n,
    )


@quietly()
def score(
    x: ArrayLike | None = None,
    y: ArrayLike = (),
    coefficients: ArrayLike | None = None,
    *,
    predictions: ArrayLike | None = None,
    scales: ArrayLike | None = None,
    noise: Noise | Discrete = GAUSSIAN,
    intercept: bool = True,
) -> Score:
    """Score a curve, from `x` and its `coefficients`, or any model, from its `predictions` for each y.

    `scales` is one number, or one for each row. With no scale given, the one that suits the residuals best is
    used. For Bernoulli and Poisson, coefficients give the linear predictor and predictions are the mean of y.
    """
    if coefficients is not None and predictions is not None:
        raise InputError("predictions", "give either predictions or coefficients, not both")
    if coefficients is not None and x is None:
        raise InputError("x", "is needed with coefficients")
    rows = _rows(x, y)
    if coefficients is not None:
        curve = _curve(rows, coefficients, intercept)[1]
    elif predictions is not None:
        curve = _for_each_row(rows, predictions, "predictions")
    else:
        raise InputError("coefficients", "give either coefficients, or predictions with one for each y")
    if isinstance(noise, Discrete):
        noise.refuse_scale(scales=scales)
        noise.check(rows.line_up(rows.y))
        if predictions is None:
            eta, means = curve, noise.link.inverse(curve)
            _require(rows, means <= LARGEST, "coefficients", "the mean at {row} is too large to be scored")
        else:
            eta, means = _linear_predictor(rows, noise, curve), curve
        return _totalled(rows, means, math.nan, noise.nll(rows.y, eta), 0.0)
    if scales is not None and noise.scale is not None:
        raise InputError("scales", "give either scales or noise.scale, not both")
    residuals = rows.y - curve
    scale = _scale_for(noise, residuals) if scales is None else _own_scales(rows, scales)
    if predictions is not None and np.isnan(scale).any():
        cause = "so many predictions equal their y that the NLL falls without limit as the scale shrinks"
        raise InputError("scales", f"must be given, because {cause}")
    return _totalled(rows, curve, scale, *noise.terms(residuals, scale))


@quietly()
def _over_grid(
    x: ArrayLike,
    y: ArrayLike,
    coefficients: ArrayLike,
    axes: dict[int, ArrayLike],
    noise: Noise,
    intercept: bool,
) -> Losses:
    rows = Rows.read(x, y)
    columns, curve = _curve(rows, coefficients, intercept)
    residuals = rows.y - curve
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
