"""Checks a model's assumptions, and compares models."""

import numpy as np
from fastapi import APIRouter
from pydantic import BaseModel, Field

from whysquared import stats
from whysquared.errors import InputError
from whysquared.scene.model import ModelSpec
from whysquared.scene.size import Size, size_of_fit
from whysquared.web.api.engine_schema import EXAMPLE_DATA, Data, StrictNoise, described, example
from whysquared.web.api.fits import FitRequest
from whysquared.web.computing.routes import computed

router = APIRouter(tags=["Checks"])

MAX_MODELS = 8
# The influence check refits the model twice.
CHECKING_FITS = 3

Check = described(stats.Check)


class ChecksRequest(FitRequest):
    model_config = example(**EXAMPLE_DATA, noise={"family": "gaussian"})

    def size(self) -> Size:
        return size_of_fit(self, len(self.y), self.predictors, CHECKING_FITS)


class ChecksAnswer(BaseModel):
    checks: list[Check]  # type: ignore[valid-type]


@computed(router, "/checks", ChecksRequest.size, response_model=ChecksAnswer, summary="Check a model")
def checks(ask: ChecksRequest) -> object:
    """Whether each assumption of this model is broken, fine or unclear on these data."""
    return {"checks": stats.check_assumptions(ask.fit(*ask.arrays()))}


class ComparedModel(ModelSpec):
    noise: StrictNoise = Field(default_factory=StrictNoise)
    log_y: bool = Field(default=False, description="Fits the model to log y, and scores it on y itself.")


class CompareRequest(Data):
    model_config = example(**EXAMPLE_DATA, models=[{"degree": 1}, {"degree": 2}])

    models: list[ComparedModel] = Field(min_length=1, max_length=MAX_MODELS, fail_fast=True)
    held_out: bool = Field(default=True, description="False spares the five refits of each model.")

    def size(self) -> Size:
        fits = 1 + stats.FOLDS * self.held_out
        sizes = [size_of_fit(model, len(self.y), self.predictors, fits) for model in self.models]
        return Size(sum(size.numbers for size in sizes), all(size.is_simple for size in sizes))


@computed(
    router,
    "/compare",
    CompareRequest.size,
    response_model=described(stats.Comparison),
    summary="Compare models",
)
def compare(ask: CompareRequest) -> object:
    """Which model the data favour, by corrected AIC and held-out NLL. `best` counts from 0."""
    x, y = ask.arrays()
    fits = []
    for index, model in enumerate(ask.models):
        if model.log_y and (y <= 0).any():
            raise InputError(f"models.{index}.log_y", "log y needs every y to be above 0")
        try:
            fits.append(model.fit(x, np.log(y) if model.log_y else y))
        except InputError as error:
            is_data = error.field in Data.model_fields
            raise InputError(
                error.field if is_data else f"models.{index}.{error.field}", error.message
            ) from None
    return stats.compare(fits, log_y=[model.log_y for model in ask.models], held_out=ask.held_out)
