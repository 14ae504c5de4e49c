"""Bernoulli and Poisson fits, against statsmodels, scipy and a linear programme for separation."""

import pickle
from contextlib import suppress
from decimal import Decimal, localcontext
from typing import Any

import numpy as np
import pytest
import scipy.stats
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog, minimize

from whysquared import stats
from whysquared.errors import InputError, RowError
from whysquared.stats import Bernoulli, Discrete, Floats, Poisson

BERNOULLI, POISSON = Bernoulli(), Poisson()
both = pytest.mark.parametrize("noise", [BERNOULLI, POISSON], ids=lambda noise: noise.family)


def oracle(noise: Discrete, design: Floats, y: Floats) -> Any:
    family = sm.families.Binomial() if noise == BERNOULLI else sm.families.Poisson()
    rough = sm.GLM(y, design, family).fit()
    return sm.GLM(y, design, family).fit(start_params=rough.params, tol=1e-13, maxiter=4)


def sample(noise: Discrete, n: int = 200, seed: int = 0) -> tuple[Floats, Floats]:
    rng = np.random.default_rng(seed)
    x = rng.uniform(-2, 2, n)
    return x, noise.sample(rng, noise.link.inverse(0.3 + 0.9 * x))


@both
@pytest.mark.parametrize("case", ["line", "constant", "cubic", "no intercept", "predictors", "groups"])
def test_a_fit_agrees_with_statsmodels(noise: Discrete, case: str) -> None:
    x, y = sample(noise)
    one, other, labels = np.ones(200), np.cos(np.arange(200)), np.arange(200) % 3
    cases: dict[str, tuple[Floats, dict[str, Any], list[Any]]] = {
        "line": (x, {}, [one, x]),
        "constant": (x, {"degree": 0}, [one]),
        "cubic": (x, {"degree": 3}, [one, x, x**2, x**3]),
        "no intercept": (x, {"intercept": False}, [x]),
        "predictors": (np.c_[x, other], {}, [one, x, other]),
        "groups": (x, {"groups": labels}, [one, x, labels == 1, labels == 2]),
    }
    given, options, columns = cases[case]
    design = np.column_stack(columns)
    fit, expected = stats.fit(given, y, noise=noise, level=0.9, **options), oracle(noise, design, y)
    assert_allclose(fit.coefficients, expected.params, rtol=1e-9)
    assert_allclose(fit.standard_errors, expected.bse, rtol=1e-8)
    assert_allclose(np.c_[fit.coefficient_lower, fit.coefficient_upper], expected.conf_int(0.1), rtol=1e-7)
    assert_allclose([fit.nll, fit.aic, fit.deviance], [-expected.llf, expected.aic, expected.deviance])
    assert_allclose(fit.dispersion, expected.pearson_chi2 / expected.df_resid)
    assert_allclose(fit.fitted, expected.mu)
    assert_allclose(fit.leverage, expected.get_hat_matrix_diag())
    band = fit.mean_interval(given, 0.8, options.get("groups"))
    assert_allclose(np.transpose(band), expected.get_prediction(design).conf_int(alpha=0.2))


@both
def test_a_table_of_many_blocks_agrees_too(noise: Discrete) -> None:
    x, y = sample(noise, 30_001)
    fit, expected = stats.fit(x, y, noise=noise), oracle(noise, sm.add_constant(x), y)
    ours, theirs = (
        [*fit.coefficients, *fit.standard_errors, fit.nll],
        [*expected.params, *expected.bse, -expected.llf],
    )
    assert_allclose(ours, theirs, rtol=1e-8)


@both
def test_years_cost_no_digits(noise: Discrete) -> None:
    x, y = sample(noise)
    years = np.round(4 * x) + 2010
    fit = stats.fit(years, y, noise=noise, degree=3)
    expected = oracle(noise, np.vander(years - 2010, 4, increasing=True), y)
    assert_allclose(fit.fitted, expected.mu, rtol=1e-9)
    assert_allclose([fit.coefficients[3], fit.standard_errors[3]], [expected.params[3], expected.bse[3]])
    assert "(x − 2010)³" in fit.equation()


