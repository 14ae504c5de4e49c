"""Each solver reaches the optimum that an independent method finds."""

from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

from tests.stats.oracles import cloud, codes, design, least_pinball
from whysquared.stats import FAMILIES, Gaussian, Huber, Laplace, Noise, Quantile, StudentT, fit


@pytest.mark.parametrize("tau", [0.02, 0.25, 0.5, 0.9])
@pytest.mark.parametrize(("n", "predictors"), [(7, 1), (60, 1), (200, 6), (700, 3), (4000, 2), (10_500, 1)])
@pytest.mark.parametrize("decimals", [0, 9], ids=["ties", "continuous"])
def test_pinball_error_reaches_the_linear_programme(tau, n, predictors, decimals):
    x, y = (values.round(decimals) for values in cloud(n, n, predictors))
    result = fit(x, y, noise=Quantile(1, tau))
    assert result.penalty_term == pytest.approx(least_pinball(design(x), y, tau), rel=1e-9)
    assert "not_converged" not in codes(result)


@pytest.mark.parametrize("n", [6000, 10_500])
def test_a_rare_dummy_column_survives_the_sampling_of_many_rows(n):
    x, y = cloud(1, n, 2)
    x[:, 1] = np.arange(n) == 4321
    assert fit(x, y, noise=Quantile(1)).penalty_term == pytest.approx(
        least_pinball(design(x), y, 0.5), rel=1e-9
    )


@pytest.mark.parametrize("seed", range(6))
def test_rows_repeated_hundreds_of_times_give_the_same_pinball_error(seed):
    x, y = cloud(seed, 30, 4)
    result = fit(np.tile(x, (400, 1)), np.tile(y, 400), noise=Quantile(1, 0.9))
    assert result.penalty_term == pytest.approx(400 * least_pinball(design(x), y, 0.9), rel=1e-9)
    assert "not_converged" not in codes(result)


@pytest.mark.parametrize("seed", range(40))
def test_a_tie_is_reported_exactly_when_there_is_one(seed):
    rng = np.random.default_rng(seed)
    x, y = np.append([0, 4], rng.integers(0, 5, 6)), rng.integers(0, 6, 8)
    lines = {
        (round(slope, 9), round(y[i] - slope * x[i], 9))
        for i in range(8)
        for j in range(8)
        if x[i] < x[j]
        for slope in [(y[j] - y[i]) / (x[j] - x[i])]
    }
    losses = np.array([np.abs(y - intercept - slope * x).sum() for slope, intercept in lines])
    result = fit(x, y, noise=Laplace(1))
    assert result.penalty_term == pytest.approx(losses.min())
    assert ("tied_solutions" in codes(result)) == ((losses < losses.min() + 1e-6).sum() > 1)


def test_a_tied_line_moves_smoothly_under_a_drag():
    lines = [fit([0, 0, 3, 3], [1, 4, 6, y], noise=Laplace()).coefficients for y in np.arange(0, 12, 0.05)]
    assert np.abs(np.diff(lines, axis=0)).max() < 0.05


@pytest.mark.parametrize("model", [{"degree": 0}, {"prior_sd": 1e-9}])
def test_a_tied_constant_is_the_usual_median(model):
    result = fit([1, 2, 3, 4], [1, 20, 2, 6], noise=Laplace(), **model)
    assert result.coefficients[0] == pytest.approx(4)
    assert "tied_solutions" in codes(result)


@pytest.mark.parametrize("prior_sd", [0.05, 0.5, 50])
def test_pinball_error_with_a_prior_reaches_the_quadratic_programme(prior_sd):
    x, y = cloud(2, 25, 2)
    result = fit(x, y, noise=Quantile(1, 0.3), prior_sd=prior_sd)
    dual = optimize.minimize(
        lambda u: (prior_sd**2 * ((u @ x) ** 2).sum() / 2 - u @ y, prior_sd**2 * x @ (u @ x) - y),
        np.zeros(25),
        jac=True,
        bounds=[(-0.7, 0.3)] * 25,
        constraints={"type": "eq", "fun": np.sum},
        options={"ftol": 1e-12, "maxiter": 500},
    )
    cost = result.penalty_term + (result.coefficients[1:] ** 2).sum() / (2 * prior_sd**2)
    assert cost == pytest.approx(-dual.fun, rel=1e-7)


@pytest.mark.parametrize("delta", [0.05, 1, 20])
def test_huber_matches_scipy(delta):
    x, y = cloud(3, predictors=2)
    tight = {"xtol": 1e-15, "ftol": 1e-15, "gtol": 1e-15}
    want = optimize.least_squares(
        lambda b: y - design(x) @ b, np.zeros(3), loss="huber", f_scale=delta, **tight
    )
    assert_allclose(fit(x, y, noise=Huber(1, delta)).coefficients, want.x, rtol=1e-6)


