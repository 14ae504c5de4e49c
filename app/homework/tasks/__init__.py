"""The tasks, in the order of the course. Each is one file."""

from whysquared.homework.task import Task
from whysquared.homework.tasks.best_intercept import BestIntercept
from whysquared.homework.tasks.cross_entropy import CrossEntropy
from whysquared.homework.tasks.deleted_residual import DeletedResidual
from whysquared.homework.tasks.density_ratio import DensityRatio
from whysquared.homework.tasks.gaussian_or_laplace import GaussianOrLaplace
from whysquared.homework.tasks.gradient_step import GradientStep
from whysquared.homework.tasks.invented_density import InventedDensity
from whysquared.homework.tasks.mean_or_median import MeanOrMedian
from whysquared.homework.tasks.most_likely_sigma import MostLikelySigma
from whysquared.homework.tasks.nll_from_mse import NllFromMse
from whysquared.homework.tasks.outlier_slope import OutlierSlope
from whysquared.homework.tasks.poisson_loss import PoissonLoss
from whysquared.homework.tasks.pytorch_nll import PytorchNll
from whysquared.homework.tasks.ridge_slope import RidgeSlope
from whysquared.homework.tasks.summed_effects import SummedEffects
from whysquared.homework.tasks.three_point_nll import ThreePointNll
from whysquared.homework.tasks.weighted_mean import WeightedMean

_IN_ORDER: list[type[Task]] = [
    BestIntercept,
    DensityRatio,
    SummedEffects,
    ThreePointNll,
    NllFromMse,
    MostLikelySigma,
    MeanOrMedian,
    OutlierSlope,
    DeletedResidual,
    GaussianOrLaplace,
    WeightedMean,
    GradientStep,
    RidgeSlope,
    PytorchNll,
    CrossEntropy,
    PoissonLoss,
    InventedDensity,
]
TASKS = {task.name: task for task in _IN_ORDER}
