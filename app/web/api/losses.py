"""Densities, losses, and the score of a curve that a student proposes."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter
from pydantic import BaseModel, Field

from whysquared import stats
from whysquared.errors import InputError
from whysquared.scene.model import Positive, one_of
from whysquared.scene.size import Size, always_small
from whysquared.stats import SMALLEST, Floats, Matrix
from whysquared.web.api.engine_schema import (
    EXAMPLE_DATA,
    Coefficients,
    Column,
    Data,
    Grid,
    Number,
    Predictors,
    StrictNoise,
    budget,
    described,
    example,
)
from whysquared.web.computing.routes import computed

router = APIRouter(tags=["Losses"])

MAX_SCALES = 10
MAX_CELLS = 100_000
EXAMPLE_LINE = EXAMPLE_DATA | {"coefficients": [1, 2]}
_COEFFICIENTS = "In the order that `/fit` returns them. Their number sets the degree of the polynomial."
_NOISE = "If no scale is given, the scale with the highest likelihood for this curve is used."

# A network's output usually has the shape (n, 1), so rows of one number are taken too.
_Cell = Annotated[list[Number | None], Field(min_length=1, max_length=1)]
Outputs = Annotated[
    Column | Annotated[list[_Cell], Field(max_length=stats.MAX_ROWS, fail_fast=True)],
    Field(union_mode="left_to_right"),
]


class CurvesRequest(BaseModel):
    model_config = example(
        noise={"family": "gaussian"}, scales=[0.5, 1, 1.8], residuals={"low": -4, "high": 4, "count": 9}
    )

    noise: StrictNoise = Field(default_factory=StrictNoise)
    scales: list[Positive] = Field(
        default=[],
        max_length=MAX_SCALES,
        fail_fast=True,
        description="The scales at which to compute a curve. If empty, `noise.scale` is used, or else 1.",
    )
    residuals: Grid = Grid(low=-4, high=4)


@dataclass(frozen=True)
class NoiseCurves:
    """One curve for each scale."""

    residuals: Floats
    curves: list[stats.NoiseCurve]


@computed(
    router,
    "/noise-curves",
    always_small,
    response_model=described(NoiseCurves),
    summary="Density, loss and gradient",
)
def noise_curves(ask: CurvesRequest) -> object:
    """The density, the NLL and its derivative over a range of residuals, at each scale that you give.

    The NLL is also given in two parts. `penalty` depends on the residual, and `log_term` does not.
    """
    noise, residuals = ask.noise.build(), ask.residuals.values()
    noises = [noise.with_scale(scale) for scale in ask.scales] or [noise]
    return NoiseCurves(residuals, [stats.noise_curve(one, residuals) for one in noises])


class Proposal(Data):
    model_config = example(**EXAMPLE_LINE, noise={"scale": 1})

    coefficients: Coefficients = Field(description=_COEFFICIENTS)
    intercept: bool = True
    noise: StrictNoise = Field(default_factory=StrictNoise, description=_NOISE)

    def size_on_grid(self, field: str, points: int) -> Size:
        return Size(budget(field, len(self.y) * points, "rows × grid points"))


class ScoreRequest(BaseModel):
    """Give either `x` and `coefficients`, or `predictions`."""

    model_config = example(**EXAMPLE_LINE, noise={"scale": 1})

    x: Predictors | None = None
    y: Outputs = Field(description="A row with null in x or y is left out.")
    coefficients: Coefficients | None = Field(default=None, description=_COEFFICIENTS)
    intercept: bool = True
    predictions: Outputs | None = Field(
        default=None,
        description="Your own model's prediction for each y. For Bernoulli and Poisson, the mean of y.",
    )
    scales: Outputs | Number | None = Field(
        default=None, description="One scale, or one for each y. For Gaussian noise, σ and not the variance."
    )
    noise: StrictNoise = Field(default_factory=StrictNoise, description=_NOISE)

    def size(self) -> Size:
        return Size(len(self.y))


@computed(
    router,
    "/score",
    ScoreRequest.size,
    response_model=described(stats.Score),
    summary="Score a curve, or your own predictions",
)
def score(ask: ScoreRequest) -> object:
    """Each point's density, and the likelihood, log-likelihood, NLL, MSE and J (half the SSE)."""
    given: dict[str, Any] = dict(ask) | {"noise": ask.noise.build_any()}
    return stats.score(**given)


