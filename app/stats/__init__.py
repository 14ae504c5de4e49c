"""The mathematics: arrays in, numbers out, and no web stack."""

from whysquared.stats.arrays import MAX_PREDICTORS, MAX_ROWS, Floats
from whysquared.stats.basis import MAX_DEGREE
from whysquared.stats.families import FAMILIES, Gaussian, Huber, Laplace, Quantile, StudentT
from whysquared.stats.fitting import MAX_LOG_SCALE_DEGREE, fit
from whysquared.stats.formatting import format_number
from whysquared.stats.inference import LeastSquares
from whysquared.stats.noise import Noise
from whysquared.stats.notices import Notice
from whysquared.stats.result import Fit
from whysquared.stats.simulation import SHAPES, Sample, simulate

__all__ = [
    "FAMILIES",
    "MAX_DEGREE",
    "MAX_LOG_SCALE_DEGREE",
    "MAX_PREDICTORS",
    "MAX_ROWS",
    "SHAPES",
    "Fit",
    "Floats",
    "Gaussian",
    "Huber",
    "Laplace",
    "LeastSquares",
    "Noise",
    "Notice",
    "Quantile",
    "Sample",
    "StudentT",
    "fit",
    "format_number",
    "simulate",
]
