"""The model's columns, made orthogonal so that no solver ever meets raw powers of years or timestamps."""

import math
from decimal import Decimal, localcontext
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dtrtri

from whysquared.errors import InputError
from whysquared.stats.arrays import EPSILON, Floats, as_predictors, lazy

MAX_DEGREE = 12
# A column with less than this share left once the earlier ones are taken out holds only round-off.
LEAST_NEW = 1e-11


class Basis:
    """Orthogonal columns of mean square 1 that span the model; with an intercept the first is all ones.

    Three sets of columns span the same curves, and each is stored one column a row:

    - raw: the user's own 1, x, x², … or 1, x₁, x₂, …;
    - centred: the same in t = (x − centre) / unit, where the unit is a power of two and so costs no digit;
    - `columns`: the centred ones after Gram-Schmidt. A polynomial's next column is t times its last one,
      which never forms the ill-conditioned powers at all (the Arnoldi process).
    """

    def __init__(self, x: Floats, degree: int, intercept: bool, field: str = "degree") -> None:
        self.predictors, self.n = x.shape
        self.degree, self.intercept = degree, intercept
        self.polynomial = self.predictors == 1
        self.size: int = intercept + degree * self.predictors
        self._check_shape(field)
        self.centres: list[float] = []
        self.units: list[float] = []
        self.offset = 0.0
        """How many units the predictors lie from 0: rounding in x is magnified by this much."""
        for index, values in enumerate(x):
            self._locate(values, index)
        if degree > 1:
            self._check_distinct(x[0], field)
        self.cancellation = 1.0
        """The largest factor by which a column shrank when the earlier ones were taken out of it."""
        self._recipe = np.zeros((self.size, self.size))
        self.columns = self._orthogonalise(x)
        if not self.polynomial and self.cancellation * self.offset > 1e3:
            self._check_above_rounding()

    def _check_shape(self, field: str) -> None:
        if not 0 <= self.degree <= MAX_DEGREE:
            raise InputError(field, f"must be between 0 and {MAX_DEGREE}")
        if self.degree > 1 and not self.polynomial:
            raise InputError(field, "a degree above 1 needs a single predictor")
        if self.size == 0:
            raise InputError("intercept", "degree 0 without an intercept leaves nothing to fit")
        if self.n < self.size:
            model = (
                "a line" if self.polynomial and self.degree == 1 else f"a model with {self.size} coefficients"
            )
            raise InputError("x", f"{model} needs at least {self.size} points, and the data have {self.n}")

    def _locate(self, values: Floats, index: int) -> None:
        low, high = values.item(values.argmin()), values.item(values.argmax())
        size = max(high, -low)
        flat = high - low <= 2 * EPSILON * size
        if self.degree and flat and (self.intercept or size == 0):
            which = "x values" if self.polynomial else f"values of predictor {index + 1}"
            raise InputError("x", f"all {which} are equal, so no slope can be estimated")
        centre = (low + high) / 2 if self.intercept or self.polynomial else 0.0
        unit = math.ldexp(1.0, math.frexp(size if flat else max(high - centre, centre - low))[1])
        self.centres.append(centre)
        self.units.append(unit)
        self.offset = max(self.offset, size / unit)

    def _check_distinct(self, x: Floats, field: str) -> None:
        if len(set(x[:40].tolist())) > self.size:
            return
        distinct = len(np.unique(x if self.intercept else x[x != 0]))
        if distinct < self.size:
            kind = "distinct x values" if self.intercept else "distinct x values other than 0"
            raise InputError(
                field, f"degree {self.degree} needs {self.size} {kind}, and the data have {distinct}"
            )

    def _dependent(self, column: int) -> InputError:
        if self.polynomial:
            return InputError("x", f"the x values are bunched too closely for degree {self.degree}")
        return InputError(
            "x",
            f"the columns are collinear: predictor {column + 1 - self.intercept} is a combination of those "
            "before it, so their effects cannot be told apart",
        )

    def _check_above_rounding(self) -> None:
        """Far from 0, rounding alone can make collinear columns look different."""
        sizes = np.abs(self.centres) + self.units
        rounding = EPSILON * np.abs(self.to_raw[:, self.intercept :]).dot(sizes)
        combined = np.abs(self.to_centred[:, self.intercept :]).sum(axis=1) > 100
        if (dependent := combined & (rounding > 0.05)).any():
            raise self._dependent(int(dependent.argmax()))

    def _sources(self, x: Floats, columns: Floats) -> Floats:
        """Fills in the centred columns that are not made from earlier ones, and returns t."""
        first = int(self.intercept)
        columns[:first] = 1.0
        if not self.polynomial:
            t: Floats = columns[first:]
            np.subtract(x[: len(t)], np.array(self.centres)[: len(t), None], out=t)
            t /= np.array(self.units)[: len(t), None]
            return t
        if not first:
            columns[0] = x[0] / self.units[0]
        centred: Floats = x[0] - self.centres[0]
        centred /= self.units[0]
        return centred

    def _orthogonalise(self, x: Floats) -> Floats:
        n, columns = self.n, np.empty((self.size, self.n))
        t = self._sources(x, columns)
        self._recipe[0, 0] = 1.0
        for j in range(self.intercept, self.size):
            column, earlier = columns[j], columns[:j]
            if j and self.polynomial:
                np.multiply(t, columns[j - 1], out=column)
            before = left = float(column.dot(column))
            for again in range(2 if j else 0):
                shares = earlier.dot(column) / float(n)
                column -= shares.item() if j == 1 and self.intercept else shares.dot(earlier)
                self._recipe[j, :j] = self._recipe[j, :j] + shares if again else shares
                left = float(column.dot(column))
                if left > 0.1 * before:  # little cancelled, so one pass has left it orthogonal
                    break
            if not left > LEAST_NEW**2 * before:
                raise self._dependent(j)
            self.cancellation = max(self.cancellation, math.sqrt(before / left))
            self._recipe[j, j] = size = math.sqrt(left / n)
            column /= size
        return columns

    def at(self, x: ArrayLike, field: str = "x") -> Floats:
        """The columns at new x, given as the user gives x."""
        values = as_predictors(x, field)
        if values.size == 0:
            return np.empty((self.size, 0))
        if len(values) != self.predictors:
            raise InputError(field, f"each row needs one number for each of the {self.predictors} predictors")
        columns = np.empty((self.size, values.shape[1]))
        t = self._sources(values, columns)
        for j, recipe in enumerate(self._recipe):
            source = t * columns[j - 1] if j and self.polynomial else columns[j]
            columns[j] = (source - recipe[:j].dot(columns[:j]) if j else source) / recipe[j]
        return columns

    @lazy
    def to_centred(self) -> Floats:
        """Row j holds the coefficients of column j in the centred columns."""
        in_columns = self._recipe
        if self.degree > 1:  # the recipe multiplies by t, so each power follows from the one before
            in_columns = in_columns.copy()
            in_columns[1] *= in_columns[0, 0]
            for j in range(2, self.size):
                in_columns[j] = in_columns[j - 1, :-1].dot(self._recipe[1:])
        matrix: Floats = dtrtri(in_columns, lower=True)[0]
        return matrix

    @lazy
    def centred_to_raw(self) -> Floats:
        """Row j holds the coefficients of centred column j in the raw columns."""
        rows = [[1.0 if self.intercept else 1 / self.units[0]] + [0.0] * (self.size - 1)]
        for j in range(1, self.size):
            if self.polynomial:
                centre, unit = self.centres[0], self.units[0]
                row = [(left - centre * right) / unit for left, right in pairwise([0.0, *rows[-1]])]
            else:
                row = [0.0] * self.size
                row[j] = 1 / self.units[j - self.intercept]
                row[0] -= self.centres[j - self.intercept] * row[j]
            rows.append(row)
        return np.array(rows)

    def about(self, origins: list[float], *parts: Floats) -> Floats:
        """Rewrites centred coefficients, the sum of `parts`, in powers of x − origin, using 60 digits."""
        with localcontext(prec=60):
            b = [sum(map(Decimal, terms), Decimal()) for terms in zip(*parts, strict=True)]
            shifts = [Decimal(c) - Decimal(o) for c, o in zip(self.centres, origins, strict=True)]
            if self.polynomial:
                b = [value / Decimal(self.units[0]) ** (j + 1 - self.intercept) for j, value in enumerate(b)]
                for done in range(self.size - 1):  # Horner's rule shifts a polynomial one power at a time
                    for j in range(self.size - 2, done - 1, -1):
                        b[j] -= shifts[0] * b[j + 1]
            else:
                for j in range(self.intercept, self.size):
                    b[j] /= Decimal(self.units[j - self.intercept])
                    b[0] -= shifts[j - self.intercept] * b[j]
            return np.array([float(value) for value in b])

    @lazy
    def to_raw(self) -> Floats:
        """Row j holds the coefficients of column j in the user's units."""
        if math.log10(max(*self.units, 1 / min(self.units))) * self.degree > 150:
            raise InputError(
                "x", f"x is too large or too small to raise to the power {self.degree}; change units"
            )
        matrix: Floats = self.to_centred.dot(self.centred_to_raw)
        return matrix
