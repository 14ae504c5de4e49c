"""Simulated data have the properties that their labels claim."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from whysquared.stats import EFFECTS, FAMILIES, SHAPES, Laplace, fit, refit, simulate, sum_effects


def noise_of(shape):
    sample = simulate(n=50_000, seed=1, sigma=2, shape=shape)
    return (sample.y - sample.mean) / 2


@pytest.mark.parametrize("shape", SHAPES)
def test_sigma_rescales_the_same_draws(shape):
    one, three, other = (
        simulate(n=30, seed=seed, sigma=sigma, shape=shape) for seed, sigma in ((4, 1), (4, 3), (5, 1))
    )
    assert_allclose(three.y - three.mean, 3 * (one.y - one.mean))
    assert not np.allclose(one.y, other.y)


def test_x_ascends_with_one_point_in_each_slice():
    sample = simulate(n=20, seed=0, sigma=0, coefficients=(1, 0, 2), x_range=(-10, 10))
    assert np.floor(sample.x).tolist() == list(range(-10, 10))
    assert_allclose(sample.y, 1 + 2 * sample.x**2)


def test_further_predictors_are_independent():
    sample = simulate(n=2000, seed=0, sigma=0, coefficients=(5, 2, -3), other_ranges=[(1, 4)])
    assert_allclose(fit(sample.x, sample.y).coefficients, [5, 2, -3])
    assert abs(np.corrcoef(sample.x.T)[0, 1]) < 0.08


@pytest.mark.parametrize(
    ("shape", "cdf"),
    [
        ("gaussian", stats.norm.cdf),
        ("laplace", stats.laplace(scale=0.5**0.5).cdf),
        ("heavy_tailed", stats.t(2).cdf),
        ("skewed", stats.expon(loc=-1).cdf),
        ("contaminated", lambda z: 0.9 * stats.norm.cdf(z) + 0.1 * stats.norm.cdf(z / 8)),
    ],
)
def test_shapes_follow_their_distributions(shape, cdf):
    assert stats.kstest(noise_of(shape), cdf).pvalue > 1e-3


def test_correlated_noise_remembers_its_neighbours():
    noise = noise_of("correlated")
    assert_allclose(
        [np.mean(noise[lag:] * noise[: len(noise) - lag]) for lag in (0, 1, 7)], [1, 0.9, 0.9**7], atol=0.06
    )


def test_a_varying_scale_recovers_the_fan():
    sample = simulate(n=50_000, seed=1, sigma=2, shape="fan")
    assert_allclose(fit(sample.x, sample.y, log_scale_degree=1).scales, sample.scale, rtol=0.02)
    assert np.mean(sample.scale**2) == pytest.approx(4, rel=1e-3)


@pytest.mark.parametrize("family", FAMILIES.values())
def test_refits_are_the_fits_of_each_repeat(family):
    sample = simulate(n=30, seed=2, sigma=1, shape="heavy_tailed", repeats=4)
    refits, fits = (
        refit(sample.x, sample.y, noise=family(), degree=2),
        [fit(sample.x, y, noise=family(), degree=2) for y in sample.y],
    )
    assert_allclose(refits.coefficients, [one.coefficients for one in fits])
    assert_allclose([refits.scales, refits.sse], [[one.scale for one in fits], [one.sse for one in fits]])


def test_least_squares_is_unbiased_but_its_ml_variance_is_not():
    sample = simulate(n=5, seed=3, sigma=1, shape="skewed", repeats=20_000)
    refits = refit(sample.x, sample.y)
    assert_allclose(refits.mean, [1, 2], atol=0.02)
    assert refits.sd[1] == pytest.approx((5 * sample.x.var()) ** -0.5, rel=0.03)
    assert np.mean(refits.scales**2) == pytest.approx(3 / 5, rel=0.04)


def test_absolute_error_wins_under_contamination_and_loses_under_a_bell():
    def advantage(shape):
        sample = simulate(n=50, seed=4, sigma=1, shape=shape, repeats=300)
        return (
            refit(sample.x, sample.y).robust_sd[1] / refit(sample.x, sample.y, noise=Laplace()).robust_sd[1]
        )

    assert advantage("gaussian") < 1 < 1.5 < advantage("contaminated")


@pytest.mark.parametrize("effect", sorted(EFFECTS.keys() - {"cauchy"}))
def test_many_small_effects_make_a_bell_unless_one_dominates(effect):
    many = sum_effects(k=200, effect=effect)
    assert many.values.std() == pytest.approx(1, abs=0.04)
    assert many.distance == pytest.approx(stats.kstest(many.values, "norm").statistic)
    assert many.distance < 0.045 < sum_effects(k=200, effect=effect, dominant=100).distance


def test_cauchy_effects_never_do():
    assert sum_effects(k=200, effect="cauchy").histogram.outside > 0.5
