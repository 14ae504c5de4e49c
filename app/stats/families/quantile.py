"""Asymmetric Laplace noise, which gives the pinball loss."""

import math
from dataclasses import dataclass

import numpy as np

from whysquared.errors import InputError
from whysquared.stats.arrays import Floats
from whysquared.stats.families.noise import Noise

MIN_TAU = 1e-6


@dataclass(frozen=True)
class Quantile(Noise):
    """Penalty z (tau − [z < 0]): the pinball loss, whose density is the asymmetric Laplace."""

    tau: float = 0.5

    family = "quantile"
    label = "Quantile"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not MIN_TAU <= self.tau <= 1 - MIN_TAU:
            raise InputError("noise.tau", "must be between 0 and 1, and at least a millionth from both")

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
