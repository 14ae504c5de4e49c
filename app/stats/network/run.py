"""A whole training run, with the losses along the way."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from whysquared.errors import InputError
from whysquared.stats.arrays import Floats, Rows, as_predictors
from whysquared.stats.families.huber import Huber
from whysquared.stats.linear.notices import Notice, about_rows
from whysquared.stats.network.losses import LossName
from whysquared.stats.network.model import Network, one_predictor
from whysquared.stats.network.trainer import STEP_SIZE, UNITS, Scores, Trainer, check_count

STEPS, MAX_STEPS = 2000, 20_000
MAX_WORK = 500_000_000
"""Of rows × units × steps."""
FEWEST_UNITS_COUNTED = 8
"""A smaller network is hardly quicker."""
RECORDS = 50


@dataclass(frozen=True)
class TrainingPath:
    """Means over the points, in the units of y, at the start and at up to 50 evenly spaced later steps."""

    steps: list[int]
    loss: Floats
    nll: Floats
    held_out_loss: Floats | None
    held_out_nll: Floats | None


@dataclass(frozen=True, repr=False)
class NetworkRun:
    network: Network
    scale: float
    """σ̂ for `mse`, b̂ for `mae` and s for `huber`. NaN for `gaussian_nll`, whose σ depends on x."""
    path: TrainingPath
    diverged: bool
    notices: list[Notice]

    def predict(self, x: ArrayLike) -> Floats:
        return self.network(x)[0]

    def scale_at(self, x: ArrayLike) -> Floats:
        f, sigma = self.network(x)
        return np.where(np.isnan(f), np.nan, self.scale) if sigma is None else sigma

    def __repr__(self) -> str:
        steps, loss = self.path.steps[-1], self.path.loss
        summary = (
            f"A network with {self.network.units} hidden units. "
            f"In {steps:,} steps, its training loss went from {loss[0]:.4g} to {loss[-1]:.4g}."
        )
        return " ".join([summary, *(notice.message for notice in self.notices)])


def check_work(rows: int, held_out_rows: int, units: int, steps: int) -> int:
    """Refuses a run that is too long, and otherwise gives its size. Held-out rows count at each record."""
    check_count("steps", steps, 0, MAX_STEPS)
    work = max(units, FEWEST_UNITS_COUNTED) * (rows * steps + held_out_rows * min(steps, RECORDS))
    if work > MAX_WORK:
        limit = f"rows × units × steps must be at most {MAX_WORK:,}"
        raise InputError(
            "steps", f"{limit}, where fewer than {FEWEST_UNITS_COUNTED} units count as {FEWEST_UNITS_COUNTED}"
        )
    return work


def train_network(
    x: ArrayLike,
    y: ArrayLike,
    loss: LossName = "mse",
    *,
    units: int = UNITS,
    steps: int = STEPS,
    step_size: float = STEP_SIZE,
    seed: int = 0,
    delta: float = Huber.delta,
    held_out_x: ArrayLike | None = None,
    held_out_y: ArrayLike | None = None,
) -> NetworkRun:
    """Train a network with one hidden layer of tanh units. A shorter run is the start of a longer one."""
    trainer = Trainer(x, y, loss, units=units, step_size=step_size, seed=seed, delta=delta)
    held_out = _held_out(held_out_x, held_out_y)
    check_work(len(trainer.y), len(held_out[1]) if held_out else 0, units, steps)
    wanted = sorted({steps * record // RECORDS for record in range(RECORDS + 1)})
    networks: list[Network] = []
    own: list[Scores] = []
    other: list[Scores] = []
    for step in wanted:
        trainer.advance(step - trainer.steps)
        network = trainer.network()
        scale = trainer.scale(network)
        scores = trainer.scores(network, scale, trainer.x, trainer.y)
        if own and not math.isfinite(scores.loss):
            break
        networks.append(network)
        own.append(scores)
        if held_out:
            other.append(trainer.scores(network, scale, *held_out))

    path = TrainingPath(wanted[: len(own)], *_columns(own), *(_columns(other) if other else (None, None)))
    divergence, last = _divergence(path, steps), networks[-1]
    return NetworkRun(
        last, trainer.scale(last), path, bool(divergence), divergence + about_rows(trainer.rows)
    )


def _columns(scores: list[Scores]) -> tuple[Floats, Floats]:
    return np.array([each.loss for each in scores]), np.array([each.nll for each in scores])


def _held_out(x: ArrayLike | None, y: ArrayLike | None) -> tuple[Floats, Floats] | None:
    if x is None and y is None:
        return None
    if x is None or y is None:
        raise InputError("held_out_x" if x is None else "held_out_y", "held-out data need both x and y")
    one_predictor(as_predictors(x, "held_out_x"), "held_out_x")
    try:
        rows = Rows.read(x, y)
    except InputError as error:
        raise InputError(f"held_out_{error.field}", error.message) from None
    return rows.x[0], rows.y


def _divergence(path: TrainingPath, steps: int) -> list[Notice]:
    if path.steps[-1] < steps:
        what = f"the loss became too large to compute, so these results are from step {path.steps[-1]:,}"
    elif path.loss[-1] > path.loss[0]:
        what = "the training loss is higher than it was at the start"
    else:
        return []
    return [Notice("diverged", f"Training diverged: {what}. Try a smaller step size.")]
