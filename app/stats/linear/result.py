"""A fitted model, and everything that can be asked of it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from whysquared.stats.arrays import EPSILON, SMALLEST, Floats, Rows, lazy, quietly
from whysquared.stats.families import Noise, Scale
from whysquared.stats.fitted_rows import FittedRows
from whysquared.stats.groups import Labels
from whysquared.stats.linear import notices
from whysquared.stats.linear.description import describe_noise, describe_scale
from whysquared.stats.linear.equation import write_equation
from whysquared.stats.linear.estimate import (
    Estimate,
    LinearModel,
    best_scale,
    estimate,
    raw_coefficients,
    scale_can_collapse,
)
from whysquared.stats.linear.inference import LeastSquares
from whysquared.stats.linear.intervals import Intervals, check_level
from whysquared.stats.linear.notices import Notice
from whysquared.stats.linear.prediction import PredictionPoints, curve_at
from whysquared.stats.summary import write_summary, written


class Fit(FittedRows):
    """The answer of `fit`. Each quantity is computed when first asked for, and is NaN where undefined.

    Per-row arrays line up with the rows given, with NaN for a row that was left out.
    Only `x`, `y`, `weights`, `groups` and `design` hold the fitted rows alone.
    """

    def __init__(
        self,
        rows: Rows,
        model: LinearModel,
        found: Estimate,
        predict_at: PredictionPoints | None = None,
        level: float = 0.95,
    ) -> None:
        self._rows, self._model, self._found = rows, model, found
        self._predict_at, self.level, self.names = predict_at, level, rows.names
        self._typical_scale = model.noise.scale or best_scale(model, found)
        self.n: int = found.basis.n
        self.degree, self.intercept, self.prior_sd = model.degree, model.intercept, model.prior_sd
        self.log_scale_degree = model.log_scale_degree
        self._residuals = found.basis.unweighted(found.residuals)
        self.residuals = rows.line_up(self._residuals)
        self.y, self.weights = rows.y, rows.weights
        self.group_labels = rows.groups.labels if rows.groups else ()
        self.scale = None if model.log_scale_degree else self._typical_scale
        """The scale assumed or estimated, at weight 1: 0 for an exact fit, None where it varies with x."""
        self.predicted = self._predict_at.curve if self._predict_at else None

    @property
    def scale_is_assumed(self) -> bool:
        return self._model.noise.scale is not None

    @property
    def degrees_of_freedom(self) -> int:
        """n − k, where k counts the coefficients of the curve."""
        return self.n - self._found.basis.size

    @lazy
    def design(self) -> Floats:
        """n × k columns that span the model's. Times √weights, they are orthogonal and of equal length."""
        return self._found.basis.unweighted(self._found.basis.columns).T

    def refit(self, rows: ArrayLike | None = None, y: ArrayLike | None = None) -> "Fit":
        """The same model on some fitted `rows` (a mask or indices), or on another `y` for each fitted row."""
        data = self._rows_to_refit(rows, y)
        basis = self._found.basis if rows is None and data.kept is None else None
        return Fit(data, self._model, estimate(data, self._model, basis), level=self.level)

    @lazy
    def coefficients(self) -> Floats:
        """The intercept (if any), ascending powers or the predictors in order, then the groups' shifts."""
        return raw_coefficients(self._rows, self._model, self._found)

    @lazy
    def _intervals(self) -> Intervals:
        return Intervals(self._rows, self._model, self._found)

    @property
    def intervals_need_refits(self) -> bool:
        """Whether `interval` and the coefficients' errors and intervals take a few hundred refits."""
        return self._intervals.simulated_share > 0

    @lazy
    def standard_errors(self) -> Floats:
        """Of the coefficients, if the model is right. An assumed scale is taken as known."""
        return self._intervals.standard_errors()

    @lazy
    def _coefficient_intervals(self) -> Floats:
        return self.coefficients + self._intervals.of_coefficients(self.level)

    @property
    def coefficient_lower(self) -> Floats:
        """The lower ends of the coefficients' intervals, at the `level` given to `fit`."""
        return self._coefficient_intervals[0, :]

    @property
    def coefficient_upper(self) -> Floats:
        return self._coefficient_intervals[1, :]

    @lazy
    def fitted(self) -> Floats:
        found = self._found
        curve = found.basis.unweighted(found.solution.theta.dot(found.basis.columns))
        return self._rows.line_up(curve + found.y_origin)

    @lazy
    def noise(self) -> Noise:
        """The noise model with its scale filled in: never 0, and the typical one where it varies."""
        return self._model.noise.with_scale(self._typical_scale or self._found.resolution or SMALLEST)

    @lazy
    def ml_scale(self) -> float:
        """The scale that would be estimated if none were assumed; the typical one where it varies."""
        model = self._model
        if model.noise.scale is None:
            return self._typical_scale
        if model.is_least_squares or (model.noise.corner and model.prior_sd is None):
            return best_scale(model, self._found)
        free = replace(model, noise=model.noise.with_scale(None))
        return best_scale(free, estimate(self._rows, free))

    @lazy
    def log_scale_coefficients(self) -> Floats | None:
        basis = self._found.scale_basis
        if basis is None:
            return None
        return np.full(basis.size, np.nan) if self._found.is_exact else self._gamma.dot(basis.to_raw)

    @property
    def _gamma(self) -> Floats:
        """The coefficients of the log scale at weight 1."""
        return np.append(math.log(self._typical_scale), self._found.solution.gamma[1:])

    def _scale_of(self, scale_columns: Floats | None) -> Scale:
        if scale_columns is None or self._found.is_exact:
            return self._typical_scale
        scales: Floats = np.exp(self._gamma.dot(scale_columns))
        return scales

    @lazy
    def _unweighted_scales(self) -> Scale:
        basis = self._found.scale_basis
        return self._scale_of(basis.columns if basis else None)

    @lazy
    def _scales(self) -> Scale:
        scales = self._unweighted_scales
        return scales if self.weights is None else scales / np.sqrt(self.weights)

    @lazy
    def scales(self) -> Floats:
        """The scale at each row."""
        return self._rows.line_up(np.full(self.n, self._scales))

    @lazy
    def standardised_residuals(self) -> Floats:
        """Each residual over its scale. `qq(these, fit.noise.with_scale(1))` checks the assumed noise."""
        return self._rows.line_up(self._residuals / self._scales)

    @lazy
    def penalty_term(self) -> float:
        """Σ penalty(r / scale): the part of the NLL that depends on the residuals."""
        return self._model.noise.total(self._residuals / self._scales)

    @property
    def log_term(self) -> float:
        """Σ log scale plus the constants: the rest of the NLL."""
        if not self._typical_scale:
            return math.nan
        by_weights = 0.0 if self.weights is None else float(np.log(self.weights).sum()) / 2
        return self.n * (math.log(self._typical_scale) + self._model.noise.log_normaliser) - by_weights

    @property
    def nll(self) -> float:
        """The whole negative log-likelihood in nats, without the prior; NaN at a scale of 0."""
        return self.penalty_term + self.log_term

    @property
    def parameters(self) -> int:
        """How many numbers were estimated, those of the scale included."""
        scale_basis = self._found.scale_basis
        return self._found.basis.size + (scale_basis.size if scale_basis else not self.scale_is_assumed)

    @property
    def aic(self) -> float:
        """NaN where the likelihood has no maximum."""
        return math.nan if self._found.solution.collapsed else 2 * (self.parameters + self.nll)

    @lazy
    def sse(self) -> float:
        """Σ weight · r². R² weights its sums of squares in the same way."""
        return self._sum_of_squares(self._residuals)

    def _sum_of_squares(self, values: Floats) -> float:
        return float(values.dot(values if self.weights is None else values * self.weights))

    @property
    def mse(self) -> float:
        return self.sse / self.n

    @lazy
    def _variation(self) -> float:
        """The sum of squares of y about its mean; 0 if that is only rounding."""
        y = self._rows.y - self._rows.y[0]
        y -= y.sum() / self.n if self.weights is None else np.average(y, weights=self.weights)
        total, weight = self._sum_of_squares(y), self.n * self._found.basis.mean_weight
        return total if total > weight * math.ulp(self._rows.y_max_abs) ** 2 else 0.0

    @property
    def centred_r_squared(self) -> float:
        """1 − SSE / Σ(y − ȳ)², with or without an intercept."""
        if not self._variation:
            return math.nan
        explained = 1 - self.sse / self._variation
        return explained if abs(explained) > 16 * EPSILON else 0.0

    @property
    def r_squared(self) -> float:
        """Centred with an intercept; without one, 1 − SSE / Σy²."""
        if self.intercept:
            return self.centred_r_squared
        return 1 - self.sse / self._sum_of_squares(self.y) if self._rows.y_max_abs else math.nan

    @lazy
    def least_squares(self) -> LeastSquares | None:
        """Inference and influence, for Gaussian noise of constant scale with no prior."""
        if not self._model.is_least_squares:
            return None
        return LeastSquares(self._rows, self._found, self._predict_at, self.level)

    @property
    def _scale_is_degenerate(self) -> bool:
        """Whether the scale spans three powers of ten, and only a few points are near its least."""
        ratios = self._unweighted_scales / np.min(self._unweighted_scales)
        return bool(np.max(ratios) > 1000 and np.count_nonzero(ratios < 10) <= 2 * self._found.basis.size)

    @lazy
    def notices(self) -> list[Notice]:
        found, solution = self._found, self._found.solution
        varies = bool(self._model.log_scale_degree)
        has_maximum = varies and not (found.is_exact or solution.collapsed)
        unbounded = has_maximum and scale_can_collapse(self._rows, found)
        applicable = {
            notices.NO_FREEDOM: found.is_exact and not self.degrees_of_freedom,
            notices.EXACT_FIT: found.is_exact,
            notices.PRIOR_OVERRULED: found.is_exact and self._model.prior_sd is not None,
            notices.CONSTANT_Y: found.is_exact and math.isnan(self.r_squared),
            notices.UNCENTRED: not self.intercept,
            notices.TIED if self._model.noise.corner and not varies else notices.TIED_MAXIMA: solution.tied,
            notices.COLLAPSED_LOCALLY if varies else notices.COLLAPSED: solution.collapsed,
            notices.UNBOUNDED: unbounded,
            notices.BEATEN_BY_COLLAPSE: solution.beaten_by_collapse and not unbounded,
            notices.DEGENERATE_SCALE: has_maximum and self._scale_is_degenerate,
            notices.SECOND_MAXIMUM: solution.has_runner_up and not solution.tied,
            notices.NOT_CONVERGED: not solution.converged,
        }
        return notices.about_rows(self._rows) + [notice for notice, applies in applicable.items() if applies]

    def predict(self, x: ArrayLike, groups: Labels | None = None) -> Floats:
        """The curve at new x, from the stable basis and not from the raw coefficients.

        Here and below, one label or weight serves for every x. The defaults are the first group and 1.
        """
        return curve_at(self._found, x, groups)

    @quietly()
    def _scale_at(self, at: PredictionPoints) -> Floats:
        return np.full(len(at.curve), self._scale_of(at.scale_columns) / np.sqrt(at.weights))

    def scale_at(self, x: ArrayLike, weights: ArrayLike | None = None) -> Floats:
        return self._scale_at(PredictionPoints.read(self._found, x, None, weights))

    @quietly()
    def noise_band(
        self,
        x: ArrayLike,
        level: float = 0.95,
        groups: Labels | None = None,
        weights: ArrayLike | None = None,
    ) -> tuple[Floats, Floats]:
        """The middle share `level` of the fitted noise. Unlike `interval`, it takes the fit as the truth."""
        at, noise = PredictionPoints.read(self._found, x, groups, weights), self._model.noise
        scales = self._scale_at(at)
        if self._found.is_exact and not self.degrees_of_freedom and not self.scale_is_assumed:
            scales = scales * math.nan
        lower, upper = noise.quantile([(1 - level) / 2, (1 + level) / 2], 1.0)
        return at.curve + lower * scales, at.curve + upper * scales

    def interval(
        self,
        x: ArrayLike,
        level: float = 0.95,
        groups: Labels | None = None,
        weights: ArrayLike | None = None,
    ) -> tuple[Floats, Floats]:
        """The prediction band: if the model is right, it holds a new point at x with probability `level`.

        It allows for the uncertainty of the fit. See `intervals_need_refits` for its cost.
        """
        check_level(level)
        at = PredictionPoints.read(self._found, x, groups, weights)
        lower, upper = at.curve + self._intervals.of_new_points(at, level)
        return lower, upper

    @quietly()
    def equation(
        self,
        x_names: Sequence[str] | None = None,
        y_name: str | None = None,
        *,
        group_name: str | None = None,
        digits: int = 7,
        shifts: bool = True,
    ) -> str:
        """The curve as plain text, with more than `digits` digits only if it takes more to reproduce it.

        A shift multiplies `[group = label]`, which is 1 in that group and 0 in the others. With
        `shifts=False`, the words "group shift" stand for them all. The names default to the columns' own.
        """
        names = (
            self.names.x if x_names is None else x_names,
            self.names.y if y_name is None else y_name,
            self.names.groups if group_name is None else group_name,
        )
        return write_equation(self._found, self.coefficients, *names, digits, shifts)

    @quietly()
    def summary(self, *, intervals: bool = True) -> str:
        """The model, its coefficients with their errors and intervals, its scores and its notices."""
        noise, is_weighted = self._model.noise, self.weights is not None
        facts = describe_scale(noise, self._unweighted_scales, is_weighted)
        if self.least_squares:
            facts["Weighted R²" if is_weighted else "R²"] = written(self.r_squared)
        return write_summary(self, describe_noise(noise), facts, with_intervals=intervals)

    def __repr__(self) -> str:
        """The summary, without the intervals if they would take refits."""
        return self.summary(intervals=not self.intervals_need_refits)
