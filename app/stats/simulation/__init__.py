"""Seeded data, repeated experiments, and training one step at a time."""

from whysquared.stats.simulation.experiments import MAX_EFFECTS
from whysquared.stats.simulation.flawed_noise import Assumptions
from whysquared.stats.simulation.samples import CONTAMINATED_SHARE, CONTAMINATED_WIDTH
from whysquared.stats.simulation.training import MAX_SCALE_STEPS, MAX_STEPS

__all__ = [
    "CONTAMINATED_SHARE",
    "CONTAMINATED_WIDTH",
    "MAX_EFFECTS",
    "MAX_SCALE_STEPS",
    "MAX_STEPS",
    "Assumptions",
]
