"""Fits a model, and checks it."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from whysquared import stats
from whysquared.scene.model import ModelSpec
from whysquared.scene.size import Size, size_of_fit, size_with_intervals
from whysquared.stats import as_floats
from whysquared.web.api.engine_schema import (
    EXAMPLE_DATA,
    MAX_GRID,
    Labels,
    Level,
    Observations,
    Predictors,
    Seed,
    StrictNoise,
    Weights,
    described,
    example,
)
from whysquared.web.computing.routes import computed

router = APIRouter(tags=["Fits"])

Numbers = list[float | None]


class Fitting(ModelSpec, Observations):
    noise: StrictNoise = Field(default_factory=StrictNoise)
    level: Level = 0.95

    def size(self) -> Size:
        rows, groups = self.count()
        return size_of_fit(self, rows, self.predictors, groups=groups)

    def fitted(self) -> stats.AnyFit:
        return self.fit_any(*self.arrays(), level=self.level, **self.extras())


class FitRequest(Fitting):
    model_config = example(**EXAMPLE_DATA, noise={"family": "gaussian"}, predict_at=[10])

    predict_at: Predictors | None = Field(default=None, description="New x, shaped like `x`.")
    predict_weights: Weights | None = Field(
        default=None, description="One for each new x, or one for all; 1 by default."
    )
    predict_groups: Labels | None = Field(
        default=None, description="One for each new x, or one for all; the first group by default."
    )

    def size(self) -> Size:
        rows, groups = self.count()
        return size_with_intervals(self, rows, self.predictors, groups=groups)


class Inference(BaseModel):
    """For Gaussian noise of constant scale with no prior."""

    standard_errors: Numbers
    robust_standard_errors: Numbers = Field(description="HC3.")
    residual_sd: float | None = Field(description="With divisor n − k.")
    degrees_of_freedom: int
    leverage: Numbers
    cooks_distance: Numbers
    studentized_residuals: Numbers = Field(description="External: each by the fit without its point.")
    breusch_pagan_p: float | None = Field(description="Koenker's form; null without an intercept.")
    prediction_lower: Numbers | None
    prediction_upper: Numbers | None


class FitAnswer(BaseModel):
    """Whatever is undefined is null. Per-row lists line up with the request's rows."""

    coefficients: list[float] = Field(
        description="The intercept, then ascending powers or the columns, then the shifts."
    )
    standard_errors: Numbers = Field(description="Of the coefficients, if the model is right.")
    coefficient_lower: Numbers = Field(description="The coefficients' intervals, at `level`.")
    coefficient_upper: Numbers
    group_labels: list[str] = Field(description="Sorted. Each after the first has a shift.")
    equation: str
    scale: float | None = Field(
        description="Assumed or estimated, at weight 1; null if it varies with x, or if there is none."
    )
    log_scale_coefficients: Numbers | None
    n: int
    fitted: Numbers
    residuals: Numbers
    predicted: Numbers | None
    predicted_scale: Numbers | None = Field(description="The scale at `predict_at`.")
    predicted_lower: Numbers | None = Field(
        description="The prediction interval at `predict_at`, for any model."
    )
    predicted_upper: Numbers | None
    nll: float | None = Field(description="In nats, summed, with every constant and without the prior.")
    penalty_term: float | None = Field(description="The part of `nll` that depends on the residuals.")
    log_term: float | None = Field(description="The rest of `nll`.")
    sse: float = Field(description="Weighted, if there are weights.")
    mse: float
    r_squared: float | None = Field(description="Uncentred without an intercept.")
    centred_r_squared: float | None
    aic: float | None = Field(description="Counts estimated scale parameters.")
    deviance: float | None = Field(description="For Bernoulli and Poisson.")
    dispersion: float | None = Field(description="For the same: Σ (Pearson residual)² / (n − k).")
    least_squares: Inference | None
    notices: list[stats.Notice]


def _read(source: object, shape: type[BaseModel], **given: object) -> dict[str, Any]:
    return {name: given[name] if name in given else getattr(source, name) for name in shape.model_fields}


@computed(router, "/fit", FitRequest.size, response_model=FitAnswer, summary="Fit a model")
def fit(ask: FitRequest) -> object:
    """The most likely curve under the assumed noise. Where none exists the answer is 422."""
    at = None if ask.predict_at is None else as_floats(ask.predict_at, "predict_at")
    groups = ask.predict_groups
    weights = None if ask.predict_weights is None else as_floats(ask.predict_weights, "predict_weights")
    model = ask.fit_any(
        *ask.arrays(),
        predict_at=at,
        level=ask.level,
        predict_weights=weights,
        predict_groups=groups,
        **ask.extras(),
    )
    if isinstance(model, stats.DiscreteFit):
        lower, upper = (None, None) if at is None else model.interval(at, ask.level, groups)
        absent = dict.fromkeys(
            ["predicted_scale", "penalty_term", "log_term", "r_squared", "centred_r_squared"]
        )
        return _read(
            model,
            FitAnswer,
            equation=model.equation(),
            predicted_lower=lower,
            predicted_upper=upper,
            **absent,
        )
    lower, upper = (None, None) if at is None else model.interval(at, ask.level, groups, weights)
    return _read(
        model,
        FitAnswer,
        equation=model.equation(),
        predicted_scale=None if at is None else model.scale_at(at, weights),
        deviance=None,
        dispersion=None,
        predicted_lower=lower,
        predicted_upper=upper,
        least_squares=model.least_squares and _read(model.least_squares, Inference),
    )


class HeldOutRequest(Fitting):
    model_config = example(**EXAMPLE_DATA, noise={"family": "laplace"}, folds=3, regions=2)

    test: Observations | None = Field(default=None, description="New points; null cross-validates instead.")
    folds: int = Field(default=stats.FOLDS, ge=2, le=10)
    seed: Seed = 0
    regions: int = Field(default=3, ge=1, le=100, description="Stretches of x with equal counts of points.")

    def size(self) -> Size:
        rows, groups = self.count()
        return size_with_intervals(self, rows, self.predictors, 1 if self.test else self.folds + 1, groups)


@computed(
    router,
    "/held-out",
    HeldOutRequest.size,
    response_model=described(stats.HeldOut),
    summary="Score a model on unseen points",
)
def held_out(ask: HeldOutRequest) -> object:
    """Held-out NLL, and how often the model's band holds the point in each region of x."""
    if ask.test:
        return stats.held_out(
            ask.fitted(), *ask.test.arrays(), level=ask.level, regions=ask.regions, **ask.test.extras()
        )
    return stats.cross_validate(
        ask.fit_any,
        *ask.arrays(),
        folds=ask.folds,
        seed=ask.seed,
        level=ask.level,
        regions=ask.regions,
        **ask.extras(),
    )


class QQRequest(Fitting):
    model_config = example(**EXAMPLE_DATA, noise={"family": "student_t"})

    max_points: int = Field(default=MAX_GRID, ge=2, le=stats.MAX_ROWS)


@computed(router, "/qq", QQRequest.size, response_model=described(stats.QQ), summary="Q-Q data of a fit")
def qq(ask: QQRequest) -> object:
    """The fit's residuals, each over its scale, against the quantiles of the assumed noise.

    For Bernoulli and Poisson, its randomised quantile residuals against the quantiles of N(0, 1).
    """
    model = ask.fitted()
    if isinstance(model, stats.DiscreteFit):
        return stats.qq(model.quantile_residuals, max_points=ask.max_points)
    return stats.qq(model.standardised_residuals, model.noise.with_scale(1), max_points=ask.max_points)
