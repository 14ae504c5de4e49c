"""Where no fit exists the cause is named; where a fit is strange it is finite and says so."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from tests.stats.oracles import cloud, codes
from whysquared.errors import InputError
from whysquared.stats import FAMILIES, Gaussian, Laplace, StudentT, fit

every_family = pytest.mark.parametrize("family", FAMILIES.values())
Y = [3, 1, 4, 1.5, 9]
PAIRS = [[1, 2], [2, 1], [3, 5], [4, 4], [5, 9]]


@pytest.mark.parametrize(
    ("x", "y", "model", "field", "cause"),
    [
        ([0.7] * 5, Y, {}, "x", "all x values are equal"),
        ([0.3, 0.1 + 0.2, 0.3, 0.3, 0.3], Y, {}, "x", "all x values are equal"),
        ([0] * 5, Y, {"intercept": False}, "x", "all x values are equal"),
        ([5], [2], {}, "x", "a line needs at least 2 points"),
        ([1, 1, 2, 2, 2], Y, {"degree": 2}, "degree", "needs 3 distinct x values"),
        ([0, 0, 2, 2, 2], Y, {"degree": 2, "intercept": False}, "degree", "other than 0"),
        ([1, 1, 2, 2, 2], Y, {"log_scale_degree": 2}, "log_scale_degree", "distinct"),
        ([[a, b, a / 3 - b] for a, b in PAIRS], Y, {}, "x", "collinear: predictor 3"),
        ([[a / 7 + 1e9, a / 7] for a, _ in PAIRS], Y, {}, "x", "collinear: predictor 2"),
        ([[a, 2] for a, _ in PAIRS], Y, {}, "x", "predictor 2 are equal"),
        (PAIRS, Y, {"degree": 2}, "degree", "single predictor"),
        (PAIRS, Y, {"log_scale_degree": 2}, "log_scale_degree", "single predictor"),
        (PAIRS, Y, {"predict_at": [1, 2]}, "predict_at", "each of the 2 predictors"),
        (Y, Y, {"noise": Gaussian(1), "log_scale_degree": 1}, "noise.scale", "always estimated"),
        (Y, Y, {"degree": 0, "intercept": False}, "intercept", "nothing to fit"),
        (Y, Y, {"degree": 13}, "degree", "between 0 and 12"),
        (Y, Y, {"prior_sd": 0}, "prior_sd", "between"),
        (Y, Y[:4], {}, "y", "x has 5 rows and y has 4"),
        ([], [], {}, "x", "between 1 and 100,000 rows"),
        ([1, None], [None, 2], {}, "y", "no row"),
        ([[1, 2], [3]], [1, 2], {}, "x", "same count in every row"),
        ([1, 2, np.inf], [1, 2, 3], {}, "x", "change units"),
        ([1, 2, 3], [1e200, 2, 3], {}, "y", "change units"),
    ],
)
def test_refusals_name_the_field_and_the_cause(x, y, model, field, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        fit(x, y, **model)
    assert refusal.value.field == field


def test_incomplete_rows_are_left_out_and_keep_their_place():
    result = fit([1, None, 3, 4, 5, 6], [2, 9, 0, None, 7, 8])
    complete = fit([1, 3, 5, 6], [2, 0, 7, 8])
    assert result.n == 4
    assert result.notices[0].message.startswith("2 rows were left out")
    assert_allclose(result.residuals, np.insert(complete.residuals, [1, 2], np.nan))
    assert_allclose(result.least_squares.leverage, np.insert(complete.least_squares.leverage, [1, 2], np.nan))


@every_family
@pytest.mark.parametrize("origin", [0, 1000])
def test_an_exact_fit_has_scale_zero_and_no_likelihood(family, origin):
    result = fit(origin + np.array([0.1, 0.2, 0.3, 0.7]), [0.3, 0.6, 0.9, 2.1], noise=family())
    assert codes(result) == {"exact_fit"}
    assert (result.scale, result.sse, result.r_squared) == (0, 0, 1)
    assert np.isnan([result.nll, result.aic]).all()
    assert np.isfinite(result.noise.density(0))
    assert result.coefficients[1] == pytest.approx(3)


def test_faint_noise_is_not_an_exact_fit():
    x, y = cloud(1)
    assert fit(x, 5 * x + 1e-12 * y).scale == pytest.approx(1e-12 * fit(x, y).scale, rel=1e-2)


def test_an_exact_fit_at_an_assumed_scale_has_a_likelihood():
    assert fit([1, 2, 3], [2, 4, 6], noise=Gaussian(2)).nll == pytest.approx(1.5 * np.log(8 * np.pi))


def test_an_exact_fit_overrules_a_prior_only_if_the_scale_is_estimated():
    assert "prior_overruled" in codes(fit([1, 2, 3], [2, 4, 6], prior_sd=1))
    assert fit([1, 2, 3], [2, 4, 6], noise=Gaussian(1), prior_sd=1).coefficients[1] == pytest.approx(4 / 3)


@pytest.mark.parametrize("seed", range(5))
def test_a_constant_explains_exactly_nothing(seed):
    assert fit(*cloud(seed), degree=0).r_squared == 0


def test_two_points_say_nothing_about_the_noise():
    result = fit([1, 4], [0, 6], predict_at=[2])
    inference = result.least_squares
    assert "no_residual_freedom" in codes(result)
    assert np.isnan(
        [*inference.standard_errors, *inference.prediction_lower, inference.residual_sd, result.aic]
    ).all()


def test_constant_y_on_a_time_axis_has_slope_zero_and_no_r_squared():
    result = fit(1.8e9 + 3600 * np.arange(9), [0.7] * 9)
    assert result.coefficients.tolist() == [0.7, 0]
    assert np.isnan(result.r_squared)
    assert "constant_y" in codes(result)


def test_r_squared_without_an_intercept_says_which_kind_it_is():
    result = fit([1, 2, 3], [5, 4, 6], intercept=False)
    sse = 77 - 31**2 / 14
    assert (result.r_squared, result.centred_r_squared) == pytest.approx((1 - sse / 77, 1 - sse / 2))
    assert "uncentred_r_squared" in codes(result)


def test_student_t_through_nearly_every_point_collapses_onto_their_line():
    x = np.arange(15.0)
    result = fit(x, np.where(x == 4, 50, 2 + 0.3 * x), noise=StudentT())
    assert_allclose(result.coefficients, [2, 0.3], rtol=1e-9)
    assert codes(result) == {"scale_at_floor"}
    assert np.isfinite(result.nll) and np.isnan(result.aic)


@every_family
@pytest.mark.parametrize("x", [[1, 1, 1, 1, 1, 9], [1, 2, 3, 4, 30, 31]])
def test_a_varying_scale_that_can_collapse_says_so(family, x):
    result = fit(x, [3, 1, 4, 1.5, 9, 2], noise=family(), log_scale_degree=1)
    assert codes(result) & {"scale_at_floor", "unbounded_likelihood"}
    assert np.isfinite([result.nll, *result.coefficients, *result.log_scale_coefficients]).all()


@pytest.mark.parametrize("seed", [40, 116])
def test_absolute_error_with_a_prior_survives_points_that_rounding_makes_equal(seed):
    x, y = np.random.default_rng(seed).choice([0, 1, -1, 2, 0.1, 1e9, -1e90], (2, 200))
    assert np.isfinite(fit(x, y, noise=Laplace(), prior_sd=1).coefficients).all()


def test_absolute_error_with_a_prior_survives_a_median_that_almost_underflows():
    result = fit([0, 0, 0], [0, 1, 2e-311], noise=Laplace(), degree=0, prior_sd=1)
    assert result.coefficients == pytest.approx([0])


values = st.sampled_from([0, 1, -1, 2, 0.1, 1e-30, 1e9, 1e9 + 1, -1e90]) | st.floats(-10, 10)
sizes = st.none() | st.sampled_from([1e-100, 1e-12, 1.0, 1e12, 1e100])


@every_family
@settings(max_examples=150)
@given(
    points=st.lists(st.tuples(values, values), min_size=2, max_size=9),
    scale=sizes,
    model=st.fixed_dictionaries(
        {
            "degree": st.integers(0, 3),
            "intercept": st.booleans(),
            "log_scale_degree": st.sampled_from([0, 0, 1, 2]),
            "prior_sd": sizes,
        }
    ),
)
def test_any_input_gives_a_finite_fit_or_a_refusal(family, points, scale, model):
    x, y = zip(*points, strict=True)
    try:
        result = fit(x, y, noise=family(None if model["log_scale_degree"] else scale), **model)
        numbers = [*result.coefficients, *result.fitted, result.sse, result.noise.scale, result.ml_scale]
    except InputError:
        return
    assert np.isfinite(numbers).all()
    assert "undefined" not in result.equation()
    assert all(notice.message for notice in result.notices)
