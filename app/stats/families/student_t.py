"""Student-t noise, whose loss grows only as a logarithm."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from scipy.special import betaln, stdtrit

from whysquared.stats.arrays import Floats
from whysquared.stats.families.noise import Noise, Parameter

DF = Parameter(
    symbol="ν",
    description="the degrees of freedom. Fewer give heavier tails.",
    limits=(0.1, 1e12),
    slider_label="Degrees of freedom ν",
    slider_range=(1, 50),
)


@dataclass(frozen=True)
class StudentT(Noise):
    """Penalty (df + 1)/2 · log(1 + z²/df). The scale is not the standard deviation, which may not exist."""

    df: Annotated[float, DF] = 4

    family = "student_t"
    label = "Student-t"
    colours = "#3f7215", "#9fd36c"
    scale_name = "Student-t scale"
    formula = (
        r"\tfrac{\nu + 1}{2} \sum \log\!\left(1 + \tfrac{r_i^2}{\nu s^2}\right)",
        r"n \log(c_\nu s)",
    )
    snippet = """
        area = np.sqrt(df) * special.beta(0.5, df / 2)
        return (df + 1) / 2 * np.log1p(z**2 / df) + np.log(area), (df + 1) * z / (df + z**2)"""
    convex = False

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
