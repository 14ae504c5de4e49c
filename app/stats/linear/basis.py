"""The model's columns, made orthogonal so that no solver ever meets raw powers of years or timestamps."""

import math
from decimal import Decimal, localcontext
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dtrtri

from whysquared.errors import InputError
from whysquared.stats.arrays import EPSILON, Floats, as_predictors, lazy
from whysquared.stats.columns import by_name
from whysquared.stats.groups import Groups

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

    The first `terms` columns depend on x. After them comes an indicator for each group but the first.
    With weights, each data row of `columns` is multiplied by its `root_weights`, which have mean square 1.
    Multiplying y by them too leaves a problem with no weights.
    """

    def __init__(
        self,
        x: Floats,
        degree: int,
        intercept: bool,
        field: str = "degree",
        weights: Floats | None = None,
        groups: Groups | None = None,
        names: tuple[str, ...] = (),
    ) -> None:
        self.predictors, self.n = x.shape
        self.names = names
        """Of the predictors, by which a DataFrame of new x is read."""
        self.degree, self.intercept = degree, intercept
        self.polynomial = self.predictors == 1
        self.terms: int = intercept + degree * self.predictors
        self.groups = groups
        self.size: int = self.terms + (len(groups.labels) - 1 if groups else 0)
        self.mean_weight = 1.0 if weights is None else float(weights.mean())
        self.root_weights = None if weights is None else np.sqrt(weights / self.mean_weight)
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
        if degree == 1 and (groups or not self.polynomial) and self.cancellation * self.offset > 1e3:
            self._check_above_rounding()

    def _check_shape(self, field: str) -> None:
        if not 0 <= self.degree <= MAX_DEGREE:
            raise InputError(field, f"must be between 0 and {MAX_DEGREE}")
        if self.degree > 1 and not self.polynomial:
            raise InputError(field, "a degree above 1 needs a single predictor")
        if self.terms == 0:
            raise InputError("intercept", "degree 0 without an intercept leaves nothing to fit")
        if self.n < self.size:
            is_line = self.polynomial and self.degree == 1 and self.size == self.terms
            model = "a line" if is_line else f"a model with {self.size} coefficients"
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
        if len(set(x[:40].tolist())) > self.terms:
            return
        distinct = len(np.unique(x if self.intercept else x[x != 0]))
        if distinct < self.terms:
            kind = "distinct x values" if self.intercept else "distinct x values other than 0"
            raise InputError(
                field, f"degree {self.degree} needs {self.terms} {kind}, and the data have {distinct}"
            )

    def _dependent(self, column: int) -> InputError:
        if column >= self.terms:
            return InputError(
                "groups",
                "x does not vary enough within the groups, so the effect of x cannot be told apart from "
                "the shifts between the groups",
            )
        if self.polynomial:
            return InputError("x", f"the x values are too close together for degree {self.degree}")
        return InputError(
            "x",
            f"the columns are collinear: predictor {column + 1 - self.intercept} is a linear combination of "
            "those before it, so their effects cannot be told apart",
        )

    def _check_above_rounding(self) -> None:
        """Far from 0, rounding alone can make collinear columns look different."""
        sizes = np.abs(self.centres) + self.units
        slopes = slice(self.intercept, self.terms)
        rounding = EPSILON * np.abs(self.to_raw[:, slopes]).dot(sizes)
        combined = np.abs(self.to_centred[:, slopes]).sum(axis=1) > 100
        if (dependent := combined & (rounding > 0.05)).any():
            raise self._dependent(int(dependent.argmax()))

    def _sources(self, x: Floats, groups: Groups | None, columns: Floats) -> Floats:
        """Fills in the centred columns that are not made from earlier ones, and returns t."""
        first = int(self.intercept)
        columns[:first] = 1.0
        if self.size > self.terms:
            columns[self.terms :] = groups.indicators() if groups else 0.0
        if not self.polynomial:
            t: Floats = columns[first : self.terms]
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
        t = self._sources(x, self.groups, columns)
        if self.root_weights is not None:
            columns[: 1 if self.polynomial else self.terms] *= self.root_weights
            columns[self.terms :] *= self.root_weights
        self._recipe[0, 0] = 1.0
        for j in range(self.intercept, self.size):
            column, earlier = columns[j], columns[:j]
            if self.polynomial and 0 < j < self.terms:
                np.multiply(t, columns[j - 1], out=column)
            before = left = float(column.dot(column))
            for again in range(2 if j else 0):
                shares = earlier.dot(column) / float(n)
                is_constant = j == 1 and self.intercept and self.root_weights is None
                column -= shares.item() if is_constant else shares.dot(earlier)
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

    def weighted(self, values: Floats) -> Floats:
        return values if self.root_weights is None else values * self.root_weights

    def unweighted(self, values: Floats) -> Floats:
        return values if self.root_weights is None else values / self.root_weights

    def read(self, x: ArrayLike, field: str) -> Floats:
        """New x, with one predictor a row."""
        return as_predictors(by_name(x, self.names, field), field)

    def at(self, x: ArrayLike, field: str = "x", groups: Groups | None = None) -> Floats:
        """The columns at new x, given as the user gives x, unweighted and by default in the first group."""
        values = self.read(x, field)
        if values.size == 0:
            return np.empty((self.size, 0))
        if len(values) != self.predictors:
            raise InputError(field, f"each row needs one number for each of the {self.predictors} predictors")
        columns = np.empty((self.size, values.shape[1]))
        t = self._sources(values, groups, columns)
        for j, recipe in enumerate(self._recipe):
            source = t * columns[j - 1] if self.polynomial and 0 < j < self.terms else columns[j]
            columns[j] = (source - recipe[:j].dot(columns[:j]) if j else source) / recipe[j]
        return columns

    @lazy
    def to_centred(self) -> Floats:
        """Row j holds the coefficients of column j in the centred columns."""
        in_columns = self._recipe
        if self.degree > 1:  # the recipe multiplies by t, so each power follows from the one before
            in_columns = in_columns.copy()
            in_columns[1] *= in_columns[0, 0]
            for j in range(2, self.terms):
                in_columns[j] = in_columns[j - 1, :j].dot(self._recipe[1 : j + 1])
        matrix: Floats = dtrtri(in_columns, lower=True)[0]
        return matrix

    @lazy
    def centred_to_raw(self) -> Floats:
        """Row j holds the coefficients of centred column j in the raw columns."""
        rows = [[1.0 if self.intercept else 1 / self.units[0]] + [0.0] * (self.size - 1)]
        for j in range(1, self.size):
            if j >= self.terms:
                row = [float(place == j) for place in range(self.size)]
            elif self.polynomial:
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
                for j in range(self.terms):
                    b[j] /= Decimal(self.units[0]) ** (j + 1 - self.intercept)
                for done in range(self.terms - 1):  # Horner's rule shifts a polynomial one power at a time
                    for j in range(self.terms - 2, done - 1, -1):
                        b[j] -= shifts[0] * b[j + 1]
            else:
                for j in range(self.intercept, self.terms):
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
