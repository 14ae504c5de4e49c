"""Whether each residual is correlated with its neighbour, along x or from row to row."""

import math
from collections.abc import Iterable

import numpy as np
from scipy.special import betainc, fdtrc

from whysquared.stats.arrays import Floats, Indices
from whysquared.stats.diagnostics.assumptions.evidence import (
    BOUND,
    Check,
    Evidence,
    Words,
    bonferroni,
    cannot_tell,
    conclude,
    variance_inflation,
)
from whysquared.stats.diagnostics.assumptions.residuals import SIGNIFICANCE, Residuals
from whysquared.stats.linear.result import Fit

Test = tuple[Evidence, float, str, Indices]
"""The evidence and the correlation in one order of the rows, then that order's name and the order."""

_SORTED_BY_Y = cannot_tell(
    "independence", "the order of the rows seems to depend on y, which would make any neighbours look alike"
)
LIMIT = 0.2
CORRELATIONS = 1 - np.geomspace(1, 0.005, 40)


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


def _test(seen: float, mean: float, variance: float) -> tuple[Evidence, float]:
    # The null distribution is taken as the beta distribution on (−1, 1) with that mean and variance.
    total = max((1 - mean**2) / variance - 1, 1e-3)
    a, b = total * (1 + mean) / 2, total * (1 - mean) / 2
    p = 2 * float(min(betainc(a, b, (1 + seen) / 2), betainc(b, a, (1 - seen) / 2)))
    correlation = min(max(seen - mean, -0.99), 0.99)
    return Evidence(p, abs(correlation), abs(correlation) + BOUND * math.sqrt(variance), LIMIT), correlation


def _strongest_first(tests: Iterable[Test]) -> list[Test]:
    return sorted(tests, key=lambda test: (test[0].p, -test[0].size))


def _tests(sample: Residuals) -> list[Test]:
    return _strongest_first(
        (*_test(*_correlation(sample.basis, sample.winsorised, order)), where, order)
        for where, order in sample.orders
    )


def clear_correlation(sample: Residuals) -> float:
    """The correlation of neighbours, or 0 if it could be chance."""
    return next((correlation for found, correlation, *_ in _tests(sample) if found.p < SIGNIFICANCE), 0.0)


def information_lost(fit: Fit) -> float:
    """By what factor clearly correlated noise makes this fit's scores overstate the evidence."""
    sample = Residuals.of(fit, ["x"])
    return variance_inflation(clear_correlation(sample)) if sample.has_noise else 1.0


def despite_correlation(sample: Residuals, columns: Floats, order: Indices) -> tuple[float, bool]:
    """The F-test of further `columns` under AR(1) noise, and whether the noise is clearly correlated.

    The test takes the strongest correlation that the restricted likelihood finds plausible.
    """
    k, count, freedom = len(sample.basis), len(columns), sample.freedom - len(columns)
    stacked = np.vstack((sample.basis, columns, sample.winsorised / np.linalg.norm(sample.winsorised))).take(
        order, 1
    )
    same, lagged, ends = stacked.dot(stacked.T), stacked[:, 1:].dot(stacked[:, :-1].T), stacked[:, [0, -1]]
    rho = CORRELATIONS[:, None, None]
    # These are the inner products after Prais and Winsten's transformation.
    products = same - rho * (lagged + lagged.T) + rho**2 * (same - ends.dot(ends.T))
    factors = np.linalg.cholesky(products + 1e-9 * np.eye(len(same)))
    logs = np.log(factors.diagonal(axis1=1, axis2=2))
    likelihood = np.log1p(-(CORRELATIONS**2)) / 2 - logs[:, :-1].sum(axis=1) - freedom * logs[:, -1]
    plausible = np.flatnonzero(likelihood >= likelihood.max() - BOUND**2 / 2)
    last = factors[plausible[-1], -1] ** 2
    return float(fdtrc(count, freedom, last[k:-1].mean() / last[-1] * freedom)), bool(plausible[0])


def check_independence(sample: Residuals) -> Check:
    tests = _tests(sample)
    if not tests:
        return _SORTED_BY_Y
    order = tests[0][3]

    def plain_correlation(shown: Residuals, rows: Indices) -> float:
        values = shown.plain[rows.searchsorted(order[np.isin(order, rows)])]
        values = values - values.mean()
        return float(np.nan_to_num(values[1:].dot(values[:-1]) / values.dot(values)))

    seen, shown = sample.measure(
        plain_correlation, _correlation(sample.basis, sample.winsorised, order)[0], 0.15
    )
    return _concluded(tests, seen, sample.noun, shown)


def check_neighbours(basis: Floats, values: Floats, orders: list[tuple[str, Indices]]) -> Check:
    """For the standardised residuals of counts or of 0s and 1s, where a few large ones can meet by chance."""
    if not values.any():
        return cannot_tell("independence", "every residual is 0")
    tests, plain = [], {}
    for where, order in orders:
        plain[where], mean, variance = _correlation(basis, values, order)
        shares = values[order] ** 2 / values.dot(values)
        tests.append((*_test(plain[where], mean, max(variance, shares[1:].dot(shares[:-1]))), where, order))
    tests = _strongest_first(tests)
    return _concluded(tests, plain[tests[0][2]], "standardised residuals") if tests else _SORTED_BY_Y


def _concluded(tests: list[Test], seen: float, noun: str, shown: Residuals | None = None) -> Check:
    found, correlation, where, _ = tests[0]
    size = f"{round(seen, 2) + 0.0:.2f}".replace("-", "−")
    runs = "come in runs above and below 0" if correlation > 0 else "alternate above and below 0"
    words = Words(
        f"the correlation between neighbouring {noun} {where} is {size}",
        "a correlation that is strong enough to matter",
        f"The model’s intervals may be too {'narrow' if correlation > 0 else 'wide'}. "
        "Look for a missing bend, or for something that neighbouring rows share, such as a time or a person.",
        f"the residuals {runs} {where}",
        "neighbouring residuals are not clearly related",
        "neighbouring residuals are almost unrelated",
    )
    bound = max(test[0].bound for test in tests)
    evidence = Evidence(bonferroni(found.p, len(tests)), found.size, bound, LIMIT, len(tests) > 1)
    return conclude("independence", evidence, words, shown)
