import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from whysquared.stats import fit
from whysquared.stats.diagnostics import departures

RNG = np.random.default_rng(3)
X = np.sort(RNG.uniform(0, 10, 90))
Y = 1 + X + 0.04 * X**2 + RNG.normal(size=90) * (0.5 + X / 8)


def test_a_missed_bend_is_statsmodels_robust_t_test():
    fits = [sm.OLS(Y, np.vander(X, count)).fit(cov_type="HC3", use_t=True) for count in (3, 4)]
    best, plain = min(fits, key=lambda each: each.pvalues[0]), fit(X, Y)
    found = departures.missed_bend(X, Y, plain)
    assert found.p == pytest.approx(2 * best.pvalues[0])
    assert found.size == pytest.approx(1 - best.ssr / plain.sse)


def test_a_bend_is_found_with_several_predictors():
    x = np.column_stack([X, np.cos(7 * X)])
    y = x.sum(axis=1) ** 2 + Y
    assert departures.missed_bend(x, y, fit(x, y)).p < 1e-6


def test_a_changing_spread_is_scipy_s_brown_forsythe_test():
    residuals = fit(X, Y).residuals
    expected = stats.levene(*np.split(residuals, 3), center="median").pvalue
    assert departures.changing_spread(X, residuals).p == pytest.approx(expected)


def test_two_levels_of_x_make_two_groups():
    x, residuals = np.repeat([0.0, 1.0], [20, 70]), Y - X
    expected = stats.levene(residuals[:20], residuals[20:], center="median").pvalue
    assert departures.changing_spread(x, residuals).p == pytest.approx(expected)


@pytest.mark.parametrize("test", [departures.skew, departures.heavy_tails, departures.dependence])
def test_gaussian_noise_is_flagged_at_the_stated_rate(test):
    samples = np.random.default_rng(0).normal(size=(3000, 150))
    assert np.mean([test(sample).p < 0.05 for sample in samples]) == pytest.approx(0.05, abs=0.015)


def test_sizes_have_their_textbook_values():
    shares = (np.arange(100_000) + 0.5) / 100_000
    assert departures.skew(stats.expon.ppf(shares)).size == pytest.approx(1 - np.log(2), rel=1e-3)
    assert departures.heavy_tails(stats.norm.ppf(shares)).size == pytest.approx(3, rel=1e-3)
    assert departures.heavy_tails(stats.laplace.ppf(shares)).size == pytest.approx(4.606, rel=1e-3)
    assert departures.dependence(Y).size == pytest.approx(sm.tsa.acf(Y, nlags=1)[1])
