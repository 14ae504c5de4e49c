"""Gaussian noise, which gives squared error."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from whysquared.stats.arrays import Floats
from whysquared.stats.families.noise import Noise

ROOT_TWO_PI = math.sqrt(2 * math.pi)


@dataclass(frozen=True)
class Gaussian(Noise):
    """Penalty z²/2: squared error. The scale is the standard deviation σ."""

    family = "gaussian"
    label = "Gaussian"
    colours = "var(--fit)", "var(--fit)"
    scale_symbol, scale_name = "σ", "standard deviation"
    formula = r"\sum \frac{r_i^2}{2\sigma^2}", r"\frac{n}{2} \log(2\pi\sigma^2)"
    snippet = "return z**2 / 2 + np.log(2 * np.pi) / 2, z"
    quadratic = homogeneous = True

    def penalty(self, z: Floats) -> Floats:
        return 0.5 * z * z

    def total(self, z: Floats) -> float:
        return 0.5 * float(z.dot(z))

    def weight(self, z: Floats) -> Floats:
        return self.curvature(z)

    def slope(self, z: Floats) -> Floats:
        return z

    def curvature(self, z: Floats) -> Floats:
        return np.ones(np.shape(z))

    @property
    def log_normaliser(self) -> float:
        return math.log(ROOT_TWO_PI)

    def standard_quantile(self, p: Floats) -> Floats:
        return ndtri(p)
