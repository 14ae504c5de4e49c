"""Student-t noise, whose loss grows only as a logarithm."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import betaln, stdtrit

from whysquared.stats.arrays import Floats, check_range
from whysquared.stats.families.noise import Noise

MIN_DF, MAX_DF = 0.1, 1e12


@dataclass(frozen=True)
class StudentT(Noise):
    """Penalty (df + 1)/2 · log(1 + z²/df). The scale is not the standard deviation, which may not exist."""

    df: float = 4

    family = "student_t"
    label = "Student-t"
    convex = False

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("noise.df", self.df, MIN_DF, MAX_DF)

    def penalty(self, z: Floats) -> Floats:
        return (self.df + 1) / 2 * np.log1p(z * z / self.df)

    def weight(self, z: Floats) -> Floats:
        return (self.df + 1.0) / (z * z + self.df)

    def slope(self, z: Floats) -> Floats:
        return self.weight(z) * z

    def curvature(self, z: Floats) -> Floats:
        return self.derivatives(z)[1]

    def derivatives(self, z: Floats) -> tuple[Floats, Floats]:
        weight = self.weight(z)
        return weight * z, weight * (weight * (2 * self.df / (self.df + 1)) - 1.0)

    @property
    def is_mild(self) -> bool:
        return self.df >= 4

    @property
    def log_normaliser(self) -> float:
        return 0.5 * math.log(self.df) + float(betaln(0.5, self.df / 2))

    def standard_quantile(self, p: Floats) -> Floats:
        return np.asarray(stdtrit(self.df, p), dtype=np.float64)
