"""Least squares against exact fractions, and its inference against statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from statsmodels.stats.diagnostic import het_breuschpagan

from tests.stats.oracles import cloud, design, exact_least_squares
from whysquared.stats import Gaussian, Laplace, fit

PLACES = {
    "plain": (0, 10),
    "years": (1990, 35),
    "milliseconds": (1.76e12, 9e4),
    "tiny": (2e-20, 5e-20),
    "huge": (-3e20, 1e20),
    "negative": (-9, 6),
}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("degree", [1, 2, 5])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("noise", [1e-9, 1, 1e6])
def test_polynomials_have_thirteen_digits(place, degree, intercept, noise):
    rng = np.random.default_rng(degree)
    low, width = PLACES[place]
    t = rng.random(20)
    x, y = low + width * t, 3 + t - 2 * t**degree + noise * rng.normal(size=20)
    want = exact_least_squares(x, y, degree, intercept)
    assert_allclose(fit(x, y, degree=degree, intercept=intercept).coefficients, want, rtol=1e-13)


@pytest.mark.parametrize("x", [np.linspace(-9, -3, 30), np.arange(1995.0, 2025), 1.3 ** np.arange(30)])
def test_the_highest_degree_has_thirteen_digits(x):
    y = np.sin(np.arange(30) / 5)
    assert_allclose(fit(x, y, degree=12).coefficients, exact_least_squares(x, y, 12), rtol=1e-13)


@pytest.mark.parametrize("closeness", [1, 1e-4, 1e-8])
@pytest.mark.parametrize("intercept", [True, False])
def test_nearly_collinear_predictors_have_thirteen_digits(closeness, intercept):
    rng = np.random.default_rng(3)
    x = (rng.normal(size=(25, 1)) + closeness * rng.normal(size=(25, 4)) + [0, 50, 2000, 0]) * [
        1,
        1e6,
        1,
        1e-7,
    ]
    y = x[:, 0] + rng.normal(size=25)
    assert_allclose(
        fit(x, y, intercept=intercept).coefficients, exact_least_squares(x, y, 1, intercept), rtol=1e-13
    )


def test_a_faint_slope_among_many_rows_has_thirteen_digits():
    rng = np.random.default_rng(4)
    x, y = rng.uniform(0, 9, 9000), 100 + rng.normal(size=9000)
    assert_allclose(fit(x, y).coefficients, exact_least_squares(x, y), rtol=1e-13)


def test_a_coefficient_that_is_exactly_zero_comes_out_so():
    assert fit([-3, -2, -1, 0, 1, 2, 3], [9.1, 4.3, 0.7, 0.2, 0.7, 4.3, 9.1], degree=3).coefficients[
        1::2
    ].tolist() == [0, 0]


@pytest.mark.parametrize(
    ("low", "width", "degree"), [(0, 10, 9), (2000, 20, 3), (0, 1e-5, 3), (400, 5000, 4)]
)
@pytest.mark.parametrize("prior_sd", [1e-3, 1, 1e4])
def test_a_prior_is_ridge_on_the_raw_coefficients(low, width, degree, prior_sd):
    t, y = cloud(5)
    x = low + width * t / 4
    want = exact_least_squares(x, y, degree, ridge=(2 / prior_sd) ** 2)
    assert_allclose(
        fit(x, y, noise=Gaussian(2), degree=degree, prior_sd=prior_sd).coefficients, want, rtol=1e-8
    )


@pytest.mark.parametrize(
    ("predictors", "degree", "intercept"), [(1, 1, True), (1, 3, True), (3, 1, True), (1, 2, False)]
)
def test_inference_matches_statsmodels(predictors, degree, intercept):
    x, y = cloud(6, predictors=predictors)
    ours = fit(x, y, degree=degree, intercept=intercept, predict_at=2 * x[:3], level=0.9)
    theirs = sm.OLS(y, design(x, degree, intercept)).fit()
    influence = theirs.get_influence()
    band = theirs.get_prediction(design(2 * x[:3], degree, intercept)).conf_int(obs=True, alpha=0.1)
    for name, want in {
        "standard_errors": theirs.bse,
        "robust_standard_errors": theirs.HC3_se,
        "residual_sd": theirs.scale**0.5,
        "leverage": influence.hat_matrix_diag,
        "cooks_distance": influence.cooks_distance[0],
        "studentized_residuals": influence.resid_studentized_external,
        "breusch_pagan_p": het_breuschpagan(theirs.resid, theirs.model.exog)[1] if intercept else np.nan,
        "prediction_lower": band[:, 0],
        "prediction_upper": band[:, 1],
    }.items():
        assert_allclose(getattr(ours.least_squares, name), want, rtol=1e-9, err_msg=name)
    assert_allclose(
        [ours.nll, ours.aic, ours.r_squared, ours.sse],
        [-theirs.llf, theirs.aic + 2, theirs.rsquared, theirs.ssr],
    )


@pytest.mark.parametrize(("far_x", "far_y"), [(1.0, 1e9), (1e7, 5.0)])
def test_a_wild_point_is_studentized_without_cancelling(far_x, far_y):
    x, y = cloud(7)
    rest = sm.OLS(y, design(x)).fit().get_prediction([[1, far_x]])
    want = (far_y - rest.predicted_mean[0]) / rest.se_obs[0]
    assert fit([*x, far_x], [*y, far_y]).least_squares.studentized_residuals[-1] == pytest.approx(
        want, rel=1e-6
    )


def test_a_point_with_leverage_one_has_no_influence_measures():
    inference = fit([2, 2, 2, 2, 7], [1, 3, 2, 5, 9]).least_squares
    assert inference.leverage[-1] == 1
    assert np.isnan([inference.cooks_distance[-1], inference.studentized_residuals[-1]]).all()
    assert np.isnan(inference.robust_standard_errors).all()
    assert np.isfinite(inference.cooks_distance[:-1]).all()


def test_equal_residuals_leave_the_spread_test_undefined():
    assert np.isnan(fit([1, 1, 2, 2, 3, 3], [0.9, 1.1, 1.9, 2.1, 2.9, 3.1]).least_squares.breusch_pagan_p)


@pytest.mark.parametrize("model", [{"noise": Laplace()}, {"log_scale_degree": 1}, {"prior_sd": 1}])
def test_inference_is_for_least_squares_alone(model):
    assert fit(*cloud(8), **model).least_squares is None


def test_an_assumed_sigma_changes_the_nll_and_not_the_line():
    x, y = cloud(9)
    free, assumed = fit(x, y), fit(x, y, noise=Gaussian(3))
    assert assumed.coefficients.tolist() == free.coefficients.tolist()
    assert assumed.ml_scale == free.scale == pytest.approx(free.mse**0.5)
    assert assumed.penalty_term == pytest.approx(free.sse / 18)
    assert assumed.log_term == pytest.approx(20 * np.log(2 * np.pi * 9))
    assert assumed.aic == pytest.approx(2 * assumed.nll + 4)


@pytest.mark.parametrize("seed", range(10))
def test_a_huge_constant_in_y_costs_no_digit_of_the_slopes(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(30, 1)) + 1e-7 * rng.normal(size=(30, 4))
    y = 1e9 + x @ rng.normal(size=4)
    assert_allclose(fit(x, y).coefficients, exact_least_squares(x, y), rtol=1e-13)
