"""Array types, and the checks that turn a user's x and y into rows that can be fitted."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, Generic, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from whysquared.errors import InputError
from whysquared.sizes import MAX_ROWS as MAX_ROWS
from whysquared.stats.columns import Names, column_names, indexes_differ
from whysquared.stats.groups import MAX_GROUPS, MISSING, Groups, is_missing

Floats = NDArray[np.float64]
Matrix = Annotated[Floats, "one row for each item"]
Indices = NDArray[np.intp]
Value = TypeVar("Value")

EPSILON = 2.0**-52
MAX_PREDICTORS = 20
# Squares and products of numbers between these stay far from overflow and underflow.
LARGEST = 1e100
SMALLEST = 1e-100
# Beyond this, the rows of least weight are lost in the rounding of the others.
MAX_WEIGHT_RATIO = 1e16
UNNAMED = Names()
# These carry no names, and a small fit is too quick to spend time looking for some.
_PLAIN = {np.ndarray, list, type(None)}


def quietly() -> np.errstate:
    """A decorator for code in which infinity and NaN are answers or are tested for afterwards."""
    return np.errstate(all="ignore")


class lazy(Generic[Value]):  # noqa: N801
    """A property computed `quietly` on first use. Python 3.11's cached_property would also take a lock."""

    def __init__(self, method: Callable[[Any], Value]) -> None:
        self._method, self._name, self.__doc__ = quietly()(method), method.__name__, method.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        if instance is None:
            return cast(Value, self)
        value = instance.__dict__[self._name] = self._method(instance)
        return value


def max_abs(values: Floats) -> float:
    """The largest magnitude, or NaN if there is one. On short arrays argmax is four times faster than max."""
    return max(values.item(values.argmax()), -values.item(values.argmin()))


def squared_lengths(columns: Floats) -> Floats:
    """The sum of squares down the first axis."""
    lengths: Floats = np.einsum("ij,ij->j", columns, columns)
    return lengths


def project_out(values: Floats, basis: Floats) -> Floats:
    """The residuals of least squares on the orthonormal rows of `basis`."""
    residuals: Floats = values - basis.dot(values).dot(basis)
    return residuals


def cross(a: Floats, b: Floats) -> Floats:
    """a · bᵀ. For a few long rows, separate dot products take half the time of a matrix product."""
    products: Floats = np.vecdot(a[:, None], b) if len(a) < 8 and a.shape[1] > 300 else a.dot(b.T)
    return products


def solve_each(matrices: Floats, vectors: Floats) -> Floats:
    """Solve positive semi-definite systems, giving almost no step in a direction that has no curvature."""
    diagonals = matrices.reshape(len(matrices), -1)[:, :: vectors.shape[1] + 1]
    diagonals *= 1 + 1e-11
    diagonals += 1e-290
    return np.asarray(np.linalg.solve(matrices, vectors[..., None])[..., 0], dtype=np.float64)


def upper_median(values: Floats) -> float:
    half = len(values) // 2
    ordered = values.copy()
    ordered.partition(half)
    return ordered.item(half)