@pytest.mark.parametrize("size", [1e4, 1e9, 1e14])
def test_huge_counts_keep_their_likelihood(size: float) -> None:
    x = np.linspace(0, 1, 30)
    y = POISSON.sample(np.random.default_rng(1), size * np.exp(x))
    fit, expected = stats.fit(x, y, noise=POISSON), oracle(POISSON, sm.add_constant(x), y)
    assert_allclose(fit.coefficients, expected.params, rtol=1e-11)
    assert_allclose(fit.standard_errors, expected.bse, rtol=1e-8)
    with localcontext(prec=50):
        pairs = zip(map(Decimal, y), map(Decimal, fit.linear_predictor), strict=True)
        stirling = Decimal(2 * np.pi)
        exact = sum(
            e.exp() - k * e + k * k.ln() - k + (stirling * k).ln() / 2 + 1 / (12 * k) for k, e in pairs
        )
    assert fit.nll == pytest.approx(float(exact), rel=1e-7)


def test_groups_of_very_different_counts_each_get_their_own_mean() -> None:
    fit = stats.fit(range(6), [1, 0, 2, 1e13, 1e13, 1e13], noise=POISSON, degree=0, groups=list("aaabbb"))
    assert_allclose(fit.fitted, [1, 1, 1, 1e13, 1e13, 1e13])
    assert fit.standard_errors[0] == pytest.approx(3**-0.5)


@both
def test_a_prior_gives_the_minimum_of_the_penalised_loss_even_for_separated_data(noise: Discrete) -> None:
    x, y = np.arange(6.0), np.array([0, 0, 0, 0, 0, 1.0])
    fit = stats.fit(x, y, noise=noise, prior_sd=2)
    best = minimize(lambda b: noise.nll(y, b[0] + b[1] * x).sum() + b[1] ** 2 / 8, [0, 0], tol=1e-10)
    assert_allclose(fit.coefficients, best.x, rtol=1e-4)
    design = sm.add_constant(x)
    hessian = design.T * noise.variance(fit.fitted) @ design + np.diag([0, 1 / 4])
    assert_allclose(fit.standard_errors**2, np.linalg.inv(hessian).diagonal())


def test_losses_gradients_and_quantiles_agree_with_scipy() -> None:
    eta = np.linspace(-8, 12, 81)
    for noise, known, values in (
        (BERNOULLI, scipy.stats.bernoulli, (0, 1)),
        (POISSON, scipy.stats.poisson, (0, 1, 7, 2001)),
    ):
        mean = noise.link.inverse(eta)
        assert_allclose(noise.link(mean), eta, atol=1e-9)
        for y in values:
            assert_allclose(noise.nll(y, eta), -known.logpmf(y, mean), rtol=1e-9)
            assert_allclose(noise.gradient(y, eta), mean - y, rtol=1e-9)
            assert_allclose(noise.cdf(np.array(y), mean), known.cdf(y, mean), rtol=1e-9)
        for p in (1e-6, 0.025, 0.4, 0.975, 1 - 1e-6):
            assert_array_equal(noise.quantile(p, mean), known.ppf(p, mean))
    assert BERNOULLI.nll([0, 1], 800).tolist() == [800, 0]


def is_separated(noise: Discrete, design: Floats, y: Floats) -> bool:
    """Whether some direction improves a row and harms none."""
    at_an_end = (y == 0) | (y == noise.largest)
    harm = (design * np.where(y == 0, 1, -1)[:, None])[at_an_end]
    fixed = design[~at_an_end]
    best = linprog(harm.sum(axis=0), harm, np.zeros(len(harm)), fixed, np.zeros(len(fixed)), bounds=(-1, 1))
    return bool(best.fun < -1e-7)


@both
def test_a_fit_is_refused_exactly_when_the_data_are_separated(noise: Discrete) -> None:
    rng, refused = np.random.default_rng(2), 0
    for _ in range(200):
        x = rng.integers(0, 4, (rng.integers(6, 20), rng.integers(1, 4))).astype(float)
        y = noise.sample(rng, noise.link.inverse((x - 1.5) @ rng.normal(0, 1.5, x.shape[1]) - 1.5))
        design = np.c_[np.ones(len(y)), x]
        if np.linalg.matrix_rank(design) < design.shape[1]:
            continue
        if is_separated(noise, design, y):
            refused += 1
            with pytest.raises(InputError, match="so there is no best fit"):
                stats.fit(x + 2000, y, noise=noise)
        else:
            assert_allclose(stats.fit(x + 2000, y, noise=noise).residuals @ design, 0, atol=1e-7)
    assert 20 < refused < 180


