"""Seeded data, repeated experiments, and fits found step by step."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from whysquared import stats
from whysquared.scene.model import ModelSpec, Positive, one_of
from whysquared.stats import as_floats
from whysquared.stats.simulation import MAX_EFFECTS, MAX_SCALE_STEPS, MAX_STEPS
from whysquared.web import lane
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
from whysquared.web.replies import reply

router = APIRouter(tags=["Experiments"])

MAX_REPEATS = 5000
# The most numbers that are held in memory or sent, rather than summed as they come.
MAX_KEPT = 1_000_000

Range = tuple[Bounded, Bounded]


class Truth(BaseModel):
    n: int = Field(default=50, ge=1, le=stats.MAX_ROWS)
    seed: Seed = 0
    sigma: Bounded = Field(default=1, ge=0, description="Changing it rescales the same draws.")
    shape: Annotated[str, one_of(stats.SHAPES)] = Field(
        default="gaussian",
        description=" ".join(f"`{key}`: {one.description}" for key, one in stats.SHAPES.items()),
    )
    coefficients: Coefficients = Field(
        default=[1, 2], description="The intercept, then powers or predictors."
    )
    x_range: Range = (0, 10)
    other_ranges: list[Range] = Field(
        default=[], max_length=stats.MAX_PREDICTORS - 1, fail_fast=True, description="Each adds a predictor."
    )

    def simulate(self, repeats: int | None = None) -> stats.Sample:
        return stats.simulate(**{name: getattr(self, name) for name in Truth.model_fields}, repeats=repeats)


class SampleRequest(Truth):
    model_config = example(n=8, seed=1, sigma=1.5, shape="fan", coefficients=[1, 2])


@router.post("/simulate", response_model=described(stats.Sample), summary="Draw data from a chosen truth")
async def simulate(ask: SampleRequest) -> Response:
    """The same seed always gives the same points."""
    lane.expect(ask.n * (4 + len(ask.other_ranges)) * 1e-7)
    return reply(ask.simulate())


class RefitsRequest(Truth):
    model_config = example(shape="contaminated", noise={"family": "laplace"}, repeats=20)

    repeats: int = Field(default=1000, ge=2, le=MAX_REPEATS)
    noise: StrictNoise = Field(default_factory=StrictNoise, description="The noise that each fit assumes.")
    degree: int = Field(default=1, ge=0, le=stats.MAX_DEGREE)


@router.post("/refits", response_model=described(stats.Refits), summary="Repeat an experiment")
async def refits(ask: RefitsRequest) -> Response:
    """Draws fresh noise at the same x, and fits it, `repeats` times."""
    noise, predictors = ask.noise.build(), 1 + len(ask.other_ranges)
    each = ModelSpec(noise=ask.noise, degree=ask.degree).seconds(ask.n, predictors)
    seconds = ask.repeats * (2e-6 if isinstance(noise, stats.Gaussian) else each)
    budget(
        "repeats",
        ask.repeats * ask.n * max(ask.degree, predictors),
        "repeats × n × slopes",
        MAX_KEPT,
        seconds,
    )
    sample = ask.simulate(ask.repeats)
    return reply(stats.refit(sample.x, sample.y, noise=noise, degree=ask.degree))


class SumsRequest(BaseModel):
    model_config = example(k=12, effect="skewed", n=200, bins=9)

    k: int = Field(ge=1, le=MAX_EFFECTS, description="How many effects each sum adds up.")
    effect: Annotated[str, one_of(stats.EFFECTS)] = "uniform"
    n: int = Field(default=5000, ge=1, le=stats.MAX_ROWS, description="How many sums.")
    seed: Seed = 0
    dominant: float = Field(default=1, ge=1, le=1e6, description="The first effect's size against the rest.")
    bins: int = Field(default=41, ge=1, le=500)


@router.post("/sums", response_model=described(stats.Sums), summary="Add up small effects")
async def sums(ask: SumsRequest) -> Response:
    """The central limit theorem at work, and failing."""
    budget("k", ask.k * ask.n, "k × n", seconds=ask.k * 5e-6 + ask.n * 3e-7)
    return reply(stats.sum_effects(**ask.model_dump()))


class DescentRequest(Data):
    model_config = example(**EXAMPLE_DATA, step_size=0.2, steps=10, centre=True)

    step_size: Positive
    steps: int = Field(default=100, ge=1, le=MAX_STEPS)
    start: Coefficients | None = Field(default=None, description="The intercept and slopes; null for zeros.")
    noise: StrictNoise = Field(default_factory=StrictNoise)
    centre: bool = Field(default=False, description="Subtract the mean of x first.")


@router.post("/gradient-descent", response_model=described(stats.Descent), summary="A gradient-descent path")
async def gradient_descent(ask: DescentRequest) -> Response:
    """Descends the mean penalty at `noise.scale` or 1: MSE / 2 for Gaussian noise, mean |r| for Laplace."""
    seconds = ask.steps * 1e-5 + ModelSpec(noise=ask.noise).seconds(len(ask.y), ask.predictors)
    budget("steps", ask.steps * len(ask.y), "steps × rows", seconds=seconds)
    return reply(
        stats.gradient_descent(
            *ask.arrays(),
            step_size=ask.step_size,
            steps=ask.steps,
            start=ask.start,
            noise=ask.noise.build(),
            centre=ask.centre,
        )
    )


class ScaleTrainingRequest(Data):
    model_config = example(**EXAMPLE_DATA, log_term=False, steps=6, at=[1, 9])

    log_term: bool = Field(default=True, description="Without it σ runs away.")
    steps: int = Field(default=20, ge=1, le=MAX_SCALE_STEPS)
    degree: int = Field(default=1, ge=0, le=stats.MAX_DEGREE)
    log_scale_degree: int = Field(default=1, ge=0, le=stats.MAX_LOG_SCALE_DEGREE)
    at: Predictors | None = Field(
        default=None, description="Where to draw the curves; null for the data's x."
    )


@router.post(
    "/scale-training", response_model=described(stats.ScaleTraining), summary="Learn σ(x) step by step"
)
async def scale_training(ask: ScaleTrainingRequest) -> Response:
    """Lowers Σ [r² / 2σ(x)² + ½ log 2πσ(x)²] from the least-squares fit, with or without its log term."""
    numbers = (ask.steps + 1) * max(len(ask.y), len(ask.at or ()))
    budget("steps", numbers, "(steps + 1) × rows", MAX_KEPT, ask.steps * 1e-4 + numbers * 5e-7)
    return reply(
        stats.train_scale(
            *ask.arrays(),
            log_term=ask.log_term,
            steps=ask.steps,
            degree=ask.degree,
            log_scale_degree=ask.log_scale_degree,
            at=None if ask.at is None else as_floats(ask.at, "at"),
        )
    )
