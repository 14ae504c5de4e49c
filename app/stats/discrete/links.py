"""A link is the function g for which g(mean of y) is the linear predictor η."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from whysquared.stats.arrays import Floats, as_floats, quietly


@dataclass(frozen=True)
class Link:
    """`link(mean)` is η, and `link.inverse(eta)` is the mean. `wording` says what η is, for a y named {}."""

    name: str
    wording: str
    _forward: Callable[[Floats], Floats]
    _inverse: Callable[[Floats], Floats]

    @quietly()
    def __call__(self, mean: ArrayLike) -> Floats:
        return self._forward(as_floats(mean, "mean"))

    @quietly()
    def inverse(self, eta: ArrayLike) -> Floats:
        return self._inverse(as_floats(eta, "eta"))


LOGIT = Link("logit", "log-odds of {}", logit, expit)
LOG = Link("log", "log(mean of {})", np.log, np.exp)
