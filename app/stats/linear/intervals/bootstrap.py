"""The uncertainty of a fit by simulation: the studentised parametric bootstrap.

Data are drawn from the model and fitted again. Each refit's error, divided by the standard error that the
formula gives that refit, shows how many standard errors an interval must reach. Without a prior, that ratio
does not depend on the true curve or on the typical scale, and depends very little on how the scale varies.
So the data are drawn with a constant scale of 1, and one set of refits serves every y at the same x.
"""

from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from whysquared.stats.arrays import Floats, Rows, max_abs, quietly
from whysquared.stats.linear.estimate import Estimate, LinearModel, best_scale, estimate
from whysquared.stats.linear.intervals.covariance import Covariance, StandardErrors
from whysquared.stats.linear.intervals.information import information
from whysquared.stats.linear.prediction import PredictionPoints
from whysquared.stats.linear.prior import Prior

REFITS = 400
# Large models get fewer refits, so that rows × parameters × refits stays near this number.
WORK, REFITS_OF_LARGEST = 800_000, 100
# A fit whose scale collapsed gets no interval, so such refits are dropped if at least this many are left.
FEWEST_REFITS = 40
# Beyond this level, too few refits lie outside a coefficient's interval to place its ends.
HIGHEST_LEVEL = 0.99
# A prior this many scales wide has no effect, and drawing from a wider one would round the noise away.
WIDEST_PRIOR = 1e4
# Larger draws than this would overflow the solvers at an assumed scale.
LARGEST_DRAW = 1e40
# This many points of a band are found at a time, which bounds the memory.
BLOCK = 128
BISECTIONS = 10


@dataclass(frozen=True)
class _Experiment:
    """The refits depend only on the model and on `design`: the bytes of x, the weights and the groups."""

    model: LinearModel
    design: tuple[bytes, ...]
    rows: Rows = field(compare=False)
    found: Estimate = field(compare=False)


@dataclass(frozen=True)
class _Refits:
    """For each refit, its actual error in theta and in the raw coefficients, and its standard errors."""

    theta_errors: Floats
    coefficient_errors: Floats
    standard_errors: StandardErrors


@lru_cache(maxsize=16)
@quietly()
def _refit(experiment: _Experiment) -> _Refits:
    model, basis = experiment.model, experiment.found.basis
    parameters = basis.size + len(experiment.found.solution.gamma)
    count = min(max(WORK // (basis.n * parameters), REFITS_OF_LARGEST), REFITS)
    # Each row keeps its own draws, so that one more row changes the intervals only a little.
    noise = model.noise.sample(np.random.default_rng(0), (basis.n, REFITS), 1.0).T[:count]
    noise = noise.clip(-LARGEST_DRAW, LARGEST_DRAW) if model.noise.scale else noise
    thetas = coefficients = np.zeros((count, basis.size))
    if model.prior_sd is not None:  # the model says that the true coefficients were drawn from the prior
        prior = Prior(basis, model.prior_sd)
        draws = np.random.default_rng(1).normal(size=(count, basis.size))
        draws *= np.minimum(prior.precision**-0.5, WIDEST_PRIOR)
        thetas, coefficients = draws.dot(prior.rotation), draws.dot(prior.to_raw)
    ys = basis.unweighted(thetas.dot(basis.columns) + noise)
    fits = [estimate(replace(experiment.rows, y=y, y_max_abs=max_abs(y)), model, basis) for y in ys]
    theta_errors = np.array([one.solution.theta for one in fits]) - thetas
    coefficient_errors = np.array([one.rough_coefficients for one in fits]) - coefficients
    theta_errors[:, 0] += [one.y_origin for one in fits]
    kept = [index for index, one in enumerate(fits) if not one.solution.collapsed]
    kept = kept if len(kept) >= FEWEST_REFITS else list(range(count))
    standard_errors = StandardErrors.stack([Covariance(model, fits[index]).errors() for index in kept])
    return _Refits(theta_errors[kept], coefficient_errors[kept], standard_errors)


class Bootstrap:
    """Each interval is given as two offsets from its estimate. `errors` are those of the real fit."""

    def __init__(self, rows: Rows, model: LinearModel, found: Estimate, errors: StandardErrors) -> None:
        self._noise, self._information, self._errors = model.noise, information(model.noise), errors
        self._unit = found.basis.mean_weight**0.5
        scale = (model.noise.scale or best_scale(model, found)) / self._unit
        noise = model.noise.with_scale(model.noise.scale and self._unit)
        standardised = replace(model, noise=noise, prior_sd=model.prior_sd and model.prior_sd / scale)
        parts = np.array(rows.x.shape), rows.x, rows.weights, rows.groups.codes if rows.groups else None
        design = tuple(b"" if part is None else part.tobytes() for part in parts)
        self._refits = _refit(_Experiment(standardised, design, rows, found))

    def of_coefficients(self, level: float) -> Floats:
        pivots = -self._refits.coefficient_errors / self._refits.standard_errors.of_coefficients
        if self._information.is_symmetric:
            pivots = np.vstack((pivots, -pivots))
        tail = (1 - level) / 2
        ends: Floats = np.quantile(pivots, [tail, 1 - tail], axis=0, method="weibull")
        return ends * self._errors.of_coefficients

    def of_new_points(self, at: PredictionPoints, level: float) -> Floats:
        blocks = (at.part(slice(start, start + BLOCK)) for start in range(0, len(at.curve), BLOCK))
        return np.hstack([np.empty((2, 0)), *(self._band(block, level) for block in blocks)])

    def _prediction_error(self, errors: StandardErrors, at: PredictionPoints) -> Floats:
        """The standard error of a new point about the curve."""
        width: Floats = np.hypot(errors.of_noise(at) / self._information.fisher**0.5, errors.of_curve(at))
        return width

    def _band(self, at: PredictionPoints, level: float) -> Floats:
        true_scales, tail = self._unit / np.sqrt(at.weights), (1 - level) / 2
        errors = self._refits.theta_errors.dot(at.columns) / true_scales
        widths = self._prediction_error(self._refits.standard_errors, at) / true_scales
        if self._information.is_symmetric:
            ends = np.outer(
                (1, -1), self._critical_value(np.vstack((errors, -errors)), np.tile(widths, (2, 1)), tail)
            )
        else:
            ends = np.array([self._critical_value(errors, widths, share) for share in (tail, 1 - tail)])
        ends *= self._prediction_error(self._errors, at)
        return ends

    def _critical_value(self, errors: Floats, widths: Floats, share: float) -> Floats:
        """How many widths above a refit's curve leave `share` of new points below, averaged over the refits.

        The noise of the new point is integrated and not drawn, which keeps the band smooth at any level.
        """

        def surplus(place: Floats) -> Floats:
            below: Floats = self._information.cdf(errors + np.sinh(place) * widths).mean(axis=0)
            return below - share

        # The answers of the single refits bracket the root. They can be far apart, hence the arcsinh.
        singly = np.arcsinh((self._noise.quantile(share, 1.0) - errors) / widths)
        low, high = singly.min(axis=0), singly.max(axis=0)
        for _ in range(BISECTIONS):
            middle = (low + high) / 2
            is_short = surplus(middle) < 0
            low, high = np.where(is_short, middle, low), np.where(is_short, high, middle)
        short, spare = -surplus(low), surplus(high)
        value: Floats = np.sinh(low + (high - low) * np.nan_to_num(short / (short + spare)).clip(0, 1))
        return value
