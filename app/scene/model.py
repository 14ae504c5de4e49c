"""A choice of model, as it travels in scenes and requests."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Annotated

from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema
from pydantic_core.core_schema import literal_schema

from whysquared.stats import (
    FAMILIES,
    LARGEST,
    MAX_DEGREE,
    MAX_LOG_SCALE_DEGREE,
    SMALLEST,
    Fit,
    Huber,
    Noise,
    Quantile,
    StudentT,
    fit,
)
from whysquared.stats.families import MAX_DF, MIN_DF, MIN_TAU


def one_of(names: Iterable[str]) -> GetPydanticSchema:
    """Annotates a string that must be a key of a registry, as a Literal of those keys would."""
    return GetPydanticSchema(lambda *_: literal_schema(list(names)))


Positive = Annotated[float, Field(ge=SMALLEST, le=LARGEST)]
_PARAMETERS = {family: [field.name for field in fields(noise)] for family, noise in FAMILIES.items()}


class NoiseSpec(BaseModel):
    """The assumed noise. Each family reads only its own parameter, so a scene keeps all three."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    family: Annotated[str, one_of(FAMILIES)] = "gaussian"
    scale: Positive | None = Field(
        default=None, description="The assumed scale (σ for Gaussian); null estimates it."
    )
    delta: Positive = Field(default=Huber.delta, description="Huber: the loss turns linear at delta × scale.")
    df: float = Field(default=StudentT.df, ge=MIN_DF, le=MAX_DF, description="Student-t: degrees of freedom.")
    tau: float = Field(
        default=Quantile.tau,
        ge=MIN_TAU,
        le=1 - MIN_TAU,
        description="Quantile: the share of points below the fit.",
    )

    def build(self) -> Noise:
        return FAMILIES[self.family](*[getattr(self, name) for name in _PARAMETERS[self.family]])


class ModelSpec(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    noise: NoiseSpec = Field(default_factory=NoiseSpec)
    degree: int = Field(default=1, ge=0, le=MAX_DEGREE, description="Above 1 only with one predictor.")
    intercept: bool = True
    log_scale_degree: int = Field(
        default=0,
        ge=0,
        le=MAX_LOG_SCALE_DEGREE,
        description="Above 0, the log of the scale is a polynomial in x.",
    )
    prior_sd: Positive | None = Field(
        default=None, description="A N(0, prior_sd²) prior on each coefficient but the intercept."
    )

    def fit(
        self, x: ArrayLike, y: ArrayLike, predict_at: ArrayLike | None = None, level: float = 0.95
    ) -> Fit:
        return fit(
            x,
            y,
            noise=self.noise.build(),
            degree=self.degree,
            intercept=self.intercept,
            log_scale_degree=self.log_scale_degree,
            prior_sd=self.prior_sd,
            predict_at=predict_at,
            level=level,
        )
