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
    colours = "#8a6100", "#e8c255"
    scale_symbol, scale_name = "b", "Laplace scale"
    formula = r"\sum \frac{|r_i|}{b}", r"n \log(2b)"
    snippet = """
        size = np.hypot(z, rounding)  # |z|
        return size + np.log(2), z / (size + 1e-300)"""
    homogeneous = True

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
