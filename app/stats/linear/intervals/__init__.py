"""Standard errors and intervals for any model: by formula where that is accurate, or else by simulation."""

import math

import numpy as np
from scipy.special import ndtr

from whysquared.errors import InputError
from whysquared.stats.arrays import Floats, Rows, lazy, quietly
from whysquared.stats.families import Noise
from whysquared.stats.linear.estimate import Estimate, LinearModel
from whysquared.stats.linear.intervals.bootstrap import HIGHEST_LEVEL, Bootstrap
from whysquared.stats.linear.intervals.covariance import WIDENING_PER_SCALE_SLOPE, Covariance
from whysquared.stats.linear.intervals.information import information
from whysquared.stats.linear.prediction import PredictionPoints

# Simulation takes over as the formula's small-sample corrections grow from the first size to the second.
CORRECTIONS = 0.3, 0.5
# It fades out again between these numbers of rows, which bounds its cost.
MOST_ROWS = 1000, 2000
ONE_STANDARD_ERROR = float(2 * ndtr(1) - 1)


def check_level(level: float) -> None:
    if not 0 < level < 1:
        raise InputError("level", "must be between 0 and 1")


def simulated_share(noise: Noise, n: int, coefficients: int, scale_slopes: int) -> float:
    """From 0 where the formula alone gives the intervals, to 1 where simulation alone does."""
    corrections = 0.0 if noise.quadratic else max(information(noise).excess, 1) * coefficients / max(n, 1)
    corrections += 2 * WIDENING_PER_SCALE_SLOPE * scale_slopes / max(n - coefficients, 1)
    return float(np.interp(corrections, CORRECTIONS, (0, 1)) * np.interp(n, MOST_ROWS, (1, 0)))


class Intervals:
    """Each interval is given as two offsets from its estimate, and is NaN where it is undefined."""

    def __init__(self, rows: Rows, model: LinearModel, found: Estimate) -> None:
        self._rows, self._model, self._found = rows, model, found
        basis, slopes = found.basis, len(found.solution.gamma[1:])
        has_no_scale = found.is_exact and model.noise.scale is None
        self._is_defined = not (found.solution.collapsed or (has_no_scale and basis.n == basis.size))
        self.simulated_share = 0.0
        if self._is_defined and not has_no_scale:
            self.simulated_share = simulated_share(model.noise, basis.n, basis.size, slopes)

    @lazy
    def _covariance(self) -> Covariance:
        return Covariance(self._model, self._found)

    @lazy
    def _bootstrap(self) -> Bootstrap:
        return Bootstrap(self._rows, self._model, self._found, self._covariance.errors())

    def _blend(self, formula: Floats, simulated: Floats) -> Floats:
        return formula + self.simulated_share * (simulated - formula)

    @quietly()
    def of_coefficients(self, level: float) -> Floats:
        if not self._is_defined:
            return np.full((2, self._found.basis.size), math.nan)
        ends = self._covariance.of_coefficients(level)
        if not self.simulated_share:
            return ends
        simulated = self._bootstrap.of_coefficients(min(level, HIGHEST_LEVEL))
        if level > HIGHEST_LEVEL:
            simulated *= ends / self._covariance.of_coefficients(HIGHEST_LEVEL)
        return self._blend(ends, simulated)

    @quietly()
    def standard_errors(self) -> Floats:
        """Simulation rescales the formula's by as much as it rescales the 68% interval."""
        if not self._is_defined:
            return np.full(self._found.basis.size, math.nan)
        errors = self._covariance.errors().of_coefficients
        if self.simulated_share:
            lower, upper = self.of_coefficients(ONE_STANDARD_ERROR)
            errors *= (upper - lower) / 2 / self._covariance.of_coefficients(ONE_STANDARD_ERROR)[1]
        return errors

    @quietly()
    def of_new_points(self, at: PredictionPoints, level: float) -> Floats:
        if not self._is_defined:
            return np.full((2, len(at.curve)), math.nan)
        ends = self._covariance.of_new_points(at, level)
        return self._blend(ends, self._bootstrap.of_new_points(at, level)) if self.simulated_share else ends
