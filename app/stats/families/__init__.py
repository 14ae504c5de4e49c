"""The noise families, one to a file. A new one is a subclass of `Noise` and an entry in `FAMILIES`."""

from whysquared.stats.families.curves import NoiseCurve, noise_curve
from whysquared.stats.families.gaussian import Gaussian
from whysquared.stats.families.huber import Huber
from whysquared.stats.families.laplace import Laplace
from whysquared.stats.families.noise import Noise, Scale
from whysquared.stats.families.quantile import MIN_TAU, Quantile
from whysquared.stats.families.student_t import MAX_DF, MIN_DF, StudentT

__all__ = [
    "FAMILIES",
    "GAUSSIAN",
    "MAX_DF",
    "MIN_DF",
    "MIN_TAU",
    "Gaussian",
    "Huber",
    "Laplace",
    "Noise",
    "NoiseCurve",
    "Quantile",
    "Scale",
    "StudentT",
    "noise_curve",
]

FAMILIES: dict[str, type[Noise]] = {
    noise.family: noise for noise in (Gaussian, Laplace, Huber, StudentT, Quantile)
}
GAUSSIAN = Gaussian()
