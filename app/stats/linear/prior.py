"""A Gaussian prior on the raw coefficients, in coordinates where it acts on each one separately."""

import numpy as np
from scipy.linalg.lapack import dgejsv

from whysquared.stats.arrays import Floats
from whysquared.stats.linear.basis import Basis

# Beyond this a coefficient is 0 to every digit, and the solvers' products would overflow.
MAX_PRECISION = 1e250


class Prior:
    """`rotation` turns the basis's columns into others, still orthogonal, each with its own `precision`."""

    def __init__(self, basis: Basis, sd: float) -> None:
        first = int(basis.intercept)
        self.rotation, self.precision = np.eye(basis.size), np.zeros(basis.size)
        self.to_raw: Floats = basis.to_raw.copy()
        if basis.size == first:
            return
        # Raw powers differ by many orders of magnitude. Jacobi's SVD, unlike the usual one, keeps the small.
        values, left, right, work, *_ = dgejsv(basis.to_raw[first:, first:], joba=2, jobr=0, jobp=0)
        values = values * (work[0] / work[1])
        self.rotation[first:, first:] = left.T
        self.precision[first:] = np.minimum((values / sd) ** 2, MAX_PRECISION)
        self.to_raw = self.rotation.dot(basis.to_raw)
        self.to_raw[first:, first:] = values[:, None] * right.T
