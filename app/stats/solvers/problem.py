"""What the solvers minimise, and what they hand back."""

from dataclasses import dataclass, replace

import numpy as np

from whysquared.stats.arrays import Floats, Indices
from whysquared.stats.families import Noise, Scale

NOTHING: Floats = np.empty(0)


@dataclass(slots=True)
class Solution:
    """`theta` weights the mean's columns and `gamma` the log scale's; it is empty if the scale is given.

    `hessian` is the objective's in `theta` alone, if undamped steps at a constant scale found the minimum.
    """

    theta: Floats
    gamma: Floats
    converged: bool = True
    collapsed: bool = False
    tied: bool = False
    hessian: Floats | None = None


@dataclass(slots=True)
class Problem:
    """Minimise Σ [penalty(r / s) + log s] + ½ Σ precision · theta² over theta and gamma.

    Here r = y − theta · columns, and log s = gamma · scale_columns, whose first row is all ones. With no
    scale columns, s is `scale` and its log is left out. Estimated scales stay above `floor`.
    """

    columns: Floats
    y: Floats
    noise: Noise
    scale_columns: Floats
    scale: Scale = 1.0
    precision: Floats | None = None
    floor: float = 0.0

    def residuals(self, theta: Floats) -> Floats:
        fitted: Floats = theta.dot(self.columns)
        return np.subtract(self.y, fitted, out=fitted)

    def scales(self, gamma: Floats) -> Scale:
        if len(gamma) > 1:
            scales: Floats = np.exp(gamma.dot(self.scale_columns))
            return scales
        return float(np.exp(gamma[0])) if len(gamma) else self.scale

    def prior_cost(self, theta: Floats) -> float:
        return 0.0 if self.precision is None else 0.5 * float((self.precision * theta).dot(theta))

    def objective(self, solution: Solution) -> float:
        theta, gamma = solution.theta, solution.gamma
        penalty = self.noise.total(self.residuals(theta) / self.scales(gamma))
        return float(penalty + gamma.dot(self.scale_columns.sum(axis=1))) + self.prior_cost(theta)

    def holding_scales(self, gamma: Floats) -> "Problem":
        """The problem in theta alone."""
        return replace(self, scale_columns=self.scale_columns[:0], scale=self.scales(gamma))

    def holding_mean(self, theta: Floats) -> "Problem":
        """The problem in gamma alone."""
        return replace(self, columns=self.columns[:0], y=self.residuals(theta), precision=None)

    def on_rows(self, rows: Indices) -> "Problem":
        """A smaller problem that stands in for this one, with the prior weakened in proportion."""
        return Problem(
            self.columns.take(rows, axis=1),
            self.y[rows],
            self.noise,
            self.scale_columns.take(rows, axis=1),
            self.scale,
            None if self.precision is None else self.precision * (len(rows) / len(self.y)),
            self.floor,
        )
