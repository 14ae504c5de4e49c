"""Weighted and grouped fits against statsmodels, scipy and exact fractions."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize
from statsmodels.stats.diagnostic import het_breuschpagan

from tests.stats.oracles import cloud, design, exact_least_squares
from whysquared.errors import InputError
from whysquared.stats import FAMILIES, Gaussian, Laplace, Quantile, fit

SHAPES = [(1, 1, True), (1, 0, True), (1, 3, True), (1, 2, False), (3, 1, True), (2, 1, False)]


def data(seed, predictors=1, n=40):
    x, y = cloud(seed, n, predictors)
    rng = np.random.default_rng(seed)
    groups = rng.permutation(np.resize(["b", "a", "Z"], n))
    return x, y + 2 * (groups == "a"), 30 * rng.lognormal(size=n), groups


def with_shifts(x, groups, degree=1, intercept=True):
    return np.column_stack((design(x, degree, intercept), groups == "a", groups == "b"))


@pytest.mark.parametrize(("predictors", "degree", "intercept"), SHAPES)
def test_least_squares_agrees_with_statsmodels(predictors, degree, intercept):
    x, y, weights, groups = data(1, predictors)
    columns = with_shifts(x, groups, degree, intercept)
    got = fit(x, y, degree=degree, intercept=intercept, weights=weights, groups=groups)
    want = sm.WLS(y, columns, weights).fit()
    assert got.group_labels == ("Z", "a", "b")
    assert_allclose(got.coefficients, want.params, rtol=1e-9)
    assert_allclose([got.fitted, got.residuals], [want.fittedvalues, want.resid], atol=1e-10)
    assert_allclose([got.nll, got.sse, got.r_squared], [-want.llf, want.ssr, want.rsquared])
    assert_allclose(got.scales, np.sqrt(want.ssr / 40 / weights))
    inference, influence = (
        got.least_squares,
        sm.OLS(want.model.wendog, want.model.wexog).fit().get_influence(),
    )
    assert_allclose([inference.standard_errors, inference.robust_standard_errors], [want.bse, want.HC3_se])
    assert_allclose(inference.residual_sd**2, want.scale)
    assert_allclose(inference.leverage, influence.hat_matrix_diag)
    assert_allclose(inference.cooks_distance, influence.cooks_distance[0])
    assert_allclose(inference.studentized_residuals, influence.resid_studentized_external)
    if intercept:
        assert_allclose(inference.breusch_pagan_p, het_breuschpagan(want.wresid, columns)[1])
    band = want.get_prediction(columns, weights=weights).conf_int(obs=True, alpha=0.1)
    assert_allclose(got.interval(x, 0.9, groups, weights), band.T)
    assert_allclose(got.design @ np.linalg.lstsq(got.design, columns)[0], columns, atol=1e-10)


@pytest.mark.parametrize(("degree", "intercept"), [(1, True), (4, True), (3, False)])
def test_years_keep_thirteen_digits(degree, intercept):
    _, y, weights, groups = data(2, n=24)
    x = np.arange(2000.0, 2024)
    got = fit(x, y, degree=degree, intercept=intercept, weights=weights, groups=groups)
    columns = with_shifts(x, groups, degree, False)  # These powers are whole numbers, and so exact.
    assert_allclose(
        got.coefficients, exact_least_squares(columns, y, 1, intercept, weights=weights), rtol=1e-13
    )


@pytest.mark.parametrize("noise", [Laplace(), Quantile(tau=0.8)])
def test_quantile_fits_agree_with_statsmodels(noise):
    x, y, weights, groups = data(3)
    root = np.sqrt(weights)
    want = sm.QuantReg(y * root, with_shifts(x, groups) * root[:, None]).fit(
        getattr(noise, "tau", 0.5), p_tol=1e-9
    )
    assert_allclose(
        fit(x, y, noise=noise, weights=weights, groups=groups).coefficients, want.params, atol=1e-4
    )


@pytest.mark.parametrize("family", FAMILIES.values())
@pytest.mark.parametrize(
    ("scale", "log_scale_degree", "prior_sd"),
    [(None, 0, None), (4, 0, None), (None, 1, None), (4, 0, 0.5), (None, 1, 2)],
)
def test_scipy_finds_nothing_better(family, scale, log_scale_degree, prior_sd):
    x, y, weights, groups = data(4)
    noise, columns = family(scale), with_shifts(x, groups)
    got = fit(
        x,
        y,
        noise=noise,
        log_scale_degree=log_scale_degree,
        prior_sd=prior_sd,
        weights=weights,
        groups=groups,
    )

    def scales(at):
        return (scale or np.exp(np.polyval(at[:3:-1], x))) / np.sqrt(weights)

    def nll(at):
        return noise.nll(y - columns @ at[:4], scales(at)).sum()

    def loss(at):
        return nll(at) + (((at[1:4] / prior_sd) ** 2).sum() / 2 if prior_sd else 0)

    log_scale = got.log_scale_coefficients if log_scale_degree else [] if scale else [np.log(got.scale)]
    found = np.append(got.coefficients, log_scale)
    assert_allclose(got.nll, nll(found))
    assert_allclose([got.scales, got.scale_at(x, weights)], [scales(found)] * 2)
    assert_allclose(got.standardised_residuals, (y - got.predict(x, groups)) / scales(found), atol=1e-9)
    assert optimize.minimize(loss, found + 0.05, options={"maxiter": 25}).fun > loss(found) - 1e-7


def test_a_missing_weight_or_label_leaves_its_row_out():
    x, y = [1, 2, 3, 4, 5, 6, 7, 8], [1, 3, 2, 5, 4, 7, 9, None]
    got = fit(x, y, weights=[1, None, 2, 1, 3, 1, 2, 1], groups=["b", "b", "", "c", None, "c", "b", "a"])
    assert (got.n, got.group_labels) == (4, ("b", "c"))
    assert_array_equal([got.x, got.y, got.weights], [[1, 4, 6, 7], [1, 5, 7, 9], [1, 1, 1, 2]])
    assert got.groups.tolist() == ["b", "c", "c", "b"]
    assert np.isnan(got.fitted).nonzero()[0].tolist() == [1, 2, 4, 7]
    assert got.notices[0].message == "4 rows were left out because x, y, the weight or the group is missing."


def test_a_refit_is_the_same_model_on_other_rows():
    x, y, weights, groups = data(5, 2)
    whole, rows = fit(x, y, noise=Laplace(), weights=weights, groups=groups), groups != "Z"
    want = fit(x[rows], -y[rows], noise=Laplace(), weights=weights[rows], groups=groups[rows])
    for chosen in (rows, rows.nonzero()[0]):
        assert_allclose(whole.refit(chosen, -y).coefficients, want.coefficients)
    assert_allclose(whole.refit(y=3 * y).scale, 3 * whole.scale)


def test_predictions_default_to_the_first_group_and_weight_one():
    got = fit(
        [0, 1, 0, 1], [1, 3, -2, 0], noise=Gaussian(2), groups=["a", "a", "b", "b"], weights=[1, 2, 3, 4]
    )
    assert got.equation(group_name="kind") == "y = 1 + 2 x − 3 [kind = b]"
    assert_allclose([got.predict([2, 3]), got.predict([2, 3], "b")], [[5, 7], [2, 4]])
    assert_allclose([got.scale_at([2, 3]), got.scale_at([2, 3], 4)], [[2, 2], [1, 1]])
    assert np.isnan(got.predict([2, 3], ["a", None])).tolist() == [False, True]
    for groups, cause in (("c", "none of the fitted rows"), (["a"] * 3, "each of the 2 points")):
        with pytest.raises(InputError, match=cause):
            got.predict([2, 3], groups)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"weights": [1] * 59}, "weights has 59"),
        ({"weights": [0] + [1] * 59}, "greater than 0"),
        ({"weights": [np.inf] * 60}, "change units"),
        ({"weights": [1e-9, 1e9] * 30}, "times the smallest"),
        ({"weights": [None] * 60}, "no row has a weight"),
        ({"groups": ["a"] * 61}, "groups has 61"),
        ({"groups": [["a", "b"]] * 60}, "list of labels"),
        ({"groups": np.arange(60)}, "at most 50 groups"),
        ({"groups": np.arange(60) % 3}, "within the groups"),
        ({"groups": np.arange(60) % 3 == 0, "degree": 2}, "within the groups"),
    ],
)
def test_refusals_name_the_field_and_the_cause(given, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        fit(np.arange(60) % 3 / 10, np.sin(np.arange(60)), **given)
    assert refusal.value.field == next(iter(given))
