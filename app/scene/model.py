"""A choice of model, as it travels in scenes and requests."""

from collections.abc import Iterable
from typing import Annotated, Any, Unpack

from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema, create_model
from pydantic_core.core_schema import literal_schema

from whysquared.errors import InputError
from whysquared.stats import (
    DISCRETE_FAMILIES,
    FAMILIES,
    LARGEST,
    MAX_DEGREE,
    MAX_LOG_SCALE_DEGREE,
    SMALLEST,
    AnyFit,
    Discrete,
    Fit,
    Noise,
    fit,
)
from whysquared.stats.linear.fitting import FitOptions

Positive = Annotated[float, Field(ge=SMALLEST, le=LARGEST)]


def one_of(names: Iterable[str]) -> GetPydanticSchema:
    """Annotates a string that must be a key of a registry, as a Literal of those keys would."""
    return GetPydanticSchema(lambda *_: literal_schema(list(names)))


def _with_family_parameters(spec: type[BaseModel]) -> type[BaseModel]:
    """Adds a field for each parameter of each family."""
    fields: dict[str, Any] = {}
    for family in FAMILIES.values():
        for name, parameter in family.parameters.items():
            if name in fields:
                raise TypeError(f"{family.label} noise needs another name for {name}, which is taken")
            (low, high), description = parameter.limits, f"{family.label}: {parameter.description}"
            fields[name] = float, Field(getattr(family, name), ge=low, le=high, description=description)
    return create_model(spec.__name__, __base__=spec, __doc__=spec.__doc__, **fields)


@_with_family_parameters
class NoiseSpec(BaseModel):
    """The assumed noise. Each family reads only its own parameter, so a scene keeps them all."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    family: Annotated[str, one_of([*FAMILIES, *DISCRETE_FAMILIES])] = "gaussian"
    scale: Positive | None = Field(
        default=None, description="The assumed scale (σ for Gaussian); null estimates it."
    )

    @property
    def is_discrete(self) -> bool:
        return self.family in DISCRETE_FAMILIES

    def build_any(self) -> Noise | Discrete:
        return DISCRETE_FAMILIES[self.family]() if self.is_discrete else self.build()

    def build(self) -> Noise:
        """For a caller that needs noise with a scale, which is added to the curve."""
        if self.is_discrete:
            cause = (
                f"this needs noise that is added to the curve, and {self.build_any().label} is not such noise"
            )
            raise InputError("noise.family", f"{cause}; use the lab or /fit for that model")
        family = FAMILIES[self.family]
        return family(self.scale, **{name: getattr(self, name) for name in family.parameters})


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

    def fit(self, x: ArrayLike, y: ArrayLike, **options: Unpack[FitOptions]) -> Fit:
        """For a caller that needs noise with a scale."""
        return fit(x, y, noise=self.noise.build(), **self._with(options))

    def fit_any(self, x: ArrayLike, y: ArrayLike, **options: Unpack[FitOptions]) -> AnyFit:
        if isinstance(noise := self.noise.build_any(), Discrete):
            return fit(x, y, noise=noise, **self._with(options))
        return self.fit(x, y, **options)

    def _with(self, options: FitOptions) -> FitOptions:
        return options | FitOptions(
            degree=self.degree,
            intercept=self.intercept,
            log_scale_degree=self.log_scale_degree,
            prior_sd=self.prior_sd,
        )
