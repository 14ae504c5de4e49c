"""The lesson's settings, and the curves that they stand for."""

import math

from pydantic import Field

from whysquared.charts import Knobs
from whysquared.stats import Bernoulli, Poisson

BERNOULLI, POISSON = Bernoulli(), Poisson()
MOST_HOURS, MOST_EXTRA_HOURS = 60.0, 80.0
HANDLE_PROBABILITIES = 0.1, 0.9
"""The heights at which the S-curve's two handles slide sideways."""
LEAST_GAP = 1.0
"""Between those handles, in hours. It keeps the slope finite."""
HANDLE_TEMPERATURES = 9.0, 26.0
MEAN_LIMITS = 0.2, 18.0
SLOPE_LIMITS = 0.05, 3.0

Line = tuple[float, float]
"""The intercept and the slope of z."""


def _line_through(x: tuple[float, float], z: list[float]) -> Line:
    slope = (z[1] - z[0]) / (x[1] - x[0])
    return z[0] - slope * x[0], slope


class OutcomeKnobs(Knobs):
    low: float = Field(5.5, ge=0, le=MOST_HOURS)
    high: float = Field(25.0, ge=0, le=MOST_HOURS)
    hours: float = Field(34.0, ge=0, le=MOST_EXTRA_HOURS)
    """Of the extra learner, who fails."""
    slope: float = Field(0.1, ge=SLOPE_LIMITS[0], le=SLOPE_LIMITS[1])
    prior: bool = False
    cold: float = Field(5.0, ge=MEAN_LIMITS[0], le=MEAN_LIMITS[1])
    warm: float = Field(7.5, ge=MEAN_LIMITS[0], le=MEAN_LIMITS[1])

    @property
    def s_curve(self) -> Line:
        gap = math.copysign(max(abs(self.high - self.low), LEAST_GAP), self.high - self.low)
        return _line_through((self.low, self.low + gap), BERNOULLI.link(HANDLE_PROBABILITIES).tolist())

    @property
    def count_curve(self) -> Line:
        return _line_through(HANDLE_TEMPERATURES, POISSON.link([self.cold, self.warm]).tolist())
