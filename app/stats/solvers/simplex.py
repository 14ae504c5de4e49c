"""The exact minimum of absolute or pinball error, by the simplex method.

The minimum lies at a vertex: a curve through as many points as it has coefficients. Each pivot lets go of
one of them and slides along that edge for as long as the loss falls, past any number of other points.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.linalg.lapack import dgesv, dgetrf, dsyev

from whysquared.stats.arrays import (
    MAX_ROWS,
    Floats,
    Indices,
    max_abs,
    squared_lengths,
    systematic_sample,
    thinned,
    typical_size,
    upper_median,
)
from whysquared.stats.solvers.problem import EMPTY, Solution

# A point is let go only if its dual variable is out of bounds by more than round-off.
DUAL_TOLERANCE = 1e-10
# A dual variable this near its bound may mean a tie, and a linear term this small picks one end of a tie.
NEAR_TIE, TIE_BREAK = 1e-8, 1e-7
# The larger jitters are for when rounding in a steep curve has drowned the smaller.
JITTERS = (2e-13, 1e-10, 1e-7)
# Above this many rows, only those near the curve take part in the pivots one by one.
MAX_UNPOOLED_ROWS = 2500


@dataclass(slots=True)
class Vertex:
    """`through` lists the points on the curve. `margin` is the least slack in their dual variables."""

    theta: Floats
    through: Indices
    margin: float

    @property
    def converged(self) -> bool:
        return self.margin >= -DUAL_TOLERANCE


@cache
def _fixed_noise() -> Floats:
    return np.random.default_rng(0).uniform(-1, 1, MAX_ROWS)


def jittered(y: Floats, share: float) -> Floats:
    """y moved in its last digits, so that no curve meets more points than it must and pivots cannot cycle."""
    sizes = np.abs(y)
    return y + share * (sizes + typical_size(sizes)) * _fixed_noise()[: len(y)]


def _nearest_independent(columns: Floats, distances: Floats) -> Indices:
    """Points to start from: partial pivoting prefers those near the curve and never takes a dependent one."""
    padded = distances + typical_size(thinned(distances)) / len(distances)
    swaps = dgetrf((columns / padded).T, overwrite_a=True)[1]
    moved: dict[int, int] = {}
    for place, other in enumerate(swaps.tolist()):
        moved[place], moved[other] = moved.get(other, other), moved.get(place, place)
    return np.array([moved[place] for place in range(len(columns))])


def _curve_through(columns: Floats, y: Floats, through: Indices) -> Floats:
    theta: Floats = dgesv(columns.take(through, axis=1).T, y[through])[2]
    return theta


def _pivot(columns: Floats, y: Floats, tau: float, through: Indices, linear: Floats | float) -> Vertex:
    """Pivots to the minimum of the pinball loss − `linear` · theta, from the curve `through` some points."""
    p, n = columns.shape
    through, identity = through.copy(), np.eye(p)
    theta = _curve_through(columns, y, through)
    residuals, size_at_refresh = y - theta.dot(columns), max_abs(theta)
    margin, visited = -np.inf, set[bytes]()
    for _ in range(100 * (p + 1)):
        residuals[through] = np.inf
        signs = tau - np.signbit(residuals)
        signs[through] = 0.0
        edges = dgesv(columns.take(through, axis=1), identity)[2]
        # At the minimum the points on the curve balance the rest with dual variables in [tau − 1, tau].
        # Here those are shifted to lie within ±½.
        duals = edges.dot(columns.dot(signs) + linear) + (tau - 0.5)
        excess = np.abs(duals) - 0.5
        margin = -excess.item(excess.argmax())
        if margin >= -DUAL_TOLERANCE:
            theta = _curve_through(columns, y, through)
            if size_at_refresh <= 100 * max_abs(theta):
                break
            # The start was so far off that the running residuals have lost digits.
            residuals, size_at_refresh = y - theta.dot(columns), max_abs(theta)
            visited.clear()
            continue
        if (place := through.tobytes()) in visited:  # rounding has drowned the jitter
            break
        visited.add(place)
        leaving = (excess / np.hypot.reduce(edges, axis=1)).argmax() if p > 2 else excess.argmax()
        rates = edges[leaving].dot(columns)
        if duals[leaving] > 0:
            rates = -rates
        order = (rates / residuals).argsort()
        crossed = np.abs(rates[order]).cumsum().searchsorted(excess[leaving] - DUAL_TOLERANCE / 2)
        entering = order[min(crossed, n - 1)]
        distance = -residuals[entering] / rates[entering]
        if not 0 <= distance < np.inf:
            break
        residuals[through[leaving]] = 0.0
        residuals += distance * rates
        through[leaving] = entering
    return Vertex(theta, through, margin)


def _pivot_pooled(
    columns: Floats, y: Floats, tau: float, through: Indices, linear: Floats | float = 0.0
) -> Vertex:
    """Sums the rows far above the curve into one, and those far below too (Portnoy and Koenker)."""
    p, n = columns.shape
    count = int(2 * (n * p) ** 0.5) + 30 * p
    if n <= MAX_UNPOOLED_ROWS or 2 * count > n:
        return _pivot(columns, y, tau, through, linear)
    row_lengths = np.sqrt(squared_lengths(columns)) + 1e-300
    while 2 * count <= n:
        residuals = y - _curve_through(columns, y, through).dot(columns)
        distance = np.abs(residuals) / row_lengths
        near = distance <= np.partition(distance, count)[count]
        near[through], above = True, residuals > 0
        for _ in range(4):
            rows = near.nonzero()[0]
            sides = np.array([above & ~near, ~(above | near)], dtype=np.float64)
            pooled = np.hstack((columns.take(rows, axis=1), np.vecdot(columns[:, None], sides)))
            vertex = _pivot(pooled, np.append(y[rows], sides.dot(y)), tau, rows.searchsorted(through), linear)
            if vertex.through.max() >= len(rows):
                break
            vertex.through = through = rows[vertex.through]
            crossed = ((y > vertex.theta.dot(columns)) != above) & ~near
            if not crossed.any():
                return vertex
            near |= crossed
        count = max(2 * count, int((3 * n * p**0.5) ** (2 / 3)))
    return _pivot(columns, y, tau, through, linear)


def _first_vertex(columns: Floats, y: Floats, tau: float, theta: Floats) -> Indices:
    """Points near the curve `theta`. With many rows, those of a sample's minimum are a better start."""
    n = len(y)
    if n > 4 * MAX_UNPOOLED_ROWS:
        rows = systematic_sample(n, n // 12)
        sample, sample_y = columns.take(rows, axis=1), y[rows]
        spreads = dsyev(sample.dot(sample.T), compute_v=False)[0]
        if spreads[0] > 1e-6 * spreads[-1]:  # the sample has full rank
            start = _first_vertex(sample, sample_y, tau, theta)
            return rows[_pivot_pooled(sample, sample_y, tau, start).through]
    return _nearest_independent(columns, np.abs(y - theta.dot(columns)))


def simplex(columns: Floats, y: Floats, tau: float, start: Floats) -> Solution:
    """Minimise Σ r (tau − [r < 0]) for r = y − theta · columns, beginning near theta = `start`.

    Where many curves tie, the answer is midway between two opposite extremes of them. That moves
    continuously with y, so a dragged line does not flicker, and for a constant it is the usual median.
    """
    for share in JITTERS:
        jittered_y = jittered(y, share)
        vertex = _pivot_pooled(columns, jittered_y, tau, _first_vertex(columns, jittered_y, tau, start))
        if vertex.converged:
            break
    if vertex.converged and vertex.margin < NEAR_TIE:
        direction = 0.37 ** np.arange(len(columns))[::-1]
        size = np.abs(columns).mean()
        ends = [
            _pivot_pooled(columns, jittered_y, tau, vertex.through, sign * size * direction)
            for sign in (TIE_BREAK, -TIE_BREAK)
        ]
        one, other = (_curve_through(columns, y, end.through) for end in ends)
        if max_abs(one - other) * size > 1e-10 * (upper_median(np.abs(y)) + max_abs(one) * size):
            return Solution((one + other) / 2, EMPTY, tied=True)
    return Solution(_curve_through(columns, y, vertex.through), EMPTY, vertex.converged)
