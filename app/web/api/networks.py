"""Trains a small network."""

from dataclasses import dataclass

from fastapi import APIRouter
from pydantic import Field

from whysquared.scene.size import Size
from whysquared.stats import Floats, Huber, Notice
from whysquared.stats.arrays import as_predictors
from whysquared.stats.network import LossName, TrainingPath, train_network
from whysquared.stats.network.model import one_predictor
from whysquared.stats.network.run import MAX_STEPS, STEPS, check_work
from whysquared.stats.network.trainer import DELTAS, MAX_UNITS, STEP_SIZE, STEP_SIZES, UNITS
from whysquared.web.api.engine_schema import EXAMPLE_DATA, Column, Data, Predictors, Seed, described, example
from whysquared.web.computing.routes import computed

router = APIRouter(tags=["Networks"])

WORK_LIKE_ONE_NUMBER = 100
"""Training does this much of its work in about the time that a fit spends on one number."""


class NetworkRequest(Data):
    model_config = example(**EXAMPLE_DATA, loss="mse", units=4, steps=200, predict_at=[2.5, 7.5])

    loss: LossName = Field(default="mse", description="`gaussian_nll` adds a second output, for σ(x).")
    predict_at: Predictors | None = Field(default=None, description="With null, the x values of the data.")
    units: int = Field(default=UNITS, ge=1, le=MAX_UNITS, description="How many hidden units there are.")
    steps: int = Field(default=STEPS, ge=0, le=MAX_STEPS)
    step_size: float = Field(default=STEP_SIZE, ge=STEP_SIZES[0], le=STEP_SIZES[1])
    seed: Seed = Field(default=0, description="Chooses the starting weights.")
    delta: float = Field(
        default=Huber.delta, ge=DELTAS[0], le=DELTAS[1], description="Huber's threshold, in units of s."
    )
    held_out_x: Predictors | None = Field(default=None, description="Points to score, but not to train on.")
    held_out_y: Column | None = None

    def size(self) -> Size:
        work = check_work(len(self.y), len(self.held_out_y or ()), self.units, self.steps)
        return Size(work // WORK_LIKE_ONE_NUMBER, is_simple=False)


@dataclass(frozen=True)
class TrainedNetwork:
    """`predicted_scale` is σ(x) for `gaussian_nll`. It is one σ for `mse`, b for `mae` and s for `huber`."""

    predicted: Floats
    predicted_scale: Floats
    path: TrainingPath
    diverged: bool
    notices: list[Notice]


@computed(
    router,
    "/network",
    NetworkRequest.size,
    response_model=described(TrainedNetwork),
    summary="Train a small neural network",
)
def network(ask: NetworkRequest) -> object:
    """The network has one predictor and one hidden layer. The same request always gives the same run."""
    field = "x" if ask.predict_at is None else "predict_at"
    at = one_predictor(as_predictors(getattr(ask, field), field), field)
    run = train_network(**{name: value for name, value in ask if name != "predict_at"})
    return TrainedNetwork(run.predict(at), run.scale_at(at), run.path, run.diverged, run.notices)
