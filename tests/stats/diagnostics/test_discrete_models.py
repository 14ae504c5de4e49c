"""Checking and comparing Bernoulli and Poisson models."""

import numpy as np
import pytest
import scipy.stats
import statsmodels.api as sm

from whysquared import stats
from whysquared.errors import InputError
from whysquared.stats import Bernoulli, Poisson

BERNOULLI, POISSON = Bernoulli(), Poisson()


def drawn(noise, curve):
    return lambda rng, x: noise.sample(rng, noise.link.inverse(curve(x)))


def overdispersed(rng, x):
    return rng.poisson(np.exp(1.5 + 0.5 * x) * rng.gamma(2, 0.5, len(x)))


def fits(noise, make, n, repeats=40):
    rng = np.random.default_rng(11)
    for _ in range(repeats):
        x = rng.uniform(-2, 2, n)
        yield stats.fit(x, make(rng, x), noise=noise)


def checks(fit):
    return {check.name: check for check in stats.check_assumptions(fit)}


@pytest.mark.parametrize(("noise", "intercept"), [(BERNOULLI, 0), (POISSON, -2), (POISSON, 1), (POISSON, 20)])
def test_a_right_model_is_seldom_called_broken(noise, intercept):
    made = fits(noise, drawn(noise, lambda x: intercept + x), 80, 60)
    assert sum(any(each.state == "broken" for each in checks(fit).values()) for fit in made) <= 5


@pytest.mark.parametrize(
    ("noise", "make", "name", "words"),
    [
        (BERNOULLI, drawn(BERNOULLI, lambda x: 1 + x - x * x), "curve", "fitted probabilities"),
        (POISSON, drawn(POISSON, lambda x: 2 + x - 0.3 * x * x), "curve", "fitted mean counts"),
        (POISSON, overdispersed, "spread", "overdispersion"),
        (POISSON, lambda rng, x: rng.binomial(10, np.exp(0.1 * x - 0.4)), "spread", "underdispersion"),
        (POISSON, lambda rng, x: rng.poisson(5, len(x)) * (rng.random(len(x)) > 0.2), "tails", "zeros"),
        (
            BERNOULLI,
            lambda rng, x: np.repeat(rng.random(len(x) // 3) < 0.5, 3),
            "independence",
            "order of the rows",
        ),
    ],
)
def test_each_fault_is_found_and_named(noise, make, name, words):
    found = [checks(fit)[name] for fit in fits(noise, make, 180, 20)]
    assert sum(each.state == "broken" and words in each.finding for each in found) >= 18


def test_overdispersion_does_not_make_a_bend_or_a_winner():
    bends = winners = 0
    for line in fits(POISSON, lambda rng, x: overdispersed(rng, x + 4), 100):
        bends += checks(line)["curve"].state == "broken"
        verdict = stats.compare([line, stats.fit(line.x, line.y, noise=POISSON, degree=2)])
        winners += verdict.best == 1
        assert [notice.code for notice in line.notices] == ["overdispersion"]
    assert bends <= 3
    assert winners <= 5


def test_checks_that_do_not_apply_say_so_even_with_few_rows():
    found = checks(stats.fit([1, 2, 3, 4], [0, 1, 0, 1], noise=BERNOULLI))
    assert [name for name, each in found.items() if not each.applies] == ["spread", "tails", "symmetry"]
    assert "more rows are needed, at least 7" in found["curve"].finding


def test_rounding_in_an_exact_fit_is_not_read_as_a_pattern():
    fit = stats.fit(range(12), [3] * 12, noise=POISSON)
    assert (fit.equation(digits=4), fit.dispersion) == ("log(mean of y) = 1.099 + 0 x", 0)
    assert "every residual is 0" in checks(fit)["independence"].finding
    assert "by 0 on average" in checks(fit)["curve"].finding


def test_rows_sorted_by_y_are_not_called_dependent():
    fit = next(fits(BERNOULLI, drawn(BERNOULLI, lambda x: x), 200))
    assert checks(fit.refit(fit.y.argsort()))["independence"].state != "broken"


def test_the_only_row_that_prevents_separation_is_named():
    y = [None, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1]
    found = checks(stats.fit(range(11), y, noise=BERNOULLI))["influence"]
    assert (found.state, found.rows) == ("broken", [3])
    assert "Without row 4 there would be no best fit" in found.finding


def test_cooks_distance_and_quantile_residuals_match_their_definitions():
    fit = next(fits(BERNOULLI, drawn(BERNOULLI, lambda x: x), 60))
    expected = sm.GLM(fit.y, sm.add_constant(fit.x), sm.families.Binomial()).fit(tol=1e-13).get_influence()
    assert fit.cooks_distance == pytest.approx(expected.cooks_distance[0], rel=1e-4)
    counts = POISSON.sample(rng := np.random.default_rng(0), np.full(2000, 0.7))
    residuals = stats.fit(rng.random(2000), counts, noise=POISSON).quantile_residuals
    assert scipy.stats.kstest(residuals, "norm").pvalue > 0.01


def test_a_density_is_never_ranked_against_a_probability():
    line = next(fits(POISSON, drawn(POISSON, lambda x: -2 + x - x * x), 600))
    bent, gaussian = stats.fit(line.x, line.y, noise=POISSON, degree=2), stats.fit(line.x, line.y, degree=2)
    alone, together = stats.compare([gaussian, line]), stats.compare([gaussian, line, bent])
    assert (alone.best, alone.strength) == (None, "none")
    assert (together.best, together.headline) == (
        2,
        "The data strongly favour Model 3. Model 1 is not ranked.",
    )
    assert all("A density is not a probability" in each.reason for each in (alone, together))
    with pytest.raises(InputError, match="never to log y"):
        stats.compare([line], log_y=[True])


def test_the_held_out_score_is_that_of_statsmodels_on_the_same_folds():
    fit = next(fits(POISSON, drawn(POISSON, lambda x: 1 + x), 50))
    folds, design, total = np.random.default_rng(0).permutation(50) % 5, sm.add_constant(fit.x), 0
    for out in (folds == fold for fold in range(5)):
        mean = sm.Poisson(fit.y[~out], design[~out]).fit(disp=0).predict(design[out])
        total -= scipy.stats.poisson.logpmf(fit.y[out], mean).sum()
    assert stats.compare([fit]).models[0].held_out_nll == pytest.approx(total / 50)
    scored = stats.cross_validate(lambda x, y: stats.fit(x, y, noise=POISSON), fit.x, fit.y)
    assert scored.nll == pytest.approx(total)
