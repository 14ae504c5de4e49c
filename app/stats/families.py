"""The noise families. A new one is a class here and an entry in FAMILIES."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import betaln, ndtri, stdtrit

from whysquared.errors import InputError
from whysquared.stats.arrays import LARGEST, SMALLEST, Floats, check_range
from whysquared.stats.noise import Noise

ROOT_TWO_PI = math.sqrt(2 * math.pi)
MIN_DF, MAX_DF = 0.1, 1e12
MIN_TAU = 1e-6


@dataclass(frozen=True)
class Gaussian(Noise):
    """Penalty z²/2: squared error. The scale is the standard deviation σ."""

    family = "gaussian"
    label = "Gaussian"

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


@dataclass(frozen=True)
class Huber(Noise):
    """Penalty z²/2 up to |z| = delta and delta (|z| − delta/2) beyond: a Gaussian with Laplace tails."""

    delta: float = 1.345

    family = "huber"
    label = "Huber"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("noise.delta", self.delta, SMALLEST, LARGEST)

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


FAMILIES: dict[str, type[Noise]] = {
    noise.family: noise for noise in (Gaussian, Laplace, Huber, StudentT, Quantile)
}
GAUSSIAN = Gaussian()
