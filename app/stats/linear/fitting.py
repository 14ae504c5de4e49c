"""`fit`: from a user's data and choice of model to a Fit."""

from typing import TypedDict, Unpack, overload

from numpy.typing import ArrayLike

from whysquared.errors import InputError
from whysquared.stats.arrays import LARGEST, SMALLEST, Rows, check_range
from whysquared.stats.discrete.families import Discrete
from whysquared.stats.discrete.result import DiscreteFit, DiscreteModel
from whysquared.stats.families import GAUSSIAN, Noise
from whysquared.stats.groups import Labels
from whysquared.stats.linear.estimate import LinearModel, estimate
from whysquared.stats.linear.intervals import check_level
from whysquared.stats.linear.prediction import PredictionPoints
from whysquared.stats.linear.result import Fit

MAX_LOG_SCALE_DEGREE = 6


class FitOptions(TypedDict, total=False):
    """The keywords of `fit`, apart from the noise."""

    degree: int
    intercept: bool
    log_scale_degree: int
    prior_sd: float | None
    predict_at: ArrayLike | None
    level: float
    weights: ArrayLike | None
    groups: Labels | None
    predict_weights: ArrayLike | None
    predict_groups: Labels | None


@overload
def fit(x: ArrayLike, y: ArrayLike, *, noise: Noise = ..., **options: Unpack[FitOptions]) -> Fit: ...
@overload
def fit(x: ArrayLike, y: ArrayLike, *, noise: Discrete, **options: Unpack[FitOptions]) -> DiscreteFit: ...
def fit(
    x: ArrayLike,
    y: ArrayLike,
    *,
    noise: Noise | Discrete = GAUSSIAN,
    degree: int = 1,
    intercept: bool = True,
    log_scale_degree: int = 0,
    prior_sd: float | None = None,
    predict_at: ArrayLike | None = None,
    level: float = 0.95,
    weights: ArrayLike | None = None,
    groups: Labels | None = None,
    predict_weights: ArrayLike | None = None,
    predict_groups: Labels | None = None,
) -> Fit | DiscreteFit:
    """The most likely curve under `noise`, or with `prior_sd` the most probable one.

    `x` is a list of numbers, or of rows for several predictors; rows with None or NaN are left out.
    Above 0, `log_scale_degree` makes the log of the scale a polynomial in x, fitted jointly with the curve.
    `prior_sd` puts a N(0, prior_sd²) prior on each coefficient but the intercept. Row i has the scale
    `scale / √weights[i]`. `groups` labels each row, and each label after the first, in sorted order, adds a
    shift. `predicted` is the curve at `predict_at`, in `predict_groups`. `level` is that of the intervals.
    `Bernoulli()` and `Poisson()` have no scale, so they take neither weights nor a `log_scale_degree`.
    Raises InputError where no fit exists.
    """
    check_range("log_scale_degree", log_scale_degree, 0, MAX_LOG_SCALE_DEGREE)
    if prior_sd is not None:
        check_range("prior_sd", prior_sd, SMALLEST, LARGEST)
    check_level(level)
    if predict_at is None and not (predict_groups is None and predict_weights is None):
        raise InputError("predict_at", "is needed with predict_groups or predict_weights")
    if isinstance(noise, Discrete):
        noise.refuse_scale(
            log_scale_degree=log_scale_degree or None, weights=weights, predict_weights=predict_weights
        )
        discrete = DiscreteModel(noise, degree, bool(intercept), prior_sd)
        fitted = DiscreteFit(Rows.read(x, y, None, groups), discrete, level)
        return fitted if predict_at is None else fitted.predicting_at(predict_at, predict_groups)
    if log_scale_degree and noise.scale is not None:
        raise InputError(
            "noise.scale", "a scale that varies with x is always estimated, so none can be assumed"
        )
    rows = Rows.read(x, y, weights, groups)
    model = LinearModel(noise, degree, bool(intercept), log_scale_degree, prior_sd)
    found = estimate(rows, model)
    at = None
    if predict_at is not None:
        fields = "predict_at", "predict_groups", "predict_weights"
        at = PredictionPoints.read(found, predict_at, predict_groups, predict_weights, fields)
    return Fit(rows, model, found, at, level)
