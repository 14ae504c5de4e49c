"""The mathematics: arrays in, numbers out, and no web stack.

| to | call |
|---|---|
| fit a model | `fit`, with a noise of `FAMILIES` |
| draw a density, its loss and its gradient | `noise_curve` |
| score a proposed curve | `score`, `loss_profile`, `loss_surface`, `scale_profile`, `best_scale` |
| make data from a known truth, once or many times | `simulate` with a shape of `SHAPES`, then `refit` |
| add up small effects | `sum_effects` with an effect of `EFFECTS` |
| watch a fit being found | `gradient_descent`, `train_scale` |
| check a model | `qq`, `histogram`, `held_out`, `cross_validate` |
| write a number | `format_number` |
"""

from whysquared.stats.arrays import MAX_PREDICTORS, MAX_ROWS, Floats
from whysquared.stats.basis import MAX_DEGREE
from whysquared.stats.checking import QQ, HeldOut, Histogram, Region, cross_validate, held_out, histogram, qq
from whysquared.stats.curves import NoiseCurve, noise_curve
from whysquared.stats.experiments import EFFECTS, Refits, Sums, refit, sum_effects
from whysquared.stats.families import FAMILIES, Gaussian, Huber, Laplace, Quantile, StudentT
from whysquared.stats.fitting import MAX_LOG_SCALE_DEGREE, fit
from whysquared.stats.formatting import format_number
from whysquared.stats.inference import LeastSquares
from whysquared.stats.noise import Noise
from whysquared.stats.notices import Notice
from whysquared.stats.result import Fit
from whysquared.stats.scale import best_scale
from whysquared.stats.scoring import (
    Losses,
    Score,
    loss_profile,
    loss_surface,
    scale_profile,
    score,
)
from whysquared.stats.simulation import SHAPES, Sample, simulate
from whysquared.stats.training import Descent, ScaleTraining, gradient_descent, train_scale

__all__ = [
    "EFFECTS",
    "FAMILIES",
    "MAX_DEGREE",
    "MAX_LOG_SCALE_DEGREE",
    "MAX_PREDICTORS",
    "MAX_ROWS",
    "QQ",
    "SHAPES",
    "Descent",
    "Fit",
    "Floats",
    "Gaussian",
    "HeldOut",
    "Histogram",
    "Huber",
    "Laplace",
    "LeastSquares",
    "Losses",
    "Noise",
    "NoiseCurve",
    "Notice",
    "Quantile",
    "Refits",
    "Region",
    "Sample",
    "ScaleTraining",
    "Score",
    "StudentT",
    "Sums",
    "best_scale",
    "cross_validate",
    "fit",
    "format_number",
    "gradient_descent",
    "held_out",
    "histogram",
    "loss_profile",
    "loss_surface",
    "noise_curve",
    "qq",
    "refit",
    "scale_profile",
    "score",
    "simulate",
    "sum_effects",
    "train_scale",
]
