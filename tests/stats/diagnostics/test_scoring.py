"""Scores and loss curves against direct sums, and the claims that the course makes of them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from tests.stats.oracles import cloud
from whysquared.errors import InputError
from whysquared.stats import (
    FAMILIES,
    Bernoulli,
    Gaussian,
    Poisson,
    fit,
    loss_profile,
    loss_surface,
    noise_curve,
    scale_profile,
    score,
)

every_family = pytest.mark.parametrize("family", FAMILIES.values())
X, Y = cloud(1)


@every_family
def test_a_curve_through_every_point_has_no_likelihood_unless_a_scale_is_given(family):
    x, y = [1, 2, 3], [2, 4, 6]
    exact = score(x, y, [0, 2], noise=family())
    assert exact.sse == 0
    assert np.isnan([exact.scale, exact.nll, exact.likelihood, fit(x, y, noise=family()).nll]).all()
    assert np.isfinite(score(x, y, [0, 2], noise=family(1)).nll)


def test_a_score_is_the_product_of_its_densities():
    result = score(X, Y, [0.5, 1, -0.1], noise=Gaussian(2))
    residuals = Y - 0.5 - X + 0.1 * X**2
    assert_allclose(result.densities, stats.norm.pdf(residuals, scale=2))
    assert result.likelihood == pytest.approx(result.densities.prod(), rel=1e-10, abs=0)
    assert_allclose(result.shares, residuals**2 / result.sse)
    assert (result.j, result.mse) == pytest.approx((residuals @ residuals / 2, np.mean(residuals**2)))
    assert result.nll == pytest.approx(40 * result.mse / 8 + 20 * np.log(8 * np.pi))


def test_the_likelihood_underflows_where_its_log_does_not():
    result = score(*cloud(2, 2000), [1, 1])
    assert result.likelihood == 0
    assert result.log10_likelihood == pytest.approx(np.log10(result.densities).sum())


@every_family
@pytest.mark.parametrize(("predictors", "intercept"), [(1, True), (1, False), (2, True), (2, False)])
def test_the_fit_scores_as_it_says(family, predictors, intercept):
    x, y = cloud(3, predictors=predictors)
    best = fit(x, y, noise=family(), intercept=intercept)
    result = score(x, y, best.coefficients, noise=family(), intercept=intercept)
    assert (result.nll, result.scale) == pytest.approx((best.nll, best.scale))


@every_family
def test_grids_agree_with_single_scores(family):
    noise, across, down = family(1.5), np.linspace(-1, 2, 40), np.linspace(0, 3, 30)
    surface = loss_surface(X, Y, [1, 1], across, down, noise=noise)
    for row, column in ((0, 39), (17, 3), (29, 38)):
        want = score(X, Y, [across[column], down[row]], noise=noise)
        for name in ("nll", "sse", "j", "mse", "log_likelihood", "penalty_term", "log_term"):
            assert getattr(surface, name)[row, column] == pytest.approx(getattr(want, name))
    assert_allclose(loss_profile(X, Y, [across[3], 9], 1, down, noise=noise).nll, surface.nll[:, 3])
    want = score(X, Y, [1, 1], noise=noise)
    assert scale_profile(want.residuals, [0.2, 1.5], noise=noise).nll[1] == pytest.approx(want.nll)


def test_too_small_a_sigma_costs_more_than_too_large():
    small, right, large = scale_profile([-1, 1], [0.1, 1, 10]).nll / 2
    assert (round(small - right, 1), round(large - right, 2)) == (47.2, 1.81)


def test_a_wider_sigma_shrinks_only_the_quadratic_term():
    narrow, wide = (noise_curve(Gaussian(sigma), [1.30, 1.31, 2]) for sigma in (1, 1.8))
    assert (wide.nll > narrow.nll).tolist() == [True, False, False]
    assert (wide.penalty[2].round(3), wide.nll[2].round(3)) == (0.617, 2.124)
    assert_allclose(wide.density, stats.norm.pdf([1.30, 1.31, 2], scale=1.8))


@pytest.mark.parametrize(
    "ask",
    [
        lambda: score(*cloud(1, predictors=2), [1, 2]),
        lambda: score(X, Y, []),
        lambda: score(X * 1e90, Y, [1, 1, 1, 1, 1]),
        lambda: loss_profile(X, Y, [1, 1], 2, [0, 1]),
        lambda: loss_surface(X, Y, [1, 1], [0], [0], indices=(1, 1)),
        lambda: scale_profile(Y, [0, 1]),
    ],
)
def test_impossible_questions_are_refused(ask):
    with pytest.raises(InputError):
        ask()


@every_family
def test_a_fit_with_a_varying_scale_scores_the_same_from_its_predictions(family):
    best = fit(X, Y, noise=family(), log_scale_degree=1)
    result = score(
        y=Y[:, None], predictions=best.fitted[:, None], scales=best.scales[:, None], noise=family()
    )
    assert (result.nll, result.nll_per_point, result.mse) == pytest.approx(
        (best.nll, best.nll / 40, best.mse)
    )
    assert np.isnan(result.scale)


@pytest.mark.parametrize("scales", [2, [2], [2, 5, 2], [2, None, 2]])
def test_a_row_without_a_y_is_left_out_with_its_prediction_and_scale(scales):
    result = score(y=[1, None, 4], predictions=[0, None, 1], scales=scales)
    assert_allclose(result.densities, stats.norm.pdf([1, np.nan, 3], scale=2))
    assert result.nll_per_point == pytest.approx(-stats.norm.logpdf([1, 3], scale=2).mean())


def test_predictions_without_a_scale_get_the_best_one():
    assert score(y=[1, 4], predictions=[0, 1]).scale == pytest.approx(np.sqrt(5))


@pytest.mark.parametrize(
    ("noise", "oracle", "y", "means"),
    [
        (Bernoulli(), stats.bernoulli, [0, 1, 1, 0, 1], [0.2, 0.9, 1e-30, 0, 1]),
        (Poisson(), stats.poisson, [0, 3, 40, 0, 1], [0.2, 2.5, 31, 0, 1e-30]),
    ],
)
def test_probabilities_and_mean_counts(noise, oracle, y, means):
    result = score(y=y, predictions=means, noise=noise)
    assert_allclose(result.penalties, -oracle.logpmf(y, means))
    assert result.log_likelihood == pytest.approx(oracle.logpmf(y, means).sum())
    best = fit(range(5), y, noise=noise)
    again = score(range(5), y, best.coefficients, noise=noise)
    assert (again.nll, again.mse) == pytest.approx((best.nll, best.mse))
