"""The lesson's data sets. Stored links depend on them, so the draws come from Python's stable generator."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from whysquared.scene import Points
from whysquared.stats import Floats, Gaussian

WIDTH = 10.0
SIGMA, BRANCH_SIGMA = 0.6, 0.35
HELD_OUT = 200


def true_mean(x: Floats) -> Floats:
    return 4.5 + 2.5 * np.sin(0.75 * x - 0.3) + 0.25 * x


def fan_sigma(x: Floats) -> Floats:
    return 0.2 + 0.18 * x


def half_gap(x: Floats) -> Floats:
    """The distance from the mean to each branch."""
    gap: Floats = 1.5 * (1 + np.tanh(0.7 * (x - 4)))
    return gap


@dataclass(frozen=True, eq=False)
class Source:
    """`noise` takes x, a standard Gaussian draw and a random sign."""

    n: int
    seed: int
    step_size: float
    """Chosen so that what the step has to show takes most of the run."""
    noise: Callable[[Floats, Floats, Floats], Floats] = lambda _, z, __: SIGMA * z

    def _draw(self, n: int, seed: int) -> Points:
        source = random.Random(seed)
        place, share, coin = np.reshape([source.random() for _ in range(3 * n)], (3, n))
        x = WIDTH * (np.arange(n) + place) / n
        y = true_mean(x) + self.noise(x, Gaussian().quantile(share), np.sign(coin - 0.5))
        return Points(x, y, np.arange(n))

    @cached_property
    def training(self) -> Points:
        return self._draw(self.n, self.seed)

    @cached_property
    def held_out(self) -> Points:
        return self._draw(HELD_OUT, self.seed + 1000)


EVEN = Source(50, seed=4, step_size=0.004)
EDITABLE = replace(EVEN, step_size=0.01)
FAN = Source(120, seed=9, step_size=0.005, noise=lambda x, z, _: fan_sigma(x) * z)
BRANCHES = Source(
    120, seed=1, step_size=0.003, noise=lambda x, z, sign: sign * half_gap(x) + BRANCH_SIGMA * z
)
FEW = Source(20, seed=6, step_size=0.01)
CHALLENGE = Source(36, seed=15, step_size=0.01, noise=lambda x, z, _: fan_sigma(WIDTH - x) * z)
OUTLIERS = ((2.6, -1.0), (3.0, 0.0), (2.2, -0.3))
