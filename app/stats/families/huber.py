"""The noise that gives Huber's loss."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from scipy.special import ndtri

from whysquared.stats.arrays import LARGEST, SMALLEST, Floats
from whysquared.stats.families.gaussian import ROOT_TWO_PI
from whysquared.stats.families.noise import Noise, Parameter

DELTA = Parameter(
    symbol="δ",
    description="the loss is a parabola up to a residual of delta × scale, and a straight line beyond.",
    limits=(SMALLEST, LARGEST),
    slider_label="Threshold δ, in units of s",
    slider_range=(0.2, 5),
)


@dataclass(frozen=True)
class Huber(Noise):
    """Penalty z²/2 up to |z| = delta and delta (|z| − delta/2) beyond: a Gaussian with Laplace tails."""

    delta: Annotated[float, DELTA] = 1.345

    family = "huber"
    label = "Huber"
    colours = "#9c2f92", "#ec8fe2"
    scale_name = "Huber scale"
    formula = r"\sum \text{huber}_\delta\!\left(\frac{r_i}{s}\right)", r"n \log(c_\delta s)"
    snippet = """
        slope = z.clip(-delta, delta)
        area = np.sqrt(2 * np.pi) * special.erf(delta / np.sqrt(2)) + 2 * np.exp(-delta**2 / 2) / delta
        return slope * (z - slope / 2) + np.log(area), slope"""

    def penalty(self, z: Floats) -> Floats:
        clipped = self.slope(z)
        return clipped * (z - 0.5 * clipped)

    def slope(self, z: Floats) -> Floats:
        return np.asarray(z).clip(-self.delta, self.delta)

    def curvature(self, z: Floats) -> Floats:
        return self.derivatives(z)[1]

    def derivatives(self, z: Floats) -> tuple[Floats, Floats]:
        slope = self.slope(z)
        return slope, (slope == z).astype(np.float64)

    @property
    def bend(self) -> float:
        return self.delta

    @property
    def _tail(self) -> float:
        """The area under exp(−penalty) beyond delta, on one side."""
        return math.exp(-0.5 * self.delta**2) / self.delta

    @property
    def log_normaliser(self) -> float:
        return math.log(ROOT_TWO_PI * math.erf(self.delta / math.sqrt(2)) + 2 * self._tail)

    def standard_quantile(self, p: Floats) -> Floats:
        area = np.minimum(p, 1 - p) * math.exp(self.log_normaliser)
        in_tail = self.delta / 2 - np.log(area * self.delta) / self.delta
        in_core = ndtri((area - self._tail) / ROOT_TWO_PI + math.erfc(self.delta / math.sqrt(2)) / 2)
        return np.copysign(np.where(area < self._tail, in_tail, in_core), p - 0.5)
