"""One battery for every registered family."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

from tests.stats.oracles import cloud, design
from whysquared.errors import InputError
from whysquared.stats import FAMILIES, Gaussian, Huber, Laplace, Quantile, StudentT, best_scale, fit

DEFAULTS = [family() for family in FAMILIES.values()]
NOISES = [*DEFAULTS, Huber(delta=0.1), Huber(delta=5), StudentT(df=1), StudentT(df=1e6), Quantile(tau=0.15)]
every_noise = pytest.mark.parametrize("noise", NOISES, ids=repr)
RESIDUALS = np.array([-9.1, -2.2, -0.4, 0.03, 0.7, 1.9, 14.0])


def area(noise, low, high):
    return integrate.quad(noise.density, low, high, epsabs=1e-11, limit=200)[0]


@every_noise
def test_the_density_has_area_one(noise):
    scaled = noise.with_scale(0.7)
    assert area(scaled, -np.inf, 0) + area(scaled, 0, np.inf) == pytest.approx(1, abs=1e-7)


@every_noise
def test_derivatives_match_differences(noise):
    def difference(function):
        return (function(RESIDUALS + 1e-6) - function(RESIDUALS - 1e-6)) / 2e-6

    scaled = noise.with_scale(1.7)
    assert_allclose(scaled.gradient(RESIDUALS), difference(scaled.nll), atol=1e-7)
    assert_allclose(noise.curvature(RESIDUALS), difference(noise.slope), atol=1e-7)
    assert_allclose(noise.weight(RESIDUALS) * RESIDUALS, noise.slope(RESIDUALS))


@every_noise
@pytest.mark.parametrize("p", [0.01, 0.3, 0.5, 0.62, 0.97])
def test_quantiles_invert_the_area(noise, p):
    scaled = noise.with_scale(2.0)
    assert area(scaled, -np.inf, 0) + area(scaled, 0, scaled.quantile(p)) == pytest.approx(p, abs=1e-6)


@every_noise
def test_the_sampler_follows_the_density(noise):
    scaled = noise.with_scale(3.0)
    draws = scaled.sample(np.random.default_rng(1), 20_000)
    edges = [-np.inf, -6, -2, 0, 1, 4, np.inf]
    expected = np.array([area(scaled, low, high) for low, high in itertools.pairwise(edges)])
    assert (
        stats.chisquare(np.histogram(draws, edges)[0], expected / expected.sum() * len(draws)).pvalue > 1e-3
    )


@pytest.mark.parametrize(
    ("noise", "oracle"),
    [
        (Gaussian(1.8), stats.norm(scale=1.8)),
        (Laplace(0.3), stats.laplace(scale=0.3)),
        (StudentT(2, df=2.5), stats.t(2.5, scale=2)),
        (Quantile(0.8, tau=0.2), stats.laplace_asymmetric(0.5, scale=2)),
    ],
)
def test_no_constant_is_dropped(noise, oracle):
    assert_allclose(noise.nll(RESIDUALS), -oracle.logpdf(RESIDUALS), rtol=1e-12)


@every_noise
def test_no_nearby_scale_beats_the_best(noise):
    scale = best_scale(noise, RESIDUALS)
    totals = [noise.nll(RESIDUALS, scale * factor).sum() for factor in (1, 0.9999, 1.0001)]
    assert totals[0] < min(totals[1:])


@pytest.mark.parametrize("noise", DEFAULTS, ids=repr)
@pytest.mark.parametrize(("predictors", "degree"), [(1, 0), (1, 1), (1, 3), (3, 1)])
@pytest.mark.parametrize(("scale", "log_scale_degree"), [(None, 0), (0.4, 0), (None, 1)])
@pytest.mark.parametrize("prior_sd", [None, 0.3])
def test_no_nearby_point_beats_the_fit(noise, predictors, degree, scale, log_scale_degree, prior_sd):
    x, y = cloud(degree + predictors, predictors=predictors)
    rng = np.random.default_rng(0)
    for intercept in (True, False) if degree else (True,):
        result = fit(
            x,
            y,
            noise=noise.with_scale(scale),
            degree=degree,
            intercept=intercept,
            log_scale_degree=log_scale_degree,
            prior_sd=prior_sd,
        )
        columns = design(x, degree, intercept)
        scale_columns = design(x) if log_scale_degree else np.ones((len(y), 1))
        log_scale = result.log_scale_coefficients if log_scale_degree else np.log([result.scale])
        sizes = np.append(0, np.repeat([1e-2, 1e-4, 1e-6], 100))[:, None]
        thetas = result.coefficients + sizes * rng.normal(size=(len(sizes), columns.shape[1]))
        gammas = log_scale + (scale is None) * sizes * rng.normal(size=(len(sizes), len(log_scale)))
        nll = noise.nll(y - thetas @ columns.T, np.exp(gammas @ scale_columns.T)).sum(axis=1)
        cost = nll + (thetas[:, intercept:] ** 2).sum(axis=1) / (2 * (prior_sd or np.inf) ** 2)
        assert result.nll == pytest.approx(nll[0], rel=1e-11)
        assert cost.min() >= cost[0] - 1e-10


@pytest.mark.parametrize(
    "make",
    [
        lambda: Gaussian(0),
        lambda: Laplace(np.nan),
        lambda: Huber(delta=-1),
        lambda: StudentT(df=0),
        lambda: Quantile(tau=1),
    ],
)
def test_impossible_parameters_are_refused(make):
    with pytest.raises(InputError):
        make()


@pytest.mark.parametrize("noise", DEFAULTS, ids=repr)
def test_a_parameter_is_held_to_its_limits_and_its_slider_stays_inside_them(noise):
    for name, parameter in noise.parameters.items():
        (low, high), (left, right) = parameter.limits, parameter.slider_range
        assert low <= left <= getattr(noise, name) <= right <= high
        for outside in (np.nextafter(low, -np.inf), np.nextafter(high, np.inf), np.nan):
            with pytest.raises(InputError, match=f"noise.{name}"):
                replace(noise, **{name: outside})


@pytest.mark.parametrize("noise", DEFAULTS, ids=repr)
def test_the_scale_moves_the_curve_unless_the_family_is_homogeneous(noise):
    narrow, wide = (fit(*cloud(1), noise=noise.with_scale(scale)).coefficients for scale in (0.1, 10))
    assert np.allclose(narrow, wide) == noise.homogeneous
