"""The mathematics: arrays in, numbers out, and no web stack.

| to | call |
|---|---|
| fit a model | `fit`, with a noise of `FAMILIES` or `DISCRETE_FAMILIES` |
| draw a density, its loss and its gradient | `noise_curve` |
| score a proposed curve | `score`, `loss_profile`, `loss_surface`, `scale_profile`, `best_scale` |
| make data from a known truth, once or many times | `simulate` with a shape of `SHAPES`, then `refit` |
| add up small effects | `sum_effects` with an effect of `EFFECTS` |
| watch a fit being found | `gradient_descent`, `train_scale` |
| train a small neural network | `train_network` |
| check a model | `check_assumptions`, `qq`, `histogram`, `held_out`, `cross_validate` |
| compare models | `compare`, `score_fit`, `fit_folds` |
| write a number | `format_number` |
"""

from whysquared.stats.arrays import (
    LARGEST,
    MAX_PREDICTORS,
    MAX_ROWS,
    SMALLEST,
    Floats,
    Matrix,
    as_floats,
    quietly,
    systematic_sample,
)
from whysquared.stats.diagnostics.assumptions import Check, check_assumptions
from whysquared.stats.diagnostics.checking import (
    QQ,
    HeldOut,
    Histogram,
    Region,
    cross_validate,
    held_out,
    histogram,
    qq,
)
from whysquared.stats.diagnostics.comparison import Comparison, ModelScores, compare, score_fit
from whysquared.stats.diagnostics.folds import FOLDS, FoldFits, fit_folds
from whysquared.stats.diagnostics.scoring import (
    Losses,
    Score,
    loss_profile,
    loss_surface,
    scale_profile,
    score,
)
from whysquared.stats.discrete.families import DISCRETE_FAMILIES, Bernoulli, Discrete, Poisson
from whysquared.stats.discrete.result import AnyFit, DiscreteFit
from whysquared.stats.families import FAMILIES, Noise
from whysquared.stats.families.curves import NoiseCurve, noise_curve
from whysquared.stats.families.gaussian import Gaussian
from whysquared.stats.families.huber import Huber
from whysquared.stats.families.laplace import Laplace
from whysquared.stats.families.quantile import Quantile
from whysquared.stats.families.student_t import StudentT
from whysquared.stats.formatting import format_number, superscript
from whysquared.stats.linear.basis import MAX_DEGREE
from whysquared.stats.linear.fitting import MAX_LOG_SCALE_DEGREE, fit
from whysquared.stats.linear.inference import LeastSquares
from whysquared.stats.linear.notices import Notice
from whysquared.stats.linear.result import Fit
from whysquared.stats.network import NETWORK_LOSSES, Network, NetworkRun, Trainer, TrainingPath, train_network
from whysquared.stats.simulation.experiments import EFFECTS, Refits, Sums, refit, sum_effects
from whysquared.stats.simulation.samples import SHAPES, Sample, simulate
from whysquared.stats.simulation.training import Descent, ScaleTraining, gradient_descent, train_scale
from whysquared.stats.solvers.scale import best_scale

__all__ = [
    "DISCRETE_FAMILIES",
    "EFFECTS",
    "FAMILIES",
    "FOLDS",
    "LARGEST",
    "MAX_DEGREE",
    "MAX_LOG_SCALE_DEGREE",
    "MAX_PREDICTORS",
    "MAX_ROWS",
    "NETWORK_LOSSES",
    "QQ",
    "SHAPES",
    "SMALLEST",
    "AnyFit",
    "Bernoulli",
    "Check",
    "Comparison",
    "Descent",
    "Discrete",
    "DiscreteFit",
    "Fit",
    "Floats",
    "FoldFits",
    "Gaussian",
    "HeldOut",
    "Histogram",
    "Huber",
    "Laplace",
    "LeastSquares",
    "Losses",
    "Matrix",
    "ModelScores",
    "Network",
    "NetworkRun",
    "Noise",
    "NoiseCurve",
    "Notice",
    "Poisson",
    "Quantile",
    "Refits",
    "Region",
    "Sample",
    "ScaleTraining",
    "Score",
    "StudentT",
    "Sums",
    "Trainer",
    "TrainingPath",
    "as_floats",
    "best_scale",
    "check_assumptions",
    "compare",
    "cross_validate",
    "fit",
    "fit_folds",
    "format_number",
    "gradient_descent",
    "held_out",
    "histogram",
    "loss_profile",
    "loss_surface",
    "noise_curve",
    "qq",
    "quietly",
    "refit",
    "scale_profile",
    "score",
    "score_fit",
    "simulate",
    "sum_effects",
    "superscript",
    "systematic_sample",
    "train_network",
    "train_scale",
]
