"""Signs, read at a maximum of a heavy-tailed likelihood, that a search would find no higher one.

A second maximum arises when the curve must choose between two groups of points. If it has set one group
aside, it is held loosely in some direction. If it has been drawn to a far group, the central rows would
have it move. This is evidence and not proof: tests/stats/test_search.py checks it on awkward data.
"""

import numpy as np
from scipy.linalg.lapack import dposv, dsyev

from whysquared.stats.arrays import cross, squared_lengths
from whysquared.stats.solvers.problem import Problem, Solution

# Fewer rows than this say too little.
MIN_ROWS = 30
# The least curvature a row in any direction, in units of the scale. Least squares has 1.
FIRM = 0.3
# Rows are central up to this leverage, times n. A cluster of under a sixth that steers the curve has more.
CENTRAL = 6
# The mean square, in units of the scale, of the move that the central rows ask for: there, and on all rows.
CENTRAL_MOVE, WHOLE_MOVE = 0.07, 0.4


def is_uncontested(problem: Problem, solution: Solution) -> bool:
    noise, columns, (p, n) = problem.noise, problem.columns, problem.columns.shape
    if solution.hessian is None or n < MIN_ROWS or not (noise.is_mild and len(solution.gamma) == 1):
        return False
    scale = problem.scales(solution.gamma)
    firmness = dsyev(solution.hessian, compute_v=False)[0].item(0) * scale * scale / n - FIRM
    central = squared_lengths(columns) <= min(p, CENTRAL) + 1e-6
    count = int(np.count_nonzero(central))
    if not (firmness > 0 and count > max(n // 3, 3 * p)):
        return False
    z = problem.residuals(solution.theta) / scale
    weighted = columns * (noise.weight(z) * central)
    pull = weighted.dot(z)
    _, move, failed = dposv(cross(weighted, columns), pull)
    allowed = min(CENTRAL_MOVE, firmness / 2) * count
    return bool(not failed and move.dot(pull) < allowed and move.dot(move) < WHOLE_MOVE)
