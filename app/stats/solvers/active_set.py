"""The exact minimum of absolute or pinball error plus a Gaussian prior, by an active-set method.

The prior bends the edges that the simplex method follows, so the minimum may pass through fewer points
than it has coefficients. Each step minimises while holding the curve on the points it has met.
"""

import numpy as np

from whysquared.stats.arrays import SMALLEST, Floats, max_abs, typical_size
from whysquared.stats.solvers.simplex import DUAL_TOLERANCE, JITTERS, jittered

# A direction with no prior is given this curvature, so that a step along it runs to the next point.
LEAST_CURVATURE = 1e-10


def _line_search(
    residuals: Floats, rates: Floats, slope: float, curvature: float
) -> tuple[float, int | None, bool]:
    """How far the loss falls along a line, the point that stops it if any, and whether any was passed."""
    ahead = (rates / residuals > 0).nonzero()[0]
    times = residuals[ahead] / rates[ahead]
    order = times.argsort()
    ahead, times = ahead[order], times[order]
    slopes = slope + np.append(0.0, np.abs(rates[ahead]).cumsum())
    passed = int((slopes[1:] + curvature * times).searchsorted(0.0))
    if passed < len(ahead) and slopes[passed] + curvature * times[passed] <= 0:
        return times[passed], int(ahead[passed]), True
    return (-slopes[passed] / curvature if curvature else 0.0), None, passed > 0


def active_set(
    columns: Floats, y: Floats, tau: float, precision: Floats, start: Floats
) -> tuple[Floats, bool]:
    """Minimise Σ r (tau − [r < 0]) + ½ Σ precision · theta²; also says whether the method converged."""
    p = len(columns)
    # In these units neither the data nor the prior curves the loss by more than about 1.
    typical = max(typical_size(np.abs(y)), SMALLEST**2 * max_abs(y))
    units = 1 / np.sqrt(np.einsum("ij,ij->i", columns, columns) / typical + precision)
    columns, precision, theta = columns * units[:, None], precision * units * units, start / units
    jittered_y, negligible = jittered(y, JITTERS[0]), 1e-13 * np.abs(columns).sum(axis=1).max()
    residuals = jittered_y - theta.dot(columns)
    active: list[int] = []
    settled = False
    for _ in range(200 * (p + 1)):
        signs = tau - np.signbit(residuals)
        signs[active] = 0.0
        gradient = precision * theta - columns.dot(signs)
        axes, triangle = np.linalg.qr(columns[:, active], mode="complete")
        if not triangle.diagonal().all():  # rounding has made two of the active points coincide
            break
        free = axes[:, len(active) :]
        projected = gradient.dot(free)
        if settled or len(active) == p or max_abs(projected) <= negligible:
            if not active:
                return theta * units, True
            spanned, square = axes[:, : len(active)], triangle[: len(active)]
            duals = np.linalg.solve(square, gradient.dot(spanned)) - (tau - 0.5)
            leaving = int(np.abs(duals).argmax())
            if abs(duals[leaving]) <= 0.5 + DUAL_TOLERANCE:
                jitter = y[active] - theta.dot(columns[:, active])
                return (theta + spanned.dot(np.linalg.solve(square.T, jitter))) * units, True
            residuals[active.pop(leaving)] = np.copysign(0.0, duals[leaving])
            settled = False
            continue
        hessian = (free.T * np.maximum(precision, LEAST_CURVATURE)).dot(free)
        step = -free.dot(np.linalg.solve(hessian, projected))
        rates = step.dot(columns)
        rates[active] = 0.0
        curvature = (precision * step).dot(step)
        distance, met, crossed = _line_search(residuals, rates, gradient.dot(step), curvature)
        theta = theta + distance * step
        residuals -= distance * rates
        settled = not crossed
        if met is not None:
            active.append(met)
    return theta * units, False
