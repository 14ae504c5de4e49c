"""A fitted Bernoulli or Poisson model, and everything that can be asked of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dtrtri
from scipy.special import chdtrc, ndtri

from whysquared.stats.arrays import EPSILON, Floats, Rows, lazy, quietly, squared_lengths
from whysquared.stats.discrete import separation
from whysquared.stats.discrete.families import Discrete, Poisson
from whysquared.stats.discrete.newton import Objective, blocks, minimise
from whysquared.stats.fitted_rows import FittedRows
from whysquared.stats.formatting import format_number, format_score
from whysquared.stats.groups import Labels
from whysquared.stats.linear.basis import Basis
from whysquared.stats.linear.equation import write_equation
from whysquared.stats.linear.estimate import Estimate
from whysquared.stats.linear.intervals import check_level
from whysquared.stats.linear.notices import Notice, about_rows
from whysquared.stats.linear.prediction import PredictionPoints, curve_at
from whysquared.stats.linear.prior import Prior
from whysquared.stats.linear.result import Fit
from whysquared.stats.solvers.problem import EMPTY, Solution
from whysquared.stats.summary import write_summary

# Counts whose variance is this many times the model's, or this many times less, are not Poisson counts.
DISPERSION_LIMIT = 1.5
# With less total variance than this for each coefficient, the loss is far from a parabola.
LEAST_INFORMATION = 2


@dataclass(frozen=True, slots=True)
class DiscreteModel:
    noise: Discrete
    degree: int
    intercept: bool
    prior_sd: float | None = None


class DiscreteFit(FittedRows):
    """The answer of `fit` for Bernoulli or Poisson. It uses the names of `Fit` wherever they apply.

    The coefficients are those of the linear predictor η: the log-odds, or the log of the mean count.
    `fitted` and `predict` give the mean of y. Per-row arrays line up with the rows given, with NaN for
    a row that was left out. Only `x`, `y`, `groups` and `design` hold the fitted rows alone.
    """

    # These models have no scale, so code that reads either kind of fit finds none.
    weights = scale = log_scale_coefficients = least_squares = None
    log_scale_degree = 0
    scale_is_assumed = intervals_need_refits = False

    @quietly()
    def __init__(self, rows: Rows, model: DiscreteModel, level: float = 0.95) -> None:
        self._rows, self._model, self.level, self.names = rows, model, level, rows.names
        self.noise, self.y, self.n = model.noise, rows.y, len(rows.y)
        self.degree, self.intercept, self.prior_sd = model.degree, model.intercept, model.prior_sd
        self.group_labels = rows.groups.labels if rows.groups else ()
        self.predicted: Floats | None = None
        """The mean of y at the `predict_at` given to `fit`."""
        self.noise.check(rows.line_up(rows.y))
        self._basis = basis = Basis(
            rows.x, model.degree, model.intercept, groups=rows.groups, names=rows.names.x
        )
        self.parameters = basis.size
        if model.intercept:
            separation.refuse_constant(self.noise, rows.y)
        self._prior = prior = None if model.prior_sd is None else Prior(basis, model.prior_sd)
        columns = prior.rotation.dot(basis.columns) if prior else basis.columns
        precision = prior.precision if prior else np.zeros(basis.size)
        self._objective = Objective(self.noise, columns, rows.y, precision)
        search = minimise(self._objective)
        if search.gains is not None:
            raise separation.explain(self.noise, rows, search.gains)
        if search.theta is None:
            raise separation.unsettled(prior is not None)
        self._theta = search.theta
        self._eta: Floats = search.theta.dot(columns)

    @lazy
    def _curve(self) -> Estimate:
        """η as a curve in the basis, which is what predictions and equations are made from."""
        theta = self._theta.dot(self._prior.rotation) if self._prior else self._theta
        # An equation chooses its digits by the size of the residuals. In η, which has no units, 1 serves.
        return Estimate(
            self._basis, 0.0, Solution(theta, EMPTY), np.ones(self.n), EPSILON * math.hypot(1, *theta)
        )

    @property
    def degrees_of_freedom(self) -> int:
        return self.n - self.parameters

    @property
    def design(self) -> Floats:
        """n × k orthogonal columns that span the model's."""
        return self._basis.columns.T

    def refit(self, rows: ArrayLike | None = None, y: ArrayLike | None = None) -> "DiscreteFit":
        """The same model on some fitted `rows` (a mask or indices), or on another `y` for each fitted row."""
        return DiscreteFit(self._rows_to_refit(rows, y), self._model, self.level)

    @property
    def _to_raw(self) -> Floats:
        return self._prior.to_raw if self._prior else self._basis.to_raw

    @lazy
    def coefficients(self) -> Floats:
        """The intercept (if any), ascending powers or the predictors in order, then the groups' shifts."""
        coefficients: Floats = self._theta.dot(self._to_raw)
        if not self._prior:
            coefficients[np.abs(coefficients) <= 4 * self._curve.resolution * np.abs(self._to_raw).sum(0)] = 0
        return coefficients

    @lazy
    def _root_covariance(self) -> Floats:
        """The matrix L for which LᵀL is the inverse of the Hessian, with any prior included."""
        inverse: Floats = dtrtri(self._objective.derivatives(self._eta)[1])[0]
        return inverse.T

    @lazy
    def standard_errors(self) -> Floats:
        """Of the coefficients, from the curvature of the loss. They hold if the model is right."""
        return np.sqrt(squared_lengths(self._root_covariance.dot(self._to_raw)))

    @property
    def coefficient_lower(self) -> Floats:
        """The lower ends of the Wald intervals, at the `level` given to `fit`."""
        return self.coefficients + float(ndtri((1 - self.level) / 2)) * self.standard_errors

    @property
    def coefficient_upper(self) -> Floats:
        return 2 * self.coefficients - self.coefficient_lower

    @lazy
    def linear_predictor(self) -> Floats:
        """η at each row."""
        return self._rows.line_up(self._eta)

    @lazy
    def fitted(self) -> Floats:
        return self.noise.link.inverse(self.linear_predictor)

    @lazy
    def residuals(self) -> Floats:
        """y minus its fitted mean."""
        return self._rows.line_up(-self.noise.gradient(self.y, self._eta))

    @lazy
    def standardised_residuals(self) -> Floats:
        """Pearson's: each residual over the standard deviation that the model gives its y."""
        deviations = np.sqrt(self.noise.variance(self.noise.link.inverse(self._eta)))
        gradients = self.noise.gradient(self.y, self._eta)
        is_rounding = np.abs(gradients) < 1e-8 * deviations + 1e-12 * self.y + 1e-15
        return self._rows.line_up(np.where(is_rounding, 0.0, -gradients / deviations))

    @lazy
    def quantile_residuals(self) -> Floats:
        """Dunn and Smyth's, which are N(0, 1) if the model is right. A seeded draw spreads out equal y."""
        mean, noise = self.fitted[self.row_indices], self.noise
        below, at_most = noise.cdf(self.y - 1, mean), noise.cdf(self.y, mean)
        exact = ndtri(below + np.random.default_rng(0).random(self.n) * (at_most - below))
        # Far out, the probabilities round to 0 or 1, and the deviance residual is nearly the same.
        far_out = np.sign(self.y - mean) * np.sqrt(noise.deviance(self.y, self._eta))
        return self._rows.line_up(np.where(np.abs(exact) < 7, exact, far_out))

    @lazy
    def cooks_distance(self) -> Floats:
        """By Pregibon's approximation, and divided by any overdispersion."""
        pulls = (self.standardised_residuals / (1 - self.leverage)) ** 2 * self.leverage
        return np.where(self.leverage > 1 - 1e-9, np.nan, pulls / self.parameters / self.overdispersion)

    @lazy
    def leverage(self) -> Floats:
        variances = squared_lengths(self._root_covariance.dot(self._objective.columns))
        return self._rows.line_up(variances * self.noise.derivatives(self.y, self._eta)[1])

    @lazy
    def point_nll(self) -> Floats:
        """Each row's loss: −log of the probability of its y."""
        return self._rows.line_up(self.noise.nll(self.y, self._eta))

    @lazy
    def nll(self) -> float:
        """The whole negative log-likelihood in nats, without the prior."""
        return sum(float(self.noise.nll(self.y[rows], self._eta[rows]).sum()) for rows in blocks(self.n))

    @property
    def aic(self) -> float:
        return 2 * (self.parameters + self.nll)

    @lazy
    def deviance(self) -> float:
        """Twice the amount by which the NLL is above that of a curve through every point."""
        return float(self.noise.deviance(self.y, self._eta).sum())

    @lazy
    def dispersion(self) -> float:
        """Σ (Pearson residual)² / (n − k). Far above 1, counts vary more than Poisson counts do."""
        squares = float(np.square(self.standardised_residuals[self.row_indices]).sum())
        return squares / self.degrees_of_freedom if self.degrees_of_freedom else math.nan

    @property
    def overdispersion(self) -> float:
        """The dispersion of counts, or 1 if that is larger. A y of 0 or 1 cannot be overdispersed."""
        return self.dispersion if isinstance(self.noise, Poisson) and self.dispersion > 1 else 1.0

    @lazy
    def sse(self) -> float:
        return float(np.square(self.residuals[self.row_indices]).sum())

    @property
    def mse(self) -> float:
        """For a y of 0 or 1, this is also called the Brier score."""
        return self.sse / self.n

    @lazy
    def notices(self) -> list[Notice]:
        notices, freedom, ratio = about_rows(self._rows), self.degrees_of_freedom, self.overdispersion
        if ratio >= DISPERSION_LIMIT and chdtrc(freedom, freedom * ratio) < 0.001:
            message = (
                f"The variance of the counts around the curve is {format_number(ratio, 2)} times what "
                "a Poisson model allows (overdispersion), so its standard errors are too small and its "
                "intervals are too narrow."
            )
            notices.append(Notice("overdispersion", message))
        information = self.noise.variance(self.fitted[self.row_indices]).sum()
        if information < LEAST_INFORMATION * self.parameters and not self.prior_sd:
            is_count = isinstance(self.noise, Poisson)
            cause = "The counts are so few and small" if is_count else "The 0s and 1s overlap in so few rows"
            message = f"{cause} that the standard errors, the intervals and the band are only rough."
            notices.append(Notice("rough_intervals", message))
        return notices

    def predict_linear(self, x: ArrayLike, groups: Labels | None = None) -> Floats:
        """η at new x. Here and below, one label serves for every x, and the default is the first group."""
        return curve_at(self._curve, x, groups)

    def predict(self, x: ArrayLike, groups: Labels | None = None) -> Floats:
        """The mean of y at new x. For Bernoulli, that is the probability that y is 1."""
        return self.noise.link.inverse(self.predict_linear(x, groups))

    def predicting_at(self, x: ArrayLike, groups: Labels | None) -> "DiscreteFit":
        """Fills in `predicted`."""
        fields = "predict_at", "predict_groups", "predict_weights"
        self.predicted = self.noise.link.inverse(
            PredictionPoints.read(self._curve, x, groups, None, fields).curve
        )
        return self

    def _eta_and_errors(self, x: ArrayLike, groups: Labels | None) -> tuple[Floats, Floats]:
        at = PredictionPoints.read(self._curve, x, groups)
        columns = self._prior.rotation.dot(at.columns) if self._prior else at.columns
        return at.curve, np.sqrt(squared_lengths(self._root_covariance.dot(columns)))

    @quietly()
    def mean_interval(
        self, x: ArrayLike, level: float = 0.95, groups: Labels | None = None
    ) -> tuple[Floats, Floats]:
        """The confidence interval for the mean of y at new x."""
        check_level(level)
        eta, errors = self._eta_and_errors(x, groups)
        reach = -ndtri((1 - level) / 2) * errors
        return self.noise.link.inverse(eta - reach), self.noise.link.inverse(eta + reach)

    @quietly()
    def interval(
        self, x: ArrayLike, level: float = 0.95, groups: Labels | None = None
    ) -> tuple[Floats, Floats]:
        """The prediction band, which allows for the uncertainty of the fit.

        Its ends are possible values of y, so for small counts it holds a new point more often than `level`.
        """
        check_level(level)
        eta, errors = self._eta_and_errors(x, groups)
        lower, upper = (
            self.noise.prediction_limit(p, eta, errors) for p in ((1 - level) / 2, (1 + level) / 2)
        )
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
        """The linear predictor as plain text, such as "log-odds of y = −3 + 0.5 x". See `Fit.equation`."""
        left = self.noise.link.wording.format(y_name or self.names.y)
        names = x_names or self.names.x, left, group_name or self.names.groups
        return write_equation(self._curve, self.coefficients, *names, digits, shifts)

    @quietly()
    def summary(self) -> str:
        """The model, its coefficients with their errors and intervals, its scores and its notices."""
        facts = {"Deviance": format_score(self.deviance)}
        if isinstance(self.noise, Poisson):
            facts["Dispersion"] = f"{format_number(self.dispersion, 3)}; the model assumes 1"
        return write_summary(self, self.noise.regression, facts)

    __repr__ = summary


AnyFit = Fit | DiscreteFit
