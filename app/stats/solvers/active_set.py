"""The exact minimum of absolute or pinball error plus a Gaussian prior, by an active-set method.

The prior bends the edges that the simplex method follows, so the minimum may pass through fewer points
than it has coefficients. Each step minimises while holding the curve on the points it has met.
"""

import numpy as np

from whysquared.stats.arrays import Floats, max_abs, typical_size
from whysquared.stats.solvers.simplex import JITTERS, jittered

TOLERANCE = 1e-9
# Stands in for the curvature of a direction that has no prior, where the next point ends the step.
SLIGHT = 1e-10


def _slide(residuals: Floats, rates: Floats, slope: float, bend: float) -> tuple[float, int | None, bool]:
    """How far the loss falls along a line, the point that stops it if any, and whether any was passed."""
    ahead = (rates / residuals > 0).nonzero()[0]
    times = residuals[ahead] / rates[ahead]
    order = times.argsort()
    ahead, times = ahead[order], times[order]
    slopes = slope + np.append(0.0, np.abs(rates[ahead]).cumsum())
    passed = int((slopes[1:] + bend * times).searchsorted(0.0))
    if passed < len(ahead) and slopes[passed] + bend * times[passed] <= 0:
        return times[passed], int(ahead[passed]), True
    return (-slopes[passed] / bend if bend else 0.0), None, passed > 0


def lowest_with_prior(
    columns: Floats, y: Floats, tau: float, precision: Floats, start: Floats
) -> tuple[Floats, bool]:
    """Minimise Σ r (tau − [r < 0]) + ½ Σ precision · theta²; also says whether the method converged."""
    p = len(columns)
    # In these units neither the data nor the prior curves the loss by more than about 1.
    typical = typical_size(np.abs(y))
    units = 1 / np.sqrt(np.einsum("ij,ij->i", columns, columns) / typical + precision)
    columns, precision, theta = columns * units[:, None], precision * units * units, start / units
    nudged, least_force = jittered(y, JITTERS[0]), 1e-13 * np.abs(columns).sum(axis=1).max()
    residuals = nudged - theta.dot(columns)
    held: list[int] = []
    settled = False
    for _ in range(200 * (p + 1)):
        signs = tau - np.signbit(residuals)
        signs[held] = 0.0
        gradient = precision * theta - columns.dot(signs)
        axes, triangle = np.linalg.qr(columns[:, held], mode="complete")
        free = axes[:, len(held) :]
        force = gradient.dot(free)
        if settled or len(held) == p or max_abs(force) <= least_force:
            if not held:
                return theta * units, True
            spanned, square = axes[:, : len(held)], triangle[: len(held)]
            lean = np.linalg.solve(square, gradient.dot(spanned)) - (tau - 0.5)
            leaving = int(np.abs(lean).argmax())
            if abs(lean[leaving]) <= 0.5 + TOLERANCE:
                theta = theta + spanned.dot(np.linalg.solve(square.T, y[held] - theta.dot(columns[:, held])))
                return theta * units, True
            residuals[held.pop(leaving)] = np.copysign(0.0, lean[leaving])
            settled = False
            continue
        step = -free.dot(np.linalg.solve((free.T * np.maximum(precision, SLIGHT)).dot(free), force))
        rates = step.dot(columns)
        rates[held] = 0.0
        distance, met, crossed = _slide(residuals, rates, gradient.dot(step), (precision * step).dot(step))
        theta = theta + distance * step
        residuals -= distance * rates
        settled = not crossed
        if met is not None:
            held.append(met)
    return theta * units, False
