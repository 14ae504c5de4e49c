"""Standard errors, influence and prediction intervals for least squares."""

import math

import numpy as np
from scipy.special import chdtrc, stdtrit

from whysquared.stats.arrays import Floats, Rows, lazy, squared_lengths
from whysquared.stats.linear.estimate import Estimate
from whysquared.stats.linear.prediction import PredictionPoints

# Differences smaller than this share of their terms are found another way, which does not cancel.
CANCELLATION_SHARE = 1e-4
# A leverage nearer to 1 than this is 1: the point has a coefficient to itself.
LEAST_SLACK = 1e-22


class LeastSquares:
    """Each quantity is computed when first asked for, and is NaN where it is undefined."""

    def __init__(
        self, rows: Rows, found: Estimate, predict_at: PredictionPoints | None, level: float
    ) -> None:
        self._rows, self._found, self._predict_at, self._level = rows, found, predict_at, level
        self._columns, self._n = found.basis.columns, found.basis.n
        self._sse = float(found.residuals.dot(found.residuals))
        self.degrees_of_freedom = self._n - found.basis.size
        self._sd = math.sqrt(self._sse / self.degrees_of_freedom) if self.degrees_of_freedom else math.nan
        self.residual_sd = self._sd * math.sqrt(found.basis.mean_weight)
        """With weights, that of a row of weight 1."""

    def __repr__(self) -> str:
        names = [name for name in dir(self) if not name.startswith("_")]
        return f"<Least-squares inference, with the attributes {', '.join(names)}>"

    def _hat_row(self, row: int) -> Floats:
        """How much one point's y moves every other fitted value."""
        hat_row: Floats = self._columns[:, row].dot(self._columns) / self._n
        hat_row[row] = 0.0
        return hat_row

    @lazy
    def _left_out(self) -> tuple[Floats, Floats, Floats]:
        """Each point's leverage h, 1 − h, and its residual from the fit made without it."""
        leverage = squared_lengths(self._columns)
        leverage /= float(self._n)
        slack = 1.0 - leverage
        deleted = self._found.residuals / slack
        for row in (slack < CANCELLATION_SHARE).nonzero()[0].tolist():
            hat_row = self._hat_row(row)
            gap = hat_row.dot(hat_row) / leverage[row]
            slack[row] = gap if gap > LEAST_SLACK else math.nan
            deleted[row] = -hat_row.dot(self._found.residuals) / (leverage[row] * slack[row])
            leverage[row] = 1.0 - gap
        return leverage, slack, deleted

    @lazy
    def _sizes(self) -> Floats:
        """How far each raw coefficient moves for a unit move of the curve."""
        sizes: Floats = np.hypot.reduce(self._found.basis.to_raw, initial=0.0)
        return sizes

    @lazy
    def standard_errors(self) -> Floats:
        return self._sizes * (self._sd / math.sqrt(self._n))

    @lazy
    def robust_standard_errors(self) -> Floats:
        """HC3, which stays valid when the spread varies; undefined if a point has leverage 1."""
        shifts = (self._found.basis.to_raw / self._sizes).T.dot(self._columns)
        shifts *= self._left_out[2]
        errors: Floats = np.sqrt(np.vecdot(shifts, shifts)) * (self._sizes / float(self._n))
        return errors

    @lazy
    def leverage(self) -> Floats:
        return self._rows.line_up(self._left_out[0])

    @lazy
    def cooks_distance(self) -> Floats:
        leverage, _, deleted = self._left_out
        distances = deleted / (self._sd * math.sqrt(len(self._columns)))
        distances *= distances
        distances *= leverage
        return self._rows.line_up(distances)

    @lazy
    def studentized_residuals(self) -> Floats:
        """Each residual over its standard error by the other points; undefined if they fit exactly."""
        _, slack, deleted = self._left_out
        if self.degrees_of_freedom < 2 or not self._sse:
            return self._rows.line_up(np.full(self._n, math.nan))
        others = deleted * deleted
        others *= slack
        np.subtract(self._sse, others, out=others)
        for row in (others < CANCELLATION_SHARE * self._sse).nonzero()[0].tolist():
            residuals = self._found.residuals + self._hat_row(row) * deleted[row]
            residuals[row] = 0.0
            sse = residuals.dot(residuals)
            others[row] = sse if sse > self._n * self._found.resolution**2 else math.nan
        ratios = np.sqrt(np.divide(slack, others, out=others), out=others)
        ratios *= deleted
        ratios *= math.sqrt(self.degrees_of_freedom - 1)
        return self._rows.line_up(ratios)

    @lazy
    def breusch_pagan_p(self) -> float:
        """Koenker's test that the spread does not change with the model's columns; it needs an intercept."""
        basis = self._found.basis
        if not (basis.intercept and basis.size > 1 and self._sse):
            return math.nan
        squares = (self._found.residuals / self._sd) ** 2
        squares -= self.degrees_of_freedom / self._n
        columns = self._columns
        if basis.root_weights is not None:
            columns = np.linalg.qr(basis.unweighted(columns).T)[0].T * math.sqrt(self._n)
        total, explained = squares.dot(squares), columns[1:].dot(squares)
        if total <= self._n * (8 * self._found.resolution / self._sd) ** 2:
            return math.nan
        return float(chdtrc(basis.size - 1, explained.dot(explained) / total))

    @lazy
    def _prediction(self) -> tuple[Floats, Floats] | tuple[None, None]:
        """Student's interval with the residual SD, even if σ is assumed."""
        if (at := self._predict_at) is None:
            return None, None
        variances = self._found.basis.mean_weight / at.weights + squared_lengths(at.columns) / self._n
        half_width = -stdtrit(self.degrees_of_freedom, (1 - self._level) / 2) * self._sd * np.sqrt(variances)
        return at.curve - half_width, at.curve + half_width

    @property
    def prediction_lower(self) -> Floats | None:
        return self._prediction[0]

    @property
    def prediction_upper(self) -> Floats | None:
        return self._prediction[1]