@pytest.mark.parametrize("overlap", [1e-2, 1e-5, 1e-8])
def test_nearly_separated_data_still_fit(overlap: float) -> None:
    x = np.array([-3, -2, -1, overlap, -overlap, 1, 2, 3])
    fit = stats.fit(x, [0, 0, 0, 0, 1, 1, 1, 1], noise=BERNOULLI)
    assert fit.residuals @ x == pytest.approx(0, abs=overlap * 1e-6)
    assert fit.coefficients[1] > 5
    assert [notice.code for notice in fit.notices] == ["rough_intervals"]


@pytest.mark.parametrize(
    ("noise", "y", "options", "field", "words"),
    [
        (BERNOULLI, [0, 0, 0, 0, 1, 1], {}, "y", "boundary such as row [45]"),
        (BERNOULLI, [0, 0, 0, 1, 1, 1], {}, "y", "completely separated"),
        (BERNOULLI, [1, 0, 0, 1, 1, 1], {"degree": 2}, "y", "completely separated"),
        (BERNOULLI, [1] * 6, {"prior_sd": 1}, "y", "every y is 1"),
        (POISSON, [0] * 6, {}, "y", "every y is 0"),
        (POISSON, [0, 0, 0, 0, 0, 9], {}, "y", "zero counts are separated"),
        (POISSON, [None, 2, 0, 5, 0, 3], {"groups": list("aababa")}, "groups", "0 in the group that row 3"),
        (BERNOULLI, [0, 0, 0, 1, 1, 1], {"prior_sd": 1e90}, "prior_sd", "too wide"),
        (BERNOULLI, [None, 1, 0, 2, 1, 0], {}, "y", "0 or 1, and row 4 does not"),
        (POISSON, [1, 2.5, 0, -2, 1, 0], {}, "y", "row 2 and 1 more do not"),
        (POISSON, [1, 2, 0, 2, 1, 0], {"weights": [1] * 6}, "weights", "no scale"),
        (POISSON, [1, 2, 0, 2, 1, 0], {"log_scale_degree": 1}, "log_scale_degree", "no scale"),
    ],
)
def test_a_refusal_names_its_cause(
    noise: Discrete, y: list[Any], options: dict[str, Any], field: str, words: str
) -> None:
    with pytest.raises(InputError, match=words) as caught:
        stats.fit([1, 2, 3, 4, 4, 5], y, noise=noise, **options)
    assert caught.value.field == field


def test_a_refusal_of_a_row_survives_the_trip_from_a_worker() -> None:
    error = pickle.loads(pickle.dumps(RowError("y", "{row} is wrong", 2)))
    assert (str(error), error.row) == ("y: row 3 is wrong", 2)


@both
def test_missing_rows_line_up(noise: Discrete) -> None:
    x, y = sample(noise, 40)
    fit = stats.fit(x, [None, *y[1:]], noise=noise, predict_at=x[1:3])
    assert np.isnan([fit.fitted[0], fit.residuals[0], fit.point_nll[0]]).all()
    assert fit.predicted == pytest.approx(fit.fitted[1:3])
    assert fit.nll == stats.fit(x[1:], y[1:], noise=noise).nll
    assert [notice.code for notice in fit.notices] == ["rows_left_out"]


@pytest.mark.parametrize(
    ("noise", "n", "intercept", "slope"),
    [
        (BERNOULLI, 40, -1, 1),
        (BERNOULLI, 12, 0, 5),
        (POISSON, 5, -1, 1),
        (POISSON, 8, 0.5, 1),
        (POISSON, 8, 3, 1),
        (POISSON, 30, 7, 1),
    ],
)
def test_the_band_holds_a_new_point_at_least_as_often_as_its_level(
    noise: Discrete, n: int, intercept: float, slope: float
) -> None:
    rng, x, at = np.random.default_rng(3), np.linspace(-1, 1, n), np.array([-3, -1, 0, 1, 3.0])
    mean, bands = noise.link.inverse(intercept + slope * at), []
    truth = scipy.stats.bernoulli(mean) if noise is BERNOULLI else scipy.stats.poisson(mean)
    for _ in range(2000):
        y = noise.sample(rng, noise.link.inverse(intercept + slope * x))
        with suppress(InputError):  # Separated data have no fit, and so no band.
            bands.append(stats.fit(x, y, noise=noise).interval(at, 0.9))
    lower, upper = np.swapaxes(bands, 0, 1)
    held = truth.cdf(upper) - truth.cdf(lower - 1)
    # Only the error of this simulation is allowed for.
    assert (held.mean(axis=0) + 2 * scipy.stats.sem(held) >= 0.9).all()
    if intercept == 7:
        assert np.mean(held) < 0.92