class Axis(Grid):
    model_config = example(index=1, low=1, high=3, count=5)

    index: int = Field(
        ge=0, le=stats.MAX_PREDICTORS, description="Which coefficient is varied. The first is number 0."
    )


class ProfileRequest(Proposal):
    model_config = example(
        **EXAMPLE_LINE, noise={"scale": 1}, along={"index": 1, "low": 1, "high": 3, "count": 5}
    )

    along: Axis

    def size(self) -> Size:
        return self.size_on_grid("along.count", self.along.count)


@dataclass(frozen=True)
class Profile:
    """The losses at each of `values`."""

    values: Floats
    losses: stats.Losses


@computed(
    router,
    "/loss-profile",
    ProfileRequest.size,
    response_model=described(Profile),
    summary="Loss against one coefficient",
)
def loss_profile(ask: ProfileRequest) -> object:
    """Varies one coefficient, while the other coefficients and the scale stay fixed."""
    values, noise = ask.along.values(), ask.noise.build()
    losses = stats.loss_profile(
        *ask.arrays(), ask.coefficients, ask.along.index, values, noise=noise, intercept=ask.intercept
    )
    return Profile(values, losses)


class ScaleProfileRequest(Proposal):
    model_config = example(**EXAMPLE_LINE, scales={"low": 0.1, "high": 10, "count": 5})

    scales: Grid = Field(description="The scales to try. They are evenly spaced on a logarithmic axis.")

    def size(self) -> Size:
        return self.size_on_grid("scales.count", self.scales.count)


@dataclass(frozen=True)
class ScaleProfile(Profile):
    """The losses at each scale in `values`. The NLL is lowest at `best_scale`."""

    best_scale: float


@computed(
    router,
    "/scale-profile",
    ScaleProfileRequest.size,
    response_model=described(ScaleProfile),
    summary="Loss against the scale",
)
def scale_profile(ask: ScaleProfileRequest) -> object:
    """Varies the scale of the assumed noise, while the curve stays fixed."""
    if min(ask.scales.low, ask.scales.high) < SMALLEST:
        raise InputError("scales", "every scale must be above 0")
    scales, noise = np.geomspace(ask.scales.low, ask.scales.high, ask.scales.count), ask.noise.build()
    residuals = stats.score(*ask.arrays(), ask.coefficients, intercept=ask.intercept).residuals
    losses = stats.scale_profile(residuals, scales, noise=noise)
    return ScaleProfile(scales, losses, stats.best_scale(noise, residuals))


class SurfaceRequest(Proposal):
    model_config = example(
        **EXAMPLE_LINE,
        across={"index": 0, "low": -1, "high": 3, "count": 5},
        down={"index": 1, "low": 1, "high": 3, "count": 3},
        measure="mse",
    )

    across: Axis
    down: Axis
    measure: Annotated[str, one_of(stats.Losses.__annotations__)] = "nll"

    def size(self) -> Size:
        cells = budget(
            "down.count", self.across.count * self.down.count, "the number of grid points", MAX_CELLS
        )
        return self.size_on_grid("down.count", cells)


@dataclass(frozen=True)
class Surface:
    """`values` has a row for each of `down` and a column for each of `across`."""

    across: Floats
    down: Floats
    values: Matrix


@computed(
    router,
    "/loss-surface",
    SurfaceRequest.size,
    response_model=described(Surface),
    summary="Loss over two coefficients",
)
def loss_surface(ask: SurfaceRequest) -> object:
    """Varies two coefficients over a grid, while the other coefficients and the scale stay fixed."""
    across, down = ask.across.values(), ask.down.values()
    losses = stats.loss_surface(
        *ask.arrays(),
        ask.coefficients,
        across,
        down,
        indices=(ask.across.index, ask.down.index),
        noise=ask.noise.build(),
        intercept=ask.intercept,
    )
    return Surface(across, down, getattr(losses, ask.measure))
