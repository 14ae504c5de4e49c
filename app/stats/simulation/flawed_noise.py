"""Noise that keeps or breaks each of four assumptions, in any combination, and always has mean 0."""

from dataclasses import dataclass

import numpy as np
from scipy.special import exprel

from whysquared.stats.arrays import Floats
from whysquared.stats.families import GAUSSIAN
from whysquared.stats.simulation.samples import SHAPES, simulate

SKEW, TAIL = 0.7, 0.25
"""The g and h of Tukey's g-and-h distribution."""


@dataclass(frozen=True)
class Assumptions:
    """With all four kept, the noise is standard normal. Breaking one reshapes the same seeded draws."""

    independent: bool = True
    symmetric: bool = True
    light_tails: bool = True
    one_spread: bool = True

    def draw(self, n: int, seed: int) -> tuple[Floats, Floats]:
        """Ascending positions between 0 and 1, and the noise at each."""
        shape = "gaussian" if self.independent else "correlated"
        normal = simulate(n=n, seed=seed, sigma=1, shape=shape, coefficients=(0,), x_range=(0, 1))
        return normal.x, self.spread(normal.x) * self.warp(normal.y)[0]

    def spread(self, position: Floats) -> Floats:
        return SHAPES["gaussian" if self.one_spread else "fan"].spread(position)

    def warp(self, z: Floats) -> tuple[Floats, Floats]:
        """The noise that each standard normal z becomes at spread 1, and the density of the noise there."""
        g, h = 0.0 if self.symmetric else SKEW, 0.0 if self.light_tails else TAIL
        skewed, stretch = z * exprel(g * z), np.exp(h * z * z / 2)
        mean = g / 2 / (1 - h) ** 1.5 * exprel(g * g / 2 / (1 - h))
        slope = stretch * (np.exp(g * z) + h * z * skewed)
        return skewed * stretch - mean, GAUSSIAN.density(z) / slope
