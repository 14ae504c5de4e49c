"""Q-Q data, histograms and held-out scores."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from tests.stats.oracles import cloud
from whysquared.errors import InputError
from whysquared.stats import (
    FAMILIES,
    Gaussian,
    Laplace,
    cross_validate,
    fit,
    held_out,
    histogram,
    qq,
    simulate,
)


def test_qq_pairs_sorted_values_with_quantiles():
    result = qq([3, np.nan, -1, 0.5, 2], Laplace(2))
    assert result.observed.tolist() == [-1, 0.5, 2, 3]
    assert_allclose(result.expected, stats.laplace.ppf([1 / 8, 3 / 8, 5 / 8, 7 / 8], scale=2))


def test_thinned_qq_data_keep_both_tails():
    result = qq(np.arange(50_000), max_points=300)
    assert len(result.observed) <= 300
    assert [*result.observed[:2], *result.observed[-2:]] == [0, 1, 49_998, 49_999]
    assert_allclose(result.expected, stats.norm.ppf((result.observed + 0.5) / 50_000))


def test_a_histogram_keeps_its_true_height():
    result = histogram([0.1, 0.2, 1.5, 9], 0, 2, bins=2)
    assert (result.density.tolist(), result.outside) == ([0.5, 0.25], 0.25)


@pytest.mark.parametrize("family", FAMILIES.values())
def test_the_band_of_the_true_model_holds_its_level(family):
    rng = np.random.default_rng(1)
    x = rng.uniform(0, 1, 20_000)
    y = x + family(2).sample(rng, len(x))
    result = held_out(fit(x[::2], y[::2], noise=family()), x[1::2], y[1::2], level=0.8)
    assert_allclose([region.coverage for region in result.regions], 0.8, atol=0.025)


def test_a_constant_band_is_too_wide_at_one_end_of_a_fan_and_too_narrow_at_the_other():
    train, test = (simulate(n=3000, seed=seed, sigma=1, shape="fan") for seed in (1, 2))
    constant, varying = (held_out(fit(train.x, train.y, log_scale_degree=d), test.x, test.y) for d in (0, 1))
    assert constant.regions[0].coverage > 0.99 and constant.regions[2].coverage < 0.9
    assert_allclose([region.coverage for region in varying.regions], 0.95, atol=0.02)
    assert varying.nll < constant.nll
    assert [region.n for region in varying.regions] == [1000] * 3


def test_leaving_one_out_matches_the_closed_form():
    x, y = cloud(2, 12)
    whole = fit(x, y)
    result = cross_validate(lambda *data: fit(*data, noise=Gaussian(2)), [*x, None], [*y, 1], folds=12)
    want = -stats.norm.logpdf(whole.residuals / (1 - whole.least_squares.leverage), scale=2)
    assert_allclose(result.point_nll, [*want, np.nan])


def test_a_fold_with_no_fit_says_why():
    with pytest.raises(InputError, match="once some rows are held out, all x values are equal"):
        cross_validate(fit, [1, 1, 1, 1, 2], [1, 2, 3, 4, 5])
