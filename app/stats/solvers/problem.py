"""What the solvers minimise, and what they hand back."""

import math
from dataclasses import dataclass, replace

import numpy as np

from whysquared.stats.arrays import Floats
from whysquared.stats.families import Noise, Scale

EMPTY: Floats = np.empty(0)


@dataclass(slots=True)
class Solution:
    """`theta` weights the mean's columns. `gamma` weights the log scale's, and is empty at a given scale."""

    theta: Floats
    gamma: Floats
    converged: bool = True
    collapsed: bool = False
    """The objective was still falling when a scale reached the floor."""
    tied: bool = False
    """A different solution is exactly as good."""
    has_runner_up: bool = False
    """A clearly different local minimum is nearly as good."""
    beaten_by_collapse: bool = False
    """A collapsed solution has a lower objective than this local minimum."""


@dataclass(slots=True)
class Minimisation:
    """Minimise Σ [penalty(r / s) + log s] + ½ Σ precision · theta² over theta and gamma.

    Here r = y − theta · columns, and log s = gamma · scale_columns, whose first row is all ones. With no
    scale columns, s is `scale` and its log is left out. An estimated scale below `floor` has collapsed.
    `residuals`, `scales`, `objective` and `distance` also take many thetas and gammas, one to a row.
    """

    columns: Floats
    y: Floats
    noise: Noise
    scale_columns: Floats
    scale: float = 1.0
    precision: Floats | None = None
    floor: float = 0.0

    def residuals(self, theta: Floats) -> Floats:
        fitted: Floats = theta.dot(self.columns)
        return np.subtract(self.y, fitted, out=fitted)

    def scales(self, gamma: Floats) -> Scale:
        """The scale at each row, or a single one where it is constant."""
        if not gamma.size:
            return self.scale
        scales: Floats = np.exp(gamma.dot(self.scale_columns) if gamma.shape[-1] > 1 else gamma)
        return scales

    def objective(self, theta: Floats, gamma: Floats, counts: Floats) -> Floats:
        """The quantity to minimise, with each row included `counts` times."""
        penalties = self.noise.penalty(self.residuals(theta) / self.scales(gamma))
        total: Floats = penalties.dot(counts) + gamma.dot(self.scale_columns.dot(counts))
        return total if self.precision is None else total + 0.5 * (theta * theta).dot(self.precision)

    def distance(self, origin: Solution, theta: Floats, gamma: Floats) -> Floats:
        """The root mean square change in the curve, in units of the origin's scale, and in the log scale."""
        moves = (theta - origin.theta).dot(self.columns) / self.scales(origin.gamma)
        changes = gamma - origin.gamma
        distance: Floats = np.sqrt(np.vecdot(moves, moves) / len(self.y) + np.vecdot(changes, changes))
        return distance

    def below_floor(self, gamma: Floats) -> float:
        """How far the least log scale lies below the floor's; negative if it is above."""
        if not (self.floor and len(gamma)):
            return -math.inf
        log_scales = gamma.dot(self.scale_columns) if len(gamma) > 1 else gamma
        return math.log(self.floor) - log_scales.item(log_scales.argmin())

    def holding_scales(self, gamma: Floats) -> "Minimisation":
        """The problem in theta alone, with each row divided by its scale."""
        scales = self.scales(gamma)
        columns, y = self.columns / scales, self.y / scales
        return Minimisation(columns, y, self.noise, self.scale_columns[:0], precision=self.precision)

    def holding_mean(self, theta: Floats) -> "Minimisation":
        """The problem in gamma alone."""
        return replace(self, columns=self.columns[:0], y=self.residuals(theta), precision=None)
