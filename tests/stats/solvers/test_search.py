"""Where a likelihood has several maxima, the fit is the highest that an independent scan or search finds."""

import numpy as np
import pytest
from scipy import optimize

from tests.stats.oracles import design, least_pinball
from whysquared.stats import Laplace, Quantile, fit, simulate


def divided(seed):
    """x, y and a degree, with a group of points that contradicts the rest."""
    rng = np.random.default_rng(seed)
    n = rng.choice([30, 60, 150, 400])
    x = np.sort(rng.uniform(0, 1, n) if rng.random() < 0.5 else rng.exponential(0.3, n))[::-1]
    y = x + rng.normal(size=n)
    count = max(1, int(n * rng.choice([0.02, 0.05, 0.1, 0.2])))
    y[:count] += rng.choice([5, 15, 50])
    x[:count] += rng.choice([0, 0, 1, 5])
    return x, y, rng.choice([1, 1, 2, 3])


@pytest.mark.parametrize("seed", range(60))
def test_a_varying_sigma_is_as_likely_as_at_any_lean(seed):
    x, y, degree = divided(seed)
    t = (x - x.mean()) / np.ptp(x)
    columns, n = design(t, degree), len(y)

    def nll(lean):
        weights = np.exp(-lean * t)
        return (
            n
            / 2
            * (1 + np.log(2 * np.pi * np.linalg.lstsq(columns * weights[:, None], y * weights)[1][0] / n))
        )

    assert fit(x, y, degree=degree, log_scale_degree=1).nll <= min(map(nll, np.linspace(-8, 8, 81))) + 1e-9


@pytest.mark.parametrize("seed", range(8))
def test_a_varying_quantile_scale_is_as_likely_as_at_any_lean(seed):
    sample = simulate(n=40, seed=seed, sigma=1, shape="contaminated")
    t = (sample.x - sample.x.mean()) / 10

    def nll(lean):
        weights = np.exp(-lean * t)
        loss = least_pinball(design(t) * weights[:, None], sample.y * weights, 0.8)
        return 40 * (1 + np.log(loss / 40 / 0.16))

    result = fit(sample.x, sample.y, noise=Quantile(tau=0.8), log_scale_degree=1)
    assert result.nll <= min(map(nll, np.linspace(-4, 4, 25))) + 1e-7


def test_a_varying_laplace_scale_with_a_prior_passes_a_lower_peak():
    sample = simulate(n=81, seed=1, sigma=1.2, shape="laplace", coefficients=(12, 0.7))
    x, y = sample.x, sample.y

    def cost(v, bend):
        log_scale = v[2] + v[3] * (x - 5)
        z = (y - v[0] - v[1] * x) / np.exp(log_scale)
        return (np.hypot(z, bend) + log_scale + np.log(2)).sum() + (v[1] / 0.05) ** 2 / 2

    best = [y.mean(), 0, 0, 0]
    for bend in 10.0 ** -np.arange(6):
        best = optimize.minimize(cost, best, args=bend).x
    result = fit(x, y, noise=Laplace(), log_scale_degree=1, prior_sd=0.05)
    assert result.coefficients[1] == pytest.approx(0.286, abs=1e-3)
    assert result.nll + (result.coefficients[1] / 0.05) ** 2 / 2 <= cost(best, 0) + 1e-9