def thinned(values: Floats) -> Floats:
    """Every kth value along the last axis, leaving a few hundred: enough to judge their size."""
    return values[..., :: 1 + 2 * (values.shape[-1] // 512)]


def typical_size(sizes: Floats) -> float:
    """The median of some magnitudes; if that is 0, the median of the rest, or failing that 1."""
    return upper_median(sizes) or (upper_median(sizes[sizes > 0]) if sizes.any() else 1.0)


@lru_cache(maxsize=32)
def stratified(count: int) -> Floats:
    """One number in each of `count` equal slices of 0 to 1, in step with no period in the data."""
    places = np.arange(count)
    return (places + (places * places * 0.6180339887498949) % 1.0) / count


def systematic_sample(n: int, count: int) -> Indices:
    """About `count` of n row numbers, ascending and evenly spread."""
    return np.arange(n) if count >= n else (stratified(count) * n).astype(np.intp)


def as_floats(values: object, field: str) -> Floats:
    """The values as an array, in which a missing value (None, pandas' NA, a masked one) is NaN."""
    if type(values) is np.ndarray and values.dtype == np.float64:
        return values
    if hasattr(values, "columns") and (names := column_names(values)) and len(set(names)) == len(names):
        return _frame_as_floats(values, names, field)
    kind = getattr(getattr(values, "dtype", None), "kind", None)
    if kind in ("M", "m"):
        # numpy would turn them into a count of nanoseconds, or of some other unit, without saying which.
        raise InputError(
            field, "must hold numbers, not dates or times; use days since the first, for example"
        )
    if kind == "c":
        raise InputError(field, "must hold real numbers, not complex ones")
    try:
        if np.ma.isMaskedArray(values):
            values = np.where(np.ma.getmaskarray(values), np.nan, values)
        try:
            return np.asarray(values, dtype=np.float64)
        except TypeError:
            cells = np.asarray(values, dtype=object)
            return np.where(np.vectorize(is_missing, [bool])(cells), np.nan, cells).astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(field, "must hold only numbers, with the same count in every row") from None


def _frame_as_floats(frame: Any, names: tuple[str, ...], field: str) -> Floats:
    """Reads one column at a time, so that a refusal can name the column."""
    columns = []
    for name in names:
        try:
            columns.append(as_floats(frame[name], field))
        except InputError as error:
            cause = error.message.removesuffix(", with the same count in every row")
            raise InputError(field, f'the column "{name}" {cause}') from None
    return np.array(columns).T


def as_column(values: object, field: str) -> Floats:
    """One number for each row, from a list or from a table with one column."""
    numbers = as_floats(values, field)
    if numbers.shape[1:] == (1,):
        return np.ascontiguousarray(numbers[:, 0])
    if numbers.ndim > 1:
        raise InputError(field, "must be a list of numbers")
    return numbers


def as_pair(first: object, second: object, fields: tuple[str, str]) -> tuple[Floats, Floats]:
    """Two arrays to combine. A list and a column of its length pair up, where numpy would make a square."""
    a, b = as_floats(first, fields[0]), as_floats(second, fields[1])
    if a.ndim + b.ndim == 3 and {a.shape, b.shape} == {(a.size,), (a.size, 1)}:
        return a.ravel(), b.ravel()
    return a, b


def as_predictors(x: ArrayLike, field: str = "x") -> Floats:
    """A list of numbers or of rows, turned so that each predictor is one contiguous row."""
    values = as_floats(x, field)
    if values.ndim < 2:
        return values.reshape(1, -1)
    if values.ndim > 2 or not 1 <= values.shape[1] <= MAX_PREDICTORS:
        raise InputError(
            field, f"must be a list of numbers, or of rows with 1 to {MAX_PREDICTORS} numbers each"
        )
    return np.ascontiguousarray(values.T)


def check_range(field: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise InputError(field, f"must be between {low:g} and {high:g}")


def as_weights(values: object, field: str = "weights") -> Floats:
    """Positive numbers, with NaN for one that is missing."""
    weights = as_column(values, field)
    if (weights <= 0).any():
        raise InputError(field, "every weight must be greater than 0; a missing weight leaves its row out")
    if ((weights < SMALLEST) | (weights > LARGEST)).any():
        raise InputError(field, "every weight must be between 1e-100 and 1e100; change units")
    return weights.ravel()


@dataclass(frozen=True)
class Rows:
    """The complete rows of a data set. `kept` marks them among the user's, or is None if all are complete."""

    x: Floats
    y: Floats
    y_max_abs: float
    kept: NDArray[np.bool_] | None = None
    weights: Floats | None = None
    groups: Groups | None = None
    names: Names = UNNAMED
    indexes_differ: bool = False
    """Whether the user's columns carry different indexes, which pairing them by position ignores."""

    @classmethod
    def read(cls, x: ArrayLike, y: ArrayLike, weights: object = None, groups: object = None) -> "Rows":
        xs, ys = as_predictors(x), as_column(y, "y")
        if ys.ndim != 1:
            raise InputError("y", "must be a list of numbers")
        if xs.shape[1] != len(ys):
            raise InputError("y", f"x has {xs.shape[1]} rows and y has {len(ys)}; each x needs one y")
        if not 1 <= len(ys) <= MAX_ROWS:
            raise InputError("x", f"there must be between 1 and {MAX_ROWS:,} rows")
        ws = None if weights is None else as_weights(weights)
        labelled = None if groups is None else Groups.read(groups)
        gaps = {}
        x_max_abs, y_max_abs = max_abs(xs), max_abs(ys)
        if math.isnan(x_max_abs) or math.isnan(y_max_abs):
            gaps["y", "a value for both x and y"] = np.isnan(xs).any(axis=0) | np.isnan(ys)
        if ws is not None:
            gaps["weights", "a weight as well as x and y"] = np.isnan(ws)
        if labelled:
            gaps["groups", "a group as well as its other values"] = labelled.codes == MISSING
        kept = _complete(len(ys), gaps) if gaps else None
        if kept is not None:
            xs, ys = xs.compress(kept, axis=1), ys[kept]
            ws = None if ws is None else ws[kept]
            labelled = labelled and labelled.subset(kept)
            x_max_abs, y_max_abs = max_abs(xs), max_abs(ys)
        for field, size in (("x", x_max_abs), ("y", y_max_abs)):
            if size and not SMALLEST <= size <= LARGEST:
                raise InputError(
                    field, "the largest absolute value must be between 1e-100 and 1e100; change units"
                )
        if ws is not None and ws.max() > MAX_WEIGHT_RATIO * ws.min():
            raise InputError("weights", "the largest weight can be at most 1e16 times the smallest")
        if labelled and (count := len(labelled.labels)) > MAX_GROUPS:
            raise InputError("groups", f"there can be at most {MAX_GROUPS} groups, and there are {count:,}")
        if len(xs) == 1 and {type(x), type(y), type(weights), type(groups)} <= _PLAIN:
            return cls(xs, ys, y_max_abs, kept, ws, labelled)
        names = Names.of(x, y, weights, groups, len(xs))
        return cls(xs, ys, y_max_abs, kept, ws, labelled, names, indexes_differ(x, y, weights, groups))

    @property
    def places(self) -> Indices:
        """The place of each of these rows among the user's."""
        return np.arange(len(self.y)) if self.kept is None else np.flatnonzero(self.kept)

    def line_up(self, values: Floats) -> Floats:
        """One value for each of the user's rows: NaN where the row was left out."""
        if self.kept is None:
            return values
        lined_up = np.full(len(self.kept), np.nan)
        lined_up[self.kept] = values
        return lined_up


def _complete(n: int, gaps: dict[tuple[str, str], NDArray[np.bool_]]) -> NDArray[np.bool_] | None:
    """The rows with no gap, or None if that is all of them. A key names a field and what its gaps lack."""
    kept = np.ones(n, dtype=np.bool_)
    for (field, needed), missing in gaps.items():
        if len(missing) != n:
            raise InputError(field, f"y has {n} rows and {field} has {len(missing)}; each row needs one")
        kept &= ~missing
        if not kept.any():
            raise InputError(field, f"no row has {needed}")
    return None if kept.all() else kept
