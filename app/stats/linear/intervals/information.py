"""What the intervals need to know about a noise family, worked out from its slope and its quantiles."""

from functools import lru_cache

import numpy as np
from scipy.special import expit, ndtri

from whysquared.stats.arrays import Floats, lazy, quietly
from whysquared.stats.families import Noise

_LOG_ODDS = np.linspace(-24, 24, 1200)


class Information:
    """The Fisher information and the shape of one family, at scale 1."""

    def __init__(self, noise: Noise) -> None:
        self._noise = noise
        low, median, high = noise.quantile([0.025, 0.5, 0.975]).tolist()
        self.is_symmetric = abs(low + high) <= 1e-9 * high
        self.median = 0.0 if self.is_symmetric else median
        self.excess = (
            0.0 if noise.quadratic else max(self.fisher * ((high - low) / (2 * ndtri(0.975))) ** 2 - 1, 0)
        )
        """The share by which the noise's variance, judged from its middle 95%, exceeds 1 / `fisher`."""

    @lazy
    def _quantiles(self) -> Floats:
        return self._noise.quantile(expit(_LOG_ODDS))

    @lazy
    def fisher(self) -> float:
        """E[slope²]. In a large sample, each point counts like a Gaussian one of variance 1 / fisher."""
        if self._noise.quadratic:
            return 1.0
        if corner := self._noise.corner:
            return corner[0] * corner[1]
        mass = expit(_LOG_ODDS) * expit(-_LOG_ODDS)
        return float(np.average(self._noise.slope(self._quantiles) ** 2, weights=mass))

    def cdf(self, z: Floats) -> Floats:
        shares: Floats = np.interp(z, self._quantiles, expit(_LOG_ODDS))
        return shares


@lru_cache(maxsize=64)
@quietly()
def _information(noise: Noise) -> Information:
    return Information(noise)


def information(noise: Noise) -> Information:
    return _information(noise.with_scale(None))