@pytest.mark.parametrize("scale", [1e-7, 1e-16])
def test_huber_with_a_tiny_scale_is_absolute_error(scale):
    x, y = cloud(4, 41)
    assert_allclose(
        fit(x, y, noise=Huber(scale)).coefficients, fit(x, y, noise=Laplace()).coefficients, atol=1e-6
    )


def test_huber_reports_a_flat_minimum():
    assert "tied_solutions" in codes(fit([0, 0, 3, 3], [1, 4, 6, 11], noise=Huber(0.1)))


@pytest.mark.parametrize("noise", [StudentT(), StudentT(0.2)], ids=repr)
@pytest.mark.parametrize("n", [40, 30_000])
def test_student_t_is_not_trapped_by_a_far_cluster(noise, n):
    rng = np.random.default_rng(5)
    x = rng.uniform(0, 1, n)
    y = 5 * x + rng.normal(0, 0.1, n)
    x[: n // 10] += 8
    assert fit(x, y).coefficients[1] < 0.5
    assert fit(x, y, noise=noise).coefficients[1] == pytest.approx(5, abs=0.3)


@pytest.mark.parametrize("n", [15, 601])
def test_a_varying_scale_leaves_a_saddle_for_one_of_two_equal_maxima(n):
    x = np.linspace(-1, 1, n)
    result = fit(x, x**2, log_scale_degree=1)
    assert result.nll < fit(x, x**2).nll - 0.01 * n
    assert "tied_solutions" in codes(result)


@pytest.mark.parametrize("noise", [Gaussian(), Huber(), StudentT()], ids=repr)
@pytest.mark.parametrize("log_scale_degree", [0, 1])
def test_the_gradient_vanishes_on_every_one_of_many_rows(noise, log_scale_degree):
    x, y = cloud(6, 50_000)
    result = fit(x, y, noise=noise, degree=2, log_scale_degree=log_scale_degree)
    z = result.standardised_residuals
    assert_allclose(noise.slope(z) / result.scales @ design(x, 2) / len(x), 0, atol=1e-6)
    assert_allclose((noise.slope(z) * z - 1) @ design(x, log_scale_degree) / len(x), 0, atol=1e-6)


@pytest.mark.parametrize("noise", [Laplace(), Huber(1), StudentT()], ids=repr)
def test_a_robust_fit_keeps_its_digits_beside_an_absurd_outlier(noise):
    x, y = cloud(7, 41)
    far, absurd = (fit([*x, 1], [*y, size], noise=noise).coefficients for size in (1e9, 1e15))
    assert_allclose(absurd, far, rtol=1e-7)


@pytest.mark.parametrize("family", FAMILIES.values())
def test_the_ml_scale_is_the_one_that_would_be_estimated(family):
    x, y = cloud(8)
    assert fit(x, y, noise=family(7)).ml_scale == pytest.approx(fit(x, y, noise=family()).scale)


@dataclass(frozen=True)
class SkewLogistic(Noise):
    """A family that no solver has heard of: the generalised logistic, moved so that its mode is 0."""

    shape: float = 3.0

    family = "skew_logistic"
    label = "Skew logistic"

    def penalty(self, z):
        return z + (self.shape + 1) * (np.logaddexp(np.log(self.shape), -z) - np.log1p(self.shape))

    def slope(self, z):
        return 1 - (self.shape + 1) * special.expit(-z - np.log(self.shape))

    def curvature(self, z):
        share = special.expit(-z - np.log(self.shape))
        return (self.shape + 1) * share * (1 - share)

    @property
    def log_normaliser(self):
        return -stats.genlogistic.logpdf(np.log(self.shape), self.shape)

    def standard_quantile(self, p):
        return stats.genlogistic.ppf(p, self.shape) - np.log(self.shape)


@pytest.mark.parametrize("n", [30, 500])
@pytest.mark.parametrize("log_scale_degree", [0, 1])
@pytest.mark.parametrize("prior_sd", [None, 0.5])
def test_a_new_smooth_family_matches_scipy(n, log_scale_degree, prior_sd):
    x, y = cloud(9, n)

    def cost(v):
        scales = np.exp(design(x, log_scale_degree) @ v[2:])
        nll = -stats.genlogistic.logpdf(y, 3, design(x) @ v[:2] - np.log(3) * scales, scales).sum()
        return nll + (v[1] / (prior_sd or np.inf)) ** 2 / 2

    want = optimize.minimize(cost, np.zeros(3 + log_scale_degree)).x
    result = fit(x, y, noise=SkewLogistic(), log_scale_degree=log_scale_degree, prior_sd=prior_sd)
    assert_allclose(result.coefficients, want[:2], atol=1e-5)
    assert not result.notices
