"""Finds the best lines under a sketched noise.

`fit` starts its search from lines through the points, which suits a density with one peak at 0. A sketch can
have its peaks anywhere, so the starts here come from a grid of lines.
"""

from dataclasses import dataclass

import numpy as np

from whysquared.lessons.invent_a_noise.sketch import SHIFTS, Sketched
from whysquared.scene import Points
from whysquared.stats import Fit, Floats, quietly
from whysquared.stats.solvers.newton import newton
from whysquared.stats.solvers.problem import EMPTY, Minimisation

# The grid's lines differ from the least-squares line by a shift, and by a tilt per standard deviation of x.
TILTS = np.linspace(-3, 3, 31)
_OFFSETS = np.stack(np.meshgrid(SHIFTS, TILTS), axis=-1)
MAX_STARTS = 6
MARGIN = 0.15
"""A start may still win from this many nats per point behind the best one."""
TIE = 1e-7
"""Lines whose NLLs differ by less are equally good."""
APART = 0.05
"""Two searches that end nearer than this have found the same line."""


@dataclass(frozen=True)
class Minimum:
    coefficients: Floats
    residuals: Floats
    nll: float


def _starts(noise: Sketched, columns: Floats, residuals: Floats) -> Floats:
    """The best of the grid's lines that are no worse than their four neighbours."""
    losses = noise.shifted_penalties(residuals - np.outer(TILTS, columns[1])).mean(axis=1)
    padded = np.pad(losses, 1, mode="edge")
    neighbours = np.minimum.reduce([padded[2:, 1:-1], padded[:-2, 1:-1], padded[1:-1, 2:], padded[1:-1, :-2]])
    chosen = (losses <= neighbours) & (losses <= losses.min() + MARGIN)
    starts: Floats = _OFFSETS[chosen][losses[chosen].argsort()[:MAX_STARTS]]
    return starts


@quietly()
def best_lines(points: Points, least_squares: Fit, noise: Sketched) -> list[Minimum]:
    """The different lines that have the lowest NLL, from the top down. Usually there is only one."""
    centre, spread = points.x.mean(), points.x.std()
    columns = np.array([np.ones(len(points)), (points.x - centre) / spread])
    problem = Minimisation(columns, least_squares.residuals, noise, columns[:0])
    found = []
    for start in _starts(noise, columns, problem.y):
        shift, tilt = theta = newton(problem, start, EMPTY, max_steps=60).theta
        coefficients = least_squares.coefficients + np.array([shift - tilt * centre / spread, tilt / spread])
        residuals = problem.residuals(theta)
        found.append(Minimum(coefficients, residuals, float(noise.nll(residuals).sum())))
    least = min(each.nll for each in found) + TIE
    best: list[Minimum] = []
    for each in sorted(found, key=lambda each: each.residuals.mean()):
        if each.nll < least and all(np.abs(each.residuals - other.residuals).max() > APART for other in best):
            best.append(each)
    return best
