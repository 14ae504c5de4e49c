"""A fitted model, and everything that can be asked of it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from whysquared.stats.arrays import EPSILON, SMALLEST, Floats, Rows, as_predictors, lazy, quietly
from whysquared.stats.families import Noise, Scale
from whysquared.stats.linear import notices
from whysquared.stats.linear.equation import write_equation
from whysquared.stats.linear.estimate import (
    Estimate,
    LinearModel,
    estimate,
    raw_coefficients,
    scale_can_collapse,
)
from whysquared.stats.linear.inference import LeastSquares
from whysquared.stats.linear.notices import Notice
from whysquared.stats.solvers.scale import rough_scale


def _best_scale(model: LinearModel, found: Estimate) -> float:
    """The estimated scale; where it varies, its geometric mean over the rows."""
    if found.is_exact:
        return 0.0
    if len(found.solution.gamma):
        return math.exp(found.solution.gamma[0])
    return rough_scale(model.noise, found.residuals)


class Fit:
    """The answer of `fit`. Each quantity is computed when first asked for, and is NaN where undefined.

    Per-row arrays line up with the rows given, with NaN for a row that was left out.
    """

    def __init__(
        self,
        rows: Rows,
        model: LinearModel,
        found: Estimate,
        predict_at: ArrayLike | None = None,
        level: float = 0.95,
    ) -> None:
        self._rows, self._model, self._found = rows, model, found
        self._predict_at, self._level = predict_at, level
        self._typical_scale = model.noise.scale or _best_scale(model, found)
        self.n: int = found.basis.n
        self.degree, self.intercept = model.degree, model.intercept
        self.residuals = rows.line_up(found.residuals)
        self.scale = None if model.log_scale_degree else self._typical_scale
        """The scale assumed or estimated: 0 for an exact fit, None where it varies with x."""
        self.predicted = None if predict_at is None else self._curve(predict_at, "predict_at")

    @lazy
    def coefficients(self) -> Floats:
        """The intercept (if any), then ascending powers or the predictors in order, in the user's units."""
        return raw_coefficients(self._rows, self._model, self._found)

    @lazy
    def fitted(self) -> Floats:
        found = self._found
        return self._rows.line_up(found.solution.theta.dot(found.basis.columns) + found.y_origin)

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
            return _best_scale(model, self._found)
        free = replace(model, noise=model.noise.with_scale(None))
        return _best_scale(free, estimate(self._rows, free))

    @lazy
    def log_scale_coefficients(self) -> Floats | None:
        basis, gamma = self._found.scale_basis, self._found.solution.gamma
        if basis is None:
            return None
        return np.full(basis.size, np.nan) if self._found.is_exact else gamma.dot(basis.to_raw)

    @lazy
    def _scales(self) -> Scale:
        basis = self._found.scale_basis
        if basis is None or self._found.is_exact:
            return self._typical_scale
        scales: Floats = np.exp(self._found.solution.gamma.dot(basis.columns))
        return scales

    @lazy
    def scales(self) -> Floats:
        """The scale at each row."""
        return self._rows.line_up(np.full(self.n, self._scales))

    @lazy
    def standardised_residuals(self) -> Floats:
        """Each residual over its scale. `qq(these, fit.noise.with_scale(1))` checks the assumed noise."""
        return self._rows.line_up(self._found.residuals / self._scales)

    @lazy
    def penalty_term(self) -> float:
        """Σ penalty(r / scale): the part of the NLL that depends on the residuals."""
        return self._model.noise.total(self._found.residuals / self._scales)

    @property
    def log_term(self) -> float:
        """Σ log scale plus the constants: the rest of the NLL."""
        if not self._typical_scale:
            return math.nan
        return self.n * (math.log(self._typical_scale) + self._model.noise.log_normaliser)

    @property
    def nll(self) -> float:
        """The whole negative log-likelihood in nats, without the prior; NaN at a scale of 0."""
        return self.penalty_term + self.log_term

    @property
    def parameters(self) -> int:
        """How many numbers were estimated, those of the scale included."""
        scale_basis, estimated = self._found.scale_basis, self._model.noise.scale is None
        return self._found.basis.size + (scale_basis.size if scale_basis else estimated)

    @property
    def aic(self) -> float:
        """NaN where the likelihood has no maximum."""
        return math.nan if self._found.solution.collapsed else 2 * (self.parameters + self.nll)

    @lazy
    def sse(self) -> float:
        return float(self._found.residuals.dot(self._found.residuals))

    @property
    def mse(self) -> float:
        return self.sse / self.n

    @lazy
    def _variation(self) -> float:
        """The sum of squares of y about its mean; 0 if that is only rounding."""
        y = self._rows.y - self._rows.y[0]
        y -= y.sum() / self.n
        total = float(y.dot(y))
        return total if total > self.n * math.ulp(self._rows.y_max_abs) ** 2 else 0.0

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
        return 1 - self.sse / float(self._rows.y.dot(self._rows.y)) if self._rows.y_max_abs else math.nan

    @lazy
    def least_squares(self) -> LeastSquares | None:
        """Inference and influence, for Gaussian noise of constant scale with no prior."""
        if not self._model.is_least_squares:
            return None
        return LeastSquares(self._rows, self._found, self._predict_at, self._level)

    @property
    def _scale_is_degenerate(self) -> bool:
        """Whether the scale spans three powers of ten, and only a few points are near its least."""
        ratios = self._scales / np.min(self._scales)
        return bool(np.max(ratios) > 1000 and np.count_nonzero(ratios < 10) <= 2 * self._found.basis.size)

    @lazy
    def notices(self) -> list[Notice]:
        found, solution, kept = self._found, self._found.solution, self._rows.kept
        varies = bool(self._model.log_scale_degree)
        has_maximum = varies and not (found.is_exact or solution.collapsed)
        unbounded = has_maximum and scale_can_collapse(self._rows, found)
        applicable = {
            notices.NO_FREEDOM: found.is_exact and self.n == found.basis.size,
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
        left_out = [] if kept is None else [notices.rows_left_out(len(kept) - self.n)]
        return left_out + [notice for notice, applies in applicable.items() if applies]

    @quietly()
    def _curve(self, x: ArrayLike, field: str) -> Floats:
        curve: Floats = self._found.solution.theta.dot(self._found.basis.at(x, field)) + self._found.y_origin
        return curve

    def predict(self, x: ArrayLike) -> Floats:
        """The curve at new x, from the stable basis and not from the raw coefficients."""
        return self._curve(x, "x")

    @quietly()
    def scale_at(self, x: ArrayLike) -> Floats:
        basis = self._found.scale_basis
        if basis is None or self._found.is_exact:
            return np.full(as_predictors(x).shape[1], self._typical_scale)
        scales: Floats = np.exp(self._found.solution.gamma.dot(basis.at(x)))
        return scales

    @quietly()
    def interval(self, x: ArrayLike, level: float = 0.95) -> tuple[Floats, Floats]:
        """The band that the model expects to hold the share `level` of new points at x.

        For least squares it is exact, and allows for the uncertainty of the curve and of an estimated σ.
        Otherwise it runs between two quantiles of the fitted noise, as if the fit were the truth.
        """
        noise = self._model.noise
        if self.least_squares:
            return self.least_squares.interval(x, level, noise.scale)
        curve, scales = self.predict(x), self.scale_at(x)
        if self._found.is_exact and self.n == self._found.basis.size and noise.scale is None:
            scales = scales * math.nan
        lower, upper = noise.quantile([(1 - level) / 2, (1 + level) / 2], 1.0)
        return curve + lower * scales, curve + upper * scales

    @quietly()
    def equation(self, x_names: Sequence[str] = ("x",), y_name: str = "y", *, digits: int = 7) -> str:
        """The curve as plain text, with more than `digits` digits only if it takes more to reproduce it."""
        return write_equation(self._found, self.coefficients, x_names, y_name, digits)
