"""The uncertainty of a fit by formula: exact for least squares, and for other models in large samples."""

import math
from dataclasses import dataclass, fields

import numpy as np
from scipy.linalg.lapack import dgeqrf, dtrtri
from scipy.special import ndtri, stdtrit

from whysquared.stats.arrays import Floats, lazy, squared_lengths
from whysquared.stats.linear.estimate import Estimate, LinearModel, best_scale
from whysquared.stats.linear.intervals.information import information
from whysquared.stats.linear.prediction import PredictionPoints

# Each slope of a varying scale adds this much, over n − k, to the curve's error. Simulation gave the number.
WIDENING_PER_SCALE_SLOPE = 3.0


@dataclass(frozen=True)
class StandardErrors:
    """The standard errors of one fit, or of many along a first axis."""

    of_coefficients: Floats
    root: Floats
    """The covariance of theta is rootᵀ · root."""
    scale: Floats
    """The typical scale at weight 1, corrected for the noise that the fit has taken up."""
    scale_slopes: Floats

    @classmethod
    def stack(cls, many: list["StandardErrors"]) -> "StandardErrors":
        return cls(*(np.array([getattr(one, field.name) for one in many]) for field in fields(cls)))

    def of_curve(self, at: PredictionPoints) -> Floats:
        errors: Floats = np.linalg.norm(self.root @ at.columns, axis=-2)
        return errors

    def of_noise(self, at: PredictionPoints) -> Floats:
        """The scale of the noise at each point."""
        scales: Floats = self.scale / np.sqrt(at.weights)
        if at.scale_columns is not None and self.scale_slopes.size:
            scales *= np.exp(self.scale_slopes.dot(at.scale_columns[1:]))
        return scales


def _triangular_factor(rows: Floats) -> Floats:
    """R of the QR decomposition, which keeps the digits that forming rowsᵀ · rows would lose."""
    factor: Floats = np.triu(dgeqrf(rows)[0][: rows.shape[1]])
    return factor


class Covariance:
    """The inverse of the Fisher information plus the prior's precision, widened for a small sample.

    Each interval is given as two offsets from its estimate.
    """

    def __init__(self, model: LinearModel, found: Estimate) -> None:
        self._noise, self._found, self._information = model.noise, found, information(model.noise)
        n, self._scale_slopes = found.basis.n, found.solution.gamma[1:]
        self._scale = (model.noise.scale or best_scale(model, found)) / math.sqrt(found.basis.mean_weight)
        self._degrees_of_freedom = math.inf
        if model.noise.scale is None:
            self._degrees_of_freedom = n - self._effective_coefficients()
            self._scale *= math.sqrt(n / self._degrees_of_freedom)

    def _effective_coefficients(self) -> float:
        """A coefficient that the prior holds near 0 cannot take up any of the noise."""
        basis, prior = self._found.basis, self._found.prior
        if prior is None:
            return basis.size
        prior_over_data = prior.precision * self._scale**2 / (basis.n * self._information.fisher)
        return float(np.sum(1 / (1 + prior_over_data)))

    def _stretch(self, level: float) -> float:
        """Student's quantile over the Gaussian one, which allows for the error in an estimated scale."""
        tail = min((1 - level) / 2, 0.5 - 1e-4)
        return float(stdtrit(self._degrees_of_freedom, tail) / ndtri(tail))

    @lazy
    def _data_factor(self) -> Floats:
        """The triangular factor of the data's information, at a typical scale of 1.

        A row of leverage h is averaged with about 1 / h rows. Where those are few, the fit is less precise
        than the Fisher information says: by a share of order h, or of order √h if the loss has a corner.
        """
        found, excess, columns = self._found, self._information.excess, self._found.basis.columns
        spreads = np.full(found.basis.n, self._information.fisher**-0.5)
        if found.scale_basis and len(self._scale_slopes):
            spreads *= np.exp(self._scale_slopes.dot(found.scale_basis.columns[1:]))
        if excess:
            shares = squared_lengths(columns) * (excess / found.basis.n)
            widening = 1 + np.sqrt(shares) if self._noise.corner else np.sqrt(1 + shares)
            spreads *= np.minimum(widening, math.sqrt(1 + excess))
        return _triangular_factor(
            ((found.prior.rotation.dot(columns) if found.prior else columns) / spreads).T
        )

    def errors(self, stretch: float = 1.0) -> StandardErrors:
        """`stretch` multiplies the scale, and so does not widen what the prior alone says."""
        factor, basis, prior = self._data_factor, self._found.basis, self._found.prior
        widening = 1 + WIDENING_PER_SCALE_SLOPE * len(self._scale_slopes) / self._degrees_of_freedom
        scale = self._scale * stretch * widening
        if prior:
            factor = _triangular_factor(np.vstack((np.diag(np.sqrt(prior.precision) * scale), factor)))
        root = dtrtri(factor)[0].T * scale
        return StandardErrors(
            np.hypot.reduce(root.dot(prior.to_raw if prior else basis.to_raw), initial=0.0),
            root.dot(prior.rotation) if prior else root,
            np.array([self._scale * math.sqrt(basis.mean_weight * widening)]),
            self._scale_slopes,
        )

    def of_coefficients(self, level: float) -> Floats:
        return np.outer((1, -1), ndtri((1 - level) / 2) * self.errors(self._stretch(level)).of_coefficients)

    def of_new_points(self, at: PredictionPoints, level: float) -> Floats:
        """On each side of the median, the noise and the curve's error add like variances."""
        tail, stretch, median = (1 - level) / 2, self._stretch(level), self._information.median
        errors = self.errors(stretch)
        scales, reach = errors.of_noise(at), self._noise.quantile([[tail], [1 - tail]], 1.0) - median
        half_widths = np.hypot(reach * stretch * scales, ndtri(tail) * errors.of_curve(at))
        ends: Floats = median * scales + half_widths * [[-1], [1]]
        return ends
