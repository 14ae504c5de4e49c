"""Seeded data, repeated experiments, and fits found step by step."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from whysquared import stats
from whysquared.scene.model import ModelSpec, Positive, one_of
from whysquared.scene.size import Size, size_of_fit
from whysquared.stats import as_floats
from whysquared.stats.simulation import MAX_EFFECTS, MAX_SCALE_STEPS, MAX_STEPS
from whysquared.web.api.engine_schema import (
    EXAMPLE_DATA,
    Bounded,
    Coefficients,
    Data,
    Predictors,
    Seed,
    StrictNoise,
    budget,
    described,
    example,
)
from whysquared.web.computing.routes import computed

router = APIRouter(tags=["Experiments"])

MAX_REPEATS = 5000
# The most numbers that are held in memory or sent, rather than summed as they come.
MAX_KEPT = 1_000_000
# A fit of fewer rows than this is hardly quicker.
FEWEST_ROWS_COUNTED = 100

Range = tuple[Bounded, Bounded]


class Truth(BaseModel):
    n: int = Field(default=50, ge=1, le=stats.MAX_ROWS)
    seed: Seed = 0
    sigma: Bounded = Field(
        default=1,
        ge=0,
        description="The size of the noise. With one seed, changing it only rescales the noise values.",
    )
    shape: Annotated[str, one_of(stats.SHAPES)] = Field(
        default="gaussian",
        description=" ".join(f"`{key}`: {one.description}" for key, one in stats.SHAPES.items()),
    )
    coefficients: Coefficients = Field(
        default=[1, 2],
        description="The true intercept, then one coefficient for each power of x or for each predictor.",
    )
    x_range: Range = (0, 10)
    other_ranges: list[Range] = Field(
        default=[],
        max_length=stats.MAX_PREDICTORS - 1,
        fail_fast=True,
        description="Each range adds one more predictor, with values in that range.",
    )

    def simulate(self, repeats: int | None = None) -> stats.Sample:
        return stats.simulate(**{name: getattr(self, name) for name in Truth.model_fields}, repeats=repeats)


class SampleRequest(Truth):
    model_config = example(n=8, seed=1, sigma=1.5, shape="fan", coefficients=[1, 2])

    def size(self) -> Size:
        return Size(self.n * (1 + len(self.other_ranges)))


@computed(
    router,
    "/simulate",
    SampleRequest.size,
    response_model=described(stats.Sample),
    summary="Simulate data from a known model",
)
def simulate(ask: SampleRequest) -> object:
    """The same seed always gives the same points."""
    return ask.simulate()


class RefitsRequest(Truth):
    model_config = example(shape="contaminated", noise={"family": "laplace"}, repeats=20)

    repeats: int = Field(default=1000, ge=2, le=MAX_REPEATS)
    noise: StrictNoise = Field(default_factory=StrictNoise, description="The noise that each fit assumes.")
    degree: int = Field(default=1, ge=0, le=stats.MAX_DEGREE)

    def size(self) -> Size:
        predictors = 1 + len(self.other_ranges)
        budget(
            "repeats", self.repeats * self.n * max(self.degree, predictors), "repeats × n × slopes", MAX_KEPT
        )
        model = ModelSpec(noise=self.noise, degree=self.degree)
        return size_of_fit(model, max(self.n, FEWEST_ROWS_COUNTED), predictors, self.repeats)


@computed(
    router,
    "/refits",
    RefitsRequest.size,
    response_model=described(stats.Refits),
    summary="Repeat an experiment",
)
def refits(ask: RefitsRequest) -> object:
    """Simulates `repeats` data sets with the same x and different noise, and fits each one."""
    sample = ask.simulate(ask.repeats)
    return stats.refit(sample.x, sample.y, noise=ask.noise.build(), degree=ask.degree)


class SumsRequest(BaseModel):
    model_config = example(k=12, effect="skewed", n=200, bins=9)

    k: int = Field(ge=1, le=MAX_EFFECTS, description="How many effects each sum adds up.")
    effect: Annotated[str, one_of(stats.EFFECTS)] = "uniform"
    n: int = Field(default=5000, ge=1, le=stats.MAX_ROWS, description="How many sums to simulate.")
    seed: Seed = 0
    dominant: float = Field(
        default=1, ge=1, le=1e6, description="How many times larger the first effect is than each other one."
    )
    bins: int = Field(default=41, ge=1, le=500)

    def size(self) -> Size:
        return Size(budget("k", self.k * self.n, "k × n"))


@computed(
    router, "/sums", SumsRequest.size, response_model=described(stats.Sums), summary="Add up small effects"
)
def sums(ask: SumsRequest) -> object:
    """Simulates sums of `k` random effects, to show when the central limit theorem makes them Gaussian."""
    return stats.sum_effects(**ask.model_dump())


class DescentRequest(Data):
    model_config = example(**EXAMPLE_DATA, step_size=0.2, steps=10, centre=True)

    step_size: Positive
    steps: int = Field(default=100, ge=1, le=MAX_STEPS)
    start: Coefficients | None = Field(
        default=None, description="The intercept and slopes to start from. With null, all start at 0."
    )
    noise: StrictNoise = Field(default_factory=StrictNoise)
    centre: bool = Field(default=False, description="Subtract the mean of x first.")

    def size(self) -> Size:
        return Size(budget("steps", self.steps * len(self.y), "steps × rows"), is_simple=False)


@computed(
    router,
    "/gradient-descent",
    DescentRequest.size,
    response_model=described(stats.Descent),
    summary="A gradient-descent path",
)
def gradient_descent(ask: DescentRequest) -> object:
    """Runs gradient descent on the NLL per point, without its log term.

    The scale is `noise.scale`, or else 1. At scale 1 the loss is MSE / 2 for Gaussian noise, and MAE for
    Laplace noise.
    """
    return stats.gradient_descent(
        *ask.arrays(),
        step_size=ask.step_size,
        steps=ask.steps,
        start=ask.start,
        noise=ask.noise.build(),
        centre=ask.centre,
    )


class ScaleTrainingRequest(Data):
    model_config = example(**EXAMPLE_DATA, log_term=False, steps=6, at=[1, 9])

    log_term: bool = Field(
        default=True, description="Whether the loss includes the log term. Without it, σ grows without limit."
    )
    steps: int = Field(default=20, ge=1, le=MAX_SCALE_STEPS)
    degree: int = Field(default=1, ge=0, le=stats.MAX_DEGREE)
    log_scale_degree: int = Field(default=1, ge=0, le=stats.MAX_LOG_SCALE_DEGREE)
    at: Predictors | None = Field(
        default=None, description="The x values at which to return the curves. With null, those of the data."
    )

    def size(self) -> Size:
        numbers = (self.steps + 1) * max(len(self.y), len(self.at or ()))
        return Size(budget("steps", numbers, "(steps + 1) × rows", MAX_KEPT), is_simple=False)


@computed(
    router,
    "/scale-training",
    ScaleTrainingRequest.size,
    response_model=described(stats.ScaleTraining),
    summary="Learn σ(x) step by step",
)
def scale_training(ask: ScaleTrainingRequest) -> object:
    """Starts from the least-squares fit, and lowers Σ [r²/(2σ(x)²) + ½ log(2πσ(x)²)] step by step."""
    return stats.train_scale(
        *ask.arrays(),
        log_term=ask.log_term,
        steps=ask.steps,
        degree=ask.degree,
        log_scale_degree=ask.log_scale_degree,
        at=None if ask.at is None else as_floats(ask.at, "at"),
    )
