"""Whether each residual is correlated with its neighbour, along x or from row to row."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.special import betainc

from whysquared.stats.arrays import Floats, Indices
from whysquared.stats.diagnostics.assumptions.evidence import (
    BOUND,
    Check,
    Evidence,
    Limits,
    Words,
    best_of,
    cannot_tell,
    conclude,
)
from whysquared.stats.diagnostics.assumptions.residuals import Residuals, capped
from whysquared.stats.formatting import format_number

LIMITS = Limits(slight=0.1, matters=0.2)
# Rows count as sorted if y moves the same way in this share of their steps. By chance it is a half.
SORTED_SHARE = 0.8


def _is_sorted_by_y(sample: Residuals) -> bool:
    """Sorting by y, even within equal x or within groups, makes independent neighbours alike."""
    steps = np.sign(np.diff(sample.fit.y[sample.rows]))
    x_steps = np.diff(sample.x)
    if any((each > 0).all() or (each < 0).all() for each in x_steps):
        return False
    same_group = True if sample.groups is None else np.diff(sample.groups) == 0
    blocks = [same_group, *(x_steps == 0), (x_steps == 0).all(axis=0)]
    for within in (steps * block for block in blocks):
        moves = np.count_nonzero(within)
        if moves > 2 and abs(within.sum()) >= (2 * SORTED_SHARE - 1) * moves and moves * 8 > within.size:
            return True
    return bool(abs(steps.sum()) == np.count_nonzero(steps))


def _orders(sample: Residuals) -> Iterator[tuple[str, Indices]]:
    """The orders in which neighbours mean something. None of them may depend on y."""
    by_row, is_single = not _is_sorted_by_y(sample), len(sample.x) == 1
    if is_single and by_row and any((way * np.diff(sample.x[0]) >= 0).all() for way in (1, -1)):
        yield f"along {sample.x_names[0]}", np.arange(sample.n)
        return
    if by_row:
        yield "in the order of the rows", np.arange(sample.n)
    if is_single:
        order = np.random.default_rng(0).permutation(sample.n)
        order = order[sample.x[0][order].argsort(kind="stable")]
        if sample.groups is not None:
            order = order[sample.groups[order].argsort(kind="stable")]
        yield f"along {sample.x_names[0]}", order


def _correlation(basis: Floats, values: Floats, order: Indices) -> tuple[float, float, float]:
    """The lag-1 correlation of least-squares residuals, and Durbin and Watson's mean and variance for it."""
    basis, values = basis.take(order, axis=1), values[order]
    k, n = basis.shape
    lagged = np.zeros_like(basis)
    lagged[:, 1:] = basis[:, :-1] / 2
    lagged[:, :-1] += basis[:, 1:] / 2
    inner, freedom = lagged.dot(basis.T), n - k
    mean = -np.trace(inner) / freedom
    squares = (n - 1) / 2 - 2 * np.vdot(lagged, lagged) + np.vdot(inner, inner)
    variance = 2 * (squares - freedom * mean**2) / (freedom * (freedom + 2))
    return float(values[1:].dot(values[:-1]) / values.dot(values)), float(mean), max(float(variance), 1e-12)


def _test(sample: Residuals, values: Floats, order: Indices) -> tuple[Evidence, float]:
    seen, mean, variance = _correlation(sample.basis, values, order)
    # The null distribution is taken as the beta distribution on (−1, 1) with that mean and variance.
    total = max((1 - mean**2) / variance - 1, 1e-3)
    a, b = total * (1 + mean) / 2, total * (1 - mean) / 2
    p = 2 * float(min(betainc(a, b, (1 + seen) / 2), betainc(b, a, (1 - seen) / 2)))
    correlation = min(max(seen - mean, -0.99), 0.99)
    return Evidence(p, abs(correlation), abs(correlation) + BOUND * math.sqrt(variance), LIMITS), correlation


def variance_inflation(sample: Residuals, bend: Floats, values: Floats) -> float:
    """How much correlated noise magnifies smooth patterns. It is judged with the `bend` taken out."""
    basis, left = np.vstack((sample.basis, bend)), values - bend.dot(values).dot(bend)
    inflation = 1.0
    for _, order in _orders(sample):
        seen, mean, variance = _correlation(basis, left, order)
        # Only a bend that is smooth in this order can be made by correlation in it.
        smooth = bend.take(order, axis=1)
        smoothness = float(np.vecdot(smooth[:, 1:], smooth[:, :-1]).max())
        if seen - mean > BOUND * math.sqrt(variance):
            correlation = min(seen - mean * (1 + seen), 0.95) * smoothness
            inflation = max(inflation, (1 + correlation) / (1 - correlation))
    return inflation


def check_independence(sample: Residuals) -> Check:
    values = capped(sample.cleaned)
    values -= sample.basis.dot(values).dot(sample.basis)
    tests = [(*_test(sample, values, order), where) for where, order in _orders(sample)]
    if not tests:
        return cannot_tell("independence", "the rows are sorted by y, which makes any neighbours look alike")
    found, correlation, where = min(tests, key=lambda test: (test[0].p, -test[0].size))
    bound = max(test.bound for test, _, _ in tests)
    runs = "come in runs above and below 0" if correlation > 0 else "alternate above and below 0"
    size = format_number(round(correlation, 2) + 0.0)
    words = Words(
        f"the correlation between neighbouring residuals {where} is {size}",
        f"a correlation as strong as {LIMITS.matters}",
        f"the residuals {runs} {where}",
        "neighbouring residuals are not clearly related",
        "neighbouring residuals are almost unrelated",
    )
    evidence = Evidence(best_of(found.p, len(tests)), found.size, bound, LIMITS)
    return conclude("independence", evidence, words, sample.allowances)
