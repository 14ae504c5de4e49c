"""Intervals against statsmodels and the exact posterior, and their coverage by seeded simulation."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from tests.stats.oracles import cloud, codes, design
from whysquared.stats import FAMILIES, Gaussian, Huber, Laplace, Quantile, StudentT, fit
from whysquared.stats.linear.intervals import bootstrap

GRID = np.linspace(-1, 3, 81)


def test_least_squares_has_the_exact_intervals():
    x, y = cloud(1, 12)
    weights = np.linspace(1, 50, 12)
    got, want = fit(x, y, degree=2, weights=weights, level=0.9), sm.WLS(y, design(x, 2), weights).fit()
    assert_allclose(got.standard_errors, want.bse)
    assert_allclose([got.coefficient_lower, got.coefficient_upper], want.conf_int(0.1).T)


@pytest.mark.parametrize("prior_sd", [None, 0.3])
def test_an_assumed_sigma_gives_the_exact_gaussian_intervals(prior_sd):
    x, y = cloud(2, 12)
    weights, columns, z = np.linspace(1, 50, 12), design(x, 2), stats.norm.ppf(0.975)
    got = fit(x, y, noise=Gaussian(3), degree=2, weights=weights, prior_sd=prior_sd)
    prior = np.diag([0, 1, 1]) / (prior_sd or np.inf) ** 2
    covariance = np.linalg.inv((columns.T * weights / 9) @ columns + prior)
    assert_allclose(got.standard_errors, np.sqrt(covariance.diagonal()))
    assert_allclose(got.coefficient_upper - got.coefficients, z * got.standard_errors)
    spread = np.sqrt(9 / 4 + np.vecdot(columns @ covariance, columns))
    assert_allclose(got.interval(x, weights=4), got.fitted + np.outer((-z, z), spread))


def coverage(noise, n=10, *, fan=1, predictors=1, extras=False, runs=100, seed=0, **model):
    """At one random x, the shares of new points and of true coefficients that their intervals hold."""
    rng, rows = np.random.default_rng(seed), n + 10
    x = rng.random((rows, predictors))
    columns = design(x[:, 0] if predictors == 1 else x, model.get("degree", 1))
    scales, given = fan ** x[:, 0], {}
    if extras:
        given = {"weights": rng.lognormal(size=rows), "groups": np.resize(["a", "b"], rows)}
        columns, scales = (
            np.column_stack((columns, given["groups"] == "b")),
            scales / np.sqrt(given["weights"]),
        )
    old, new = ({name: values[part] for name, values in given.items()} for part in (slice(n), slice(n, None)))
    points, coefficients = [], []
    for _ in range(runs):
        truth = rng.normal(size=columns.shape[1]) * model.get("prior_sd", 1)
        y = columns @ truth + noise.sample(rng, rows, 1.0) * scales
        got = fit(x[:n], y[:n], noise=noise, **old, **model)
        if "scale_at_floor" not in codes(got):
            lower, upper = got.interval(x[n:], **new)
            points.append((lower <= y[n:]) & (y[n:] <= upper))
            coefficients.append((got.coefficient_lower <= truth) & (truth <= got.coefficient_upper))
    assert len(points) > 0.9 * runs
    return np.mean(points), np.mean(coefficients)


MODELS = {
    **{name: (family(), {}) for name, family in FAMILIES.items()},
    "assumed scale": (Laplace(1), {}),
    "weights and groups": (Huber(), {"extras": True}),
    "cubic": (StudentT(), {"degree": 3}),
    "several predictors": (Laplace(), {"predictors": 3}),
    "upper quantile": (Quantile(tau=0.9), {}),
    "varying sigma": (Gaussian(), {"fan": 10, "log_scale_degree": 1}),
    "varying sigma by formula": (Gaussian(), {"n": 25, "fan": 10, "log_scale_degree": 1}),
    "prior": (Gaussian(), {"degree": 3, "prior_sd": 1}),
    "prior by simulation": (Laplace(1), {"degree": 3, "prior_sd": 1}),
}


@pytest.mark.parametrize("name", MODELS)
def test_intervals_hold_their_level_from_ten_rows(name):
    noise, model = MODELS[name]
    points, coefficients = np.mean([coverage(noise, seed=seed, **model) for seed in range(4)], axis=0)
    assert 0.92 <= points <= 0.98
    assert 0.92 <= coefficients <= 0.98


@pytest.mark.parametrize(
    "model", [{"noise": Quantile(tau=0.9)}, {"log_scale_degree": 1}, {"noise": StudentT()}]
)
def test_bands_are_smooth_and_nested(model):
    got = fit(*cloud(3, 12), **model)
    bands = np.array([got.interval(GRID, level) for level in (0.5, 0.8, 0.95, 0.999)])
    assert (np.diff(bands[:, 0], axis=0) < 0).all() and (np.diff(bands[:, 1], axis=0) > 0).all()
    widths = bands[:, 1] - bands[:, 0]
    assert (np.abs(np.diff(bands, 2)).max(axis=1) < 0.01 * widths[:, 1:-1]).all()


def test_the_band_widens_away_from_the_data():
    got = fit(*cloud(4, 10), noise=Quantile(tau=0.8))
    lower, upper = got.interval([1, 4, 10, 30])
    assert (np.diff(upper - lower) > 0).all()
    assert (upper - lower)[0] > np.diff(got.noise_band([1]), axis=0).item()


def test_the_band_does_not_jump_as_simulation_gives_way_to_the_formula():
    widths, simulated = [], set()
    for n in range(8, 26, 2):
        x = np.linspace(-1, 1, n)
        got = fit(x, np.sin(9 * x), noise=Quantile(1, tau=0.25))
        widths.append(np.diff(got.interval([0.5]), axis=0).item())
        simulated.add(got.intervals_need_refits)
    assert simulated == {True, False}
    assert np.abs(np.diff(np.log(widths))).max() < 0.04


def test_refits_are_seeded_shared_between_ys_and_spared_on_many_rows():
    x, y = cloud(5, 10)
    bands = []
    for _ in range(2):
        bootstrap._refit.cache_clear()
        bands.append(fit(x, y, noise=Quantile(tau=0.1)).interval(GRID))
    assert_array_equal(*bands)
    moved = fit(x, 5 + 1e6 * y, noise=Quantile(tau=0.1)).interval(GRID)
    assert_allclose(moved, 5 + 1e6 * np.array(bands[0]))
    assert np.isfinite(fit(*cloud(5, 2000), noise=Quantile(tau=1e-4)).interval(GRID)).all()
    assert bootstrap._refit.cache_info().misses == 1


@pytest.mark.parametrize(
    ("y", "noise", "reason"),
    [([1, 2], Laplace(), "no_residual_freedom"), ([*range(19), 50], StudentT(), "scale_at_floor")],
)
def test_undefined_intervals_are_nan_with_a_reason(y, noise, reason):
    got = fit(np.arange(len(y)), y, noise=noise)
    assert np.isnan([got.standard_errors, got.coefficient_lower, *got.interval([1, 2])]).all()
    assert "intervals" in {notice.code: notice.message for notice in got.notices}[reason]
