"""Training runs that a worker remembers. A frame trains only the steps that no earlier frame has reached."""

import threading
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from whysquared.errors import InputError
from whysquared.lessons.any_curve.samples import EDITABLE, Source
from whysquared.scene import Edits, Points
from whysquared.scene.points import edited
from whysquared.stats import Floats
from whysquared.stats.network import LossName, Network, Trainer
from whysquared.stats.network.trainer import Scores

UNITS, STEPS = 12, 300
"""Stored links depend on these."""
RECORD_EVERY = 5
MAX_ADDED = 20
"""This keeps a whole run short enough for the event loop."""
KEPT_RUNS = 320
"""Enough for a large class in which every student has moved different points."""


@dataclass(frozen=True)
class Moment:
    """A run at one step. `history` has a row for each record so far and for this step, in `Run`'s columns."""

    step: int
    network: Network
    scale: float
    training: Scores
    held_out: Scores
    history: Floats

    def curves(self, x: Floats) -> tuple[Floats, Floats]:
        """f(x) and the scale of the noise."""
        f, sigma = self.network(x)
        return f, np.full(len(f), self.scale) if sigma is None else sigma


class Run:
    STEP, LOSS, HELD_OUT_LOSS, NLL, HELD_OUT_NLL = range(5)

    def __init__(self, source: Source, training: Points, loss: LossName) -> None:
        self.training, self.held_out, self.loss = training, source.held_out, loss
        self.trainer = Trainer(training.x, training.y, loss, units=UNITS, step_size=source.step_size)
        self._weights = np.empty((STEPS + 1, len(self.trainer.weights)))
        self._records = np.empty((STEPS // RECORD_EVERY + 1, 5))
        # Pages are rendered in another thread than frames.
        self._lock = threading.Lock()
        self._keep()

    def at(self, step: int) -> Moment:
        with self._lock:
            while self.trainer.steps < step:
                self.trainer.advance()
                self._keep()
        network, scale, own, other = self._scored(step)
        history = np.vstack([self._records[: -(-step // RECORD_EVERY)], _row(step, own, other)])
        return Moment(step, network, scale, own, other, history)

    def _keep(self) -> None:
        step = self.trainer.steps
        self._weights[step] = self.trainer.weights
        if not step % RECORD_EVERY:
            self._records[step // RECORD_EVERY] = _row(step, *self._scored(step)[2:])

    def _scored(self, step: int) -> tuple[Network, float, Scores, Scores]:
        trainer = self.trainer
        network = trainer.network(self._weights[step])
        scale = trainer.scale(network)
        own, other = (trainer.scores(network, scale, p.x, p.y) for p in (self.training, self.held_out))
        return network, scale, own, other


def _row(step: int, own: Scores, other: Scores) -> tuple[float, ...]:
    return step, own.loss, other.loss, own.nll, other.nll


@cache
def run_on(source: Source, loss: LossName) -> Run:
    return Run(source, source.training, loss)


def check_added(count: int) -> None:
    if count > MAX_ADDED:
        raise InputError("edits.added", f"this lesson takes at most {MAX_ADDED} added points")


def edited_run(edits: Edits, loss: LossName, step: int) -> Run:
    """A drag is at step 0 and gives other data in every frame, so its runs are not kept."""
    check_added(len(edits.added))
    if not (edits.moved or edits.added or edits.removed):
        return run_on(EDITABLE, loss)
    moved = tuple(sorted((row, place) for row, place in edits.moved.items() if row < EDITABLE.n))
    removed = frozenset(edits.removed).intersection(range(EDITABLE.n))
    return (_edited_run if step else _edited_run.__wrapped__)(moved, removed, edits.added, loss)


Place = tuple[float, float]


@lru_cache(maxsize=KEPT_RUNS)
def _edited_run(
    moved: tuple[tuple[int, Place], ...], removed: frozenset[int], added: tuple[Place, ...], loss: LossName
) -> Run:
    edits = Edits(moved=dict(moved), removed=tuple(removed), added=added)
    return Run(EDITABLE, edited(EDITABLE.training, edits), loss)
