"""Laplace noise, which gives absolute error."""

import math
from dataclasses import dataclass

import numpy as np

from whysquared.stats.arrays import Floats
from whysquared.stats.families.noise import Noise


@dataclass(frozen=True)
class Laplace(Noise):
    """Penalty |z|: absolute error. The scale is the mean absolute residual."""

    family = "laplace"
    label = "Laplace"

    def penalty(self, z: Floats) -> Floats:
        return np.abs(z)

    def slope(self, z: Floats) -> Floats:
        return np.sign(z)

    def curvature(self, z: Floats) -> Floats:
        return np.zeros(np.shape(z))

    @property
    def corner(self) -> tuple[float, float]:
        return 1.0, 1.0

    @property
    def log_normaliser(self) -> float:
        return math.log(2)

    def standard_quantile(self, p: Floats) -> Floats:
        return np.where(p <= 0.5, np.log(2 * p), -np.log(2 - 2 * p))
