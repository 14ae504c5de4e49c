"""Checks a model's assumptions, and compares models."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from fastapi import APIRouter
from pydantic import BaseModel, Field

from whysquared import stats
from whysquared.errors import InputError
from whysquared.scene.model import ModelSpec
from whysquared.scene.size import Size, size_of_fit, total_size
from whysquared.stats import Floats
from whysquared.stats.arrays import Rows
from whysquared.stats.diagnostics.comparison import NEVER_LOG_Y
from whysquared.web.api.engine_schema import (
    EXAMPLE_DATA,
    Labels,
    Observations,
    StrictNoise,
    Weights,
    described,
    example,
)
from whysquared.web.api.fits import FitRequest
from whysquared.web.computing.routes import computed

router = APIRouter(tags=["Checks"])

MAX_MODELS = 8
# The influence check refits the model up to three times.
CHECKING_FITS = 4

Check = described(stats.Check)


class ChecksRequest(FitRequest):
    model_config = example(**EXAMPLE_DATA, noise={"family": "gaussian"})

    def size(self) -> Size:
        rows, groups = self.count()
        return Size(size_of_fit(self, rows, self.predictors, CHECKING_FITS, groups).numbers, is_simple=False)


class ChecksAnswer(BaseModel):
    checks: list[Check]  # type: ignore[valid-type]


@computed(router, "/checks", ChecksRequest.size, response_model=ChecksAnswer, summary="Check a model")
def checks(ask: ChecksRequest) -> object:
    """Whether each assumption of this model is broken, fine or unclear on these data."""
    return {"checks": stats.check_assumptions(ask.fitted())}


class ComparedModel(ModelSpec):
    noise: StrictNoise = Field(default_factory=StrictNoise)
    log_y: bool = Field(default=False, description="Fits the model to log y, and scores it on y itself.")
    weights: Weights | None = Field(default=None, description="Replaces the request's; null means none.")
    groups: Labels | None = Field(default=None, description="Replaces the request's; null means none.")

    def extras(self, shared: Observations) -> dict[str, Any]:
        return {
            name: getattr(self, name) if name in self.model_fields_set else values
            for name, values in shared.extras().items()
        }

    def fitted(self, x: Floats, y: Floats, shared: Observations) -> stats.AnyFit:
        if self.log_y and self.noise.is_discrete:
            raise InputError("log_y", NEVER_LOG_Y)
        if self.log_y and (y <= 0).any():
            raise InputError("log_y", "log y needs every y to be above 0")
        return self.fit_any(x, np.log(y) if self.log_y else y, **self.extras(shared))


class CompareRequest(Observations):
    model_config = example(**EXAMPLE_DATA, models=[{"degree": 1}, {"degree": 2}])

    models: list[ComparedModel] = Field(min_length=1, max_length=MAX_MODELS, fail_fast=True)
    held_out: bool = Field(default=True, description="False spares the five refits of each model.")

    def size(self) -> Size:
        fits = 1 + stats.FOLDS if self.held_out else 1
        sizes = []
        for model in self.models:
            groups = len(set(model.extras(self)["groups"] or [None]))
            sizes.append(size_of_fit(model, len(self.y), self.predictors, fits, groups))
        return total_size(sizes)


@contextmanager
def _naming_the_model(index: int, model: ComparedModel) -> Iterator[None]:
    """Says which of the models a refusal is about."""
    try:
        yield
    except InputError as error:
        # Data that suit the other models can be impossible for a Bernoulli or Poisson one.
        is_shared = error.field in Observations.model_fields.keys() - model.model_fields_set
        if is_shared and not model.noise.is_discrete:
            raise
        field = "noise.family" if is_shared else error.field
        raise InputError(f"models.{index}.{field}", error.message) from None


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
    # A row that one model must leave out is left out of all, so that their scores compare.
    for index, model in enumerate(ask.models):
        with _naming_the_model(index, model):
            kept = Rows.read(x, y, **model.extras(ask)).kept
        y = y if kept is None else np.where(kept, y, np.nan)
    fits = []
    for index, model in enumerate(ask.models):
        with _naming_the_model(index, model):
            fits.append(model.fitted(x, y, ask))
    return stats.compare(fits, log_y=[model.log_y for model in ask.models], held_out=ask.held_out)
