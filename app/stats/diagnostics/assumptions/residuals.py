"""A fit's residuals, each over its own scale, and the ways of allowing for a fault that has been found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from whysquared.stats.arrays import (
    Floats,
    Indices,
    lazy,
    project_out,
    squared_lengths,
    typical_size,
    upper_median,
)
from whysquared.stats.diagnostics.assumptions import outliers
from whysquared.stats.diagnostics.assumptions.neighbours import neighbour_orders
from whysquared.stats.diagnostics.assumptions.outliers import Suspects
from whysquared.stats.diagnostics.wording import NameRow, named_rows, numbered_row
from whysquared.stats.formatting import listed
from whysquared.stats.linear.result import Fit

# With six checks, data that break nothing raise a false alarm about one time in twenty.
SIGNIFICANCE = 0.01
# For Gaussian noise, this many median distances is three standard deviations.
CAP = 4.5
# The checks need this many more rows than coefficients.
MIN_FREEDOM = 5


def winsorise(values: Floats) -> Floats:
    """Distances from the median, with the extreme ones pulled in so that no outlier decides a test."""
    centred = values - upper_median(values)
    limit = CAP * typical_size(np.abs(centred))
    return centred.clip(-limit, limit)


def midranks(values: Floats) -> Floats:
    """Ranks between 0 and 1. Equal values share the mean of theirs."""
    _, index, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Floats = (counts.cumsum() - counts / 2)[index] / len(values)
    return ranks


def orthonormal(columns: Floats, against: Floats | None = None) -> Floats:
    """An orthonormal basis for what `columns` add to the orthonormal ones `against`. It can be empty."""
    columns = columns / np.maximum(np.sqrt(np.vecdot(columns, columns)), 1e-300)[:, None]
    if against is not None:
        columns -= columns.dot(against.T).dot(against)
    sizes, directions = np.linalg.eigh(columns.dot(columns.T))
    basis: Floats = (directions[:, sizes > 1e-13] / np.sqrt(sizes[sizes > 1e-13])).T.dot(columns)
    return basis


@dataclass
class Residuals:
    """Dividing by `scales` turns any model into one of constant scale, whose columns `basis` spans.

    `rows` says which of the fitted rows these are. `z` are the model's own residuals over `scales`,
    `faults` are those allowed for, and `aside` numbers any rows that have been set aside.
    `unbent` is kept if the bend that was allowed for could itself be correlated noise.
    """

    fit: Fit
    x_names: Sequence[str]
    name_row: NameRow
    rows: Indices
    scales: Floats
    basis: Floats
    z: Floats
    faults: tuple[str, ...] = ()
    aside: tuple[int, ...] = ()
    unbent: "Residuals | None" = None

    @classmethod
    def of(cls, fit: Fit, x_names: Sequence[str], name_row: NameRow = numbered_row) -> "Residuals":
        kept = fit.row_indices
        scales = fit.scales[kept]
        basis = orthonormal(fit.design.T * (scales.min() / scales))
        return cls(fit, x_names, name_row, np.arange(fit.n), scales, basis, fit.standardised_residuals[kept])

    @property
    def n(self) -> int:
        return len(self.z)

    @property
    def freedom(self) -> int:
        return self.n - len(self.basis)

    @property
    def has_noise(self) -> bool:
        """Whether enough is left to judge. A bend that was allowed for may have used up one more row."""
        return self.freedom >= MIN_FREEDOM - 1 and int(np.count_nonzero(self.cleaned)) > len(self.outliers)

    @property
    def has_one_scale(self) -> bool:
        return self.fit.scale is not None and self.fit.weights is None

    @property
    def noun(self) -> str:
        """What to call these, where it matters that their scales differ."""
        return "residuals" if self.has_one_scale else "standardised residuals"

    @property
    def allowances(self) -> str:
        """The opening of a sentence about these residuals."""
        allowed = f"after allowing for {listed(self.faults)}, " if self.faults else ""
        if not self.aside:
            return allowed
        return f"without {named_rows(self.aside, self.name_row)}{' and ' if allowed else ', '}{allowed}"

    @lazy
    def x(self) -> Floats:
        """One row for each predictor."""
        return np.atleast_2d(self.fit.x.T).take(self.rows, axis=1)

    @lazy
    def groups(self) -> Indices | None:
        labels = self.fit.group_labels
        if self.fit.groups is None or len(labels) < 2:
            return None
        return np.searchsorted(labels, self.fit.groups[self.rows])

    @lazy
    def fitted(self) -> Floats:
        fitted: Floats = self.fit.fitted[self.fit.row_indices[self.rows]]
        return fitted

    @lazy
    def leverage(self) -> Floats:
        return squared_lengths(self.basis)

    @lazy
    def suspects(self) -> Suspects:
        """The rows that disagree most with the rest, whether or not that is significant."""
        scattered = outliers.scattered_outliers(self.basis, self.z)
        cluster = outliers.remote_cluster(self.basis, self.z)
        # A cluster is often part of a larger set of outliers.
        return scattered if scattered.p < max(cluster.p, SIGNIFICANCE / 10) else cluster

    @property
    def outliers(self) -> Indices:
        return self.suspects.rows if self.suspects.p < SIGNIFICANCE else self.suspects.rows[:0]

    @lazy
    def cleaned(self) -> Floats:
        """Every row's residual from least squares without the outliers. Mere rounding becomes 0."""
        coefficients = outliers.coefficients_without(self.basis, self.z, self.outliers)
        residuals: Floats = self.z - coefficients.dot(self.basis)
        rounding = 1e-9 * typical_size(np.abs(self.z)) + 1e-14 * np.abs(self.fit.y[self.rows]) / self.scales
        residuals[np.abs(residuals) < rounding] = 0.0
        return residuals

    @lazy
    def plain(self) -> Floats:
        """The residuals that a reader would get, with nothing pulled in or corrected."""
        return project_out(self.z, self.basis) if self.faults else self.z

    @lazy
    def winsorised(self) -> Floats:
        """`cleaned` with its extremes pulled in, and then made orthogonal to the basis again."""
        return project_out(winsorise(self.cleaned), self.basis)

    @lazy
    def orders(self) -> list[tuple[str, Indices]]:
        return neighbour_orders(self.x, self.fit.y[self.rows], self.fitted, self.groups, self.x_names[0])

    @lazy
    def informative(self) -> Indices:
        """The rows that do not have a coefficient to themselves, which would make their residual 0."""
        return np.flatnonzero(self.leverage < 1 - 1e-6)

    @lazy
    def leverage_adjusted(self) -> Floats:
        """`cleaned`, divided by √(1 − leverage) so that every row has the same variance."""
        variances = np.maximum(1 - self.leverage, 1e-6)
        variances[self.outliers] = 1.0
        leverage_adjusted: Floats = self.cleaned / np.sqrt(variances)
        return leverage_adjusted

    def row_numbers(self, rows: Indices) -> list[int]:
        """Counted among the rows that the user gave, which may include some with a missing value."""
        numbers: list[int] = self.fit.row_indices[self.rows[rows]].tolist()
        return numbers

    def named(self, rows: Indices) -> str:
        return named_rows(self.row_numbers(rows), self.name_row)

    @lazy
    def rest(self) -> "Residuals":
        """Without the outliers."""
        kept = np.delete(np.arange(self.n), self.outliers)
        return replace(
            self,
            rows=self.rows[kept],
            scales=self.scales[kept],
            basis=orthonormal(self.basis[:, kept]),
            z=self.cleaned[kept],
            aside=tuple(sorted([*self.aside, *self.row_numbers(self.outliers)])),
        )

    def measure(
        self, statistic: Callable[["Residuals", Indices], float], tested: float, tolerance: float
    ) -> tuple[float, "Residuals"]:
        """The value of `statistic(residuals, their rows)` to print, and the residuals that it came from.

        Outliers are left out if they put it more than `tolerance` from the robust one that was `tested`.
        If that does not help, the robust one is printed, and the sentence says so.
        """
        every = np.arange(self.n)
        value = statistic(self, every)
        has_extremes = np.ptp(winsorise(self.cleaned)) < 0.999 * np.ptp(self.cleaned)
        if abs(value - tested) < tolerance or not (has_extremes or len(self.outliers)):
            return value, self
        if len(self.outliers):
            value = statistic(self.rest, np.delete(every, self.outliers))
            if abs(value - tested) < tolerance:
                return value, self.rest
        return tested, replace(self, faults=(*self.faults, "the most extreme residuals"))

    def bent(self, columns: Floats, faults: list[str]) -> "Residuals":
        """With more orthonormal columns in the curve."""
        return replace(self, basis=np.vstack((self.basis, columns)), faults=(*self.faults, *faults))

    def rescaled(self, factors: Floats, fault: str) -> "Residuals":
        basis, faults = orthonormal(self.basis / factors), (*self.faults, fault)
        return replace(self, scales=self.scales * factors, basis=basis, z=self.z / factors, faults=faults)
