"""Asymmetric Laplace noise, which gives the pinball loss."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from whysquared.stats.arrays import Floats
from whysquared.stats.families.noise import Noise, Parameter

TAU = Parameter(
    symbol="τ",
    description="the quantile level, which is the share of points that the fit aims to have below it.",
    limits=(1e-6, 1 - 1e-6),
    slider_label="Quantile level τ",
    slider_range=(0.05, 0.95),
    slider_step=0.01,
)


@dataclass(frozen=True)
class Quantile(Noise):
    """Penalty z (tau − [z < 0]): the pinball loss, whose density is the asymmetric Laplace."""

    tau: Annotated[float, TAU] = 0.5

    family = "quantile"
    label = "Quantile"
    colours = "#4b4fc4", "#a3a7ff"
    formula = r"\sum \frac{\text{pinball}_\tau(r_i)}{s}", r"n \log \frac{s}{\tau(1 - \tau)}"
    snippet = """
        size = np.hypot(z, rounding)  # |z|
        return size / 2 + (tau - 0.5) * z - np.log(tau * (1 - tau)), z / (2 * size + 1e-300) + tau - 0.5"""
    homogeneous = True

    def penalty(self, z: Floats) -> Floats:
        return np.maximum(self.tau * z, (self.tau - 1) * z)

    def slope(self, z: Floats) -> Floats:
        return np.where(z < 0, self.tau - 1, self.tau * np.sign(z))

    def curvature(self, z: Floats) -> Floats:
        return np.zeros(np.shape(z))

    @property
    def corner(self) -> tuple[float, float]:
        return 1 - self.tau, self.tau

    @property
    def log_normaliser(self) -> float:
        return -math.log(self.tau * (1 - self.tau))

    def standard_quantile(self, p: Floats) -> Floats:
        left, right = self.corner
        return np.where(p <= right, np.log(p / right) / left, -np.log((1 - p) / left) / right)
